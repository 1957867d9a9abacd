// The methods, in the three coordinates of the space that a, b and c span.
//
// `predict` gives the point that c has reached after a fraction t of the method's path, as Python's
// `fraction` does. `guides` gives the dashed curves that show how that point is found.
import { arc, isDefined, minus, plus, segment, trace, turn, unit } from "./geometry.js";

const COSMUL_EPSILON = 0.001;

const midpoints = ({ a, b, c }) => [unit(plus(a, c)), unit(plus(b, turn(a, b, c)))];

export const METHODS = {
  offset: {
    explanation:
      "takes the straight step from {a} to {b}, repeats it from {c}, and pulls the result back to the sphere.",
    predict: ({ c, source, target }, t) => unit(plus(c, minus(target, source), t)),
    guides({ c, source, target }, t) {
      const sum = plus(c, minus(target, source), t);
      return [segment(c, sum), segment(sum, unit(sum))];
    },
  },
  rotation: {
    explanation: "spins the sphere until {a} lands on {b}, and {c} rides along.",
    predict: ({ a, b, c }, t) => turn(a, b, c, t),
    guides: ({ c }) => [trace((t) => turn([0, 0, 1], [1, 0, 0], c, 4 * t), 48)], // The parallel through c.
  },
  midpoint: {
    explanation:
      "spins the sphere along a path halfway between {a} and {c}, so that both move equally far.",
    predict: (question, t) => turn(...midpoints(question), question.c, t),
    guides: ({ a, b, c }) => [arc(a, c), arc(b, turn(a, b, c)), arc(...midpoints({ a, b, c }))],
  },
  "three-point": {
    explanation:
      "spins the sphere until {a} lands on {c}, and the arrow from {a} to {b} rides along.",
    // The whole turn takes a to b in whichever plane, so it is defined even if they are opposite.
    predict: ({ a, b, c }, t) => turn(a, c, t === 1 ? b : turn(a, b, a, t)),
    guides: ({ a, b, c }) => [arc(a, c), arc(a, c, b)],
  },
  cosmul: {
    explanation:
      "has no path: it multiplies a word’s likeness to {b} and to {c}, and divides by its likeness to {a}.",
    guides: () => [],
    score(question, t) {
      const [toA, toB, toC] = [question.a, question.b, question.c].map((point) =>
        cosinesWith(question, point),
      );
      const shifted = (cosine) => (1 + cosine) / 2;
      return toC.map(
        (cosine, row) =>
          shifted(cosine) * (shifted(toB[row]) / (shifted(toA[row]) + COSMUL_EPSILON)) ** t,
      );
    },
  },
};

/** Every word's score after a fraction t of the path; none if the method is undefined there. */
export function scoresOf(method, question, t) {
  if (method.score) return method.score(question, t);
  const prediction = method.predict(question, t);
  return isDefined(prediction) ? cosinesWith(question, prediction) : [];
}

// A point in the span is orthogonal to the rest of a word, so three coordinates give the exact cosine.
function cosinesWith({ coordinates: [x, y, z] }, [px, py, pz]) {
  const cosines = new Float64Array(x.length);
  for (let row = 0; row < x.length; row++) cosines[row] = px * x[row] + py * y[row] + pz * z[row];
  return cosines;
}

// Finds pairs that are related as a is to b, as `wordturn pairs` does in methods/similar_pairs.py.
import { clamp, dot, minus, plus, scaled, unit } from "./geometry.js";
import { topRows } from "./matrix.js";

export const SAME_DIRECTION = 1e-5;
const EXAMPLE_WEIGHT = 0.3;
const BEST_PAIRS = 10;
const LEAST_COSINE = 0.05;
const ROUNDS = 2;

/**
 * Matches the `count` words nearest to a with those nearest to b, less the `barred` rows. It returns
 * the pairs, best first, and the step that they share. On the way it yields the fraction done.
 */
export function* matchPairs(matrix, [a, b], barred, count) {
  const [sources, targets] = matrix
    .dots([a, b])
    .map((cosines) => topRows(cosines, count).filter((row) => !barred.includes(row)));
  const scales = [];
  while (scales.length < sources.length) {
    const probes = sources.slice(scales.length, scales.length + 4).map((row) => matrix.vector(row));
    for (const cosines of matrix.dots(probes, targets)) scales.push(scalesOf(cosines, dot(a, b)));
    yield scales.length / sources.length;
  }
  let found = { pairs: [] };
  for (let round = 0; round < ROUNDS; round++) {
    // One example is noisy, so a later round takes the mean step of the best pairs so far.
    const step = meanStep(matrix, minus(b, a), found.pairs.slice(0, BEST_PAIRS));
    const [starts, ends] = [sources, targets].map((rows) => matrix.dots([step], rows)[0]);
    const pairs = mutuallyBest(starts, ends, scales).map(({ source, target, score }) => ({
      rows: [sources[source], targets[target]],
      score,
    }));
    found = { pairs, step };
    yield 1;
  }
  return found;
}

/** What turns (t − s)·step into a cosine, lowered if s and t are less alike than a and b. */
function scalesOf(cosines, likeness) {
  const scales = new Float32Array(cosines.length);
  for (let i = 0; i < cosines.length; i++) {
    const squared = 2 - 2 * cosines[i];
    const alike = clamp(cosines[i] / Math.max(likeness, LEAST_COSINE), 0, 1);
    scales[i] = squared > SAME_DIRECTION ? alike / Math.sqrt(squared) : 0;
  }
  return scales;
}

function meanStep(matrix, exampleStep, pairs) {
  const add = (total, { rows: [source, target], score }) =>
    plus(total, minus(matrix.vector(target), matrix.vector(source)), score ** 2);
  return unit(pairs.reduce(add, scaled(exampleStep, EXAMPLE_WEIGHT)));
}

/** The pairs with a positive score in which each word is the other's best. */
function mutuallyBest(starts, ends, scales) {
  const targetsBest = new Float64Array(ends.length);
  const sourcesBest = scales.map((scale, source) => {
    let best = { score: 0 };
    for (let target = 0; target < ends.length; target++) {
      const score = (ends[target] - starts[source]) * scale[target];
      if (score > best.score) best = { source, target, score };
      if (score > targetsBest[target]) targetsBest[target] = score;
    }
    return best;
  });
  return sourcesBest
    .filter(({ target, score }) => score === targetsBest[target])
    .sort((one, other) => other.score - one.score);
}

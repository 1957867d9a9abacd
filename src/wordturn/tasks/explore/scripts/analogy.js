// The analogy view: every method's answers to a : b :: c : ?, beside the sphere.
import { byId, html, wordText } from "../../../report/scripts/dom.js";
import { dot, minus, orthonormal, plus, unit } from "./geometry.js";
import { METHODS, scoresOf } from "./methods.js";
import { showPlayer } from "./player.js";
import { requireRow } from "./problem.js";
import { readRelation } from "./question.js";
import { rank, rankedItems, verdict } from "./ranking.js";
import { drawSphere } from "./sphere.js";
import { state, update } from "./state.js";

const ANSWERS = 8;

/** The last question. Moving the slider or the sphere needs no new scan. */
let posed = {};

export function startAnalogy() {
  for (const name of Object.keys(METHODS)) {
    const choice = html("input", { type: "radio", name: "method", value: name });
    choice.addEventListener("change", () => update({ method: name }));
    const column = html(
      "div",
      { class: `method ${name}` },
      html("label", {}, choice, name),
      html("ol", { "aria-label": `Answers by ${name}` }),
    );
    byId("methods").append(column);
  }
}

export function showAnalogy(page) {
  const key = JSON.stringify([state.a, state.b, state.c]);
  if (posed.key !== key) posed = { key, ...pose(page) };
  const rankings = {};
  for (const [name, method] of Object.entries(METHODS)) {
    rankings[name] = rank(page.vocabulary, scoresOf(method, posed, state.t), posed.inputs, ANSWERS);
    const column = byId("methods").querySelector(`.${name}`);
    column.querySelector("input").checked = name === state.method;
    column.querySelector("ol").replaceChildren(...rankedItems(rankings[name]));
  }
  const [method, ranking] = [METHODS[state.method], rankings[state.method]];
  const explanation = method.explanation
    .split(/\{([abc])\}/)
    .map((piece, i) =>
      i % 2 ? html("i", {}, wordText(posed.names["abc".indexOf(piece)])) : piece,
    );
  byId("answer").replaceChildren(wordText(ranking.winner?.word ?? "?"));
  byId("message").replaceChildren(...verdict(ranking, method.predict ? "nearest" : "best"));
  byId("explanation").replaceChildren(
    html("b", {}, state.method),
    " ",
    ...explanation,
    posed.rows[0].length > 1 ? " The example pairs are averaged." : "",
  );
  showPlayer(posed.names[2]);
  drawSphere(posed, rankings);
}

/**
 * Puts the question, and every word, in coordinates of the space that a, b and c span: x runs from
 * a to b, y points to the pole of their rotation, and z to their midpoint. With several example
 * pairs, a and b are the mean source and the mean target, scaled to length 1.
 */
function pose(page) {
  const { source, target, sources, targets, names } = readRelation(page);
  const row = requireRow(page.vocabulary, state.c, (c) => ({ c }));
  const [a, b, c] = [unit(source), unit(target), page.matrix.vector(row)];
  const [x, z, y] = orthonormal([minus(b, a), plus(a, b), c]);
  const place = (vector) => [x, y, z].map((axis) => dot(vector, axis));
  return {
    a: place(a),
    b: place(b),
    c: place(c),
    source: place(source),
    target: place(target),
    coordinates: page.matrix.dots([x, y, z]),
    rows: [sources, targets, [row]],
    inputs: [...sources, ...targets, row],
    names: [...names, page.vocabulary.words[row]],
  };
}

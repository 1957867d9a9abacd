// The analogy view: every method's answers to a : b :: c : ?, beside the sphere.
import { byId, html, percent, wordText } from "../../../report/scripts/dom.js";
import { dot, minus, orthonormal, plus, unit } from "./geometry.js";
import { METHODS, scoresOf } from "./methods.js";
import { requireRow } from "./problem.js";
import { readRelation } from "./question.js";
import { rank, rankedItems, verdict } from "./ranking.js";
import { drawSphere } from "./sphere.js";
import { state, update } from "./state.js";

const ANSWERS = 8;
const JOURNEY_MS = 4000;

/** The last question. Moving the slider or the sphere needs no new scan. */
let posed = {};
/** The animation's next frame, while it plays. */
let frame = null;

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
  startPlayer();
}

export function showAnalogy(page) {
  const key = JSON.stringify([state.a, state.b, state.c]);
  if (posed.key !== key) posed = { key, ...pose(page) };
  const rankings = {};
  for (const [name, method] of Object.entries(METHODS)) {
    rankings[name] = rank(page.vocabulary, scoresOf(method, posed, state.t), posed.typed, ANSWERS);
    const column = byId("methods").querySelector(`.${name}`);
    column.querySelector("input").checked = name === state.method;
    column.querySelector("ol").replaceChildren(...rankedItems(rankings[name]));
  }
  const method = METHODS[state.method];
  const ranking = rankings[state.method];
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
  const { source, target, sources, targets, names, typed } = readRelation(page);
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
    typed: [...typed, ...page.vocabulary.rowsOf([state.c])],
    names: [...names, page.vocabulary.words[row]],
  };
}

// The slider and the play button carry c along the methods' paths.

function startPlayer() {
  byId("play").addEventListener("click", () => (frame === null ? play() : pause()));
  byId("slider").addEventListener("input", ({ target }) => {
    pause();
    update({ t: target.valueAsNumber });
  });
}

function showPlayer(traveller) {
  byId("slider").value = state.t;
  byId("slider").ariaValueText = percent(state.t);
  byId("journey").replaceChildren("Move ", wordText(traveller));
  byId("progress").textContent = percent(state.t);
  byId("partway").textContent = state.t < 1 ? `${percent(state.t)} of the way` : "";
}

export function pause() {
  cancelAnimationFrame(frame);
  setFrame(null);
}

function play() {
  const began = performance.now() - (state.t < 1 ? state.t * JOURNEY_MS : 0);
  let reached = state.t;
  const advance = () => {
    if (state.t !== reached) return pause(); // A new question has reset the slider.
    const t = Math.min((performance.now() - began) / JOURNEY_MS, 1);
    setFrame(t < 1 ? requestAnimationFrame(advance) : null);
    reached = Number(t.toFixed(3));
    update({ t: reached });
  };
  advance();
}

function setFrame(next) {
  frame = next;
  byId("play").ariaLabel = frame === null ? "Play" : "Pause";
  // A screen reader would otherwise read out the message at every frame.
  byId("message").ariaBusy = frame !== null;
}

// The sentence of boxes at the top of the page: the example pairs, and c.
import { byId, setValue } from "../../../report/scripts/dom.js";
import { isDefined, mean, unit } from "./geometry.js";
import { Problem, requireRow } from "./problem.js";
import { drawPairs } from "./relation.js";
import { ask, state, type } from "./state.js";

export function startQuestion() {
  byId("add-pair").addEventListener("click", () => {
    type(withPair("", ""));
    byId("example-pairs").lastElementChild.querySelector("input").focus();
  });
  byId("draw-examples").addEventListener("click", () =>
    drawPairs(state.a.map((a, pair) => [a, state.b[pair]])),
  );
}

export function showQuestion() {
  const pairs = byId("example-pairs");
  while (pairs.children.length > state.a.length) pairs.lastElementChild.remove();
  while (pairs.children.length < state.a.length) pairs.append(pairBoxes(pairs.children.length));
  for (const key of ["a", "b"]) {
    pairs.querySelectorAll(`[name=${key}]`).forEach((box, pair) => setValue(box, state[key][pair]));
  }
  setValue(byId("c"), state.c);
  byId("draw-examples").hidden = state.view !== "analogy" || state.a.length < 2;
}

export const withPair = (a, b) => ({ a: [...state.a, a], b: [...state.b, b] });

/**
 * The example pairs' rows, the means of their unit vectors, and the rows that count as `typed`.
 * An added pair may be left empty.
 */
export function readRelation({ vocabulary, matrix }) {
  const filled = [...state.a.keys()].filter((pair) => pair === 0 || state.a[pair] || state.b[pair]);
  const [sources, targets] = ["a", "b"].map((key) =>
    filled.map((pair) =>
      requireRow(vocabulary, state[key][pair], (word) => ({ [key]: state[key].with(pair, word) })),
    ),
  );
  const [source, target] = [sources, targets].map((rows) =>
    mean(rows.map((row) => matrix.vector(row))),
  );
  if (!isDefined(unit(source)) || !isDefined(unit(target))) {
    throw new Problem("These example pairs cancel each other out. Remove one.");
  }
  const typed = vocabulary.rowsOf(filled.flatMap((pair) => [state.a[pair], state.b[pair]]));
  const nameOf = (rows) => rows.map((row) => vocabulary.words[row]).join("/");
  return { source, target, sources, targets, names: [nameOf(sources), nameOf(targets)], typed };
}

function pairBoxes(pair) {
  const boxes = byId("pair-template").content.firstElementChild.cloneNode(true);
  boxes.addEventListener("input", ({ target: { name, value } }) =>
    type({ [name]: state[name].with(pair, value) }),
  );
  boxes.querySelector("button").addEventListener("click", () => {
    ask({ a: state.a.toSpliced(pair, 1), b: state.b.toSpliced(pair, 1) });
    byId("add-pair").focus();
  });
  return boxes;
}

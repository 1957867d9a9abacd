// The view of other pairs that are related as a is to b.
import {
  button,
  byId,
  decimal,
  html,
  percent,
  strongWord,
  wordText,
} from "../../../report/scripts/dom.js";
import { clamp, dot, lengthOf, minus, plus, scaled, unit } from "./geometry.js";
import { topRows } from "./matrix.js";
import { Problem } from "./problem.js";
import { readRelation, withPair } from "./question.js";
import { drawPairs } from "./relation.js";
import { ask } from "./state.js";
import { fold } from "./vocabulary.js";

const PAIRS = 10;
/** The full search takes seconds, so a small one answers while it runs. */
const FIRST_NEIGHBOURS = 250;
const NEIGHBOURS = 4000;
const SLICE_MS = 30;
const SAME_DIRECTION = 1e-5;
const EXAMPLE_WEIGHT = 0.3;
const BEST_PAIRS = 10;
const LEAST_COSINE = 0.05;
const ROUNDS = 2;

/** The last search: its question, what it has found, and the steps that remain. */
let search = {};
let searchTimer;

export function showPairs(page) {
  const relation = readRelation(page);
  const { source, target, sources, targets, names } = relation;
  const ends = [unit(source), unit(target)];
  if (lengthOf(minus(...ends)) ** 2 <= SAME_DIRECTION)
    throw new Problem("Type two different words.");
  const key = JSON.stringify([sources, targets]);
  if (search.key !== key) {
    const barred = relation.typed;
    const [quick, full] = [FIRST_NEIGHBOURS, NEIGHBOURS].map((count) =>
      matchPairs(page.matrix, ends, barred, count),
    );
    search = { key, found: advanceSearch(quick, Infinity).value, remaining: full };
  }
  const [a, b] = names.map(strongWord);
  const found = { ...search.found, pairs: distinctPairs(page.vocabulary, names, search.found) };
  byId("message").replaceChildren(
    found.pairs.length
      ? "These pairs best repeat the step from "
      : "No pair repeats the step from ",
    ...[a, " to ", b, "."],
  );
  byId("pairs").replaceChildren(...pairItems(page, relation, found));
  const spelled = (rows) => rows.map((row) => page.vocabulary.words[row]);
  const all = [
    ...sources.map((row, i) => [row, targets[i]]),
    ...found.pairs.map(({ rows }) => rows),
  ];
  byId("draw-pairs").onclick = () => drawPairs(all.map(spelled));
  byId("searching").hidden = !search.remaining;
  if (search.remaining) searchTimer = setTimeout(continueSearch, SLICE_MS, page);
}

export const suspendSearch = () => clearTimeout(searchTimer);

function continueSearch(page) {
  const { done, value } = advanceSearch(search.remaining, SLICE_MS);
  byId("searched").textContent = percent(done ? 0 : value);
  if (done) {
    search = { key: search.key, found: value };
    showPairs(page);
  } else {
    searchTimer = setTimeout(continueSearch, 0, page);
  }
}

function advanceSearch(steps, milliseconds) {
  const deadline = performance.now() + milliseconds;
  let step;
  do step = steps.next();
  while (!step.done && performance.now() < deadline);
  return step;
}

/** Of pairs that differ only in case, keeps the best that is in lower case if the example is. */
function distinctPairs({ words }, names, { pairs }) {
  const isLower = (text) => text === text.toLowerCase() && text !== text.toUpperCase();
  const spelled = ({ rows }) => rows.map((row) => words[row]).join("\n");
  const isAlike = (pair) => isLower(spelled(pair)) === isLower(names.join(""));
  const kept = new Map();
  for (const pair of [...pairs.filter(isAlike), ...pairs.filter((one) => !isAlike(one))]) {
    if (!kept.has(fold(spelled(pair)))) kept.set(fold(spelled(pair)), pair);
  }
  return [...kept.values()].sort((one, other) => other.score - one.score).slice(0, PAIRS);
}

/** Each pair is an arrow between its words' true places along the step that the pairs share. */
function pairItems({ vocabulary, matrix }, { source, target, names }, found) {
  const pairs = [
    { words: names, ends: [source, target] },
    ...found.pairs.map(({ rows, score }) => ({
      words: rows.map((row) => vocabulary.words[row]),
      ends: rows.map((row) => matrix.vector(row)),
      score,
    })),
  ];
  const places = pairs.map(({ ends }) => ends.map((end) => dot(end, found.step)));
  const [low, high] = [Math.min(...places.flat()), Math.max(...places.flat())];
  return pairs.map(({ words: [a, b], score }, i) => {
    const drawn = html("span", { class: "span" }, wordText(a), html("i", {}, " → "), wordText(b));
    const [from, to] = places[i].map((place) => (place - low) / (high - low));
    drawn.style.setProperty("--from", from);
    drawn.style.setProperty("--to", to);
    if (i === 0) return html("li", { class: "winner" }, drawn);
    const use = button(
      { class: "link", "aria-label": `Add ${a} and ${b} as an example` },
      () => {
        ask({ ...withPair(a, b), view: "analogy" });
        byId("c").select();
      },
      "use",
    );
    return html("li", {}, drawn, " ", html("small", {}, decimal(score)), use);
  });
}

// What follows finds the pairs, as `wordturn pairs` does.

/**
 * Matches the `count` words nearest to a with those nearest to b, less the `barred` rows. It returns
 * the pairs, best first, and the step that they share. On the way it yields the fraction done.
 */
function* matchPairs(matrix, [a, b], barred, count) {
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

// The view of other pairs that are related as a is to b.
import { button, byId, decimal, html, strongWord, wordText } from "./dom.js";
import { clamp, dot, isDefined, minus, plus, unit } from "./geometry.js";
import { topRows } from "./matrix.js";
import { Problem } from "./problem.js";
import { readRelation, withPair } from "./question.js";
import { update } from "./state.js";

const SOURCES = 32;
const AWAY_FROM_B = 0.4;
const PAIRS = 10;

/** The last search, which takes several passes over the vectors. */
let searched = {};

export function showPairs(page) {
  const relation = readRelation(page);
  const key = JSON.stringify([relation.sources, relation.targets]);
  if (searched.key !== key) searched = { key, found: findPairs(page.matrix, relation) };
  const { found } = searched;
  const [a, b] = relation.names.map(strongWord);
  if (!found.length)
    throw new Problem("No other pair of this page’s words is related in that way.");
  byId("message").replaceChildren(
    "Of the words that resemble ",
    a,
    ", these best repeat the step to ",
    b,
    ".",
  );
  byId("pairs").replaceChildren(...pairItems(page, relation, found));
}

/** Asks the offset about the words that resemble a, and keeps the answers that best repeat b − a. */
function findPairs(matrix, { source, target, sources, targets }) {
  const [a, b, inputs] = [unit(source), unit(target), [...sources, ...targets]];
  const step = minus(b, a);
  if (!isDefined(unit(step))) throw new Problem("Type two different words.");
  const best = (scores, barred, count) =>
    topRows(scores, count + barred.length)
      .filter((row) => !barred.includes(row))
      .slice(0, count);
  const starts = best(matrix.dots([plus(a, b, -AWAY_FROM_B)])[0], inputs, SOURCES);
  const scores = matrix.dots(starts.map((row) => plus(matrix.vector(row), step)));
  const pairs = starts.flatMap((start, i) =>
    best(scores[i], [...inputs, start], 1).map((end) => {
      const [s, t] = [matrix.vector(start), matrix.vector(end)];
      return {
        rows: [start, end],
        quality: dot(unit(minus(t, s)), unit(step)) * clamp(dot(s, t) / dot(a, b), 0, 1),
      };
    }),
  );
  return pairs
    .filter(({ quality }) => quality > 0)
    .sort((one, other) => other.quality - one.quality)
    .slice(0, PAIRS);
}

/** Each pair is an arrow between its words' true places on the axis from a to b. */
function pairItems({ vocabulary, matrix }, { source, target, names }, found) {
  const axis = unit(minus(target, source));
  const pairs = [
    { words: names, ends: [source, target] },
    ...found.map(({ rows, quality }) => ({
      words: rows.map((row) => vocabulary.words[row]),
      ends: rows.map((row) => matrix.vector(row)),
      quality,
    })),
  ];
  const places = pairs.map(({ ends }) => ends.map((end) => dot(end, axis)));
  const [low, high] = [Math.min(...places.flat()), Math.max(...places.flat())];
  return pairs.map(({ words: [a, b], quality }, i) => {
    const drawn = html("span", { class: "span" }, wordText(a), html("i", {}, " → "), wordText(b));
    const [from, to] = places[i].map((place) => (place - low) / (high - low));
    drawn.style.setProperty("--from", from);
    drawn.style.setProperty("--to", to);
    if (i === 0) return html("li", { class: "winner" }, drawn);
    const use = button(
      { class: "link", "aria-label": `Add ${a} and ${b} as an example` },
      () => update({ ...withPair(a, b), view: "analogy" }),
      "use",
    );
    return html("li", {}, drawn, " ", html("small", {}, decimal(quality)), use);
  });
}

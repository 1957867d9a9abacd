// The relation view: any pairs, as arrows in the plane that suits them.
import { drawRelation, judgeRelation } from "../../../report/scripts/arrows.js";
import { byId, html, setValue, wordText } from "../../../report/scripts/dom.js";
import { dot, isDefined, mean, minus, plus, scaled, unit } from "./geometry.js";
import { averagingNote, missingNotes, readEntries, splitCells } from "./lists.js";
import { offerChange, Problem } from "./problem.js";
import { ask, state } from "./state.js";

const MOST_PAIRS = 50;
const MOST_NAMED = 3;
const POWER_STEPS = 500;
/** The first of these that a line has outside quotes divides it, so a phrase may hold the later. */
const PAIR_MARKS = [/→|->/, /\t/, /[;；]/, /[,，、]/, /:+/, /\s+/];
/** Those that a spreadsheet writes. */
const TABLE_MARKS = PAIR_MARKS.slice(1, 4);
const NUMBER = /^[-+]?[\d.,]+%?$/;
const COLUMN_NAME = new RegExp(
  "^(?:[abxy]|word|term|source|target|input|output|first|second|from|to|left|right|question|" +
    "answer|lemma|form|base|stem|singular|plural|present|past|past tense|infinitive|noun|verb|" +
    "adjective|adverb|comparative|superlative|masculine|feminine|synonym|antonym|opposite|" +
    "country|capital|capital city|city|state|currency|language|nationality)s?[ _]?\\d?$",
  "i",
);

export function showRelation(page) {
  setValue(byId("list"), state.list);
  const { lines, hasMoreColumns } = readLines(state.list);
  const paired = lines.filter(({ pair }) => pair);
  const words = paired.flatMap(({ pair }) => pair);
  const entries = readEntries(page, words);
  const header = startsWithHeader(paired, entries) ? paired[0] : null;
  const body = lines.filter((line) => line !== header);
  const isCovered = ({ pair }) => pair?.every((word) => entries.get(word).vector);
  const covered = body.filter(isCovered);
  const pairs = covered.slice(0, MOST_PAIRS).map(({ pair }) => pair);
  const uncovered = body.filter((line) => line.pair && !isCovered(line));

  const respell = (entry, spelling) =>
    rewritten(uncovered, (pair) => pair.map((word) => (word === entry ? spelling : word)));
  byId("not-drawn").replaceChildren(
    ...missingNotes(
      page,
      entries,
      uncovered.flatMap(({ pair }) => pair),
      respell,
    ),
    ...averagingNote(entries, pairs.flat()),
  );
  const notices = [
    header && headerNotice(header),
    hasMoreColumns && ["Only the first two columns of words are drawn."],
    leftOut("for a missing word", uncovered, ({ pair }) => spellPair(pair)),
    leftOut(
      "as not a pair",
      body.filter(({ pair }) => !pair),
      ({ number }) => `line ${number}`,
    ),
    covered.length > MOST_PAIRS && [
      `Only the first ${MOST_PAIRS} of ${covered.length} pairs are drawn.`,
    ],
  ]
    .filter(Boolean)
    .map((parts) => html("span", { class: "notice" }, ...parts));

  if (pairs.length < 2) throw new Problem(...notices, "Type two pairs or more, one on each line.");
  const side = (end) => pairs.map((pair) => entries.get(pair[end]).vector);
  const plane = flatten(side(0), side(1));
  if (!plane) throw new Problem(...notices, "These pairs cancel each other out. Remove one.");
  byId("message").replaceChildren(...notices, judgeRelation(plane));
  drawRelation(byId("relation"), pairs, plane, state.shuffled);
}

/** Opens this view on another's pairs. */
export const drawPairs = (pairs) =>
  ask({ view: "relation", list: pairs.map(spellPair).join("\n") });

const spellPair = (pair) => pair.join(" → ");

/** The change of state that writes some lines anew, and leaves the others as they were typed. */
function rewritten(lines, change) {
  const texts = state.list.split("\n");
  for (const { number, pair } of lines) texts[number - 1] = spellPair(change(pair));
  return { list: texts.join("\n") };
}

function headerNotice(line) {
  const isPair = offerChange(
    "It is a pair",
    rewritten([line], (pair) => pair),
  );
  return ["Left out as a header: ", wordText(line.pair.join(", ")), ". ", isPair];
}

function leftOut(reason, lines, nameOf) {
  if (!lines.length) return null;
  const more = lines.length > MOST_NAMED ? ` and ${lines.length - MOST_NAMED} more` : "";
  return [
    `Left out ${reason}: `,
    wordText(lines.slice(0, MOST_NAMED).map(nameOf).join(", ")),
    `${more}.`,
  ];
}

/** Each line that is not blank, with its `number`, and its `pair` if it has one. */
function readLines(text) {
  const lines = text
    .split("\n")
    .map((line, i) => {
      const unquoted = line.replace(/"[^"]*"/g, '""').replace(/^ +| +$/g, "");
      const mark = PAIR_MARKS.find((one) => one.test(unquoted)) ?? PAIR_MARKS.at(-1);
      return { number: i + 1, cells: splitCells(line, mark), inTable: TABLE_MARKS.includes(mark) };
    })
    .filter(({ cells }) => cells.some(Boolean));
  // A table's pairs are in its first two columns of words, whichever of their cells are blank.
  const table = lines.filter(({ inTable }) => inTable).map(({ cells }) => cells);
  const columns = wordColumns(table);
  for (const line of lines) {
    const cells = line.inTable ? columns.slice(0, 2).map((n) => line.cells[n]) : line.cells;
    if (cells.length === 2 && cells.every(Boolean)) line.pair = cells;
  }
  return { lines, hasMoreColumns: columns.length > 2 };
}

/** The columns that are filled. Those of row numbers or scores count only if there are too few. */
function wordColumns(rows) {
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), 0);
  const filled = [...Array(width).keys()].filter((n) => rows.some((cells) => cells[n]));
  const belowFirst = rows.slice(1);
  const worded = filled.filter((n) =>
    belowFirst.some((cells) => cells[n] && !NUMBER.test(cells[n])),
  );
  return worded.length >= 2 ? worded : filled;
}

/** Whether a table's first pair has the names of columns, or is unlike every pair below it. */
function startsWithHeader([first, ...rest], entries) {
  if (!first?.inTable) return false;
  const pairs = rest.map(({ pair }) => pair);
  if (first.pair.every((word) => COLUMN_NAME.test(word))) return true;
  if (pairs.length < 2) return false;
  const hasCapital = (word) => word !== word.toLowerCase();
  if (first.pair.every(hasCapital) && !pairs.flat().some(hasCapital)) return true;

  const stepOf = (pair) => {
    const [source, target] = pair.map((word) => entries.get(word).vector);
    return source && target ? unit(minus(target, source)) : [NaN];
  };
  const steps = pairs.slice(0, MOST_PAIRS).map(stepOf).filter(isDefined);
  if (steps.length < 3) return false;
  const total = scaled(mean(steps), steps.length);
  const least = Math.min(...steps.map((step) => dot(step, unit(minus(total, step)))));
  // The other pairs must share a step before a first line can be unlike them.
  return least > 0.3 && dot(stepOf(first.pair), unit(total)) < least / 2;
}

// What follows finds the plane in which the pairs are drawn, by the rules of wordturn/plane.py.

/** Where the pairs' unit vectors lie, and how their offsets agree; null if these cancel out. */
function flatten(sources, targets) {
  const across = unit(minus(mean(targets), mean(sources)));
  if (!isDefined(across)) return null;
  const centre = mean([...sources, ...targets]);
  const centred = [...sources, ...targets].map((word) => minus(word, centre));
  const heights = firstComponent(centred.map((word) => plus(word, across, -dot(word, across))));
  const places = centred.map((word, i) => [dot(word, across), heights[i]]);
  const [starts, ends] = [places.slice(0, sources.length), places.slice(sources.length)];
  const pairing = (partners) => {
    const offsets = partners.map((j, i) => minus(targets[j], sources[i]));
    const drawn = partners.map((j, i) => minus(ends[j], starts[i]));
    const total = (steps) => steps.reduce((sum, step) => sum + dot(step, step), 0);
    const directions = offsets.map(unit);
    const cosines = directions.map((one, i) =>
      directions.map((other, j) =>
        i !== j && Number.isFinite(one[0] * other[0]) ? dot(one, other) : null,
      ),
    );
    const known = cosines.flat().filter((cosine) => cosine !== null);
    const agreement = known.length
      ? known.reduce((sum, cosine) => sum + cosine) / known.length
      : null;
    return { partners, lost: Math.max(1 - total(drawn) / total(offsets), 0), cosines, agreement };
  };
  const own = [...sources.keys()];
  return { starts, ends, pairings: [own, shuffledPlaces([...own])].map(pairing) };
}

/** Sattolo's shuffle, which parts every pair. */
function shuffledPlaces(places) {
  let seed = places.length;
  for (let last = places.length - 1; last > 0; last--) {
    seed = (seed * 48271) % (2 ** 31 - 1);
    [places[last], places[seed % last]] = [places[seed % last], places[last]];
  }
  return places;
}

/** Each row's place along the rows' first principal component, with the first row's positive. */
function firstComponent(rows) {
  const gram = rows.map((one) => rows.map((other) => dot(one, other)));
  const times = (weights) => gram.map((row) => dot(row, weights));
  // Any start will do that has no symmetry in common with the rows.
  let weights = rows.map((_, i) => Math.sin(i + 1));
  for (let step = 0; step < POWER_STEPS; step++) weights = unit(times(weights));
  if (!isDefined(weights)) return rows.map(() => 0);
  return scaled(weights, Math.sqrt(dot(weights, times(weights))) * (weights[0] < 0 ? -1 : 1));
}

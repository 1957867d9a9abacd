// The axis view: any words, laid along the direction from a to b.
import {
  byId,
  decimal,
  html,
  roomOf,
  setValue,
  shortened,
  squeeze,
  strongWord,
  svg,
} from "../../../report/scripts/dom.js";
import { dot, isDefined, minus, unit } from "./geometry.js";
import { averagingNote, missingNotes, readEntries, splitCells } from "./lists.js";
import { offerChange, Problem } from "./problem.js";
import { readRelation } from "./question.js";
import { aside, disc } from "./shapes.js";
import { state } from "./state.js";

const ROW_HEIGHT = 30;
const AXIS_TOP = 32;
const AXIS_MARGIN = 12;
const DIVIDER = /[\n\t,;，、]/;
const LONGEST_LONE_PHRASE = 3;

export function showAxis(page) {
  setValue(byId("words"), state.words);
  const { source, target, names } = readRelation(page);
  const direction = unit(minus(target, source));
  if (!isDefined(direction)) throw new Problem("Type two different words.");
  const listed = splitList(state.words, page.vocabulary);
  const entries = readEntries(page, listed);
  const drawn = [...entries.keys()].filter((entry) => entries.get(entry).vector);
  const words = drawn.map((word) => ({
    word,
    kind: "listed",
    value: dot(entries.get(word).vector, direction),
  }));
  const ends = [source, target].map((end, i) => ({
    word: names[i],
    kind: "end",
    value: dot(end, direction),
  }));
  const [a, b] = names.map(strongWord);
  byId("message").replaceChildren(
    "Each word leans toward ",
    a,
    " or toward ",
    b,
    ". Its figure is its cosine with the step from the one to the other.",
  );
  const respell = (entry, spelling) => ({
    words: listed
      .map((word) => (word === entry ? spelling : word))
      .map(asCell)
      .join(", "),
  });
  byId("left-out").replaceChildren(
    ...missingNotes(page, entries, listed, respell),
    ...averagingNote(entries, drawn),
    ...offerToSplit(entries),
  );
  drawAxis(
    byId("axis"),
    names,
    [...ends, ...words].sort((one, other) => one.value - other.value),
  );
}

/** Commas and line breaks divide the list. Spaces do so only in a long list that has neither. */
function splitList(text, { has }) {
  const cells = splitCells(text, DIVIDER).filter(Boolean);
  if (cells.length !== 1 || has(cells[0]) || cells[0] !== text.trim()) return cells;
  const words = cells[0].split(/\s+/);
  return words.length > LONGEST_LONE_PHRASE ? words : cells;
}

const asCell = (entry) => (DIVIDER.test(entry) ? `"${entry.replaceAll('"', '""')}"` : entry);

/** A lone phrase may have been meant as a short list. */
function offerToSplit(entries) {
  const [only, ...others] = entries.values();
  if (!only || others.length || only.words.length === 1) return [];
  return [html("p", {}, offerChange("Draw each word apart", { words: only.words.join(", ") }))];
}

// Each word has a row of its own, so no two labels can meet.
function drawAxis(picture, [a, b], words) {
  const width = roomOf(picture);
  const middle = width / 2;
  const height = AXIS_TOP + ROW_HEIGHT * (words.length + 0.75);
  const reach = Math.max(...words.map(({ value }) => Math.abs(value)));
  const line = (kind, x1, y1, x2, y2) => svg("line", { class: kind, x1, y1, x2, y2 });
  const label = (kind, x, y, anchor, ...text) =>
    svg("text", { class: kind, x, y, "text-anchor": anchor, "data-room": middle - 14 }, ...text);
  const rows = words.map(({ word, kind, value }, i) => {
    const x = middle + (value / reach) * (middle - AXIS_MARGIN);
    const y = AXIS_TOP + ROW_HEIGHT * (i + 0.8);
    const [side, gap, anchor] = value < 0 ? ["toward-a", 12, "start"] : ["toward-b", -12, "end"];
    return svg(
      "g",
      { class: side },
      line("stem", middle, y, x, y),
      disc({ x, y }, 5, "dot"),
      label(kind, middle + gap, y + 5, anchor, shortened(word), aside(decimal(value))),
    );
  });
  picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
  picture.setAttribute("height", height);
  picture.replaceChildren(
    label("end toward-a", 2, AXIS_TOP - 10, "start", `← ${shortened(a)}`),
    label("end toward-b", width - 2, AXIS_TOP - 10, "end", `${shortened(b)}\u200e →`),
    line("rule", 0, AXIS_TOP, width, AXIS_TOP),
    line("rule", middle, AXIS_TOP, middle, height - 8),
    ...rows,
  );
  squeeze(picture);
}

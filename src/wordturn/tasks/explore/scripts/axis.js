// The axis view: any words, laid along the direction from a to b.
import { byId, decimal, roomOf, setValue, shortened, squeeze, strongWord, svg } from "../../../report/scripts/dom.js";
import { dot, isDefined, minus, unit } from "./geometry.js";
import { readEntries } from "./listed.js";
import { Problem } from "./problem.js";
import { readRelation } from "./question.js";
import { aside, disc } from "./shapes.js";
import { state } from "./state.js";

const ROW_HEIGHT = 30;
const AXIS_TOP = 32;
const AXIS_MARGIN = 12;
const DIVIDER = /[\n\t,;，、]/;

export function showAxis(page) {
  setValue(byId("words"), state.words);
  const { source, target, names } = readRelation(page);
  const direction = unit(minus(target, source));
  if (!isDefined(direction)) throw new Problem("Type two different words.");
  const listed = splitList(state.words, page.vocabulary);
  const { vectors, notes } = readEntries(page, listed, (entry, spelling) => ({
    words: listed.map((word) => (word === entry ? spelling : word)).join(", "),
  }));
  const words = [...vectors].map(([word, vector]) => ({
    word,
    kind: "listed",
    value: dot(vector, direction),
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
    ", by its cosine with the step between them.",
  );
  byId("left-out").replaceChildren(...notes);
  drawAxis(
    byId("axis"),
    names,
    [...ends, ...words].sort((one, other) => one.value - other.value),
  );
}

/** Commas and line breaks divide the list. Spaces do so only in a list that has neither. */
function splitList(text, { has }) {
  const divider = DIVIDER.test(text.trim()) || has(text.trim()) ? DIVIDER : /\s/;
  return text
    .split(divider)
    .map((entry) => entry.trim())
    .filter(Boolean);
}

// Each word has a row of its own, so no two labels can meet.
function drawAxis(picture, [a, b], words) {
  const width = roomOf(picture);
  const [middle, height] = [width / 2, AXIS_TOP + ROW_HEIGHT * (words.length + 0.75)];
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

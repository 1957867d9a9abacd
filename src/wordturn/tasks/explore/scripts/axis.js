// The axis view: any words, laid along the direction from a to b.
import { byId, decimal, html, setValue, shortened, strongWord, svg } from "./dom.js";
import { dot, isDefined, minus, unit } from "./geometry.js";
import { describeUnknown, Problem } from "./problem.js";
import { readRelation } from "./question.js";
import { aside, disc } from "./shapes.js";
import { state } from "./state.js";

const ROW_HEIGHT = 30;
const AXIS_TOP = 32;
const AXIS_MARGIN = 12;
const MOST_EXPLAINED = 3;

export function showAxis(page) {
  const { vocabulary, matrix } = page;
  setValue(byId("words"), state.words);
  const { source, target, names } = readRelation(page);
  const direction = unit(minus(target, source));
  if (!isDefined(direction)) throw new Problem("Type two different words.");
  const isKnown = (word) => vocabulary.find(word) !== undefined;
  const listed = splitList(state.words, isKnown);
  const words = listed.filter(isKnown).map((word) => ({
    word,
    kind: "listed",
    value: dot(matrix.vector(vocabulary.find(word)), direction),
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
  byId("left-out").replaceChildren(
    ...describeLeftOut(
      vocabulary,
      listed,
      listed.filter((word) => !isKnown(word)),
    ),
  );
  drawAxis(
    byId("axis"),
    names,
    [...ends, ...words].sort((one, other) => one.value - other.value),
  );
}

/** Commas and line breaks divide the list. So do spaces, except within a known phrase. */
function splitList(text, isKnown) {
  const items = text.split(/[\n,;，、]/).map((item) => item.trim());
  return [...new Set(items.flatMap((item) => (isKnown(item) ? item : item.split(/\s+/))))].filter(
    Boolean,
  );
}

function describeLeftOut(vocabulary, listed, unknown) {
  const respell = (word) => (spelling) => ({
    words: listed.with(listed.indexOf(word), spelling).join(", "),
  });
  const notes = unknown
    .slice(0, MOST_EXPLAINED)
    .map((word) => html("p", {}, ...describeUnknown(vocabulary, word, respell(word))));
  const rest = unknown.slice(MOST_EXPLAINED);
  return rest.length ? [...notes, html("p", {}, `Also left out: ${rest.join(", ")}.`)] : notes;
}

// Each word has a row of its own, so no two labels can meet.
function drawAxis(picture, [a, b], words) {
  const { width } = picture.getBoundingClientRect();
  const [middle, height] = [width / 2, AXIS_TOP + ROW_HEIGHT * (words.length + 0.75)];
  const reach = Math.max(...words.map(({ value }) => Math.abs(value)));
  const line = (kind, x1, y1, x2, y2) => svg("line", { class: kind, x1, y1, x2, y2 });
  const label = (kind, x, y, anchor, ...text) =>
    svg("text", { class: kind, x, y, "text-anchor": anchor }, ...text);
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
}

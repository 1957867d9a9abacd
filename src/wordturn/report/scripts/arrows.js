// The picture of a relation: its pairs as arrows, beside the cosines between their offsets.
import { decimal, percent, roomOf, shortened, squeeze, svg } from "./dom.js";

const LINE = 16;
const HEAD = 46;
const GUTTER = 36;
const TWO_ACROSS = 640;
/** About the width of a letter, to leave room for the labels. */
const LETTER = 7;
const LEAST_CELL_WITH_FIGURE = 27;

/** What the figures say, for a reader who would otherwise believe the arrows. */
export function judgeRelation({ pairings: [own, shuffled] }) {
  const lost = `The flat picture hides ${percent(own.lost)} of their squared length.`;
  if (own.agreement === null || shuffled.agreement === null) return lost;
  return (
    `The mean cosine between these pairs’ arrows is ${decimal(own.agreement)}, where 1 would be ` +
    `parallel. With the words paired at random it is ${decimal(shuffled.agreement)}. ${lost}`
  );
}

/** `pairs` are the words, and `plane` has their places, the true pairing and a shuffled one. */
export function drawRelation(picture, pairs, plane, withShuffled) {
  const width = roomOf(picture);
  const across = width < TWO_ACROSS ? 1 : 2;
  const room = (width - GUTTER * (across - 1)) / across;
  const pairings = plane.pairings.slice(0, withShuffled ? 2 : 1);
  const panels = [arrowPanel, cosinePanel].flatMap((draw) =>
    pairings.map((pairing, i) =>
      draw(i ? "Shuffled pairs" : "The pairs", pairs, pairing, room, plane),
    ),
  );
  let top = 0;
  picture.replaceChildren();
  for (let first = 0; first < panels.length; first += across) {
    const row = panels.slice(first, first + across);
    row.forEach(({ title, figure, marks }, i) => {
      const transform = `translate(${i * (room + GUTTER)} ${top})`;
      const heading = [caption("title", 0, 15, title, room), caption("aside", 0, 32, figure, room)];
      picture.append(svg("g", { transform }, ...heading, ...marks));
    });
    top += HEAD + Math.max(...row.map(({ height }) => height)) + LINE;
  }
  picture.setAttribute("viewBox", `0 0 ${width} ${top}`);
  squeeze(picture);
}

// Both axes have one scale, so the angles are those of the plane. The labels stand in two columns.
function arrowPanel(name, pairs, { partners, lost }, room, { starts, ends }) {
  const [left, right] = [0, 1].map((side) =>
    Math.min(0.27 * room, widthOf(pairs.map((words) => words[side]))),
  );
  const extent = (axis) => {
    const values = [...starts, ...ends].map((place) => place[axis]);
    return [Math.min(...values), Math.max(...values) - Math.min(...values)];
  };
  const [leftmost, wide] = extent(0);
  const [lowest, tall] = extent(1);
  const lines = LINE * pairs.length;
  const scale = Math.min(
    (room - left - right - 3 * LINE) / wide,
    Math.max(lines, 0.8 * room) / tall,
  );
  const height = Math.max(lines, scale * tall + LINE);
  const spare = (room - left - right - 3 * LINE - scale * wide) / 2;
  const [tails, heads] = [starts, ends].map((places) =>
    places.map(([x, y]) => ({
      x: spare + left + 1.5 * LINE + scale * (x - leftmost),
      y: HEAD + height / 2 - scale * (y - lowest - tall / 2),
    })),
  );
  const column = (places, side, x, most) => {
    const [kind, gap] = side ? ["target", -3] : ["source", 3];
    // A word that is in several pairs is named once.
    const points = [...new Map(places.map((place, i) => [pairs[i][side], place]))];
    const wanted = points.map(([, { y }]) => y);
    const heights = spread(wanted, HEAD + LINE / 2, HEAD + height - LINE / 2);
    return points.flatMap(([word, point], i) => [
      svg("line", { class: "leader", x1: x + gap, y1: heights[i], x2: point.x, y2: point.y }),
      svg("circle", { class: kind, cx: point.x, cy: point.y, r: 3 }),
      caption(kind, x, heights[i] + 4, shortened(word), most),
    ]);
  };
  const marks = [
    ...partners.map((j, i) => straightArrow(tails[i], heads[j])),
    ...column(tails, 0, spare + left, left),
    ...column(heads, 1, room - spare - right, right),
  ];
  return {
    title: name,
    figure: `${percent(lost)} of their squared length is hidden in this view`,
    marks,
    height,
  };
}

function cosinePanel(name, pairs, { partners, cosines, agreement }, room) {
  const names = partners.map(
    (j, i) => `${shortened(pairs[i][0])}\u200e → ${shortened(pairs[j][1])}`,
  );
  const left = Math.min(0.45 * room, widthOf(names));
  const wide = Math.min((room - left - 6) / pairs.length, 44);
  const tall = Math.min(Math.max(wide, LINE), 30);
  const cell = (x, y, cosine, ...title) => {
    const kind = cosine < 0 ? "against" : "along";
    const box = { x, y, width: wide - 1, height: tall - 1 };
    return svg("rect", { class: kind, ...box, "fill-opacity": Math.abs(cosine) }, ...title);
  };
  const marks = cosines.flatMap((row, i) => [
    caption("row", left, HEAD + tall * (i + 0.5) + 4, names[i], left),
    ...row.flatMap((cosine, j) => {
      if (cosine === null) return [];
      const x = left + 6 + wide * j;
      const y = HEAD + tall * i;
      const figure = decimal(cosine);
      const square = cell(x, y, cosine, svg("title", {}, `${names[i]} and ${names[j]}: ${figure}`));
      if (wide < LEAST_CELL_WITH_FIGURE) return square;
      const kind = Math.abs(cosine) > 0.65 ? "figure strong" : "figure";
      return [
        square,
        caption(kind, x + wide / 2, y + tall / 2 + 3, figure.replace("0.", "."), wide),
      ];
    }),
  ]);
  const foot = HEAD + tall * pairs.length + 6;
  const key = [-1, -0.5, 0, 0.5, 1].flatMap((cosine, i) => {
    const swatch = cell(left + 6 + 30 * i, foot, cosine);
    swatch.setAttribute("width", 29);
    swatch.setAttribute("height", 7);
    return [
      swatch,
      caption("figure", left + 20 + 30 * i, foot + 19, `${cosine}`.replace("-", "−"), 30),
    ];
  });
  return {
    title: `${name}: cosines between arrows`,
    figure: `Mean ${agreement === null ? "undefined" : decimal(agreement)}. The columns are the same pairs, in order.`,
    marks: [...marks, ...key],
    height: foot + 20 - HEAD,
  };
}

const widthOf = (texts) =>
  LETTER * (1 + Math.max(...texts.map((text) => text.replace(/[\u2e80-\ud7ff]/g, "mm").length)));

const caption = (kind, x, y, text, room) =>
  svg("text", { class: kind, x, y, "data-room": room }, text);

function straightArrow(from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) - 4;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const d = length > 0 ? `M0 0H${length}m-7 -3l7 3l-7 3` : "";
  return svg("path", {
    class: "step",
    d,
    transform: `translate(${from.x} ${from.y}) rotate(${angle})`,
  });
}

/** Heights a line apart, in the order of those wanted: the mean of pushing down and of pushing up. */
function spread(wanted, top, bottom) {
  const order = [...wanted.keys()].sort((i, j) => wanted[i] - wanted[j]);
  const slack = order.map((i, place) => wanted[i] - LINE * place);
  const heights = [];
  order.forEach((i, place) => {
    const middle = (Math.max(...slack.slice(0, place + 1)) + Math.min(...slack.slice(place))) / 2;
    heights[i] = Math.min(Math.max(middle, top), bottom - LINE * (order.length - 1)) + LINE * place;
  });
  return heights;
}

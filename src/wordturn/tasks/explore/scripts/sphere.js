// The picture of a question: a, b, c, each method's path, and the words that it comes near.
import { aimCamera } from "./camera.js";
import { byId, percent, shortened, svg } from "../../../report/scripts/dom.js";
import { arc, dot, isDefined, segment, trace } from "./geometry.js";
import { placeLabels } from "./labels.js";
import { METHODS } from "./methods.js";
import { arrow, aside, curve, disc, gauge, globe } from "./shapes.js";
import { state } from "./state.js";

const RUNNERS_UP = 5;
const LEAST_GAP = 14;

export function drawSphere(question, rankings) {
  const picture = byId("sphere");
  const { width, height } = picture.getBoundingClientRect();
  const paths = Object.entries(METHODS).filter(
    ([, { predict }]) => predict && isDefined(predict(question, 1)),
  );
  const ends = paths.map(([, { predict }]) => predict(question, 1));
  const landmarks = [question.c, ...ends, ...(state.close ? [] : [question.a, question.b])];
  const camera = aimCamera(landmarks, width, height);
  byId("zoom").textContent = state.close ? "Zoom out" : "Zoom in";
  const marks = [
    ...constructionMarks(question, camera),
    ...inputMarks(question, rankings[state.method], camera),
    ...paths.map(([name]) => pathMark(question, name, camera)),
    ...wordMarks(question, rankings, camera),
  ].sort((one, other) => Boolean(one.optional) - Boolean(other.optional));
  const all = (part) => marks.flatMap((mark) => mark[part] ?? []);
  picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
  picture.replaceChildren(
    ...globe(camera),
    svg("g", { class: "leaders" }),
    ...all("strokes"),
    ...all("shapes").reverse(),
  );
  const labelled = marks.filter(
    ({ text, x, y }) => text && x > 0 && x < width && y > 0 && y < height,
  );
  placeLabels(picture, labelled, all("line"));
}

// A mark has any of: `strokes` and `shapes` to draw, a `text` to put near its `x` and `y`, which
// may be `optional`, and a `line` of points that labels should avoid.

function constructionMarks(question, { project }) {
  const { a, b, source, target } = question;
  const given = (state.method === "offset" ? segment(source, target) : arc(a, b)).map(project);
  const guides = METHODS[state.method].guides(question, state.t).map((guide) => guide.map(project));
  return [
    ...guides.map((line) => ({ line, strokes: [curve(line, `guide ${state.method}`)] })),
    { line: given, strokes: [arrow(given, "given")] },
  ];
}

/** An input is struck out if it is barred and would otherwise have beaten the answer. */
function inputMarks(question, { entries, winner }, { project }) {
  const passedOver = entries.slice(0, winner && entries.indexOf(winner)).map(({ row }) => row);
  return ["a", "b", "c"].map((letter, i) => {
    const [point, [row, ...others]] = [project(question[letter]), question.rows[i]];
    const struck = !others.length && passedOver.includes(row);
    const kind = `input${!others.length && row === winner?.row ? ` ${state.method}` : ""}${farSide(point)}`;
    const word = svg("tspan", struck ? { class: "barred" } : {}, shortened(question.names[i]));
    return {
      ...point,
      shapes: [disc(point, 5, `dot ${kind}`)],
      text: svg("text", { class: kind }, word, aside(letter)),
    };
  });
}

/** Every method's answer, and those of the chosen one's runners-up that no other word would hide. */
function wordMarks(question, rankings, { project }) {
  const { entries, winner } = rankings[state.method];
  const answers = [winner, ...Object.values(rankings).map((ranking) => ranking.winner)];
  const runnersUp = entries.filter(({ isInput }) => !isInput).slice(0, RUNNERS_UP);
  const drawn = new Set(question.rows.filter((rows) => rows.length === 1).flat());
  const marks = [];
  for (const entry of [...answers, ...runnersUp]) {
    if (!entry || drawn.has(entry.row)) continue;
    drawn.add(entry.row);
    const place = question.coordinates.map((axis) => axis[entry.row]);
    const point = project(place);
    const hidden = marks.some(({ x, y }) => Math.hypot(x - point.x, y - point.y) < LEAST_GAP);
    if (hidden && !answers.includes(entry)) continue;
    marks.push(wordMark(entry.word, point, Math.min(dot(place, place), 1), entry === winner));
  }
  return marks;
}

function wordMark(word, point, inside, isAnswer) {
  const kind = isAnswer ? `answer ${state.method}` : "neighbour";
  const outside = aside(percent(1 - inside) + (isAnswer ? " outside" : ""));
  return {
    ...point,
    text: svg("text", { class: kind }, shortened(word), outside),
    shapes: [gauge(point, isAnswer ? 6.5 : 4.5, inside, kind)],
  };
}

function pathMark(question, name, { project }) {
  const upTo = (end) => trace((t) => METHODS[name].predict(question, end * t)).map(project);
  const [whole, travelled] = [upTo(1), upTo(state.t)];
  const point = travelled.at(-1) ?? project(question.c);
  const kind = `${name} ${name === state.method ? "chosen" : "other"}${farSide(point)}`;
  return {
    ...point,
    optional: name !== state.method,
    line: whole,
    strokes: [curve(whole, `track ${name}`), arrow(travelled, kind)],
    shapes: [disc(point, 3.5, `dot ${kind}`)],
    text: svg("text", { class: `path ${kind}` }, name),
  };
}

const farSide = ({ depth }) => (depth < 0 ? " far" : "");

// The picture of a question: a, b, c, each method's path, and the words that it comes near.
import { byId, percent, shortened, svg } from "../../../report/scripts/dom.js";
import { arc, clamp, dot, isDefined, lengthOf, mean, minus, segment, trace } from "./geometry.js";
import { placeLabels } from "./labels.js";
import { METHODS } from "./methods.js";
import { arrow, aside, curve, disc, gauge, globe } from "./shapes.js";
import { state, update } from "./state.js";

const RUNNERS_UP = 5;
const LEAST_GAP = 14;
const KEY_TURNS = {
  ArrowLeft: [-10, 0],
  ArrowRight: [10, 0],
  ArrowUp: [0, -10],
  ArrowDown: [0, 10],
};
const DEGREES_PER_PIXEL = 0.4;
const MOST_ZOOM = 8;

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
  ];
  const byImportance = [
    ...marks.filter((one) => !one.optional),
    ...marks.filter((one) => one.optional),
  ];
  const all = (part) => byImportance.flatMap((mark) => mark[part] ?? []);
  picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
  picture.replaceChildren(
    ...globe(camera),
    svg("g", { class: "leaders" }),
    ...all("strokes"),
    ...all("shapes").reverse(),
  );
  const labelled = byImportance.filter(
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
    const point = project(question[letter]);
    const [row, ...others] = question.rows[i];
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
  const runnersUp = entries.filter(({ isTyped }) => !isTyped).slice(0, RUNNERS_UP);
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
  const whole = upTo(1);
  const travelled = upTo(state.t);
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

// The camera is the side from which the sphere is seen. The pointer and the keys turn it.

export function startCamera() {
  const sphere = byId("sphere");
  let grip;
  sphere.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    sphere.setPointerCapture(event.pointerId);
    grip = { x: event.clientX, y: event.clientY, yaw: state.yaw, pitch: state.pitch };
  });
  sphere.addEventListener("pointermove", (event) => {
    if (!sphere.hasPointerCapture(event.pointerId)) return;
    turnTo(
      grip.yaw + (event.clientX - grip.x) * DEGREES_PER_PIXEL,
      grip.pitch + (event.clientY - grip.y) * DEGREES_PER_PIXEL,
    );
  });
  sphere.addEventListener("keydown", (event) => {
    if (!(event.key in KEY_TURNS) || event.altKey) return;
    event.preventDefault();
    turnTo(state.yaw + KEY_TURNS[event.key][0], state.pitch + KEY_TURNS[event.key][1]);
  });
  byId("reset").addEventListener("click", () => update({ yaw: 0, pitch: 0, close: false }));
  byId("zoom").addEventListener("click", () => update({ close: !state.close }));
}

/**
 * Faces the landmarks, and comes closer if they are crowded. `project` gives a point's place on a
 * picture of this size, and its depth, which is negative on the far side.
 */
function aimCamera(landmarks, width, height) {
  const centre = mean(landmarks);
  const spread = Math.max(...landmarks.map((point) => lengthOf(minus(point, centre))));
  const zoom = spread > 1e-6 ? clamp((state.close ? 0.6 : 0.5) / spread, 1, MOST_ZOOM) : 1;
  const radius = zoom * Math.min(0.47 * width, 0.485 * height);
  const radians = Math.PI / 180 / zoom;
  // From afar, a level arrow from a to b matters more than a centred picture.
  const facing = zoom > 1 ? -Math.atan2(centre[0], centre[2]) : 0;
  const yaw = state.yaw * radians + facing;
  const pitch = state.pitch * radians + Math.atan2(centre[1], centre[2] / Math.cos(facing));
  const project = ([x, y, z]) => {
    const forward = z * Math.cos(yaw) - x * Math.sin(yaw);
    return {
      x: width / 2 + radius * (x * Math.cos(yaw) + z * Math.sin(yaw)),
      y: height / 2 - radius * (y * Math.cos(pitch) - forward * Math.sin(pitch)),
      depth: y * Math.sin(pitch) + forward * Math.cos(pitch),
    };
  };
  return { project, radius };
}

function turnTo(yaw, pitch) {
  update({ yaw: Math.round(yaw) % 360, pitch: clamp(Math.round(pitch), -180, 180) });
}

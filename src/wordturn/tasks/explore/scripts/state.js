// Everything that the page shows follows from one state. The address holds the open view's part of
// it, and each view finds its own input again when it is reopened.
import { clamp } from "./geometry.js";

/** `a` and `b` list the example pairs, `t` is how far c has come, and the angles are in degrees. */
export const state = {};

const SETTINGS = {
  analogy: { method: "offset", inputs: false, t: 1, yaw: 0, pitch: 0, close: false },
  sum: { inputs: false },
  relation: { shuffled: false },
};
const RANGES = { t: [0, 1], yaw: [-360, 360], pitch: [-180, 180] };
/** Safari refuses to rewrite the address more than a few times a second. */
const ADDRESS_DELAY_MS = 300;
/** An answer that stood for less was only passed on the way to a longer word. */
const READING_MS = 800;

let openings, choices, onChange, addressTimer, lastSeen, answered;
/** When the question was last typed in, or null if it came from a click or from the address. */
let typedAt = null;

/**
 * `inputs` gives each view's words to start with. `listener` draws the state, and says whether it
 * has an answer.
 */
export function startState(inputs, methods, listener) {
  openings = inputs;
  onChange = listener;
  choices = { view: Object.keys(inputs), method: methods };
  lastSeen = history.state?.lastSeen ?? {}; // This outlives a reload.
  Object.assign(state, ...choices.view.map(defaultsOf));
  addEventListener("hashchange", readAddress);
  readAddress();
}

/** Changes how the question is shown, which makes no step for Back. */
export function update(changes) {
  show(changes);
  clearTimeout(addressTimer);
  const address = location.href;
  addressTimer = setTimeout(() => {
    // Back or a link may just have changed the address, which is then still to be read.
    if (location.href === address) writeAddress();
  }, ADDRESS_DELAY_MS);
}

/** Puts a new question, or opens another view. Back returns to the present one. */
export function ask({ view = state.view, ...changes }) {
  const isNewQuestion = Object.keys(changes).length > 0;
  // Input that is replaced in another view is in no address, so this step keeps it for Back.
  const replaced = isNewQuestion && view !== state.view ? { [view]: lastSeen[view] } : {};
  writeAddress({ replaced });
  typedAt = null;
  const reset = isNewQuestion ? { t: 1 } : {};
  show({ ...defaultsOf(view), ...lastSeen[view], view, ...reset, ...changes });
  writeAddress({ asStep: true });
}

/** Like `ask`, but the keys of one word make one step for Back. */
export function type(changes) {
  if (typedAt === null || (answered && performance.now() - typedAt > READING_MS)) ask(changes);
  else update({ ...changes, t: 1 });
  typedAt = performance.now();
}

const defaultsOf = (view) => ({ ...SETTINGS[view], ...openings[view] });

function show(changes) {
  Object.assign(state, changes);
  const own = Object.keys(defaultsOf(state.view));
  lastSeen[state.view] = Object.fromEntries(own.map((key) => [key, state[key]]));
  answered = onChange();
}

function readAddress() {
  typedAt = null;
  Object.assign(lastSeen, history.state?.replaced);
  const given = new URLSearchParams(location.hash.slice(1));
  const read = (key, usual) =>
    given.has(key) ? parseSetting(key, given.getAll(key), usual) : usual;
  const view = read("view", "analogy");
  const found = Object.fromEntries(
    Object.entries(defaultsOf(view)).map(([key, usual]) => [key, read(key, usual)]),
  );
  if (found.a) {
    const pairs = found.a.length > found.b.length ? found.a : found.b;
    for (const key of ["a", "b"]) found[key] = pairs.map((_, pair) => found[key][pair] ?? "");
  }
  update({ view, ...found });
}

/** An address may have been cut or edited, so a value that makes no sense gives the usual one. */
function parseSetting(key, texts, usual) {
  const [text] = texts;
  if (Array.isArray(usual)) return texts;
  if (typeof usual === "boolean") return text === "true";
  if (key in RANGES)
    return Number.isNaN(parseFloat(text)) ? usual : clamp(parseFloat(text), ...RANGES[key]);
  return key in choices && !choices[key].includes(text) ? usual : text;
}

function writeAddress({ asStep = false, replaced = {} } = {}) {
  clearTimeout(addressTimer);
  const usual = { view: "analogy", ...SETTINGS[state.view] };
  // The words are always spelled out, so that a link outlives a change of the opening example.
  const settings = Object.entries({ view: state.view, ...lastSeen[state.view] })
    .filter(([key, value]) => value !== usual[key])
    .flatMap(([key, values]) => [values].flat().map((value) => [key, value]));
  const { href } = new URL(`#${new URLSearchParams(settings)}`, location.href);
  if (asStep && href !== location.href) history.pushState({ lastSeen }, "", href);
  else history.replaceState({ lastSeen, replaced }, "", href);
}

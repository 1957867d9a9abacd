// Everything that the page shows follows from one state, which is kept in the address.
import { clamp } from "./geometry.js";

/** `a` and `b` list the example pairs, `t` is how far c has come, and the angles are in degrees. */
export const state = {};

const RANGES = { t: [0, 1], yaw: [-360, 360], pitch: [-180, 180] };
/** Safari refuses to rewrite the address more than a few times a second. */
const ADDRESS_DELAY_MS = 300;

let defaults, choices, onChange, addressTimer;

/** `opening` gives the words to start with, and `options` the names of the views and methods. */
export function startState(opening, options, listener) {
  defaults = {
    view: "analogy",
    method: "offset",
    inputs: false,
    t: 1,
    yaw: 0,
    pitch: 0,
    close: false,
    ...opening,
  };
  choices = options;
  onChange = listener;
  addEventListener("hashchange", readAddress);
  readAddress();
}

export function update(changes) {
  Object.assign(state, changes);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MS);
  onChange();
}

function readAddress() {
  clearTimeout(addressTimer);
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [key, usual] of Object.entries(defaults)) {
    state[key] = given.has(key) ? (parseSetting(key, given.getAll(key)) ?? usual) : usual;
  }
  const pairs = state.a.length > state.b.length ? state.a : state.b;
  for (const key of ["a", "b"]) state[key] = pairs.map((_, pair) => state[key][pair] ?? "");
  onChange();
}

/** An address may have been cut or edited, so a value that makes no sense gives undefined. */
function parseSetting(key, texts) {
  const [text] = texts;
  if (Array.isArray(defaults[key])) return texts;
  if (typeof defaults[key] === "boolean") return text === "true";
  if (key in RANGES)
    return Number.isNaN(parseFloat(text)) ? undefined : clamp(parseFloat(text), ...RANGES[key]);
  return key in choices ? choices[key].find((choice) => choice === text) : text;
}

function writeAddress() {
  // The question is always spelled out, so that a link outlives a change of the opening example.
  const kept = Object.keys(state).filter(
    (key) => ["a", "b", "c"].includes(key) || state[key] !== defaults[key],
  );
  const settings = new URLSearchParams(
    kept.flatMap((key) => [state[key]].flat().map((value) => [key, value])),
  );
  history.replaceState(null, "", new URL(`#${settings}`, location.href));
}

// The slider and the play button, which carry c along the methods' paths.
import { byId, percent, wordText } from "../../../report/scripts/dom.js";
import { state, update } from "./state.js";

const JOURNEY_MS = 4000;

let frame = null;

export function startPlayer() {
  byId("play").addEventListener("click", () => (frame === null ? play() : pause()));
  byId("slider").addEventListener("input", ({ target }) => {
    pause();
    update({ t: target.valueAsNumber });
  });
}

export function showPlayer(traveller) {
  byId("slider").value = state.t;
  byId("slider").ariaValueText = percent(state.t);
  byId("journey").replaceChildren("Move ", wordText(traveller));
  byId("progress").textContent = percent(state.t);
  byId("partway").textContent = state.t < 1 ? `${percent(state.t)} of the way` : "";
}

export function pause() {
  cancelAnimationFrame(frame);
  setFrame(null);
}

function play() {
  const began = performance.now() - (state.t < 1 ? state.t * JOURNEY_MS : 0);
  let reached = state.t;
  const advance = () => {
    if (state.t !== reached) return pause(); // A new question has reset the slider.
    const t = Math.min((performance.now() - began) / JOURNEY_MS, 1);
    setFrame(t < 1 ? requestAnimationFrame(advance) : null);
    reached = Number(t.toFixed(3));
    update({ t: reached });
  };
  advance();
}

function setFrame(next) {
  frame = next;
  byId("play").ariaLabel = frame === null ? "Play" : "Pause";
  // A screen reader would otherwise read out the message at every frame.
  byId("message").ariaBusy = frame !== null;
}

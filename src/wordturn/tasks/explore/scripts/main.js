// Starts the page, and redraws it whenever the state changes.
import { showAnalogy, startAnalogy } from "./analogy.js";
import { showAxis } from "./axis.js";
import { startCamera } from "./camera.js";
import { startCompletion } from "./completion.js";
import { button, byId, wordText } from "./dom.js";
import { Matrix } from "./matrix.js";
import { METHODS } from "./methods.js";
import { showPairs, suspendSearch } from "./pairs.js";
import { pause, startPlayer } from "./player.js";
import { Problem } from "./problem.js";
import { showQuestion, startQuestion } from "./question.js";
import { savePicture } from "./saving.js";
import { startState, state, update } from "./state.js";
import { showSum } from "./sum.js";
import { Vocabulary } from "./vocabulary.js";

const VIEWS = { analogy: showAnalogy, sum: showSum, pairs: showPairs, axis: showAxis };

const { words, aliases, dimensions, examples } = JSON.parse(byId("data").textContent);
const page = {
  vocabulary: new Vocabulary(words, aliases),
  matrix: new Matrix(byId("matrix").textContent, words.length, dimensions),
};
const everyOne = (selector) => document.querySelectorAll(selector);

function render() {
  suspendSearch();
  if (document.body.dataset.view !== state.view) openView();
  document.body.className = state.method;
  for (const toggle of everyOne("[role=switch]")) toggle.checked = state.inputs;
  showQuestion();
  let problem = null;
  try {
    VIEWS[state.view](page);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    problem = error;
    byId("message").replaceChildren(...problem.parts);
    for (const answer of everyOne("output")) answer.textContent = "?";
  }
  for (const result of everyOne(".result")) result.inert = problem !== null;
}

function openView() {
  pause();
  document.body.dataset.view = state.view;
  for (const part of everyOne("[data-views]"))
    part.hidden = !part.dataset.views.includes(state.view);
  for (const tab of everyOne("nav button")) tab.ariaCurrent = tab.value === state.view;
  const chips = examples[state.view].map(({ label, changes }) =>
    button(
      { class: "chip" },
      () => update({ ...changes, t: 1, yaw: 0, pitch: 0, close: false }),
      ...label.split(/( \W+ )/).map(wordText),
    ),
  );
  byId("examples").replaceChildren(...chips);
}

function startControls() {
  const on = (selector, type, action) =>
    everyOne(selector).forEach((control) => control.addEventListener(type, () => action(control)));
  on("nav button", "click", ({ value }) => update({ view: value }));
  on("[role=switch]", "change", ({ checked }) => update({ inputs: checked }));
  on("#sum, #words", "input", ({ id, value }) => update({ [id]: value }));
  on("#save-sphere", "click", () =>
    savePicture(byId("sphere"), [state.a[0], state.b[0], state.c, state.method].join("-")),
  );
  on("#save-axis", "click", () =>
    savePicture(byId("axis"), [state.a[0], state.b[0], "axis"].join("-")),
  );
  addEventListener("resize", render);
}

startControls();
startQuestion();
startAnalogy();
startPlayer();
startCamera();
startCompletion(page.vocabulary);
byId("loading").remove();
byId("sharing").hidden = window !== top; // A notebook's frame shows no address.
document.querySelector("main").hidden = false;
const opening = Object.assign(
  {},
  ...["axis", "sum", "analogy"].map((view) => examples[view][0].changes),
);
startState(opening, { view: Object.keys(VIEWS), method: Object.keys(METHODS) }, render);

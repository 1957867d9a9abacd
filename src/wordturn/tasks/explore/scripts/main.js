// Starts the page, and redraws it whenever the state changes.
import { pause, showAnalogy, startAnalogy } from "./analogy.js";
import { showAxis } from "./axis.js";
import { startCompletion } from "./completion.js";
import { button, byId, onNewRoom, wordText } from "../../../report/scripts/dom.js";
import { Matrix } from "./matrix.js";
import { METHODS } from "./methods.js";
import { showPairs, suspendSearch } from "./pairs.js";
import { Problem } from "./problem.js";
import { showQuestion, startQuestion } from "./question.js";
import { showRelation } from "./relation.js";
import { savePicture } from "./saving.js";
import { startCamera } from "./sphere.js";
import { ask, startState, state, type, update } from "./state.js";
import { showSum } from "./sum.js";
import { Vocabulary } from "./vocabulary.js";

const VIEWS = {
  analogy: showAnalogy,
  sum: showSum,
  pairs: showPairs,
  relation: showRelation,
  axis: showAxis,
};

const { words, aliases, dimensions, examples } = JSON.parse(byId("data").textContent);
const page = {
  vocabulary: new Vocabulary(words, aliases),
  matrix: new Matrix(byId("matrix").textContent, words.length, dimensions),
};
const everyOne = (selector) => document.querySelectorAll(selector);

/** Draws the state, and says whether it has an answer. */
function render() {
  suspendSearch();
  if (document.body.dataset.view !== state.view) openView();
  document.body.className = state.method;
  for (const toggle of everyOne("[role=switch]")) toggle.checked = state[toggle.name];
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
  return problem === null;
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
      () => ask({ ...changes, ...ownWords(), yaw: 0, pitch: 0, close: false }),
      ...label.split(/( \W+ )/).map(wordText),
    ),
  );
  byId("examples").replaceChildren(...chips);
}

/** An example of an axis brings its own words only if the user has listed none. */
function ownWords() {
  const isExample = examples.axis.some(({ changes }) => changes.words === state.words);
  return isExample || !state.words.trim() ? {} : { words: state.words };
}

function startControls() {
  const on = (selector, event, action) =>
    everyOne(selector).forEach((control) => control.addEventListener(event, () => action(control)));
  on("nav button", "click", ({ value }) => ask({ view: value }));
  on("[role=switch]", "change", ({ name, checked }) => update({ [name]: checked }));
  on("#c, #sum, #words, #list", "input", ({ id, value }) => type({ [id]: value }));
  on("#save-sphere", "click", () =>
    savePicture(byId("sphere"), [state.a[0], state.b[0], state.c, state.method].join("-")),
  );
  on("#save-axis", "click", () =>
    savePicture(byId("axis"), [state.a[0], state.b[0], "axis"].join("-")),
  );
  on("#save-relation", "click", () => savePicture(byId("relation"), "relation"));
  onNewRoom(render);
}

startControls();
startQuestion();
startAnalogy();
startCamera();
startCompletion(page.vocabulary);
byId("loading").remove();
byId("sharing").hidden = window !== top; // A notebook's frame shows no address.
document.querySelector("main").hidden = false;
const firstExamples = Object.keys(VIEWS).map((view) => [view, examples[view][0].changes]);
startState(Object.fromEntries(firstExamples), Object.keys(METHODS), render);

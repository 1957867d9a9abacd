// Connects the report's controls to the address, and draws what the address says.
import { byId, onNewRoom } from "../../scripts/dom.js";
import { choose, chosen, menu } from "./address.js";
import { showPicture } from "./picture.js";
import { showQuestions } from "./questions.js";

const { sheets, pictures, outcomes } = JSON.parse(byId("data").textContent);
for (const series of sheets.flatMap((sheet) => sheet.series))
  series.unanswerable = new Set(series.unanswerable);

const sheetNames = sheets.map(({ name }) => name);
const openSheet = () => sheets[menu("dataset", sheetNames)];
const drawPicture = () =>
  showPicture(pictures.filter(({ dataset }) => dataset === openSheet().dataset));

function render() {
  showQuestions(openSheet(), outcomes);
  drawPicture();
}

function goToQuestions() {
  byId("questions").focus({ preventScroll: true });
  byId("questions").scrollIntoView();
}

for (const form of document.forms) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target: { id, value } }) => {
    const resets = form.id === "filters" ? { page: null } : {};
    if (id === "category") resets.picture = null;
    // The keys of one search make one step for Back.
    choose({ ...resets, [id]: value || null }, id === "search" && chosen("search") !== null);
  });
}
for (const table of document.querySelectorAll(".categories table")) {
  table.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // The step is made before the page moves, so that Back returns to the table.
    event.preventDefault();
    history.pushState(null, "", link.href);
    render();
    goToQuestions();
  });
}
addEventListener("hashchange", render);
onNewRoom(drawPicture);
render();
if (location.hash.length > 1 && performance.getEntriesByType("navigation")[0]?.type === "navigate")
  goToQuestions();

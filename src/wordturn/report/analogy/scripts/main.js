// Connects the report's controls to the address, and draws what the address says.
import { byId, onNewRoom } from "../../scripts/dom.js";
import { choose, chosen, menu } from "./address.js";
import { showPicture } from "./picture.js";
import { showQuestions } from "./questions.js";

const { sheets, pictures, outcomes } = JSON.parse(byId("data").textContent);
for (const contender of sheets.flatMap((sheet) => sheet.contenders))
  contender.unanswerable = new Set(contender.unanswerable);

const sheetNames = sheets.map(({ name }) => name);
const openSheet = () => sheets[menu("dataset", sheetNames)];
const drawPicture = () => showPicture(openSheet(), pictures);

function render() {
  showQuestions(openSheet(), outcomes);
  drawPicture();
}

/** The address holds the choices, so it cannot also name a place on the page. */
function goTo(id) {
  byId(id).focus({ preventScroll: true });
  byId(id).scrollIntoView();
}

for (const link of document.querySelectorAll("nav button")) {
  link.addEventListener("click", () => {
    goTo(link.value);
    if (link.value === "questions") byId("search").focus({ preventScroll: true });
  });
}
for (const form of document.forms) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target: { id, value } }) => {
    const resets = form.id === "filters" ? { page: null } : {};
    if (id === "category") resets.picture = null;
    if (id === "wrong") resets.vectors = null;
    // The keys of one search make one step for Back.
    choose({ ...resets, [id]: value || null }, id === "search" && chosen("search") !== null);
  });
}
for (const table of document.querySelectorAll(".categories table")) {
  // Tab stops once in each row. The filters over the questions lead wherever a figure does.
  for (const link of table.querySelectorAll("td + td a")) link.tabIndex = -1;
  table.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // The step is made before the page moves, so that Back returns to the table.
    event.preventDefault();
    history.pushState(null, "", link.href);
    render();
    goTo("questions");
  });
}
addEventListener("hashchange", render);
onNewRoom(drawPicture);
render();
if (location.hash.length > 1 && performance.getEntriesByType("navigation")[0]?.type === "navigate")
  goTo("questions");

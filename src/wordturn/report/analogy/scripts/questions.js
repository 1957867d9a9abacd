// The table of questions. Only one page of it is ever in the document.
import { byId, html, setValue, strongWord, wordText } from "../../scripts/dom.js";
import { choose, chosen, menu } from "./address.js";
import { searchFor } from "./search.js";

const PAGE = 12;
const RIGHT = "0";
const ANSWERS_SHOWN = 3;

export function showQuestions(sheet, outcomes) {
  const matches = filtered(sheet, outcomes);
  const pages = Math.ceil(matches.length / PAGE);
  const page = Math.max(Math.min(parseInt(chosen("page")) || 1, pages), 1);
  const first = PAGE * (page - 1);
  const row = (q) =>
    html("tr", {}, questionCell(sheet, q), ...sheet.series.map((s) => answerCell(s, q, outcomes)));
  const rows = matches.slice(first, first + PAGE).map(row);
  const names = ["question", ...sheet.series.map(({ name }) => name)];
  byId("listing").tHead.replaceChildren(html("tr", {}, ...names.map((n) => html("th", {}, n))));
  byId("listing").tBodies[0].replaceChildren(...rows);
  const [from, to, total] = [first + 1, first + rows.length, matches.length].map(numeral);
  byId("count").textContent = rows.length ? `${from}–${to} of ${total}` : "No question matches.";
  for (const [id, other] of Object.entries({ previous: page - 1, next: page + 1 })) {
    byId(id).disabled = other < 1 || other > pages;
    byId(id).onclick = () => choose({ page: other }, true);
  }
}

const numeral = (count) => count.toLocaleString("en");

const kindOf = (series, q, outcomes) =>
  series.unanswerable.has(q) ? "unanswerable" : outcomes[series.outcome[q]];

/** Sets the controls from the address, and gives the questions that they let through. */
function filtered(sheet, outcomes) {
  const names = sheet.series.map(({ name }) => name);
  const kinds = [...outcomes.slice(1), "unanswerable"];
  const anything = "no filter";
  const category = menu("category", sheet.categories, { anything: "all" });
  const [right, wrong] = ["right", "wrong"].map(
    (key) => sheet.series[menu(key, names, { anything })],
  );
  const kind = kinds[menu("kind", kinds, { anything })];
  const erring = wrong ? [wrong] : sheet.series;
  const matches = [...sheet.asked.keys()].filter(
    (q) =>
      (category < 0 || sheet.category[q] === category) &&
      (!right || right.outcome[q] === RIGHT) &&
      (!wrong || wrong.outcome[q] !== RIGHT) &&
      (!kind || erring.some((series) => kindOf(series, q, outcomes) === kind)),
  );
  const text = chosen("search") ?? "";
  setValue(byId("search"), text);
  if (!text.trim()) return matches;
  const score = searchFor(text, sheet);
  const scored = matches.map((q) => [q, score(q)]).filter(([, points]) => points);
  return scored.sort((one, other) => other[1] - one[1]).map(([q]) => q);
}

function questionCell(sheet, q) {
  const [c, , d] = sheet.pairs[sheet.asked[q]];
  const [a, b] = sheet.pairs[sheet.example[q]] ?? [];
  const example = a === undefined ? [] : [wordText(a), " : ", wordText(b), " :: "];
  const answers = d.split("/");
  const more = answers.splice(ANSWERS_SHOWN);
  const cell = html("td", {}, ...example, wordText(c), " : ", strongWord(answers.join("/")));
  if (more.length) {
    const summary = html("summary", {}, `${more.length} more`);
    cell.append("/…", html("details", {}, summary, wordText(more.join(", "))));
  }
  cell.append(html("small", {}, sheet.categories[sheet.category[q]]));
  return cell;
}

function answerCell(series, q, outcomes) {
  const answer = wordText(series.words[series.prediction[q]] || "none");
  const cell = html("td", { "data-name": series.name }, answer);
  if (series.outcome[q] === RIGHT) {
    cell.className = "right";
  } else {
    const rank = series.rank[q] ? `, d\u00a0#${numeral(series.rank[q])}` : "";
    cell.append(html("small", {}, kindOf(series, q, outcomes) + rank));
  }
  return cell;
}

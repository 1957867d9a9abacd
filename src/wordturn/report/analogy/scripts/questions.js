// The table of questions. Only one page of it is ever in the document.
import { byId, html, setValue, strongWord, wordText } from "../../scripts/dom.js";
import { choose, chosen, menu } from "./address.js";

const PAGE = 12;
const RIGHT = "0";
const ANSWERS_SHOWN = 3;
const PART = 1;
const WHOLE = 2;
const MARKS = /[\s:：?？,→]+/;

export function showQuestions(sheet, outcomes) {
  const matches = filtered(sheet, outcomes);
  const pages = Math.ceil(matches.length / PAGE);
  const page = Math.max(Math.min(parseInt(chosen("page")) || 1, pages), 1);
  const first = PAGE * (page - 1);
  const row = (q) =>
    html(
      "tr",
      {},
      questionCell(sheet, q),
      ...sheet.contenders.map((s) => answerCell(s, q, outcomes)),
    );
  const rows = matches.slice(first, first + PAGE).map(row);
  const names = ["question", ...sheet.contenders.map(({ name }) => name)];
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

const kindOf = (contender, q, outcomes) =>
  contender.unanswerable.has(q) ? "unanswerable" : outcomes[contender.outcome[q]];

/** Sets the controls from the address, and gives the questions that they let through. */
function filtered(sheet, outcomes) {
  const names = sheet.contenders.map(({ name }) => name);
  const kinds = [...outcomes.slice(1), "unanswerable"];
  const anything = "no filter";
  const category = menu("category", sheet.categories, { anything: "all" });
  const [right, wrong] = ["right", "wrong"].map(
    (key) => sheet.contenders[menu(key, names, { anything })],
  );
  const kind = kinds[menu("kind", kinds, { anything })];
  const erring = wrong ? [wrong] : sheet.contenders;
  const matches = [...sheet.asked.keys()].filter(
    (q) =>
      (category < 0 || sheet.category[q] === category) &&
      (!right || right.outcome[q] === RIGHT) &&
      (!wrong || wrong.outcome[q] !== RIGHT) &&
      (!kind || erring.some((contender) => kindOf(contender, q, outcomes) === kind)),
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

function answerCell(contender, q, outcomes) {
  const answer = wordText(contender.words[contender.prediction[q]] || "–");
  const cell = html("td", { "data-name": contender.name }, answer);
  if (contender.outcome[q] === RIGHT) {
    cell.className = "right";
  } else {
    const rank = contender.rank[q] ? `, d\u00a0#${numeral(contender.rank[q])}` : "";
    cell.append(html("small", {}, kindOf(contender, q, outcomes) + rank));
  }
  return cell;
}

// The search finds questions by their words, and by the answers that were given to them.

/**
 * A function that says how well a question matches, or 0 if it lacks a term. Whole words count for
 * more than parts of words, and most of all in the question's own order.
 */
function searchFor(text, sheet) {
  const terms = termsOf(text.toLowerCase());
  const matchers = terms.map((term) => matcher(term, sheet));
  const wanted = ` ${terms.join(" ")} `;
  return (q) => {
    const matches = matchers.map((match) => match(q));
    if (matches.includes(0)) return 0;
    const [c, d] = sheet.pairs[sheet.asked[q]];
    const words = [...(sheet.pairs[sheet.example[q]] ?? []).slice(0, 2), c, d];
    const inOrder = terms.length > 1 && ` ${words.join(" ").toLowerCase()} `.startsWith(wanted);
    return matches.reduce((total, match) => total + match, inOrder ? 2 : 1);
  };
}

/** A pasted question loses the marks or words that join it. Marks alone are looked for as typed. */
function termsOf(text) {
  const bare = / is to /.test(text) ? text.replace(/ (is to( what\b)?|as)(?= |\?|$)/g, " ") : text;
  const terms = bare.split(MARKS).filter(Boolean);
  return terms.length ? terms : text.split(/\s+/).filter(Boolean);
}

// Each distinct word is searched once, however many questions it is in.
function matcher(term, sheet) {
  const match = (words) => {
    const text = words.join(" ").toLowerCase();
    if (!text.includes(term)) return 0;
    return text.split(MARKS).some((word) => [word, ...word.split("/")].includes(term))
      ? WHOLE
      : PART;
  };
  const asExample = sheet.pairs.map(([a, b]) => match([a, b]));
  const asAsked = sheet.pairs.map(([c, , answers]) => match([c, answers]));
  // A word of the question comes before the same word as an answer.
  const asAnswer = sheet.contenders.map(({ words }) => words.map((word) => 0.9 * match([word])));
  return (q) =>
    Math.max(
      asExample[sheet.example[q]] ?? 0,
      asAsked[sheet.asked[q]],
      ...sheet.contenders.map(({ prediction }, i) => asAnswer[i][prediction[q]]),
    );
}

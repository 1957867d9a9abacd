// The table of questions. Only one page of it is ever in the document, and words only as text.
const PAGE = 12;
const byId = (id) => document.getElementById(id);
const RIGHT = "0";
const { sheets, outcomes } = JSON.parse(byId("data").textContent);
let sheet, matches, first;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function offer(id, names, anything) {
  const options = names.map((name, index) => new Option(name, index));
  byId(id).replaceChildren(...(anything ? [new Option(anything, "")] : []), ...options);
}

function chooseSheet() {
  sheet = sheets[byId("sheet").value];
  const names = sheet.series.map((series) => series.name);
  offer("category", sheet.categories, "all");
  offer("right", names, "no filter");
  offer("wrong", names, "no filter");
  offer("kind", [...outcomes.slice(1), "unanswerable"], "no filter");
  for (const series of sheet.series) series.unanswerable = new Set(series.unanswerable);
  const headings = ["question", ...names].map((name) => element("th", name));
  byId("listing").tHead.replaceChildren(element("tr", ...headings));
  filter();
}

// Each distinct word is searched once, however many questions it is in.
function containing(term) {
  const has = (word) => word.toLowerCase().includes(term);
  const asExample = sheet.pairs.map(([a, b]) => has(a) || has(b));
  const asAsked = sheet.pairs.map(([c, , answers]) => has(c) || has(answers));
  const asAnswer = sheet.series.map((series) => series.words.map(has));
  return (q) =>
    asExample[sheet.example[q]] ||
    asAsked[sheet.asked[q]] ||
    sheet.series.some((series, index) => asAnswer[index][series.prediction[q]]);
}

function kindOf(series, q) {
  return series.unanswerable.has(q) ? "unanswerable" : outcomes[series.outcome[q]];
}

function filter() {
  const [category, right, wrong] = ["category", "right", "wrong"].map((id) => byId(id).value);
  const kind = byId("kind").value && byId("kind").selectedOptions[0].text;
  const tests = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean).map(containing);
  if (category) tests.push((q) => sheet.category[q] === Number(category));
  if (right) tests.push((q) => sheet.series[right].outcome[q] === RIGHT);
  if (wrong) tests.push((q) => sheet.series[wrong].outcome[q] !== RIGHT);
  const erring = wrong ? [sheet.series[wrong]] : sheet.series;
  if (kind) tests.push((q) => erring.some((series) => kindOf(series, q) === kind));
  matches = [...sheet.asked.keys()].filter((q) => tests.every((test) => test(q)));
  show(0);
}

function questionCell(q) {
  const word = (text) => element("bdi", text);
  const [c, , answers] = sheet.pairs[sheet.asked[q]];
  const [a, b] = sheet.pairs[sheet.example[q]] ?? [];
  const example = a === undefined ? [] : [word(a), " : ", word(b), " :: "];
  const d = element("b", word(answers.length > 40 ? `${answers.slice(0, 39)}…` : answers));
  d.title = answers;
  const category = element("small", sheet.categories[sheet.category[q]]);
  return element("td", ...example, word(c), " : ", d, category);
}

function answerCell(series, q) {
  const answer = element("bdi", series.words[series.prediction[q]] || "none");
  answer.title = answer.textContent;
  const cell = element("td", answer);
  if (series.outcome[q] === RIGHT) {
    cell.className = "right";
  } else {
    const rank = series.rank[q] ? `, d\u00a0#${series.rank[q].toLocaleString("en")}` : "";
    cell.append(element("small", kindOf(series, q) + rank));
  }
  return cell;
}

function show(start) {
  first = start;
  const page = matches.slice(first, first + PAGE);
  const row = (q) => element("tr", questionCell(q), ...sheet.series.map((s) => answerCell(s, q)));
  byId("listing").tBodies[0].replaceChildren(...page.map(row));
  const [from, to, total] = [first + 1, first + page.length, matches.length].map((n) =>
    n.toLocaleString("en"),
  );
  byId("count").textContent = page.length ? `${from}–${to} of ${total}` : "No question matches.";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE >= matches.length;
}

byId("filters").addEventListener("input", (event) =>
  event.target.id === "sheet" ? chooseSheet() : filter(),
);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("previous").addEventListener("click", () => show(first - PAGE));
byId("next").addEventListener("click", () => show(first + PAGE));
offer(
  "sheet",
  sheets.map((one) => one.name),
);
chooseSheet();

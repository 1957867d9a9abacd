// The arithmetic view: the words nearest to an expression such as king - man + woman.
import { byId, html, setValue, wordText } from "../../../report/scripts/dom.js";
import { hasHyphen, parseTerms, spellTerms, withoutLastSign } from "./expression.js";
import { isDefined, mean, scaled, unit } from "./geometry.js";
import { Problem, requireRow } from "./problem.js";
import { rank, rankedItems, verdict } from "./ranking.js";
import { state } from "./state.js";

const NEAREST = 10;
const MOST_STEPS = 4;

export function showSum({ vocabulary, matrix }) {
  setValue(byId("sum"), state.sum);
  const terms = typedTerms(vocabulary);
  const rows = terms.map(({ sign, word }, i) =>
    requireRow(
      vocabulary,
      word,
      (spelling) => ({ sum: spellTerms(terms.with(i, { sign, word: spelling })).join("") }),
      hasHyphen(word) ? " To subtract, put spaces around the minus." : "",
    ),
  );
  const signed = rows.map((row, i) => scaled(matrix.vector(row), terms[i].sign));
  const counts = terms.map((_, i) => i + 1).slice(-MOST_STEPS);
  const directions = counts.map((count) => unit(mean(signed.slice(0, count))));
  if (!isDefined(directions.at(-1)))
    throw new Problem("These words cancel out, so no word is nearest to their sum.");
  const rankings = matrix
    .dots(directions)
    .map((scores, step) => rank(vocabulary, scores, rows.slice(0, counts[step]), NEAREST));
  byId("total").replaceChildren(wordText(rankings.at(-1).winner?.word ?? "?"));
  byId("message").replaceChildren(...verdict(rankings.at(-1)));
  byId("steps").replaceChildren(
    ...rankings.map((ranking, step) => stepColumn(terms.slice(0, counts[step]), ranking)),
  );
}

function typedTerms({ has: isKnown }) {
  if (!state.sum.trim()) throw new Problem("Type a word, or several with + and − between them.");
  const terms = parseTerms(state.sum, isKnown);
  if (terms.every(({ word }) => isKnown(word))) return terms;
  // The answer so far stays up while a sign waits for its word.
  return parseTerms(withoutLastSign(state.sum), isKnown);
}

function stepColumn(terms, ranking) {
  const heading = spellTerms(terms).map((piece, i) => (i % 2 ? wordText(piece) : piece));
  const words = ranking.entries.length
    ? html("ol", { class: "bars" }, ...rankedItems(ranking))
    : html("p", { class: "note" }, "These cancel out.");
  return html("div", { class: "step" }, html("h3", {}, ...heading), words);
}

// A list of the best words, in which barred words keep their true place.
import { decimal, html, strongWord, wordText } from "../../../report/scripts/dom.js";
import { topRows } from "./matrix.js";
import { state } from "./state.js";

const FEWEST_ALLOWED = 3;

/**
 * The best `count` words, and more if barred ones leave too few. `typed` are the rows of the
 * question's words, in any case. `winner` is the best word that is allowed, if there is one.
 */
export function rank(vocabulary, scores, typed, count) {
  const top = topRows(scores, count + typed.length).map((row) => ({
    row,
    word: vocabulary.words[row],
    score: scores[row],
    isTyped: typed.includes(row),
    barred: typed.includes(row) && !state.inputs,
  }));
  const allowed = top.filter(({ barred }) => !barred);
  const entries = top.slice(
    0,
    Math.max(count, top.indexOf(allowed.slice(0, FEWEST_ALLOWED).at(-1)) + 1),
  );
  return { entries, winner: allowed[0] };
}

export function rankedItems({ entries, winner }) {
  return entries.map((entry) => {
    const word = html(entry.barred ? "s" : "span", {}, wordText(entry.word));
    const item = html(
      "li",
      entry === winner ? { class: "winner" } : {},
      word,
      " ",
      html("small", {}, decimal(entry.score)),
    );
    item.style.setProperty("--score", Math.max(entry.score, 0));
    return item;
  });
}

/** One sentence that says what barring did to the answer. */
export function verdict({ entries: [first], winner }, best = "nearest") {
  if (!first)
    return ["This method has no answer here, since two of the words are opposite or cancel out."];
  if (!winner) return ["Every word of this page is in the question, so none is left to answer it."];
  if (first.barred)
    return [
      `The ${best} word is really `,
      strongWord(first.word),
      ", but typed words are barred, so ",
      strongWord(winner.word),
      " wins.",
    ];
  if (first.isTyped)
    return [
      `The ${best} word is `,
      strongWord(first.word),
      ", which is in the question: the usual rules would bar it.",
    ];
  return [strongWord(first.word), ` is the ${best} word of all, even with nothing barred.`];
}

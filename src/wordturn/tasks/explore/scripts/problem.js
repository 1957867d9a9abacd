// What a view says when the words that were typed give no answer.
import { button, wordText } from "./dom.js";
import { update } from "./state.js";

/** Its parts are text and elements. The page shows them in place of the view's result. */
export class Problem extends Error {
  constructor(...parts) {
    super();
    this.parts = parts;
  }
}

/** The row of a typed word. `respell` gives the change of state that puts another in its place. */
export function requireRow(vocabulary, word, respell, hint = "") {
  const row = vocabulary.find(word) ?? vocabulary.find(word.trim());
  if (row !== undefined) return row;
  if (!word.trim()) throw new Problem("Type a word in every box.");
  throw new Problem(...describeUnknown(vocabulary, word.trim(), respell), hint);
}

export function describeUnknown(vocabulary, word, respell) {
  const offers = vocabulary
    .spellings(word)
    .slice(0, 4)
    .map((spelling) =>
      button({ class: "chip" }, () => update(respell(spelling)), wordText(spelling)),
    );
  const held = vocabulary.words.length.toLocaleString("en");
  return [
    "“",
    wordText(word),
    `” is not among this page’s ${held} words.`,
    ...(offers.length ? [" Did you mean ", ...offers] : []),
  ];
}

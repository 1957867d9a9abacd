// What a view says when the words that were typed give no answer.
import { button, byId, wordText } from "../../../report/scripts/dom.js";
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
  throw new Problem(...describeUnknown(vocabulary, word.trim(), respell), hint, remedy());
}

export function describeUnknown(vocabulary, word, respell) {
  const offers = vocabulary
    .spellings(word)
    .slice(0, 4)
    .map((spelling) => offerChange(spelling, respell(spelling)));
  const held = vocabulary.words.length.toLocaleString("en");
  return [
    "“",
    wordText(word),
    `” is not among this page’s ${held} words.`,
    ...(offers.length ? [" Did you mean ", ...offers] : []),
  ];
}

/** A button that corrects what was typed. */
export const offerChange = (text, changes) =>
  button({ class: "chip" }, () => mend(changes), wordText(text));

/** How to make a page that has a missing word. */
export const remedy = () => byId("remedy").content.cloneNode(true);

/** The suggestion that was clicked goes away, so the box that it mended takes the focus. */
function mend(changes) {
  const boxes = [...document.querySelectorAll("[aria-autocomplete]")];
  const before = boxes.map(({ value }) => value);
  update(changes);
  boxes.find(({ value }, i) => value !== before[i])?.focus();
}

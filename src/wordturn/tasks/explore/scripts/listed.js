// The words and phrases of a list that was typed. One that is missing is named, and the rest drawn.
import { html } from "../../../report/scripts/dom.js";
import { isDefined, mean, unit } from "./geometry.js";
import { describeUnknown, remedy } from "./problem.js";

const MOST_EXPLAINED = 3;

/**
 * The unit `vectors` of those entries that have one, and `notes` about the others. A phrase with no
 * row is the mean of its words. `respell` gives the change of state that replaces an entry.
 */
export function readEntries({ vocabulary, matrix }, entries, respell) {
  const [vectors, averaged, unknown] = [new Map(), [], []];
  for (const entry of new Set(entries)) {
    const words = vocabulary.has(entry) ? [entry] : entry.split(/\s+/);
    const missing = words.find((word) => !vocabulary.has(word));
    const vector = missing
      ? [NaN]
      : unit(mean(words.map((w) => matrix.vector(vocabulary.find(w)))));
    if (isDefined(vector)) vectors.set(entry, vector);
    if (!isDefined(vector)) unknown.push({ entry, words, missing: missing ?? entry });
    else if (words.length > 1) averaged.push(entry);
  }
  const notes = unknown
    .slice(0, MOST_EXPLAINED)
    .map(({ entry, words, missing }) =>
      describeUnknown(vocabulary, missing, (spelling) =>
        respell(entry, words.map((word) => (word === missing ? spelling : word)).join(" ")),
      ),
    );
  const rest = unknown.slice(MOST_EXPLAINED).map(({ entry }) => entry);
  if (rest.length) notes.push([`Also left out: ${rest.join(", ")}.`]);
  if (unknown.length) notes.push([remedy()]);
  if (averaged.length) notes.push([`Drawn as the mean of their words: ${averaged.join(", ")}.`]);
  return { vectors, notes: notes.map((parts) => html("p", {}, ...parts)) };
}

// The words and phrases of a list that was typed or pasted, and what to say of those with no row.
import { html } from "../../../report/scripts/dom.js";
import { isDefined, mean, unit } from "./geometry.js";
import { describeUnknown, remedy } from "./problem.js";

const MOST_EXPLAINED = 3;

/** The cells between marks. As in CSV, a cell in quotes may hold marks, and "" for a quote. */
export function splitCells(text, mark) {
  const cell = new RegExp(` *(?:"((?:[^"]|"")*)" *?|(.*?))(?:${mark.source}|$)`, "gsy");
  return [...text.matchAll(cell)]
    .filter(([whole]) => whole)
    .map(([, quoted, bare]) => (quoted?.replaceAll('""', '"') ?? bare).trim());
}

/**
 * For each entry, its `words`, and its unit `vector` or else the word that is `missing`. A phrase
 * with no row of its own is the mean of its words.
 */
export function readEntries({ vocabulary, matrix }, entries) {
  const read = (entry) => {
    const words = vocabulary.has(entry) ? [entry] : entry.split(/\s+/);
    const missing = words.find((word) => !vocabulary.has(word));
    if (missing) return { words, missing };
    const vector = unit(mean(words.map((word) => matrix.vector(vocabulary.find(word)))));
    return isDefined(vector) ? { words, vector } : { words, missing: entry };
  };
  return new Map([...new Set(entries)].map((entry) => [entry, read(entry)]));
}

/** Paragraphs on the `listed` entries that have no vector. `respell` replaces one in the state. */
export function missingNotes({ vocabulary }, entries, listed, respell) {
  const unknown = [...new Set(listed)].filter((entry) => entries.get(entry).missing);
  const notes = unknown.slice(0, MOST_EXPLAINED).map((entry) => {
    const { words, missing } = entries.get(entry);
    const mended = (spelling) => words.map((word) => (word === missing ? spelling : word));
    return describeUnknown(vocabulary, missing, (one) => respell(entry, mended(one).join(" ")));
  });
  const rest = unknown.slice(MOST_EXPLAINED);
  if (rest.length) notes.push([`Also missing: ${rest.join(", ")}.`]);
  if (unknown.length) notes.push([remedy()]);
  return notes.map((parts) => html("p", {}, ...parts));
}

/** A paragraph on the `drawn` entries that are means, if there are any. */
export function averagingNote(entries, drawn) {
  const means = [...new Set(drawn)].filter((entry) => entries.get(entry).words.length > 1);
  return means.length
    ? [html("p", {}, `Drawn as the mean of their words: ${means.join(", ")}.`)]
    : [];
}

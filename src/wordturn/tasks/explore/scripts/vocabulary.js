// Finds a word's row by the rules of `--case fold`, and offers completions and close spellings.

const OFFERS = 6;

export class Vocabulary {
  /** `aliases` are further spellings, as [spelling, row]. They find a row, and are never answers. */
  constructor(words, aliases) {
    this.words = words;
    this.entries = [...words.map((word, row) => [word, row]), ...aliases].map(([word, row]) => ({
      word,
      row,
      key: fold(word),
    }));
    this.exact = new Map(this.entries.map(({ word, row }) => [word, row]));
    this.variants = new Map();
    for (const entry of this.entries)
      this.variants.set(entry.key, [...(this.variants.get(entry.key) ?? []), entry]);
  }

  /** The row of the exact spelling; else of one that differs only in form; else in case too. */
  find(word) {
    const variants = this.variants.get(fold(word));
    if (!variants || this.exact.has(word)) return this.exact.get(word);
    const alike = variants.filter((entry) => spelling(entry.word) === spelling(word));
    return Math.min(...(alike.length ? alike : variants).map(({ row }) => row));
  }

  has = (word) => this.find(word) !== undefined;

  /** The rows of a word and of its case variants. */
  variantsOf(row) {
    return this.variants.get(fold(this.words[row])).map((entry) => entry.row);
  }

  /** The earliest words that begin so. Vector files list frequent words first. */
  completions(start) {
    const prefix = fold(start);
    const found = this.entries.filter(({ key }) => key.startsWith(prefix));
    return toOffer(found);
  }

  /** The words within one slip of the keys, or two for a longer word; the closest first. */
  spellings(word) {
    const typed = fold(word);
    const most = typed.length < 5 ? 1 : 2;
    // A slip adds at most one new letter, which rules out most words cheaply.
    const letters = new Set(typed.split(""));
    const mayBeClose = (key) =>
      Math.abs(key.length - typed.length) <= most && countOthers(key, letters) <= most;
    const close = this.entries
      .filter(({ key }) => mayBeClose(key))
      .map((entry) => ({ ...entry, slips: editDistance(typed, entry.key, most) }))
      .filter(({ slips }) => slips <= most)
      .sort((one, other) => one.slips - other.slips);
    return toOffer(close);
  }
}

// JavaScript has no case folding. Lower case and then upper makes the same words equal as
// Python's casefold does, ß and ss included, provided that the dotless ı is kept apart from i.
export function fold(word) {
  return spelling(word.normalize().replace(/[^ı]+/g, (part) => part.toLowerCase().toUpperCase()));
}

const spelling = (word) => word.normalize().replaceAll(" ", "_");

/** The first few words. Spellings that differ only in case and share a row are offered once. */
function toOffer(entries) {
  const offers = [];
  for (const entry of entries) {
    if (!offers.some(({ key, row }) => key === entry.key && row === entry.row)) offers.push(entry);
    if (offers.length === OFFERS) break;
  }
  return offers.map(({ word }) => word);
}

function countOthers(word, letters) {
  let count = 0;
  for (let i = 0; i < word.length; i++) if (!letters.has(word[i])) count++;
  return count;
}

/** Insertions, deletions, changes and swaps of neighbours. It gives up once `most` is passed. */
function editDistance(one, other, most) {
  let [older, last] = [[], [...Array(other.length + 1).keys()]];
  for (let i = 1; i <= one.length; i++) {
    const costs = [i];
    for (let j = 1; j <= other.length; j++) {
      const swap =
        one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1] ? older[j - 2] + 1 : Infinity;
      costs[j] = Math.min(
        last[j] + 1,
        costs[j - 1] + 1,
        last[j - 1] + Number(one[i - 1] !== other[j - 1]),
        swap,
      );
    }
    if (Math.min(...costs) > most) return Infinity;
    [older, last] = [last, costs];
  }
  return last[other.length];
}

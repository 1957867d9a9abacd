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
    this.families = new Map();
    for (const entry of this.entries) {
      const key = family(entry.word);
      this.families.set(key, [...(this.families.get(key) ?? []), entry]);
    }
  }

  /** The row of the exact spelling, or else of the nearest variant. */
  find(word) {
    return this.exact.get(word) ?? this.variants(word)[0]?.row;
  }

  variants(word) {
    return (this.families.get(family(word)) ?? [])
      .map((entry) => ({ row: entry.row, step: kinship(word, entry.word) }))
      .filter(({ step }) => step >= 0)
      .sort((one, other) => one.step - other.step || one.row - other.row);
  }

  has = (word) => this.find(word) !== undefined;

  /** The rows that some typed words bar: their own, and those of their case variants. */
  rowsOf(typed) {
    const spellings = typed.map((word) => (this.has(word) ? word : word.trim()));
    return spellings.flatMap((word) => this.variants(word)).map(({ row }) => row);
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

// These four follow casing.py.
const spelling = (word) => word.normalize().replaceAll(" ", "_");

export const fold = (word) => spelling(word.normalize().toLowerCase()).replaceAll("ς", "σ");

const family = (word) =>
  spelling(fold(word).toUpperCase().normalize("NFD").replaceAll("\u0307", ""));

function kinship(word, key) {
  const turkish = (text) => fold(text.normalize().replaceAll("I", "ı").replaceAll("İ", "i"));
  const alike = [spelling, fold, turkish].map((rule) => rule(word) === rule(key));
  return [...alike, spelling(word) === spelling(key.toUpperCase())].indexOf(true);
}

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
  let older = [];
  let last = [...Array(other.length + 1).keys()];
  for (let i = 1; i <= one.length; i++) {
    const costs = [i];
    for (let j = 1; j <= other.length; j++) {
      const swap =
        one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1] ? older[j - 2] + 1 : Infinity;
      costs[j] = Math.min(
        last[j] + 1,
        costs[j - 1] + 1,
        last[j - 1] + (one[i - 1] === other[j - 1] ? 0 : 1),
        swap,
      );
    }
    if (Math.min(...costs) > most) return Infinity;
    [older, last] = [last, costs];
  }
  return last[other.length];
}

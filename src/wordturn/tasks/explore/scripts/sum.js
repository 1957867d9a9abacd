// The arithmetic view: the words nearest to an expression such as king - man + woman.
import {
  byId,
  decimal,
  html,
  setValue,
  strongWord,
  wordText,
} from "../../../report/scripts/dom.js";
import { isDefined, mean, scaled, unit } from "./geometry.js";
import { offerChange, Problem, requireRow } from "./problem.js";
import { rank, rankedItems, verdict } from "./ranking.js";
import { state } from "./state.js";

const NEAREST = 10;
const MOST_STEPS = 4;

const SIGN = "[-–−－+＋]";
const HYPHEN = /[-–]/;
const SPACED_SIGN = new RegExp(String.raw`\s+(${SIGN})\s*(?=\S)`);
const INNER_SIGN = new RegExp(String.raw`(?<=\S)${SIGN}(?=\s*[\p{L}\p{N}_])`, "gu");
const LEADING_SIGN = new RegExp(String.raw`^${SIGN}\s*(?=[\p{L}\p{N}_])`, "u");
const LAST_SIGN = new RegExp(String.raw`(?<=\S)\s+${SIGN}\s*$`);
const EQUALS_WHAT = /(?<=[^-–−－+＋\s])\s*[=＝≈]\s*[?？]?$/;
const EQUALS_WORD = /^(.*\S)\s*[=＝≈]\s*([^\s?？].*)$/s;
const MOST_SIGNS = 12;

export function showSum({ vocabulary, matrix }) {
  setValue(byId("sum"), state.sum);
  const { terms, expected } = readSum(vocabulary);
  const rows = terms.map((_, place) => rowOfTerm(vocabulary, terms, place, expected));
  const signed = rows.map((row, i) => scaled(matrix.vector(row), terms[i].sign));
  const counts = terms.map((_, i) => i + 1).slice(-MOST_STEPS);
  const directions = counts.map((count) => unit(mean(signed.slice(0, count))));
  if (!isDefined(directions.at(-1)))
    throw new Problem("These words cancel out, so no word is nearest to their sum.");
  const scores = matrix.dots(directions);
  const typed = counts.map((count) =>
    vocabulary.rowsOf(terms.slice(0, count).map(({ word }) => word)),
  );
  const rankings = scores.map((own, step) => rank(vocabulary, own, typed[step], NEAREST));
  byId("total").replaceChildren(wordText(rankings.at(-1).winner?.word ?? "?"));
  byId("message").replaceChildren(
    ...hyphenNotices(terms),
    ...verdict(rankings.at(-1)),
    ...(expected ? placeOfExpected(vocabulary, expected, scores.at(-1)) : []),
  );
  byId("steps").replaceChildren(
    ...rankings.map((ranking, step) => stepColumn(terms.slice(0, counts[step]), ranking)),
  );
}

/** The typed terms, and the word that is `expected` after an equals sign, if there is one. */
function readSum({ has: isKnown }) {
  if (!state.sum.trim()) throw new Problem("Type a word, or several with + and − between them.");
  const terms = parseTerms(state.sum, isKnown);
  if (terms.every(({ word }) => isKnown(word))) return { terms };
  const [, sum = state.sum, expected] = state.sum.trim().match(EQUALS_WORD) ?? [];
  // The answer so far stays up while a sign waits for its word.
  return { terms: parseTerms(sum.replace(LAST_SIGN, ""), isKnown), expected };
}

function rowOfTerm(vocabulary, terms, place, expected) {
  const { sign, word } = terms[place];
  const replacedBy = (...others) => spellTerms(terms.toSpliced(place, 1, ...others)).join("");
  const change = (text) => ({ sum: expected ? `${text} = ${expected}` : text });
  const [first, ...rest] = word.split(/\s+/);
  if (!vocabulary.has(word) && rest.length && [first, ...rest].every(vocabulary.has)) {
    const offers = [1, -1]
      .map((joint) =>
        replacedBy({ sign, word: first }, ...rest.map((one) => ({ sign: joint, word: one }))),
      )
      .map((text) => offerChange(text, change(text)));
    throw new Problem("Put + or − between the words. Did you mean ", ...offers);
  }
  return requireRow(
    vocabulary,
    word,
    (spelling) => change(replacedBy({ sign, word: spelling })),
    hasHyphen(word) ? " To subtract, put spaces around the minus." : "",
  );
}

function hyphenNotices(terms) {
  const cutWords = new Set(terms.flatMap(({ cutFrom }) => cutFrom ?? []));
  return [...cutWords].map((word) => {
    const reading = spellTerms(terms.filter(({ cutFrom }) => cutFrom === word)).join("");
    const text = ["“", wordText(word), "” is not a word of this page, so it is read as "];
    return html("span", { class: "notice" }, ...text, strongWord(reading), ".");
  });
}

function placeOfExpected(vocabulary, word, scores) {
  const row = vocabulary.find(word);
  if (row === undefined)
    return [" Your answer, “", wordText(word), "”, is not a word of this page."];
  const place = 1 + scores.filter((score) => score > scores[row]).length;
  return [
    " Your answer, ",
    strongWord(word),
    `, has a cosine of ${decimal(scores[row])} with the sum.`,
    ` Counting barred words, it is number ${place.toLocaleString("en")}.`,
  ];
}

function stepColumn(terms, ranking) {
  const heading = spellTerms(terms).map((piece, i) => (i % 2 ? wordText(piece) : piece));
  const words = ranking.entries.length
    ? html("ol", { class: "bars" }, ...rankedItems(ranking))
    : html("p", { class: "note" }, "These cancel out.");
  return html("div", { class: "step" }, html("h3", {}, ...heading), words);
}

// What follows reads an expression by the rules of `wordturn nearest`.

/**
 * The terms, as {sign, word}. A known word is never split, so `e-mail` and `c++` find themselves.
 * A term has `cutFrom` if it came from taking the hyphens of an unknown word for minus signs.
 */
function parseTerms(text, isKnown) {
  const asked = text.trim().replace(EQUALS_WHAT, "");
  const whole = [text, text.trim(), asked].find(isKnown);
  if (whole) return [{ sign: 1, word: whole }];
  const [first, ...rest] = asked.split(SPACED_SIGN);
  const leading = isKnown(first) ? "" : (first.match(LEADING_SIGN)?.[0] ?? "");
  const pieces = [leading[0] ?? "+", first.slice(leading.length), ...rest];
  // In `king-man + woman` a hyphen must be the minus sign. Elsewhere it may be an unknown word's.
  const signs = rest.filter((_, i) => i % 2 === 0);
  const hyphensSubtract = signs.length > 0 && signs.every((sign) => signOf(sign) > 0);
  return pieces.flatMap((part, i) =>
    i % 2 ? readPart(signOf(pieces[i - 1]), part, isKnown, hyphensSubtract) : [],
  );
}

/** The expression as it was understood, in pieces: signs and words by turns. */
function spellTerms(terms) {
  const pieces = terms.flatMap(({ sign, word }) => [sign > 0 ? " + " : " − ", word]);
  return pieces.with(0, terms[0].sign > 0 ? "" : "− ");
}

const hasHyphen = (word) => HYPHEN.test(word);

const signOf = (character) => ("+＋".includes(character) ? 1 : -1);

function readPart(sign, part, isKnown, hyphensSubtract) {
  if (isKnown(part)) return [{ sign, word: part }];
  const terms = splitAtInnerSigns(sign, part, isKnown);
  const hyphenated = (part.match(INNER_SIGN) ?? []).every(hasHyphen);
  const subtracts = hyphensSubtract && terms.every(({ word }) => isKnown(word));
  if (!hyphenated) return terms;
  return subtracts ? terms.map((term) => ({ ...term, cutFrom: part })) : [{ sign, word: part }];
}

/** Takes the longest known word, again and again. An unknown one ends at the next sign. */
function splitAtInnerSigns(sign, text, isKnown) {
  const ends = [...[...text.matchAll(INNER_SIGN)].map(({ index }) => index), text.length];
  const terms = [];
  for (let start = 0, next = 0; next < ends.length; next++) {
    const words = ends
      .slice(next, next + MOST_SIGNS + 1)
      .map((end) => text.slice(start, end).trim());
    const longest = Math.max(words.findLastIndex(isKnown), 0);
    terms.push({ sign: start ? signOf(text[start - 1]) : sign, word: words[longest] });
    next += longest;
    start = ends[next] + 1;
  }
  return terms;
}

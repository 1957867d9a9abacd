// Reads `king - man + woman` by the rules of `wordturn nearest`, in tasks/nearest/expression.py.

const SIGN = "[-–−－+＋]";
const HYPHEN = /[-–]/;
const SPACED_SIGN = new RegExp(String.raw`\s+(${SIGN})\s*(?=\S)`);
const INNER_SIGN = new RegExp(String.raw`(?<=\S)${SIGN}(?=\s*[\p{L}\p{N}_])`, "gu");
const LEADING_SIGN = new RegExp(String.raw`^${SIGN}\s*(?=[\p{L}\p{N}_])`, "u");
const LAST_SIGN = new RegExp(String.raw`(?<=\S)\s+${SIGN}\s*$`);
const EQUALS_WHAT = /(?<=[^-–−－+＋\s])\s*[=＝≈]\s*[?？]?$/;
const MOST_SIGNS = 12;

/** The terms, as {sign, word}. A known word is never split, so `e-mail` and `c++` find themselves. */
export function parseTerms(text, isKnown) {
  const asked = text.trim().replace(EQUALS_WHAT, "");
  const whole = [text, text.trim(), asked].find(isKnown);
  if (whole) return [{ sign: 1, word: whole }];
  const [first, ...rest] = asked.split(SPACED_SIGN);
  const leading = isKnown(first) ? "" : (first.match(LEADING_SIGN)?.[0] ?? "");
  const pieces = [leading[0] ?? "+", first.slice(leading.length), ...rest];
  // In `king-man + woman` a hyphen must be the minus sign. Elsewhere it may be an unknown word's.
  const hyphensSubtract = rest.length > 0 && rest.every((piece, i) => i % 2 || signOf(piece) > 0);
  return pieces.flatMap((part, i) =>
    i % 2 ? readPart(signOf(pieces[i - 1]), part, isKnown, hyphensSubtract) : [],
  );
}

/** The expression as it was understood, in pieces: signs and words by turns. */
export function spellTerms(terms) {
  const pieces = terms.flatMap(({ sign, word }) => [sign > 0 ? " + " : " − ", word]);
  return pieces.with(0, terms[0].sign > 0 ? "" : "− ");
}

export const withoutLastSign = (text) => text.replace(LAST_SIGN, "");

export const hasHyphen = (word) => HYPHEN.test(word);

const signOf = (character) => ("+＋".includes(character) ? 1 : -1);

function readPart(sign, part, isKnown, hyphensSubtract) {
  if (isKnown(part)) return [{ sign, word: part }];
  const terms = splitAtInnerSigns(sign, part, isKnown);
  const hyphenated = (part.match(INNER_SIGN) ?? []).every(hasHyphen);
  const subtracts = hyphensSubtract && terms.every(({ word }) => isKnown(word));
  return hyphenated && !subtracts ? [{ sign, word: part }] : terms;
}

/** Takes the longest known word, again and again. An unknown one ends at the next sign. */
function splitAtInnerSigns(sign, text, isKnown) {
  const ends = [...[...text.matchAll(INNER_SIGN)].map(({ index }) => index), text.length];
  const terms = [];
  for (let [start, next] = [0, 0]; next < ends.length; next++) {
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

// Reads `king - man + woman` by the rules of `wordturn nearest`, in tasks/nearest/expression.py.

const SPACED_SIGN = /\s+([-+−])\s*(?=\S)/;
const INNER_SIGN = /(?<=\S)[-+−](?=\s*[\p{L}\p{N}_])/gu;
const LEADING_SIGN = /^[-+−]\s*(?=[\p{L}\p{N}_])/u;

/** The terms, as {sign, word}. A known word is never split, so `e-mail` and `c++` find themselves. */
export function parseTerms(text, isKnown) {
  const whole = [text, text.trim()].find(isKnown);
  if (whole) return [{ sign: 1, word: whole }];
  const [first, ...rest] = text.trim().split(SPACED_SIGN);
  const leading = isKnown(first) ? "" : (first.match(LEADING_SIGN)?.[0] ?? "");
  const pieces = [leading[0] ?? "+", first.slice(leading.length), ...rest];
  // In `king-man + woman` a hyphen must be the minus sign. Elsewhere it may be an unknown word's.
  const hyphensSubtract = rest.length > 0 && rest.every((piece, i) => i % 2 || piece === "+");
  return pieces.flatMap((part, i) =>
    i % 2 ? readPart(signOf(pieces[i - 1]), part, isKnown, hyphensSubtract) : [],
  );
}

/** The expression as it was understood, in pieces: signs and words by turns. */
export function spellTerms(terms) {
  const pieces = terms.flatMap(({ sign, word }) => [sign > 0 ? " + " : " − ", word]);
  return pieces.with(0, terms[0].sign > 0 ? "" : "− ");
}

const signOf = (character) => (character === "+" ? 1 : -1);

function readPart(sign, part, isKnown, hyphensSubtract) {
  const terms = splitAtInnerSigns(sign, part, isKnown);
  const hyphenated = (part.match(INNER_SIGN) ?? []).every((character) => character === "-");
  const subtracts = hyphensSubtract && terms.every(({ word }) => isKnown(word));
  return hyphenated && !subtracts ? [{ sign, word: part }] : terms;
}

/** Takes the longest known word, again and again. An unknown one ends at the next sign. */
function splitAtInnerSigns(sign, text, isKnown) {
  const ends = [...[...text.matchAll(INNER_SIGN)].map(({ index }) => index), text.length];
  const end = ends.findLast((index) => isKnown(text.slice(0, index))) ?? ends[0];
  const rest = text.slice(end + 1).trimStart();
  const others = rest ? splitAtInnerSigns(signOf(text[end]), rest, isKnown) : [];
  return [{ sign, word: text.slice(0, end) }, ...others];
}

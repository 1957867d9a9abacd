// Finds questions by their words and by the answers that were given to them.

const [PART, WHOLE] = [1, 2];
const MARKS = /[\s:：?？,→]+/;

/**
 * A function that says how well a question matches, or 0 if it lacks a term. Whole words count for
 * more than parts of words, and most of all in the question's own order.
 */
export function searchFor(text, sheet) {
  const terms = termsOf(text.toLowerCase());
  const matchers = terms.map((term) => matcher(term, sheet));
  const wanted = ` ${terms.join(" ")} `;
  return (q) => {
    const matches = matchers.map((match) => match(q));
    if (matches.includes(0)) return 0;
    const [c, d] = sheet.pairs[sheet.asked[q]];
    const words = [...(sheet.pairs[sheet.example[q]] ?? []).slice(0, 2), c, d];
    const inOrder = terms.length > 1 && ` ${words.join(" ").toLowerCase()} `.startsWith(wanted);
    return matches.reduce((total, match) => total + match, 1 + inOrder);
  };
}

/** A pasted question loses the marks or words that join it. Marks alone are looked for as typed. */
function termsOf(text) {
  const bare = / is to /.test(text) ? text.replace(/ (is to( what\b)?|as)(?= |\?|$)/g, " ") : text;
  const terms = bare.split(MARKS).filter(Boolean);
  return terms.length ? terms : text.split(/\s+/).filter(Boolean);
}

// Each distinct word is searched once, however many questions it is in.
function matcher(term, sheet) {
  const match = (words) => {
    const text = words.join(" ").toLowerCase();
    if (!text.includes(term)) return 0;
    return text.split(MARKS).some((word) => [word, ...word.split("/")].includes(term))
      ? WHOLE
      : PART;
  };
  const asExample = sheet.pairs.map(([a, b]) => match([a, b]));
  const asAsked = sheet.pairs.map(([c, , answers]) => match([c, answers]));
  // A word of the question comes before the same word as an answer.
  const asAnswer = sheet.series.map(({ words }) => words.map((word) => 0.9 * match([word])));
  return (q) =>
    Math.max(
      asExample[sheet.example[q]] ?? 0,
      asAsked[sheet.asked[q]],
      ...sheet.series.map(({ prediction }, i) => asAnswer[i][prediction[q]]),
    );
}

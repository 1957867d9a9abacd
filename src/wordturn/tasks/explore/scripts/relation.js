// The relation view: any pairs, as arrows in the plane that suits them.
import { drawRelation, judgeRelation } from "../../../report/scripts/arrows.js";
import { byId, html, setValue } from "../../../report/scripts/dom.js";
import { readEntries } from "./listed.js";
import { flatten } from "./plane.js";
import { Problem } from "./problem.js";
import { ask, state } from "./state.js";

const MOST_PAIRS = 50;

export function showRelation(page) {
  setValue(byId("list"), state.list);
  const lines = state.list.split("\n").map(splitPair);
  const typed = lines.filter((words) => words.length === 2);
  const { vectors, notes } = readEntries(page, typed.flat(), (entry, spelling) => ({
    list: spellPairs(lines.map((words) => words.map((word) => (word === entry ? spelling : word)))),
  }));
  const covered = typed.filter((words) => words.every((word) => vectors.has(word)));
  const pairs = covered.slice(0, MOST_PAIRS);
  const odd = lines.flatMap(({ length }, i) => (length === 0 || length === 2 ? [] : i + 1));
  if (odd.length) notes.push(html("p", {}, `Left out as not a pair: line ${odd.join(", ")}.`));
  if (covered.length > MOST_PAIRS) notes.push(html("p", {}, `The first ${MOST_PAIRS} are drawn.`));
  byId("not-drawn").replaceChildren(...notes);
  if (pairs.length < 2) throw new Problem("Type two pairs or more, one on each line.");
  const plane = flatten(...[0, 1].map((side) => pairs.map((words) => vectors.get(words[side]))));
  if (!plane) throw new Problem("These pairs cancel each other out. Remove one.");
  byId("message").replaceChildren(judgeRelation(plane));
  drawRelation(byId("relation"), pairs, plane, state.shuffled);
}

/** Opens this view on another's pairs. */
export const drawPairs = (pairs) => ask({ view: "relation", list: spellPairs(pairs) });

const spellPairs = (pairs) => pairs.map((words) => words.join(" → ")).join("\n");

/** The first kind of mark that a line has divides it, so a phrase may hold the later kinds. */
function splitPair(line) {
  const mark = [/→|->|\t/, /[,，、]/, /:/].find((kind) => kind.test(line)) ?? /\s/;
  return line
    .split(mark)
    .map((word) => word.trim())
    .filter(Boolean);
}

// The picture of one category. It is that of the questions, until another is chosen.
import { drawRelation, judgeRelation } from "../../scripts/arrows.js";
import { byId } from "../../scripts/dom.js";
import { chosen, menu } from "./address.js";

export function showPicture(pictures) {
  byId("picturing").hidden = !pictures.length;
  if (!pictures.length) return;
  const narrowed = (among, field, key, otherwise) => {
    const names = [...new Set(among.map((picture) => picture[field]))];
    const name = names[menu(key, names, { otherwise })];
    return among.filter((picture) => picture[field] === name);
  };
  const ofCategory = narrowed(pictures, "category", "picture", chosen("category"));
  const [{ pairs, covered, plane }] = narrowed(ofCategory, "vectors", "vectors");
  const withShuffled = chosen("shuffled") === "true";
  byId("shuffled").selectedIndex = Number(withShuffled);
  byId("judgement").textContent = judgeRelation(plane);
  byId("drawn").textContent =
    covered > pairs.length ? `These are ${pairs.length} of its ${covered} covered pairs.` : "";
  drawRelation(byId("relation"), pairs, plane, withShuffled);
}

// The picture of one category. It follows the list of questions, until another is chosen.
import { drawRelation, judgeRelation } from "../../scripts/arrows.js";
import { byId } from "../../scripts/dom.js";
import { chosen, menu } from "./address.js";

export function showPicture(sheet, everyPicture) {
  const pictures = everyPicture.filter(({ dataset }) => dataset === sheet.dataset);
  byId("picturing").hidden = !pictures.length;
  document.querySelector("[value=picturing]").hidden = !pictures.length;
  if (!pictures.length) return;
  const pick = (key, names, otherwise) => names[menu(key, names, { otherwise })];
  const listed = sheet.categories.includes(chosen("category")) ? chosen("category") : null;
  const category = pick("picture", sheet.categories, listed ?? pictures[0].category);
  const erring = sheet.contenders.find(({ name }) => name === chosen("wrong"));
  const everyVectors = [...new Set(sheet.contenders.map(({ vectors }) => vectors))];
  const vectors = pick("vectors", everyVectors, erring?.vectors);
  const withShuffled = chosen("shuffled") === "true";
  byId("shuffled").value = withShuffled ? "true" : "";

  const picture = pictures.find((one) => one.category === category && one.vectors === vectors);
  byId("drawing").hidden = !picture;
  if (!picture) {
    byId("judgement").textContent =
      `${category} has no picture: it needs two pairs that ${vectors} covers, ` +
      "and that do not point in opposite directions.";
    return;
  }
  const { pairs, covered, plane } = picture;
  byId("judgement").textContent = judgeRelation(plane);
  byId("drawn").textContent =
    covered > pairs.length ? `These are ${pairs.length} of its ${covered} covered pairs.` : "";
  drawRelation(byId("relation"), pairs, plane, withShuffled);
}

// The address holds every choice, so that a link and Back both show what the controls say.
import { byId, setValue } from "../../scripts/dom.js";

export const chosen = (key) => new URLSearchParams(location.hash.slice(1)).get(key);

/** A change to null takes the choice away. Unless it is `inPlace`, Back undoes it. */
export function choose(changes, inPlace = false) {
  const choices = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) choices.delete(key);
    else choices.set(key, value);
  }
  history[inPlace ? "replaceState" : "pushState"](null, "", `#${choices}`);
  dispatchEvent(new Event("hashchange"));
}

/**
 * Fills the menu that has a choice's name, and gives the place of the name that is chosen. With
 * `anything`, that is the first entry, and its place is −1.
 */
export function menu(key, names, { anything, otherwise } = {}) {
  const options = names.map((name) => new Option(name, name));
  if (anything) options.unshift(new Option(anything, ""));
  const values = (list) => JSON.stringify([...list].map(({ value }) => value));
  if (values(byId(key).options) !== values(options)) byId(key).replaceChildren(...options);
  const place = Math.max(names.indexOf(chosen(key) ?? otherwise), anything ? -1 : 0);
  setValue(byId(key), names[place] ?? "");
  return place;
}

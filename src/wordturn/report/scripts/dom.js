// Builds HTML and SVG. Strings become text nodes, so a word can never be read as markup.

export const byId = (id) => document.getElementById(id);

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A word among other text, isolated so that a right-to-left script cannot reorder its neighbours. */
export const wordText = (word) => html("bdi", {}, word);

export const strongWord = (word) => html("b", {}, wordText(word));

export function button(attributes, action, ...children) {
  const made = html("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", action);
  return made;
}

/** Writing to a box moves its caret, so a box that is already right is left alone. */
export function setValue(box, value) {
  if (box.value !== value) box.value = value;
}

export const decimal = (number, digits = 2) =>
  number
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");

export const percent = (fraction) => `${Math.round(100 * fraction)}%`;

/** Only a sentence is cut, and in the middle, since forms of one word differ at an end. */
export function shortened(word) {
  const letters = [...word];
  return letters.length > 36 ? letters.toSpliced(22, letters.length - 35, "…").join("") : word;
}

/** The width to draw a picture at. One that is hidden or has no room is drawn larger, and scaled. */
export const roomOf = (picture) => Math.max(picture.getBoundingClientRect().width, 280);

/**
 * Calls `draw` whenever the room for pictures changes. For printing they are only scaled: Chromium
 * counts the sheets first, so a picture that then grew would push the page's end off the last one.
 */
export function onNewRoom(draw) {
  addEventListener("resize", draw);
}

/** Narrows each of a picture's texts that is wider than its `data-room`. */
export function squeeze(picture) {
  const texts = [...picture.querySelectorAll("[data-room]")];
  for (const text of texts.filter((one) => one.getComputedTextLength() > one.dataset.room)) {
    text.setAttribute("textLength", text.dataset.room);
    text.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

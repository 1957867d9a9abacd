// The list of completions under whichever box is being typed in. It follows ARIA's combobox pattern.
import { byId, html, wordText } from "../../../report/scripts/dom.js";

/** For the boxes that hold several words, what stands before the word that is being typed. */
const BEFORE_WORD = {
  sum: /^(.*([+＋−－]|\s[-–]))?\s*/s,
  words: /^(.*[\n,;，、])?\s*/s,
  list: /^(.*[\s,:>→，、])?/s,
};

let offered = null;

export function startCompletion(vocabulary) {
  document.addEventListener("input", (event) => {
    if (event.isTrusted && event.target.matches("[aria-autocomplete]"))
      offer(vocabulary, event.target);
  });
  document.addEventListener("keydown", steer);
  document.addEventListener("focusout", closeOffers);
  // The box must keep the focus, or the list would close before the click arrives.
  byId("offers").addEventListener("mousedown", (event) => event.preventDefault());
}

function offer(vocabulary, box) {
  closeOffers();
  const typed = box.value.slice(0, box.selectionStart);
  const before = typed.match(BEFORE_WORD[box.id] ?? /^\s*/)[0];
  const start = typed.slice(before.length);
  const words = start && !vocabulary.has(start) ? vocabulary.completions(start) : [];
  if (!words.length) return;
  offered = {
    box,
    words,
    before,
    after: box.value.slice(typed.length).replace(/^[\p{L}\p{M}]+/u, ""),
    active: -1,
  };
  const options = words.map((word, i) =>
    html("li", { id: `offer-${i}`, role: "option" }, wordText(word)),
  );
  options.forEach((option, i) => option.addEventListener("click", () => accept(i)));
  const list = byId("offers");
  list.replaceChildren(...options);
  list.hidden = false;
  const { left, bottom } = box.getBoundingClientRect();
  list.style.left = `${Math.min(left, document.body.clientWidth - list.offsetWidth) + scrollX}px`;
  list.style.top = `${bottom + scrollY + 4}px`;
  box.ariaExpanded = true;
}

function steer(event) {
  if (!offered || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    const count = offered.words.length;
    offered.active = (Math.max(offered.active, -Math.max(step, 0)) + step + count) % count;
    [...byId("offers").children].forEach(
      (option, i) => (option.ariaSelected = i === offered.active),
    );
    offered.box.setAttribute("aria-activedescendant", `offer-${offered.active}`);
  } else if (["Enter", "Tab"].includes(event.key) && offered.active >= 0) {
    if (event.key === "Enter") event.preventDefault();
    accept(offered.active);
  } else if (["Enter", "Escape"].includes(event.key)) {
    closeOffers();
  }
}

function accept(index) {
  const { box, words, before, after } = offered;
  closeOffers();
  box.value = before + words[index] + after;
  box.selectionEnd = box.value.length - after.length;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function closeOffers() {
  if (!offered) return;
  offered.box.ariaExpanded = false;
  offered.box.removeAttribute("aria-activedescendant");
  byId("offers").hidden = true;
  offered = null;
}

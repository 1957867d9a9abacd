// What every report does: it keeps a table's headings in view, and unfolds for printing.

// A table that fits scrolls with the page. Only a wider one gets a scrolling box of its own.
const fitting = new ResizeObserver((changes) => {
  const boxes = changes.map(({ target }) => target.closest(".scroll"));
  const fit = boxes.map((box) => box.firstElementChild.offsetWidth <= box.offsetWidth);
  // Changing a size from within the observer would make it report again.
  requestAnimationFrame(() => boxes.forEach((box, i) => box.classList.toggle("wide", !fit[i])));
});
document.querySelectorAll(".scroll, .scroll > table").forEach((one) => fitting.observe(one));

let folded = [];
addEventListener("beforeprint", () => {
  folded = document.querySelectorAll("details:not([open])");
  for (const section of folded) section.open = true;
});
addEventListener("afterprint", () => {
  for (const section of folded) section.open = false;
});

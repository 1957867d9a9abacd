// What every report does: it keeps headings in view, sorts categories, and unfolds for printing.

// A table that fits scrolls with the page. Only a wider one gets a scrolling box of its own.
const fitting = new ResizeObserver((changes) => {
  const boxes = changes.map(({ target }) => target.closest(".scroll"));
  const fit = boxes.map((box) => box.firstElementChild.offsetWidth <= box.offsetWidth);
  // Changing a size from within the observer would make it report again.
  requestAnimationFrame(() => boxes.forEach((box, i) => box.classList.toggle("fits", fit[i])));
});
document.querySelectorAll(".scroll, .scroll > table").forEach((one) => fitting.observe(one));

/** A click on a heading sorts by it. Averages stay at the foot. */
function makeSortable(table, headings) {
  const isAverage = (row) => / \((micro|macro)\)$/.test(row.cells[0].textContent);
  const rows = [...table.tBodies[0].rows].filter((row) => !isAverage(row));
  const sort = (heading, column) => {
    // Names start from A, and figures from the highest.
    const [first, second] = column ? ["descending", "ascending"] : ["ascending", "descending"];
    const order = heading.getAttribute("aria-sort") === first ? second : first;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    const sign = order === "ascending" ? 1 : -1;
    const compare = (x, y) => {
      if (!column) return sign * x.localeCompare(y, "en", { numeric: true });
      const [one, other] = [x, y].map((text) => parseFloat(text.replace(/^\[|,(?=\d)/g, "")));
      return Number.isNaN(one) - Number.isNaN(other) || sign * (one - other) || 0;
    };
    const texts = (...pair) => pair.map((row) => row.cells[column].textContent);
    table.tBodies[0].prepend(...rows.toSorted((x, y) => compare(...texts(x, y))));
  };
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sort(heading, column));
    heading.append(button);
  });
}
for (const table of document.querySelectorAll("table")) {
  const headings = [...(table.tHead.lastElementChild?.cells ?? [])];
  if (headings[0]?.textContent === "category") makeSortable(table, headings);
}

let folded = [];
addEventListener("beforeprint", () => {
  folded = document.querySelectorAll("details:not([open])");
  for (const section of folded) section.open = true;
});
addEventListener("afterprint", () => {
  for (const section of folded) section.open = false;
});

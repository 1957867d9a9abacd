// What every report does: it keeps headings in view, sorts categories, and unfolds for printing.

/**
 * A table that fits scrolls with the page. A wider one gets a scrolling box of its own, a line that
 * says so, and a fading edge wherever there is more.
 */
function watchRoom(box) {
  const hint = document.createElement("p");
  hint.className = "note hint";
  hint.textContent = "This table has more columns than fit. Scroll it sideways →";
  hint.hidden = true;
  box.before(hint);
  const markEdges = () => {
    box.classList.toggle("more-right", box.scrollWidth - box.clientWidth - box.scrollLeft > 2);
    box.classList.toggle("more-below", box.scrollHeight - box.clientHeight - box.scrollTop > 2);
  };
  const fit = () => {
    const fits = box.firstElementChild.offsetWidth <= box.offsetWidth;
    box.classList.toggle("fits", fits);
    box.tabIndex = fits ? -1 : 0;
    hint.hidden = fits;
    markEdges();
  };
  // Changing a size from within the observer would make it report again.
  const observer = new ResizeObserver(() => requestAnimationFrame(fit));
  observer.observe(box);
  observer.observe(box.firstElementChild);
  box.addEventListener("scroll", markEdges);
}
document.querySelectorAll(".scroll").forEach(watchRoom);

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
      // A cell with no figure goes last, in either order.
      if (Number.isNaN(one)) return Number.isNaN(other) ? 0 : 1;
      return Number.isNaN(other) ? -1 : sign * (one - other);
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

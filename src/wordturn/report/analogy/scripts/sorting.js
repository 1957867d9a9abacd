// Sorts a table by the heading that is clicked. Totals stay at the foot.
import { button } from "../../scripts/dom.js";

export function makeSortable(table) {
  const headings = [...table.tHead.lastElementChild.cells];
  const rows = [...table.tBodies[0].rows].filter((row) => !row.querySelector(".total"));
  const sort = (heading, column) => {
    // Names start from A, and figures from the highest.
    const [first, second] = column ? ["descending", "ascending"] : ["ascending", "descending"];
    const order = heading.getAttribute("aria-sort") === first ? second : first;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    const sign = order === "ascending" ? 1 : -1;
    const compare = (x, y) => {
      if (!column) return sign * x.localeCompare(y, "en", { numeric: true });
      const [one, other] = [x, y].map((text) => parseFloat(text.replace("[", "")));
      return Number.isNaN(one) - Number.isNaN(other) || sign * (one - other) || 0;
    };
    const texts = (...pair) => pair.map((row) => row.cells[column].textContent);
    table.tBodies[0].prepend(...rows.toSorted((x, y) => compare(...texts(x, y))));
  };
  headings.forEach((heading, column) =>
    heading.replaceChildren(button({}, () => sort(heading, column), heading.textContent)),
  );
}

// Saves a picture as an SVG file that looks the same without the page's style sheet.
import { html, svg } from "../../../report/scripts/dom.js";

const STYLES = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "paint-order",
  "opacity",
  "stop-color",
  "font-family",
  "font-size",
  "font-style",
  "font-weight",
  "text-anchor",
  "text-decoration-line",
];

export function savePicture(picture, name) {
  const copy = picture.cloneNode(true);
  const originals = picture.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(originals[i]);
    for (const property of STYLES) {
      // Drawing programs know only the short name for a line through text.
      const attribute = property.replace(/-line$/, "");
      if (!element.hasAttribute(attribute))
        element.setAttribute(attribute, style.getPropertyValue(property));
    }
  });
  const { width, height } = picture.viewBox.baseVal;
  const paper = svg("rect", {
    width,
    height,
    fill: getComputedStyle(document.body).backgroundColor,
  });
  const file = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    svg("title", {}, name),
    paper,
    ...copy.children,
  );
  const text = new XMLSerializer().serializeToString(file);
  html("a", {
    href: `data:image/svg+xml,${encodeURIComponent(text)}`,
    download: `${name}.svg`,
  }).click();
}

// The marks of the pictures, from points that are already projected.
import { svg } from "../../../report/scripts/dom.js";
import { trace } from "./geometry.js";

const ARROWHEAD = 11;

export function curve(points, kind) {
  const moves = points.map(({ x, y }, i) => `${i ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`);
  return svg("path", { class: kind, d: moves.join("") });
}

export const disc = ({ x, y }, r, kind) => svg("circle", { class: kind, cx: x, cy: y, r });

/** Small print after a word. The left-to-right mark keeps it there after a Hebrew or Arabic one. */
export const aside = (text) => svg("tspan", { class: "aside" }, `\u200e ${text}`);

/** A curve whose head stops just short of its last point, where a dot is drawn. */
export function arrow(points, kind) {
  const end = points.at(-1);
  const tail = points.findLastIndex(({ x, y }) => Math.hypot(x - end.x, y - end.y) > ARROWHEAD + 4);
  if (tail < 0) return svg("g", { class: `arrow ${kind}` }, curve(points, "shaft"));
  const angle = (Math.atan2(end.y - points[tail].y, end.x - points[tail].x) * 180) / Math.PI;
  const head = svg("path", {
    class: "head",
    d: `M-4 0l${-ARROWHEAD} -4.5v9z`,
    transform: `translate(${end.x} ${end.y}) rotate(${angle})`,
  });
  return svg("g", { class: `arrow ${kind}` }, curve(points.slice(0, tail + 2), "shaft"), head);
}

/** A ring that is filled, like a pie, as far as its word lies inside the picture. */
export function gauge({ x, y }, r, inside, kind) {
  const rim = trace((t) => [
    Math.sin(2 * Math.PI * inside * t),
    -Math.cos(2 * Math.PI * inside * t),
  ]);
  const slice = [
    { x, y },
    ...rim.map(([across, down]) => ({ x: x + r * across, y: y + r * down })),
  ];
  return svg("g", { class: `gauge ${kind}` }, disc({ x, y }, r, "ring"), curve(slice, "slice"));
}

/** The ball, with the near half of its parallels and meridians. Its equator runs through a and b. */
export function globe({ project, radius }) {
  const at = (latitude, longitude) => [
    Math.cos(latitude) * Math.sin(longitude),
    Math.sin(latitude),
    Math.cos(latitude) * Math.cos(longitude),
  ];
  const step = Math.PI / 6;
  const whole = 2 * Math.PI;
  const circles = [
    ...[-2, -1, 0, 1, 2].map((n) => (t) => at(n * step, whole * t)),
    ...[0, 1, 2, 3, 4, 5].map((n) => (t) => at(whole * t, n * step)),
  ];
  const moves = circles.flatMap((circle) =>
    trace(circle, 120)
      .map(project)
      .map(({ x, y, depth }, i, all) =>
        depth < 0 ? "" : `${all[i - 1]?.depth >= 0 ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`,
      ),
  );
  const stops = ["lit", "shaded"].map((kind, offset) => svg("stop", { class: kind, offset }));
  const { x: cx, y: cy } = project([0, 0, 0]);
  return [
    svg("radialGradient", { id: "shading", cx: 0.38, cy: 0.3, r: 0.8 }, ...stops),
    svg("circle", { class: "ball", cx, cy, r: radius, fill: "url(#shading)" }),
    svg("path", { class: "graticule", d: moves.join("") }),
  ];
}

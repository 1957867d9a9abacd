// Puts each label beside its point, clear of the other labels and, where it can be, of dots and lines.
import { svg } from "../../../report/scripts/dom.js";
import { clamp } from "./geometry.js";

const GAPS = [10, 22, 38, 56, 80, 110];
const DIRECTIONS = 16;
/** What a place costs, in pixels of distance from the point. */
const COSTS = {
  onLabel: 10_000,
  onDot: 200,
  leaderOnLabel: 60,
  besideOtherDot: 30,
  onLine: 12,
  moved: 10,
  notLevel: 4,
};
const MOST_OPTIONAL_COST = 60;

/** Each label's last place, which it prefers, so that labels do not jitter while the sphere turns. */
let lastSlots = new Map();

/**
 * `labels` are {text, x, y, optional}, where `text` is an SVG element. The first get the best places,
 * and an optional one is dropped if it has no good place. `lines` are points to keep clear of.
 */
export function placeLabels(picture, labels, lines) {
  picture.append(...labels.map(({ text }) => text));
  const sizes = labels.map(({ text }) => text.getBBox());
  const taken = [];
  const slots = new Map();
  const obstacles = [...lines];
  labels.forEach((label, index) => {
    const key = label.text.textContent;
    const options = placesAround(label, sizes[index], picture.viewBox.baseVal);
    let slot = 0;
    let least = Infinity;
    options.forEach((option, i) => {
      if (option.distance >= least) return;
      const moved = i === lastSlots.get(key) ? 0 : COSTS.moved;
      const total = cost(option, label, taken, labels, obstacles) + moved;
      if (total < least) {
        slot = i;
        least = total;
      }
    });
    const box = options[slot];
    slots.set(key, slot);
    if (label.optional && least > MOST_OPTIONAL_COST) return label.text.remove();
    taken.push(box);
    label.text.setAttribute("x", box.x - sizes[index].x);
    label.text.setAttribute("y", box.y - sizes[index].y);
    if (box.distance > GAPS[0] + 4) {
      const end = box.leader.at(-1);
      picture
        .querySelector(".leaders")
        .append(svg("line", { x1: label.x, y1: label.y, x2: end.x, y2: end.y }));
      obstacles.push(...box.leader);
    }
  });
  lastSlots = slots;
}

function placesAround(point, { width, height }, frame) {
  return GAPS.flatMap((gap) =>
    Array.from({ length: DIRECTIONS }, (_, step) => {
      const angle = (2 * Math.PI * step) / DIRECTIONS;
      const [across, down] = [Math.cos(angle), Math.sin(angle)];
      const x = clamp(
        point.x + gap * across + (width / 2) * (clamp(2 * across, -1, 1) - 1),
        2,
        frame.width - width - 2,
      );
      const y = clamp(
        point.y + gap * down + (height / 2) * (down - 1),
        2,
        frame.height - height - 2,
      );
      const [dx, dy] = [
        clamp(point.x, x, x + width) - point.x,
        clamp(point.y, y, y + height) - point.y,
      ];
      const leader = [0.2, 0.4, 0.6, 0.8, 0.97].map((t) => ({
        x: point.x + t * dx,
        y: point.y + t * dy,
      }));
      return { x, y, width, height, leader, distance: Math.hypot(dx, dy), slope: Math.abs(down) };
    }),
  );
}

function cost(box, own, taken, dots, lines) {
  const covers = (area, { x, y }, margin) =>
    x > area.x - margin &&
    x < area.x + area.width + margin &&
    y > area.y - margin &&
    y < area.y + area.height + margin;
  const overlaps = (other) =>
    box.x < other.x + other.width + 6 &&
    other.x < box.x + box.width + 6 &&
    box.y < other.y + other.height &&
    other.y < box.y + box.height;
  return (
    box.distance +
    COSTS.notLevel * box.slope +
    COSTS.onLabel * taken.filter(overlaps).length +
    COSTS.leaderOnLabel *
      taken.filter((other) => box.leader.some((point) => covers(other, point, 0))).length +
    COSTS.onDot * dots.filter((point) => covers(box, point, 4)).length +
    COSTS.besideOtherDot * dots.filter((point) => point !== own && covers(box, point, 11)).length +
    COSTS.onLine * lines.filter((point) => covers(box, point, 2)).length
  );
}

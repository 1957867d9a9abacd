// Vectors of any dimension, as arrays. What has no direction becomes NaN, for the caller to check.

/** A squared length below which a direction is lost to rounding. */
const NEGLIGIBLE = 1e-9;

export const dot = (x, y) => x.reduce((total, value, i) => total + value * y[i], 0);

export const lengthOf = (x) => Math.sqrt(dot(x, x));

export const scaled = (x, factor) => x.map((value) => value * factor);

/** x + factor · y */
export const plus = (x, y, factor = 1) => x.map((value, i) => value + factor * y[i]);

export const minus = (x, y) => plus(x, y, -1);

export const mean = (vectors) =>
  scaled(
    vectors.reduce((total, x) => plus(total, x)),
    1 / vectors.length,
  );

export const unit = (x) => scaled(x, dot(x, x) > NEGLIGIBLE ? 1 / lengthOf(x) : NaN);

export const isDefined = (x) => x.every(Number.isFinite);

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Rotates x by a fraction of the turn between two unit vectors; NaN if they are opposite. */
export function turn(start, end, x, fraction = 1) {
  const cosine = dot(start, end);
  const across = unit(plus(end, start, -cosine));
  if (cosine > 0 && !isDefined(across)) return x;
  const angle = fraction * Math.acos(cosine);
  const shrink = Math.cos(angle) - 1;
  const sine = Math.sin(angle);
  const [xAlong, xAcross] = [dot(x, start), dot(x, across)];
  return plus(
    plus(x, start, shrink * xAlong - sine * xAcross),
    across,
    sine * xAlong + shrink * xAcross,
  );
}

/** Gram–Schmidt. A vector that adds no new direction gives an axis of zeros. */
export function orthonormal(vectors) {
  const axes = [];
  for (const vector of vectors) {
    const axis = unit(
      axes.reduce((rest, earlier) => plus(rest, earlier, -dot(rest, earlier)), vector),
    );
    axes.push(isDefined(axis) ? axis : scaled(vector, 0));
  }
  return axes;
}

/** The points of a curve that is given as a function of 0 to 1. */
export function trace(curve, steps = 24) {
  return Array.from({ length: steps + 1 }, (_, step) => curve(step / steps)).filter(isDefined);
}

export const segment = (start, end) => trace((t) => plus(start, minus(end, start), t));

/** The path of x under the turn from `start` to `end`. */
export const arc = (start, end, x = start) => trace((t) => turn(start, end, x, t));

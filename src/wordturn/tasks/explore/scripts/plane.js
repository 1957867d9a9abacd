// The plane in which a relation is drawn, by the rules of wordturn/plane.py.
import { dot, isDefined, mean, minus, plus, scaled, unit } from "./geometry.js";

const POWER_STEPS = 500;

/** Where the pairs' unit vectors lie, and how their offsets agree; null if these cancel out. */
export function flatten(sources, targets) {
  const across = unit(minus(mean(targets), mean(sources)));
  if (!isDefined(across)) return null;
  const centre = mean([...sources, ...targets]);
  const centred = [...sources, ...targets].map((word) => minus(word, centre));
  const heights = firstComponent(centred.map((word) => plus(word, across, -dot(word, across))));
  const places = centred.map((word, i) => [dot(word, across), heights[i]]);
  const [starts, ends] = [places.slice(0, sources.length), places.slice(sources.length)];
  const pairing = (partners) => {
    const offsets = partners.map((j, i) => minus(targets[j], sources[i]));
    const drawn = partners.map((j, i) => minus(ends[j], starts[i]));
    const total = (steps) => steps.reduce((sum, step) => sum + dot(step, step), 0);
    const directions = offsets.map(unit);
    const cosines = directions.map((one, i) =>
      directions.map((other, j) =>
        i !== j && Number.isFinite(one[0] * other[0]) ? dot(one, other) : null,
      ),
    );
    const known = cosines.flat().filter((cosine) => cosine !== null);
    const agreement = known.length
      ? known.reduce((sum, cosine) => sum + cosine) / known.length
      : null;
    return { partners, lost: Math.max(1 - total(drawn) / total(offsets), 0), cosines, agreement };
  };
  const own = [...sources.keys()];
  return { starts, ends, pairings: [own, shuffledPlaces([...own])].map(pairing) };
}

/** Sattolo's shuffle, which parts every pair. */
function shuffledPlaces(places) {
  for (let [last, seed] = [places.length - 1, places.length]; last > 0; last--) {
    seed = (seed * 48271) % (2 ** 31 - 1);
    [places[last], places[seed % last]] = [places[seed % last], places[last]];
  }
  return places;
}

/** Each row's place along the rows' first principal component, with the first row's positive. */
function firstComponent(rows) {
  const gram = rows.map((one) => rows.map((other) => dot(one, other)));
  const times = (weights) => gram.map((row) => dot(row, weights));
  // Any start will do that has no symmetry in common with the rows.
  let weights = rows.map((_, i) => Math.sin(i + 1));
  for (let step = 0; step < POWER_STEPS; step++) weights = unit(times(weights));
  if (!isDefined(weights)) return rows.map(() => 0);
  return scaled(weights, Math.sqrt(dot(weights, times(weights))) * (weights[0] < 0 ? -1 : 1));
}

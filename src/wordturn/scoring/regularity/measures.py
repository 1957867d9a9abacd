"""How alike the pairs of one category are, as offsets and as planes of rotation.

OCS and PCS are from Fournier, Dunbar and Dupoux (2020), "Analogies minus analogy test".
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from wordturn.geometry import COLLINEAR
from wordturn.support.arrays import Bools, Floats, Ints, lengths, unit

SHUFFLES = 50
SEED = 0

_ROWS_AT_ONCE = 32  # Their cosines then stay in the processor's cache.
_LEVELS = 2**22
"""PCS compares cosines as multiples of 1 / this, which is about the precision of float32."""
_CHEAP_CHOICES = 60


class Consistency(NamedTuple):
    ocs: float | None
    """The mean cosine between two different pairs."""
    pcs: float | None
    """The chance that such a cosine is above one between two shuffled pairs."""


class PairShape(NamedTuple):
    """What stands for a pair (a, b): its offset, or its plane."""

    prepare: Callable[[Floats], Floats]
    size: Callable[[Floats, Floats], Floats]
    """Its length, or NaN if it has no direction."""
    product: Callable[[Floats, Floats, Floats, Floats], Floats]
    """Its dot product with that of (c, d), from a·c, b·d, a·d and b·c."""


def _distance(a: Floats, b: Floats) -> Floats:
    distance = lengths(b - a)
    return np.where(distance > 0, distance, np.nan)


def _sine(a: Floats, b: Floats) -> Floats:
    sine = lengths(b - a) * lengths(b + a) / 2
    return np.where(sine >= COLLINEAR, sine, np.nan)


OFFSETS = PairShape(
    prepare=lambda vectors: vectors - vectors.mean(axis=(0, 1)),
    size=_distance,
    product=lambda ac, bd, ad, bc: ac + bd - ad - bc,
)
PLANES = PairShape(prepare=unit, size=_sine, product=lambda ac, bd, ad, bc: ac * bd - ad * bc)
"""The bivectors a∧b, which are the oriented planes that the pairs turn in.

The cosine between two is the product of the cosines of their principal angles, and is negative if
the turns go opposite ways. A pair of parallel vectors has no plane.
"""


def shuffles(forbidden: Bools) -> list[Ints]:
    """Seeded permutations that never give source i target j where `forbidden[i, j]`, if any exist.

    Each is the cheapest assignment under random costs. Drawing permutations until one is allowed
    would never end for a category in which many pairs share a target.
    """
    random = np.random.default_rng(SEED)
    costs = np.empty(forbidden.shape)
    try:
        return [_cheapest(random.random(out=costs), forbidden) for _ in range(SHUFFLES)]
    except ValueError:  # Every assignment has an infinite cost.
        return []


def _cheapest(costs: Floats, forbidden: Bools) -> Ints:
    from scipy import optimize, sparse

    if (count := len(costs)) > 4 * _CHEAP_CHOICES:
        # The chance that it needs more than a source's cheapest targets falls exponentially.
        cheap = np.divmod(np.flatnonzero((costs < _CHEAP_CHOICES / count) & ~forbidden), count)
        graph = sparse.csr_array((costs[cheap] + 1, np.array(cheap, np.int32)), costs.shape)
        with suppress(ValueError):
            return np.asarray(sparse.csgraph.min_weight_full_bipartite_matching(graph)[1])
    return np.asarray(optimize.linear_sum_assignment(np.where(forbidden, np.inf, costs))[1])


def score(shape: PairShape, sources: Floats, targets: Floats, orders: list[Ints]) -> Consistency:
    """OCS, and PCS averaged over the shuffles in `orders`."""
    if (count := len(sources)) < 2:
        return Consistency(None, None)
    sources, targets = shape.prepare(np.stack([sources, targets]))
    # A shuffle only rearranges these products.
    ac, bd, ad = sources @ sources.T, targets @ targets.T, sources @ targets.T
    bc = ad.T.copy()
    later = ~np.tri(count, dtype=bool)

    def cosines(order: Ints) -> Iterator[Floats]:
        """Between every two pairs that have a direction, if source i has target `order[i]`."""
        scales = 1 / shape.size(sources, targets[order])
        for first in range(0, count, _ROWS_AT_ONCE):
            i, j = slice(first, first + _ROWS_AT_ONCE), slice(first, None)
            products = shape.product(
                ac[i, j],
                bd[order[i]].take(order[j], axis=1),
                ad[i].take(order[j], axis=1),
                bc[order[i], j],
            )
            values = products * scales[i, None] * scales[j]
            yield values[later[i, j] & ~np.isnan(values)].clip(-1, 1)

    true = np.concatenate(list(cosines(np.arange(count))))
    if not true.size:
        return Consistency(None, None)
    # Each true cosine sets two fences, at its level and the next. A shuffled cosine passes both
    # fences of a lower true one and one fence of an equal one, so a tie counts as a half.
    fences = np.concatenate([_levels(true), _levels(true) + 1])
    below = _counter(fences, len(true) * len(orders))
    areas = []
    for order in orders:
        counts = [(below(_levels(part)).sum(), len(part)) for part in cosines(order)]
        passed, shuffled = np.sum(counts, axis=0)
        if shuffled:
            areas.append(1 - passed / len(fences) / shuffled)
    return Consistency(float(true.mean()), float(np.mean(areas)) if areas else None)


def _levels(cosines: Floats) -> Ints:
    return (cosines * _LEVELS + (_LEVELS + 0.5)).astype(np.intp)


def _counter(fences: Ints, uses: int) -> Callable[[Ints], Ints]:
    """Counts the fences at or below each level. A table of all levels pays only if much used."""
    if uses < _LEVELS // 4:
        ordered = np.sort(fences)
        return lambda levels: ordered.searchsorted(levels, "right")
    return np.bincount(fences, minlength=2 * _LEVELS + 1).cumsum(dtype=np.int32).take

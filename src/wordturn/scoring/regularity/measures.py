"""How alike the pairs of one category are, as offsets and as planes of rotation.

OCS and PCS are from Fournier, Dunbar and Dupoux (2020), "Analogies minus analogy test".
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordturn.geometry import plane_basis
from wordturn.support.arrays import Bools, Floats, Ints, unit

SHUFFLES = 50
SEED = 0

Similarities = Callable[[Floats, Floats], Floats]
"""From n sources and their n targets to the n × n cosines between the pairs."""


class Scores(NamedTuple):
    ocs: float | None
    """The mean cosine between two different pairs."""
    pcs: float | None
    """The chance that such a cosine is above one between two shuffled pairs."""


def offset_cosines(sources: Floats, targets: Floats) -> Floats:
    offsets = unit(targets - sources)
    return offsets @ offsets.T


def plane_cosines(sources: Floats, targets: Floats) -> Floats:
    """The cosines between the bivectors a∧b, which are the oriented planes that the pairs turn in.

    Each is the product of the cosines of two planes' principal angles, and is negative if the
    turns go opposite ways. A pair of parallel vectors has no plane, and gives NaN.
    """
    along, across = plane_basis(unit(sources), unit(targets)).swapaxes(0, 1)
    mixed = along @ across.T
    cosines: Floats = (along @ along.T) * (across @ across.T) - mixed * mixed.T
    return cosines


def shuffles(forbidden: Bools) -> list[Ints]:
    """Seeded permutations that never give source i target j where `forbidden[i, j]`, if any exist.

    Each is the cheapest assignment under random costs. Drawing permutations until one is allowed
    would never end for a category in which many pairs share a target.
    """
    from scipy.optimize import linear_sum_assignment

    random = np.random.default_rng(SEED)
    costs = (np.where(forbidden, np.inf, random.random(forbidden.shape)) for _ in range(SHUFFLES))
    try:
        return [linear_sum_assignment(cost)[1] for cost in costs]
    except ValueError:  # Every assignment has an infinite cost.
        return []


def score(cosines: Similarities, sources: Floats, targets: Floats, orders: list[Ints]) -> Scores:
    """OCS, and PCS averaged over the shuffles in `orders`."""
    distinct = np.triu_indices(len(sources), 1)

    def sorted_cosines(targets: Floats) -> Floats:
        values = cosines(sources, targets)[distinct]
        return np.sort(values[~np.isnan(values)])

    true = sorted_cosines(targets)
    if not true.size:
        return Scores(None, None)
    shuffled = (sorted_cosines(targets[order]) for order in orders)
    areas = [_area_under_roc(true, false) for false in shuffled if false.size]
    return Scores(float(true.mean()), float(np.mean(areas)) if areas else None)


def _area_under_roc(positives: Floats, sorted_negatives: Floats) -> float:
    """The chance that a positive is above a negative. A tie counts as half."""
    below = sorted_negatives.searchsorted(positives, "left")
    not_above = sorted_negatives.searchsorted(positives, "right")
    return float((below + not_above).mean() / (2 * len(sorted_negatives)))

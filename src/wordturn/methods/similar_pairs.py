"""Pairs that are related as a is to b, matched among the neighbours of a and those of b."""

from typing import NamedTuple

import numpy as np

from wordturn.support.arrays import Floats, Ints

SAME_DIRECTION = 1e-5
"""A squared distance between unit vectors below which float32 cannot give the step between them."""
EXAMPLE_WEIGHT = 0.3
"""The weight of a : b itself in a mean of pairs. A found pair weighs its squared score."""
BEST_PAIRS = 10
"""How many of the found pairs go into that mean."""
_ROUNDS = 2
_LEAST_COSINE = 0.05
"""Stands in for a lower a·b, which would otherwise be a divisor near or below zero."""


class Matches(NamedTuple):
    """Pairs, best first, as places among the sources and targets. No word is on one side twice."""

    sources: Ints
    targets: Ints
    scores: Floats
    """Above 0, and at most 1."""
    mean_source: Floats
    """The weighted mean of the sources, a included."""
    mean_target: Floats


def match_pairs(example: Floats, sources: Floats, targets: Floats) -> Matches:
    """Pair each source s with a target t, where each is the other's best. All vectors are unit.

    The score is cos(t − s, step), scaled down if s and t are less alike than the example's a and b.
    The step is b − a at first. One example is noisy, so the next round takes the mean step of the
    best pairs found.
    """
    (a, b), none = example, np.empty(0, np.int64)
    matches = Matches(none, none, np.empty(0, example.dtype), a, b)
    if not len(sources) or not len(targets) or (b - a) @ (b - a) <= SAME_DIRECTION:
        return matches
    cosines = sources @ targets.T
    squared = 2 - 2 * cosines
    scale = np.clip(cosines / max(a @ b, _LEAST_COSINE), 0, 1) * (squared > SAME_DIRECTION)
    scale /= np.sqrt(np.maximum(squared, SAME_DIRECTION))
    for _ in range(_ROUNDS):
        step = matches.mean_target - matches.mean_source
        step /= np.sqrt(step @ step)
        scores = (targets @ step - (sources @ step)[:, None]) * scale
        left, right = _mutually_best(scores)
        found = np.minimum(scores[left, right], 1)
        weights = found[:BEST_PAIRS] ** 2
        total = weights.sum() + EXAMPLE_WEIGHT
        mean_source = (weights @ sources[left[:BEST_PAIRS]] + EXAMPLE_WEIGHT * a) / total
        mean_target = (weights @ targets[right[:BEST_PAIRS]] + EXAMPLE_WEIGHT * b) / total
        matches = Matches(left, right, found, mean_source, mean_target)
    return matches


def _mutually_best(scores: Floats) -> tuple[Ints, Ints]:
    """The positive cells that lead both their row and their column, the highest first."""
    rows, columns = np.arange(len(scores)), scores.argmax(axis=1)
    best = scores[rows, columns]
    kept = np.flatnonzero((scores.argmax(axis=0)[columns] == rows) & (best > 0))
    kept = kept[np.argsort(-best[kept], kind="stable")]
    return kept, columns[kept]

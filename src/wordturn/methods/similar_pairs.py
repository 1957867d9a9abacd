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
    """The pairs that `match_stacks` finds for one example, without the padding."""
    if not len(sources) or not len(targets):
        none = np.empty(0, np.int64)
        return Matches(none, none, np.empty(0, example.dtype), *example)
    left, right, scores, *means = (x[0] for x in match_stacks(example[None], sources, targets))
    return Matches(left[scores > 0], right[scores > 0], scores[scores > 0], *means)


def match_stacks(examples: Floats, sources: Floats, targets: Floats) -> Matches:
    """For each example, pair each source s with a target t, where each is the other's best.

    The score is cos(t − s, step), scaled down if s and t are less alike than the example's a and b.
    The step is b − a at first. One example is noisy, so the next round takes the mean step of the
    best pairs found.

    Vectors are unit, or zero as padding. Pairs that score 0 pad the result.
    """
    a, b = examples.swapaxes(0, 1)
    sources, targets = (np.broadcast_to(x, (len(a), *x.shape[-2:])) for x in (sources, targets))
    cosines = sources @ targets.mT
    line = np.arange(len(a))[:, None]
    squared = 2 - 2 * cosines
    alike = np.maximum(np.vecdot(a, b), _LEAST_COSINE)[:, None, None]
    scale = np.where(squared > SAME_DIRECTION, np.clip(cosines / alike, 0, 1), 0)
    scale /= np.sqrt(np.maximum(squared, SAME_DIRECTION))
    scale[np.vecdot(b - a, b - a) <= SAME_DIRECTION] = 0
    source, target = a, b
    for _ in range(_ROUNDS):
        step = (target - source)[:, None]
        step /= np.maximum(np.sqrt(np.vecdot(step, step)), 1e-9)[..., None]
        left, right, found = _mutually_best((step @ targets.mT - sources @ step.mT) * scale)
        weights = found[:, None, :BEST_PAIRS] ** 2
        total = weights.sum(axis=2) + EXAMPLE_WEIGHT
        source, target = (
            ((weights @ side[line, places[:, :BEST_PAIRS]])[:, 0] + EXAMPLE_WEIGHT * own) / total
            for side, places, own in ((sources, left, a), (targets, right, b))
        )
    return Matches(left, right, found, source, target)


def _mutually_best(scores: Floats) -> tuple[Ints, Ints, Floats]:
    """The positive cells that lead both their row and their column, the highest first."""
    line = np.arange(len(scores))[:, None]
    rows = np.arange(scores.shape[1])
    columns = scores.argmax(axis=2)
    leads = scores.argmax(axis=1)[line, columns] == rows
    best = np.where(leads, np.maximum(scores[line, rows, columns], 0), 0)
    order = np.argsort(-best, axis=1, kind="stable")
    return order, columns[line, order], np.minimum(best[line, order], 1)

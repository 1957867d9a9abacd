"""Correlations between cosines and ratings, with intervals that resample words.

A word is in several pairs, and a badly placed word spoils them all. So each pair gets its
influence on the correlation, whose mean behaves as the correlation does, and `Resampler` treats
the pairs' words as it treats the word pairs of analogies.
"""

from typing import NamedTuple

import numpy as np

from wordturn.statistics import Estimate, Resampler
from wordturn.support.arrays import Floats

FEWEST_RATINGS = 10
"""With fewer there is no interval."""


class Correlation(NamedTuple):
    value: float
    influence: Floats
    """How much each pair moves it, times the number of pairs."""


def pearson(x: Floats, y: Floats) -> Correlation | None:
    """None if either does not vary."""
    if len(x) < 2 or not (np.ptp(x) and np.ptp(y)):
        return None
    u, v = _standardised(x), _standardised(y)
    value = float(np.clip(np.mean(u * v), -1, 1))
    return Correlation(value, u * v - value * (u * u + v * v) / 2)


def spearman(x: Floats, y: Floats) -> Correlation | None:
    ranks = [_share_below(one, np.ones(len(one))) for one in (x, y)]
    if (of_ranks := pearson(*ranks)) is None:
        return None
    value, influence = of_ranks
    u, v = map(_standardised, ranks)
    # A pair also raises the rank of every pair above it.
    influence = influence + _share_below(-x, v - value * u) / ranks[0].std()
    influence = influence + _share_below(-y, u - value * v) / ranks[1].std()
    return Correlation(value, influence - influence.mean())


def estimate(one: Correlation | None, words: Resampler) -> Estimate:
    if one is None:
        return Estimate()
    if len(one.influence) < FEWEST_RATINGS or abs(one.value) > 1 - 1e-12:
        return Estimate(one.value)
    # On Fisher's scale the estimate is nearly normal, and its interval cannot pass 1.
    z = words.estimate(np.arctanh(one.value) + _inflated(one.influence) / (1 - one.value**2))
    low, high = (None if end is None else float(np.tanh(end)) for end in (z.low, z.high))
    return Estimate(one.value, low, high)


def difference(one: Correlation | None, other: Correlation | None, words: Resampler) -> Estimate:
    """`one` minus `other`, which must be of the same pairs."""
    if one is None or other is None:
        return Estimate()
    value = one.value - other.value
    if len(one.influence) < FEWEST_RATINGS:
        return Estimate(value)
    return words.estimate(value + _inflated(one.influence - other.influence))._replace(value=value)


def _inflated(influence: Floats) -> Floats:
    """Allow for the five figures fitted to these pairs: two means, two spreads, a correlation."""
    inflated: Floats = influence * np.sqrt(len(influence) / (len(influence) - 5))
    return inflated


def _standardised(values: Floats) -> Floats:
    standardised: Floats = (values - values.mean()) / values.std()
    return standardised


def _share_below(values: Floats, weights: Floats) -> Floats:
    """For each value, the weight of the smaller ones and half of the equal ones, per value."""
    level = np.unique(values, return_inverse=True)[1]
    totals = np.bincount(level, weights)
    shares: Floats = (totals.cumsum() - totals / 2)[level] / max(len(values), 1)
    return shares

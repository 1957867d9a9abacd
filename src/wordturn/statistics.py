"""Intervals and paired tests that resample word pairs.

Questions are not independent: each is made of two pairs, and a hard pair makes all its questions
hard. So every question's residual is added to both of its pairs, and the pairs are resampled.
That counts a question's own noise twice, so the spread is then scaled to the cluster-robust
variance for dyadic data. A similarity set has the same shape, with a word for each pair.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from wordturn.support.arrays import Floats, Ints

RESAMPLES = 2000
SEED = 0
FEWEST_PAIRS = 5
_MOST_PAIRS_DRAWN = 4000


class Estimate(NamedTuple):
    """A mean, its 95% interval, and the two-sided p-value for its being 0."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    student_p: float | None = None
    """The same test by Student's t. Unlike `p` it can be smaller than one resample in all, which
    it must be to survive a correction for a hundred tests."""

    def clipped(self, least: float, most: float) -> "Estimate":
        """The interval cut to the values that the mean can have."""
        if self.low is None or self.high is None:
            return self
        low, high = np.clip([self.low, self.high], least, most).tolist()
        return self._replace(low=low, high=high)

    def as_keys(self, name: str, *, tested: bool = False) -> dict[str, Any]:
        """The keys of a result's row: `name`, its `_low` and `_high`, and if `tested` its `_p`."""
        keys = {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}
        return keys | {f"{name}_p": self.p} if tested else keys


class Resampler:
    """Estimates means over a fixed list of questions, given as (example pair, asked pair).

    A question with no example pair has a negative number there. A *dyad* is two pairs in either
    order, so the questions a : b :: c : d and c : d :: a : b share one.
    """

    def __init__(self, pairs: Ints) -> None:
        pairs = np.where(pairs < 0, pairs[:, 1:], pairs)
        distinct, ids = np.unique(pairs, return_inverse=True)
        self._size = len(distinct)
        first, second = np.sort(ids.reshape(-1, 2), axis=1).T
        dyads, self._dyad_of = np.unique(first * self._size + second, return_inverse=True)
        self._first, self._second = np.divmod(dyads, max(self._size, 1))
        self._two_sided = self._first != self._second
        self._freedom = self._size - (2 if self._two_sided.any() else 1)

    def estimate(self, values: Floats, strata: Ints | None = None) -> Estimate:
        """The mean of the values that are not NaN, or with `strata` the mean of their means."""
        known = ~np.isnan(values)
        if not known.any():
            return Estimate()
        values = values[known]
        stratum = np.zeros(len(values), np.int64) if strata is None else strata[known]
        sizes = np.bincount(stratum)
        means = np.bincount(stratum, values) / np.maximum(sizes, 1)
        mean = float(means[sizes > 0].mean())
        if self._size < FEWEST_PAIRS:
            return Estimate(mean)
        influence = (values - means[stratum]) / (sizes[stratum] * np.count_nonzero(sizes))
        by_dyad = np.bincount(self._dyad_of[known], influence, len(self._first)).astype(np.float64)
        by_pair, variance = self._sums(by_dyad)
        # The variance is never taken as less than it would be if the dyads were independent.
        variance = max(variance, float(by_dyad @ by_dyad))
        replicates = mean + self._deviations(by_pair, variance)
        low, high = np.quantile(replicates, [0.025, 0.975])
        tail = min((replicates <= 0).sum(), (replicates >= 0).sum())
        p = min(float(2 * tail + 1) / (RESAMPLES + 1), 1)
        return Estimate(mean, float(low), float(high), p, self._student_p(mean, by_pair, variance))

    def _sums(self, by_dyad: Floats) -> tuple[Floats, float]:
        """Each pair's sum, and the variance: the sum of products of dyads that share a pair."""
        shared = np.where(self._two_sided, by_dyad, 0)
        by_pair = np.bincount(self._first, by_dyad, self._size)
        by_pair += np.bincount(self._second, shared, self._size)
        return by_pair.astype(np.float64), float(by_pair @ by_pair - shared @ shared)

    def _deviations(self, by_pair: Floats, variance: float) -> Floats:
        """How far each resample's mean lies from the sample's."""
        from scipy.special import ndtri, stdtrit

        resampled = float(by_pair @ by_pair)
        if self._size > _MOST_PAIRS_DRAWN or resampled < 1e-6 * variance or variance == 0:
            # With this many pairs the resampled sum is normal, and drawing it would only cost.
            draws = np.random.default_rng(SEED).standard_normal(RESAMPLES)
        else:
            draws = _extra_copies(self._size) @ by_pair / np.sqrt(resampled)
        # Widen as Student's t would: a bootstrap of few pairs is too narrow.
        factor = np.sqrt(self._size / self._freedom) * stdtrit(self._freedom, 0.975) / ndtri(0.975)
        deviations: Floats = draws * np.sqrt(variance) * factor
        return deviations

    def _student_p(self, mean: float, by_pair: Floats, variance: float) -> float:
        """The p-value by Student's t, with two corrections for small samples.

        Holm's method reads it far out in the tail, where leaving them out doubles false alarms.
        """
        from scipy.special import stdtr

        if variance == 0:
            return float(mean == 0)
        # The variance is a difference of two sums of squares, and so has fewer degrees of freedom.
        kept = variance / max(float(by_pair @ by_pair), variance)
        freedom = max(self._freedom * kept**2, 2)
        return float(2 * stdtr(freedom, -abs(mean) / np.sqrt(variance / self._unbiased_share)))

    @cached_property
    def _unbiased_share(self) -> float:
        """The share of the true variance that residuals from the sample's own mean keep.

        They lose as much as the chance that two random questions have a word pair in common.
        """
        overlap = self._sums(np.bincount(self._dyad_of) / len(self._dyad_of))[1]
        return max(1 - overlap, 0.25)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's adjusted p-values. None stands for a test that could not be made, and is not counted.

    >>> holm([0.01, None, 0.04, 0.03])
    [0.03, None, 0.06, 0.06]
    """
    ordered = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    largest = 0.0
    for rank, (p, place) in enumerate(ordered):
        adjusted[place] = largest = max(largest, min((len(ordered) - rank) * p, 1.0))
    return adjusted


@lru_cache(maxsize=8)
def _extra_copies(pairs: int) -> Floats:
    """How many times each resample draws each pair, less one."""
    drawn = np.random.default_rng(SEED).integers(pairs, size=(RESAMPLES, pairs))
    return np.array([np.bincount(resample, minlength=pairs) for resample in drawn]) - 1.0

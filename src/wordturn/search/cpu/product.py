"""The cosines of every probe with a tile of candidates, in a precision that suits the scores."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from wordturn.search.cpu import centring, int16
from wordturn.search.cpu.layout import BLOCKS, Job, Tile, aligned
from wordturn.search.cpu.scores import float32_error
from wordturn.support.arrays import Floats, lengths

PRECISIONS: list[type[Any]] = (
    [np.int16, np.float32, np.float64] if int16.IS_FASTER else [np.float32, np.float64]
)
"""Each takes about twice as long as the one before, and has a fraction of its error."""


class Probes:
    """The probes' remainders and leans in each precision, which threads share."""

    def __init__(self, job: Job) -> None:
        self.centre, self.shift, self.sources = job.centre, job.shift, job.sources
        remainders = job.probes - job.centre
        leans = remainders @ job.centre[0]
        self.longest, self.most_lean = float(lengths(remainders).max()), float(abs(leans).max())
        # With two more columns on each side, one product by BLAS adds the leans as well.
        self.doubles = np.column_stack([remainders, np.ones(len(leans)), leans])

    @cached_property
    def singles(self) -> Floats:
        return self.doubles.astype(np.float32)

    @cached_property
    def rounded(self) -> int16.Rounded:
        return int16.Rounded(self.doubles[:, :-2], self.doubles[:, -1], self.longest + 1e-6)


class Product:
    """One thread's buffers. A tile lasts until the next is asked for."""

    def __init__(self, probes: Probes, width: int) -> None:
        self._probes, count = probes, len(probes.doubles)
        self._cosines = aligned(count + -count % int16.PROBES_AT_ONCE, width, np.float32)
        self._extremes = aligned(count + len(probes.sources), BLOCKS, np.float32)
        self._extremes[:] = np.nan

    def tile(self, rows: Floats, precision: type[np.generic]) -> Tile:
        probes, error, terms = self._probes, 0.0, 1
        if precision is np.int16:
            error, longest = probes.rounded.multiply(rows, probes.centre, self._cosines)
        elif precision is np.float32:
            longest, terms = self._by_blas(probes.singles, rows), probes.singles.shape[1]
        else:
            longest = self._by_blas(probes.doubles, rows)
        # A unit vector's lean is (1 − shift − its remainder's squared length) / 2.
        lean = min(max(longest**2, 1 - probes.shift) / 2, longest * math.sqrt(probes.shift))
        error += float32_error(terms) * (probes.longest * longest + probes.most_lean + lean)
        # What is left is float64's error, here and in the exact scores.
        error += float32_error(rows.shape[1]) * 2.0**-26
        return Tile(self._cosines, probes.shift, error, self._extremes, np.zeros(1, np.int64))

    def _by_blas(self, probes: Floats, rows: Floats) -> float:
        remainders = np.empty((self._cosines.shape[1], probes.shape[1]), probes.dtype)
        leans = np.empty((1, len(remainders)), probes.dtype)
        longest = centring.subtract(rows, 0, self._probes.centre, remainders, leans)
        remainders[:, -2], remainders[:, -1] = leans[0], 1
        with np.errstate(all="ignore"):  # NaN rows are deliberate.
            np.matmul(probes, remainders.T, out=self._cosines[: len(probes)])
        return longest

"""Cosines of a few probes with every row, at as little cost for the rows' lengths as is safe.

A store never changes, so its lengths are measured once. Any other matrix may have been changed in
place by its owner, and is measured in every search.
"""

import sys
from collections.abc import Callable
from itertools import count
from weakref import WeakKeyDictionary

import numpy as np

from wordturn.search.stored import stored_rows
from wordturn.support.arrays import Floats, read_only, unit
from wordturn.vectors import MappedMatrix, Vectors, origin_of

_TILE_VALUES = 2**19  # This many are still in the processor's cache when they are read again.
_SAFE_SQUARES = 1e-24, 1e36  # Between these, float32 neither overflows nor loses digits.
_LARGE = 2**22
_SEARCHES_BEFORE_COMPILING = 100

_known_scales: WeakKeyDictionary[MappedMatrix, Floats] = WeakKeyDictionary()
_large_searches = count()


class Cosines:
    """One search's cosines. They come from `vecdot`, which leaves BLAS's own threads asleep."""

    def __init__(self, vectors: Vectors, probes: Floats) -> None:
        self._probes, self._rounded = probes, probes.astype(vectors.matrix.dtype)
        self._mapped, self._stored = origin_of(vectors).mapped, stored_rows(vectors)
        known = _known_scales.get(self._mapped) if self._mapped else None
        self._known = known if known is not None and len(known) >= self._stored else None
        self._scales = np.empty(len(vectors), np.float32)
        self._measure = _how_to_measure((len(vectors) - self._stored) * vectors.dimensions)

    def of(self, rows: Floats, start: int) -> Floats:
        """A row of cosines for each probe, and NaN for what is no candidate."""
        dots, stop = np.empty((len(rows), len(self._probes)), rows.dtype), start + len(rows)
        if self._known is not None and stop <= self._stored:
            np.vecdot(rows[:, None], self._rounded, out=dots)
            scales = self._known[start:stop]
        else:
            squares = np.empty(len(rows), rows.dtype)
            self._measure(read_only(rows), self._rounded, dots, squares)
            scales = self._scales[start:stop] = _scales(rows, squares)
        cosines: Floats = np.multiply(dots.T, scales, order="C")
        if len(extreme := np.flatnonzero(scales == 0)):
            cosines[:, extreme] = self._probes @ unit(rows[extreme]).T
        return cosines

    def remember(self) -> None:
        """Keep a store's lengths, once every row has been asked for."""
        if self._mapped and self._known is None:
            _known_scales[self._mapped] = self._scales[: self._stored]


def _how_to_measure(values: int) -> Callable[[Floats, Floats, Floats, Floats], None]:
    """Compiled code is a third faster, but loading numba takes as long as many searches save."""
    loaded = "wordturn.search.cpu.kernel" in sys.modules
    if values >= _LARGE and (loaded or next(_large_searches) >= _SEARCHES_BEFORE_COMPILING):
        from wordturn.search.cpu import one_pass

        return one_pass.measure
    return _measure_in_two_passes


def _measure_in_two_passes(rows: Floats, probes: Floats, dots: Floats, squares: Floats) -> None:
    step = 1 + _TILE_VALUES // rows.shape[1]
    for first in range(0, len(rows), step):
        part = slice(first, first + step)
        np.vecdot(rows[part], rows[part], out=squares[part])
        np.vecdot(rows[part, None], probes, out=dots[part])


def _scales(rows: Floats, squares: Floats) -> Floats:
    """Inverse lengths. They are NaN for a row of zeros, and 0 for one that needs float64."""
    scales: Floats = 1 / np.sqrt(squares)
    odd = np.flatnonzero((squares < _SAFE_SQUARES[0]) | (squares > _SAFE_SQUARES[1]))
    scales[odd] = np.where(rows[odd].any(axis=1), 0, np.nan)
    return scales

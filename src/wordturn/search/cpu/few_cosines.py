"""Cosines of a few probes with every row, at as little cost for the rows' lengths as is safe.

A store never changes, so its lengths are measured once. Any other matrix may have been changed in
place by its owner, and is measured in every search.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import count
from weakref import WeakKeyDictionary

import numpy as np

from wordturn.search.stored import stored_rows
from wordturn.support.arrays import Floats, read_only, unit
from wordturn.vectors import MappedMatrix, Vectors

_STREAMS = 8
_TILE_VALUES = 2**18  # This many are still in the processor's cache when they are read again.
_LEAST_TILE_ROWS = 512  # NumPy holds on to the interpreter's lock for fewer.
_SAFE_SQUARES = 1e-24, 1e36  # Between these, float32 neither overflows nor loses digits.
_LARGE = 2**22
_SEARCHES_BEFORE_COMPILING = 100

_known_scales: WeakKeyDictionary[MappedMatrix, Floats] = WeakKeyDictionary()
_large_searches = count()


class Cosines:
    """One search's cosines, from products so small that BLAS's own threads stay asleep."""

    def __init__(self, vectors: Vectors, probes: Floats) -> None:
        self._probes, self._rounded = probes, probes.astype(vectors.matrix.dtype)
        self._mapped, self._stored = vectors.origin.mapped, stored_rows(vectors)
        known = _known_scales.get(self._mapped) if self._mapped else None
        self._known = known if known is not None and len(known) >= self._stored else None
        self._scales = np.empty(len(vectors), np.float32)
        self._measure = _how_to_measure((len(vectors) - self._stored) * vectors.dimensions)

    def of(self, rows: Floats, start: int) -> Floats:
        """A row of cosines for each probe, and NaN for what is no candidate."""
        dots, stop = np.empty((len(rows), len(self._probes)), rows.dtype), start + len(rows)
        if self._known is not None and stop <= self._stored:
            for tile, out in _interleaved(len(rows), rows, dots):
                np.matmul(tile, self._rounded.T, out=out)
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
    """Compiled code is twice as fast, but loading numba takes as long as many searches save."""
    loaded = "wordturn.search.cpu.kernel" in sys.modules
    if values >= _LARGE and (loaded or next(_large_searches) >= _SEARCHES_BEFORE_COMPILING):
        from wordturn.search.cpu import one_pass

        return one_pass.measure
    return _measure_in_two_passes


def _measure_in_two_passes(rows: Floats, probes: Floats, dots: Floats, squares: Floats) -> None:
    size = max(_TILE_VALUES // rows.shape[1], _LEAST_TILE_ROWS)
    for tile, own_dots, own_squares in _interleaved(size, rows, dots, squares):
        np.matmul(tile, probes.T, out=own_dots)
        np.vecdot(tile, tile, out=own_squares)


def _interleaved(size: int, *arrays: Floats) -> Iterator[list[Floats]]:
    """Views of the same rows of each array, about `size` at a time, grouped from far apart.

    A core fetches several distant streams of memory much faster than it fetches one.
    """
    length, step = len(arrays[0]) // _STREAMS, 1 + size // _STREAMS
    grouped = [
        array[: length * _STREAMS].reshape(_STREAMS, length, *array.shape[1:]).swapaxes(0, 1)
        for array in arrays
    ]
    for first in range(0, length, step):
        yield [groups[first : first + step] for groups in grouped]
    yield [array[length * _STREAMS :] for array in arrays]


def _scales(rows: Floats, squares: Floats) -> Floats:
    """Inverse lengths. They are NaN for a row of zeros, and 0 for one that needs float64."""
    scales: Floats = 1 / np.sqrt(squares)
    odd = np.flatnonzero((squares < _SAFE_SQUARES[0]) | (squares > _SAFE_SQUARES[1]))
    scales[odd] = np.where(rows[odd].any(axis=1), 0, np.nan)
    return scales

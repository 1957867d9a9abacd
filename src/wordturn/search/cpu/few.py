"""The best rows for a few queries, in plain NumPy, so that one question compiles nothing.

It follows the kernel's plan, of bounds and then exact scores, and gives the same bits. Nearly all
of its time goes in reading the matrix, so it reads as little as is safe. A store never changes: its
rows' lengths are measured once, and after a few searches a copy in int8 is read in its place. Any
other matrix may have been changed by its owner, and is measured in every search.
"""

import math
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from threading import Event
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from wordturn.search.cpu import scores
from wordturn.search.cpu.scores import DIRECTION, LINEAR, PARTIAL_SUMS
from wordturn.search.machine import Machine, no_fork
from wordturn.search.queries import Partial, Queries
from wordturn.support.arrays import Floats, Ints, read_only, unit
from wordturn.support.stacked import Matrix, blocks_of
from wordturn.vectors import MappedMatrix, Vectors, stored_rows

# The least and most numbers in a span of rows. A shorter one would not repay starting a thread.
_SPAN_VALUES = 2**23, 2**26
_SEED_ROWS = 4096
_STREAMS = 8
_TILE_VALUES = 2**18  # This many are still in the processor's cache when they are read again.
_LEAST_TILE_ROWS = 512  # NumPy holds on to the interpreter's lock for fewer.
_SAFE_SQUARES = 1e-24, 1e36  # Between these, float32 neither overflows nor loses digits.

_LARGE = 2**22  # NumPy is quick enough for a matrix with fewer numbers.
_SEARCHES_BEFORE_COMPILING = 32
_SEARCHES_BEFORE_COPYING = 4
_MOST_COPY_BYTES = 2**30
_ROWS_PER_EXACT_SCORE = 256  # One exact score takes as long as the copy saves on this many rows.

_Span = tuple[int, Floats]
"""A run of rows, after its first row's number."""
_Contenders = tuple[Ints, Floats, Floats]
"""Rows that may be among a query's best, with their lower and upper bounds."""


@dataclass(frozen=True)
class _Copy:
    """Rows in int8. Times its scale, each is within `error` of the true unit vector."""

    rows: Ints
    scales: Floats
    error: float


@dataclass
class _Store:
    """What earlier searches have learned about the first rows of a store."""

    scales: Floats
    """The rows' inverse lengths."""
    searches: int = 1
    copy: _Copy | None = None
    was_copied: bool = False
    """A copy that has been dropped is not made again."""

    def copy_if_due(self, matrix: Floats, machine: Machine) -> None:
        is_due = self.searches >= _SEARCHES_BEFORE_COPYING and not self.was_copied
        if is_due and len(matrix) == len(self.scales) and _LARGE <= matrix.size <= _MOST_COPY_BYTES:
            self.was_copied = True
            self.copy = _in_int8(matrix, machine)


_stores: WeakKeyDictionary[MappedMatrix, _Store] = WeakKeyDictionary()
_large_searches = count(1)


def nearest(vectors: Vectors, queries: Queries, k: int, machine: Machine) -> Partial:
    """Each query's k best rows, the best first."""
    found = Partial.empty(len(queries), k)
    places = np.flatnonzero(queries.defined)
    queries = queries.take(places)
    for query, rows in enumerate(_survivors(vectors, _folded(queries), k, machine)):
        exact = _exact_scores(queries, query, vectors.matrix, rows)
        best = np.lexsort((rows, -exact))[:k]
        found.top_rows[places[query], : len(best)] = rows[best]
        found.top_scores[places[query], : len(best)] = exact[best]
    return found


def _survivors(vectors: Vectors, queries: Queries, k: int, machine: Machine) -> list[Ints]:
    """For each query, the rows that bounds cannot keep out of its k best."""
    reader = _CosineReader(vectors, queries, machine)

    def search(spans: Iterable[_Span], stop: Event) -> list[list[_Contenders]]:
        with np.errstate(all="ignore"):  # NaN marks what is no candidate.
            return [_contenders(queries, *reader.cosines(rows, at), at, k) for at, rows in spans]

    shares = machine.spread(search, _spans(vectors.matrix, machine.workers))
    by_span = [span for share in shares for span in share]
    survivors = []
    for by_query in zip(*by_span, strict=True):
        rows, low, high = map(np.concatenate, zip(*by_query, strict=True))
        survivors.append(rows[high >= _kth(low, k)])
    if reader.copy and max(map(len, survivors)) > 4 * k + len(vectors) / _ROWS_PER_EXACT_SCORE:
        # These vectors' scores lie too close together for int8 to tell apart.
        reader.drop_copy()
        return _survivors(vectors, queries, k, machine)
    reader.remember()
    return survivors


def _spans(matrix: Matrix, workers: int) -> list[_Span]:
    least, most = (1 + values // matrix.shape[1] for values in _SPAN_VALUES)
    spans = workers * math.ceil(len(matrix) / (workers * most))
    step = max(math.ceil(len(matrix) / spans), least)
    return [
        (start + first, block[first : first + step])
        for start, block in blocks_of(matrix)
        for first in range(0, len(block), step)
    ]


def _contenders(
    queries: Queries, cosines: Floats, error: float, start: int, k: int
) -> list[_Contenders]:
    found: list[_Contenders] = []
    for form, weights, (a, b, c) in zip(queries.forms, queries.weights, queries.slots, strict=True):
        own = cosines[a], cosines[b], cosines[c]
        low, high = scores.bounds(form, weights.tolist(), own, (error, error, error))
        kept = np.flatnonzero(high >= _kth(low[:_SEED_ROWS], k))
        found.append((start + kept, low[kept], high[kept]))
    return found


def _folded(queries: Queries) -> Queries:
    """A lone linear query needs only one dot product: with the weighted sum of its probes."""
    size = np.abs(queries.weights).sum()
    if queries.forms.tolist() != [LINEAR] or size == 0:
        return queries
    total = queries.weights @ queries.probes[queries.slots[0]]
    # Where the probes all but cancel, the weight must still cover float64's error in their sum.
    weight = max(np.linalg.norm(total), size / 1000)
    return Queries(total / weight, np.zeros((1, 3), int), np.array([[0, 0, weight]]), queries.forms)


def _kth(values: Floats, k: int) -> float:
    """The k-th highest of the values that are not NaN."""
    values = values[~np.isnan(values)]
    return float(np.partition(values, -k)[-k]) if len(values) >= k else -math.inf


def _exact_scores(queries: Queries, query: int, matrix: Matrix, rows: Ints) -> Floats:
    form = int(queries.forms[query])
    weights = queries.weights[query].tolist()
    a, b, c = probes = queries.probes[queries.slots[query]]
    exact = []
    for part in np.array_split(rows, 1 + len(rows) * matrix.shape[1] // 2**16):
        values = matrix[part].astype(np.float64)
        dots = _sum_in_order(values[:, None] * probes)
        scales = 1 / np.sqrt(_sum_in_order(values * values))
        for own, scale, row in zip(dots.tolist(), scales.tolist(), values, strict=True):
            exact.append(scores.exact(form, weights, own, scale, row, (a, b, c)))
    return np.array(exact)


def _sum_in_order(products: Floats) -> Floats:
    """Sum the last axis in the order that `PARTIAL_SUMS` describes."""
    sums = np.zeros((*products.shape[:-1], PARTIAL_SUMS))
    for column in range(0, products.shape[-1], PARTIAL_SUMS):
        piece = products[..., column : column + PARTIAL_SUMS]
        sums[..., : piece.shape[-1]] += piece
    while half := sums.shape[-1] // 2:
        sums = sums[..., :half] + sums[..., half:]
    return sums[..., 0]


class _CosineReader:
    """One search's cosines, from products so small that BLAS's own threads stay asleep."""

    def __init__(self, vectors: Vectors, queries: Queries, machine: Machine) -> None:
        self._probes = queries.probes
        self._mapped = vectors.origin.mapped
        self._stored = stored_rows(vectors)
        self._scales = np.empty(len(vectors), np.float32)
        self._store = _stores.get(self._mapped) if self._mapped else None
        if self._store and len(self._store.scales) < self._stored:
            self._store = None  # Earlier searches had a lower limit.
        self._dots_and_squares = _dots_and_squares
        self.copy: _Copy | None = None
        if not _repays_compiling(len(vectors) * vectors.dimensions):
            return
        if (len(vectors) - self._stored) * vectors.dimensions >= _LARGE:
            self._dots_and_squares = _compiled().dots_and_squares
        # The direction form magnifies a cosine's error too much for int8.
        if self._store and DIRECTION not in queries.forms:
            self._store.copy_if_due(vectors.matrix[: self._stored], machine)
            self.copy = self._store.copy

    def cosines(self, rows: Floats, start: int) -> tuple[Floats, float]:
        """A row of cosines for each probe, with NaN for what is no candidate, and their error."""
        span = slice(start, start + len(rows))
        # A length summed in float32 adds half as much error again as the dot product has.
        error = scores.float32_error(2 * rows.shape[1])
        if self.copy and span.stop <= self._stored:
            return _int8_cosines(self.copy, span, self._probes), self.copy.error + 2 * error
        probes = self._probes.astype(rows.dtype)
        dots = np.empty((len(rows), len(probes)), rows.dtype)
        if self._store and span.stop <= self._stored:
            for tile, out in _interleaved(len(rows), rows, dots):
                np.matmul(tile, probes.T, out=out)
            scales = self._store.scales[span]
        else:
            squares = np.empty(len(rows), rows.dtype)
            self._dots_and_squares(read_only(rows), probes, dots, squares)
            scales = self._scales[span] = _scales(rows, squares)
        cosines: Floats = np.multiply(dots.T, scales, order="C")
        if len(extreme := np.flatnonzero(scales == 0)):
            cosines[:, extreme] = self._probes @ unit(rows[extreme]).T
        return cosines, error

    def remember(self) -> None:
        """Count the search, and keep a store's lengths. Every row must have been asked for."""
        if self._store:
            self._store.searches += 1
        elif self._mapped:
            _stores[self._mapped] = _Store(self._scales[: self._stored])

    def drop_copy(self) -> None:
        if self._store:
            self._store.copy = None


def _compiled() -> Any:
    """The module of compiled loops, which imports numba."""
    with no_fork:
        from wordturn.search.cpu import few_kernel
    return few_kernel


def _repays_compiling(values: int) -> bool:
    """Compiled code is twice as fast or more, but loading numba takes what many searches save."""
    if values < _LARGE:
        return False
    is_loaded = "wordturn.search.cpu.kernel" in sys.modules
    return is_loaded or next(_large_searches) > _SEARCHES_BEFORE_COMPILING


def _in_int8(matrix: Floats, machine: Machine) -> _Copy:
    rows, dimensions = matrix.shape
    rounded = np.zeros((rows, dimensions + -dimensions % 16), np.int8)
    scales, errors = np.empty((2, rows), np.float32)
    step = 1 + _TILE_VALUES // dimensions

    def convert(firsts: Iterable[int], stop: Event) -> None:
        with np.errstate(all="ignore"):  # A row that is no candidate gets a scale of NaN.
            for first in firsts:
                span = slice(first, first + step)
                scaled = matrix[span] / np.abs(matrix[span]).max(axis=1, keepdims=True)
                scaled *= 127
                scales[span] = 1 / np.sqrt(np.vecdot(scaled, scaled))
                whole = np.rint(scaled)
                rounded[span, :dimensions] = whole
                scaled -= whole
                errors[span] = np.sqrt(np.vecdot(scaled, scaled)) * scales[span]

    machine.spread(convert, range(0, rows, step))
    return _Copy(rounded, scales, float(np.fmax.reduce(errors, initial=0)))


def _int8_cosines(copy: _Copy, span: slice, probes: Floats) -> Floats:
    rows = copy.rows[span]
    padded = np.zeros((len(probes), rows.shape[1]), np.float32)
    padded[:, : probes.shape[1]] = probes
    cosines = np.empty((len(probes), len(rows)), np.float32)
    _compiled().int8_cosines(rows, copy.scales[span], padded, cosines)
    return cosines


def _dots_and_squares(rows: Floats, probes: Floats, dots: Floats, squares: Floats) -> None:
    size = max(_TILE_VALUES // rows.shape[1], _LEAST_TILE_ROWS)
    for tile, own_dots, own_squares in _interleaved(size, rows, dots, squares):
        np.matmul(tile, probes.T, out=own_dots)
        np.vecdot(tile, tile, out=own_squares)


def _interleaved(size: int, *arrays: Floats) -> Iterator[list[Floats]]:
    """Views of the same rows of each array, about `size` at a time, grouped from far apart.

    A core fetches several distant streams of memory much faster than it fetches one.
    """
    length = len(arrays[0]) // _STREAMS
    step = 1 + size // _STREAMS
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

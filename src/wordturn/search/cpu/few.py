"""The best rows for a few queries, in plain NumPy, so that one question compiles nothing.

It follows the kernel's plan, of bounds and then exact scores, and gives the same bits. Nearly all
of its time goes in reading the matrix once.
"""

import math
from collections.abc import Iterable
from threading import Event
from weakref import WeakKeyDictionary

import numpy as np

from wordturn.search.cpu import scores
from wordturn.search.cpu.scores import LINEAR, PARTIAL_SUMS
from wordturn.search.machine import Machine
from wordturn.search.queries import Partial, Queries
from wordturn.search.stored import stored_rows
from wordturn.support.arrays import Floats, Ints, unit
from wordturn.support.stacked import Matrix
from wordturn.vectors import MappedMatrix, Vectors, origin_of

_TILE_VALUES = 2**19  # These rows are still in the processor's cache when they are read again.
_TILES_AT_ONCE = 8
_SAFE_SQUARES = 1e-24, 1e36  # Between these, float32 neither overflows nor loses digits.
_NONE = np.empty(0, np.float32)

# A store never changes, so its rows' lengths are measured once. Any other matrix may have been
# changed in place by its owner, and is measured in every search.
_known_scales: WeakKeyDictionary[MappedMatrix, Floats] = WeakKeyDictionary()


def nearest(vectors: Vectors, queries: Queries, k: int, machine: Machine) -> Partial:
    """Each query's k best rows, the best first."""
    matrix, mapped = vectors.matrix, origin_of(vectors).mapped
    places = np.flatnonzero(queries.defined)
    queries, found = queries.take(places), Partial.empty(len(queries), k)
    stored = stored_rows(vectors)
    known = _known_scales[mapped][:stored] if mapped and mapped in _known_scales else _NONE
    search = _Search(matrix, _folded(queries), k, known)
    machine.spread(search.run, search.starts)
    if mapped and stored > len(known):
        _known_scales[mapped] = np.concatenate([known, search.scales[len(known) : stored]])
    for query, place in enumerate(places):
        rows = search.contenders(query)
        exact = _exact_scores(queries, query, matrix, rows)
        best = np.lexsort((rows, -exact))[:k]
        found.top_rows[place, : len(best)] = rows[best]
        found.top_scores[place, : len(best)] = exact[best]
    return found


class _Search:
    """One pass, which keeps the rows whose upper bounds reach the top-k thresholds."""

    def __init__(self, matrix: Matrix, queries: Queries, k: int, known: Floats) -> None:
        self._matrix, self._queries, self._k, self._known = matrix, queries, k, known
        self._probes = queries.probes.astype(matrix.dtype)
        self._thresholds = [-math.inf] * len(queries)
        self._kept: list[list[tuple[Ints, Floats, Floats]]] = [[] for _ in range(len(queries))]
        self._tile = max(_TILE_VALUES // matrix.shape[1], 1)
        self.starts = range(0, len(matrix), self._tile * _TILES_AT_ONCE)
        self.scales = np.empty(len(matrix), np.float32)

    def run(self, starts: Iterable[int], stop: Event) -> None:
        queries, k = self._queries, self._k
        # A length summed in float32 adds half as much error again as the dot product has.
        errors = (scores.float32_error(2 * self._matrix.shape[1]),) * 3
        with np.errstate(all="ignore"):  # NaN marks what is no candidate.
            for start in starts:
                cosines = self._cosines(start)
                for query, (a, b, c) in enumerate(queries.slots.tolist()):
                    form, weights = int(queries.forms[query]), queries.weights[query].tolist()
                    own = cosines[a], cosines[b], cosines[c]
                    low, high = scores.bounds(form, weights, own, errors)
                    kept = np.flatnonzero(high >= self._thresholds[query])
                    self._thresholds[query] = max(self._thresholds[query], _kth(low[kept], k))
                    kept = kept[high[kept] >= self._thresholds[query]]
                    self._kept[query].append((start + kept, low[kept], high[kept]))

    def contenders(self, query: int) -> Ints:
        rows, low, high = map(np.concatenate, zip(*self._kept[query], strict=True))
        return np.asarray(rows[high >= _kth(low, self._k)])

    def _cosines(self, start: int) -> Floats:
        """A row for each probe. `vecdot`, unlike `matmul`, leaves BLAS's own threads asleep."""
        stop = min(start + self.starts.step, len(self._matrix))
        rows = np.asarray(self._matrix[start:stop])
        dots = np.empty((len(rows), len(self._probes)), rows.dtype)
        if stop <= len(self._known):
            np.vecdot(rows[:, None], self._probes, out=dots)
            scales = self._known[start:stop]
        else:
            squares = np.empty(len(rows), rows.dtype)
            for first in range(0, len(rows), self._tile):
                part = slice(first, first + self._tile)
                np.vecdot(rows[part], rows[part], out=squares[part])
                np.vecdot(rows[part, None], self._probes, out=dots[part])
            scales = self.scales[start:stop] = _scales(rows, squares)
        cosines: Floats = np.multiply(dots.T, scales, order="C")
        if len(extreme := np.flatnonzero(scales == 0)):
            cosines[:, extreme] = self._queries.probes @ unit(rows[extreme]).T
        return cosines


def _scales(rows: Floats, squares: Floats) -> Floats:
    """Inverse lengths. They are NaN for a row of zeros, and 0 for one that needs float64."""
    scales: Floats = 1 / np.sqrt(squares)
    odd = np.flatnonzero((squares < _SAFE_SQUARES[0]) | (squares > _SAFE_SQUARES[1]))
    scales[odd] = np.where(rows[odd].any(axis=1), 0, np.nan)
    return scales


def _folded(queries: Queries) -> Queries:
    """A lone linear query needs only one dot product: with the weighted mean of its probes."""
    size = np.abs(queries.weights).sum()
    if queries.forms.tolist() != [LINEAR] or size == 0:
        return queries
    mean = (queries.weights / size) @ queries.probes[queries.slots[0]]
    return Queries(mean, np.zeros((1, 3), int), np.array([[0, 0, size]]), queries.forms)


def _kth(values: Floats, k: int) -> float:
    return float(np.partition(values, -k)[-k]) if len(values) >= k else -math.inf


def _exact_scores(queries: Queries, query: int, matrix: Matrix, rows: Ints) -> Floats:
    form, weights = int(queries.forms[query]), queries.weights[query].tolist()
    a, b, c = probes = queries.probes[queries.slots[query]]
    exact = []
    for part in np.array_split(rows, 1 + len(rows) * matrix.shape[1] // 2**16):
        values = matrix[part].astype(np.float64)
        dots, squares = _in_order(values[:, None] * probes), _in_order(values * values)
        for own, square, row in zip(dots.tolist(), squares.tolist(), values, strict=True):
            exact.append(scores.exact(form, weights, own, square, row, (a, b, c)))
    return np.array(exact)


def _in_order(products: Floats) -> Floats:
    """Sum the last axis in the order that `PARTIAL_SUMS` describes."""
    sums = np.zeros((*products.shape[:-1], PARTIAL_SUMS))
    for column in range(0, products.shape[-1], PARTIAL_SUMS):
        piece = products[..., column : column + PARTIAL_SUMS]
        sums[..., : piece.shape[-1]] += piece
    while half := sums.shape[-1] // 2:
        sums = sums[..., :half] + sums[..., half:]
    return sums[..., 0]

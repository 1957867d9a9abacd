"""The best rows for a few queries, in plain NumPy, so that one question compiles nothing.

It follows the kernel's plan, of bounds and then exact scores, and gives the same bits. Nearly all
of its time goes in reading the matrix once.
"""

import math
from collections.abc import Iterable
from threading import Event

import numpy as np

from wordturn.search.cpu import scores
from wordturn.search.cpu.few_cosines import Cosines
from wordturn.search.cpu.scores import LINEAR, PARTIAL_SUMS
from wordturn.search.machine import Machine
from wordturn.search.queries import Partial, Queries
from wordturn.support.arrays import Floats, Ints
from wordturn.support.stacked import Matrix, blocks_of
from wordturn.vectors import Vectors

# The least and most numbers in a span of rows. A shorter one would not repay starting a thread.
_SPAN_VALUES = 2**23, 2**26
_SEED_ROWS = 4096

_Contenders = tuple[Ints, Floats, Floats]
"""Rows that may be among a query's best, with their lower and upper bounds."""


def nearest(vectors: Vectors, queries: Queries, k: int, machine: Machine) -> Partial:
    """Each query's k best rows, the best first."""
    matrix, places = vectors.matrix, np.flatnonzero(queries.defined)
    queries, found = queries.take(places), Partial.empty(len(queries), k)
    screened, spans = _folded(queries), _spans(matrix, machine.workers)
    cosines = Cosines(vectors, screened.probes)

    def search(indices: Iterable[int], stop: Event) -> list[list[_Contenders]]:
        own = map(spans.__getitem__, indices)
        with np.errstate(all="ignore"):  # NaN marks what is no candidate.
            return [_contenders(screened, cosines.of(rows, at), at, k) for at, rows in own]

    by_span = [span for share in machine.spread(search, range(len(spans))) for span in share]
    cosines.remember()
    for query, place in enumerate(places):
        rows, low, high = map(np.concatenate, zip(*(span[query] for span in by_span), strict=True))
        rows = rows[high >= _kth(low, k)]
        exact = _exact_scores(queries, query, matrix, rows)
        best = np.lexsort((rows, -exact))[:k]
        found.top_rows[place, : len(best)] = rows[best]
        found.top_scores[place, : len(best)] = exact[best]
    return found


def _spans(matrix: Matrix, workers: int) -> list[tuple[int, Floats]]:
    """Runs of rows, each with its first row's number."""
    least, most = (1 + values // matrix.shape[1] for values in _SPAN_VALUES)
    count = workers * math.ceil(len(matrix) / (workers * most))
    step = max(math.ceil(len(matrix) / count), least)
    return [
        (start + first, block[first : first + step])
        for start, block in blocks_of(matrix)
        for first in range(0, len(block), step)
    ]


def _contenders(queries: Queries, cosines: Floats, start: int, k: int) -> list[_Contenders]:
    # A length summed in float32 adds half as much error again as the dot product has.
    error = scores.float32_error(2 * queries.probes.shape[1])
    found: list[_Contenders] = []
    for form, weights, (a, b, c) in zip(queries.forms, queries.weights, queries.slots, strict=True):
        own = cosines[a], cosines[b], cosines[c]
        low, high = scores.bounds(form, weights.tolist(), own, (error, error, error))
        kept = np.flatnonzero(high >= _kth(low[:_SEED_ROWS], k))
        found.append((start + kept, low[kept], high[kept]))
    return found


def _folded(queries: Queries) -> Queries:
    """A lone linear query needs only one dot product: with the weighted mean of its probes."""
    size = np.abs(queries.weights).sum()
    if queries.forms.tolist() != [LINEAR] or size == 0:
        return queries
    mean = (queries.weights / size) @ queries.probes[queries.slots[0]]
    return Queries(mean, np.zeros((1, 3), int), np.array([[0, 0, size]]), queries.forms)


def _kth(values: Floats, k: int) -> float:
    """The k-th highest of the values that are not NaN."""
    values = values[~np.isnan(values)]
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

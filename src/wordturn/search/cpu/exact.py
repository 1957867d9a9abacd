"""Float64 scores, which settle whatever the bounds cannot."""

import math
from typing import Any

from numba import types

from wordturn.search.cpu import scores, simd
from wordturn.search.cpu.layout import Record, Records
from wordturn.search.cpu.scores import PARTIAL_SUMS
from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import compiled, inlined

_doubles = simd.filled(types.float64, PARTIAL_SUMS)
_load, _load_padded = simd.loader(PARTIAL_SUMS), simd.padded_loader(PARTIAL_SUMS)
_widen = simd.converter(types.float64)
_from_dots = inlined(scores.exact)


@compiled
def score_pairs(
    queries: Records,
    probes: Floats,
    block: Floats,
    start: int,
    owners: Ints,
    rows: Ints,
    cache: Records,
    out: Floats,
) -> None:
    """Score each row under its owner, if it lies in this block, which begins at row `start`."""
    for index, row in enumerate(rows):
        if start <= row < start + len(block):
            out[index] = score(queries[owners[index]], probes, block, start, row, cache)


@compiled
def dot_pairs(vectors: Floats, left: Ints, right: Ints, out: Floats) -> None:
    for index in range(len(out)):
        out[index] = dot(vectors, left[index], vectors, right[index])


@inlined
def score(
    query: Record, probes: Floats, rows: Floats, start: int, row: int, cache: Records
) -> float:
    """The score of one of `rows`, which begin at row `start`."""
    key, at = row * (len(probes) + 1), row - start
    dots = (
        _cached_dot(cache, key + query.a, rows, at, probes, query.a),
        _cached_dot(cache, key + query.b, rows, at, probes, query.b),
        _cached_dot(cache, key + query.c, rows, at, probes, query.c),
    )
    squares = _cached_dot(cache, key + len(probes), rows, at, rows, at)
    own_probes = probes[query.a], probes[query.b], probes[query.c]
    weights = query.w0, query.w1, query.w2
    return _from_dots(query.form, weights, dots, squares, rows[at], own_probes)


@inlined
def inverse_length(rows: Floats, row: int) -> float:
    """NaN for what is no candidate: a row without a direction, or one past the end."""
    squares = dot(rows, row, rows, row) if row < len(rows) else 0.0
    return 1 / math.sqrt(squares) if 0 < squares < math.inf else math.nan


@inlined
def _piece(matrix: Floats, row: int, column: int) -> Any:
    """A float64 lane for each partial sum, from `column` on. Zeros follow the row's end."""
    if column + PARTIAL_SUMS <= matrix.shape[1]:
        return _widen(_load(matrix, row, column))
    return _widen(_load_padded(matrix, row, column))


@inlined
def dot(left: Floats, i: int, right: Floats, j: int) -> float:
    sums, whole = _doubles(0.0), left.shape[1] - left.shape[1] % PARTIAL_SUMS
    for column in range(0, whole, PARTIAL_SUMS):
        sums = sums + _widen(_load(left, i, column)) * _widen(_load(right, j, column))
    return float(simd.total(sums + _piece(left, i, whole) * _piece(right, j, whole)))


@inlined
def _cached_dot(cache: Records, key: int, left: Floats, i: int, right: Floats, j: int) -> float:
    entry = cache[(key * 2654435761 >> 16) & (len(cache) - 1)]  # Knuth's multiplicative hash.
    if entry.key != key:
        entry.key, entry.dot = key, dot(left, i, right, j)
    return float(entry.dot)

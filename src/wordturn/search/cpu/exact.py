"""Float64 scores, which settle whatever the bounds cannot."""

import math
from typing import Any

import numpy as np
from numba import extending, types

from wordturn.search.cpu import scores, simd
from wordturn.search.cpu.layout import Record, Records
from wordturn.search.cpu.scores import PARTIAL_SUMS
from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import compiled, inlined

_doubles = simd.filled(types.float64, PARTIAL_SUMS)
_load = simd.loader(PARTIAL_SUMS)
_load_padded = simd.padded_loader(PARTIAL_SUMS)
_widen = simd.converter(types.float64)
_score_from_dots = inlined(scores.exact)


def form_of(query: Record) -> int | None:
    """A query's score form, or None if its record has none because all the queries are linear.

    Numba skips the branches that an argument of None rules out, so a scan of linear queries
    compiles no other form. That halves the wait before a first answer.
    """
    raise NotImplementedError("Only compiled code can call this.")


@extending.overload(form_of)
def _form_of(query):  # type: ignore[no-untyped-def]
    if "form" in query.fields:
        return lambda query: query.form
    return lambda query: None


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
    for index in range(len(rows)):
        row = rows[index]
        if start <= row < start + len(block):
            scale = inverse_length(block, row - start)
            out[index] = score(queries[owners[index]], probes, block, start, row, scale, cache)


@compiled
def dot_pairs(vectors: Floats, left: Ints, right: Ints, out: Floats) -> None:
    for index in range(len(out)):
        out[index] = dot(vectors, left[index], vectors, right[index])


@inlined
def score(
    query: Record, probes: Floats, rows: Floats, start: int, row: int, scale: float, cache: Records
) -> float:
    """The score of one of `rows`, which begin at row `start`. `scale` is its inverse length."""
    key = row * len(probes)
    at = row - start
    dots = (
        _cached_dot(cache, key + query.a, rows, at, probes, query.a),
        _cached_dot(cache, key + query.b, rows, at, probes, query.b),
        _cached_dot(cache, key + query.c, rows, at, probes, query.c),
    )
    own_probes = probes[query.a], probes[query.b], probes[query.c]
    weights = query.w0, query.w1, query.w2
    return _score_from_dots(form_of(query), weights, dots, scale, rows[at], own_probes)


@inlined
def inverse_length(rows: Floats, row: int) -> float:
    """NaN for a row without a direction, which is no candidate."""
    squares = dot(rows, row, rows, row)
    return 1 / math.sqrt(squares) if 0 < squares < math.inf else math.nan


@inlined
def dot(left: Floats, i: int, right: Floats, j: int | np.int64) -> Any:
    """A float64 dot product of two rows, added in the order that `PARTIAL_SUMS` describes.

    Callers make `j` an int64, since numba would compile this again for each type or constant.
    """
    sums = _doubles(0.0)
    column = 0
    while column + PARTIAL_SUMS <= left.shape[1]:
        sums = sums + _widen(_load(left, i, column)) * _widen(_load(right, j, column))
        column += PARTIAL_SUMS
    last = _widen(_load_padded(left, i, column)) * _widen(_load_padded(right, j, column))
    return simd.total(sums + last)


@inlined
def _cached_dot(
    cache: Records, key: int, rows: Floats, row: int, probes: Floats, probe: int
) -> Any:
    entry = cache[(key * 2654435761 >> 16) & (len(cache) - 1)]  # Knuth's multiplicative hash.
    if entry.key != key:
        entry.key = key
        entry.dot = dot(rows, row, probes, np.int64(probe))
    return entry.dot

"""The top lists, which all threads share. Each is a binary heap with its worst entry first."""

from typing import Any

import numpy as np
from numba import types

from wordturn.search.cpu import simd
from wordturn.search.queries import NO_ROW, Partial
from wordturn.support.arrays import Ints
from wordturn.support.jit import compiled, inlined


@inlined
def beats(score: float, row: int, other_score: float, other_row: int) -> bool:
    return (score > other_score) | ((score == other_score) & (row < other_row))


@inlined
def prefetch(found: Partial, query: int) -> None:
    """Fetch the start of a top list while the exact score to offer it is computed."""
    for place in (0, 8, 12):
        simd.prefetch(found.top_scores, query, place)
        simd.prefetch(found.top_rows, query, place)


@inlined
def offer(found: Partial, query: int, score: float, row: int, locks: Ints) -> float:
    """Put a candidate in a query's top list if it belongs there, and return the worst score."""
    while _exchange(locks[query:], 1):
        pass
    _keep_if_better(found, query, score, row)
    worst: float = found.top_scores[query, 0]
    _exchange(locks[query:], 0)
    return worst


@compiled
def merge(into: Partial, other: Partial) -> None:
    for query in range(len(into.ahead)):
        into.ahead[query] += other.ahead[query]
        for place in range(other.top_rows.shape[1]):
            score, row = other.top_scores[query, place], other.top_rows[query, place]
            if row != NO_ROW:
                _keep_if_better(into, query, score, row)


@compiled
def sort(found: Partial, first: int, stop: int) -> None:
    """Turn these queries' heaps into lists with the best entry first."""
    scores, rows = found.top_scores, found.top_rows
    for query in range(first, min(stop, len(rows))):
        for last in range(rows.shape[1] - 1, 0, -1):
            score, row = scores[query, last], rows[query, last]
            scores[query, last], rows[query, last] = scores[query, 0], rows[query, 0]
            _replace_worst(found, query, last, score, row)


@inlined
def _keep_if_better(found: Partial, query: int, score: float, row: int) -> None:
    if beats(score, row, found.top_scores[query, 0], found.top_rows[query, 0]):
        _replace_worst(found, query, found.top_rows.shape[1], score, row)


@inlined
def _replace_worst(found: Partial, query: int, size: int, score: float, row: int) -> None:
    # Unsigned places spare numba's test for a negative index.
    scores, rows, place = found.top_scores[query], found.top_rows[query], np.uint32(0)
    while 2 * place + 1 < size:
        left = np.uint32(2 * place + 1)
        right = np.uint32(left + (left + 1 < size))
        child = right if beats(scores[left], rows[left], scores[right], rows[right]) else left
        if not beats(score, row, scores[child], rows[child]):
            break
        scores[place], rows[place], place = scores[child], rows[child], child
    scores[place], rows[place] = score, row


@simd.intrinsic
def _exchange(_: Any, array: Any, value: Any) -> Any:
    """Atomically set `array[0]`, an int8, and return what it was."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = context.make_array(array)(context, builder, values[0]).data
        return builder.atomic_rmw("xchg", address, values[1], "acq_rel")

    return types.int8(array, types.int8), generate

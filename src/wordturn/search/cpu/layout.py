"""Queries and a tile of candidates, in the array types that the kernel is compiled for."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordturn.search.queries import Problem, Queries
from wordturn.support.arrays import Floats, Ints

BLOCK = 32
"""The candidates in a block, which is screened as one, and then bounded with a lane for each."""
BLOCKS = 64
"""The most blocks in a tile, so that each has a bit in one integer."""

Records = NDArray[np.void]
Record = Any

_QUERY = np.dtype(
    [
        *[(slot, np.uint32) for slot in "abc"],
        ("form", np.int32),
        *[(weight, np.float64) for weight in ("w0", "w1", "w2")],
        ("target_score", np.float64),
        ("threshold", np.float64),  # A lower bound on the k-th best score, raised by the scan.
        ("target_row", np.int32),
        ("place", np.uint32),  # Where the query stands in the problem and in its results.
    ]
)


class Job(NamedTuple):
    """What all the threads of a scan share."""

    queries: Records
    probes: Floats
    locks: Ints
    """For each place, 1 while a thread changes its top list."""


class Tile(NamedTuple):
    """The approximate cosines of a run of candidates. Each array has a row for each probe."""

    cosines: Floats
    """Float32, with a column for each candidate, and NaN where there is none."""
    error: float
    """No cosine is farther than this from the true one."""
    middles: Floats
    """A column for each block."""
    radii: Floats
    """None of a block's true cosines is farther than this from its middle."""


def as_records(queries: Queries) -> Records:
    records = np.zeros(len(queries), _QUERY)
    records["a"], records["b"], records["c"] = queries.slots.T
    records["w0"], records["w1"], records["w2"] = queries.weights.T
    records["form"] = queries.forms
    return records


def lay_out(problem: Problem) -> Job:
    order = _cache_friendly_order(problem.queries)
    queries = problem.queries.take(order)
    records = as_records(queries)
    records["place"], records["threshold"] = order, -np.inf
    records["target_score"] = problem.target_scores[order]
    records["target_row"] = problem.target_rows[order]
    probes = np.ascontiguousarray(queries.probes, np.float64)
    return Job(records, probes, np.zeros(len(problem.queries), np.int8))


def empty_cache(bits: int) -> Records:
    """A direct-mapped cache of exact dot products, since related queries want the same ones."""
    return np.full(2**bits, np.array((-1, 0), [("key", np.int64), ("dot", np.float64)]))


def aligned(rows: int, columns: int, kind: type[np.generic]) -> Any:
    """A matrix of zeros that starts on a cache line, so that no load straddles two."""
    size = rows * columns * np.dtype(kind).itemsize
    spare = np.zeros(size + 64, np.uint8)
    return spare[-spare.ctypes.data % 64 :][:size].view(kind).reshape(rows, columns)


def _cache_friendly_order(queries: Queries) -> Ints:
    """The defined queries. Those with the same probes meet, and categories stay together."""
    # If the key overflows, unrelated queries meet, which is harmless.
    keys = queries.slots.astype(np.int64) @ np.array([2**42, 2**21, 1])
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first[group], kind="stable")
    return order[queries.defined[order]]

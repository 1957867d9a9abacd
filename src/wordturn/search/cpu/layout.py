"""Queries and a tile of candidates, in the array types that the kernel is compiled for."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordturn.search.queries import Form, Problem, Queries
from wordturn.support.arrays import Floats, Ints

BLOCK = 32
"""The candidates in a block, which is screened as one, and then bounded with a lane for each."""
BLOCKS = 64
"""The most blocks in a tile, so that each has a bit in one integer."""
PROBE = -1
"""The kind of a source of extremes that is no step."""
_USES_OF_A_STEP = 16  # With fewer, a step's extremes cost more than they save.
_NARROW = 0.5  # With a lower mean cosine, taking away the mean makes some vectors longer.

Records = NDArray[np.void]
Record = Any

_QUERY = np.dtype(
    [
        *[(slot, np.uint32) for slot in "abc"],
        ("form", np.int32),
        *[(weight, np.float64) for weight in ("w0", "w1", "w2")],
        ("base", np.float64),  # The part of a linear score that comes from `Tile.shift`.
        ("target_score", np.float64),
        ("threshold", np.float64),  # A lower bound on the k-th best score, raised by the scan.
        ("target_row", np.int32),
        ("place", np.uint32),  # Where the query stands in the problem and in its results.
        ("needs", np.uint32),  # How many of the job's sources it and earlier queries use.
        # A linear query's screen is a weighted sum of three rows of `Tile.extremes`. A ratio's is
        # a product of the last two, if it has a step.
        *[(row, np.uint32) for row in ("e0", "e1", "e2")],
        *[(weight, np.float32) for weight in ("v0", "v1", "v2")],
    ]
)


class Job(NamedTuple):
    """What all the threads of a scan share."""

    queries: Records
    probes: Floats
    centre: Floats
    shift: float
    """The centre's squared length."""
    sources: Ints
    """What has extremes, in order of first use: its row of them, two probes and a kind. It is a
    `PROBE`, or a *step* from a to b that many queries of one form share."""
    locks: Ints
    """For each place, 1 while a thread changes its top list."""


class Tile(NamedTuple):
    """The approximate cosines of a run of candidates."""

    cosines: Floats
    """Float32, a row for each probe and a column for each candidate. NaN marks no candidate."""
    shift: float
    """What has been taken from every cosine, and from the probes' extremes."""
    error: float
    """No cosine is farther than this from the true one."""
    extremes: Floats
    """Rows 2i and 2i + 1 are above and below the true cosines of probe i, with a column for each
    block. Then each step has a row, which is above B − A or, for ratios, (1 + B) / (1 + A)."""
    known: Ints
    """One number: how many of the job's sources have their extremes so far."""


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
    centre = _centre_of(probes)
    shift = float(np.vdot(centre, centre))
    records["base"] = (queries.forms == Form.LINEAR) * (queries.weights @ np.full(3, shift))
    sources = _plan_screens(records, queries)
    return Job(records, probes, centre, shift, sources, np.zeros(len(problem.queries), np.int8))


def empty_cache(bits: int) -> Records:
    """A direct-mapped cache of exact dot products, since related queries want the same ones."""
    return np.full(2**bits, np.array((-1, 0), [("key", np.int64), ("dot", np.float64)]))


def aligned(rows: int, columns: int, kind: type[np.generic]) -> Any:
    """A matrix of zeros that starts on a cache line, so that no load straddles two."""
    size = rows * columns * np.dtype(kind).itemsize
    spare = np.zeros(size + 64, np.uint8)
    return spare[-spare.ctypes.data % 64 :][:size].view(kind).reshape(rows, columns)


def _centre_of(probes: Floats) -> Floats:
    """The probes' mean, or zero if they are spread out, with shape (1, d)."""
    mean: Floats = probes.mean(axis=0, keepdims=True)
    return mean if np.vdot(mean, mean) > _NARROW else np.zeros_like(mean)


def _plan_screens(records: Records, queries: Queries) -> Ints:
    """Fill in each query's screen, and return the sources of their extremes.

    A and B rise and fall together, so separate bounds on them are loose where their weights nearly
    cancel. Then w0·A + w1·B is bounded as (w0 + w1)·A + w1·(B − A).
    """
    (a, b, c), (w0, w1, w2), probes = queries.slots.T, queries.weights.T, len(queries.probes)
    cancels = (queries.forms == Form.LINEAR) & (2 * np.abs(w0 + w1) < w1)
    ratio, sizes = queries.forms == Form.RATIO, (probes, probes, len(Form))
    keys = np.where(cancels | ratio, np.ravel_multi_index((a, b, queries.forms), sizes), -1)
    keys, key_of, uses = np.unique(keys, return_inverse=True, return_counts=True)
    shared = (keys >= 0) & (uses >= _USES_OF_A_STEP)
    stepped, step = shared[key_of], (np.cumsum(shared) - 1)[key_of]
    for index, (slot, weight) in enumerate([(a, w0 + stepped * w1), (b, w1), (c, w2)]):
        records[f"e{index}"], records[f"v{index}"] = 2 * slot + ((weight < 0) & ~ratio), weight
    records["e1"][stepped], records["v1"][ratio] = 2 * probes + step[stepped], stepped[ratio]

    each, steps = np.arange(probes), np.unravel_index(keys[shared], sizes)
    plain = np.column_stack([2 * each, each, each, np.full(probes, PROBE)])
    sources = np.vstack([plain, np.column_stack([2 * probes + np.arange(shared.sum()), *steps])])
    first_use, turns = np.full(len(sources), len(queries)), np.arange(len(queries))
    for used in (a, b, c, np.where(stepped, probes + step, a)):
        np.minimum.at(first_use, used, turns)
    records["needs"] = np.cumsum(np.bincount(first_use, minlength=len(queries)))
    return sources[np.argsort(first_use, kind="stable")]


def _cache_friendly_order(queries: Queries) -> Ints:
    """The defined queries. Those with the same probes meet, and categories stay together."""
    # If the key overflows, unrelated queries meet, which is harmless.
    keys = queries.slots.astype(np.int64) @ np.array([2**42, 2**21, 1])
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first[group], kind="stable")
    return order[queries.defined[order]]

"""Queries and a tile of candidates, in the array types that the kernel is compiled for."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordturn.search.queries import Form, Problem, Queries
from wordturn.support.arrays import Bools, Floats, Ints, read_only

BLOCK = 32
"""The candidates in a block, which is screened as one, and then bounded with a lane for each."""
BLOCKS = 64
"""The most blocks in a tile, so that each has a bit in one integer."""
BATCH = 64
"""The queries that are screened in one go, which have a bit each as well."""
PROBE = -1
"""The kind of a source of extremes that is no step."""
_USES_OF_A_STEP = 16  # With fewer, a step's extremes cost more than they save.
_NARROW = 0.5  # With a lower mean cosine, taking away the mean makes some vectors longer.

Records = NDArray[np.void]
Record = Any

_FIELDS = [
    # The query's three probes, and their weights.
    ("a", np.uint32),
    ("b", np.uint32),
    ("c", np.uint32),
    ("place", np.uint32),  # Where the query stands in the problem and in its results.
    ("w0", np.float64),
    ("w1", np.float64),
    ("w2", np.float64),
    ("size", np.float64),  # |w0| + |w1| + |w2| for a linear score, and otherwise 0.
    ("base", np.float64),  # The part of a linear score that comes from `Tile.shift`.
    ("threshold", np.float64),  # A lower bound on the k-th best score, raised by the scan.
    ("target_score", np.float64),
    ("target_row", np.int32),
    ("vacancies", np.uint32),  # How many places of its top list are still empty.
    ("needs", np.uint32),  # How many of the job's sources it and earlier queries use.
    # Three rows of `Tile.extremes`, and their weights in a linear query's screen. The screen of a
    # ratio that has a step is a product of the last two rows.
    ("e0", np.uint32),
    ("e1", np.uint32),
    ("e2", np.uint32),
    ("v0", np.float32),
    ("v1", np.float32),
    ("v2", np.float32),
    ("has_step", np.uint32),
]
_LINEAR_QUERY = np.dtype(_FIELDS)
# The form comes first. Were it last, numba would take this for a kind of linear query.
_ANY_QUERY = np.dtype([("form", np.int32), *_FIELDS], align=True)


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
    scales: Floats
    """Each candidate's inverse length, in float64."""
    extremes: Floats
    """Rows 2i and 2i + 1 are above and below the true cosines of probe i, with a column for each
    block. Then each step has a row, which is above B − A or, for ratios, (1 + B) / (1 + A)."""
    known: Ints
    """One number: how many of the job's sources have their extremes so far."""
    passed: Ints
    """For each query of a batch, the blocks that may reach its threshold, and its target."""


def as_records(queries: Queries) -> Records:
    if queries.are_linear:
        records = np.zeros(len(queries), _LINEAR_QUERY)
    else:
        records = np.zeros(len(queries), _ANY_QUERY)
        records["form"] = queries.forms
    records["a"], records["b"], records["c"] = queries.slots.T
    records["w0"], records["w1"], records["w2"] = queries.weights.T
    return records


def lay_out(problem: Problem) -> Job:
    order = _cache_friendly_order(problem.queries)
    queries = problem.queries.take(order)
    records = as_records(queries)
    records["place"] = order
    records["threshold"] = -np.inf
    records["vacancies"] = problem.k
    records["target_score"] = problem.target_scores[order]
    records["target_row"] = problem.target_rows[order]
    probes = read_only(np.ascontiguousarray(queries.probes, np.float64))
    centre = _centre_of(probes)
    shift = float(np.vdot(centre, centre))
    linear = queries.forms == Form.LINEAR
    records["base"] = np.where(linear, queries.weights @ np.full(3, shift), 0)
    records["size"] = np.where(linear, np.abs(queries.weights) @ np.ones(3), 0)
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
    return read_only(mean if np.vdot(mean, mean) > _NARROW else np.zeros_like(mean))


def _plan_screens(records: Records, queries: Queries) -> Ints:
    """Fill in each query's screen, and return the sources of their extremes.

    A and B rise and fall together, so separate bounds on them are loose where their weights nearly
    cancel. Then w0·A + w1·B is bounded as (w0 + w1)·A + w1·(B − A).
    """
    a, b, c = queries.slots.T
    w0, w1, w2 = queries.weights.T
    probes = len(queries.probes)
    is_ratio = queries.forms == Form.RATIO
    cancels = (queries.forms == Form.LINEAR) & (2 * np.abs(w0 + w1) < w1)
    steps, step_of, has_step = _shared_steps(queries, cancels | is_ratio)

    weights = np.where(has_step, w0 + w1, w0), w1, w2
    for index, (probe, weight) in enumerate(zip((a, b, c), weights, strict=True)):
        wants_lowest = (weight < 0) & ~is_ratio
        records[f"e{index}"] = np.where(wants_lowest, 2 * probe + 1, 2 * probe)
        records[f"v{index}"] = weight
    records["e1"] = np.where(has_step, 2 * probes + step_of, records["e1"])
    records["has_step"] = has_step

    each = np.arange(probes)
    of_probes = np.column_stack([2 * each, each, each, np.full(probes, PROBE)])
    of_steps = np.column_stack([2 * probes + np.arange(len(steps)), steps])
    sources = np.vstack([of_probes, of_steps])
    first_use = np.full(len(sources), len(queries))
    for used in (a, b, c, np.where(has_step, probes + step_of, a)):
        np.minimum.at(first_use, used, np.arange(len(queries)))
    records["needs"] = np.cumsum(np.bincount(first_use, minlength=len(queries)))
    return sources[np.argsort(first_use, kind="stable")]


def _shared_steps(queries: Queries, wanted: Bools) -> tuple[Ints, Ints, Bools]:
    """The steps (a, b, form) that many of the wanted queries share.

    Also returns each query's place among them, and whether it has one.
    """
    a, b, _ = queries.slots.T
    sizes = len(queries.probes), len(queries.probes), len(Form)
    keys = np.where(wanted, np.ravel_multi_index((a, b, queries.forms), sizes), -1)
    keys, key_of, uses = np.unique(keys, return_inverse=True, return_counts=True)
    shared = (keys >= 0) & (uses >= _USES_OF_A_STEP)
    steps = np.column_stack(np.unravel_index(keys[shared], sizes))
    return steps, (np.cumsum(shared) - 1)[key_of], shared[key_of]


def _cache_friendly_order(queries: Queries) -> Ints:
    """The defined queries. Those with the same probes meet, and categories stay together."""
    # If the key overflows, unrelated queries meet, which is harmless.
    keys = queries.slots.astype(np.int64) @ np.array([2**42, 2**21, 1])
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first[group], kind="stable")
    return order[queries.defined[order]]

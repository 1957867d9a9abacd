"""A problem and a tile of candidates, in the array types that the kernel is compiled for."""

from typing import NamedTuple

import numpy as np

from wordturn.search.queries import Problem
from wordturn.support.arrays import Floats, Ints

COARSE_UNIT = 32000.0
"""A cosine of 1 as an int16, with room left for its error."""


class Job(NamedTuple):
    """A `Problem`, and the terms that the screen derives from it."""

    probes: Floats
    slots: Ints
    weights: Floats
    forms: Ints
    target_scores: Floats
    target_rows: Ints
    thresholds: Floats
    """The kernel raises these as it finds better candidates."""
    coarse_weights: Ints
    """Int16 weights, as large as they can be without overflowing a sum."""
    coarse_scales: Floats
    """What a score of 1 comes to with those weights."""
    error: float
    """A bound on the error of a float32 cosine."""


class Tile(NamedTuple):
    """One thread's working memory for a run of candidates."""

    cosines: Floats
    """Float32, a row for each probe and a column for each candidate."""
    coarse: Ints
    """The same in int16."""
    candidates: Ints
    """For each block of columns, a bit mask of those that hold a usable word."""
    unsure: Ints


def lay_out(problem: Problem) -> Job:
    queries = problem.queries
    sizes = np.abs(queries.weights)
    factors = 32767 / np.maximum(sizes.max(axis=1), sizes.sum(axis=1) / 2).clip(1e-30)
    return Job(
        np.ascontiguousarray(queries.probes, np.float64),
        np.ascontiguousarray(queries.slots, np.uint32),
        np.ascontiguousarray(queries.weights, np.float64),
        np.ascontiguousarray(queries.forms, np.int8),
        problem.target_scores,
        problem.target_rows,
        problem.thresholds,
        np.rint(queries.weights * factors[:, None]).astype(np.int16),
        factors * COARSE_UNIT / 2**16,
        # Summing d float32 products in any order errs by at most d·u / (1 − d·u), with u = 2⁻²⁴,
        # and rounding the inputs by 2u. The other 14u cover the float32 arithmetic of the bounds.
        error=1.01 * (queries.probes.shape[1] + 16) * 2.0**-24,
    )

"""The kernel's central claim: low ≤ exact ≤ high, for every score form."""

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordturn.search import Form, Queries, Sets
from wordturn.search.cpu import bounds, simd, tiles
from wordturn.search.cpu.layout import lay_out
from wordturn.search.queries import Problem
from wordturn.support.arrays import read_only
from wordturn.support.jit import compiled

ROWS, COUNT = 4 * simd.WIDTH, 40


@compiled
def fill_bounds(job, cosines, low, high):
    for query in range(len(low)):
        for column in range(0, ROWS, simd.WIDTH):
            below, above = bounds.bounds(bounds.unpack(job, query), cosines, column)
            for index in range(simd.WIDTH):
                low[query, column + index] = simd.lane(below, index)
                high[query, column + index] = simd.lane(above, index)


def awkward_rows(rng, probes):
    """Random rows, and rows on or ever nearer to a probe or its opposite, at any length."""
    centres = probes[rng.integers(len(probes), size=ROWS)] * rng.choice([-1, 1], (ROWS, 1))
    distances = rng.choice([0, *10.0 ** np.arange(-8, 2)], (ROWS, 1))
    rows = centres + distances * rng.normal(size=centres.shape)
    return read_only((rows * 10 ** rng.uniform(-20, 20, (ROWS, 1))).astype(np.float32))


def weights_for(form, rng, a, b, c):
    weights = rng.normal(size=(COUNT, 3)) * 10 ** rng.uniform(-3, 2, (COUNT, 1))
    if form == Form.RATIO:
        weights[:, 0] = 10 ** rng.uniform(-12, 0, COUNT)
    if form == Form.DIRECTION:
        weights[:, 0] = 1 / np.linalg.norm(b - a, axis=1).clip(1e-4)
        weights[:, 1] = np.vecdot(b - a, c)
    return weights


@pytest.mark.parametrize("form", Form)
@settings(max_examples=60)
@given(
    seed=st.integers(0, 2**32),
    dimensions=st.sampled_from([2, 3, 17, 300]),
    crowding=st.sampled_from([0, 1, 1000]),
)
def test_the_bounds_hold_the_exact_score(form, seed, dimensions, crowding):
    rng = np.random.default_rng(seed)
    probes = oracle.unit(crowding + rng.normal(size=(6, dimensions)))
    matrix, slots = awkward_rows(rng, probes), rng.integers(6, size=(COUNT, 3))
    weights = weights_for(form, rng, *probes[slots.T])
    queries, zeros = Queries(probes, slots, weights, np.full(COUNT, form)), np.zeros(COUNT)
    problem = Problem(queries, zeros, zeros.astype(int), zeros, 1)

    every_row = Sets.from_table(np.tile(np.arange(ROWS), (COUNT, 1)))
    exact = tiles.exact_scores(problem, matrix, every_row).reshape(COUNT, ROWS)
    job, (low, high) = lay_out(problem), np.empty((2, COUNT, ROWS))
    fill_bounds(job, tiles._Tiles(job, ROWS).of(matrix).cosines, low, high)
    assert (low <= exact).all()
    assert (exact <= high).all()

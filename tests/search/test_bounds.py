"""The kernel's central claim: low ≤ exact ≤ high, for every score form."""

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordturn.search import Form, Machine, Queries, Sets
from wordturn.search.cpu import product, screen, simd, tiles
from wordturn.search.cpu.exact import form_of
from wordturn.search.cpu.layout import BLOCK, lay_out
from wordturn.search.queries import Problem
from wordturn.support.arrays import read_only
from wordturn.support.jit import compiled

ROWS, COUNT = 8 * BLOCK, 32
PRECISIONS = [np.int16, np.float32, np.float64]


@compiled
def fill_bounds(queries, sources, tile, low, high, screened):
    known = np.int64(0)
    for index, query in enumerate(queries):
        screen.find_extremes(tile, sources, known, np.int64(query.needs))
        known, room = query.needs, screen.margin(query, tile)
        for row in range(ROWS):
            block, lane = divmod(row, BLOCK)
            below, above = screen.bounds(form_of(query), query, tile, block * BLOCK)
            low[index, row] = query.base + simd.lane(below, lane) - room
            high[index, row] = query.base + simd.lane(above, lane) + room
            highest = simd.lane(screen.block_highs(form_of(query), query, tile), block)
            screened[index, row] = query.base + highest + room


def job_and_tile(queries, matrix, precision):
    zeros = np.zeros(len(queries), int)
    job = lay_out(Problem(queries, zeros, zeros, zeros[:0], 1))
    return job, product.Product(product.Probes(job), ROWS).tile(read_only(matrix), precision)


def tile_of(probes, matrix, precision):
    return job_and_tile(Queries.toward(probes), matrix, precision)[1]


def awkward_rows(rng, probes, in_a_cone):
    """Random rows, and rows on or ever nearer to a probe or its opposite, at any length."""
    centres = probes[rng.integers(len(probes), size=ROWS)] * rng.choice([-1, 1], (ROWS, 1))
    distances = rng.choice([0, *10.0 ** np.arange(-8, 2)], (ROWS, 1))
    if in_a_cone:
        centres, distances = abs(centres), distances * min(probes.std(axis=0).mean(), 1) / 10
    # A block of alike rows has narrow bounds, which a fault would break.
    centres[:BLOCK], distances[:BLOCK] = centres[0], distances[0]
    rows = centres + distances * rng.normal(size=centres.shape)
    return read_only((rows * 10 ** rng.uniform(-20, 20, (ROWS, 1))).astype(np.float32))


def weights_for(form, rng, a, b, c):
    weights = rng.normal(size=(COUNT, 3)) * 10 ** rng.uniform(-3, 2, (COUNT, 1))
    weights[:20, 1] = abs(weights[:20, 1])
    weights[:20, 0] = -weights[:20, 1] * rng.uniform(0.6, 1.4, 20)
    if form == Form.RATIO:
        weights[:, 0] = 10 ** rng.uniform(-12, 0, COUNT)
    if form == Form.DIRECTION:
        weights[:, 0] = 1 / np.linalg.norm(b - a, axis=1).clip(1e-4)
        weights[:, 1] = np.vecdot(b - a, c)
    return weights


@pytest.mark.parametrize("form", Form)
@settings(max_examples=150)
@given(
    precision=st.sampled_from(PRECISIONS),
    seed=st.integers(0, 2**32),
    dimensions=st.sampled_from([2, 3, 17, 300]),
    crowding=st.sampled_from([0, 1, 3, 70, 1000, 1e6]),
    in_a_cone=st.booleans(),
)
def test_the_bounds_hold_the_exact_score(form, precision, seed, dimensions, crowding, in_a_cone):
    rng = np.random.default_rng(seed)
    probes = oracle.unit(crowding + rng.normal(size=(6, dimensions)))
    matrix, slots = awkward_rows(rng, probes, in_a_cone), rng.integers(6, size=(COUNT, 3))
    slots[:20, :2] = slots[0, :2]  # These share a step.
    weights = weights_for(form, rng, *probes[slots.T])
    queries = Queries(probes, slots, weights, np.full(COUNT, form))

    every_row = Sets.from_table(np.tile(np.arange(ROWS), (COUNT, 1)))
    exact = tiles.exact_scores(queries, matrix, every_row, Machine(1)).reshape(COUNT, ROWS)
    job, tile = job_and_tile(queries, matrix, precision)
    assert len(job.sources) - len(job.probes) == (form in (Form.LINEAR, Form.RATIO))
    low, high, screened = np.empty((3, COUNT, ROWS))
    fill_bounds(job.queries, job.sources, tile, low, high, screened)
    exact = exact[job.queries["place"]]
    assert (low <= exact).all()
    assert (exact <= high).all()
    assert (exact <= screened).all()


@pytest.mark.parametrize("dimensions", [1, 2, 15, 16, 33, 4096])
@pytest.mark.parametrize("precision", PRECISIONS)
def test_each_product_is_within_its_error(precision, dimensions):
    rng = np.random.default_rng(dimensions)
    matrix = rng.normal(size=(ROWS - 5, dimensions)).astype(np.float32)
    matrix[0], matrix[1], matrix[2], matrix[3] = 1, -1, np.eye(1, dimensions), 0
    probes = oracle.unit(matrix[[0, 1, 2, 4, 5, 6, 7]])
    tile = tile_of(probes, matrix, precision)
    expected = np.pad(probes @ oracle.unit(matrix).T, [(0, 0), (0, 5)], constant_values=np.nan)
    cosines = tile.cosines[:7].astype(float) + tile.shift
    np.testing.assert_allclose(cosines, expected, rtol=0, atol=tile.error)
    assert tile.error < 2e-3


@pytest.mark.parametrize("precision", PRECISIONS)
def test_the_error_shrinks_with_the_cone_that_the_vectors_lie_in(precision):
    spread = np.random.default_rng(0).normal(size=(ROWS, 300))
    errors = []
    for matrix in (spread, spread + 70):
        tile = tile_of(oracle.unit(matrix[:20]), matrix, precision)
        expected = oracle.unit(matrix[:20]) @ oracle.unit(matrix).T - tile.shift
        assert abs(tile.cosines[:20] - expected).max() <= tile.error
        errors.append(tile.error)
    assert errors[1] < errors[0] / 1000


def test_the_int16_bound_is_nearly_reached_when_all_rounding_goes_one_way():
    # Each coordinate of this unit vector is 5,938.6 in int16's scale, and is rounded up.
    matrix = np.ones((1, 60), np.float32)
    tile = tile_of(oracle.unit(np.vstack([matrix, -matrix])), matrix, np.int16)
    assert 0.9 * tile.error < abs(tile.cosines[0, 0] - 1) <= tile.error

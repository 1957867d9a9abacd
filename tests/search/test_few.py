"""The NumPy search for a few queries, against the compiled scan and brute force."""

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wordturn as wt
from wordturn.search import Form, Machine, Queries, Sets, nearest_rows, rank_answers
from wordturn.search.cpu import few, few_cosines, one_pass
from wordturn.support.stacked import Stacked


@pytest.fixture(scope="module", autouse=True, params=["numpy", "compiled"])
def small_spans(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(few, "_SPAN_VALUES", (100, 3000))
        patch.setattr(few, "_SEED_ROWS", 40)
        patch.setattr(few_cosines, "_TILE_VALUES", 400)
        patch.setattr(few_cosines, "_LEAST_TILE_ROWS", 1)
        if request.param == "compiled":
            patch.setattr(few_cosines, "_how_to_measure", lambda values: one_pass.measure)
        yield


def nearest_words(vectors, direction, k=5):
    return [word for word, _ in wt.nearest(vectors, direction, k)]


def by_brute_force(matrix, direction, k=5):
    return [f"w{row}" for row in oracle.ranking(oracle.unit(matrix) @ direction)[:k]]


@settings(max_examples=40)
@given(
    seed=st.integers(0, 2**32),
    dimensions=st.sampled_from([2, 16, 35]),
    forms=st.lists(st.sampled_from(Form), min_size=1, max_size=3),
    k=st.sampled_from([1, 10, 600]),
    dtype=st.sampled_from([np.float32, np.float64]),
    threads=st.integers(1, 3),
    stacked=st.booleans(),
)
def test_it_gives_the_bits_of_the_compiled_scan(
    seed, dimensions, forms, k, dtype, threads, stacked
):
    rng, count = np.random.default_rng(seed), len(forms)
    vectors = oracle.random_vectors(seed, 500, dimensions, dtype)
    matrix = vectors.matrix.copy()
    matrix[30], matrix[31, 0], matrix[32, 1] = 0, np.nan, np.inf
    matrix[33:37] = oracle.unit(matrix[[2, 2, 1, 1]]) * [[1e30], [1e-30], [1e19], [1e-21]]
    vectors._matrix = Stacked([matrix[:222], matrix[222:]] if stacked else [matrix])[:]
    probes, weights = oracle.unit(matrix[:3]), rng.uniform(0.001, 2, (count, 3))
    weights[np.equal(forms, Form.LINEAR), 0] *= -1
    weights[np.equal(forms, Form.DIRECTION), 1] = (probes[1] - probes[0]) @ probes[2]
    weights[2:] = np.nan
    queries = Queries(probes, np.tile([0, 1, 2], (count, 1)), weights, np.array(forms))
    scanned = rank_answers(vectors, queries, Sets.empty(count), Sets.empty(count), k, Machine(1))
    found = nearest_rows(vectors, queries, k, Machine(threads))
    np.testing.assert_equal(vars(found), vars(scanned))


@pytest.mark.parametrize("length", [1e-3, 1e3])
def test_one_row_changed_in_place_is_noticed(length):
    matrix = oracle.random_vectors(0, 2000).matrix.copy()
    vectors, direction = wt.Vectors([f"w{row}" for row in range(2000)], matrix), np.ones(12)
    assert "w1234" not in nearest_words(vectors, direction)
    matrix[1234] = length
    assert nearest_words(vectors, direction)[0] == "w1234"
    assert nearest_words(vectors, direction) == by_brute_force(matrix, direction)


def test_a_stores_lengths_are_measured_once(tmp_path, monkeypatch):
    wt.save(oracle.random_vectors(0, 2000), tmp_path / "random.wt")
    whole, direction = wt.load(tmp_path / "random.wt"), np.ones(12)
    for limit in (700, 2000, 300):
        expected = by_brute_force(whole.matrix[:limit], direction)
        assert nearest_words(wt.load(whole, limit=limit), direction) == expected
    monkeypatch.delattr(few_cosines, "_scales")
    assert nearest_words(whole, -direction) == by_brute_force(whole.matrix, -direction)

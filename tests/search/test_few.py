"""The NumPy search for a few queries, against the compiled scan and brute force."""

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wordturn as wt
from wordturn.search import Form, Machine, Queries, Sets, nearest_rows, rank_answers
from wordturn.search.cpu import few
from wordturn.support.stacked import Stacked


@pytest.fixture(scope="module", autouse=True)
def small_spans():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(few, "_SPAN_VALUES", (100, 3000))
        patch.setattr(few, "_SEED_ROWS", 40)
        patch.setattr(few, "_TILE_VALUES", 400)
        patch.setattr(few, "_LEAST_TILE_ROWS", 1)
        patch.setattr(few, "_SEARCHES_BEFORE_COMPILING", 0)
        yield


@pytest.fixture(scope="module", params=[few._LARGE, 0], ids=["numpy", "compiled"])
def both_ways(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(few, "_LARGE", request.param)
        yield


def nearest_words(vectors, direction, k=5):
    return [word for word, _ in wt.nearest(vectors, direction, k)]


def by_brute_force(matrix, direction, k=5):
    return [f"w{row}" for row in oracle.ranking(oracle.unit(matrix) @ direction)[:k]]


@pytest.mark.usefixtures("both_ways")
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


@pytest.mark.usefixtures("both_ways")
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
    monkeypatch.delattr(few, "_scales")
    assert nearest_words(whole, -direction) == by_brute_force(whole.matrix, -direction)


@pytest.fixture
def copies_read(monkeypatch):
    spans, read = [], few._int8_cosines

    def watched(copy, span, probes):
        spans.append(span)
        return read(copy, span, probes)

    monkeypatch.setattr(few, "_int8_cosines", watched)
    monkeypatch.setattr(few, "_LARGE", 0)
    monkeypatch.setattr(few, "_ROWS_PER_EXACT_SCORE", 4)
    return spans


def stored(matrix, path):
    wt.save(wt.Vectors([f"w{row}" for row in range(len(matrix))], matrix), path)
    return wt.load(path)


@pytest.mark.parametrize("dimensions", [3, 16, 50])
def test_a_stores_copy_gives_the_bits_of_the_compiled_scan(tmp_path, copies_read, dimensions):
    rng = np.random.default_rng(dimensions)
    matrix = rng.normal(size=(3000, dimensions)) * 10 ** rng.uniform(-15, 15, (3000, 1))
    matrix[1500:] = matrix[:1500] * (1 + 1e-4 * rng.normal(size=(1500, dimensions)))
    whole, nothing = stored(matrix.astype(np.float32), tmp_path / "random.wt"), Sets.empty(1)
    for search in range(20):
        vectors = wt.load(whole, limit=1700) if search > 15 else whole
        form, weights = (Form.RATIO, [0.5, 0, 0]) if search % 3 == 0 else (Form.LINEAR, [-1, 1, 1])
        probes = oracle.unit(matrix[rng.integers(3000, size=3)])
        queries = Queries(probes, np.array([[0, 1, 2]]), np.array([weights]), np.array([form]))
        copies_read.clear()
        found = nearest_rows(vectors, queries, 9, Machine(2))
        scanned = rank_answers(vectors, queries, nothing, nothing, 9, Machine(1))
        np.testing.assert_equal(vars(found), vars(scanned))
        assert bool(copies_read) == (search >= 4)


def test_a_copy_is_dropped_where_it_cannot_tell_the_rows_apart(tmp_path, copies_read):
    matrix = 1 + np.random.default_rng(0).normal(size=(3000, 20)).astype(np.float32) / 20
    matrix[::2] *= -1
    vectors = stored(matrix, tmp_path / "cones.wt")
    for search in range(7):
        copies_read.clear()
        direction = oracle.unit(matrix[search])
        assert nearest_words(vectors, direction) == by_brute_force(matrix, direction)
        assert bool(copies_read) == (search == 4)


def test_the_error_of_a_copy_bounds_every_row():
    matrix = np.random.default_rng(0).standard_cauchy((500, 37)).astype(np.float32)
    matrix[0], matrix[1, 0], matrix[2, 0], matrix[3], matrix[4] = 0, np.nan, np.inf, 3e38, 1e-44
    copy = few._in_int8(matrix, Machine(2))
    moved = np.linalg.norm(copy.rows[:, :37] * copy.scales[:, None] - oracle.unit(matrix), axis=1)
    assert np.isnan(copy.scales[:3]).all()
    assert moved[3:].max() == pytest.approx(copy.error, abs=1e-6)

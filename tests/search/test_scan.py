"""The scan against brute force, however the work is divided."""

import os
import pickle
import platform
import subprocess
import sys
import tracemalloc
from contextlib import nullcontext

import numpy as np
import oracle
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

import wordturn as wt
from wordturn.search import NO_ROW, Form, Machine, Queries, Sets, rank_answers
from wordturn.search.cpu import product, tiles
from wordturn.search.queries import Partial


@pytest.fixture(scope="module", autouse=True)
def as_in_a_large_job():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tiles, "_WORK_BEFORE_INT16", 0)
        yield


@threadpool_limits.wrap(1)  # Threads only slow the oracle's small matrices.
def assert_matches_oracle(vectors, questions, methods, k=10, **options):
    units = oracle.unit(vectors.matrix)
    rows = wt.evaluate(vectors, {"all": questions}, methods, k=k, **options).questions.rows
    assert len(rows) == len(questions) * len(methods)
    for row in rows:
        a, b, c, d = (int(row[letter][1:]) for letter in "abcd")
        values = oracle.scores(row["method"], units, *units[[a, b, c]])
        order = oracle.ranking(values, (a, b, c))
        assert row["top"] == [f"w{best}" for best in order[:k]], row["method"]
        assert row["rank"] == (order.index(d) + 1 if d in order else None)
        np.testing.assert_allclose(row["top_scores"], values[order[:k]], 1e-7, 1e-9)


def named(matrix):
    return wt.Vectors([f"w{row}" for row in range(len(matrix))], matrix)


@settings(max_examples=12, phases=[Phase.generate])  # Shrinking a seed only takes time.
@given(
    seed=st.integers(0, 2**32),
    rows=st.integers(64, 700) | st.integers(2000, 4500),
    dimensions=st.integers(4, 35),
    threads=st.integers(1, 5),
    top=st.sampled_from([1, 10, 70, 300]),
    dtype=st.sampled_from([np.float32, np.float64]),
)
def test_every_method_equals_brute_force(seed, rows, dimensions, threads, top, dtype):
    vectors, questions = (
        oracle.random_vectors(seed, rows, dimensions, dtype),
        oracle.random_questions(seed, 12),
    )
    assert_matches_oracle(vectors, questions, oracle.METHODS, top, threads=threads)


@pytest.mark.parametrize("spread", [1e-2, 0.1, 1])
def test_exact_when_all_words_crowd_together(spread):
    """Thousands of scores then lie within the error of the cheap arithmetic."""
    matrix = 1 + spread * np.random.default_rng(0).normal(size=(5000, 300))
    methods = ["offset", "midpoint", "cosmul", "direction"]
    vectors = named(matrix.astype(np.float32))
    with pytest.warns(wt.WordturnWarning, match="narrow cone") if spread < 1 else nullcontext():
        assert_matches_oracle(vectors, oracle.random_questions(0, 6), methods)


def test_a_score_of_exactly_zero_is_not_ahead_of_itself():
    matrix = np.random.default_rng(0).normal(size=(5000, 20)).astype(np.float32)
    matrix[-1] = -matrix[2]
    assert_matches_oracle(named(matrix), [("w0", "w1", "w2", "w4999")], ["cosmul"])


def test_rows_without_a_direction_are_never_candidates():
    vectors = oracle.random_vectors(3)
    matrix = vectors.matrix.copy()
    matrix[[70, 128, 299]], matrix[100, 2], matrix[101, 0] = 0, np.nan, np.inf
    matrix[102] *= 1e36
    matrix[103] *= 1e-36
    methods = ["offset", "cosmul", "direction"]
    assert_matches_oracle(named(matrix), oracle.random_questions(3), methods, k=300)


@pytest.mark.parametrize(
    "machine", [Machine(3, tile=1), Machine(2, tile=200), Machine(1, tile=5000)]
)
def test_answers_do_not_depend_on_tiles_or_threads(glove, machine):
    rng, count = np.random.default_rng(0), 400
    vectors, slots = named(glove.matrix[:10_000]), rng.integers(100, size=(count, 3))
    forms, weights = rng.choice(list(Form), count), rng.uniform(0.001, 2, (count, 3))
    queries = Queries(oracle.unit(vectors.matrix[:100]), slots, weights, forms)
    answers, barred = Sets.from_table(rng.integers(10_000, size=(count, 2))), Sets.from_table(slots)
    one, other = (
        rank_answers(vectors, queries, answers, barred, 13, each) for each in (Machine(1), machine)
    )
    assert (one.top_rows != NO_ROW).all()
    for field in ("rank", "top_rows", "top_scores"):
        np.testing.assert_array_equal(getattr(one, field), getattr(other, field))


def test_joined_queries_share_probes_that_are_equal():
    first, second = oracle.unit(np.random.default_rng(0).normal(size=(2, 3, 5)))
    parts = [Queries.toward(probes.copy()) for probes in (first, second, first, second)]
    joined = Queries.join(parts)
    assert len(joined.probes) == 6
    np.testing.assert_array_equal(joined.probes[joined.slots[:, 2]], [*first, *second] * 2)


def test_merged_lists_are_the_best_of_both_with_ties_by_row():
    rng = np.random.default_rng(0)
    scores = rng.integers(6, size=(50, 40)).astype(float)
    rows = rng.permuted(np.tile(np.arange(40, dtype=np.int32), (50, 1)), axis=1)
    scores[:10, 5:], rows[:10, 5:] = -np.inf, NO_ROW
    best = np.lexsort((rows, -scores))[:, :20]
    merged = Partial(np.full(50, 1), scores[:, :20].copy(), rows[:, :20].copy())
    merged.merge(Partial(np.full(50, 2), scores[:, 20:], rows[:, 20:]))
    expected = (
        np.full(50, 3),
        np.take_along_axis(scores, best, 1),
        np.take_along_axis(rows, best, 1),
    )
    np.testing.assert_equal(tuple(merged), expected)


def test_ties_on_paper_go_to_the_lower_row():
    toy = {"a": [1, 0, 0], "x": [3, 3, 3], "y": [1, 1, 1], "z": [7, 7, 7]}
    assert [word for word, _ in wt.nearest(toy, [0.1, 0.2, 0.3], k=3)] == ["x", "y", "z"]


def test_memory_does_not_grow_with_the_vocabulary(glove):
    def peak(limit):
        small = wt.Vectors(glove.words[:limit], glove.matrix[:limit])
        questions = [tuple(glove.words[row : row + 4]) for row in range(2000)]
        wt.evaluate(small, {"all": questions[:2]}, "offset")
        tracemalloc.start()
        wt.evaluate(small, {"all": questions}, "offset", threads=2)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(200_000) < 1.2 * peak(20_000)


def random_problem():
    vectors, rng = oracle.random_vectors(5, 3000, 37), np.random.default_rng(5)
    slots, forms = rng.integers(20, size=(100, 3)), rng.choice(list(Form), 100)
    queries = Queries(oracle.unit(vectors.matrix[:20]), slots, rng.uniform(0.1, 2, (100, 3)), forms)
    answers = Sets.from_table(rng.integers(3000, size=(100, 1)))
    return vectors, queries, answers, Sets.from_table(slots), 13, Machine(2, tile=256)


@pytest.mark.parametrize("precision", [np.int16, np.float32, np.float64])
def test_answers_do_not_depend_on_the_products_precision(precision, monkeypatch):
    expected = rank_answers(*random_problem())
    monkeypatch.setattr(tiles, "_precisions", lambda: [precision])
    np.testing.assert_equal(vars(rank_answers(*random_problem())), vars(expected))


def test_without_deep_ranks_only_answers_outside_the_top_list_lose_their_rank():
    vectors, queries, answers, barred, _, machine = random_problem()
    expected = rank_answers(vectors, queries, answers, barred, 900, machine)
    found = rank_answers(vectors, queries, answers, barred, 900, machine, deep_ranks=False)
    listed = answers.holds(np.arange(100)[:, None], expected.top_rows).any(axis=1)
    assert 10 < listed.sum() < 90
    expected.rank[~listed] = np.inf
    np.testing.assert_equal(vars(found), vars(expected))


def test_the_product_gets_finer_where_scores_crowd_and_coarser_after(monkeypatch):
    matrix = np.random.default_rng(0).normal(size=(30_000, 64)).astype(np.float32)
    matrix[100:4000] = 1 + matrix[100:4000] / 30_000  # The questions' words lie elsewhere.
    matrix[:100] += 0.8
    used, tile = [], product.Product.tile

    def watched(self, rows, precision):
        used.append(precision)
        return tile(self, rows, precision)

    monkeypatch.setattr(product.Product, "tile", watched)
    wt.evaluate(named(matrix), {"all": oracle.random_questions(0, 400)}, "offset", threads=1)
    assert np.float64 in used
    assert used[-1] is tiles._precisions()[0]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86 processors")
@pytest.mark.parametrize(("processor", "features"), [("haswell", "+avx2,+fma"), ("x86-64", "")])
def test_other_processors_give_the_same_bits(processor, features):
    if features and not product.INT16_IS_FASTER:
        pytest.skip("this processor lacks AVX2")
    script = (
        "import pickle, sys\n"
        "from wordturn.search import rank_answers\n"
        "from wordturn.search.cpu import tiles\n"
        "tiles._WORK_BEFORE_INT16 = 0\n"
        "pickle.dump(rank_answers(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)"
    )
    target = os.environ | {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": features}
    problem = pickle.dumps(random_problem())
    found = subprocess.check_output([sys.executable, "-c", script], input=problem, env=target)
    np.testing.assert_equal(vars(pickle.loads(found)), vars(rank_answers(*random_problem())))


@pytest.mark.parametrize("machine", [Machine(1), Machine(3, tile=64), Machine(2, tile=448)])
@pytest.mark.parametrize("k", [200, 1100, 3500])
def test_long_lists_equal_a_full_sort(machine, k):
    vectors = oracle.random_vectors(k, 3000)
    units = oracle.unit(vectors.matrix)
    nothing = Sets.empty(20)
    found = rank_answers(vectors, Queries.toward(units[:20]), nothing, nothing, k, machine)
    for query, rows in enumerate(found.top_rows):
        expected = oracle.ranking((units * units[query]).sum(axis=1))[:k]
        assert rows[rows != NO_ROW].tolist() == expected


@pytest.mark.parametrize(("precision", "most"), [(np.float32, 30), (np.float64, 140)])
def test_the_lengths_of_vectors_change_no_answer(precision, most):
    vectors, pairs = oracle.random_vectors(0), [("w0", "w1"), ("w2", "w3"), ("w4", "w5")]
    powers = np.random.default_rng(0).integers(-3 * most, 3 * most, (len(vectors), 1))
    scaled = wt.Vectors(vectors.words, (vectors.matrix * 2.0**powers).astype(precision))
    methods = ["offset", "rotation", "cosmul", "consensus"]
    for examples in (None, 2):
        plain, found = (
            wt.evaluate(one, pairs, methods, examples=examples) for one in (vectors, scaled)
        )
        assert [row["mrr"] for row in found.rows] == [row["mrr"] for row in plain.rows]


@pytest.mark.parametrize("scale", [1e-200, 1e-160, 1e160, 1e200])
def test_lengths_that_would_change_answers_are_refused(scale, tmp_path):
    matrix = np.array([[1, 0], [0, 0], [np.inf, 1], [scale, scale]])
    with pytest.raises(wt.ArgumentError, match=r"vector of 'd' has values .* Scale"):
        wt.Vectors(list("abcd"), matrix)
    np.savez(tmp_path / "v.npz", words=list("abcd"), vectors=matrix)
    with pytest.raises(wt.FileError, match=r"vector of 'd' has values .* Scale"):
        wt.load(tmp_path / "v.npz")

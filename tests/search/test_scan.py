"""The scan against brute force, however the work is divided."""

import tracemalloc
from dataclasses import replace

import numpy as np
import oracle
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

import wordturn as wt
from wordturn.evaluation.analogies import Plan, evaluate
from wordturn.methods import get_method, get_methods
from wordturn.search import Machine


def plan_for(questions, methods, **options):
    dataset = wt.Dataset.from_questions({"all": questions})
    return Plan([dataset], get_methods(methods), get_method("offset"), wt.Protocol(), **options)


@threadpool_limits.wrap(1)  # Threads only slow the oracle's small matrices.
def assert_matches_oracle(vectors, questions, plan):
    units = oracle.unit(vectors.matrix)
    for run in evaluate(vectors, plan).runs:
        for index, question in enumerate(questions):
            a, b, c, d = (int(word[1:]) for word in question)
            values = oracle.scores(run.method, units, *units[[a, b, c]])
            order = oracle.ranking(values, (a, b, c))
            top = order[: plan.top]
            assert run.marks.top_rows[index, : len(top)].tolist() == top, run.method
            assert run.marks.rank[index] == (order.index(d) + 1 if d in order else np.inf)
            np.testing.assert_allclose(
                run.marks.top_scores[index, : len(top)], values[top], 1e-7, 1e-9
            )


@settings(max_examples=25, phases=[Phase.generate])  # Shrinking a seed only takes time.
@given(
    seed=st.integers(0, 2**32),
    rows=st.integers(64, 700),
    dimensions=st.integers(4, 35),
    tile=st.integers(1, 5000),
    threads=st.integers(1, 5),
    top=st.sampled_from([1, 10, 70]),
    dtype=st.sampled_from([np.float32, np.float64]),
)
def test_every_method_equals_brute_force(seed, rows, dimensions, tile, threads, top, dtype):
    vectors, questions = (
        oracle.random_vectors(seed, rows, dimensions, dtype),
        oracle.random_questions(seed, 12),
    )
    machine = Machine(threads, tile=tile)
    assert_matches_oracle(
        vectors, questions, plan_for(questions, oracle.METHODS, top=top, machine=machine)
    )


@pytest.mark.parametrize("spread", [1e-2, 0.1, 1])
def test_exact_when_all_words_crowd_together(spread):
    """Thousands of scores then lie within the error of the cheap arithmetic."""
    matrix = 1 + spread * np.random.default_rng(0).normal(size=(5000, 300))
    vectors = wt.Vectors([f"w{row}" for row in range(5000)], matrix.astype(np.float32))
    questions = oracle.random_questions(0, 6)
    assert_matches_oracle(
        vectors, questions, plan_for(questions, ["offset", "midpoint", "cosmul", "direction"])
    )


def test_rows_without_a_direction_are_never_candidates():
    vectors = oracle.random_vectors(3)
    matrix = vectors.matrix.copy()
    matrix[[70, 128, 299]], matrix[100, 2], matrix[101, 0] = 0, np.nan, np.inf
    matrix[102] *= 1e36
    matrix[103] *= 1e-36
    questions = oracle.random_questions(3)
    plan = plan_for(questions, ["offset", "cosmul", "direction"], top=300)
    assert_matches_oracle(wt.Vectors(vectors.words, matrix), questions, plan)


def test_answers_do_not_depend_on_the_machine(glove):
    plan = replace(
        plan_for([("a", "b", "c", "d")], "paper"),
        datasets=[wt.load_dataset("google")],
        protocol=wt.Protocol(limit=20_000),
    )
    one, other = (
        evaluate(glove, replace(plan, machine=machine))
        for machine in (Machine(1, tile=3000), Machine(3, tile=200))
    )
    for first, second in zip(one.runs, other.runs, strict=True):
        for field in ("rank", "top_rows", "top_scores"):
            np.testing.assert_array_equal(getattr(first.marks, field), getattr(second.marks, field))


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

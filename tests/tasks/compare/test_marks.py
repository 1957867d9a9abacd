"""The marks of the leading table: rare among equals, and present where there is a difference."""

from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest

import wordturn as wt
from wordturn.scoring.scoreboard import Contest, ItemScores, paired_test_rows, rank_every_two
from wordturn.scoring.similarity import CosineScores
from wordturn.statistics import Resampler, holm
from wordturn.tasks.compare.gate import regressions

PAIRS = 40
WORDS = [f"{side}{n}" for side in "st" for n in range(PAIRS)]
HALVES = {"one": range(PAIRS // 2), "two": range(PAIRS // 2, PAIRS)}
ASKED = np.array([two for half in HALVES.values() for two in permutations(half, 2)])
RATED = np.random.default_rng(0).permutation(list(combinations(range(len(WORDS)), 2)))[:120]
SCOPES = {None: ASKED[:, 0] >= 0} | {
    name: np.isin(ASKED[:, 0], half) for name, half in HALVES.items()
}


def draw(rng, noises):
    """Ratings from one true space, and systems that each see it through noise of their own."""
    sources = rng.normal(size=(PAIRS, 12))
    truth = np.vstack([sources, sources + np.repeat(rng.normal(size=(2, 12)), PAIRS // 2, axis=0)])
    systems = {f"v{n}": truth + s * rng.normal(size=truth.shape) for n, s in enumerate(noises)}
    return np.vecdot(*truth[RATED.T]), systems


def item_scores(ratings, systems):
    """The table's columns by brute force, which is far quicker than `compare`."""
    columns = {Contest("questions", group, "offset", "accuracy_at_1"): {} for group in SCOPES}
    cosines = {}
    inputs = np.column_stack([ASKED[:, 0], ASKED[:, 0] + PAIRS, ASKED[:, 1]])
    for name, matrix in systems.items():
        unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
        a, b, c = unit[inputs.T]
        scores = (b - a + c) @ unit.T
        np.put_along_axis(scores, inputs, -np.inf, axis=1)
        right = scores.argmax(axis=1) == ASKED[:, 1] + PAIRS
        for column, inside in zip(columns.values(), SCOPES.values(), strict=True):
            column[name] = ItemScores(right, inside, inside, ASKED)
        every = np.ones(len(RATED), bool)
        values = np.vecdot(*unit[RATED.T])
        cosines[name] = CosineScores(values, every, every, RATED, ratings, "spearman")
    return columns | {Contest("ratings", None, None, "spearman"): cosines}


def gate_fires(columns):
    return bool(regressions(rank_every_two(columns)))


def test_among_equal_systems_at_most_7_tables_in_100_have_any_mark():
    rng = np.random.default_rng(0)
    boards = [rank_every_two(item_scores(*draw(rng, [0.5] * 4))) for _ in range(500)]
    marked = np.mean([any(one.worse for one in board.values()) for board in boards])
    smallest = np.array([min(row["p"] for row in paired_test_rows(board)) for board in boards])
    assert 0 < marked <= 0.07
    assert np.mean(smallest < 0.05) > 0.4


def test_compare_makes_the_simulated_tests_and_marks_a_worse_system():
    ratings, systems = draw(np.random.default_rng(1), [0.5, 1.2, 0.5, 0.7])
    named = [(f"s{i}", f"t{i}", f"s{j}", f"t{j}") for i, j in ASKED]
    half = len(named) // 2
    questions = wt.Dataset.from_questions({"one": named[:half], "two": named[half:]})
    questions = replace(questions, groups={name: (name,) for name in HALVES})
    rated = [(WORDS[i], WORDS[j], rating) for (i, j), rating in zip(RATED, ratings, strict=True)]
    results = wt.compare({name: (WORDS, one) for name, one in systems.items()}, [questions, rated])
    columns = item_scores(ratings, systems)
    board = rank_every_two(columns)
    for key in ("difference", "p", "p_holm"):
        expected = [row[key] for row in paired_test_rows(board)]
        assert [row[key] for row in results.pairwise] == pytest.approx(expected)
    for contest, standing in board.items():
        column = f"{contest.dataset} {contest.group or ''}".strip()
        marks = {row["vectors"]: row[f"{column} mark"] for row in results.summary.rows}
        assert [name for name, mark in marks.items() if mark == "worse"] == standing.worse
        assert "v1" in standing.worse
    assert results.regressions == regressions(board) != []


@pytest.mark.parametrize(
    ("noises", "runs", "least", "most"),
    [([0.5, 0.5], 300, 0, 0.05), ([0.5, 0.9], 40, 0.9, 1), ([0.9, 0.5], 40, 0, 0)],
    ids=["equal", "worse", "better"],
)
def test_how_often_the_gate_fires(noises, runs, least, most):
    rng = np.random.default_rng(3)
    fired = [gate_fires(item_scores(*draw(rng, noises))) for _ in range(runs)]
    assert least <= np.mean(fired) <= most


def test_a_clear_difference_survives_hundreds_of_tests():
    rng = np.random.default_rng(2)
    lead = Resampler(ASKED).estimate(1.0 * (rng.random(len(ASKED)) < 0.3))
    assert holm([lead.student_p, *[0.5] * 500])[0] < 0.001

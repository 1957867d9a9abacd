"""The marks of the leading table: rare among equals, and present where there is a difference."""

from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest

import wordturn as wt
from wordturn.scoring.pairwise import Contest, corrected, pair_row
from wordturn.scoring.similarity import correlation
from wordturn.statistics import Resampler, holm
from wordturn.tasks.compare.gate import regressions
from wordturn.tasks.compare.standings import standings

PAIRS = 40
WORDS = [f"{side}{n}" for side in "st" for n in range(PAIRS)]
HALVES = {"one": range(PAIRS // 2), "two": range(PAIRS // 2, PAIRS)}
ASKED = np.array([two for half in HALVES.values() for two in permutations(half, 2)])
RATED = np.random.default_rng(0).permutation(list(combinations(range(len(WORDS)), 2)))[:120]
SCOPES = {None: ASKED[:, 0] >= 0} | {
    name: np.isin(ASKED[:, 0], half) for name, half in HALVES.items()
}
RESAMPLERS = {group: Resampler(ASKED[inside]) for group, inside in SCOPES.items()}
RATED_WORDS = Resampler(RATED)


def draw(rng, noises):
    """Ratings from one true space, and systems that each see it through noise of their own."""
    sources = rng.normal(size=(PAIRS, 12))
    truth = np.vstack([sources, sources + np.repeat(rng.normal(size=(2, 12)), PAIRS // 2, axis=0)])
    systems = {f"v{n}": truth + s * rng.normal(size=truth.shape) for n, s in enumerate(noises)}
    return np.vecdot(*truth[RATED.T]), systems


def judge(ratings, systems):
    """The table's tests and marks from brute-force scores, which is far quicker than `compare`."""
    right, rho = {}, {}
    inputs = np.column_stack([ASKED[:, 0], ASKED[:, 0] + PAIRS, ASKED[:, 1]])
    for name, matrix in systems.items():
        unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
        a, b, c = unit[inputs.T]
        scores = (b - a + c) @ unit.T
        np.put_along_axis(scores, inputs, -np.inf, axis=1)
        right[name] = 1.0 * (scores.argmax(axis=1) == ASKED[:, 1] + PAIRS)
        rho[name] = correlation.spearman(np.vecdot(*unit[RATED.T]), ratings)
    rows, pairs = [], []
    for group, inside in SCOPES.items():
        contest = Contest("questions", group, "offset", "accuracy_at_1")
        for name in systems:
            rows.append(row_of(contest, name, right[name][inside].mean()))
        for other, name in combinations(systems, 2):
            lead = RESAMPLERS[group].estimate((right[name] - right[other])[inside])
            pairs.append(pair_row(contest, name, other, 0, lead))
    contest = Contest("ratings", None, None, "spearman")
    rows += [row_of(contest, name, rho[name].value) for name in systems]
    for other, name in combinations(systems, 2):
        lead = correlation.difference(rho[name], rho[other], RATED_WORDS)
        pairs.append(pair_row(contest, name, other, 0, lead))
    pairs = corrected(pairs)
    return pairs, standings(rows, pairs)


def row_of(contest, name, score):
    return {**contest._asdict(), "category": None, "vectors": name, contest.measure: score}


def test_among_equal_systems_at_most_7_tables_in_100_have_any_mark():
    rng = np.random.default_rng(0)
    runs = [judge(*draw(rng, [0.5] * 4)) for _ in range(500)]
    marked = np.mean([any(one.worse for block in blocks for one in block) for _, blocks in runs])
    uncorrected = np.mean([min(row["p"] for row in pairs) < 0.05 for pairs, _ in runs])
    assert 0 < marked <= 0.07
    assert uncorrected > 0.4


def test_compare_makes_the_simulated_tests_and_marks_a_worse_system():
    ratings, systems = draw(np.random.default_rng(1), [0.5, 1.2, 0.5, 0.7])
    named = [(f"s{i}", f"t{i}", f"s{j}", f"t{j}") for i, j in ASKED]
    half = len(named) // 2
    questions = wt.Dataset.from_questions({"one": named[:half], "two": named[half:]})
    questions = replace(questions, groups={name: (name,) for name in HALVES})
    rated = [(WORDS[i], WORDS[j], rating) for (i, j), rating in zip(RATED, ratings, strict=True)]
    results = wt.compare({name: (WORDS, one) for name, one in systems.items()}, [questions, rated])
    pairs, blocks = judge(ratings, systems)
    for key in ("difference", "p", "p_holm"):
        assert [row[key] for row in results.pairwise] == pytest.approx([row[key] for row in pairs])
    for column, names in ((one.name, one.worse) for block in blocks for one in block):
        lines = results.summary.rows
        assert [row["vectors"] for row in lines if row[f"{column} mark"] == "worse"] == names
        assert "v1" in names
    assert results.regressions == list(regressions(blocks)) != []


@pytest.mark.parametrize(
    ("noises", "runs", "least", "most"),
    [([0.5, 0.5], 300, 0, 0.05), ([0.5, 0.9], 40, 0.9, 1), ([0.9, 0.5], 40, 0, 0)],
    ids=["equal", "worse", "better"],
)
def test_how_often_the_gate_fires(noises, runs, least, most):
    rng = np.random.default_rng(3)
    fired = [any(regressions(judge(*draw(rng, noises))[1])) for _ in range(runs)]
    assert least <= np.mean(fired) <= most


def test_a_clear_difference_survives_hundreds_of_tests():
    rng = np.random.default_rng(2)
    lead = RESAMPLERS[None].estimate(1.0 * (rng.random(len(ASKED)) < 0.3))
    assert holm([lead.student_p, *[0.5] * 500])[0] < 0.001

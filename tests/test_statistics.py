import numpy as np
import pytest
from scipy.special import ndtr

import wordturn as wt
from wordturn.scoring.analogy.lookup import NO_PAIR
from wordturn.statistics import Resampler


def crossed(categories, size):
    grid = np.argwhere(~np.eye(size, dtype=bool))
    return np.concatenate([grid + size * category for category in range(categories)])


DESIGNS = {
    "like Google": crossed(8, 30),
    "one category": crossed(1, 30),
    "no pair repeats": np.arange(600).reshape(-1, 2),
    "very many pairs": np.arange(5000).reshape(-1, 2),
    "learned": np.column_stack([np.full(200, NO_PAIR), np.arange(200)]),
}


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(("example", "asked"), [(0.5, 1.0), (1.0, 0.0), (0.2, 0.2)])
def test_intervals_cover_the_truth_95_times_in_100(design, example, asked):
    pairs, rng = DESIGNS[design], np.random.default_rng(0)
    resampler = Resampler(pairs)
    example *= design != "learned"
    truth = ndtr(0.3 / np.sqrt(1 + example**2 + asked**2))
    hits = 0
    for _ in range(600):
        as_example, as_asked = rng.normal(size=(2, pairs.max() + 1))
        skill = 0.3 + example * as_example[pairs[:, 0]] + asked * as_asked[pairs[:, 1]]
        estimate = resampler.estimate((skill > rng.normal(size=len(pairs))).astype(float))
        hits += estimate.low <= truth <= estimate.high
    assert 0.925 <= hits / 600 <= 0.975


def test_the_paired_test_errs_5_times_in_100():
    pairs, rng = crossed(4, 25), np.random.default_rng(1)
    resampler = Resampler(pairs)

    def system():
        return (rng.normal(size=100)[pairs].sum(axis=1) > rng.normal(size=len(pairs))).astype(float)

    alarms = np.mean([resampler.estimate(system() - system()).p < 0.05 for _ in range(800)])
    assert 0.025 <= alarms <= 0.075


def test_too_few_pairs_give_no_interval():
    assert Resampler(crossed(1, 4)).estimate(np.ones(12)) == (1, None, None, None, None)


def test_a_system_never_differs_from_itself(glove_file):
    results = wt.compare([glove_file, glove_file], limit=5000)
    second = [
        row for row in results.rows if row["vectors"] == "glove.bin (2)" and row["covered"] > 50
    ]
    assert second
    for row in second:
        for key in ("accuracy_at_1_difference", "mrr_difference", "accuracy_gain", "mean_gain"):
            assert [row[key + end] for end in ("", "_low", "_high", "_p")] == [0, 0, 0, 1]


@pytest.mark.parametrize("common", [True, False])
def test_compare_uses_what_is_common(glove, common):
    def part(rows, columns):
        return wt.Vectors([glove.words[row] for row in rows], glove.matrix[rows, :columns])

    systems = {"full": part(range(8000), 50), "half": part(range(11_999, 499, -1), 25)}
    results = wt.compare(systems, common_candidates=common)
    full, half = (row for row in results.rows if row["category"] is None)
    shared = set(glove.words[500:8000])
    asked = [[row[x].lower() for x in "abcd"] for row in results.questions.rows[:19_544]]
    questions = {"all": [question for question in asked if shared.issuperset(question)]}
    for row, columns in ((full, 50), (half, 25)):
        own = systems[row["vectors"]]
        alone = wt.evaluate(
            part(range(500, 8000), columns) if common else own, questions, "offset"
        ).rows[0]
        assert (row["covered"], row["correct_at_1"]) == (alone["covered"], alone["correct_at_1"])
        assert row["own_covered"] == wt.evaluate(own, methods="offset").rows[0]["covered"]
    difference = half["accuracy_at_1_difference"]
    assert difference == pytest.approx(half["accuracy_at_1"] - full["accuracy_at_1"])
    assert (
        half["accuracy_at_1_difference_low"]
        < difference
        < half["accuracy_at_1_difference_high"]
        < 0
    )
    assert full["accuracy_at_1_difference"] is None


def test_compare_needs_a_question_in_common():
    first, second = ({word: [1, n] for n, word in enumerate(words)} for words in ("abcd", "abxy"))
    with pytest.raises(wt.CoverageError, match="covered by all"):
        wt.compare([first, second], {"all": [tuple("abcd"), tuple("abxy")]})

"""`examples=N`: each pair is asked once, with the same N others whatever the method."""

from collections import Counter

import numpy as np
import oracle
import pytest

import wordturn as wt

PLURALS = ["car", "year", "day", "student", "road", "problem", "town", "village", "song", "month"]
CAPITALS = {"france": "paris", "italy": "rome", "japan": "tokyo", "spain": "madrid", "yyy": "zzz"}
DATA = {"plural": [(word, f"{word}s") for word in PLURALS], "capital": list(CAPITALS.items())}


@pytest.fixture(scope="module")
def vectors(glove_file):
    return wt.load(glove_file, limit=5000)


def asked(vectors, method, examples, data=DATA, **options):
    results = wt.evaluate(vectors, data, method, examples=examples, baseline=method, **options)
    return [row for row in results.questions.rows if row["covered"]]


def pairs_of(row):
    return [tuple(pair.split(" : ")) for pair in row["examples"]]


def test_examples_are_other_known_pairs_of_the_category_used_equally_often(vectors):
    rows, fewer = asked(vectors, "offset", 5), asked(vectors, "lrcos", 2)
    assert len(rows) == 14
    for row, other in zip(rows, fewer, strict=True):
        others = set(DATA[row["category"]]) - {(row["c"], row["d"]), ("yyy", "zzz")}
        assert len(set(pairs_of(row)) & others) == len(row["examples"]) == min(5, len(others))
        assert other["examples"] == row["examples"][:2]
    assert set(Counter(pair for row in fewer for pair in row["examples"]).values()) == {2}


def test_the_mean_offset_of_the_examples_is_ranked_exactly(vectors):
    units = oracle.unit(vectors.matrix)
    for row in asked(vectors, "average", 3):
        sources, targets = (
            oracle.unit(vectors[list(side)]) for side in zip(*pairs_of(row), strict=True)
        )
        point = oracle.unit(vectors[row["c"]]) + (targets - sources).mean(axis=0)
        order = oracle.ranking(units @ point, [vectors.words.index(row["c"])])
        assert row["rank"] == order.index(vectors.words.index(row["d"])) + 1


@pytest.mark.parametrize("examples", [1, 3])
@pytest.mark.parametrize(
    "method",
    ["offset", "rotation", "cosmul", "transport", "procrustes:fit", "linear", "lrcos", "consensus"],
)
def test_each_answer_is_that_of_solve_with_those_examples(vectors, method, examples):
    for row in asked(vectors, method, examples, k=3)[::3]:
        solved = wt.solve(vectors, pairs_of(row), row["c"], method=method, k=3, bar="c")
        assert row["top"] == [word for word, _ in solved]
        assert row["top_scores"] == pytest.approx([score for _, score in solved], abs=1e-4)


@pytest.mark.parametrize("method", ["average:fit", "lrcos"])
def test_enough_examples_are_all_the_others(vectors, method):
    every = wt.evaluate(vectors, DATA, method, baseline=method)
    counted = wt.evaluate(vectors, DATA, method, examples=9, baseline=method)
    assert [row["mrr"] for row in counted.rows] == [row["mrr"] for row in every.rows]
    assert counted.signature.endswith("|examples:9")


def test_methods_are_tested_against_each_other_on_one_question_a_pair(vectors):
    results = wt.evaluate(vectors, DATA, ["offset", "consensus"], examples=4)
    offset, consensus, baseline = (row for row in results.rows if row["category"] is None)
    assert (offset["questions"], offset["covered"]) == (15, 14)
    lead = consensus["accuracy_at_1"] - baseline["accuracy_at_1"]
    assert consensus["accuracy_gain"] == pytest.approx(lead)
    text = " ".join(results.to_text().split())
    assert "14 of 15 covered" in text
    assert "not comparable" not in text
    assert "4 other pairs" in results.to_html()


@pytest.mark.parametrize("examples", [1, 3])
def test_consensus_keeps_within_a_category(vectors, examples):
    for row in asked(vectors, "consensus", examples, within="category"):
        assert set(row["top"]) <= {word for pair in DATA[row["category"]] for word in pair}


@pytest.mark.parametrize("examples", [1, 3])
@pytest.mark.parametrize("method", ["offset", "consensus"])
def test_a_pair_with_nothing_to_learn_from_is_undefined(vectors, method, examples):
    matrix = np.array(vectors.matrix)
    matrix[vectors.words.index("rome")] = 0
    data = DATA | {"alone": [("man", "woman"), ("yyy", "zzz")]}
    rows = asked(wt.Vectors(vectors.words, matrix), method, examples, data)
    assert {row["c"] for row in rows if not row["defined"]} == {"italy", "man"}
    assert not any("italy : rome" in row["examples"] for row in rows)


def test_compare_gives_each_set_of_vectors_the_same_examples(vectors):
    kept = [word for word in vectors.words if word != "songs"]
    rows = wt.compare([vectors, (kept, vectors[kept])], DATA, examples=2).questions.rows
    first, second = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    assert [row["examples"] for row in first] == [row["examples"] for row in second]

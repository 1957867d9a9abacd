import numpy as np
import oracle
import pytest

import wordturn as wt

KINDS = ["variant", "neighbour", "other_answer", "other"]


def won_by(winner, c="color", **rules):
    """One question that `winner` answers wrongly, from far outside c's neighbourhood."""
    table = {"a": [1, 0, 0], "b": [0, 1, 0], c: [0, 0, 1], "d": [1, -1, -1], winner: [-1, 1, 1]}
    table |= {f"near{n}": [n / 100, 0, 1] for n in range(1, 7)}
    return wt.evaluate(table, {"all": [("a", "b", c, "d")]}, "offset", **rules)


@pytest.mark.parametrize(
    ("c", "winner", "kind"),
    [
        ("color", "COLOR", "variant"),
        ("color", "colour", "variant"),
        ("color", "co-lor.", "variant"),
        ("résumé", "resume", "variant"),
        ("receive", "recieve", "variant"),
        ("color", "B", "variant"),
        ("color", "colors", "other"),
        ("cat", "cut", "other"),
        ("काम", "कम", "other"),
        ("!", "?", "other"),
    ],
)
def test_what_counts_as_a_variant(c, winner, kind):
    (row,) = won_by(winner, c, skip_variants=False).errors.rows
    assert (row["prediction"], row["error"]) == (winner, kind)


@pytest.mark.parametrize("seed", range(3))
def test_kinds_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    words = [f"w{n}" for n in range(60)] + [f"W{n}" for n in range(40)]
    vectors = wt.Vectors(words, rng.normal(size=(100, 5)))
    questions = {
        name: [[words[n] for n in rng.choice(60, 4, replace=False)] for _ in range(25)]
        for name in "xy"
    }
    results = wt.evaluate(vectors, questions, ["offset", "cosmul", "average"], skip_variants=False)
    units, seen = oracle.unit(vectors.matrix), []
    for row in results.questions.rows:
        nearest = [words[n] for n in np.argsort(-units @ units[words.index(row["c"])])[1:6]]
        answers = {
            word for q in questions[row["category"]] for word in q[1 if not row["a"] else 3 :: 2]
        }
        tests = [
            row["prediction"].lower() in (row["a"], row["b"], row["c"]),
            row["prediction"] in nearest,
            row["prediction"] in answers,
            True,
        ]
        assert row["error"] == (None if row["correct"] else KINDS[tests.index(True)])
        seen.append((row["method"], row["category"], row["error"]))
    assert {error for *_, error in seen} >= set(KINDS)
    for row in results.rows[4:]:
        counts = [seen.count((row["method"], row["category"], kind)) for kind in KINDS]
        assert [row[f"errors_{kind}"] for kind in KINDS] == counts
        assert sum(counts) == row["covered"] - row["correct_at_1"]
    assert results.errors.rows == [row for row in results.questions.rows if not row["correct"]]


@pytest.mark.parametrize(("bar", "count"), [("abc", 2), ("c", 1), ("none", 0)])
def test_questions_that_cannot_be_won_are_counted_and_shown(bar, count):
    toy = {word: [1, n, n * n] for n, word in enumerate("abcde")}
    results = wt.evaluate(
        toy, {"all": [["a", "b", "c", "b"], ["a", "b", "c", "c"], list("abcd")]}, bar=bar
    )
    assert results.rows[0]["unanswerable"] == count
    assert sum(row["unanswerable"] for row in results.questions.rows) == 4 * count
    shown = " ".join(str(results).split())
    assert (f"{count} of the 3 questions cannot be won" in shown) == (count > 0)


@pytest.mark.parametrize(
    ("rules", "variant_wins"),
    [
        ({}, False),
        ({"protocol": "gensim"}, False),
        ({"case": "exact", "skip_variants": True}, False),
        ({"skip_variants": False}, True),
        ({"case": "exact"}, True),
        ({"protocol": wt.Protocol(case="exact")}, True),
        ({"protocol": "pitis2016"}, True),
        ({"protocol": "word2vec"}, True),
        ({"protocol": "glove"}, True),
    ],
)
def test_an_input_in_another_case_is_barred_where_lookup_folds_case(rules, variant_wins):
    results = won_by("Color", **rules)
    assert (results.questions.rows[0]["prediction"] == "Color") == variant_wins
    assert results.rows[0]["case_variants"] == variant_wins


def test_a_relation_of_case_is_told_how_to_let_its_answers_in():
    toy = {"cat": [1, 0, 0], "Cat": [1, 0, 1], "dog": [0, 1, 0], "Dog": [0, 1, 1], "ox": [1, 1, 0]}
    pairs = [("cat", "Cat"), ("dog", "Dog")]
    assert "add skip_variants=False." in " ".join(str(wt.evaluate(toy, pairs, "offset")).split())
    assert wt.evaluate(toy, pairs, "offset", skip_variants=False).accuracy() == 1


def test_copies_of_inputs_get_a_warning():
    toy = {"a": [1, 0], "b": [1, 0.1], "c": [0, 1], "twin": [0, 1], "d": [1, 1]}
    with pytest.warns(wt.WordturnWarning, match="exact copies .* 'twin' is for 'a' : 'b' :: 'c'"):
        wt.evaluate(toy, {"all": [list("abcd")]})


def test_low_coverage_gets_a_warning_with_advice():
    toy = {word: [1, n, n * n] for n, word in enumerate([*"abcd", "man_NOUN"])}
    questions = [list("abcd"), ["man", *"bcd"], ["man", "a b", *"cd"], ["a", "b", "c", "c d"]]
    with pytest.warns(wt.WordturnWarning, match="only 1 of the 4 .*'man_NOUN'.* would cover 2"):
        wt.evaluate(toy, {"all": questions})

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
    (row,) = won_by(winner, c).errors.rows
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
    results = wt.evaluate(vectors, questions, ["offset", "cosmul", "average"])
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
    for row in results.rows[3:]:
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


def test_case_variants_are_counted_and_the_remedy_works(recwarn):
    with pytest.warns(
        wt.WordturnWarning, match="1 of offset's 1 .* case variants .*skip_variants=True"
    ):
        assert won_by("Color").rows[0]["case_variants"] == 1
    assert won_by("Color", skip_variants=True).rows[0]["case_variants"] == 0
    assert won_by("colour").rows[0]["case_variants"] == 0
    assert not recwarn


def test_copies_of_inputs_get_a_warning():
    toy = {"a": [1, 0], "b": [1, 0.1], "c": [0, 1], "twin": [0, 1], "d": [1, 1]}
    with pytest.warns(wt.WordturnWarning, match="exact copies .* 'twin' is for 'a' : 'b' :: 'c'"):
        wt.evaluate(toy, {"all": [list("abcd")]})


def test_low_coverage_gets_a_warning_with_advice():
    toy = {word: [1, n, n * n] for n, word in enumerate([*"abcd", "man_NOUN"])}
    questions = [list("abcd"), ["man", *"bcd"], ["man", "a b", *"cd"], ["a", "b", "c", "c d"]]
    with pytest.warns(wt.WordturnWarning, match="only 1 of the 4 .*'man_NOUN'.* would cover 2"):
        wt.evaluate(toy, {"all": questions})

import numpy as np
import oracle
import pytest

import wordturn as wt

PAIRS = [(row, row + 10) for row in range(7)]
QUESTIONS = {"all": [tuple(f"w{n}" for n in (*x, *y)) for x in PAIRS for y in PAIRS if x != y]}


def test_a_pair_alone_in_its_category_is_undefined_for_a_learned_method():
    questions = QUESTIONS | {"alone": [("w8", "w9", "unknown", "w7")]}
    results = wt.evaluate(oracle.random_vectors(0), questions, ["average", "offset"])
    assert [(r["questions"], r["covered"], r["undefined"]) for r in results.rows[:2]] == [
        (9, 8, 1),
        (43, 42, 0),
    ]


@pytest.mark.parametrize("method", oracle.PREDICTIONS)
def test_closeness_equals_brute_force(method):
    vectors, questions = oracle.random_vectors(1), oracle.random_questions(1)
    units = oracle.unit(vectors.matrix)[[[int(word[1:]) for word in q] for q in questions]]
    ours, theirs = (
        np.array([oracle.unit(oracle.PREDICTIONS[name](a, b, c)) @ d for a, b, c, d in units])
        for name in (method, "rotation")
    )
    row = wt.evaluate(vectors, {"all": questions}, method, baseline="rotation").rows[0]
    assert row["mean_similarity"] == pytest.approx(ours.mean())
    assert row["mean_gain"] == pytest.approx((ours - theirs).mean())
    assert row["win_rate"] == (ours - theirs > 1e-9).mean()


def test_unnormalised_predictions():
    vectors, questions = oracle.random_vectors(2), oracle.random_questions(2)
    a, b, c, d = np.array([[vectors[word] for word in q] for q in questions], float).swapaxes(0, 1)
    norm = np.linalg.vector_norm
    turned = np.array(
        [oracle.turn(x, y) @ z * norm(y) / norm(x) for x, y, z in zip(a, b, c, strict=True)]
    )
    rows = wt.evaluate(vectors, {"all": questions}, ["offset", "rotation", "cosmul"], raw=True).rows
    for row, guess in zip(rows, [c - a + b, turned], strict=False):
        assert row["raw_similarity"] == pytest.approx(
            np.vecdot(oracle.unit(guess), oracle.unit(d)).mean()
        )
        assert row["raw_error"] == pytest.approx((norm(guess - d, axis=1) / norm(d, axis=1)).mean())
    assert rows[2]["raw_error"] is None


AWKWARD = {"x": [1, 2, 0], "anti": [-2, -4, 0], "zero": [0, 0, 0], "y": [0, 1, 1], "z": [1, 0, 1]}


@pytest.mark.parametrize(
    ("question", "undefined"),
    [
        ("x x y z", {"direction"}),
        ("x anti y z", {"rotation", "midpoint"}),
        ("x y anti z", {"midpoint", "three-point"}),
        ("zero x y z", {"offset", "rotation", "midpoint", "three-point", "direction"}),
        ("x y z zero", {"offset", "rotation", "midpoint", "three-point", "direction"}),
    ],
)
def test_undefined_questions_are_counted_not_nan(question, undefined):
    results = wt.evaluate(AWKWARD, {"all": [question.split()]}, ["paper", "direction"])
    assert {row["method"] for row in results.rows if row["undefined"]} == undefined
    assert all(row["correct_at_10"] == 0 for row in results.rows if row["undefined"])
    assert "NaN" not in results.to_json() + results.questions.to_json()
    assert "undefined on 1" in str(results)


def test_nearly_opposite_inputs_stay_precise():
    a, nudge, c, d = oracle.unit(np.random.default_rng(0).normal(size=(4, 9)))
    table = {"a": a, "b": 1e-3 * nudge - a, "c": c, "d": d}
    expected = oracle.turn(a, table["b"]) @ c @ d
    assert wt.solve(table, "a", "b", "c", "rotation")[0].score == pytest.approx(expected, abs=1e-8)


def test_a_users_method_runs_like_a_built_in_one():
    mine = wt.Method("mine", lambda ab, ac, bc: (-0.5, 0.5 + 0 * ab, 1))
    first, second = wt.evaluate(oracle.random_vectors(0), QUESTIONS, [mine, "damped"]).rows[:2]
    assert first | {"method": "damped"} == second


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("3CosAdd", "offset"),
        ("3cosavg", "average"),
        ("rotation:0.50", "rotation:fraction=0.5"),
        ("damped:0.5", "damped"),
    ],
)
def test_names_are_made_canonical(given, name):
    assert wt.evaluate(oracle.random_vectors(0), QUESTIONS, given).rows[0]["method"] == name


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ("rotaton", "Did you mean 'rotation'"),
        ("offset:2", "has no parameters"),
        ("rotation:angle=2", "takes fraction"),
        ("rotation:nan", "must be a number"),
        ("lrcos:seed=0.5", "must be a whole number"),
        ("cosmul:0", "epsilon must be"),
        ("rotation:fit", "too few to fit a fraction"),
        ("average:fitted", "must be a number or fit"),
        (len, "an object that has fit"),
        ([], "No method"),
        (wt.Method("two", lambda ab, ac, bc: (1, 1)), "three weights"),
        (["offset", wt.Method("offset", lambda ab, ac, bc: (1, 1, 1))], "Two methods"),
    ],
)
def test_bad_methods_are_explained(methods, message):
    with pytest.raises(wt.ArgumentError, match=message):
        wt.evaluate(oracle.random_vectors(0), QUESTIONS, methods)


def test_solve_and_nearest(glove):
    units = oracle.unit(glove.matrix)
    rows = [glove.words.index(word) for word in ("man", "woman", "king")]
    values = oracle.scores("midpoint", units, *units[rows])
    best = [row for row in np.argsort(-values)[:8] if row not in rows][:5]
    answers = wt.solve(glove, "Man", "woman", "king", method="midpoint", k=5)
    assert answers == [(glove.words[row], pytest.approx(values[row])) for row in best]
    turned = wt.Rotation.between(glove["man"], glove["woman"]).apply(glove["king"])
    assert [word for word, _ in wt.nearest(glove, turned, 2)] == ["king", "queen"]
    assert wt.nearest(glove, turned, exclude=["king"])[0].word == "queen"
    assert wt.nearest(glove, "king")[0].word == "prince"
    assert wt.solve(glove, "man", "woman", "king", bar="none")[0].word == "king"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wt.solve(AWKWARD, "x", "antii", "y"), "Did you mean 'anti'"),
        (lambda: wt.solve(AWKWARD, "x", "anti", "y", "rotation"), "opposite"),
        (lambda: wt.solve(AWKWARD, "x", "zero", "y"), "'zero' .* is zero"),
        (lambda: wt.solve(AWKWARD, "x", "y", "z", "average"), "whole category"),
        (lambda: wt.solve(AWKWARD, "x", "y", "z", k=0), "k must be"),
        (lambda: wt.nearest(AWKWARD, [0, 0, 0]), "zero"),
        (lambda: wt.nearest(AWKWARD, [1, 0]), r"shape \(3,\)"),
    ],
)
def test_bad_questions_are_explained(call, message):
    with pytest.raises(wt.WordturnError, match=message):
        call()

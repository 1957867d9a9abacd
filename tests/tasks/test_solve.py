"""`solve`: several example pairs, what it bars, what it warns of, and how it shows."""

import pickle

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

import wordturn as wt

PAIRS = [("man", "woman"), ("boy", "girl"), ("he", "she"), ("uncle", "aunt")]
TOY = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1.5]}


@pytest.fixture(scope="module")
def vectors(glove_file):
    return wt.load(glove_file)


def unit(x):
    x = np.asarray(x, np.float64)
    return x / np.linalg.norm(x, axis=-1, keepdims=True)


def sides(vectors, pairs):
    return unit([[vectors[word] for word in side] for side in zip(*pairs, strict=True)])


def assert_best(found, vectors, scores, barred):
    order = [row for row in np.argsort(-scores) if vectors.words[row] not in barred][: len(found)]
    assert [word for word, _ in found] == [vectors.words[row] for row in order]
    assert [score for _, score in found] == pytest.approx(scores[order])


@pytest.mark.parametrize("method", ["offset", "average", "rotation", "cosmul"])
def test_several_pairs_against_brute_force(vectors, method):
    a, b = sides(vectors, PAIRS).mean(axis=1)
    c, every = unit(vectors["king"]), unit(vectors.matrix)
    if method == "cosmul":
        with_a, with_b, with_c = (1 + unit([a, b, c]) @ every.T) / 2
        scores = with_b * with_c / (with_a + 0.001)
    elif method == "rotation":
        scores = every @ wt.Rotation.between(a, b).apply(c)
    else:
        scores = every @ unit(c - a + b)
    found = wt.solve(vectors, PAIRS, "king", method=method)
    assert len(found) == 10
    assert_best(found, vectors, scores, {"king", *sum(PAIRS, ())})


def test_procrustes_is_scipys():
    random = np.random.default_rng(0)
    vectors = wt.Vectors(map(str, range(200)), random.normal(size=(200, 5)))
    pairs = [(str(row), str(row + 1)) for row in range(0, 24, 2)]
    fitted, _ = orthogonal_procrustes(*sides(vectors, pairs))
    found = wt.solve(vectors, pairs, "99", method="procrustes", bar="c")
    assert_best(found, vectors, unit(vectors.matrix) @ (unit(vectors["99"]) @ fitted), {"99"})


def test_lrcos_learns_what_a_target_is_like(vectors):
    capitals = "france paris germany berlin spain madrid japan tokyo russia moscow china beijing"
    countries, cities = capitals.split()[::2], capitals.split()[1::2]
    assert wt.solve(vectors, countries, cities, "greece", "lrcos", 1)[0].word == "athens"
    assert wt.solve(vectors, cities, countries, "athens", "lrcos", 1)[0].word == "greece"


def test_consensus_answers_as_in_an_evaluation(vectors):
    questions = [("big", "bigger", "cold", "colder"), ("france", "paris", "peru", "lima")]
    questions += [("walk", "walked", "swim", "swam"), ("man", "doctor", "woman", "nurse")]
    rows = wt.evaluate(vectors, {"some": questions}, methods="consensus").questions.rows
    rows = [row for row in rows if row["method"] == "consensus"]
    for question, row in zip(questions, rows, strict=True):
        found = wt.solve(vectors, *question[:3], "consensus", k=50)
        assert found[0].word == row["prediction"]
        assert found[:1] == wt.solve(vectors, *question[:3], "consensus", k=1)
        assert sorted(found, key=lambda neighbour: -neighbour.score) == found
    assert wt.solve(vectors, PAIRS, "king", method="consensus")[0].word == "queen"


def test_every_way_to_give_pairs_agrees(vectors):
    expected = wt.solve(vectors, PAIRS, "king")
    assert wt.solve(vectors, dict(PAIRS), c="king") == expected
    assert wt.solve(vectors, np.array(PAIRS), "king") == expected
    assert wt.solve(vectors, *zip(*PAIRS, strict=True), "king") == expected
    assert wt.solve(vectors, PAIRS[:1], "king") == wt.solve(vectors, "man", "woman", "king")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("man", "woman"), "three words"),
        ((PAIRS, "king", "average"), "method='average'"),
        (([], "king"), "got none"),
        ((["man", "woman"], "king"), "'man' for a pair"),
        (([("man", "woman", "boy")], "king"), "for a pair"),
        ((["man"], ["woman", "girl"], "king"), "as many words"),
        (("man", "woman", "king", "lrcos"), "a list of pairs"),
    ],
)
def test_a_malformed_question(arguments, message):
    with pytest.raises(wt.ArgumentError, match=message):
        wt.solve(TOY, *arguments)


def test_the_letters_bar_every_source_or_target():
    toy = TOY | {"boy": [1, 0, -1], "girl": [1, 1, -1]}

    def allowed(bar):
        return {word for word, _ in wt.solve(toy, PAIRS[:2], "king", bar=bar)}

    assert allowed("a") == toy.keys() - {"man", "boy"}
    assert allowed("bc") == toy.keys() - {"woman", "girl", "king"}


def test_an_input_in_another_case_is_no_answer_wherever_lookup_folds_case():
    toy = TOY | {"King": [1, 1, 1.4]}
    question = toy, "man", "woman", "king", "rotation"
    kept = wt.solve(*question, skip_variants=False)
    assert kept[0].word == "King"
    assert wt.solve(*question) == kept[1:]
    assert wt.solve(*question, case="exact") == kept
    assert wt.solve(*question, case="exact", skip_variants=True) == kept[1:]
    assert "King" in dict(wt.solve(toy, "man", "woman", "king", bar="ab"))


def test_a_copy_of_an_input_that_wins_gets_a_warning():
    toy = TOY | {"monarch": TOY["king"]}
    with pytest.warns(wt.WordturnWarning, match="'monarch' is an exact copy of the input 'king'"):
        assert wt.solve(toy, "man", "woman", "king", "only-c")[0].word == "monarch"
    assert wt.solve(toy, "man", "woman", "king")[0].word == "queen"


def test_composing_and_candidates(vectors):
    with pytest.raises(wt.UnknownWordError, match="compose=True"):
        wt.solve(vectors, "man", "woman", "old king")
    c = unit(vectors["old"] + vectors["king"])
    scores = unit(vectors.matrix) @ unit(c - unit(vectors["man"]) + unit(vectors["woman"]))
    found = wt.solve(vectors, "man", "woman", "old king", compose=True)
    assert_best(found, vectors, scores, {"man", "woman"})
    assert "Composed from parts" in found._repr_html_()
    few = wt.solve(vectors, "man", "woman", "king", candidates=["table", "duchess"])
    assert [word for word, _ in few] == ["duchess", "table"]


def test_the_result_is_a_list_that_shows_as_a_table():
    found = wt.solve(TOY | {"<b>$x$": [0, 1, 1]}, "man", "woman", "king")
    assert isinstance(found, list)
    assert repr(found) == repr(list(found))
    html = found._repr_html_()
    assert html.partition("<tbody>")[2].count("<tr>") == 2
    assert "&lt;b&gt;$x$" in html
    assert pickle.loads(pickle.dumps(found))._repr_html_() == html


def test_a_single_query_hashes_nothing(vectors, monkeypatch):
    monkeypatch.setattr("wordturn.report.answers.describe_vectors", pytest.fail)
    assert "queen" in wt.solve(vectors, "man", "woman", "king")._repr_html_()
    assert "queen" in wt.nearest(vectors, "king - man + woman")._repr_html_()

"""`consensus`, through `solve` and `evaluate`."""

from itertools import permutations

import numpy as np
import pytest
from plain_consensus import planted

import wordturn as wt
from wordturn.support.arrays import unit

RELATED = [(f"s{i}", f"t{i}", f"s{j}", f"t{j}") for i, j in permutations(range(4), 2)]
# These have their answers all over the ranking, on both sides of the shortlist's end.
UNRELATED = [("s0", "t0", "s1", f"w{n}") for n in range(0, 150, 5)] + [("s0", "t0", "s1", "t0")]


def solve(vectors, *question, **options):
    return wt.solve(vectors, *question[:3], "consensus", **options)


def asked(vectors, questions, **options):
    return wt.evaluate(vectors, {"all": questions}, "consensus", **options).questions.rows


def words(answers):
    return [answer.word for answer in answers]


@pytest.mark.parametrize(("others", "dimensions"), [(150, 40), (60, 5), (60, 700)])
def test_words_past_the_shortlist_are_in_the_order_of_a_plain_computation(others, dimensions):
    vectors = planted(1, others, dimensions)
    units = unit(vectors.matrix)
    a, b, c = unit(units - units.mean(axis=0))[[0, 12, 1]]
    order = [vectors.words[row] for row in np.argsort(-units @ (c + 0.4 * (b - a)))]
    answers = solve(vectors, "s0", "t0", "s1", k=500, bar="none")
    shortlist, scores = words(answers)[:16], [answer.score for answer in answers]
    assert set(order[:7]) <= set(shortlist)
    assert words(answers)[16:] == [word for word in order if word not in shortlist]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] < sum(scores) < 1


@pytest.mark.parametrize("bar", ["abc", "bc", "a", "none"])
@pytest.mark.parametrize("k", [1, 40])
def test_ranks_and_lists_follow_one_order_whatever_is_barred(bar, k):
    vectors = planted(2)
    order = words(solve(vectors, "s0", "t0", "s1", k=500, bar=bar))
    barred = [word for letter, word in zip("abc", UNRELATED[0], strict=False) if letter in bar]
    assert sorted(order + barred) == sorted(vectors.words)
    assert words(solve(vectors, "s0", "t0", "s1", k=k, bar=bar)) == order[:k]
    for row in asked(vectors, UNRELATED, bar=bar, k=k):
        assert row["rank"] == (order.index(row["d"]) + 1 if row["d"] in order else None)
        assert row["top"] == order[:k]


@pytest.mark.parametrize("protocol", ["pitis2016", "unrestricted", "gensim", "word2vec", "glove"])
def test_answers_under_every_protocol(protocol):
    assert wt.evaluate(planted(3), {"a": RELATED}, "consensus", protocol=protocol).accuracy() == 1


def test_case_variants_that_are_skipped_take_no_rank():
    base = planted(3)
    twin = (base["s1"] + 2 * base["t1"]) / 3
    vectors = wt.Vectors([*base.words, "S1"], np.vstack([base.matrix, twin]))
    assert "S1" in words(solve(vectors, "s0", "t0", "s1", skip_variants=False))
    order = words(solve(vectors, "s0", "t0", "s1", k=500))
    assert "S1" not in order
    (row,) = asked(vectors, [("s0", "t0", "s1", order[30])], protocol="gensim")
    assert row["rank"] == 31


@pytest.fixture(scope="module")
def google(glove_file):
    vectors = wt.load(glove_file)
    return vectors, wt.evaluate(vectors, methods=["offset", "consensus"], threads=2, sample=200)


def test_an_answer_is_the_same_alone_as_within_its_dataset(google):
    vectors, results = google
    rows = [r for r in results.questions.rows if r["covered"] and r["method"] == "consensus"]
    same = ("top", "top_scores", "rank")
    assert len(rows) > 2000
    for row in rows[::300]:
        question = [row[letter] for letter in "abcd"]
        (alone,) = asked(vectors, [question], threads=1)
        assert [alone[key] for key in same] == [row[key] for key in same]
        assert words(solve(vectors, *question)) == row["top"]


def test_beats_the_offset_on_real_vectors(google):
    _, results = google
    assert results.accuracy(method="consensus") > results.accuracy(method="offset") + 0.02


def test_sees_neither_spelling_nor_order_nor_lengths_nor_axes_nor_empty_rows():
    vectors, random = planted(5), np.random.default_rng(0)
    order, axes = random.permutation(len(vectors)), np.linalg.qr(random.normal(size=(40, 40)))[0]
    matrix = (vectors.matrix @ axes * random.uniform(0.01, 100, (len(vectors), 1)))[order]
    names = ["zero", *(f"#{row}" for row in order)]
    changed = wt.Vectors(names, np.pad(matrix, [(1, 0), (0, 0)]).astype(np.float32))
    before, after = solve(vectors, "s0", "t0", "s1", k=16), solve(changed, "#0", "#12", "#1", k=16)
    # The dominant axes are estimates, so the scores agree closely but not to the last digit.
    scores = {vectors.words[int(answer.word[1:])]: answer.score for answer in after}
    assert scores == pytest.approx({answer.word: answer.score for answer in before}, abs=1e-3)


def test_copes_where_every_word_points_nearly_one_way():
    vectors = planted(6)
    narrow = wt.Vectors(vectors.words, vectors.matrix + 30)
    with pytest.warns(wt.WordturnWarning, match="narrow cone"):
        assert wt.evaluate(narrow, {"a": RELATED}, "consensus").accuracy() == 1


@pytest.mark.parametrize(
    ("toy", "question", "expected"),
    [
        ({"a": [1, 0, 0], "b": [1, 1, 0], "c": [1, 0, 1], "d": [1, 1, 1]}, "abc", ["d"]),
        ({"a": [1, 0], "b": [0, 1], "c": [1, 1], "zero": [0, 0]}, "abc", []),
        ({"a": [1, 0], "b": [-1, 0], "c": [0, 1], "d": [0, -1]}, "abc", ["d"]),
        ({"a": [-1], "b": [2], "c": [3], "d": [4], "e": [5]}, "abc", ["d", "e"]),
        ({"a": [1, 0], "d": [1, 1]}, "aaa", ["d"]),
    ],
)
def test_tiny_vocabularies(toy, question, expected):
    answers = solve(toy, *question)
    assert words(answers) == expected
    assert all(0 < answer.score <= 1 for answer in answers)


def test_a_question_with_a_zero_vector_is_undefined_and_harms_no_other():
    base = planted(7)
    vectors = wt.Vectors([*base.words, "zero"], np.pad(base.matrix, [(0, 1), (0, 0)]))
    rows = asked(vectors, [("zero", "t0", "s1", "t1"), *RELATED])
    assert [row["rank"] for row in rows] == [None] + [1] * len(RELATED)


def test_composed_words_are_asked_and_answered():
    (row,) = asked(planted(8), [("s0", "t0", "s1 s2", "t1 t2")], compose=True)
    assert row["rank"] <= 3
    answers = solve(planted(8), "s0", "t0", "s1 s2", compose=True, k=4)
    assert set(words(answers[:2])) == {"t1", "t2"}
    assert answers[0].score < 0.5  # No single word is right.


@pytest.mark.parametrize("seed", range(6))
def test_a_phrases_own_word_is_an_answer_only_where_an_example_shows_one(seed):
    answers = solve(planted(seed), "s0", "t0", "s1 s2", compose=True, k=4)
    assert {"t1", "t2"} <= set(words(answers))
    assert {"s1", "s2"}.isdisjoint(words(answers))
    assert words(solve(planted(seed), "s0 w0", "s0", "s1 w0", compose=True, k=1)) == ["s1"]


@pytest.mark.parametrize("question", [("s0", "s0 s0", "s1"), ("s0", "s1", "s0 s0")])
def test_an_example_that_changes_nothing_is_answered_by_a_copy(question):
    (row,) = asked(planted(8), [(*question, "s1 s1")], compose=True)
    assert (row["prediction"], row["rank"]) == ("s1 s1", 1)


def test_tasks_that_need_a_predicted_vector_refuse_it():
    with pytest.raises(wt.ArgumentError, match="consensus scores words without predicting"):
        wt.plot(planted(0), "s0", "t0", "s1", methods=["consensus"])

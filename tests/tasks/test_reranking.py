"""`consensus`, through `solve` and `evaluate`."""

from itertools import permutations

import numpy as np
import pytest
from plain_consensus import plain_consensus, planted

import wordturn as wt
from wordturn.methods.consensus import reranking
from wordturn.methods.consensus.network import WEIGHTS

RELATED = [(f"s{i}", f"t{i}", f"s{j}", f"t{j}") for i, j in permutations(range(4), 2)]
# These have their answers all over the ranking, on both sides of the shortlist's end.
UNRELATED = [("s0", "t0", "s1", f"w{n}") for n in range(0, 150, 5)] + [("s0", "t0", "s1", "t0")]


def solve(vectors, *question, **options):
    return wt.solve(vectors, *question[:3], "consensus", **options)


def asked(vectors, questions, **options):
    return wt.evaluate(vectors, {"all": questions}, "consensus", **options).questions.rows


def words(answers):
    return [answer.word for answer in answers]


@pytest.mark.parametrize(("others", "dimensions"), [(150, 40), (0, 40), (60, 5), (60, 700)])
def test_equals_a_plain_computation(others, dimensions):
    vectors = planted(1, others, dimensions)
    order, chances = plain_consensus(vectors.matrix, 0, 12, 1)
    answers = solve(vectors, "s0", "t0", "s1", k=500, bar="none")
    scores = [answer.score for answer in answers]
    assert scores[:32] == pytest.approx(chances, rel=2e-3)
    assert words(answers) == [vectors.words[row] for row in order]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("bar", ["abc", "bc", "a", "none"])
@pytest.mark.parametrize("k", [1, 40])
def test_ranks_and_lists_follow_one_order_whatever_is_barred(bar, k):
    vectors = planted(2)
    order = words(solve(vectors, "s0", "t0", "s1", k=500, bar="none"))
    barred = [word for letter, word in zip("abc", UNRELATED[0], strict=False) if letter in bar]
    order = [word for word in order if word not in barred]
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
    order = words(solve(vectors, "s0", "t0", "s1"))
    later = order[order.index("S1") + 1]
    (row,) = asked(vectors, [("s0", "t0", "s1", later)], protocol="gensim")
    assert row["rank"] == order.index(later)


@pytest.fixture(scope="module")
def google(glove_file):
    vectors = wt.load(glove_file)
    return vectors, wt.evaluate(vectors, methods=["offset", "consensus"], threads=2)


def test_an_answer_is_the_same_alone_as_within_its_dataset(google):
    vectors, results = google
    rows = [r for r in results.questions.rows if r["covered"] and r["method"] == "consensus"]
    same = ("top", "top_scores", "rank")
    assert len(rows) == 14_877
    for row in rows[::600]:
        question = [row[letter] for letter in "abcd"]
        (alone,) = asked(vectors, [question], threads=1)
        assert [alone[key] for key in same] == [row[key] for key in same]
        assert words(solve(vectors, *question)) == row["top"]


def test_beats_the_offset_on_real_vectors(google):
    _, results = google
    assert results.accuracy(method="consensus") > results.accuracy(method="offset") + 0.02


def test_logits_are_the_same_to_the_bit_in_any_batch_and_on_any_threads():
    vectors, random = planted(4, dimensions=300), np.random.default_rng(0)
    inputs, shortlists = random.integers(24, size=(2000, 3)), random.integers(170, size=(2000, 32))

    def logits(part, threads):
        machine = reranking.Machine(threads)
        around = reranking.surroundings(vectors, inputs[part], machine)
        score = reranking.fitted().logits
        return np.vstack(
            reranking.in_batches(score, around, inputs[part], shortlists[part], machine)
        )

    together = logits(slice(None), 3)
    for part in (slice(0, 1), slice(1999, 2000), slice(700, 707)):
        assert np.array_equal(logits(part, 1), together[part])


def test_sees_neither_spelling_nor_order_nor_lengths_nor_axes_nor_empty_rows():
    vectors, random = planted(5), np.random.default_rng(0)
    order, axes = random.permutation(len(vectors)), np.linalg.qr(random.normal(size=(40, 40)))[0]
    matrix = (vectors.matrix @ axes * random.uniform(0.01, 100, (len(vectors), 1)))[order]
    names = ["zero", *(f"#{row}" for row in order)]
    changed = wt.Vectors(names, np.pad(matrix, [(1, 0), (0, 0)]).astype(np.float32))
    before, after = solve(vectors, "s0", "t0", "s1"), solve(changed, "#0", "#12", "#1")
    assert [vectors.words[int(word[1:])] for word in words(after)] == words(before)
    assert [x.score for x in after] == pytest.approx([x.score for x in before], rel=1e-3)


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
    assert set(words(solve(planted(8), "s0", "t0", "s1 s2", compose=True, k=2))) == {"t1", "t2"}


@pytest.mark.parametrize("question", [("s0", "s0 s0", "s1"), ("s0", "s1", "s0 s0")])
def test_an_example_that_changes_nothing_is_answered_by_a_copy(question):
    (row,) = asked(planted(8), [(*question, "s1 s1")], compose=True)
    assert (row["prediction"], row["rank"]) == ("s1 s1", 1)


def test_tasks_that_need_a_predicted_vector_refuse_it():
    with pytest.raises(wt.ArgumentError, match="consensus scores words without predicting"):
        wt.plot(planted(0), "s0", "t0", "s1", methods=["consensus"])


def test_the_weights_are_a_few_kilobytes():
    assert len(WEIGHTS.read_bytes()) < 8000

"""`Relation`: its three fits, their algebra, and held-out accuracy."""

import pickle

import numpy as np
import pytest
from scipy.linalg import expm, orthogonal_procrustes, polar

import wordturn as wt

KINDS = ["offset", "rotation", "orthogonal"]
PAIRS = [("man", "woman"), ("boy", "girl"), ("he", "she"), ("uncle", "aunt")]


@pytest.fixture(scope="module")
def vectors(glove_file):
    return wt.load(glove_file)


def unit(x):
    x = np.asarray(x, np.float64)
    return x / np.linalg.norm(x, axis=-1, keepdims=True)


def mapped_by(matrix, count=12):
    """Vectors in which the word tN is sN times the matrix, and those pairs."""
    sources = np.random.default_rng(0).normal(size=(count, len(matrix)))
    words = [f"{side}{number}" for side in "st" for number in range(count)]
    pairs = list(zip(words[:count], words[count:], strict=True))
    return wt.Vectors(words, np.concatenate([sources, sources @ matrix])), pairs


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("pairs", [PAIRS[:1], PAIRS])
def test_inverses_and_fractions(vectors, kind, pairs):
    relation = wt.Relation(vectors, pairs, kind)
    x = unit(np.random.default_rng(0).normal(size=(2, 3, 50)))
    moved, half = relation.apply(x), relation**0.5
    assert not np.allclose(moved, x)
    assert relation.inv().apply(moved) == pytest.approx(x)
    assert half.apply(half.apply(x)) == pytest.approx(moved)
    assert (half**-2).apply(moved) == pytest.approx(x)
    assert (relation**0).apply(x) == pytest.approx(x)
    backwards = wt.Relation(vectors, [(b, a) for a, b in pairs], kind)
    assert relation.inv().apply(x) == pytest.approx(backwards.apply(x))


@pytest.mark.parametrize("kind", KINDS)
def test_words_stand_for_their_unit_vectors(vectors, kind):
    relation = wt.Relation(vectors, PAIRS[:1], kind)
    assert relation.apply("man") == pytest.approx(unit(vectors["woman"]))
    both = unit([vectors["king"], vectors["he"]])
    assert relation.apply(["King", "he"]) == pytest.approx(relation.apply(both))


@pytest.mark.parametrize(
    ("kind", "method"),
    [
        *zip(KINDS, ["average", "rotation", "procrustes"], strict=True),
        *((name, name) for name in ["linear", "transport", "lrcos", "average:fraction=fit"]),
    ],
)
def test_its_answers_are_solves(vectors, kind, method):
    words, scores = zip(*wt.Relation(vectors, PAIRS, kind).solve("king"), strict=True)
    expected = dict(wt.solve(vectors, PAIRS, "king", method=method, bar="c"))
    assert (list(words), list(scores)) == (list(expected), pytest.approx(list(expected.values())))


def test_an_orthogonal_map_and_its_fraction_are_recovered():
    noise = np.random.default_rng(1).normal(size=(6, 6))
    generator = 0.3 * (noise - noise.T)
    relation = wt.Relation(*mapped_by(expm(generator)), "orthogonal")
    assert relation.apply(np.eye(6)) == pytest.approx(expm(generator))
    assert (relation**0.3).apply(np.eye(6)) == pytest.approx(expm(0.3 * generator))
    assert (relation.accuracy(), relation.inv().accuracy()) == (1, 1)
    assert (relation**0.1).accuracy() < 0.5


def test_the_best_orthogonal_fit_is_scipys():
    vectors, pairs = mapped_by(np.random.default_rng(2).normal(size=(5, 5)))
    expected, _ = orthogonal_procrustes(*np.split(unit(vectors.matrix), 2))
    assert wt.Relation(vectors, pairs, "orthogonal").apply(np.eye(5)) == pytest.approx(expected)


@pytest.mark.parametrize("count", [1, 3, 7, 11])
def test_few_pairs_give_the_best_orthogonal_fit_that_is_nearest_to_the_identity(count):
    vectors, pairs = mapped_by(np.random.default_rng(count).normal(size=(12, 12)), count)
    pairs += [("s0", "t1")] * (count > 1)
    sources, targets = (unit(vectors[side]) for side in zip(*pairs, strict=True))
    expected, _ = polar(sources.T @ targets + 1e-9 * np.eye(12))
    relation = wt.Relation(vectors, pairs, "orthogonal")
    assert relation.apply(np.eye(12)) == pytest.approx(expected, abs=1e-5)
    assert relation.inv().apply(relation.apply(np.eye(12))) == pytest.approx(np.eye(12))
    assert (relation**2).apply(np.eye(12)) == pytest.approx(expected @ expected, abs=1e-5)


def test_a_linear_map_is_recovered_from_enough_pairs_and_inverted_by_a_new_fit():
    vectors, pairs = mapped_by(np.roll(np.eye(5), 1, axis=0), count=60)
    relation = wt.Relation(vectors, pairs, "linear")
    source, target = unit(vectors[["s0", "t0"]])
    assert relation.apply("s0") == pytest.approx(target, abs=0.02)
    assert relation.inv().apply("t0") == pytest.approx(source, abs=0.02)
    assert (relation**0.5).apply("s0") == pytest.approx((source + target) / 2, abs=0.02)
    assert relation.accuracy() == 1 > 5 * wt.Relation(vectors, pairs).accuracy()


def test_a_fraction_of_a_reflection_says_what_it_does():
    relation = wt.Relation(*mapped_by(np.diag([1.0, 1, -1])), "orthogonal")
    assert relation.inv().apply([1, 2, 3]) == pytest.approx([1, 2, -3])
    with pytest.warns(wt.WordturnWarning, match="reflection"):
        assert (relation**0.5).apply([1, 2, 3]) == pytest.approx([1, 2, 0])


@pytest.mark.parametrize("kind", [*KINDS, "linear", "transport:fraction=fit"])
def test_accuracy_is_that_of_refitting_without_each_pair(vectors, kind):
    words = "big bigger small smaller good better bad worse cheap cheaper old older tall taller"
    pairs = list(zip(words.split()[::2], words.split()[1::2], strict=True))
    answers = [
        [word for word, _ in wt.Relation(vectors, set(pairs) - {pair}, kind).solve(pair[0], 5)]
        for pair in pairs
    ]
    relation = wt.Relation(vectors, pairs, kind)
    for k in (1, 5):
        right = [b in found[:k] for (_, b), found in zip(pairs, answers, strict=True)]
        assert relation.accuracy(k) == pytest.approx(np.mean(right))
    assert 0 < relation.accuracy() < 1


def test_a_sources_pairs_are_held_out_together():
    toy = {"a": [1, 0, 0], "b": [0, 1, 0], "c": [0, 0, 1], "near": [0, 0.1, 1], "decoy": [1, 0, 0]}
    assert wt.Relation(toy, [("a", "b"), ("a", "b"), ("c", "near")]).accuracy() == 0.5
    with pytest.raises(wt.ArgumentError, match="two sources"):
        wt.Relation(toy, [("a", "b"), ("a", "c")]).accuracy()


def test_composing_candidates_and_pickling(vectors):
    relation = wt.Relation(
        vectors, [("old man", "old woman")], compose=True, candidates=["young queen", "table"]
    )
    assert pickle.loads(pickle.dumps(relation)).solve("young king")[0].word == "young queen"
    assert repr(relation.inv() ** 0.5).startswith("<Relation: 0.5 × the offset of old woman : old")


def test_bad_input(vectors):
    relation = wt.Relation(vectors, PAIRS)
    with pytest.raises(wt.ArgumentError, match="fitted to vectors of length 1"):
        relation.apply(vectors["king"])
    with pytest.raises(wt.ArgumentError, match=r"shape \(\.\.\., 50\)"):
        relation.apply([1, 2])
    with pytest.raises(wt.ArgumentError, match="not both"):
        relation.apply(["king", vectors["king"]])
    with pytest.raises(wt.ArgumentError, match="finite"):
        relation**np.nan
    with pytest.raises(wt.ArgumentError, match="offset, rotation, orthogonal"):
        wt.Relation(vectors, PAIRS, "turn")
    with pytest.raises(wt.UnknownWordError, match="womna"):
        wt.Relation(vectors, [("man", "womna")])


FAMILY = [("man", "woman"), ("boy", "girl"), ("father", "mother"), ("brother", "sister")]


@pytest.mark.parametrize("kind", ["offset", "orthogonal", "consensus"])
@pytest.mark.parametrize(
    "options", [{}, {"compose": True}, {"candidates": ["queen", "wife", "war"]}]
)
def test_a_list_is_answered_as_each_word_is_alone(glove_file, kind, options):
    words = ["king", "husband", "king", *["old man", "old woman"] * ("compose" in options)]
    relation = wt.Relation(glove_file, FAMILY, kind, limit=3000, **options)
    for word, found in zip(words, relation.solve(words, k=3), strict=True):
        alone = relation.solve(word, k=3)
        assert [one.word for one in found] == [one.word for one in alone]
        assert [one.score for one in found] == pytest.approx([x.score for x in alone], abs=1e-5)
    assert relation.solve([]) == []


@pytest.mark.parametrize("count", [1, 4])
def test_a_relation_by_consensus_answers_as_solve_does(glove_file, count):
    vectors, pairs = wt.load(glove_file, limit=3000), FAMILY[:count]
    relation = wt.Relation(vectors, pairs, "consensus", bar="abc")
    assert relation.solve("king") == wt.solve(vectors, pairs, "king", method="consensus")
    assert relation.solve("king")[0].word == "queen"
    assert relation.inv().solve("queen")[0].word == "king"
    for call in (lambda: relation.apply("king"), lambda: relation**0.5):
        with pytest.raises(wt.ArgumentError, match="another kind"):
            call()


def test_the_accuracy_of_consensus_is_held_out(glove_file):
    vectors, pairs = wt.load(glove_file, limit=3000), [*FAMILY, ("war", "tuesday")]
    expected = wt.evaluate(vectors, pairs, "consensus", examples=4).accuracy()
    assert wt.Relation(vectors, pairs, "consensus").accuracy() == expected < 1

from pathlib import Path

import numpy as np
import oracle
import pytest
from gensim.models import KeyedVectors
from numpy.testing import assert_allclose

import wordturn as wt

norm = np.linalg.vector_norm


def rebuilt(vectors, triples):
    inputs = [[vectors[word].astype(float) for word in triple] for triple in triples]
    direction = sum(oracle.turn(a, b) @ oracle.unit(c) for a, b, c in inputs)
    length = np.prod([norm(c) * norm(b) / norm(a) for a, b, c in inputs]) ** (1 / len(inputs))
    return oracle.unit(direction) * length


@pytest.mark.parametrize("name", ["more.vec", "more.bin"])
def test_expand_writes_a_file_that_gensim_opens(cli, name):
    vectors = oracle.random_vectors(0)
    wt.save(vectors, "in.bin")
    Path("new.txt").write_text("w0 w1 w2 fresh\nw3 w4 w5 fresh\nw0 w1 w2 w3\nlost w1 w2 other\n")
    run = cli("expand", "in.bin", "new.txt", "-o", name, "-m", "rotation")
    assert "already known" in run.out
    assert "three words is unknown" in run.out
    keyed = KeyedVectors.load_word2vec_format(name, binary=name.endswith("bin"))
    assert keyed.index_to_key == [*vectors.words, "fresh"]
    assert np.array_equal(keyed.vectors[:-1], vectors.matrix)
    assert_allclose(
        keyed["fresh"], rebuilt(vectors, [["w0", "w1", "w2"], ["w3", "w4", "w5"]]), 1e-6
    )


def test_holdout_never_uses_the_word_itself():
    vectors = wt.Vectors(
        [f"w{n}" for n in range(99)], np.random.default_rng(0).normal(size=(99, 9))
    )
    questions = {
        "all": [("w0", "w1", "w2", "w9"), ("w3", "w4", "w5", "w9"), ("w3", "w9", "w5", "w9")]
    }
    (row,) = wt.holdout(vectors, questions, "rotation").rows
    guess, truth = (
        rebuilt(vectors, [question[:3] for question in questions["all"][:2]]),
        vectors["w9"],
    )
    order = oracle.ranking(oracle.unit(vectors.matrix) @ guess, (2, 5))
    assert row["mean_similarity"] == pytest.approx(oracle.unit(guess) @ oracle.unit(truth))
    assert row["relative_error"] == pytest.approx(norm(guess - truth) / norm(truth))
    assert row["mrr"] == 1 / (order.index(9) + 1)


def test_expand_says_what_it_cannot_build():
    toy = {"a": [1, 0], "anti": [-1, 0], "c": [0, 1]}
    with pytest.warns(wt.WordturnWarning, match="no vector for 'x'"):
        result = wt.expand(
            toy, {"all": [("a", "anti", "c", "x"), ("a", "c", "c", "y")]}, "rotation"
        )
    assert result.added.words == ["y"]
    with pytest.raises(wt.CoverageError, match="already known"):
        wt.expand(toy, {"all": [("a", "anti", "c", "a")]})


def test_holdout_bars_a_third_word_in_another_case():
    toy = {"man": [1, 0, 0], "woman": [1, 0.1, 0], "king": [0, 0, 1], "queen": [0, 0.5, 1]}
    toy["King"] = [0, 0.1, 1]
    questions = {"family": [("man", "woman", "king", "queen")]}
    assert wt.holdout(toy, questions, "offset").rows[0]["mrr"] == 1
    assert wt.holdout(toy, questions, "offset", case="exact").rows[0]["mrr"] == 1 / 2

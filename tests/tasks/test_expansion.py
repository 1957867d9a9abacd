import json
from pathlib import Path

import numpy as np
import oracle
import pytest
from gensim.models import KeyedVectors
from numpy.testing import assert_allclose
from scipy.stats import special_ortho_group

import wordturn as wt
from wordturn.tasks.align import mapping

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


def languages(noise, size=16):
    rng = np.random.default_rng(0)
    planted, matrix = special_ortho_group.rvs(size, random_state=0), rng.normal(0.5, 1, (400, size))
    words = [f"w{row}" for row in range(400)]
    return (
        wt.Vectors(words, matrix),
        wt.Vectors(words, matrix @ planted + noise * rng.normal(size=matrix.shape)),
        planted,
    )


def test_align_recovers_a_planted_rotation_and_keeps_both_spellings():
    source, target, planted = languages(0)
    result = wt.align(source, target, [(word, word) for word in source.words[:100]])
    assert_allclose(result.matrix, planted, atol=1e-10)
    assert [(row["words"], row["precision_at_1"]) for row in result.rows] == [(20, 1), (20, 1)]
    assert len(result.vectors) == 800
    assert np.array_equal(result.vectors["w300"], target["w300"])
    assert_allclose(result.vectors["src:w300"], target["w300"], atol=1e-5)
    with pytest.raises(wt.ArgumentError, match="another prefix"):
        wt.align(source, target, [("w0", "w0")], prefix="")


def test_precision_equals_brute_force():
    source, target, _ = languages(1.2)
    pairs = [(word, word) for word in source.words]
    with pytest.warns(wt.WordturnWarning, match="10 pairs left out of training"):
        result = wt.align(source, target, pairs[:210], test=[*pairs[200:], ("w200", "w7")])
    x, y = oracle.unit(source.matrix), oracle.unit(target.matrix)
    left, _, right = np.linalg.svd(x[:200].T @ y[:200])
    cosines = x @ left @ right @ y.T
    hubness = np.sort(cosines, axis=0)[-10:].mean(axis=0)
    for row, table in zip(result.rows, [cosines, 2 * cosines - hubness], strict=True):
        ranks = np.array(
            [(table[n] > table[n, [n, 7 if n == 200 else n]].max()).sum() for n in range(200, 400)]
        )
        assert (row["precision_at_1"], row["precision_at_10"]) == (
            (ranks < 1).mean(),
            (ranks < 10).mean(),
        )
    assert result.rows[0]["precision_at_1"] != result.rows[1]["precision_at_1"]


def test_csls_can_be_skipped(cli, monkeypatch):
    source, target, _ = languages(1.2)
    wt.save(source, "source.wt")
    wt.save(target, "target.wt")
    lines = "".join(f"{word},{word}\n" for word in source.words)
    Path("pairs.csv").write_text(f"source,target\n{lines}one,too,many\n")
    arguments = ["align", "source.wt", "target.wt", "--dictionary", "pairs.csv", "--json", "-"]
    assert "--skip-bad-lines" in cli(*arguments).err
    both = json.loads(cli(*arguments, "--skip-bad-lines").out)
    assert (both["pairs"], both["skipped_lines"]) == (400, 1)
    monkeypatch.delattr(mapping, "_with_hubness")
    quick = json.loads(cli(*arguments, "--skip-bad-lines", "--no-csls").out)
    assert quick["rows"] == both["rows"][:1]


def test_align_between_different_dimensions():
    source, _, planted = languages(0)
    wider = wt.Vectors(source.words, np.pad(source.matrix @ planted, [(0, 0), (0, 5)]))
    for pair in ((source, wider), (wider, source)):
        assert wt.align(*pair, [(w, w) for w in source.words]).rows[0]["precision_at_1"] == 1


def test_align_english_and_italian(cli, gensim_data):
    english, italian = (next(gensim_data.glob(f"{code}.1-10*")) for code in ("EN", "IT"))
    dictionary = gensim_data / "OPUS_en_it_europarl_train_one2ten.txt"
    run = cli(
        "align",
        english,
        italian,
        "--dictionary",
        dictionary,
        "-o",
        "both.vec",
        "--prefix",
        "en:",
        "--json",
        "-",
    )
    assert json.loads(run.out)["test_pairs"] == 4
    both = KeyedVectors.load_word2vec_format("both.vec")
    assert len(both) == 40
    assert not np.allclose(both["en:banana"], both["banana"])
    assert (
        "order of the columns"
        in cli("align", italian, english, "--dictionary", dictionary, "--limit", 5).err
    )

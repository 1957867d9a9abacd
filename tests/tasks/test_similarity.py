import json
import pickle
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy import stats

import wordturn as wt
from wordturn.scoring import correlation
from wordturn.statistics import Resampler

TOY = {"cat": [1, 0], "tiger": [3, 1], "dog": [1, 1], "car": [0, 1], "big": [2, 3]}
RATED = [("cat", "tiger", 8), ("cat", "dog", 6), ("cat", "car", 1), ("big cat", "car", 4)]


@pytest.fixture(scope="module")
def keyed(glove):
    """Some words also come first in capitals, with other vectors, which gensim then prefers."""
    words = [*(word.title() for word in glove.words[200:900:3] if word.isalpha())]
    words += glove.words[:30_000]
    vectors = KeyedVectors(50)
    vectors.add_vectors(words, np.roll(glove.matrix[: len(words)], len(words) - 30_000, axis=0))
    return vectors


@pytest.mark.parametrize("name", ["wordsim353.tsv", "simlex999.txt"])
@pytest.mark.parametrize("dummy", [False, True])
def test_the_gensim_protocol_equals_gensim(keyed, gensim_data, name, dummy):
    path = gensim_data / name
    pearson, spearman, unknown = keyed.evaluate_word_pairs(path, dummy4unknown=dummy)
    (row,) = wt.similarity(keyed, path, protocol="gensim", unknown_wrong=dummy).rows
    assert row["spearman"] == pytest.approx(spearman[0], abs=1e-9)
    assert row["pearson"] == pytest.approx(pearson[0], abs=1e-6)
    assert 100 * (1 - row["covered"] / row["pairs"]) == pytest.approx(unknown)
    assert row["spearman_low"] < row["spearman"] < row["spearman_high"]


def test_each_is_scored_on_its_own_pairs_and_compared_on_the_shared(glove, gensim_data):
    systems = {
        name: wt.Vectors(glove.words[start:stop], glove.matrix[start:stop, :columns])
        for name, start, stop, columns in [("a", 0, 9000, 50), ("b", 400, 20_000, 8)]
    }
    lines = (gensim_data / "simlex999.txt").read_text().splitlines()
    rated = [(a, b, float(r)) for a, b, r in (x.split("\t") for x in lines if x[0] != "#")]

    def spearman(own, *others):
        kept = [(a, b, r) for a, b, r in rated if all(a in v and b in v for v in (own, *others))]
        x, y = (np.array([own[pair[side]] for pair in kept], float) for side in (0, 1))
        cosines = (x * y).sum(axis=1) / np.linalg.norm(x, axis=1) / np.linalg.norm(y, axis=1)
        return len(kept), stats.spearmanr(cosines, [r for *_, r in kept])[0]

    report = pickle.loads(pickle.dumps(wt.similarity(systems, rated)))
    for row in report.rows:
        assert (row["covered"], row["spearman"]) == pytest.approx(spearman(systems[row["vectors"]]))
    a, b = systems.values()
    expected = spearman(b, a)[0], spearman(b, a)[1] - spearman(a, b)[1]
    first, second = report.rows
    assert first["spearman_difference"] is None
    assert (second["shared"], second["spearman_difference"]) == pytest.approx(expected)
    pair = report.pairwise[0]
    assert (pair["covered"], pair["difference"]) == pytest.approx(expected)
    assert pair["difference_low"] < pair["difference"] < pair["difference_high"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(correlation.spearman, stats.spearmanr), (correlation.pearson, stats.pearsonr)],
)
def test_a_pairs_influence_is_what_leaving_it_out_changes(ours, theirs):
    rng = np.random.default_rng(0)
    x = rng.normal(size=3000).round(1)
    y = (x + rng.normal(size=3000)).round()
    value, influence = ours(x, y)
    assert value == pytest.approx(theirs(x, y)[0])
    left_out = [theirs(np.delete(x, n), np.delete(y, n))[0] for n in range(40)]
    assert influence[:40] == pytest.approx(2999 * (value - np.array(left_out)), abs=0.02)


@pytest.mark.parametrize(("words", "pairs"), [(48, 65), (430, 353), (200, 800)])
def test_intervals_and_tests_hold_when_pairs_share_words(words, pairs):
    rng = np.random.default_rng(0)
    rated = rng.permutation(np.array(list(combinations(range(words), 2))))[:pairs]
    resampler, truth = Resampler(rated), 6 / np.pi * np.arcsin(0.6 / 2)

    def noise():
        """Half of its variance belongs to the words."""
        return rng.normal(size=words)[rated].sum(axis=1) / 2 + rng.normal(size=pairs) / np.sqrt(2)

    hits = alarms = 0
    for _ in range(400):
        ratings = noise()
        one, other = (correlation.spearman(0.6 * ratings + 0.8 * noise(), ratings) for _ in "ab")
        estimate = correlation.estimate(one, resampler)
        hits += estimate.low <= truth <= estimate.high
        alarms += correlation.difference(one, other, resampler).student_p < 0.05
    assert 0.92 <= hits / 400 <= 0.98
    assert 0.02 <= alarms / 400 <= 0.08


@pytest.mark.parametrize(
    ("given", "names"),
    [
        (TOY, ["dict"]),
        ({word: np.array(row) for word, row in TOY.items()}, ["dict"]),
        ((list(TOY), list(TOY.values())), ["vectors"]),
        ((TOY, TOY), ["dict", "dict (2)"]),
        ({"x": (np.array(list(TOY)), np.array(list(TOY.values()))), "y": TOY}, ["x", "y"]),
    ],
)
def test_one_set_of_vectors_is_told_from_several(given, names):
    assert [row["vectors"] for row in wt.similarity(given, RATED).rows] == names


def test_composing_is_offered_and_counted():
    assert "would add 1 pair" in str(wt.similarity(TOY, RATED))
    (row,) = wt.similarity(TOY, RATED, compose=True).rows
    cosines = [3 / 10**0.5, 0.5**0.5, 0, 0.5**0.5]
    assert (row["covered"], row["composed"]) == (4, 1)
    assert row["pearson"] == pytest.approx(stats.pearsonr(cosines, [8, 6, 1, 4])[0])


def test_what_cannot_be_scored_is_said():
    (flat,) = wt.similarity(TOY, [(a, b, 5) for a, b, _ in RATED]).rows
    assert flat["spearman"] is flat["pearson"] is None
    zero = wt.similarity(TOY | {"car": [0, 0]}, RATED)
    assert zero.rows[0]["undefined"] == 1
    assert "a vector is zero in 1 pair" in str(zero)
    with pytest.warns(wt.WordturnWarning, match="only 1 of the 4 pairs"):
        wt.similarity(TOY, RATED, limit=2)
    with pytest.raises(wt.CoverageError, match="none of the 4 pairs"):
        wt.similarity({"chat": [1, 0]}, RATED)


def test_the_command(cli):
    wt.save(TOY, "toy.vec")
    Path("r.csv").write_text("one,two,score\nCat,tiger,8\ncat,dog,6\ncat,car,1\ndog,car,?\n")
    command = ["similarity", "toy.vec", "-d", "r.csv"]
    assert "line 5" in cli(*command).err
    command.append("--skip-bad-lines")
    assert "3 pairs, 1 bad line skipped" in cli(*command).out
    for options, covered in ((["--case", "exact"], 2), (["--protocol", "glove"], 3)):
        (row,) = json.loads(cli(*command, *options, "--name", "mine", "--json", "-").out)["rows"]
        assert (row["vectors"], row["dataset"], row["covered"]) == ("mine", "r", covered)
    assert cli(*command, "--save", "r.csv").status == 1
    assert Path("r.csv").read_text().startswith("one,two")


def test_the_output_opens_with_the_scores_and_who_beats_whom(glove, gensim_data):
    systems = {"cut": (glove.words, glove.matrix[:, :3]), "whole": glove}
    result = wt.similarity(systems, gensim_data / "wordsim353.tsv")
    cut, whole = (row["spearman"] for row in result.rows)
    assert " ".join(str(result).split()).startswith(
        f"On wordsim353, Spearman's correlation is {cut:.3f} for cut and {whole:.3f} for whole. "
        "On the same pairs, whole beats cut by more than chance."
    )


def test_an_encoder_encodes_each_rated_word_once(tmp_path, monkeypatch):
    import tiny_transformers as tiny

    from wordturn.encoders.transformer import Encoder

    encoded, encode = [], Encoder._encode
    monkeypatch.setattr(Encoder, "_encode", lambda *call: encoded.extend(call[1]) or encode(*call))
    model = f"{tiny.save('bert', tmp_path / 'bert')}::layer=1"
    wt.similarity(model, [("man", "woman", 3), ("king", "queens", 2)], cache=False)
    assert sorted(encoded) == ["king", "man", "queens", "woman"]

"""`compose=` and `candidates=` in the paper's tasks: composing equals storing the same rows."""

import importlib
import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from numpy.testing import assert_allclose

import wordturn as wt
from wordturn.datasets import load_dataset, load_semeval
from wordturn.vectors import Origin, amended, lazy

WORDS = [f"w{row}" for row in range(60)]
PLAIN = wt.Vectors(WORDS, np.random.default_rng(0).normal(size=(60, 6)).astype(np.float32))
PHRASES = ["w10_w11", "w12_w13", "w14_w15"]


def storing(*phrases):
    means = [np.mean([PLAIN[word] for word in phrase.split("_")], axis=0) for phrase in phrases]
    return wt.Vectors([*WORDS, *phrases], np.vstack([PLAIN.matrix, *means]))


def assert_rows_equal(report, expected, composed):
    assert [row["composed"] for row in report.rows] == composed
    for row, other in zip(report.rows, expected.rows, strict=True):
        assert {**row, "composed": 0} == pytest.approx(other)
    assert "&composed[" in report.signature
    assert "compose=True" not in str(report)


@pytest.fixture
def package(tmp_path):
    (tmp_path / "Testing/Phase2Answers").mkdir(parents=True)
    (tmp_path / "subcategories-paradigms.txt").write_text("1, a, KIND, Of:Thing, w0:w1\n")
    four = '"w2:w3"\t"w4:w5"\t"w10 w11:w6"\t"w7:lost"'
    (tmp_path / "Testing/Phase2Answers/Phase2Answers-1a.txt").write_text(
        f'{four}\t"w2:w3"\t"w10 w11:w6"\t"X"\n'
    )
    return tmp_path


def test_semeval(package, cli):
    assert "compose=True would cover 3 pairs" in str(wt.semeval(PLAIN, "offset", data=package))
    report = wt.semeval(PLAIN, "offset", data=package, compose=True)
    assert_rows_equal(report, wt.semeval(storing("w10_w11"), "offset", data=package), [1, 1])
    wt.save(PLAIN, "v.bin")
    run = cli("semeval", "v.bin", "--data", package, "-m", "offset", "--compose", "--json", "-")
    assert json.loads(run.out)["rows"] == report.rows
    with pytest.warns(wt.WordturnWarning, match="only 1 of the 4 pairs"):
        wt.semeval(wt.load(PLAIN, limit=4), "offset", data=package)


def test_semeval_asks_an_encoder_only_for_its_own_words(package):
    asked = []

    def encode(words):
        asked.extend(words)
        return PLAIN.matrix[: len(words)]

    encode.always = True
    encoder = lazy(WORDS, 6, lambda w: wt.Vectors(w, encode(w)), "lazy", Origin(composer=encode))
    assert wt.semeval(encoder, "offset", data=package).rows[0]["covered"] == 4
    assert sorted(asked) == sorted([*WORDS[:8], "w10 w11", "lost"])


def test_expand_composes_the_clues_but_never_the_new_word():
    questions = {"all": [("w0", "w1", "w10_w11", "w20_w21"), ("w2", "w3", "w4", "w20_w21")]}
    assert "compose=True would make use of 1 more question" in str(wt.expand(PLAIN, questions))
    result, expected = (
        wt.expand(PLAIN, questions, compose=True),
        wt.expand(storing("w10_w11"), questions),
    )
    assert_rows_equal(result, expected, [1])
    assert result.vectors.words == expected.vectors.words
    assert_allclose(pickle.loads(pickle.dumps(result)).vectors.matrix, expected.vectors.matrix)
    with pytest.raises(wt.CoverageError, match=r"lacks 'w10_w11'.*compose=True"):
        wt.expand(PLAIN, {"all": questions["all"][:1]})


def test_expand_enlarges_the_candidates(cli):
    wt.save(PLAIN, "v.bin")
    Path("new.txt").write_text("w0 w1 w10_w11 fresh\n")
    Path("list.txt").write_text("w30\nw31\n")
    cli("expand", "v.bin", "new.txt", "-o", "more.bin", "--compose", "--candidates", "list.txt")
    assert wt.load("more.bin").words == ["w0", "w1", "w30", "w31", "w10_w11", "fresh"]
    assert cli("expand", "v.bin", "new.txt", "-o", "list.txt", "--candidates", "list.txt").status
    assert Path("list.txt").read_text() == "w30\nw31\n"


def test_holdout():
    questions = {"all": [("w0", "w1", "w2", "w3"), ("w4", "w5", "w10_w11", "w12_w13")]}
    assert "compose=True would make use of 1 more question" in str(wt.holdout(PLAIN, questions))
    report = wt.holdout(PLAIN, questions, "offset", compose=True)
    assert_rows_equal(report, wt.holdout(storing(*PHRASES[:2]), questions, "offset"), [1])
    few = wt.holdout(PLAIN, questions, "offset", candidates=["w6"])
    assert few.rows == wt.holdout(wt.load(PLAIN, limit=7), questions, "offset").rows


def test_align():
    training, test = [(w, w) for w in WORDS[:20]], [(w, w) for w in [*WORDS[20:25], *PHRASES]]
    assert "would make 3 more pairs usable" in str(wt.align(PLAIN, PLAIN, training, test=test))
    result = wt.align(PLAIN, PLAIN, training, test=test, compose=True)
    expected = wt.align(storing(*PHRASES), storing(*PHRASES), training, test=test)
    assert_rows_equal(result, expected, [3, 3, 3])
    assert result.vectors.words == expected.vectors.words
    assert_allclose(result.vectors.matrix, expected.vectors.matrix)
    few = wt.align(PLAIN, PLAIN, training, candidates=["w40"])
    assert few.vectors.words[:22] == [*WORDS[:20], "w40", "src:w0"]
    with pytest.raises(wt.CoverageError, match=r"would make 3 usable"):
        wt.align(PLAIN, PLAIN, test[5:])


@pytest.mark.parametrize("name", ["both.vec", "both.wt"])
def test_an_enlarged_vocabulary_keeps_shared_keys_and_gets_a_new_hash(tmp_path, name):
    wt.save(amended(PLAIN, aliases={"other": "w1"}), tmp_path / "v.wt")
    stored = wt.load(tmp_path / "v.wt")
    result = wt.align(stored, stored, [(word, word) for word in WORDS])
    result.save_vectors(tmp_path / name)
    signatures = set()
    for both in (result.vectors, wt.load(tmp_path / name)):
        assert len(both) == 120
        assert (both["other"] == both["w1"]).all()
        assert (both["src:other"] == both["src:w1"]).all()
        signatures.add(wt.info(both).signature.partition("[")[2])
    assert len(signatures) == 1


def test_reproduce_gives_what_evaluate_and_semeval_give(package, monkeypatch):
    questions = {"all": [(*WORDS[n : n + 3], d) for n in range(9) for d in ("w20", "w10_w11")]}
    module = importlib.import_module("wordturn.tasks.reproduce")
    dataset = load_dataset(questions)
    monkeypatch.setattr(module, "load_dataset", lambda name: replace(dataset, name=name))
    monkeypatch.setattr(module, "load_semeval", lambda *_: load_semeval(package, "all"))
    notes = json.loads(wt.reproduce(PLAIN).to_json())["differences"]
    assert "compose=True would cover 18 google questions." in notes
    assert "compose=True would cover 3 SemEval pairs." in notes
    options = {"compose": True, "candidates": WORDS[30:33]}
    cells = {
        (row["dataset"], row["measure"]): (row["value"], row["composed"])
        for row in wt.reproduce(PLAIN, **options).rows
        if row["method"] == "offset" and row["category"] is None
    }
    alone = wt.evaluate(PLAIN, questions, methods="offset", protocol="pitis2016", **options).rows[0]
    assert cells["google", "accuracy_at_10"] == (alone["accuracy_at_10"], 9)
    rated = wt.semeval(PLAIN, "offset", data=package, compose=True).rows[0]
    assert cells["semeval", "maxdiff"] == (rated["maxdiff"], 1)


def test_save_writes_the_candidates(tmp_path):
    path = tmp_path / "few.vec"
    wt.save(PLAIN, path, candidates=["w10 w11", "w3", "W1"], compose=True, underscores=True)
    keyed = KeyedVectors.load_word2vec_format(path)
    assert keyed.index_to_key == ["w1", "w3", "w10_w11"]
    assert_allclose(keyed["w10_w11"], storing("w10_w11")["w10_w11"])
    with pytest.raises(wt.ArgumentError, match="no words to compose"):
        wt.save(PLAIN, path, compose=True)

"""Composed words and candidate lists in `evaluate`."""

import json
from pathlib import Path

import numpy as np
import pytest

import wordturn as wt

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = [f"w{n}" for n in range(12)]
VECTORS = wt.Vectors(WORDS, np.random.default_rng(0).normal(size=(12, 4)))


def phrases(seed):
    rng = np.random.default_rng(seed)
    entries = [" ".join(rng.choice(WORDS, 2, replace=False)) for _ in range(20)] + WORDS[
        seed : seed + 4
    ]
    questions = [rng.choice(entries, 4, replace=False).tolist() for _ in range(40)]
    return wt.Dataset.from_questions({"all": questions}, name=f"set{seed}")


def outcomes(results, dataset):
    rows = [row for row in results.questions.rows if row["dataset"] == dataset.name]
    return [(row["rank"], row["top_scores"]) for row in rows]


@pytest.mark.parametrize("candidates", [None, ["w9", "w10", "w0 w11"]])
def test_a_score_does_not_depend_on_the_other_datasets(candidates):
    datasets = [phrases(0), phrases(4)]
    together = wt.evaluate(VECTORS, datasets, "offset", compose=True, candidates=candidates)
    for dataset in datasets:
        alone = wt.evaluate(VECTORS, dataset, "offset", compose=True, candidates=candidates)
        assert outcomes(together, dataset) == outcomes(alone, dataset)


def test_composed_words_are_counted_signed_and_offered():
    questions = {"all": [WORDS[:4], WORDS[4:8], ["w0", "w1", "w2 w3", "w4"]]}
    plain, composed = (wt.evaluate(VECTORS, questions, compose=flag) for flag in (False, True))
    assert [(r.rows[0]["covered"], r.rows[0]["composed"]) for r in (plain, composed)] == [
        (2, 0),
        (3, 1),
    ]
    assert "compose=True would cover 3" in str(plain)
    assert ("composed" in plain.signature, "composed" in composed.signature) == (False, True)
    assert "w2 w3" in composed.questions.rows[0]["top"]


def test_candidates_from_a_file_are_the_whole_vocabulary(cli):
    wt.save(VECTORS, "v.vec")
    Path("q.txt").write_text(": all\nw0 w1 w2 w3\n")
    Path("list.txt").write_text("w7\nw8\n")
    arguments = ["evaluate", "v.vec", "-d", "q.txt", "--candidates", "list.txt", "--questions"]
    assert cli(*arguments, "q.json").status == 0
    assert set(json.loads(Path("q.json").read_text())["rows"][0]["top"]) == {"w3", "w7", "w8"}
    assert "also an input" in cli(*arguments, "list.txt").err
    with pytest.raises(wt.ArgumentError, match="one word or more"):
        wt.evaluate(VECTORS, "q.txt", candidates=[])


def test_minilm_with_composed_words(hub):
    row = wt.evaluate(hub(MINILM), methods="offset", compose=True).rows[0]
    assert (row["covered"], row["composed"]) == (19_544, 19_544 - 12_154)
    assert row["correct_at_1"] == pytest.approx(11_135, abs=15)

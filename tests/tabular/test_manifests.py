"""The messy, broken and once misread files that lie beside the reference data."""

import csv
import json
import warnings

import numpy as np
import pytest
from samples import spelled_out

import wordturn as wt
from wordturn.datasets import load_ratings
from wordturn.tabular.word_lists import read_words


def check(path, kind, want, truth):
    if kind == "questions":
        asked = spelled_out(dataset := wt.load_dataset(path))
        sizes = {category: len(own) for category, own in asked.items()}
        assert truth in (sizes, list(sizes.values())), path
        clean = next(path.parent.glob("text_clean.vec"), path.with_name("clean.vec"))
        assert wt.evaluate(clean, dataset, "offset").rows[0]["coverage"] == 1, path
    elif kind == "pairs":
        pairs = [[pair.source, list(pair.targets)] for pair in wt.load_dataset(path).pairs]
        assert pairs[want == "order" and len(pairs) > len(truth) :] == truth, path
    elif kind == "words":
        assert read_words(path) == truth, path
    elif kind == "ratings":
        assert len(load_ratings(path).ratings) == truth, path
    else:
        vectors, truth = wt.load(path), dict(truth)
        np.testing.assert_array_equal(vectors.matrix, np.float32([*truth.values()]))
        for word, right in zip(vectors.words, truth, strict=True):
            assert word == right or "\ufffd" in right, path


@pytest.mark.parametrize("name", ["cases", "tables", "misread"])
def test_every_file_in_the_manifests(data, name):
    folder = data.parent / name
    cases = json.loads((folder / "manifest.json").read_text())
    assert len(cases) > 10
    allowed = {"load": {"load"}, "error": {"error"}, "order": {"load", "flag"}}
    # Where a file has the shape of any other, it is read as it stands and nothing is said.
    allowed["flag"] = {"flag", "error", *["load"] * (name == "misread")}
    for case in cases:
        path, want = folder / case["file"], case["want"]
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                check(path, case.get("kind") or case["fmt"], want, case["truth"])
                outcome = "flag" if caught else "load"
            except wt.WordturnError:
                outcome = "error"
        assert outcome in allowed[want], path


def test_sentence_pairs_load_whole(data):
    total = 0
    for path in sorted((data / "sentences").iterdir()):
        lines = path.read_text("utf-8").splitlines()
        rows = [tuple(map(str.strip, row)) for row in csv.reader(lines, delimiter="\t") if row]
        pairs = [(pair.source, *pair.targets) for pair in wt.load_dataset(path).pairs]
        assert pairs == list(dict.fromkeys(rows)), path
        total += len(pairs)
    assert total == 1599

"""The messy, broken and once misread files that lie beside the reference data."""

import csv
import json
import re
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


# What the warning or error must say, for each file that needs one.
CAUSES = {
    "duplicate": "duplicate row",
    "latin1|cut_utf8": "not UTF-8",
    "decimal_comma": "decimal points",
    "count_high|count_low|write_header": r"header declares \d+ rows",
    "empty_word": "empty word",
    "_nan": "NaN",
    "two_members": "holds 2 files",
    "space_in_word": "spaces in them",
    "bin_crlf": "CRLF",
    "float64": "float64",
    "truncated|cut_after|cut_in": "truncated",
    "short_row": "line 6: expected 4 numbers",
    "1e12": "outside the limits",
    "lfs_pointer": "git-LFS",
    "html": "HTML page",
    r"empty\.": "is empty",
    "three_words|short_lines": "expected 4 fields",
    "count_column": "'count' was left out",
    "text_in_cell": "is not a number",
    "sparse": "rows are sparse",
    "missing_column": "but found 3",
    "title": "line 1: .* title",
    "capital-then": "line 1: .* kept as data",
    "end-in-numbers": "kept whole",
    "multiple-choice": "multiple-choice questions",
}
# These have the shape of any other file, so the right result is to read them as they stand.
ORDINARY = "first-(pair|question)-"


@pytest.mark.parametrize("name", ["cases", "tables", "misread"])
def test_every_file_in_the_manifests(data, name):
    folder = data.parent / name
    cases = json.loads((folder / "manifest.json").read_text())
    assert len(cases) > 10
    for case in cases:
        path, want = folder / case["file"], case["want"]
        error = ""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                check(path, case.get("kind") or case["fmt"], want, case["truth"])
            except wt.WordturnError as refusal:
                error = str(refusal)
        said = error or " ".join(str(warning.message) for warning in caught)
        if want == "load" or re.match(ORDINARY, path.name):
            assert not said, path
            continue
        cause = next(cause for files, cause in CAUSES.items() if re.search(files, path.name))
        assert str(path) in said
        assert re.search(cause, said.replace(str(path), "")), said
        assert want == "flag" or bool(error) == (want == "error"), said


def test_sentence_pairs_load_whole(data):
    total = 0
    for path in sorted((data / "sentences").iterdir()):
        lines = path.read_text("utf-8").splitlines()
        rows = [tuple(map(str.strip, row)) for row in csv.reader(lines, delimiter="\t") if row]
        pairs = [(pair.source, *pair.targets) for pair in wt.load_dataset(path).pairs]
        assert pairs == list(dict.fromkeys(rows)), path
        total += len(pairs)
    assert total == 1599

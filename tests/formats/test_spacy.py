import pickle
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.symbols import NAMES

import wordturn as wt

GROUPS = [
    ["paris", "Paris", "PARIS"],
    ["france", "France"],
    ["Italy", "italy"],
    ["rome", "Rome"],
    ["number"],
]
ROWS = np.array([[3, 0, 1], [3, 0, 0], [3, 0.1, 0], [2, 1, 1], [0, 1, 0]], np.float32)
QUESTION = {"capitals": [("France", "Paris", "Italy", "Rome")]}


def pipeline(groups=GROUPS, rows=ROWS):
    """Keys in order of frequency and rows in the opposite order, with one row unused."""
    nlp = spacy.blank("xx")
    data = np.concatenate([rows[::-1], rows[:1]])
    nlp.vocab.vectors = spacy.vectors.Vectors(strings=nlp.vocab.strings, data=data)
    for turn in range(3):
        for index, keys in enumerate(groups):
            for key in keys[turn : turn + 1]:
                nlp.vocab.vectors.add(nlp.vocab.strings.add(key), row=len(rows) - 1 - index)
    return nlp


def assert_shares_rows(vectors):
    assert vectors.words == [keys[0] for keys in GROUPS]
    for keys, row in zip(GROUPS, ROWS, strict=True):
        assert all(key in vectors and (vectors[key] == row).all() for key in keys)
    assert (
        wt.evaluate(
            vectors, QUESTION, methods="offset", protocol=wt.Protocol(case="exact")
        ).accuracy()
        == 1
    )


def test_keys_that_share_a_row_are_one_candidate(tmp_path):
    nlp = pipeline()
    nlp.to_disk(tmp_path)
    for source in (nlp, nlp.vocab, nlp.vocab.vectors, tmp_path, tmp_path / "vocab"):
        assert_shares_rows(wt.load(source))
    assert_shares_rows(pickle.loads(pickle.dumps(wt.load(tmp_path))))


@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.vec.gz", "v.wt"])
def test_shared_rows_survive_saving(tmp_path, name):
    wt.save(pipeline(), tmp_path / name, underscores=True)
    assert_shares_rows(wt.load(tmp_path / name))
    wt.save({"paris": [1, 2]}, tmp_path / name)
    assert "Paris" not in wt.load(tmp_path / name)


def test_a_damaged_list_of_keys_is_refused(tmp_path):
    wt.save(pipeline(), tmp_path / "v.vec")
    (tmp_path / "v.vec.aliases.json").write_text('{"version": 1, "aliases": ["Paris"]}')
    with pytest.raises(wt.FileError, match=r"aliases\.json.*damaged"):
        wt.load(tmp_path / "v.vec")


def test_the_keys_of_a_file_that_was_since_replaced_are_not_used(tmp_path):
    wt.save(pipeline(), tmp_path / "v.vec")
    (tmp_path / "v.vec").write_text("paris 1 2\n")
    with pytest.warns(wt.WordturnWarning, match=r"aliases\.json is not used"):
        assert "Paris" not in wt.load(tmp_path / "v.vec")


def test_a_limit_keeps_the_most_frequent_rows_with_their_keys(tmp_path):
    pipeline().to_disk(tmp_path)
    for source in (pipeline(), tmp_path):
        vectors = wt.load(source, limit=2)
        assert vectors.words == ["paris", "france"]
        assert "PARIS" in vectors
        with pytest.raises(wt.UnknownWordError):
            wt.nearest(vectors, "Rome")


def test_copies_of_a_row_under_other_casings_are_one_candidate(tmp_path):
    nlp = pipeline([["ASIA"], ["Asia", "asia"], ["copy"], ["Copy"]], ROWS[[0, 0, 0, 1]])
    nlp.to_disk(tmp_path)
    for vectors in map(wt.load, (nlp, tmp_path)):
        assert vectors.words == ["ASIA", "copy", "Copy"]
        assert (vectors["Asia"] == vectors["asia"]).all()


def test_a_pruned_table_is_announced(tmp_path):
    nlp = pipeline([["cat", "kitten"], ["dog"]], ROWS[:2])
    nlp.to_disk(tmp_path)
    for source in (nlp, tmp_path, tmp_path):
        with pytest.warns(wt.WordturnWarning, match="pruned: 1 of its 3 keys.*'kitten'"):
            wt.load(source)


def test_every_kind_of_key_is_read_from_disk(tmp_path):
    symbols = [name for name in NAMES if name and not name.startswith(("FLAG", "DEPRECATED"))]
    words = [*symbols, *("é" * size + "x" * (size % 2) for size in range(1, 30)), "a\0", "a b"]
    pipeline([[word] for word in words], np.eye(len(words), dtype=np.float32)).to_disk(tmp_path)
    assert wt.load(tmp_path).words == words


def test_an_installed_model_is_read_without_importing_spacy(tmp_path):
    package = tmp_path / "xx_toy"
    package.mkdir()
    (package / "__init__.py").write_text("raise SystemExit('imported')")
    pipeline().to_disk(package / "xx_toy-1.0")
    program = (
        "import sys, wordturn; print(len(wordturn.load('spacy:xx_toy')), 'spacy' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert run.stdout.split() == [b"5", b"False"], run.stderr
    with pytest.raises(wt.FileError, match="spacy download xx_absent"):
        wt.load("spacy:xx_absent")


@pytest.mark.parametrize(("file", "content"), [("key2row", b"\x83\x01"), ("strings.json", b"[]")])
def test_damage_is_named(tmp_path, file, content):
    pipeline().to_disk(tmp_path)
    (tmp_path / "vocab" / file).write_bytes(content)
    with pytest.raises(wt.FileError, match="vocabulary is damaged"):
        wt.load(tmp_path)


def test_a_pipeline_without_vectors(tmp_path):
    spacy.blank("xx").to_disk(tmp_path)
    for source in (spacy.blank("xx"), tmp_path):
        with pytest.raises(wt.WordturnError, match="no table of word vectors"):
            wt.load(source)

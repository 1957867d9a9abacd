"""Whatever a message tells the user to type must work when it is typed."""

import re
import shlex
import zipfile

import numpy as np
import pandas as pd
import pytest
from samples import MATRIX, WORDS, assert_same, fasttext, load, rows, text, write

import wordturn as wt


def refusal(path):
    with pytest.raises(wt.FileError) as raised:
        wt.load(path)
    return str(raised.value)


def last_path(message):
    return shlex.split(message.rpartition(": ")[2])[0]


@pytest.mark.parametrize(
    "name",
    [
        "wordsim353.tsv",
        "simlex999.txt",
        pytest.param("EN-SimVerb-3500.txt", marks=pytest.mark.data),
    ],
)
def test_ratings_given_as_vectors_point_to_similarity(cli, glove_file, gensim_data, request, name):
    if not (path := gensim_data / name).exists():
        path = request.getfixturevalue("data") / "similarity" / name
    (command,) = re.findall("`wordturn (.*)`", cli("info", path).err.replace("\n", " "))
    filled = [{"VECTORS": glove_file, "FILE": path}.get(word, word) for word in command.split()]
    assert "Spearman" in cli(*filled).out


def test_a_zip_offers_its_vectors_and_not_a_side_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "my model.zip", "w") as archive:
        archive.writestr("args.txt", "dim 5\n")
        archive.writestr("model.bin", fasttext())
        archive.writestr("README", "A model.\n")
    assert wt.load(last_path(refusal(tmp_path / "my model.zip"))).words == WORDS


def test_an_array_of_a_gensim_model_points_to_the_model(tmp_path):
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(5)
    keyed.add_vectors(WORDS, MATRIX)
    keyed.save(str(tmp_path / "my.kv"), sep_limit=0)
    assert_same(wt.load(last_path(refusal(tmp_path / "my.kv.vectors.npy"))))


def test_an_unclear_table_offers_columns_that_load(tmp_path):
    lines = [f"other {word},{row}" for word, row in zip("abcdefg", rows(","), strict=False)]
    path = write(tmp_path / "my table.csv", text(lines))
    assert_same(wt.load(last_path(refusal(path))), [x[:7] for x in lines], MATRIX[:7])


@pytest.mark.parametrize("listed", ["", "::dict.txt"])
@pytest.mark.parametrize(("labels", "ngrams"), [(0, 0), (2, 0), (0, 3)])
def test_a_dump_of_fasttext_loads_with_its_dictionary(tmp_path, listed, labels, ngrams):
    matrix = np.vstack([MATRIX, MATRIX[:ngrams]])
    entries = [f"{word} {90 - n} word" for n, word in enumerate(WORDS)]
    entries += [f"__label__{n} 7 label" for n in range(labels)]
    write(tmp_path / "dict.txt", text([str(len(entries)), *entries]))
    lines = [f"{len(matrix)} 5", *(" ".join(map(str, row)) for row in matrix)]
    vectors, said = load(f"{write(tmp_path / 'input.txt', text(lines))}{listed}")
    assert_same(vectors)
    assert ("the last 3 rows are n-grams" in said) if ngrams else not said


LONG = np.random.default_rng(0).normal(size=(3, 2000)).astype(np.float32)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"GGUF\3\0\0\0" + bytes(99), "GGUF"),
        ('var wordVecs={"a":[0.1,0.2],\n"b":[0.3,0.4]};', "JavaScript"),
        ('export default new Map([["a", [0.1, 0.2]]])', "JavaScript"),
        (pd.DataFrame({"word": list("abc"), "vector": list(LONG)}).to_csv(), r"line 2: `\.\.\.`"),
        (pd.DataFrame(LONG, list("abc")).to_string(max_cols=6), r"line 2: `\.\.\.`"),
        (str(pd.Series(LONG.tolist(), list("abc"))), r"line 1: `\.\.\.`"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_refused_by_name(tmp_path, content, name):
    assert re.search(name, refusal(write(tmp_path / "vectors.txt", content)))


def test_an_ellipsis_is_still_a_word(tmp_path):
    words = ["...", "1.5 ...", "[1...", *WORDS[3:]]
    assert_same(load(write(tmp_path / "v.txt", text(rows(words=words))))[0], words)

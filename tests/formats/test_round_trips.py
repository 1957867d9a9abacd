"""Seeded properties of the readers and writers."""

import gzip
import warnings
from contextlib import suppress

import numpy as np
import pytest
import samples
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from safetensors.numpy import save as safetensors_bytes

import wordturn as wt
from wordturn.formats import text as text_format
from wordturn.formats.text_kernel import IRREGULAR, parse_lines
from wordturn.tabular.vectors import RowLayout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips")


@settings(max_examples=150)
@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.bin.gz", "v.wt"])
@given(st.data())
def test_any_words_come_back_or_are_refused(folder, name, data):
    letters = st.characters(exclude_characters=data.draw(st.sampled_from(["", " \t\r\n\0"])))
    words = data.draw(st.lists(st.text(letters, min_size=1), min_size=1, max_size=6, unique=True))
    numbers = st.floats(width=32, allow_nan=False, allow_infinity=False)
    matrix = data.draw(
        arrays(np.float32, (len(words), data.draw(st.integers(1, 9))), elements=numbers)
    )
    unfit = any(char in " \t\r\n\0" or "\ud800" <= char <= "\udfff" for char in "".join(words))
    if unfit and name != "v.wt":
        with pytest.raises(wt.FileError, match="cannot hold"):
            wt.save((words, matrix), folder / name)
    else:
        wt.save((words, matrix), folder / name)
        samples.assert_same(wt.load(folder / name), words, matrix)


@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.txt.gz"])
def test_files_of_many_blocks_agree_with_gensim(tmp_path, glove, name):
    words, matrix = glove.words[:45_000], glove.matrix[:45_000]
    wt.save((words, matrix), tmp_path / name)
    samples.assert_same(wt.load(tmp_path / name, cache=False), words, matrix)
    keyed = KeyedVectors.load_word2vec_format(tmp_path / name, binary="bin" in name, limit=2000)
    assert np.array_equal(keyed.vectors, matrix[:2000])


def test_line_numbers_far_into_a_file(tmp_path):
    lines = [b"w%d 0.5 0.25 0.125 1" % row for row in range(400_000)]
    lines[333_332] = b"short 1"
    (tmp_path / "v.txt").write_bytes(b"\n".join(lines))
    with pytest.raises(wt.FileError, match="line 333,333:"):
        wt.load(tmp_path / "v.txt")


NUMBERS = st.one_of(
    st.floats(allow_nan=False).map(repr),
    st.floats(-9, 9).map("{:.6f}".format),
    st.from_regex(r"[-+]?[0-9]{0,25}\.?[0-9]{0,25}([eE][-+]?[0-9]{0,3})?", fullmatch=True),
    st.sampled_from(
        ["1.00000005960464477539062501", "16777217", "-0", "1e22", "1e23", '"1"', "x", "\r"]
    ),
)


@settings(max_examples=500)
@given(
    st.builds(str.format, st.sampled_from(["{}", '"{}"']), st.text('a" ,;\t1é\xa0“”', max_size=4)),
    st.lists(st.tuples(st.sampled_from([*"  \t,;", ", ", "  "]), NUMBERS), min_size=1, max_size=3),
    st.sampled_from(" ,\t"),
    st.sampled_from([0, 1]),
    st.booleans(),
)
def test_the_compiled_parser_agrees_with_python(word, fields, separator, place, quotes):
    quotes |= separator != " "
    line = f"7{separator}" * place + word + "".join(map("".join, fields))
    data, mark, size = f"{line}\n".encode(), ord(separator), len(fields)
    rows, spans = np.empty((1, size), np.float32), np.empty((1, 3), np.int64)
    parse_lines(
        np.frombuffer(data, np.uint8), 0, place + 1, quotes, mark, mark, ord("."), rows, spans
    )
    if spans[0, 1] != IRREGULAR:
        layout = RowLayout(
            size,
            range(place + 1, place + 1 + size),
            place + 1 + size,
            place,
            separator,
            quotes=quotes,
        )
        word, values, _ = layout.parse(line.rstrip("\r"))
        with np.errstate(over="ignore"):
            assert data[spans[0, 0] : spans[0, 1]].decode() == word
            assert rows.tobytes() == np.float32(values).tobytes()


def test_the_compiled_parser_reads_nothing_without_a_final_newline():
    rows, spans = np.empty((1, 1), np.float32), np.empty((1, 3), np.int64)
    assert parse_lines(np.frombuffer(b"a 1", np.uint8), 0, 1, False, 32, 32, 46, rows, spans) == 0


def store_bytes(folder):
    wt.save((samples.WORDS, samples.MATRIX), folder / "sample.wt")
    return (folder / "sample.wt").read_bytes()


WHOLE = {
    "text": lambda folder: samples.text(["8 5", *samples.rows()]),
    "CSV": lambda folder: samples.text(samples.rows(",")),
    "UTF-16": lambda folder: samples.text(samples.rows(), encoding="utf-16"),
    "binary": lambda folder: samples.binary(ending=b""),
    "gzip": lambda folder: gzip.compress(samples.binary()),
    "fastText": lambda folder: samples.fasttext(),
    "pickle": lambda folder: samples.gensim_pickle(),
    "npy": lambda folder: samples.npy(),
    "safetensors": lambda folder: safetensors_bytes({"wte.weight": samples.MATRIX}),
    "store": store_bytes,
}


@pytest.mark.parametrize("kind", WHOLE)
def test_a_file_cut_or_altered_at_any_byte_loads_or_is_refused(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(text_format, "COMPILE_ABOVE", 0)
    (tmp_path / "words.txt").write_bytes(samples.text(samples.WORDS))
    (tmp_path / "tokenizer.json").write_bytes(samples.wordpiece())
    whole, path, rng = WHOLE[kind](tmp_path), tmp_path / "damaged", np.random.default_rng(0)
    refused = 0
    for at in (at for at in range(len(whole)) if kind != "store" or not 80 < at < 4090):
        for content in (whole[:at], whole[:at] + rng.bytes(1) + whole[at + 1 :]):
            path.unlink(missing_ok=True)
            path.write_bytes(content)
            refused += 1
            with (
                suppress(wt.WordturnError),
                warnings.catch_warnings(action="ignore", category=wt.WordturnWarning),
            ):
                vectors = wt.load(path)
                refused -= 1
                assert vectors.matrix.shape[0] == len(set(vectors.words)) > 0
    assert refused > 50

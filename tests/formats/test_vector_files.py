import bz2
import gzip
import io
import json
import lzma
import pickle
import zipfile

import numpy as np
import pytest
import samples
from samples import MATRIX, WORDS, assert_same, binary, rows, text

import wordturn as wt
from wordturn.formats import text as text_format

HEADED = ["8 5", *rows()]
SPREADSHEET_WORDS = [*WORDS[:-1], '""""']


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(params=["interpreted", "compiled"])
def file(request, tmp_path, monkeypatch):
    """Write bytes under a name that says nothing. Text is read by both of its parsers."""
    if request.param == "compiled":
        monkeypatch.setattr(text_format, "COMPILE_ABOVE", 0)

    def write(content):
        (tmp_path / "vectors").write_bytes(content)
        return tmp_path / "vectors"

    return write


CLEAN = {
    "word2vec text": text(HEADED),
    "GloVe": text(rows()),
    "trailing spaces and CRLF": text(HEADED, " \r\n"),
    "CR": text(HEADED, "\r"),
    "CR CR LF": text(HEADED, "\r\r\n"),
    "blank lines": b"\n" + text(HEADED, "\n\n"),
    "no last newline": text(HEADED)[:-1],
    "BOM": text(HEADED, encoding="utf-8-sig"),
    "UTF-16": text(HEADED, "\r\n", "utf-16"),
    "UTF-16 with no BOM": text(rows(), encoding="utf-16-le"),
    "exponents": text(rows(layout="{:+.8E}")),
    "long digits": text(rows(layout="{:.40f}")),
    "tabs": text(rows("\t", SPREADSHEET_WORDS)),
    "aligned": text(rows("   ")),
    "comment": text(["# trained on news", *rows()]),
    "CSV": text(["word,a,b,c,d,e", *rows(",", SPREADSHEET_WORDS)]),
    "CSV from pandas": text([",0,1,2,3,4", *rows(",", SPREADSHEET_WORDS)]),
    "CSV all quoted": text(rows(",", [f'"{w}"' for w in WORDS[:-1]] + ['""""'], '"{:.4f}"')),
    "European CSV": text(["sep=;", *rows(";", SPREADSHEET_WORDS), ";;;;;"]).replace(b".", b","),
    "binary": binary(),
    "binary with no newlines": binary(ending=b""),
    "fastText": samples.fasttext(buckets=0),
    **{f"pickle {protocol}": samples.gensim_pickle(protocol) for protocol in range(6)},
    "gzip": gzip.compress(binary()),
    "bzip2": bz2.compress(text(HEADED)),
    "xz": lzma.compress(samples.fasttext(buckets=0)),
    "zip": zipped(**{"v.gz": gzip.compress(binary()), "__MACOSX/._v.gz": b"clutter"}),
}


@pytest.mark.parametrize("kind", CLEAN)
def test_clean_files_load_without_a_warning(file, kind):
    assert_same(wt.load(file(CLEAN[kind])))
    assert_same(wt.load(file(CLEAN[kind]), limit=3), WORDS[:3], MATRIX[:3])


@pytest.mark.parametrize(
    "word", [". . .", "at name@domain.com", "\u00a0", "\u0085", "#", "a,b", "nan", "\x0c", "1e5"]
)
@pytest.mark.parametrize("place", [0, 3])
def test_odd_words_in_text(file, word, place):
    words = [*WORDS[:place], word, *WORDS[place + 1 :]]
    assert_same(wt.load(file(text(rows(words=words)))), words)


LATIN = [*WORDS[:5], "thé", *WORDS[6:]]
PHRASES = ["new york", "abc def", *WORDS[2:7], "a b c"]
WIDE = np.tile(MATRIX, 6)
FLAGGED = {
    "truncated": (text(["9 5", *rows()]), WORDS, MATRIX),
    "All of them were read": (binary(count=7), WORDS, MATRIX),
    "duplicate row left out \\('man'": (text([*rows(), "man 1 2 3 4 5"]), WORDS, MATRIX),
    "Windows-1252": (text(rows(words=LATIN), encoding="cp1252"), LATIN, MATRIX),
    "cut inside a character": (binary([b"caf\xc3", *WORDS[1:]]), ["cafÃ", *WORDS[1:]], MATRIX),
    "decimal points": (text(HEADED).replace(b".", b","), WORDS, MATRIX),
    "float64": (binary(dtype="<f8", ending=b""), WORDS, MATRIX),
    "CRLF": (binary(ending=b"\r\n"), WORDS, MATRIX),
    "spaces in them": (binary(PHRASES, b"", matrix=WIDE), PHRASES, WIDE),
    "empty word": (text(rows(words=[*WORDS[:7], ""])), [*WORDS[:7], ""], MATRIX),
    "line 8: 'route 66' was read": (
        text(rows(words=[*WORDS[:7], "route 66"])),
        [*WORDS[:7], "route 66"],
        MATRIX,
    ),
    "NaN or infinity": (
        text([*rows(), "bad nan 0 0 1e99 -inf"]),
        [*WORDS, "bad"],
        [*MATRIX, [np.nan, 0, 0, np.inf, -np.inf]],
    ),
    "fewer digits": (
        b"a 0.5000 0.2500 0.1250 0.0625 0.5",
        ["a"],
        [[0.5, 0.25, 0.125, 0.0625, 0.5]],
    ),
}


@pytest.mark.parametrize("warning", FLAGGED)
def test_doubtful_files_load_with_a_warning(file, warning):
    content, words, matrix = FLAGGED[warning]
    with pytest.warns(wt.WordturnWarning, match=warning):
        assert_same(wt.load(file(content)), words, matrix)


REFUSED = {
    "is empty": b" \n",
    "git-LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
    "HTML page": b"\n<!doctype html><title>Sign in</title>",
    "no vector format": b"It was a dark and stormy night.\n",
    "holds no vectors": b"8 5\n",
    "ends inside vector 8": binary()[:-9],
    "lose step at vector 2": binary().replace(b"8 5", b"8 4", 1),
    "line 4: expected 5 numbers, but found 3": text([*HEADED[:3], "short 1 2 3", *HEADED[3:]]),
    "line 3: expected 5 numbers, but found 4": text([*rows()[:2], "2010 1 2 3 4", *rows()]),
    "line 3: expected 5 numbers, but found 6": text([*rows()[:2], rows()[2] + " 0.5", *rows()[3:]]),
    "line 2: .*'1_0' is not a number": text([rows()[0], "x 1 2 1_0 4 5", *rows()]),
    "says 4 dimensions, but the rows have 5": text(["8 4", *rows()]),
    "promises 1,000,000,000,000 rows": binary(count=10**12),
    "promises 8 rows of 99,999,999": b"8 99999999\nword 1\n",
    "line 9: the line is over the limit": text(rows()) + b"x" * 9_000_000,
    "over the limit of 65,536 bytes": text(rows(words=["x" * 70_000, *WORDS[1:]])),
    "is truncated": gzip.compress(binary())[:-12],
    "holds 2 files: a.txt, b.txt. Pick one like this: .*::a.txt": zipped(
        **{"a.txt": b"", "b.txt": b""}
    ),
    "PyTorch checkpoint": zipped(**{"model/data.pkl": b""}),
    "quantised": samples.fasttext(quantised=True),
    "inside the vocabulary": samples.fasttext()[:120],
    "inside the matrix": samples.fasttext()[:-4],
    "no gensim word vectors": pickle.dumps({"a": [1.0]}),
    "needs a word list": samples.npy(),
    "two-dimensional array of numbers": samples.npy(np.array([["a"]])),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_broken_files_are_refused_by_cause(file, cause):
    path = file(REFUSED[cause])
    with pytest.raises(wt.FileError, match=cause) as refusal:
        wt.load(path)
    assert str(path) in str(refusal.value)


@pytest.mark.parametrize("content", [binary()[:-9], text([*HEADED[:5], "broken"])])
def test_a_limit_reads_no_further(file, content):
    assert_same(wt.load(file(content), limit=4), WORDS[:4], MATRIX[:4])


def test_a_member_of_a_zip(file):
    path = file(zipped(**{"a.txt": b"x 1 2", "in/b.bin": binary()}))
    assert_same(wt.load(f"{path}::in/b.bin"))
    with pytest.raises(wt.FileError, match="has no member 'c'"):
        wt.load(f"{path}::c")
    with pytest.raises(wt.FileError, match="Leave out '::c'"):
        wt.load(f"{path}::a.txt::c")


WORD_LISTS = {
    "m.vocab": text(WORDS),
    "vocab.txt": text([f"{word}\t{99 - n}" for n, word in enumerate(WORDS)]),
    "words.txt": text(["word", *WORDS, ""], "\r\n", "utf-16"),
    "metadata.tsv": text(["Word\tCount", *(f"{word}\t7" for word in WORDS)]),
    "m_words.csv": text(["id;token", *(f"{n};{word}" for n, word in enumerate(SPREADSHEET_WORDS))]),
    "vocab.json": json.dumps({word: WORDS.index(word) for word in sorted(WORDS)}).encode(),
}
MATRICES = {
    "m.npy": samples.npy(),
    "m.npy.gz": gzip.compress(samples.npy(np.asfortranarray(MATRIX, ">f8"))),
    "m.tsv": text(line[1:] for line in rows("\t", [""] * 8)),
}


@pytest.mark.parametrize("word_list", WORD_LISTS)
@pytest.mark.parametrize("matrix", MATRICES)
def test_a_matrix_with_its_word_list(tmp_path, matrix, word_list):
    (tmp_path / matrix).write_bytes(MATRICES[matrix])
    (tmp_path / word_list).write_bytes(WORD_LISTS[word_list])
    assert_same(wt.load(tmp_path / matrix))
    (tmp_path / "other").write_bytes(text(WORDS[:7]))
    with pytest.raises(wt.FileError, match=r"7 words, but .* 8 rows"):
        wt.load(f"{tmp_path / matrix}::other")


def test_a_pickle_is_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    (tmp_path / "trap.kv").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(wt.FileError, match="never runs a pickle"):
        wt.load(tmp_path / "trap.kv")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("content", [text(["100 5", *rows()]), binary(count=100)])
def test_a_file_with_far_fewer_rows_than_it_declares(file, content):
    with pytest.raises(
        wt.FileError, match=r"declares 100 rows, but the file has 8.*skip_bad_lines"
    ):
        wt.load(file(content))
    with pytest.warns(wt.WordturnWarning, match="may be truncated"):
        assert_same(wt.load(file(content), skip_bad_lines=True))

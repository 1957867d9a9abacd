"""Every kind of table in another code page, and as a workbook."""

import zipfile

import numpy as np
import openpyxl
import pytest
import samples
from samples import spelled_out, write

import wordturn as wt
from wordturn.datasets import load_dictionary, load_ratings
from wordturn.datasets.choices import load_choices
from wordturn.tabular.word_lists import read_words

RUSSIAN = ["Франция", "Париж", "Япония", "Токио"]
TABLES = {
    "questions": (
        [[": capitals"], RUSSIAN, RUSSIAN[::-1]],
        lambda path: list(spelled_out(wt.load_dataset(path)).items()),
        [("capitals", [tuple(RUSSIAN), tuple(RUSSIAN[::-1])])],
    ),
    "dictionary": (
        [["target", "source"], ["true", "правда"], [7, "семь"]],
        lambda path: load_dictionary(path).pairs,
        (("правда", "true"), ("семь", "7")),
    ),
    "ratings": (
        [["Ratings"], [], ["word1", "word2", "score"], [*RUSSIAN[:2], 7.5], [*RUSSIAN[2:], 8]],
        lambda path: (load_ratings(path).pairs[0], load_ratings(path).ratings.tolist()),
        (tuple(RUSSIAN[:2]), [7.5, 8]),
    ),
    "choices": (
        [["stem", "A", "B", "answer"], [":".join(RUSSIAN[:2]), "a:b", ":".join(RUSSIAN[2:]), "B"]],
        lambda path: load_choices(path).questions[0].words,
        [*RUSSIAN[:2], "a", "b", *RUSSIAN[2:]],
    ),
    "words": ([[word] for word in RUSSIAN], read_words, RUSSIAN),
    "counted words": (
        [["count", "word"], [9, "Париж"], [5, "new york"]],
        read_words,
        ["Париж", "new york"],
    ),
}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([True if cell == "true" else cell for cell in row])
    book.save(path)
    return path


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_in_a_named_encoding(tmp_path, kind):
    rows, read, expected = TABLES[kind]
    text = "".join(";".join(map(str, row)) + "\r\n" for row in rows)
    path = write(tmp_path / "t.csv", text.encode("cp1251"))
    assert read(f"{path}::encoding=cp1251") == expected
    with pytest.warns(wt.WordturnWarning, match="not UTF-8.*Windows-1252.*::encoding="):
        assert read(path) != expected
    with pytest.raises(wt.FileError, match="not valid utf-8"):
        read(f"{path}::encoding=utf-8")


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_in_a_workbook(tmp_path, kind):
    rows, read, expected = TABLES[kind]
    assert read(workbook(tmp_path / "t.xlsx", Only=rows)) == expected
    path = workbook(tmp_path / "t.xlsx", Empty=[], Mine=rows, Other=[["x", "y"]])
    assert read(f"{path}::sheet=Mine") == expected
    with pytest.warns(wt.WordturnWarning, match="the sheet 'Mine' was read, and not"):
        assert read(path) == expected


def test_a_folder_of_workbooks(tmp_path):
    workbook(tmp_path / "capitals.xlsx", Only=[RUSSIAN[:2], RUSSIAN[2:]])
    write(tmp_path / "~$capitals.xlsx", "Excel's lock")
    assert len(wt.load_dataset(tmp_path)) == 2


def test_what_does_not_apply_is_refused(tmp_path, monkeypatch):
    book, text = workbook(tmp_path / "t.xlsx", Only=[RUSSIAN]), write(tmp_path / "t", "a b c d\n")
    for path, cause in [
        (f"{book}::sheet=Other", "no sheet 'Other'. Name one of 'Only'"),
        (f"{book}::encoding=cp1251", "needs no ::encoding="),
        (f"{text}::sheet=Only", "no Excel workbook"),
        (f"{text}::encoding=russian", "no text encoding 'russian'"),
        (f"{text}::encoding=hex", "no text encoding 'hex'"),
        (write(tmp_path / "cut.xlsx", book.read_bytes()[:-90]), "not a workbook that can be read"),
    ]:
        with pytest.raises(wt.WordturnError, match=cause):
            wt.load_dataset(path)
    monkeypatch.setattr("wordturn.tabular.workbooks.MAX_WORKBOOK_BYTES", 2**20)
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/large.bin", bytes(2**21))
    with pytest.raises(wt.FileError, match="unpacks to over the limit of 1 MiB"):
        wt.load_dataset(book)


MATRIX = samples.MATRIX[:4]
CP1251 = [word.encode("cp1251") for word in RUSSIAN]
VECTOR_FILES = {
    "v.bin": samples.binary(CP1251, count=4, matrix=MATRIX),
    "v.txt": "".join(
        f"{word} {' '.join(map(str, row))}\n" for word, row in zip(RUSSIAN, MATRIX, strict=True)
    ).encode("cp1251"),
    "v.npy": samples.npy(MATRIX),
}


@pytest.mark.parametrize("name", VECTOR_FILES)
def test_vectors_in_another_code_page(tmp_path, name):
    path = write(tmp_path / name, VECTOR_FILES[name])
    write(tmp_path / "words.txt", b"\n".join(CP1251))
    samples.assert_same(wt.load(f"{path}::encoding=cp1251"), RUSSIAN, MATRIX)
    misread, warning = samples.load(path)
    assert "::encoding=" in warning
    with pytest.raises(wt.UnknownWordError, match=r"may be the encoding.*::encoding="):
        misread["Париж"]
    with pytest.raises(wt.CoverageError, match=r"may be the encoding.*::encoding="):
        wt.evaluate(misread, [RUSSIAN], "offset")

    # The bytes that were not understood are written as they came, also by way of a store.
    wt.save(misread, tmp_path / "out.wt")
    wt.save(tmp_path / "out.wt", tmp_path / "out.bin", underscores=True)
    assert (tmp_path / "out.bin").read_bytes() == VECTOR_FILES["v.bin"]


def test_a_cut_word_spoils_no_other_and_is_written_as_it_came(tmp_path):
    spelled = [*(word.encode() for word in RUSSIAN[:3]), "東京".encode()[:-1]]
    write(tmp_path / "words.txt", b"\n".join(spelled))
    vectors, _ = samples.load(write(tmp_path / "v.npy", samples.npy(MATRIX)))
    assert vectors.words[:3] == RUSSIAN[:3]
    with pytest.raises(wt.UnknownWordError) as refusal:
        vectors["Токио"]
    assert "encoding" not in str(refusal.value)
    wt.save(vectors, tmp_path / "out.bin")
    assert (tmp_path / "out.bin").read_bytes() == samples.binary(spelled, count=4, matrix=MATRIX)


def test_questions_in_another_code_page_name_it_when_their_words_are_missing(tmp_path):
    path = write(tmp_path / "q.txt", b" ".join(CP1251))
    with pytest.warns(wt.WordturnWarning, match="not UTF-8"):
        dataset = wt.load_dataset(path)
    with pytest.raises(wt.CoverageError, match=r"may be the encoding: .*q\.txt.*::encoding="):
        wt.evaluate((RUSSIAN, np.eye(4)), dataset, "offset")

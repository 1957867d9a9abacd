"""Vectors as pandas, R and spreadsheets save them."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
import samples
from samples import assert_same, write

import wordturn as wt
from wordturn.formats import text as text_format

WORDS = ["the", ",", "new york", "café", "2010", "null", 'a"b', "#", "route 66", "東京"]
MATRIX = np.random.default_rng(1).normal(size=(10, 12)).round(4).astype(np.float32)
BY_WORD = pd.DataFrame(MATRIX, index=WORDS)
FRAME = BY_WORD.rename_axis("word").reset_index()
NAMED = FRAME.rename(columns=lambda name: name if name == "word" else f"dim_{name}")


@pytest.fixture(params=["interpreted", "compiled"])
def file(request, tmp_path, monkeypatch):
    if request.param == "compiled":
        monkeypatch.setattr(text_format, "COMPILE_ABOVE", 0)
    return lambda content, name="vectors": write(tmp_path / name, content)


def listed(cell, **options):
    return pd.DataFrame({"text": WORDS, "embedding": list(map(cell, MATRIX))}).to_csv(**options)


def as_r(separator, numbered=False, point="."):
    """What `write.table` writes: quoted names, and no heading over the row names."""
    head = ['"word"'] * numbered + [f'"V{n}"' for n in range(1, 13)]
    rows = [
        [f'"{n}"'] * numbered
        + ['"' + word.replace('"', '\\"') + '"', *(str(x).replace(".", point) for x in row)]
        for n, (word, row) in enumerate(zip(WORDS, MATRIX, strict=True), 1)
    ]
    return "".join(separator.join(row) + "\n" for row in [head, *rows])


SAVED = {
    "words as the index": BY_WORD.to_csv(),
    "a named index": BY_WORD.to_csv(index_label="mot"),
    "columns that count from 1": BY_WORD.set_axis(range(1, 13), axis=1).to_csv(index_label="Wort"),
    "no header": BY_WORD.to_csv(header=False),
    "a row counter": FRAME.to_csv(),
    "a row counter and no header": FRAME.to_csv(header=False),
    "a shuffled index": FRAME.set_axis([7, 3, 90, 1, 5, 44, 2, 8, 6, 0]).to_csv(),
    "saved twice": FRAME.reset_index(names="Unnamed: 0").to_csv(),
    "an id": NAMED.to_csv(index_label="id"),
    "tabs": FRAME.to_csv(sep="\t"),
    "bars": FRAME.to_csv(sep="|"),
    "spaces": NAMED.to_csv(sep=" ", index=False),
    "spaces and a counter": FRAME.to_csv(sep=" "),
    "decimal commas": FRAME.to_csv(sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(decimal=","),
    "all quoted": FRAME.to_csv(quoting=csv.QUOTE_ALL),
    "the word last": BY_WORD.assign(word=WORDS).to_csv(index=False),
    "the word last, and a counter": pd.DataFrame(MATRIX).assign(w=WORDS).to_csv(),
    "the word last, and no header": BY_WORD.assign(w=WORDS).to_csv(index=False, header=False),
    "a column of labels": NAMED.assign(pos=["N", "V"] * 5).to_csv(),
    "sparse notes": NAMED.assign(notes=["check, this", *[""] * 9]).to_csv(index=False),
    "lists": listed(lambda row: row.tolist()),
    "lists of NumPy scalars": listed(list, index=False),
    "arrays, which wrap": listed(lambda row: row),
    "arrays with a dtype": listed(repr, sep="\t"),
    "numbers joined by spaces": listed(lambda row: " ".join(map(str, row)), index=False),
    "a tab and then commas": listed(
        lambda row: ",".join(map(str, row)), sep="\t", index=False, header=False
    ),
    "R's write.table": as_r(" "),
    "R's write.table with a column of words": as_r(" ", numbered=True),
    "R with tabs": as_r("\t"),
    "R's write.csv2": '"";' + as_r(";", True, ",").replace('\\"', '""'),
    "a title": "Run of 3 March" + "," * 12 + "\n" + "," * 12 + "\n" + NAMED.to_csv(index=False),
    "details": "Exported,2024-03-01\nVersion,1.2\n\n" + NAMED.to_csv(index=False),
    "two rows of headings": "Item,Vector" + "," * 11 + "\n" + NAMED.to_csv(index=False),
    "an empty first column": "".join(f",{line}\n" for line in NAMED.to_csv().splitlines()),
    "a code fence": f"```csv\n{FRAME.to_csv()}```\n",
    "UTF-32": FRAME.to_csv().encode("utf-32"),
}


@pytest.mark.parametrize("way", SAVED)
def test_tables_load_without_a_warning(file, way):
    assert_same(wt.load(file(SAVED[way])), WORDS, MATRIX)
    assert_same(wt.load(file(SAVED[way]), limit=2), WORDS[:2], MATRIX[:2])


@pytest.mark.parametrize(("place", "header"), [(1, True), (1, False), (13, True)])
def test_a_column_of_counts_is_left_out_unless_it_is_chosen(file, place, header):
    frame, counts = NAMED.copy(), np.arange(900, 0, -90)
    frame.insert(place, "count", counts)
    path = file(frame.to_csv(index=False, header=header))
    with pytest.warns(wt.WordturnWarning, match="left out.*::columns=1,2-14"):
        assert_same(wt.load(path), WORDS, MATRIX)
    assert_same(wt.load(f"{path}::columns=1,2-14"), WORDS, np.insert(MATRIX, place - 1, counts, 1))


@pytest.mark.parametrize(
    ("frame", "header"),
    [
        (NAMED.assign(cluster=[0, 2, 1, 1, 0, 2, 2, 1, 0, 0]), False),
        (NAMED.assign(frequency=0.001), True),
    ],
)
def test_a_last_column_that_is_no_dimension(file, frame, header):
    with pytest.warns(wt.WordturnWarning, match="left out"):
        assert_same(wt.load(file(frame.to_csv(index=False, header=header))), WORDS, MATRIX)


def test_dimensions_stay_in_the_files_order(file):
    assert_same(wt.load(file(NAMED.iloc[:, ::-1].to_csv(index=False))), WORDS, MATRIX[:, ::-1])


def test_two_dimensions_under_pandas_own_names(file):
    assert_same(wt.load(file(BY_WORD[[0, 1]].to_csv(sep="\t"))), WORDS, MATRIX[:, :2])


def test_a_row_that_counts_up_above_decimals_is_a_header(file):
    path = file("Wort;1;2;3\nMann;0,5;0,25;1,5\nFrau;0,5;0,75;1,5\n")
    assert wt.load(path).words == ["Mann", "Frau"]


def test_a_first_row_that_might_be_data(file):
    path = file("origin,0,1\nb,0.5,0.25\nc,0.5,0.75\n")
    with pytest.warns(wt.WordturnWarning, match="line 1: .* kept as data. Add ::header=1"):
        assert wt.load(path).words == ["origin", "b", "c"]
    assert wt.load(f"{path}::header=1").words == ["b", "c"]
    assert wt.load(f"{path}::header=0").words == ["origin", "b", "c"]
    with pytest.warns(wt.WordturnWarning, match="'man,,' was taken for a title"):
        wt.load(file("man,,\nb,0.5,0.25\nc,0.5,0.75\n"))
    with pytest.warns(wt.WordturnWarning, match="'My vectors' was taken for a title"):
        assert_same(wt.load(file("My vectors\n" + BY_WORD.to_csv(header=False))), WORDS, MATRIX)
    with pytest.warns(wt.WordturnWarning, match="row numbers were taken for the words"):
        wt.load(file(pd.DataFrame(MATRIX).to_csv()))


def test_two_columns_of_words_need_a_choice(file):
    path = file(NAMED.rename(columns={"word": "en"}).assign(upper=[*"ABCDEFGHIJ"]).to_csv())
    with pytest.raises(wt.FileError, match=r"2 'en'.*::columns=2,3-14"):
        wt.load(path)
    assert_same(wt.load(f"{path}::columns=en,3-14"), WORDS, MATRIX)
    assert_same(wt.load(f"{path}::columns=upper,3,5"), "ABCDEFGHIJ", MATRIX[:, [0, 2]])
    with pytest.raises(wt.FileError, match="no column '3-99'"):
        wt.load(f"{path}::columns=en,3-99")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a 1 2 3\nb 0.5 0.25 0.125\n", ["a", "b"]),
        ("a,1,2,3\nb,4,5,6\n", ["a", "b"]),
        ("word 1 2 3\nb 4 5 6\n", ["word", "b"]),
        ("17 1 2 3\n4 0.5 0.5 0.5\n", ["17", "4"]),
        ("bank|NOUN 1 2 3\nbank|VERB 4 5 6\n", ["bank|NOUN", "bank|VERB"]),
        ("new york 1 2 3\nlos angeles 4 5 6\nrome 7 8 9\n", ["new york", "los angeles", "rome"]),
        ("Oslo.,1,2,3\ncall 555 0100.,4,5,6\n", ["Oslo.", "call 555 0100."]),
        ("a,b 1 2 3\nc,d 4 5 6\n", ["a,b", "c,d"]),
        ("[] 1 2 3\n{} 4 5 6\n", ["[]", "{}"]),
        ('a,1,2,3\n"\n",4,5,6\n"b\n\nc",7,8,9\n', ["a", "\n", "b\n\nc"]),
        ('"a" 1 2 3\nb 4 5 6\n', ['"a"', "b"]),
        ("Flight 12 400\t1 2 3\nb\t4 5 6\nc\t7 8 9\n", ["Flight 12 400", "b", "c"]),
    ],
)
def test_first_rows_that_only_look_odd(file, content, words):
    vectors = wt.load(file(content))
    assert (vectors.words, vectors.matrix[0].tolist()) == (words, [1, 2, 3])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "a\tabout 1.5\t0.25\nb\t1.5\t1.25\nc\t0.5\t0.5\n",
            "line 1: .*'about 1.5' is not a number",
        ),
        ("a,NA,NA\nb,1.5,1.25\nc,0.5,0.5\n", "line 1: .*'NA' is not a number"),
        ("a 1.5\nb 1.5 1.25 1\nc 0.5 0.5 1\n", "line 1: expected 3 numbers, but found 1"),
        ("w,x,y\na,1.5,\nb,1.5,1.25\n", "line 2: .* a cell is empty"),
        ('w,v\na,"[1.5, 2]"\nb,"[1.5, ..., 2]"\nc,"[1, 2]"\n', "line 3: `...` stands for numbers"),
        ("2 50\na 0:1.5 9:0.25\nb 1:0.5 9:0.25\n", "sparse"),
        ("word,d1,d2,d3\na,0.1,,0.2\nb,0.3,,0.1\n", "line 2: .* a cell is empty"),
        ("word,x,y,z\na,0.1,0.2,1.5%\nb,0.3,0.1,2.5%\n", "'1.5%' is not a number"),
        ("a [0.1 0.2 0.3]\nb [0.1 -0.2 0.3]\n", "'0.3]' is not a number"),
        ('a,0.5,1\n"b\nc,0.5,1\nd,0.5,1', r"1 bad line \(line 2: a quoted cell is not closed"),
        ('"V1" "V2"\n"a" 0.5 1.5\n"b\n"c" 1 2\n', "line 3: a quoted cell is not closed"),
        ("a\t0.5\t1\nb\t0.5\t1\nc" + "\t" * 99 + "x\t1\n", "line 3: .*'x' is not a number"),
        ("a\t0.5 1\nb\t0.5 1\nc\t0.5\t1\n", "line 3: expected 2 numbers"),
        ('{"a": [0.5, 1], "b": [0.5, 1]}', "this is JSON"),
        ("a 0:1.5 9:0.25\nb 1:0.5\n", "sparse"),
        ("old new 1.58\nsmart clever 9.2\n", "word-similarity"),
        ("# Word 1\tWord 2\tHuman (mean)\nlove\tsex\t6.77\ntiger\tcat\t7.35\n", "word-similarity"),
        (
            "word1,word2,POS,SimLex999,SD\nold,new,A,1.5,0.4\nbig,huge,A,9.2,0.6\n",
            "word-similarity",
        ),
    ],
)
def test_the_true_cause_is_named(file, content, cause):
    with pytest.raises(wt.FileError, match=cause) as refusal:
        wt.load(file(content))
    assert "truncated" not in str(refusal.value)


def test_bad_lines_are_counted_and_can_be_skipped(file):
    lines = ["8 5", *samples.rows()]
    for at in (2, 3, 5, 8):
        lines[at] = "cut 1.5"
    path, kept = file(samples.text(lines)), [0, 3, 5, 6]
    with pytest.raises(
        wt.FileError, match=r"4 bad lines \(line 3: .*line 4: .*line 6: .*skip_bad_lines=True"
    ):
        wt.load(path)
    with pytest.warns(wt.WordturnWarning, match="skipped 4 bad lines"):
        vectors = wt.load(path, skip_bad_lines=True)
    assert_same(vectors, [samples.WORDS[n] for n in kept], samples.MATRIX[kept])


def test_a_words_spelling_depends_on_no_other_word(file):
    spelled = [b"th\xe9", "東京".encode(), "東京".encode()[:-1], b"caf\xe9", "naïve".encode()]
    path = file(b"".join(word + b" 1 2\n" for word in spelled))
    words, warning = samples.load(path)
    assert [words.words[n] for n in (0, 1, 3, 4)] == ["thé", "東京", "café", "naïve"]
    assert "Windows-1252" in warning
    for limit in range(1, 5):
        assert samples.load(path, limit=limit)[0].words == words.words[:limit]


LISTS = {
    "a Series": pd.Series(WORDS).to_csv(),
    "a Series with no index": pd.Series(WORDS).to_csv(index=False),
    "a counter": FRAME[["word"]].to_csv(),
    "counts first": pd.DataFrame({"freq": range(99, 89, -1), "mot": WORDS}).to_csv(index=False),
    "labels": FRAME.assign(pos="N")[["pos", "word"]].to_csv(sep=";", index=False),
    "R": pd.DataFrame({"x": WORDS}, [*map(str, range(1, 11))]).to_csv(quoting=csv.QUOTE_ALL),
    "JSON": json.dumps(WORDS),
}


@pytest.mark.parametrize("way", LISTS)
@pytest.mark.parametrize("index", [False, True])
def test_a_table_of_numbers_and_its_word_list(file, way, index):
    path = file(pd.DataFrame(MATRIX).to_csv(index=index))
    assert_same(wt.load(f"{path}::{file(LISTS[way], 'list.csv')}"), WORDS, MATRIX)


def test_the_rows_show_that_a_word_list_has_unknown_headings(file):
    words = file(FRAME.assign(mot=WORDS, sorte="N")[["mot", "sorte"]].to_csv(index=False), "l.csv")
    with pytest.warns(wt.WordturnWarning, match="'mot,sorte' was taken for a title or header"):
        assert_same(wt.load(f"{file(samples.npy(MATRIX))}::{words}"), WORDS, MATRIX)


def test_only_a_large_read_is_compiled(tmp_path, monkeypatch):
    monkeypatch.setattr(text_format, "COMPILE_ABOVE", 1000)
    monkeypatch.setattr("wordturn.formats.text_kernel.parse_lines", None)
    assert len(wt.load(write(tmp_path / "v", "a 0.5 1.5\n")).words) == 1
    path = write(tmp_path / "v", "".join(f"w{n} 0.5 1.5\n" for n in range(200)))
    assert len(wt.load(path, limit=20).words) == 20
    with pytest.raises(TypeError, match="not callable"):
        wt.load(path)


def test_a_limit_reads_no_further_into_a_text_matrix(file):
    file("a\nb\nc\nd\n", "metadata.tsv")
    path = file("1.5\t2.5\n3.5\t4.5\n5.5\t6.5\nbroken\n")
    assert_same(wt.load(path, limit=2), "ab", [[1.5, 2.5], [3.5, 4.5]])
    with pytest.raises(wt.FileError, match=r"line 4: .*Mend the file\.$"):
        wt.load(path)


@pytest.mark.parametrize("words", ["a\n", "a\nb\nc\nd\n"])
def test_a_word_list_of_another_length(file, words):
    file(words, "metadata.tsv")
    with pytest.raises(wt.FileError, match="has 3 rows"):
        wt.load(file("1.5\t2.5\n3.5\t4.5\n5.5\t6.5\n"))

import json
import shutil
import unicodedata

import pandas as pd
import pytest
from samples import spelled_out, write

import wordturn as wt
from wordturn.datasets import catalogue

CLEAN = ": family\nman woman king queen\n: plural\ncafé cafés thé thés\nthé thés café cafés\n"
EXPECTED = {
    "family": [("man", "woman", "king", "queen")],
    "plural": [("café", "cafés", "thé", "thés"), ("thé", "thés", "café", "cafés")],
}


@pytest.fixture
def file(tmp_path):
    return lambda content, name="q.txt": write(tmp_path / name, content)


def separated(mark, quote=""):
    lines = [[line, "", "", ""] if line[0] == ":" else line.split() for line in CLEAN.splitlines()]
    return "".join(mark.join(quote + cell + quote for cell in line) + "\r\n" for line in lines)


FRAME = pd.DataFrame(
    [(name, *question) for name, own in EXPECTED.items() for question in own],
    columns=["category", "word1", "word2", "word3", "answer"],
)
SAVED = {
    "pandas": FRAME.to_csv(),
    "R": '"category" "a" "b" "c" "d"\n'
    + FRAME.set_axis([*"123"]).to_csv(sep=" ", header=False, quoting=1),
    "merged cells": FRAME.assign(category=["family", "plural", ""]).to_csv(index=False),
    "a title above a header": "Week 2,,,,\n,,,,\n" + FRAME.to_csv(index=False),
    "two rows of headings": ",Example,,Question,\n" + FRAME.to_csv(index=False),
    "a score": FRAME.assign(difficulty=0.5).to_csv(index=False),
    "colons": "".join(
        f":{name}\n" + "".join("{} : {} :: {} : {}\n".format(*q) for q in own)
        for name, own in EXPECTED.items()
    ),
    "tight colons": "".join(
        f": {name}\n" + "".join("{}:{}::{}:{}\n".format(*q) for q in own)
        for name, own in EXPECTED.items()
    ),
    "a note on two lines": FRAME.assign(notes=['say "this"\n\nor that', "", ""]).to_csv(),
    "Markdown": "|category|a|b|c|d|\n|---|:---|---|---|---|\n"
    + "".join(f"| {' | '.join(row)} |\n" for row in FRAME.to_numpy()),
    "JSON in UTF-16": FRAME.to_json(orient="split").encode("utf-16"),
    "JSON by row": FRAME.to_json(orient="index"),
    "JSON records": FRAME.to_json(orient="records"),
    "JSON by category": json.dumps(EXPECTED),
    "clean": CLEAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no BOM": CLEAN.encode("utf-16-be"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank lines and padding": CLEAN.replace("\n", " \t\n\n  "),
    "comments": "# my test set\n" + CLEAN.replace("queen", "queen # the classic"),
    "tabs": separated("\t"),
    "commas": separated(",") + ",,,\n",
    "commas and spaces": separated(", "),
    "semicolons": "sep=;\n" + separated(";"),
    "all quoted": separated(",", '"'),
    "header": "word1,word2,word3,word4\n" + separated(","),
    "reordered, with an index and remarks": ",Word D,word_c,word_a,word_b,Section,remarks\n"
    + "\n".join(
        f"0,{d},{c},{a},{b},{name}," for name, own in EXPECTED.items() for a, b, c, d in own
    ),
    "no-break spaces": CLEAN.replace("man woman ", "man\u00a0woman\u00a0"),
    "category column": "Category,a,b,c,d\n"
    + "\n".join(",".join([name, *q]) for name, own in EXPECTED.items() for q in own),
}


@pytest.mark.parametrize("way", SAVED)
def test_questions_as_people_save_them(file, way):
    assert spelled_out(wt.load_dataset(file(SAVED[way]))) == EXPECTED


def test_guesses_come_with_a_warning(file):
    with pytest.warns(wt.WordturnWarning, match="line 4: .*Windows-1252"):
        assert spelled_out(wt.load_dataset(file(CLEAN.encode("cp1252")))) == EXPECTED
    for title in ("Questions for the second week\n", "My own set\n\n", "Analogies\n"):
        with pytest.warns(wt.WordturnWarning, match="line 1: .* taken for a title"):
            assert spelled_out(wt.load_dataset(file(title + CLEAN))) == EXPECTED


@pytest.mark.parametrize(
    "names",
    [
        "a,a_star,b,b_star",
        "word1,word2,word3,answer",
        "#a,b,c,d",
        "first,second,third,fourth",
        "x1,y1,x2,y2",
        "example_source,example_target,query,answer",
    ],
)
@pytest.mark.parametrize("index", [False, True])
def test_names_that_people_give_four_columns(file, names, index):
    path = file(FRAME.iloc[:, 1:].set_axis(names.split(","), axis=1).to_csv(index=index))
    asked = [question for own in EXPECTED.values() for question in own]
    if not (index or names.startswith(("a,", "word1", "#a"))):
        with pytest.warns(wt.WordturnWarning, match="kept as data. Add ::header=1"):
            assert spelled_out(wt.load_dataset(path)) == {"q": [tuple(names.split(",")), *asked]}
        path = f"{path}::header=1"
    assert spelled_out(wt.load_dataset(path)) == {"q": asked}


@pytest.mark.parametrize("first", ["Paris,France,Rome,Italy", "singular,plural,cat,cats"])
def test_a_first_question_that_is_no_header(file, first):
    path = file(f"{first}\nman,woman,king,queen\nboy,girl,son,daughter\n")
    assert spelled_out(wt.load_dataset(path))["q"][0] == tuple(first.split(","))


def test_a_section_may_have_a_long_name(file):
    dataset = wt.load_dataset(file(":royal pairs of words\nman woman king queen\n"))
    assert dataset.categories == ("royal pairs of words",)


def test_unnamed_columns_can_be_chosen(file):
    path = file(FRAME.to_csv(header=False, index=False))
    with pytest.raises(wt.FileError, match=r"found 5.*::columns=2,3,4,5,1"):
        wt.load_dataset(path)
    assert spelled_out(wt.load_dataset(f"{path}::columns=2-5,1")) == EXPECTED


def test_bad_lines_are_counted_and_can_be_skipped(file):
    path = file(CLEAN + "man woman king\nman\n" * 2)
    with pytest.raises(
        wt.FileError, match=r"4 bad lines \(line 6: .*line 7: .*line 8: .*skip_bad_lines=True"
    ):
        wt.load_dataset(path)
    with pytest.warns(wt.WordturnWarning, match="skipped 4 bad lines"):
        dataset = wt.load_dataset(path, skip_bad_lines=True)
    assert (spelled_out(dataset), dataset.skipped_lines) == (EXPECTED, 4)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('"new york" usa "sri lanka" asia', ("new york", "usa", "sri lanka", "asia")),
        ("new york\tusa\tsri lanka\tasia", ("new york", "usa", "sri lanka", "asia")),
        ("new york,usa,sri lanka,south asia", ("new york", "usa", "sri lanka", "south asia")),
        ("1,000 thousand 1,000,000 million", ("1,000", "thousand", "1,000,000", "million")),
        ("#win win #fail fail", ("#win", "win", "#fail", "fail")),
        (":) happy :( sad", (":)", "happy", ":(", "sad")),
        ("city city's dog dog's", ("city", "city's", "dog", "dog's")),
        ("1 one 2 two", ("1", "one", "2", "two")),
        ("x|N y|N u|V v|V", ("x|N", "y|N", "u|V", "v|V")),
        ("w1 w2 w3 w4", ("w1", "w2", "w3", "w4")),
        ("a b c d", ("a", "b", "c", "d")),
    ],
)
def test_odd_words(file, line, words):
    assert spelled_out(wt.load_dataset(file(f"{line}\n{line}\n"))) == {"q": [words] * 2}


def test_decomposed_accents_find_their_words(file):
    vectors = {word: [1, n] for n, word in enumerate(CLEAN.split())}
    assert wt.evaluate(vectors, file(unicodedata.normalize("NFD", CLEAN))).rows[0]["covered"] == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (": only a section\n", "has no questions"),
        (CLEAN + "man woman king\n", "line 6: expected 4 fields .* found 3"),
        ("man woman king\n" + CLEAN, "line 1: expected 4 fields .* found 3"),
        ("category,a,b,d\nfamily,man,woman,queen\n", "4 columns of words or 2, but found 3"),
        ("a,b,d,notes\nman,woman,queen,easy\n", "found 3"),
        ('[{"input": "a", "output": "b"}', "not valid JSON"),
        ('[["aa", "bb"], ["cc", null]]', "1 bad item"),
        ("a,b,c,d\ne,,g,h\n", "line 2: a cell is empty"),
        (b"\x7fELF\x00\x01\x02\x00", "not a text file"),
        (CLEAN.replace("queen", "queen mother"), "line 2: expected 4 fields but found 5"),
        ("new york usa\nrome italy\noslo norway\n", "line 1: .*quotes"),
        ('aa,bb,cc,dd\nee,"f\nf",gg,hh\n', "line 2: a word holds a line break"),
        ("2 3\nman 0.1 0.2 0.3\nboy 0.3 0.1 0.2\n", "vectors, not questions"),
        ('```json\n[{"input": "a", "output": "b"}]\n```', "not valid JSON"),
        ("\u00a0\n\u00a0\n", "has no questions"),
        ("<html>\n<body>", "HTML page"),
        ("x" * 5_000_000, "line 1: the line is over the limit"),
        ("x" * 70_000 + " b c d", "limit of 65,536"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_bad_question_files(file, content, cause):
    with pytest.raises(wt.FileError, match=cause):
        wt.load_dataset(file(content))


def test_too_many_questions(file, monkeypatch):
    monkeypatch.setattr("wordturn.datasets.loading.MAX_QUESTIONS", 3)
    assert len(wt.load_dataset(file("# A comment\n\n" + CLEAN))) == 3
    with pytest.raises(wt.FileError, match=r"4 rows, over the limit .*sample=N"):
        wt.load_dataset(file(CLEAN + "not parsed"))
    file(CLEAN, "set/one.txt")
    folder = file(CLEAN, "set/two.txt").parent
    with pytest.raises(wt.FileError, match="set has 6 rows"):
        wt.load_dataset(folder)
    assert len(wt.load_dataset(folder, sample=1)) == 4


def test_msrs_two_files(file):
    questions = file("good better rough\nbe was go\n", "word_relationship.questions")
    answers = file("JJ_JJR rougher\nVB_VBD went\n", "word_relationship.answers")
    for path in (questions, answers, questions.parent):
        assert spelled_out(wt.load_dataset(path)) == {
            "JJ_JJR": [("good", "better", "rough", "rougher")],
            "VB_VBD": [("be", "was", "go", "went")],
        }
    answers.write_text("JJ_JJR rougher\n")
    with pytest.raises(wt.FileError, match="line for line"):
        wt.load_dataset(questions)


def test_bats_as_a_folder_and_a_zip(data, tmp_path):
    folder = wt.load_dataset("bats")
    assert (len(folder), len(folder.categories)) == (98_000, 40)
    assert [len(members) for members in folder.groups.values()] == [10] * 4
    archive = wt.load_dataset(shutil.make_archive(tmp_path / "bats", "zip", data, "BATS_3.0"))
    assert (spelled_out(archive), archive.groups) == (spelled_out(folder), folder.groups)


def test_googles_questions_are_unchanged(gensim_data):
    name = "questions-words.txt"
    assert (catalogue.DATA / name).read_bytes() == (gensim_data / name).read_bytes()

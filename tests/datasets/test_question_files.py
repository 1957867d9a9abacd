import hashlib
import shutil
import unicodedata
from contextlib import nullcontext

import pytest

import wordturn as wt
from wordturn.datasets import catalogue
from wordturn.datasets.columns import read_dictionary

CLEAN = ": family\nman woman king queen\n: plural\ncafé cafés thé thés\nthé thés café cafés\n"
EXPECTED = {
    "family": [("man", "woman", "king", "queen")],
    "plural": [("café", "cafés", "thé", "thés"), ("thé", "thés", "café", "cafés")],
}


def spelled_out(dataset):
    found = {}
    for category, sides in zip(dataset.category_of, dataset.questions, strict=True):
        words = [
            word
            for pair in sides
            for word in (dataset.pairs[pair].source, *dataset.pairs[pair].targets)
        ]
        found.setdefault(dataset.categories[category], []).append(tuple(words))
    return found


@pytest.fixture
def file(tmp_path):
    def write(content, name="q.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def separated(mark, quote=""):
    lines = [[line, "", "", ""] if line[0] == ":" else line.split() for line in CLEAN.splitlines()]
    return "".join(mark.join(quote + cell + quote for cell in line) + "\r\n" for line in lines)


SAVED = {
    "clean": CLEAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no BOM": CLEAN.encode("utf-16-be"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank lines and padding": CLEAN.replace("\n", " \t\n\n  "),
    "comments": "# my test set\n#draft\n" + CLEAN.replace("queen", "queen # the classic"),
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
    with pytest.warns(wt.WordturnWarning, match="taken for a header"):
        assert len(wt.load_dataset(file("a\tb\tc\td\nman\twoman\tking\tqueen\n"))) == 1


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
        ("v,w,x,y,z\n", "line 1: expected 4 fields .* found 5"),
        ("a,b,c,d\ne,,g,h\n", "line 2: .* a cell is empty"),
        (CLEAN.encode() + b"th\xe9 a b c\n", "line 6: the text is not valid utf-8"),
        (b"\x00\x01\x02\xff", "not a text file"),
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
    monkeypatch.setattr("wordturn.datasets.columns.MAX_QUESTIONS", 2)
    with pytest.raises(wt.FileError, match="limit of 2 questions"):
        wt.load_dataset(file(CLEAN))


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


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("dog cane\nice ghiaccio\n", None),
        ("dog; cane\nice; ghiaccio\n", None),
        ("target_word,source_word,score\ncane,dog,1\nghiaccio,ice,0.5\n", None),
        ("English,Italian\r\ndog,cane\r\nice,ghiaccio", "taken for a header"),
        ("dog\tcane\n\nice ghiaccio\n", "line 3: split at spaces"),
    ],
)
def test_dictionaries(file, content, warning):
    with pytest.warns(wt.WordturnWarning, match=warning) if warning else nullcontext():
        assert read_dictionary(file(content)) == [("dog", "cane"), ("ice", "ghiaccio")]


def test_punctuation_is_a_word_in_a_dictionary(file):
    assert read_dictionary(file('# a comment\n# #\n, ,\n" "\na a\nb b\n')) == [
        (w, w) for w in '#,"ab'
    ]


def test_bats_as_a_folder_and_a_zip(data, tmp_path):
    folder = wt.load_dataset("bats")
    assert (len(folder), len(folder.categories)) == (98_000, 40)
    assert [len(members) for members in folder.groups.values()] == [10] * 4
    archive = wt.load_dataset(shutil.make_archive(tmp_path / "bats", "zip", data, "BATS_3.0"))
    assert (spelled_out(archive), archive.groups) == (spelled_out(folder), folder.groups)


def test_the_pinned_checksums_are_those_of_the_data(data):
    for remote in catalogue.REMOTES.values():
        sums = catalogue.checksums(remote.entry)
        assert sums
        assert sums == {
            path: hashlib.sha256((data / path).read_bytes()).hexdigest() for path in sums
        }


def test_googles_questions_are_unchanged(gensim_data):
    name = "questions-words.txt"
    assert (catalogue.DATA / name).read_bytes() == (gensim_data / name).read_bytes()

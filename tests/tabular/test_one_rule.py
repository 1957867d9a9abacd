"""In a random table of words, every cell comes back in its place, or a message names its line."""

import csv
import io
import os
import random
import re
import warnings

import pytest
from samples import write

import wordturn as wt
from wordturn.datasets import analogy_files, load_dictionary, load_ratings
from wordturn.tabular.bad_lines import BadLines
from wordturn.tabular.hints import Hints
from wordturn.tabular.reader import read_content
from wordturn.tabular.word_lists import read_words

LIKE_HEADINGS = """
    word words token term label key name text vocab vocabulary lemma category section relation type
    group id index no. note notes comment remark sim similarity simlex score rating human mean
    average count freq rank norm cluster class source src input subject from singular masculine
    country target tgt trg output object to translation answer expected gold plural feminine capital
    x y first second third fourth question query solution correct value definition currency synonym
    antonym opposite base stem form derived present past comparative superlative w1 col2 field3 v1
    a b c d english french german dutch danish en it de dictionary English Capital
"""
ODD = [
    "#metoo",
    "C#",
    "1,000",
    "7",
    "3.5",
    "nan",
    "null",
    "o'clock",
    'a"b',
    ":)",
    "x|N",
    "a;b",
    "-",
]
ODD += ["man-n", "12:30", "# 1 fan", "rank # 1", "and/or so", "apollo 11", "Paris, Texas"]
DIALECTS = [
    {"delimiter": mark, "quoting": quoting, "lineterminator": ending}
    for mark in "\t,;| "
    for quoting, ending in [(csv.QUOTE_MINIMAL, "\n"), (csv.QUOTE_ALL, "\r\n")]
]
SEEDS = range(int(os.environ.get("WORDTURN_TEST_SEEDS", 1)))

SENTENCES = [
    "Oslo is the capital of Norway.",
    "It rains, so we stay; they go.",
    'She said "no" twice.',
    "Open 24/7: call 555 0100.",
    "Is it 1,000 or 1,500?",
    "Der Bär schläft.",
    "东京 是 首都。",
    "Yes.",
]


@pytest.fixture(scope="module")
def pools():
    """Words like headings, odd words, ordinary words and sentences."""
    google = [pair.source for pair in wt.load_dataset("google").pairs]
    return [LIKE_HEADINGS.split(), ODD + LIKE_HEADINGS.split(), google, SENTENCES]


def analogies(path):
    bad = BadLines(str(path), skip=False)
    content = read_content(str(path), path.read_bytes(), Hints())
    entries = [words for _, words in analogy_files.read(content, Hints(), bad)]
    bad.finish()
    return [[cell if isinstance(cell, str) else "/".join(cell) for cell in row] for row in entries]


def answers(cell):
    return cell if " " in cell else "/".join(dict.fromkeys(filter(None, cell.split("/"))))


def ratings(path):
    rated = load_ratings(path)
    return [[*pair, str(x)] for pair, x in zip(rated.pairs, rated.ratings, strict=True)]


def vectors(path):
    loaded = wt.load(path)
    return [[word, *map(str, row)] for word, row in zip(loaded.words, loaded.matrix, strict=True)]


READERS = {  # Each has this many columns of words, and then of numbers.
    "questions": (4, 0, analogies),
    "pairs": (2, 0, analogies),
    "dictionary": (2, 0, lambda path: list(map(list, load_dictionary(path).pairs))),
    "ratings": (2, 1, ratings),
    "vectors": (1, 3, vectors),
    "words": (1, 0, lambda path: [[word] for word in read_words(path)]),
}


def is_documented_header(row):
    """Only role names are dropped from the top without a word."""
    keys = {cell.lower() for cell in row}
    orders = ({"source", "target"}, {"src", "tgt"}, {*"abcd"})
    lone = ({"word"}, {"token"}, {"term"}, {"vocab"})
    return any(order <= keys for order in orders) or keys in lone


def written(rows, dialect, kind):
    """GloVe's rows and plain word lists have no quoting, since a quotation mark is a word there."""
    mark, buffer = dialect["delimiter"], io.StringIO()
    is_plain = (kind == "words" and mark != ",") or (kind == "vectors" and mark == " ")
    if is_plain and dialect["quoting"] == csv.QUOTE_MINIMAL:
        return "".join(" ".join(row) + "\n" for row in rows)
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", READERS)
def test_every_cell_is_in_its_place_or_its_line_is_named(tmp_path, pools, kind, seed):
    words, numbers, read = READERS[kind]
    rng, right, tried = random.Random(f"{kind} {seed}"), 0, 0
    for dialect in DIALECTS * 30:
        size, pool = rng.choice([3, 4, 8, 30]), rng.choice(pools[:2] * 6 + pools)
        rows = [
            [first, *rng.choices(pool, k=words - 1)]
            + [str(rng.randrange(1, 80, 2) / 8) for _ in range(numbers)]
            for first in dict.fromkeys(rng.choices(pool, k=size))
        ]
        if is_documented_header(rows[0]):
            continue
        expected = [[a, answers(b)] for a, b in rows] if kind == "pairs" else rows
        content = written(rows, dialect, kind)
        path = write(tmp_path / ("t.csv" if dialect["delimiter"] == "," else "t.txt"), content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                found, said = read(path), ""
            except wt.FileError as error:
                found, said = None, str(error)
        said += " ".join(str(warning.message) for warning in caught)
        tried, right = tried + 1, right + (found == expected)
        if found != expected:
            rest = enumerate([*expected, None], 1)
            line = found and next(n for n, row in rest if [row] != found[n - 1 : n])
            assert re.search(rf"line {line or '[0-9]+'}\b", said), (content, found, said)
    # A message for every table would satisfy the rule and help nobody.
    assert right > 0.9 * tried


def test_role_names_beside_a_rating_are_a_rated_pair(tmp_path):
    path = write(tmp_path / "t.csv", "output,input,6.375\nv1,x,0.375\nrating,french,0.625\n")
    with warnings.catch_warnings(action="ignore"):
        assert ratings(path)[0] == ["output", "input", "6.375"]


def test_a_few_numerals_below_a_role_name_do_not_make_it_a_sure_header(tmp_path):
    content = "similarity;x;y;z\nnote;3.5;null;vocab\ncluster;output;second;-\nf;7;null;token\n"
    with pytest.warns(wt.WordturnWarning, match="line 1: "):
        analogies(write(tmp_path / "t.txt", content))


@pytest.mark.parametrize(
    "content",
    [
        "tgt;feminine;w1;superlative\nvalue;english;7;vocab\ncountry;target;7;cluster\n",
        "d;past;a;c\naverage;present;b;fourth\nname;score;stem;w1\n",
    ],
)
def test_a_header_that_could_be_a_question_is_named(tmp_path, content):
    with pytest.warns(wt.WordturnWarning, match="line 1: "):
        analogies(write(tmp_path / "t.txt", content))

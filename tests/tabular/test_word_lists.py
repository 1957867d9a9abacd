import json

import pytest
from samples import write

from wordturn import WordturnWarning
from wordturn.tabular.word_lists import UnnamedMatrix, read_words


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("w.txt", "name\n# pets\ncat\n\n#\n,\n", ["name", "cat", "#", ","]),
        ("w.txt", "new york\nlos angeles\n", ["new york", "los angeles"]),
        ("w.txt", "cat\n\tdog\nhen\n", ["cat", "dog", "hen"]),
        ("w.tsv", "name\tNOUN\nrun\tVERB\nking\tNOUN\n", ["name", "run", "king"]),
        ("w.csv", "text\nlabel\nkey\n", ["text", "label", "key"]),
        ("w.txt", '"\n""\n"a"\nb\n', ['"', '""', '"a"', "b"]),
        ("w.txt", "1,000\ncat\ndog\n", ["1,000", "cat", "dog"]),
        ("w.vocab", "<unk>\t0\n▁the\t-3.2\n,\t-3.5\n", ["<unk>", "▁the", ","]),
        ("w.csv", 'Word\ncat\n"a,b"\n', ["cat", "a,b"]),
        ("w.csv", ",token,count\n0,cat,5\n1,dog,3\n", ["cat", "dog"]),
        ("w.csv", 'word,count\n"\n",5\nthe,4\n', ["\n", "the"]),
        ("w.csv", "```csv\nValues,\nword,count\nthe,4\nof,3\n```\n", ["the", "of"]),
        ("w.txt", "[PAD]\n[CLS]\n{\n", ["[PAD]", "[CLS]", "{"]),
        ("w.json", '{"dog": 1, "cat": 0}', ["cat", "dog"]),
    ],
)
def test_word_lists(tmp_path, name, content, words):
    assert read_words(write(tmp_path / name, content)) == words


@pytest.mark.parametrize(
    ("name", "content", "words", "said"),
    [
        ("w.txt", "the 90\n, 80\nnew york 7\n", ["the", ",", "new york"], "cut to column 1"),
        ("w.txt", "area 51\nroute 66\nu 2\n", ["area 51", "route 66", "u 2"], "kept whole"),
        ("w.txt", "Paris, Texas\nRome, Italy\n", ["Paris, Texas", "Rome, Italy"], "kept whole"),
        ("w.txt", "word\nphrase\n", ["word", "phrase"], "kept as data"),
        ("w.tsv", "word\tNOUN\nking\tNOUN\n", ["word", "king"], "kept as data"),
        ("w.csv", "x\ny\nz\n", ["x", "y", "z"], "kept as data"),
    ],
)
def test_a_list_that_could_be_read_in_two_ways(tmp_path, name, content, words, said):
    with pytest.warns(WordturnWarning, match=f"line 1.* {said}"):
        assert read_words(write(tmp_path / name, content)) == words


def test_json_may_be_one_long_line(tmp_path):
    words = [f"{n:01000}" for n in range(5000)]
    assert read_words(write(tmp_path / "vocab.json", json.dumps(words))) == words


def test_a_column_can_be_chosen(tmp_path):
    path = write(tmp_path / "w.csv", "word,lemma\ncats,cat\ndogs,dog\n")
    assert read_words(path) == ["cats", "dogs"]
    assert read_words(f"{path}::columns=lemma") == ["cat", "dog"]


@pytest.mark.parametrize(("count", "words"), [(2, ["a", "b"]), (3, ["word", "a", "b"])])
def test_the_count_settles_whether_a_first_line_is_a_heading(tmp_path, count, words):
    matrix = UnnamedMatrix("m.npy", lambda: count, decode=None)
    assert read_words(write(tmp_path / "w.txt", "word\na\nb\n"), matrix) == words

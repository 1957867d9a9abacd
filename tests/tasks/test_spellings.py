"""A word finds its own spelling, then another case, and never another word."""

import numpy as np
import pytest

import wordturn as wt
from wordturn.vectors import find_rows

CASES = [
    ("aß", ["ass"], None),
    ("ass", ["aß"], None),
    ("Maße", ["masse", "maße"], "maße"),
    ("MASSE", ["maße", "masse"], "masse"),
    ("STRASSE", ["straße"], "straße"),
    ("ﬁn", ["fin"], None),
    ("İtalya", ["ıtalya", "italya"], "italya"),
    ("Irak", ["ırak"], "ırak"),
    ("Irak", ["ırak", "irak"], "irak"),
    ("sık", ["sik"], None),
    ("ΟΔΟΣ", ["οδος"], "οδος"),
    ("cafe\u0301", ["Café", "café"], "café"),
]


def table(words):
    return wt.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 6)))


@pytest.mark.parametrize(("word", "keys", "found"), CASES)
def test_which_key_a_word_finds(word, keys, found):
    assert find_rows(table(keys), [word]).get(word) == (found and keys.index(found))


def test_the_explorer_finds_the_same(page, tmp_path):
    for word, keys, found in CASES:
        wt.explore(table([*keys, "x", "y", "z"])).save(tmp_path / "page.html")
        page.goto("about:blank")
        page.goto(f"{(tmp_path / 'page.html').as_uri()}#view=sum&sum={word}")
        listed = page.locator(".result:not([inert])").all_text_contents()
        assert bool(listed) == bool(found), word


def test_every_task_says_how_many_words_took_another_spelling():
    vectors = table(["man", "woman", "king", "queen", "boy", "girl", "Rome"])
    pairs = [("Man", "woman"), ("KING", "Queen"), ("boy", "girl")]
    ratings = [(*pair, n) for n, pair in enumerate(pairs)]
    for result in (
        wt.evaluate(vectors, pairs),
        wt.compare({"a": vectors, "b": vectors}, pairs),
        wt.compare({"a": vectors, "b": vectors}, ratings),
        wt.similarity(vectors, ratings),
        wt.regularity(vectors, pairs),
        wt.fill(vectors, pairs[:2], ["boy"]),
    ):
        said = " ".join(str(result).split())
        assert "3 words took another spelling, such as 'king' for 'KING' and 'man' for" in said
    assert "spelling" not in str(wt.evaluate(vectors, [("man", "woman"), ("boy", "girl")]))


def test_a_listed_word_keeps_its_spelling_where_it_can_be_composed(hub):
    cased = hub("google-bert/bert-base-multilingual-cased")
    assert ("Essen" in cased, "essen" in cased) == (True, False)
    verbs = ["essen", "trinken", "gehen"]
    answers = wt.nearest(cased, "gehen", candidates=verbs, compose=True)
    assert sorted(word for word, _ in answers) == verbs[:2]


def test_an_uncased_model_gets_no_second_row_for_a_word(hub):
    uncased = hub("sentence-transformers/all-MiniLM-L6-v2")
    assert "paris" not in dict(wt.nearest(uncased, "Paris", compose=True))

"""`nearest`: how an expression is read, and that the words are gensim's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordturn as wt
from wordturn.tasks.nearest.expression import Term, parse, spell

KNOWN = {"king", "man", "woman", "e", "mail", "e-mail", "c", "c++", "-", "+", "-ing", "new york"}


@pytest.fixture(scope="module")
def vectors(glove_file):
    return wt.load(glove_file)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("king - man + woman", "king − man + woman"),
        ("  king −man   +woman ", "king − man + woman"),
        ("king-man+woman", "king − man + woman"),
        ("king- man+ woman", "king − man + woman"),
        ("-man + woman", "− man + woman"),
        ("e-mail", "e-mail"),
        ("e - mail", "e − mail"),
        ("e-mail-e+c++", "e-mail − e + c++"),
        ("c++ - c", "c++ − c"),
        ("-", "-"),
        ("+ - -", "+ − -"),
        ("-ing + king", "-ing + king"),
        ("new york - man", "new york − man"),
        ("king-size - man", "king-size − man"),
        ("e++", "e++"),
        ("king -", "king -"),
        ("king – man + woman = ?", "king − man + woman"),
        ("king－man＋woman＝？", "king − man + woman"),
        ("e-mail =", "e-mail"),
        ("king + =", "king + ="),
    ],
)
def test_reading(text, read):
    assert spell(parse(text, KNOWN.__contains__)) == read


@given(st.lists(st.tuples(st.sampled_from([1, -1]), st.sampled_from(sorted(KNOWN)))))
def test_any_known_words_survive_being_spelled_out(signed):
    terms = [Term(1, "king"), *(Term(*term) for term in signed)]
    assert parse(spell(terms).replace("−", "-"), KNOWN.__contains__) == terms


def test_a_hyphen_is_never_a_minus_in_silence():
    with pytest.warns(wt.WordturnWarning, match="read as mail − man"):
        assert spell(parse("mail-man + e", KNOWN.__contains__)) == "mail − man + e"
    for text, composing in ("mail-man", False), ("mail-man - e", False), ("mail-man + e", True):
        assert parse(text, KNOWN.__contains__, composing)[0] == (1, "mail-man")


def test_a_long_expression_needs_few_lookups_for_each_term():
    asked = []
    terms = parse("+".join(["e-mail"] * 800), lambda word: asked.append(word) or word in KNOWN)
    assert terms == [(1, "e-mail")] * 800
    assert len(asked) < 15 * 800


def test_every_real_word_with_a_sign_finds_itself(vectors):
    signed = [word for word in vectors.words if {"-", "+"} & set(word)]
    assert len(signed) > 300
    assert all(parse(word, vectors.__contains__) == [(1, word)] for word in signed)
    assert wt.nearest(vectors, "E-mail", 1, keep_inputs=True) == [("e-mail", pytest.approx(1))]


def test_the_words_are_gensims_and_solves(vectors, glove_file):
    from gensim.models import KeyedVectors

    theirs = KeyedVectors.load_word2vec_format(glove_file, binary=True)
    words, scores = zip(*theirs.most_similar(["king", "woman"], ["man"]), strict=True)
    for found in (
        wt.nearest(vectors, "king - man + woman"),
        wt.nearest(vectors, positive=["king", "woman"], negative="man"),
        wt.nearest(vectors, "king - man", positive=vectors["woman"], exclude="woman"),
        wt.nearest(vectors, vectors["king"], positive="woman", negative=["man"], exclude=["king"]),
        wt.solve(vectors, "man", "woman", "king"),
    ):
        assert tuple(word for word, _ in found) == words
        assert [score for _, score in found] == pytest.approx(scores, abs=1e-6)


def test_own_words_are_left_out_unless_asked_for(vectors):
    found = wt.nearest(vectors, "king - man + woman", 2)
    assert "keep_inputs=True" in found._repr_html_()
    kept = wt.nearest(vectors, "king - man + woman", 3, keep_inputs=True)
    assert (kept[0].word, kept[1:]) == ("king", found)


def test_variants_composing_and_candidates():
    toy = {"old": [1, 0], "king": [0, 1], "King": [0.1, 1], "elder": [1, 1.1]}
    assert wt.nearest(toy, "king", 1)[0].word == "elder"
    assert wt.nearest(toy, "king", 1, skip_variants=False)[0].word == "King"
    assert wt.nearest(toy, "old king", 1, compose=True)[0].word == "elder"
    assert wt.nearest(toy, "king", candidates=["old"]) == [("old", 0)]
    with pytest.raises(wt.UnknownWordError, match="compose=True"):
        wt.nearest(toy, "old king - old")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({}, wt.ArgumentError, "and then a word, an expression"),
        ({"query": ""}, wt.ArgumentError, "empty"),
        ({"query": "king - king"}, wt.UndefinedError, "cancel out"),
        ({"query": "king - womna"}, wt.UnknownWordError, "'womna' .* Did you mean 'woman'"),
        ({"query": "king-man"}, wt.UnknownWordError, "spaces around the minus"),
        ({"positive": ["king - man"]}, wt.UnknownWordError, "'king - man'"),
        ({"positive": [np.ones(3)]}, wt.ArgumentError, r"shape \(50,\)"),
    ],
)
def test_a_bad_query(vectors, arguments, error, message):
    with pytest.raises(error, match=message):
        wt.nearest(vectors, **arguments)

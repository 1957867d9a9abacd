import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordturn as wt
from wordturn.casing import KEYS
from wordturn.encoders import with_words
from wordturn.vectors import (
    Origin,
    amended,
    find_rows,
    find_variants,
    head,
    index,
    lazy,
    subset,
)

spellings = st.text("aAsSé\u0301e _", max_size=3)


def table(*words):
    return wt.Vectors(words, np.eye(len(words)))


@given(
    st.lists(spellings, min_size=2, unique=True), st.lists(spellings), st.sampled_from(list(KEYS))
)
def test_lookups_equal_a_walk_over_the_keys(keys, wanted, case):
    words, others = keys[::2], keys[1::2]
    vectors = amended(table(*words), aliases=dict(zip(others, words, strict=False)))
    row_of = {key: place // 2 for place, key in enumerate(keys)}
    same = {w: {r for k, r in row_of.items() if KEYS[case](k) == KEYS[case](w)} for w in wanted}
    expected = {word: sorted(rows) for word, rows in same.items() if rows}
    assert find_variants(vectors, wanted, case) == expected
    found = find_rows(vectors, wanted, case)
    assert found.keys() == expected.keys()
    for word, row in found.items():
        assert row in expected[word]
        if "upper" in case:
            assert row == expected[word][0]
        elif word in row_of:
            assert row == row_of[word]


def test_words_whose_hashes_collide_are_told_apart(monkeypatch):
    monkeypatch.setattr(index, "hash", lambda key: -1, raising=False)
    assert find_rows(table("a", "b", "c"), ["C", "b", "d"]) == {"b": 1, "C": 2}


def test_the_words_are_walked_again_only_when_they_have_changed(monkeypatch):
    vectors, spelled = table("king", "Queen"), []
    monkeypatch.setattr(index, "family", lambda word: spelled.append(word) or word.lower())
    for copy in (vectors, vectors, amended(vectors, name="renamed")):
        assert find_rows(copy, ["queen"]) == {"queen": 1}
    assert spelled.count("king") == 1
    vectors.words[0] = "Prince"
    assert find_rows(vectors, ["king", "prince"]) == {"prince": 0}


def test_a_phrase_finds_its_other_spelling():
    vectors = table("new_york", "New_York", "San Jose")
    wanted = ["New York", "new york", "san_jose"]
    assert find_rows(vectors, wanted) == {"New York": 1, "new york": 0, "san_jose": 2}
    assert find_rows(vectors, wanted, "exact") == {}


@pytest.mark.parametrize("tagged", ["man_NOUN", "/c/en/man", "man|NOUN", "en:man", "Man_PROPN"])
def test_tagged_forms_are_suggested(tagged):
    with pytest.raises(wt.UnknownWordError) as raised:
        wt.nearest(table("woman_NOUN", "man_made", tagged), "man")
    assert str(raised.value).endswith(f"Did you mean {tagged!r}?")


def test_an_unknown_word_is_told_when_it_can_be_composed():
    for word, can in [("new york", True), ("new jersey", False)]:
        with pytest.raises(wt.UnknownWordError) as raised:
            wt.nearest(table("new", "york"), word)
        assert ("compose=True" in str(raised.value)) is can


def test_a_lazy_matrix_is_computed_once_and_only_for_the_words_that_remain():
    asked = []

    def compute(words):
        asked.append(words)
        return table(*words)

    vectors = lazy(list("abcd"), 2, compute, "lazy", Origin())
    vectors = amended(subset(head(vectors, 3), np.array([0, 2])), name="renamed")
    assert (len(vectors), vectors.dimensions, "c" in vectors, asked) == (2, 2, True, [])
    assert vectors["c"].tolist() == vectors.matrix[1].tolist() == [0, 1]
    assert asked == [["a", "c"]]


def test_a_pickle_holds_no_index_and_stays_read_only():
    vectors = table("a", "b")
    before = pickle.dumps(vectors)
    find_rows(vectors, ["A"])
    assert pickle.dumps(vectors) == before
    assert not pickle.loads(before).matrix.flags.writeable


def test_a_subset_knows_its_rows_in_the_store(tmp_path):
    wt.save(table(*"abcd"), tmp_path / "v.wt")
    composed = with_words(wt.load(tmp_path / "v.wt"), ["a b"], compose=True)
    once = subset(composed, np.array([1, 2, 3, 4]))
    twice = subset(once, np.array([0, 2, 3]))
    assert twice.words == ["b", "d", "a b"]
    assert twice.origin.mapped.rows.tolist() == [1, 3]


def test_only_a_likely_slip_is_offered():
    toy = {"then": [1, 0], "others": [0, 1], "kingdom": [1, 1]}
    with pytest.raises(wt.UnknownWordError, match="No word there is spelled like it"):
        wt.nearest(toy, "Athens")
    with pytest.raises(wt.UnknownWordError, match="Did you mean 'kingdom'"):
        wt.nearest(toy, "kindum")

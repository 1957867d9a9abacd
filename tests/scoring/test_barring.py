"""One rule for barring, whichever way a question is asked."""

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wordturn as wt

STEMS = [f"word{letter}" for letter in "abcdefgh"]
WORDS = [case(stem) for case in (str.lower, str.title, str.upper) for stem in STEMS]


@settings(max_examples=40)
@given(
    seed=st.integers(0, 2**16),
    bar=st.sampled_from(["abc", "c", "bc", "a", "none"]),
    skip_variants=st.sampled_from([None, False, True]),
    case=st.sampled_from(["fold", "exact"]),
    limit=st.sampled_from([None, 12, 20]),
    listed=st.booleans(),
)
def test_every_way_to_ask_gives_the_same_words(seed, bar, skip_variants, case, limit, listed):
    rng = np.random.default_rng(seed)
    # Variants lie near their stem, so they would often win.
    matrix = np.tile(rng.normal(size=(8, 5)), (3, 1)) + 0.3 * rng.normal(size=(24, 5))
    vectors, (a, b, c, d) = wt.Vectors(WORDS, matrix), rng.choice(STEMS, 4, replace=False).tolist()
    kept = WORDS[:limit]
    candidates = [d, *rng.choice(kept, 8, replace=False).tolist()] if listed else None
    options = {"skip_variants": skip_variants, "case": case, "limit": limit}
    options["candidates"] = candidates

    inputs = [word for letter, word in zip("abc", (a, b, c), strict=True) if letter in bar]
    units = oracle.unit(matrix)
    scores = oracle.scores("offset", units, *(units[WORDS.index(word)] for word in (a, b, c)))
    folds = case == "fold" if skip_variants is None else skip_variants
    expected = [
        word
        for word in (WORDS[row] for row in oracle.ranking(scores))
        if word in kept
        and (not listed or word in [*candidates, a, b, c])
        and (word.lower() if folds else word) not in inputs
    ][:3]

    solved = wt.solve(vectors, a, b, c, k=3, bar=bar, **options)
    related = wt.Relation(vectors, [(a, b)], bar=bar, **options).solve(c, k=3)
    nearest = wt.nearest(
        vectors, f"{b} - {a} + {c}", 3, keep_inputs=True, exclude=inputs, **options
    )
    for found in (solved, related, nearest):
        assert [word for word, _ in found] == expected
    (row,) = wt.evaluate(vectors, [(a, b, c, d)], "offset", k=3, bar=bar, **options).questions.rows
    assert (row["prediction"], row["top"]) == (expected[0], expected)


@pytest.fixture
def crowded():
    """Five spellings of woman lie nearer to the prediction than queen does."""
    words = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 2]}
    spellings = ["Woman", "wOman", "woMan", "womAn", "WOMAN"]
    return words | {word: [1, 1, 1 + place / 100] for place, word in enumerate(spellings)}


def test_no_number_of_variants_can_crowd_out_the_answer(crowded):
    question = ("man", "woman", "king", "queen")
    assert wt.solve(crowded, *question[:3])[0].word == "queen"
    (row,) = wt.evaluate(crowded, [question], "offset").questions.rows
    assert (row["prediction"], row["rank"]) == ("queen", 1)


def test_only_gensims_protocol_keeps_its_window_of_five(crowded):
    question = ("man", "woman", "king", "queen")
    (row,) = wt.evaluate(crowded, [question], "offset", protocol="gensim").questions.rows
    assert row["prediction"].lower() == "woman"


def test_a_relation_answers_only_with_candidates():
    toy = {"iphone": [1, 0.1, 0], "apple": [1, 0.1, 1], "ipad": [1, 0, -1], "sony": [0, 1, 1]}
    relation = wt.Relation(toy, [("iphone", "apple")], candidates=["apple", "sony"])
    assert [word for word, _ in relation.solve("iPad")] == ["apple", "sony"]

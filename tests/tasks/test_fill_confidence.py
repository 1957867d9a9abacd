"""`fill` with real vectors, on sheets where a sure answer could easily be a wrong one."""

import pytest

import wordturn as wt

PAST = {"walk": "walked", "go": "went", "eat": "ate", "play": "played", "call": "called"}
PLAIN = {"France": "French", "Germany": "German", "Brazil": "Portuguese"}


@pytest.fixture(scope="module")
def vectors(hub):
    return hub("sentence-transformers/all-MiniLM-L6-v2")


def filled(vectors, examples, words, **options):
    """The answers that would go into the sheet."""
    rows = wt.fill(vectors, examples, words, **options).rows
    return {row["source"]: row["target"] for row in rows if (row["confidence"] or 0) >= 0.5}


def test_another_verbs_form_does_not_stand_in_for_one_that_cannot_be_offered(vectors):
    answers = filled(vectors, PAST, ["put", "shut", "buy", "try"])
    assert answers == {"buy": "bought", "try": "tried"}


@pytest.mark.parametrize("word", ["read", "fit"])
def test_an_unchanged_example_is_never_named_as_doubtful(vectors, word):
    result = wt.fill(vectors, PAST | {word: word}, ["jump"])
    assert "Check" not in str(result)


@pytest.mark.parametrize(
    "more", [{"Mexico": "Spanish", "Egypt": "Arabic"}, {"Mexico": "Spanish", "Japan": "Japanese"}]
)
def test_a_countrys_adjective_is_not_taken_for_its_language(vectors, more):
    assert filled(vectors, PLAIN | more, ["Kenya"]).get("Kenya") != "Kenyan"


def test_a_countrys_adjective_is_filled_in_where_the_examples_are_adjectives(vectors):
    examples = PLAIN | {"Brazil": "Brazilian", "Mexico": "Mexican"}
    assert filled(vectors, examples, ["Kenya"]) == {"Kenya": "Kenyan"}


def test_a_shared_word_does_not_make_a_listed_answer_right(vectors):
    examples = {"France": "Paris", "Japan": "Tokyo", "Peru": "Lima"}
    listed = ["New Delhi", "Wellington", "Oslo", "Paris"]
    (row,) = wt.fill(vectors, examples, ["New Zealand"], compose=True, candidates=listed).rows
    assert row["target"] == "Wellington"


def test_english_vectors_are_not_sure_of_a_piece_of_a_german_word(vectors):
    examples = {"Haus": "Häuser", "Kind": "Kinder", "Zeitung": "Zeitungen", "Auto": "Autos"}
    assert not filled(vectors, examples, ["Weichholz"], compose=True)


def test_a_word_that_is_no_country_is_not_given_a_capital(vectors):
    examples = {"France": "Paris", "Japan": "Tokyo", "Peru": "Lima", "Egypt": "Cairo"}
    words = ["total", "unknown", "slowly", "low", "hotels", "sold", "bird", "castle", "Norway"]
    assert filled(vectors, examples, words) == {"Norway": "Oslo"}


def test_a_rare_verb_is_not_taken_for_a_stray(glove):
    examples = {word: f"{word}ed" for word in ("walk", "open", "play", "call", "ask")}
    words = ["dawdle", "gargle", "moonwalk", "yodel", "whittle", "scamper", "squawk", "burp"]
    assert min(map(glove.words.index, words)) > 30_000
    assert len(filled(glove, examples, words)) >= 6

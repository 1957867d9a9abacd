"""The rules of spelling that `fill` learns."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordturn as wt
from wordturn.methods.consensus.survey import Survey
from wordturn.search import Machine
from wordturn.tasks.fill.related_words import RelatedWords
from wordturn.tasks.fill.rules import precedent_of
from wordturn.tasks.fill.spelling import Speller
from wordturn.tasks.fill.spelling_features import passed_over


@pytest.fixture(scope="module")
def vectors(glove_file):
    return wt.load(glove_file)


@pytest.mark.parametrize(
    ("source", "target", "word", "expected"),
    [
        ("walk", "walked", "jump", ["jumped"]),
        ("apply", "applied", "try", ["tried"]),
        ("apply", "applied", "walk", [None]),
        ("stop", "stopped", "plan", ["planped", "planned"]),
        ("happy", "unhappy", "kind", ["unkind"]),
        ("machen", "gemacht", "sagen", ["gesagt"]),
        ("sing", "sang", "ring", ["rang"]),
        ("haus", "häuser", "rathaus", ["rathäuser"]),
        ("anmachen", "angemacht", "ansagen", ["angesagt"]),
        ("anmachen", "angemacht", "sagen", [None]),
        ("fisherman", "fisherwoman", "chairman", ["chairwoman"]),
        ("anmachen", "machte_an", "ankleben", ["klebte_an"]),
        ("修", "修修", "做", ["做做"]),
        ("put", "put", "cut", ["cut"]),
        ("go", "went", "do", []),
    ],
)
def test_a_pairs_rules_apply_to_another_word(source, target, word, expected):
    precedent = precedent_of(source, target)
    assert [rule.apply(word, precedent.stems) for rule in precedent.rules] == expected


@given(st.text("abc", min_size=1, max_size=8), st.text("abc", min_size=1, max_size=8))
def test_every_rule_makes_its_own_target(source, target):
    for rule in precedent_of(source, target).rules:
        assert rule.apply(source, known={target}) == target


def answers(vectors, examples, words, **options):
    rows = wt.fill(vectors, examples, words, **options).rows
    return [row["target"] for row in rows], np.array([row["confidence"] for row in rows])


PAST = {"walk": "walked", "play": "played", "ask": "asked", "eat": "ate", "call": "called"}


def test_spelling_and_vectors_each_answer_what_the_other_cannot(vectors):
    assert not {"zorb", "zorbed"} & set(vectors.words)
    words, confidence = answers(vectors, PAST, ["jump", "buy", "zorb"])
    assert words == ["jumped", "bought", "zorbed"]
    assert confidence[[0, 2]].min() > 0.5


def test_the_vocabulary_supplies_the_rules_that_the_examples_lack(vectors):
    words, _ = answers(vectors, PAST, ["zombify", "zorbate"])
    assert words == ["zombified", "zorbated"]


def test_a_word_is_its_own_answer_only_where_an_example_is(vectors):
    assert answers(vectors, PAST, ["cut"])[0] != ["cut"]
    result = wt.fill(vectors, PAST | {"put": "put"}, ["cut", "jump"])
    assert [row["target"] for row in result.rows] == ["cut", "jumped"]
    assert "Check" not in str(result)


def test_many_unchanged_examples_leave_regular_words_regular(vectors):
    unchanged = ["hit", "cut", "hurt", "set", "let", "shut", "put", "bet", "cost", "quit"]
    examples = PAST | {word: word for word in unchanged}
    words, confidence = answers(vectors, examples, ["suggest", "want", "expect"])
    assert words == ["suggested", "wanted", "expected"]
    assert confidence.min() > 0.8


@pytest.mark.parametrize(("stems", "is_rule"), [(["carr"], False), (["carr", "marr"], True)])
def test_one_pair_of_the_vocabulary_is_no_rule_for_other_words(stems, is_rule):
    class Vocabulary(RelatedWords):
        def changed_like(self, changes, step):
            return [precedent_of(f"{stem}y", f"{stem}ied") for stem in stems]

        def with_other_accents(self, word):
            return None

    speller = Speller([("walk", "walked")], Vocabulary(None), np.zeros(1))
    assert "carried" in speller.spell("carry")
    assert ("hurried" in speller.spell("hurry")) == is_rule


def survey_of(words, matrix, pairs):
    rows = np.array([[words.index(word) for word in pair] for pair in pairs])
    return Survey(wt.Vectors(words, matrix), [rows], Machine(1))


@pytest.mark.parametrize(
    ("target", "source", "is_taken"),
    [("walked", "put", True), ("walked", "walk", False), ("zorbed", "put", False)],
)
def test_a_form_is_taken_if_the_rules_make_it_from_another_word(target, source, is_taken):
    words, pairs = ["call", "called", "walk", "walked", "put"], [("call", "called")]
    vocabulary = RelatedWords(survey_of(words, np.eye(5), pairs))
    assert Speller(pairs, vocabulary, np.zeros(5)).is_taken(target, source) == is_taken


@pytest.mark.parametrize(("answer", "is_passed_over"), [("portuguese", True), ("brazilian", False)])
def test_an_example_may_pass_over_a_word_derived_from_its_source(answer, is_passed_over):
    words = ["brazil", "portugal", "france", "brazilian", "portuguese", "french"]
    countries, is_adjective = np.vstack([np.eye(3)] * 2), [0, 0, 0, 1, 1, 1]
    pairs = [("brazil", answer), ("france", "french")]
    survey = survey_of(words, np.column_stack([countries, is_adjective]), pairs)
    summaries = survey.summaries(np.array([0]))
    leads = passed_over(survey, summaries.pairs[0], summaries.probes["agreed step"][0])
    assert (leads > 0).tolist() == [is_passed_over, False]


@pytest.mark.parametrize(
    ("examples", "word", "expected"),
    [
        ({"Zeitung": "Zeitungen", "Wohnung": "Wohnungen"}, "Rechnung", "Rechnungen"),
        ({"freundlich": "Freundlichkeit", "ehrlich": "Ehrlichkeit"}, "höflich", "Höflichkeit"),
        ({"Hilfe": "hilfelos", "Zahn": "zahnlos"}, "Haar", "haarlos"),
        ({"cat": "cats", "dog": "dogs"}, "iPhone", "iPhones"),
        ({"CAT": "CATS", "DOG": "DOGS"}, "ZORB", "ZORBS"),
        ({"cat": "cats", "dog": "dogs"}, "ice zorb", "ice zorbs"),
        ({"ev": "evler", "okul": "okullar", "göz": "gözler", "kol": "kollar"}, "yol", "yollar"),
    ],
)
def test_a_made_word_is_written_as_the_examples_are(vectors, examples, word, expected):
    assert answers(vectors, examples, [word])[0] == [expected]


def test_a_made_word_must_be_on_a_closed_list(vectors):
    with pytest.warns(wt.WordturnWarning, match="no vector for 1 of the 3"):
        words, _ = answers(vectors, PAST, ["zorb", "jump"], candidates=["Zorbed", "went", "ran"])
    assert words[0] == "Zorbed"
    assert words[1] in ("went", "ran")


def test_evaluate_never_sees_spelling(vectors):
    renamed = wt.Vectors([f"w{row}" for row in range(len(vectors))], vectors.matrix)
    name = {word: f"w{vectors.words.index(word)}" for pair in PAST.items() for word in pair}
    hidden = [(name[source], name[target]) for source, target in PAST.items()]
    results = [
        wt.evaluate(table, {"past": pairs}, "consensus", examples=3).questions.rows
        for table, pairs in ((vectors, list(PAST.items())), (renamed, hidden))
    ]
    scores = [
        [row["top_scores"] for row in rows if row["method"] == "consensus"] for rows in results
    ]
    assert scores[0] == scores[1]

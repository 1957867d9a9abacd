import numpy as np
import pytest
from gensim.models import KeyedVectors

import wordturn as wt


def fan(*words):
    """Words ever further from the first, so that `only-c` with c first ranks them in order."""
    angles = 0.3 * np.arange(len(words))
    return wt.Vectors(words, np.column_stack([np.cos(angles), np.sin(angles)]))


def answer(vectors, question, protocol="standard", **rules):
    protocol = wt.Protocol.named(protocol, **rules)
    return wt.evaluate(
        vectors, {"all": [question.split()]}, "only-c", protocol=protocol
    ).questions.rows[0]


@pytest.mark.parametrize(
    ("protocol", "prediction", "rank"),
    [("standard", "d", 1), ("pitis2016", "a", 4), ("unrestricted", "c", 4), ("glove", "d", 1)],
)
def test_what_is_barred(protocol, prediction, rank):
    row = answer(fan("c", "b", "a", "d", "e"), "a b c d", protocol)
    assert (row["prediction"], row["rank"], row["input_would_win"]) == (prediction, rank, True)


def test_a_barred_answer_is_wrong():
    row = answer(fan("c", "b", "a", "e"), "a b c b")
    assert (row["covered"], row["correct"], row["rank"]) == (True, False, None)


@pytest.mark.parametrize(
    ("asked", "case", "rank"),
    [
        ("Été", "fold", 3),
        ("E\u0301te\u0301", "fold", 3),
        ("ÉTÉ", "fold", 2),
        ("Été", "upper", 2),
        ("ÉTé", "ascii-upper", 3),
        ("STRASSE", "fold", 4),
    ],
)
def test_lookup(asked, case, rank):
    vectors = fan("c", "x", "été", "Été", "straße", "a", "b")
    assert answer(vectors, f"a b c {asked}", case=case)["rank"] == rank


def test_case_variants():
    vectors = wt.Vectors(["c", "d", "C", "D", "a", "b"], fan(*"012345").matrix[[0, 3, 1, 2, 4, 5]])
    assert answer(vectors, "a b c d")["rank"] == 2
    assert answer(vectors, "a b c d", skip_variants=False)["rank"] == 3
    assert answer(vectors, "a b c d", "word2vec")["rank"] == 2
    assert answer(vectors, "a b c d", "gensim")["prediction"] == "D"
    with pytest.raises(wt.CoverageError, match="in the same case"):
        answer(vectors, "A b c d", case="exact")


def test_glove_puts_the_questions_in_lower_case(glove_file):
    row = wt.evaluate(glove_file, methods="offset", protocol="glove").rows[0]
    assert (row["correct_at_1"], row["covered"]) == (7393, 14_877)
    # The vocabulary keeps its case, as in GloVe's evaluator.
    with pytest.raises(wt.CoverageError):
        answer(fan("c", "b", "a", "D"), "a b c D", "glove")


def test_rules_are_keyword_arguments():
    vectors, questions = fan("c", "b", "a", "d"), {"all": [tuple("abcd")]}
    changed = wt.evaluate(vectors, questions, protocol="word2vec", bar="b", positive_only=False)
    spelled_out = wt.Protocol(case="ascii-upper", accept_variants=True, bar="b")
    assert changed.signature == wt.evaluate(vectors, questions, protocol=spelled_out).signature
    with pytest.raises(wt.ArgumentError, match="Did you mean 'skip_variants'"):
        wt.evaluate(vectors, questions, skip_variant=True)


def test_accuracy_says_when_it_chose_a_dataset():
    vectors = fan("c", "d", "a", "b", "e")
    easy, hard = (
        wt.Dataset.from_questions({"all": [("a", "b", "c", d)]}, name=d) for d in ("d", "e")
    )
    results = wt.evaluate(vectors, [easy, hard], "only-c")
    with pytest.warns(wt.WordturnWarning, match="took the first"):
        assert results.accuracy() == 1
    assert results.accuracy(dataset="e") == 0


@pytest.mark.parametrize(
    ("variants", "d", "right"),
    [(4, "d", True), (5, "d", False), (5, "ccc", True), (4, "ccc", False)],
)
def test_gensim_gives_up_after_five_variants(variants, d, right, tmp_path):
    words = ["ccc", *["Ccc", "cCc", "ccC", "CCc", "CCC"][:variants], "d"]
    matrix = np.vstack([fan(*words).matrix, [[0, -1], [0, -1]]])
    keyed = KeyedVectors(2)
    keyed.add_vectors([*words, "a", "b"], matrix)
    (tmp_path / "q.txt").write_text(f": all\na b ccc {d}\n")
    assert keyed.evaluate_word_analogies(tmp_path / "q.txt")[0] == right
    row = wt.evaluate(keyed, tmp_path / "q.txt", "offset", protocol="gensim").questions.rows[0]
    assert row["correct"] is right
    assert (row["rank"] == 1) is right


def test_word2vec_needs_a_positive_score():
    toy = {"a": [1, 1], "b": [1, 2], "c": [1, 0], "d": [-1, 0.1]}
    assert answer(toy, "a b c d")["correct"]
    row = answer(toy, "a b c d", "word2vec")
    assert (row["correct"], row["prediction"], row["rank"]) == (False, None, None)


def test_unknown_words_are_skipped_or_wrong():
    vectors = fan("c", "d", "a", "b")
    questions = {"one": ["abcd", "abcx", "abyx"], "two": ["xycd"]}
    questions = {name: [tuple(q) for q in own] for name, own in questions.items()}
    for unknown_wrong, accuracy in ((False, 1), (True, 0.25)):
        results = wt.evaluate(
            vectors, questions, "only-c", protocol=wt.Protocol(unknown_wrong=unknown_wrong)
        )
        whole, _, uncovered = results.rows
        assert (whole["questions"], whole["covered"], whole["accuracy_at_1"]) == (4, 1, accuracy)
        assert results.accuracy() == accuracy
        assert uncovered["accuracy_at_1"] is uncovered["mrr"] is None
    assert [(w["word"], w["questions"]) for w in results.missing_words] == [("x", 3), ("y", 2)]


def test_limit_cuts_questions_and_candidates():
    vectors = wt.Vectors("abcdx", fan(*"01234").matrix[[3, 4, 0, 2, 1]])
    assert answer(vectors, "a b c d")["rank"] == 2
    assert answer(vectors, "a b c d", limit=4)["rank"] == 1
    with pytest.raises(wt.CoverageError, match="raise the limit"):
        answer(vectors, "a b c d", limit=3)


def test_answer_sets_count_at_their_best_rank_that_is_not_barred(tmp_path):
    (tmp_path / "set.txt").write_text("a\tunknown/b/x\nc\tnone/c/far/near/\n")
    vectors = fan("c", "x", "near", "b", "far", "a")
    row = wt.evaluate(vectors, tmp_path, "only-c").questions.rows[0]
    assert (row["b"], row["d"], row["rank"]) == ("b", "none/c/far/near", 2)
    assert row["similarity"] == pytest.approx(1)  # c is its own first known answer.


def test_micro_macro_and_groups(glove_file):
    results = wt.evaluate(glove_file, methods="offset", k=50)
    whole, *categories = results.rows
    assert whole["correct_at_1"] == sum(row["correct_at_1"] for row in categories) == 7393
    assert whole["macro_accuracy_at_1"] == pytest.approx(
        np.mean([r["accuracy_at_1"] for r in categories])
    )
    assert [(row["group"], row["questions"]) for row in results.groups] == [
        ("semantic", 8869),
        ("syntactic", 10675),
    ]
    ranks = np.array([row["rank"] or np.inf for row in results.questions.rows if row["covered"]])
    assert whole["mrr"] == pytest.approx((1 / ranks).mean())
    assert results.accuracy(50) == whole["accuracy_at_50"] == (ranks <= 50).mean()
    assert results.accuracy(777) == (ranks <= 777).mean()


def test_the_signature_changes_with_whatever_changes_the_score():
    vectors, questions = fan(*"abcdef"), {"all": [tuple("abcd")]}
    signatures = [
        wt.evaluate(vectors, questions).signature,
        wt.evaluate(fan(*"bacdef"), questions).signature,
        wt.evaluate(vectors, {"all": [tuple("abce")]}).signature,
        wt.evaluate(vectors, questions, limit=5).signature,
        wt.evaluate(vectors, questions, baseline="rotation").signature,
        wt.evaluate(vectors, questions, protocol=wt.Protocol(bar="b")).signature,
    ]
    assert len(set(signatures)) == len(signatures)
    assert signatures[0] == wt.evaluate(vectors, questions, threads=1).signature
    assert f"wordturn:{wt.__version__}" in signatures[0]
    assert "custom(case=fold,bar=b,skip-variants)" in signatures[-1]

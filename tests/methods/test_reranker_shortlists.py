"""`consensus` from any number of examples. In `planted`, row n is the source of row n + 12."""

import tracemalloc

import numpy as np
import pytest
from plain_consensus import planted

import wordturn as wt
from wordturn.methods.consensus import rerank, shortlists, survey
from wordturn.methods.reranker import Analogies
from wordturn.search import NO_ROW, Machine, Sets
from wordturn.vectors import amended

PAIRS = np.column_stack([np.arange(12), np.arange(12, 24)])
ONE = Machine(1)


def ask(vectors, words, examples=PAIRS[:5], k=3, barred=None, machine=ONE, **options):
    questions = Analogies.sharing(np.array(words, int), np.array(examples))
    barred = barred or Sets.from_table(questions.words[:, None])
    return rerank(vectors, questions, barred=barred, k=k, machine=machine, **options)


def same(one, other):
    both = zip(vars(one).values(), vars(other).values(), strict=True)
    return all(np.array_equal(x, y, equal_nan=True) for x, y in both)


@pytest.mark.parametrize("count", [1, 2, 5, 9])
@pytest.mark.parametrize("shift", [0, 30])
def test_finds_a_planted_relation_even_where_all_words_point_one_way(count, shift):
    base = planted(1)
    found = ask(wt.Vectors(base.words, base.matrix + shift), [9, 10, 11], PAIRS[:count])
    assert found.top_rows[:, 0].tolist() == [21, 22, 23]
    assert (found.top_scores[:, 0] > 0.5).all()


def test_is_unsure_where_no_word_is_right():
    vectors, answers = planted(2), Sets.from_table(PAIRS[5:])
    assert ask(vectors, PAIRS[5:, 0], barred=answers).top_scores.max() < 0.5
    assert ask(vectors, range(50, 150), np.arange(30, 40).reshape(5, 2)).top_scores.max() < 0.5


@pytest.mark.parametrize("candidates", [None, np.arange(10, 174, 2), np.array([17, 3, 18, 18])])
@pytest.mark.parametrize("k", [1, 70])
def test_ranks_and_lists_follow_one_order(candidates, k):
    vectors, barred = planted(3), [5, 18, 40]
    options = {"barred": Sets.from_lists([barred]), "candidates": candidates}
    whole = ask(vectors, [5], k=200, **options)
    order, chances = (x[0, whole.top_rows[0] != NO_ROW] for x in (whole.top_rows, whole.top_scores))
    assert sorted(order) == sorted(
        {*(range(174) if candidates is None else candidates)} - {*barred}
    )
    assert (np.diff(chances) <= 0).all()
    assert 0 < chances.sum() < 1

    sought = np.arange(0, 174, 3)[:, None] + [0, 1]
    options |= {"barred": Sets.from_lists([barred] * 58), "answers": Sets.from_table(sought)}
    found = ask(vectors, [5] * 58, k=k, **options)
    assert (found.top_rows == whole.top_rows[:, :k]).all()
    for rows, rank, score in zip(sought, found.rank, found.answer_score, strict=True):
        places = np.flatnonzero(np.isin(order, rows))
        expected = (places[0] + 1, chances[places[0]]) if places.size else (np.inf, np.nan)
        np.testing.assert_equal((rank, score), expected)


def test_an_answer_is_the_same_to_the_bit_alone_and_in_any_company(monkeypatch):
    monkeypatch.setattr(shortlists, "_SCAN_VALUES", 100 * 300)
    vectors, random = planted(4, dimensions=300), np.random.default_rng(0)
    sets = [random.integers(174, size=(count, 2)) for count in (1, 3, 20, 150)]
    questions = Analogies(random.integers(174, size=300), sets, random.integers(4, size=300))
    barred, answers = (Sets.from_table(random.integers(174, size=(300, n))) for n in (3, 1))
    together = rerank(vectors, questions, barred=barred, k=5, machine=Machine(3), answers=answers)
    for place in np.arange(0, 300, 40)[:, None]:
        # The examples' order and repeats change nothing either.
        examples = np.tile(sets[questions.sets[place[0]]][::-1], (2, 1))
        own = {"barred": barred.take(place), "answers": answers.take(place)}
        alone = ask(vectors, questions.words[place], examples, 5, **own)
        assert same(alone, together[place[0] : place[0] + 1])


def test_an_examples_target_may_be_the_answer():
    random = np.random.default_rng(5)
    kinds = random.normal(size=(3, 40))
    members = kinds[np.arange(30) % 3] + random.normal(size=40) + random.normal(size=(30, 40))
    matrix = np.vstack([kinds, members, random.normal(size=(200, 40))])
    vectors = wt.Vectors([f"w{n}" for n in range(233)], matrix)
    examples = [(row, row % 3) for row in range(3, 15)]
    assert ask(vectors, range(15, 33), examples).top_rows[:, 0].tolist() == [0, 1, 2] * 6


def test_composed_rows_are_asked_about_but_change_no_other_answer():
    base = planted(6)
    longer = wt.Vectors([*base.words, "x y", "z y"], base.matrix[[*range(174), 7, 19]])
    composed = amended(longer, composed=frozenset(["x y", "z y"]))
    assert same(ask(composed, [7, 8], candidates=np.arange(174)), ask(base, [7, 8]))
    assert 19 in ask(composed, [174]).top_rows
    assert ask(composed, [7], candidates=np.array([20, 175])).top_rows[0, 0] == 175


@pytest.mark.parametrize("value", [0, np.nan])
def test_a_vector_with_no_direction_takes_no_part(value):
    base = planted(7)
    vectors = wt.Vectors([*base.words, "none"], np.vstack([base.matrix, [[value] * 40]]))
    found = ask(vectors, [174, 8], [*PAIRS[:5], (6, 174)])
    assert (found.top_rows[0] == NO_ROW).all()
    assert same(found[1:], ask(vectors, [8]))
    assert (ask(vectors, [8], [(174, 12)]).top_rows == NO_ROW).all()


@pytest.mark.parametrize(
    ("rows", "example", "expected"),
    [
        ([[1, 0, 0], [1, 1, 0], [1, 0, 1], [1, 1, 1]], (0, 1), {0, 1, 3}),
        ([[1, 0], [-1, 0], [0, 1], [0, -1]], (0, 1), {0, 1, 3}),
        ([[1, 0], [0, 0], [1, 1]], (0, 0), {0}),
        ([[1], [2], [3]], (0, 1), {0, 1}),
    ],
)
def test_tiny_vocabularies(rows, example, expected):
    found = ask(wt.Vectors(list("abcd"[: len(rows)]), np.array(rows, float)), [2], [example])
    listed = found.top_rows != NO_ROW
    assert set(found.top_rows[listed]) == expected
    assert 0 <= found.top_scores[listed].sum() <= 1


def test_nothing_asked_and_nothing_offered():
    assert ask(planted(0), []).top_rows.shape == (0, 3)
    assert (ask(planted(0), [5], candidates=np.empty(0, int)).top_rows == NO_ROW).all()


@pytest.mark.parametrize("wrong", [(6, 99), (18, 6), (6, 22)])
@pytest.mark.parametrize("candidates", [None, np.arange(20, 24)])
def test_a_wrong_example_spoils_no_answer(wrong, candidates):
    vectors, examples = planted(8), np.array([*PAIRS[:3], wrong, *PAIRS[3:5]])
    assert ask(vectors, [8, 9], examples, candidates=candidates).top_rows[:, 0].tolist() == [20, 21]


def test_large_sets_that_overlap_are_surveyed_through_nearly_one_sample(monkeypatch):
    monkeypatch.setattr(survey, "MAX_EXAMPLES", 50)
    pairs = np.random.default_rng(0).integers(174, size=(2000, 2))
    folds = [np.delete(pairs, np.s_[fold::10], axis=0) for fold in range(10)]
    surveyed = survey.Survey(planted(0), folds, ONE)
    assert surveyed.set_sizes.tolist() == [50] * 10
    assert len(surveyed.pairs) < 70


def test_memory_does_not_grow_with_the_words_asked(monkeypatch):
    monkeypatch.setattr(shortlists, "_SCAN_VALUES", 200 * 256)
    vectors, peaks = planted(9), []
    for count in (1, 200, 1600):
        tracemalloc.start()
        ask(vectors, np.arange(count) % 174)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]

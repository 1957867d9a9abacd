"""OCS and PCS, against their definitions written out with no shortcut."""

import json
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import roc_auc_score

import wordturn as wt
from wordturn.scoring.regularity import measures


def offset(a, b):
    return b - a


def bivector(a, b):
    return (np.outer(a, b) - np.outer(b, a)).ravel()


def cosines(form, sources, targets):
    forms = [form(a, b) for a, b in zip(sources, targets, strict=True)]
    units = [x / np.linalg.norm(x) for x in forms]
    return [x @ y for x, y in combinations(units, 2)]


def area(form, sources, targets, order):
    true, false = cosines(form, sources, targets), cosines(form, sources, targets[order])
    return roc_auc_score([1] * len(true) + [0] * len(false), true + false)


def category(pairs):
    return {"relation": [(*first, *second) for first, second in permutations(pairs, 2)]}


def random_vectors(words):
    return wt.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))


@pytest.mark.parametrize(("prefix", "form"), [("", offset), ("plane_", bivector)])
def test_against_the_definitions(glove_file, prefix, form):
    vectors, google = wt.load(glove_file), wt.load_dataset("google")
    family = google.questions[google.category_of == google.categories.index("family")]
    pairs = [(google.pairs[n].source, google.pairs[n].targets[0]) for n in np.unique(family)]
    known = [pair for pair in pairs if all(word in vectors for word in pair)]
    sources, targets = np.array([[vectors[a], vectors[b]] for a, b in known], float).swapaxes(0, 1)
    (row,) = wt.regularity(vectors, category(pairs)).rows
    assert (row["pairs"], row["covered"]) == (23, len(known))
    assert row[f"{prefix}ocs"] == pytest.approx(np.mean(cosines(form, sources, targets)))

    ours = measures.shuffles(np.eye(len(known), dtype=bool))
    assert row[f"{prefix}pcs"] == pytest.approx(
        np.mean([area(form, sources, targets, order) for order in ours])
    )
    random = np.random.default_rng(1)
    drawn = [random.permutation(len(known)) for _ in range(250)]
    theirs = [order for order in drawn if (order != np.arange(len(known))).all()]
    assert row[f"{prefix}pcs"] == pytest.approx(
        np.mean([area(form, sources, targets, order) for order in theirs]), abs=0.01
    )


def test_one_rotation_shows_in_the_planes_and_not_in_the_offsets():
    turns = np.random.default_rng(0).uniform(0, 2 * np.pi, 30)
    turns = np.concatenate([turns, turns + 0.5])
    matrix = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(60)])
    pairs = [(str(row), str(row + 30)) for row in range(30)]
    (row,) = wt.regularity((list(map(str, range(60))), matrix), category(pairs)).rows
    assert row["plane_ocs"] == pytest.approx(1)
    assert abs(row["ocs"]) < 0.1
    assert row["plane_pcs"] > row["pcs"] + 0.15


def test_shuffles_are_seeded_and_never_give_a_source_its_own_word():
    targets = np.array([0] * 10 + [1] * 6 + [2, 3, 4, 5])
    orders = measures.shuffles(targets[:, None] == targets)
    assert len({tuple(order) for order in orders}) == 50
    assert all(sorted(order) == list(range(20)) for order in orders)
    assert (targets[orders] != targets).all()
    assert np.array_equal(orders, measures.shuffles(targets[:, None] == targets))


def test_a_target_that_fills_over_half_leaves_no_pcs():
    vectors = random_vectors(list("abcdexyz"))
    half = wt.regularity(vectors, category(["ax", "bx", "cy", "dz"])).rows[0]
    assert (half["pcs"] is None, half["note"]) == (False, None)
    report = wt.regularity(vectors, category(["ax", "bx", "ex", "cy", "dz"]))
    (row,) = report.rows
    assert (row["ocs"] is None, row["pcs"], row["plane_pcs"]) == (False, None, None)
    assert "'x' is the target of 3 of the 5 pairs" in row["note"]
    assert "No PCS" in str(report)


def test_unusable_pairs_are_dropped_and_counted():
    vectors = random_vectors(list("abcdwxyz"))
    good = ["aw", "bx", "cy", "dz"]
    expected = wt.regularity(vectors, category(good)).rows[0]
    lonely = {"lonely": [("a", "w", "b", "?")]}
    row, other = wt.regularity(vectors, category([*good, "aa", "bB", "c?"]) | lonely).rows
    assert row == expected | {"pairs": 7}
    assert (other["covered"], other["ocs"]) == (1, None)
    assert "Fewer than two" in other["note"]
    with pytest.raises(wt.CoverageError, match="two pairs in no category"):
        wt.regularity(vectors, lonely)


def test_pairs_that_are_listed_both_ways_get_a_note():
    (row,) = wt.regularity(random_vectors(list("abxy")), category(["ax", "xa", "by", "yb"])).rows
    assert row["ocs"] == pytest.approx(-1 / 3)
    assert "backwards" in row["note"]


def test_composing():
    vectors, pairs = random_vectors(list("abcxy")), ["ax", ("b c", "y"), ("a c", "y"), ("a b", "x")]
    with pytest.warns(wt.WordturnWarning, match="only 2 of the 5 pairs.*compose=True .* cover 5"):
        wt.regularity(vectors, category([*pairs, "cb"]))
    (row,) = wt.regularity(vectors, category(pairs), compose=True).rows
    assert (row["covered"], row["composed"]) == (4, 3)


def test_a_huge_category_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr("wordturn.scoring.regularity.categories.MOST_PAIRS", 2)
    vectors = random_vectors(list("abcxyz"))
    (row,) = wt.regularity(vectors, category(["ax", "by", "cz"])).rows
    assert "sample of 2 pairs" in row["note"]
    every = cosines(offset, *np.split(vectors.matrix, 2))
    assert min(abs(row["ocs"] - cosine) for cosine in every) < 1e-12


def test_the_command(cli, glove_file):
    run = cli("regularity", glove_file, "--json", "r.json")
    assert "planes are the more consistent in" in run.out

    assert json.loads(Path("r.json").read_text())["rows"] == wt.regularity(glove_file).rows


@pytest.mark.parametrize("sharing", [1, 150])
def test_a_large_categorys_shuffles_are_the_cheapest_assignments(sharing):
    targets = np.maximum(np.arange(300), sharing - 1)
    forbidden, random = targets[:, None] == targets, np.random.default_rng(measures.SEED)
    for order in measures.shuffles(forbidden)[:5]:
        costs = np.where(forbidden, np.inf, random.random((300, 300)))
        assert order.tolist() == linear_sum_assignment(costs)[1].tolist()


@pytest.mark.parametrize(
    ("ours", "form"), [(measures.OFFSETS, offset), (measures.PLANES, bivector)]
)
@pytest.mark.parametrize("repeats", [1, 500], ids=["by search", "by table"])
def test_cosines_that_are_equal_on_paper_tie(ours, form, repeats):
    random = np.random.default_rng(0)
    sources, targets = random.choice([0.1, 0.3], (70, 3)), random.choice([-0.2, 0.7], (70, 3))
    sources[:, 0], targets[:, 0], order = 0, 1, random.permutation(70)
    true, false = (np.round(cosines(form, sources, b), 9) for b in (targets, targets[order]))
    expected = roc_auc_score([1] * len(true) + [0] * len(false), [*true, *false])
    found = measures.score(ours, sources, targets, [order] * repeats)
    assert found == pytest.approx((true.mean(), expected))

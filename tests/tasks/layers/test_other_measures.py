"""`layers` with contexts, spaces, ratings, regularity and several models."""

import csv
import itertools
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import scipy.stats
import tiny_transformers as tiny
from numpy.testing import assert_allclose

import wordturn as wt
from wordturn.scoring.scoreboard import ItemScores, rank_against_best

PAIRS = [("man", "woman"), ("king", "queen"), ("boy", "girl"), ("new", "york")]
WORDS = [word for pair in PAIRS for word in pair]
QUESTIONS = {"q": [(*one, *other) for one, other in itertools.permutations(PAIRS, 2)]}
RATINGS = [(a, b, n % 5) for n, (a, b) in enumerate(itertools.combinations(WORDS[:6], 2))]
LAYERS = range(tiny.DEPTH + 1)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return tiny.save("bert", tmp_path_factory.mktemp("run") / "final")


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    return tiny.save("bert", tmp_path_factory.mktemp("run") / "final", seed=1)


def of(found, key):
    return [row for row in found.rows if row[key] is not None]


@pytest.mark.parametrize("options", [{}, {"within": "category"}, {"candidates": WORDS[2:]}])
def test_each_kind_of_row_is_its_own_tasks_in_the_context_and_space(bert, options):
    more = "template=a {}::pool=last::standardise::dimensions=6"
    found = wt.layers(f"{bert}::{more}", [QUESTIONS, RATINGS], "offset", regularity=True, **options)
    for layer in LAYERS:
        vectors = f"{bert}::layer={layer}::{more}"
        within = "within" in options
        expected = {
            "method": wt.evaluate(vectors, QUESTIONS, "offset", **options).rows[0],
            "ocs": wt.regularity(
                vectors, QUESTIONS, **{"candidates": WORDS} if within else options
            ).rows[0],
            "spearman": wt.similarity(
                vectors, RATINGS, **{"candidates": WORDS[:6]} if within else options
            ).rows[0],
        }
        for key, row in expected.items():
            own = [one for one in of(found, key) if one["layer"] == layer][-(key == "ocs")]
            shared = (own.keys() & row.keys()) - {"dataset"}
            assert {name: own[name] for name in shared} == {name: row[name] for name in shared}


def test_ratings_alone_follow_a_bare_forward_pass(bert):
    states = tiny.hidden_states(bert, WORDS, 1, 1)
    states /= np.linalg.norm(states, axis=2, keepdims=True)
    found = wt.layers(bert, RATINGS)
    for row, units in zip(found.rows, states, strict=True):
        cosines = [units[WORDS.index(a)] @ units[WORDS.index(b)] for a, b, _ in RATINGS]
        expected = scipy.stats.spearmanr(cosines, [rating for *_, rating in RATINGS]).statistic
        assert row["spearman"] == pytest.approx(expected)
    assert "Spearman ρ by layer" in found.to_text()
    with pytest.raises(wt.ArgumentError, match="for analogies"):
        wt.layers(bert, RATINGS, regularity=True)


def test_several_models_score_as_each_does_alone(bert, other):
    found = wt.layers([bert, other], QUESTIONS, "offset", questions=True)
    curves = [line for line in found.plot().axes[0].lines if line.get_linestyle() != "None"]
    for folder, line in zip([bert, other], curves, strict=True):
        name, alone = f"{folder.parent.name}/final", wt.layers(folder, QUESTIONS, "offset")
        assert [row for row in found.rows if row["model"] == name] == [
            {"model": name, **row} for row in alone.rows
        ]
        scores = [row["accuracy_at_1"] for row in alone.rows if row["category"] is None]
        assert_allclose(line.get_ydata(), np.multiply(scores, 100))
        assert found.accuracy(vectors=name) == max(scores)
        assert found.accuracy(vectors=f"{name}::layer=1") == scores[1]
        asked = [row for row in found.questions.rows if (row["model"], row["layer"]) == (name, 1)]
        assert np.mean([row["correct"] for row in asked]) == scores[1]


def test_every_layer_with_the_best_score_is_named(bert):
    # With one candidate left, every layer is right.
    found = wt.layers(bert, {"q": QUESTIONS["q"][:1]}, "offset", within="dataset")
    assert found.best[0]["layers"] == found.best[0]["tied"] == list(LAYERS)
    assert ["best", "layers", f"0-{tiny.DEPTH}"] in [
        line.split() for line in str(found).splitlines()
    ]


def test_a_layer_is_tied_unless_it_is_worse_after_correction():
    every, pairs = np.ones(60, bool), np.arange(120).reshape(60, 2)
    right = [np.arange(60) < count for count in (20, 50, 46, 50, 46)]
    layers = {n: ItemScores(one, every, every, pairs) for n, one in enumerate(right)}
    # Alone, each of layers 2 and 4 would be worse than the best.
    assert 0.025 < scipy.stats.ttest_rel(1.0 * right[1], 1.0 * right[2]).pvalue < 0.05
    standing = rank_against_best(layers)
    assert (standing.best, standing.tied) == ([1, 3], [1, 2, 3, 4])


def test_narrow_layers_are_named_in_one_note(bert, tmp_path):
    import transformers

    folder = shutil.copytree(bert, tmp_path / "cone")
    model = transformers.AutoModel.from_pretrained(folder)
    model.encoder.layer[-1].output.LayerNorm.bias.data += 10
    model.save_pretrained(folder)
    listed = [a + b for a, b in itertools.product(WORDS, ["", "s", "ly", "ss"])]
    for space, narrow in [("", True), ("::standardise", False)]:
        text = " ".join(str(wt.layers(f"{folder}{space}", QUESTIONS, candidates=listed)).split())
        assert (
            (f"{tiny.DEPTH} of cone (up to 0.9" in text) == ("Add ::standardise" in text) == narrow
        )


def test_the_command_takes_it_all(bert, other, cli):
    Path("q.txt").write_text("\n".join(map(" ".join, QUESTIONS["q"])))
    Path("r.txt").write_text("\n".join(f"{a} {b} {rating}" for a, b, rating in RATINGS))
    given = [bert, f"{other}::centre", "--name", "a", "--name", "b", "-d", "q.txt", "-d", "r.txt"]
    outputs = [
        "--summary",
        "--save",
        "s.csv",
        "--save",
        "s.tex",
        "--json",
        "a.json",
        "--html",
        "a.html",
    ]
    run = cli("layers", *given, "-m", "average", "--regularity", "--within", "dataset", *outputs)
    assert run.status == 0, run.err
    with Path("s.csv").open(encoding="utf-8-sig") as file:
        lines = list(csv.DictReader(file))
    rows = json.loads(Path("a.json").read_text())["rows"]
    for column, key in [
        ("q average", "accuracy_at_1"),
        ("q pcs", "pcs"),
        ("r spearman", "spearman"),
    ]:
        assert [(line["model"], int(line["layer"]), float(line[column])) for line in lines] == [
            (row["model"], row["layer"], row[key])
            for row in rows
            if row[key] is not None
            and row["category"] is None
            and row["method"] in (None, "average")
        ]
    assert Path("s.tex").read_text("utf-8").count(r"\begin{table") == 1

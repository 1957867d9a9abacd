"""A gate passes only on evidence. OLD is GloVe's first 30,000 rows."""

import json
import pickle
import shutil
import weakref
from pathlib import Path

import numpy as np
import pytest
import tiny_transformers as tiny

import wordturn as wt

pytestmark = pytest.mark.filterwarnings("ignore:.* says little:wordturn.WordturnWarning")

SAMPLE = 40


@pytest.fixture(scope="module")
def models(glove):
    noise = 0.01 * np.random.default_rng(0).normal(size=glove.matrix.shape)
    copies = [f"{word}_copy" for word in glove.words]
    return {
        "old": glove,
        "short": wt.Vectors(glove.words[:1500], glove.matrix[:1500]),
        "copies": wt.Vectors(glove.words + copies, np.vstack([glove.matrix, glove.matrix + noise])),
    }


@pytest.fixture(scope="module")
def files(models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    for name, vectors in models.items():
        wt.save(vectors, folder / f"{name}.wt")
    return {name: folder / f"{name}.wt" for name in models}


@pytest.mark.parametrize("new", ["short", "copies"])
def test_each_is_scored_as_evaluate_would_on_the_questions_that_old_covers(cli, models, files, new):
    run = cli(
        "compare", files["old"], files[new], "--sample", SAMPLE, "--fail-if-worse", "--json", "-"
    )
    assert run.status == 3
    before, after = (
        wt.evaluate(models[name], "google", "offset", sample=SAMPLE).rows[0]
        for name in ("old", new)
    )
    expected = [before["accuracy_at_1"], after["correct_at_1"] / before["covered"]]
    assert [row["google"] for row in json.loads(run.out)["summary"]] == pytest.approx(expected)
    assert f"scores {100 * expected[1]:.1f} against old.wt's {100 * expected[0]:.1f}" in run.err
    lost = before["covered"] - after["covered"]
    assert (f"It lacks a word in {lost:,} of" in run.err) == (new == "short")


@pytest.mark.parametrize("new", ["short", "copies"])
def test_regressions_are_the_gates_though_the_table_is_on_shared_words(models, new):
    two = {"old": models["old"], "new": models[new]}
    results = wt.compare(two, sample=SAMPLE)
    assert results.summary.rows[1]["google mark"] == "best"
    expected = wt.compare(two, sample=SAMPLE, gate=True).regressions
    assert pickle.loads(pickle.dumps(results)).regressions == results.regressions == expected != []


def test_a_better_model_passes(cli, files):
    run = cli("compare", files["copies"], files["old"], "--sample", SAMPLE, "--fail-if-worse")
    assert (run.status, run.err) == (0, "")


def test_a_model_that_covers_nothing_fails(cli, files):
    Path("new.vec").write_text("un 1 0\ndeux 0 1\n")
    run = cli("compare", files["old"], "new.vec", "--fail-if-worse")
    assert run.status == 3
    assert "new.vec (2 words) covers none" in run.err


@pytest.mark.parametrize("new", ["copies", "old"])
def test_two_questions_are_too_few_to_judge(cli, files, new):
    Path("q.txt").write_text("man woman king queen\nparis france rome italy\n")
    run = cli("compare", files["old"], files[new], "-d", "q.txt", "--fail-if-worse")
    assert run.status == 1
    assert "with only 2 questions. That is too few to judge" in run.err


def test_a_large_fall_that_could_be_chance_is_no_pass():
    pairs = [(f"s{n}", f"t{n}") for n in range(12)]
    words = [word for pair in pairs for word in pair]
    old = np.column_stack([np.repeat(np.eye(12), 2, axis=0), [0, 1] * 12])
    new = old.copy()
    new[[3, 7]] *= -1
    questions = {"all": [(*pairs[n], *pairs[n + 1]) for n in range(0, 12, 2)]}
    results = wt.compare({"old": (words, old), "new": (words, new)}, questions)
    assert results.pairwise[0]["p_holm"] > 0.05
    with pytest.raises(wt.CoverageError, match=r"66.7 against old's 100.0.* too few to judge"):
        _ = results.regressions


def test_the_vectors_are_kept_only_until_the_second_search(models):
    words, matrix = models["short"].words, np.array(models["short"].matrix)
    results = wt.compare({"old": models["old"], "new": (words, matrix)}, sample=SAMPLE)
    matrix *= 2
    with pytest.raises(wt.ArgumentError, match="new has changed since it was compared"):
        _ = results.regressions
    matrix /= 2
    kept = weakref.ref(matrix)
    del matrix
    assert results.regressions
    assert kept() is None


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--fail-under 0.45", 3),
        ("--fail-under 0.45 --min-coverage 0.01", 0),
        ("--fail-under 0.45 --min-coverage 0", 0),
    ],
)
def test_a_threshold_needs_half_of_the_questions_covered(cli, files, options, status):
    run = cli("evaluate", files["short"], "-m", "offset", *options.split())
    assert run.status == status
    assert ("must rest on 50% of the questions" in run.err) == bool(status)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return tiny.save("bert", tmp_path_factory.mktemp("bert"))


def test_a_gate_refuses_a_bare_transformer(cli, bert):
    Path("q.txt").write_text("man woman king queen\n")
    for command in (
        ["compare", bert, bert, "--fail-if-worse"],
        ["evaluate", bert, "--fail-under", 0],
        ["evaluate", bert, "--min-coverage", 0.5],
    ):
        run = cli(*command, "-d", "q.txt")
        assert (run.status, run.out) == (1, "")
        assert all(choice in run.err for choice in ("::sentence", "::layer=N", "::table"))
    assert cli("evaluate", f"{bert}::table", "-d", "q.txt", "--fail-under", 0).status == 0
    results = wt.compare([bert, bert], "q.txt")
    assert "the token table of" in results.summary.rows[0]["vectors"]
    with pytest.raises(wt.ArgumentError, match="::table"):
        _ = results.regressions


def test_compare_and_a_monitor_refuse_a_bare_sentence_model(bert, tmp_path):
    folder = shutil.copytree(bert, tmp_path / "sentences")
    modules = [
        {"path": "", "type": "sentence_transformers.models.Transformer"},
        {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
    ]
    (folder / "modules.json").write_text(json.dumps(modules))
    questions = {"all": [("man", "woman", "king", "queen")]}
    with pytest.raises(wt.ArgumentError, match="::sentence"):
        wt.compare([bert, folder], questions)
    with pytest.raises(wt.ArgumentError, match="::sentence"):
        wt.Monitor(questions)(folder)
    assert wt.compare([bert, f"{folder}::table"], questions).rows
    assert wt.Monitor(questions)(f"{folder}::table")

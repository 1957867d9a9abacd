import csv
import json
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

import wordturn as wt

FILES = Path(__file__).parents[2] / "release" / "files"
RATED = [("man", "woman", 8), ("boy", "girl", 7), ("big", "cold", 1), ("old", "fast", 2)]
CHOICES = [{"stem": ["man", "woman"], "choice": [["boy", "old"], ["boy", "girl"]], "answer": 1}]
QUESTIONS = FILES / "questions.txt"


@pytest.fixture(scope="module")
def checkpoints(glove):
    """A model that learns, and then diverges."""
    words, matrix = glove.words[:4000], glove.matrix[:4000]
    noise = np.random.default_rng(0).normal(size=matrix.shape)
    return [(words, matrix + scale * noise) for scale in (0.6, 0.1, 0.3)]


@pytest.fixture(scope="module")
def watched(checkpoints, gensim_data):
    monitor = wt.Monitor(["google", gensim_data / "wordsim353.tsv"], sample=300)
    for step, model in zip((10, 20, np.int64(30)), checkpoints, strict=True):
        monitor(model, step)
    return monitor


@pytest.mark.parametrize(
    "options",
    [
        {"methods": ["rotation", "average", "consensus"], "k": 3, "unknown_wrong": True},
        {"protocol": "gensim", "limit": 3000},
        {"within": "dataset", "case": "exact", "lowercase": True},
        {"candidates": ["paris", "bigger"], "bar": "c", "threads": 1},
    ],
    ids=str,
)
def test_each_step_equals_a_fresh_evaluation(checkpoints, options):
    options = {"methods": "offset", "sample": 25, **options}
    monitor = wt.Monitor("google", **options)
    words, matrix = checkpoints[0]
    # The same array is changed in place, and then the vocabulary is another.
    live, turned = (words, matrix.copy()), (words[::-1], matrix[::-1])
    for step, model in enumerate([live, live, turned], 1):
        with warnings.catch_warnings(action="ignore", category=wt.WordturnWarning):
            logged = monitor(model)
            fresh = wt.evaluate(model, "google", **options).metrics()
        # `evaluate` also runs the baseline of the learned methods.
        assert logged == {key: value for key, value in fresh.items() if "fit" not in key}
        assert monitor.history[-1] == {"step": step, **logged}
        live[1][:] = checkpoints[1][1]
    assert monitor.history[0] | {"step": 2} != monitor.history[1]


def test_every_kind_of_data_is_read_once(tmp_path):
    vectors, ratings, choices = FILES / "first.vec", tmp_path / "r.txt", tmp_path / "m.jsonl"
    ratings.write_text("".join(f"{a} {b} {rating}\n" for a, b, rating in RATED))
    choices.write_text(json.dumps(CHOICES[0]))
    listed = tmp_path / "q.txt"
    listed.write_bytes(QUESTIONS.read_bytes())
    reports = (
        wt.similarity(vectors, ratings),
        wt.choose(vectors, choices),
        wt.evaluate(vectors, listed, "offset"),
    )
    expected = {key: value for report in reports for key, value in report.metrics().items()}
    monitor = wt.Monitor([ratings, choices, listed])
    named = [wt.Monitor([ratings, choices, listed], primary_metric=key) for key in expected]
    for file in (ratings, choices, listed):
        file.unlink()
    assert monitor(vectors) == expected
    assert [one.primary_metric for one in (monitor, *named)] == ["r/spearman", *expected]


def test_the_best_step_is_the_first_highest_of_the_primary_metric(watched, checkpoints):
    assert (watched.primary_metric, watched.best) == ("google/offset/accuracy", 20)
    assert "The best step by google/offset/accuracy is 20." in str(watched)
    monitor = wt.Monitor(RATED)
    words, matrix = checkpoints[0]
    assert "ratings/spearman" not in monitor((words, 0 * matrix))
    assert monitor.best is None
    assert monitor((words, matrix)) == monitor((words, matrix))
    assert monitor.best == 2


@pytest.mark.filterwarnings("ignore:.* says little:wordturn.WordturnWarning")
@pytest.mark.parametrize(
    "metric", ["google/offset/accuracy", "google/offset/syntactic/mrr", "wordsim353/spearman"]
)
def test_steps_are_ranked_on_the_same_questions(glove, gensim_data, metric):
    datasets = ["google", gensim_data / "wordsim353.tsv"]
    monitor = wt.Monitor(datasets, sample=150, primary_metric=metric)
    few, many = (monitor((glove.words[:size], glove.matrix[:size])) for size in (1500, 30_000))
    assert few[metric] > many[metric]
    assert monitor.best == 2
    # The small vocabulary's right answers, over the questions that the large one covers.
    share = few["google/offset/coverage"] / many["google/offset/coverage"]
    expected = [100 * few["google/offset/accuracy"] * share, 100 * many["google/offset/accuracy"]]
    assert monitor.plot().axes[0].lines[0].get_ydata() == pytest.approx(expected)
    assert f" {expected[0]:.1f} " in str(monitor)


def test_a_users_own_learned_method_is_watched(checkpoints):
    from sklearn.linear_model import Ridge

    monitor = wt.Monitor("google", Ridge(), sample=100)
    with warnings.catch_warnings(action="ignore", category=wt.WordturnWarning):
        logged = [monitor(model)["google/Ridge/accuracy"] for model in checkpoints[:2]]
        fresh = wt.evaluate(checkpoints[1], "google", Ridge(), sample=100).accuracy()
        compared = wt.compare(checkpoints[:2], "google", Ridge(), sample=100).summary.rows
    assert logged == [row["google"] for row in compared]
    assert (monitor.primary_metric, monitor.best, logged[1]) == ("google/Ridge/accuracy", 2, fresh)


def test_a_process_that_scores_nothing_in_distributed_training_writes_nothing(
    monkeypatch, tmp_path
):
    monitor = wt.Monitor(QUESTIONS)
    monkeypatch.setenv("RANK", "1")
    monitor.save(tmp_path / "history.csv")
    assert monitor.plot(tmp_path / "curves.png").axes == []
    assert not {"history.csv", "curves.png"} & {file.name for file in tmp_path.iterdir()}
    monkeypatch.setenv("RANK", "0")
    with pytest.raises(wt.ArgumentError, match="scored nothing yet"):
        monitor.save(tmp_path / "history.csv")


def test_curves_are_saved_and_drawn_with_a_fresh_evaluations_intervals(
    watched, checkpoints, tmp_path
):
    fresh = [wt.evaluate(model, "google", "offset", sample=300).rows[0] for model in checkpoints]
    for suffix in ("csv", "json"):
        watched.save(tmp_path / f"curves.{suffix}")
    document = json.loads((tmp_path / "curves.json").read_text())
    lines = list(csv.DictReader((tmp_path / "curves.csv").read_text().splitlines()))
    assert (document["best"], [line["step"] for line in lines]) == (20, ["10", "20", "30"])
    for end in ("", "_low", "_high"):
        wanted = [row[f"accuracy_at_1{end}"] for row in fresh]
        assert [row[f"google/offset/accuracy{end}"] for row in document["rows"]] == wanted
        assert [float(line[f"google/offset/accuracy{end}"]) for line in lines] == wanted
    google, ratings = watched.plot(tmp_path / "curves.svg").axes
    assert google.lines[0].get_ydata() == pytest.approx([100 * r["accuracy_at_1"] for r in fresh])
    band = google.collections[0].get_paths()[0].vertices[:, 1]
    assert band.min() == pytest.approx(100 * fresh[0]["accuracy_at_1_low"])
    assert (ratings.get_xlabel(), ratings.get_ylabel()) == ("step", "Spearman ρ × 100")
    assert (tmp_path / "curves.svg").exists()


def test_a_pickled_monitor_goes_on(watched, checkpoints):
    resumed = pickle.loads(pickle.dumps(watched))
    assert {"step": 20, **resumed(checkpoints[1])} == watched.history[1]
    assert [row["step"] for row in resumed.history] == [10, 20, 30, 31]


def test_each_kind_of_warning_is_given_once(checkpoints):
    words, matrix = checkpoints[0]
    monitor = wt.Monitor("google", sample=50)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for size in (3000, 3000, 4000, 3000):
            monitor((words[:size], matrix[:size] + 10))
    kinds = ["narrow cone", "says little about the whole set"]
    assert len(caught) == len(kinds) == str(monitor).count("Warning: ")
    assert all(kind in str(one.message) for kind, one in zip(kinds, caught, strict=True))


def test_slips_are_refused_before_any_training(tmp_path):
    with pytest.raises(wt.ArgumentError, match="Did you mean 'google/offset/mrr'"):
        wt.Monitor(primary_metric="google/offset/mr")
    with pytest.raises(wt.FileError):
        wt.Monitor(tmp_path / "absent.txt")
    with pytest.raises(wt.ArgumentError, match="for analogies"):
        wt.Monitor(RATED, sample=3)
    monitor = wt.Monitor(QUESTIONS)
    with pytest.raises(wt.ArgumentError, match="scored nothing yet"):
        monitor.plot()
    with pytest.raises(wt.ArgumentError, match="number as the step"):
        monitor(FILES / "first.vec", "one")
    monitor(FILES / "first.vec")
    assert len(monitor.history) == 1


def test_saving_spares_the_data(tmp_path):
    (listed := tmp_path / "q.txt").write_bytes(QUESTIONS.read_bytes())
    monitor = wt.Monitor(listed)
    monitor(FILES / "first.vec")
    with pytest.raises(wt.WordturnError):
        monitor.save(listed)
    assert listed.read_bytes() == QUESTIONS.read_bytes()


def test_a_monitor_imports_no_trainers_library():
    code = "import sys, wordturn; wordturn.Monitor(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"gensim", "sentence_transformers", "torch"} & set(loaded)

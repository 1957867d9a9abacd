import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordturn as wt
from wordturn.report.metrics import flattened

FILES = Path(__file__).parents[1] / "release" / "files"
FIRST, SECOND, QUESTIONS, RATINGS = (
    FILES / name for name in ("first.vec", "second.vec", "questions.txt", "ratings.txt")
)


def test_an_evaluation_has_a_few_scores_for_the_whole_and_each_group(glove):
    results = wt.evaluate(glove, "google", "offset", limit=2000, sample=100)
    metrics, (whole, *categories) = results.metrics(), results.rows
    scores = ["accuracy", "accuracy_at_10", "coverage", "mean_similarity", "mrr"]
    scopes = ["", "semantic/", "syntactic/"]
    assert set(metrics) == {f"google/offset/{scope}{name}" for scope in scopes for name in scores}
    assert metrics["google/offset/accuracy"] == results.accuracy()
    assert metrics["google/offset/mrr"] == whole["mrr"]
    assert metrics["google/offset/semantic/accuracy"] == results.groups[0]["accuracy_at_1"]
    detailed = results.metrics(categories=True)
    assert None in [row["accuracy_at_1"] for row in categories]
    for row in categories:
        assert detailed.get(f"google/offset/{row['category']}/accuracy") == row["accuracy_at_1"]


@pytest.mark.parametrize(
    ("task", "key", "place", "column"),
    [
        (lambda: wt.similarity(FIRST, RATINGS), "ratings/spearman", 0, "spearman"),
        (
            lambda: wt.similarity([FIRST, SECOND], RATINGS),
            "second.vec/ratings/pearson",
            1,
            "pearson",
        ),
        (
            lambda: wt.compare({"old": FIRST, "new": SECOND}, [QUESTIONS, RATINGS]),
            "new/ratings/spearman",
            -1,
            "spearman",
        ),
        (
            lambda: wt.evaluate(FIRST, QUESTIONS, "damped:fraction=0.3", k=3),
            "questions/damped_fraction_0.3/accuracy_at_3",
            0,
            "accuracy_at_3",
        ),
        (lambda: wt.regularity(FIRST, QUESTIONS), "questions/family/pcs", 0, "pcs"),
        (lambda: wt.holdout(FIRST, QUESTIONS), "offset/mean_similarity", 0, "mean_similarity"),
        (lambda: wt.semeval(FIRST, data=FILES / "semeval2012"), "offset/maxdiff", 0, "maxdiff"),
        (
            lambda: wt.align(SECOND, FIRST, FILES / "dictionary.txt"),
            "cosine/precision",
            0,
            "precision_at_1",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::wordturn.WordturnWarning")
def test_every_scoring_task_has_metrics(task, key, place, column):
    report = task()
    assert report.metrics()[key] == report.rows[place][column]
    assert {type(value) for value in report.metrics().values()} == {float}


@pytest.mark.filterwarnings("ignore::wordturn.WordturnWarning")
def test_each_figure_of_the_paper_has_a_key(monkeypatch):
    monkeypatch.setenv("WORDTURN_DATA", str(FILES))
    report = wt.reproduce(FIRST)
    figures = [row["value"] for row in report.rows if row["value"] is not None]
    assert list(report.metrics(categories=True).values()) == figures


@given(st.lists(st.text("a2_/.( )=é\n", min_size=1, max_size=5), unique=True, max_size=12))
def test_any_names_give_distinct_keys_that_mlflow_takes(names):
    metrics = flattened([{"dataset": name, "mrr": place} for place, name in enumerate(names)])
    assert list(metrics.values()) == list(range(len(names)))
    assert all(re.fullmatch(r"[\w-][\w.-]*/mrr", key) for key in metrics)

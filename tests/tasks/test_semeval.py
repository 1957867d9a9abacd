import json

import numpy as np
import pytest

import wordturn as wt
from wordturn.datasets import load_semeval
from wordturn.scoring import semeval as rating


def ratings_in(path):
    lines = [
        line.split(None, 1) for line in path.read_text().splitlines() if line and line[0] != "#"
    ]
    return {tuple(pair.strip('" ').split(":")): float(value) for value, pair in lines}


@pytest.mark.parametrize(
    ("system", "expected"), [("PMI", (0.339, 0.112)), ("Random", (0.312, 0.018))]
)
def test_the_scorer_gives_the_published_baselines(data, system, expected):
    folder, relations = (
        data / "semeval2012-baselines" / system / "Testing",
        load_semeval(None, "test"),
    )
    scores = [
        rating.score_ratings(r, ratings_in(next(folder.glob(f"*-{r.code}.txt")))) for r in relations
    ]
    assert len(scores) == 69
    assert tuple(np.mean(scores, axis=0).round(3)) == expected


def test_gold_ratings_equal_the_official_ones(data):
    for relation in load_semeval(None, "all"):
        official = ratings_in(next(data.glob(f"semeval2012-gold/*/*-{relation.code}.txt")))
        assert rating.gold_ratings(relation) == official


@pytest.mark.parametrize("split", ["all", "test"])
def test_the_methods_match_the_reference(data, glove, split):
    lines = map(
        json.loads, (data.parent / "reference/semeval-glove-50d.jsonl").read_text().splitlines()
    )
    report = wt.semeval(glove, split=split)
    means = [row for row in report.rows if row["category"] is None]
    for line, row in zip([line for line in lines if line["split"] == split], means, strict=True):
        for key in ("method", "maxdiff", "spearman"):
            assert row[key] == pytest.approx(line[key], abs=0.001)
    assert "popular:shy. right:bad" in json.loads(report.to_json())["unused_paradigms"]


@pytest.fixture
def package(tmp_path):
    (tmp_path / "Testing/Phase2Answers").mkdir(parents=True)
    (tmp_path / "subcategories-paradigms.txt").write_text("1, a, KIND, Of:Thing, a:b, lost:b\n")
    four = '"c:d"\t"d:c"\t"c:lost"\t"c:c"'
    (tmp_path / "Testing/Phase2Answers/Phase2Answers-1a.txt").write_text(
        f'# heading\n{four}\t"d:c"\t"c:d"\t"X"\n{four}\t"d:c"\t""\t"X"\n'
    )
    return tmp_path


def test_pairs_that_cannot_be_rated_get_the_mean(package):
    toy = {"a": [1, 0, 0], "b": [1, 1, 0], "c": [1, 0, 0.2], "d": [1, 1, 0.2]}
    for row in wt.semeval(toy, ["offset", "direction", "plane-angle"], data=package).rows:
        assert (row["pairs"], row["covered"], row["maxdiff"]) == (4, 2, 1)
        assert row["spearman"] == pytest.approx(1)


def test_bad_input(package, cli, glove_file):
    with pytest.raises(wt.CoverageError, match="no score"):
        wt.semeval({"uno": [1, 0]}, data=package)
    with pytest.raises(wt.ArgumentError, match="without predicting"):
        wt.semeval({"uno": [1, 0]}, "cosmul", data=package)
    assert "subcategories-paradigms.txt" in cli("semeval", glove_file, "--data", "nowhere").err
    assert "MaxDiff" in cli("semeval", glove_file, "--data", package).out
    next(package.rglob("*-1a.txt")).write_text('"a:b"\t"c:d"\n')
    assert "line 1: expected four" in cli("semeval", glove_file, "--data", package).err

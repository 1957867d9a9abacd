import itertools

import numpy as np
import pytest
import scipy.stats

import wordturn as wt

WORDS = [f"w{row}" for row in range(80)]
MATRIX = np.random.default_rng(0).normal(1, np.arange(1, 7), (80, 6))
TABLE = wt.Vectors(WORDS, MATRIX)
SPANS = {"x": range(10, 22), "y": range(18, 34), "z": range(50, 60)}


def dataset(name, *categories):
    pairs = {c: [(f"w{row}", f"w{row + 1}") for row in SPANS[c][::2]] for c in categories}
    questions = {c: [(*a, *b) for a, b in itertools.permutations(pairs[c], 2)] for c in pairs}
    return wt.Dataset.from_questions(questions, name=name)


FIRST, SECOND = dataset("first", "x", "y"), dataset("second", "z")
OWN = sorted({*SPANS["x"], *SPANS["y"]})


@pytest.mark.parametrize("within", ["dataset", "category"])
@pytest.mark.parametrize("steps", [[], ["standardise"]])
@pytest.mark.parametrize("sample", [None, 2])
def test_ranks_are_those_of_a_brute_force_search(within, steps, sample):
    matrix = scipy.stats.zmap(MATRIX, MATRIX[OWN]) if steps else MATRIX
    units = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    vectors, methods = wt.transform(TABLE, *steps), ["offset", "average"]
    found = wt.evaluate(vectors, [SECOND, FIRST], methods, within=within, k=40, sample=sample)
    rows = [row for row in found.questions.rows if row["dataset"] == "first"]
    assert {row["method"] for row in rows} == {*methods, "average:fraction=fit"}
    for row in rows:
        inputs = [int(row[key][1:]) for key in "abc" if row[key]]
        allowed = set(OWN if within == "dataset" else SPANS[row["category"]]) - set(inputs)
        assert set(row["top"]) == {WORDS[n] for n in allowed}
        if row["method"] == "offset":
            scores = units @ ([-1, 1, 1] @ units[inputs])
            assert row["top"] == [WORDS[n] for n in sorted(allowed, key=lambda n: -scores[n])]
        assert row["rank"] == row["top"].index(row["d"]) + 1


def test_a_sample_of_a_file_keeps_every_candidate(tmp_path):
    (tmp_path / "q.txt").write_text("\n".join(f"w{n} w{n + 1}" for n in range(0, 20, 2)))
    found = wt.evaluate(TABLE, tmp_path / "q.txt", "offset", within="category", sample=1, k=40)
    assert len(found.questions.rows[0]["top"]) == 17


@pytest.mark.parametrize("method", ["cosmul", "lrcos", "consensus"])
def test_every_kind_of_method_keeps_to_the_category(method):
    for row in wt.evaluate(TABLE, FIRST, method, within="category").questions.rows:
        assert row["top"]
        assert {int(word[1:]) for word in row["top"]} <= set(SPANS[row["category"]])


def test_the_scope_is_in_the_signature_and_the_report():
    for within in ("dataset", "category"):
        for found in (
            wt.evaluate(TABLE, FIRST, within=within),
            wt.compare([TABLE, wt.transform(TABLE, "int8")], FIRST, within=within),
        ):
            assert f"|within:{within}" in found.signature
            assert f"the {within}'s own words" in " ".join(str(found).split())


def test_a_clusters_workers_keep_to_the_category(tmp_path):
    from distributed import Client

    wt.save(TABLE, tmp_path / "v.wt")
    call = f"{tmp_path / 'v.wt'}::centre", [FIRST, SECOND], "offset"
    with Client(processes=False, n_workers=1, dashboard_address=None) as client:
        there = wt.evaluate(*call, within="category", client=client)
    assert there.questions.rows == wt.evaluate(*call, within="category").questions.rows


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"within": "file"}, "dataset or category"),
        ({"within": "dataset", "candidates": WORDS}, "not both"),
        ({"within": "dataset", "limit": 5}, "covers none"),
    ],
)
def test_a_slip_is_explained(options, message):
    with pytest.raises(wt.WordturnError, match=message):
        wt.evaluate(wt.transform(TABLE, "centre"), FIRST, **options)

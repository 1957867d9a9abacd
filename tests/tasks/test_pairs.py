"""`pairs`, against a plain search in float64 and on real vectors."""

import json
import pickle

import numpy as np
import pytest
from plain_consensus import plain_pairs, planted

import wordturn as wt


def found(report):
    return [(row["source"], row["target"]) for row in report.rows]


@pytest.mark.parametrize("seed", range(4))
def test_equals_a_plain_search(seed):
    vectors = planted(seed, others=20)
    units = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    a, b = vectors.words.index("s0"), vectors.words.index("t0")
    rest = [row for row in range(len(vectors)) if row not in (a, b)]
    expected, _, _ = plain_pairs(units.astype(float), a, b, rest, rest)
    report = wt.pairs(vectors, "s0", "t0", k=1000)
    assert found(report) == [(vectors.words[s], vectors.words[t]) for _, s, t in expected]
    assert [row["score"] for row in report.rows] == pytest.approx(
        [score for score, _, _ in expected], abs=1e-5
    )
    assert set(found(report)[:11]) == {(f"s{n}", f"t{n}") for n in range(1, 12)}


def test_finds_the_usual_pairs_in_glove(glove_file):
    report = wt.pairs(glove_file, "man", "woman")
    assert {("boy", "girl"), ("king", "queen")} <= set(found(report))
    assert pickle.loads(pickle.dumps(report)).rows == report.rows


def test_the_reverse_example_gives_the_reverse_pairs():
    forward, back = wt.pairs(planted(0), "s0", "t0"), wt.pairs(planted(0), "t0", "s0", threads=1)
    assert found(back) == [(target, source) for source, target in found(forward)]


def test_case_variants_are_neither_found_nor_repeated():
    vectors = planted(0)
    spelling = {"s1": "S0", "t1": "T0", "s2": "S3", "t2": "T3", "s5": "S4", "t5": "T4"}
    renamed = wt.Vectors([spelling.get(word, word) for word in vectors.words], vectors.matrix)
    best = found(wt.pairs(renamed, "s0", "t0", k=8))
    assert set(best) == {(f"s{n}", f"t{n}") for n in (3, 4, *range(6, 12))}


def test_rows_without_a_direction_or_with_one_vector_make_no_pair():
    toy = {"a": [2, 0, 0], "b": [2, 1, 0], "zero": [0, 0, 0], "x": [1, 0, 1], "twin": [2, 0, 2]}
    report = wt.pairs(toy, "a", "b")
    assert report.rows == []
    assert "No other pair" in str(report)
    assert wt.pairs({"a": [1, 0], "b": [0, 1]}, "a", "b").rows == []
    with pytest.raises(wt.UndefinedError, match="point the same way"):
        wt.pairs(toy, "x", "twin")
    with pytest.raises(wt.UndefinedError, match="zero or not finite"):
        wt.pairs(toy, "a", "zero")


def test_candidates_and_composed_words():
    report = wt.pairs(planted(0), "s0 s1", "t0 t1", compose=True, candidates=["s4", "t4"])
    assert found(report) == [("s4", "t4")]
    assert "only 1 pair" in str(report)


def test_command(cli):
    wt.save(planted(0), "v.bin")
    rows = json.loads(cli("pairs", "v.bin", "s0", "t0", "-k", 3, "--json", "-").out)["rows"]
    assert rows == wt.pairs("v.bin", "s0", "t0", 3).rows
    assert [list(row) for row in rows] == [["source", "target", "score"]] * 3
    assert "Pairs like s0 : t0" in cli("pairs", "v.bin", "s0", "t0").out
    run = cli("pairs", "v.bin", "s0", "nowhere")
    assert (run.status, run.out) == (1, "")
    assert "nowhere" in run.err

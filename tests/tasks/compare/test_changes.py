"""What later vectors broke, and the gate on each kind of dataset."""

import csv
import json
import pickle
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

import wordturn as wt

PAIRS = 30
WORDS = [f"{side}{n}" for side in "st" for n in range(PAIRS)]
ASKED = [(f"s{i}", f"t{i}", f"s{j}", f"t{j}") for i, j in permutations(range(PAIRS), 2)]
RNG = np.random.default_rng(0)
SOURCES = RNG.normal(size=(PAIRS, 20))
GOOD = np.vstack([SOURCES, SOURCES + RNG.normal(size=20)])
OLD, NEW, POOR = (GOOD + noise * RNG.normal(size=GOOD.shape) for noise in (0.45, 0.45, 1.5))
RATED = [
    (WORDS[i], WORDS[j], GOOD[i] @ GOOD[j])
    for i, j in RNG.permutation(60 * 4).reshape(-1, 2) % 60
    if i != j
]
CHOICES = [
    {"stem": [a, b], "choice": [[c, d], [d, c], [c, f"t{(int(c[1:]) + 1) % PAIRS}"]], "answer": 0}
    for a, b, c, d in ASKED[::4]
]


def answers(matrix):
    """Each question's answer and the rank of the right one, by brute force."""
    unit = dict(zip(WORDS, matrix / np.linalg.norm(matrix, axis=1, keepdims=True), strict=True))
    found = {}
    for a, b, c, d in ASKED:
        scores = np.array(list(unit.values())) @ (unit[b] - unit[a] + unit[c])
        ranked = [WORDS[row] for row in np.argsort(-scores) if WORDS[row] not in (a, b, c)]
        found[a, b, c, d] = ranked[0], ranked.index(d) + 1
    return found


def compare(*matrices, datasets=None, **options):
    systems = dict(zip(["old", "new", "newer"], ((WORDS, m) for m in matrices), strict=False))
    return wt.compare(systems, datasets or {"all": ASKED}, **options)


@pytest.fixture
def files(cli):
    for name, matrix in {"old": OLD, "new": NEW, "poor": POOR}.items():
        wt.save((WORDS, matrix), f"{name}.vec")
    Path("q.txt").write_text("".join(f"{' '.join(one)}\n" for one in ASKED))
    Path("m.jsonl").write_text("\n".join(map(json.dumps, CHOICES)))
    Path("r.txt").write_text("".join(f"{a} {b} {rating}\n" for a, b, rating in RATED))


def test_the_changes_are_those_of_a_brute_force_comparison():
    old, new = answers(OLD), answers(NEW)
    expected = {
        (*one, "broken" if old[one][1] == 1 else "fixed", *old[one], *new[one])
        for one in ASKED
        if (old[one][1] == 1) != (new[one][1] == 1)
    }
    changes = pickle.loads(pickle.dumps(compare(OLD, NEW).changes))
    keys = [*"abcd", "change", "old_answer", "old_rank", "new_answer", "new_rank"]
    assert sorted(tuple(row[key] for key in keys) for row in changes.rows) == sorted(expected)
    assert {one[4] for one in expected} == {"broken", "fixed"}
    for row in changes.pairs:
        pair = tuple(row["pair"].split(" : "))
        kinds = [one[4] for one in expected if pair in (one[:2], one[2:4])]
        assert (row["broken"], row["fixed"]) == (kinds.count("broken"), kinds.count("fixed"))
    losses = [row["broken"] - row["fixed"] for row in changes.pairs]
    assert losses == sorted(losses, reverse=True)
    assert [row["pair"] in str(changes) for row in changes.pairs[:4]] == [True] * 3 + [False]


def test_a_spoiled_word_is_blamed_and_its_partners_are_not():
    spoiled = GOOD.copy()
    spoiled[WORDS.index("t7")] *= -1
    changes = compare(GOOD, spoiled).changes
    assert [row["pair"] for row in changes.pairs] == ["s7 : t7"]
    assert len(changes.rows) == changes.pairs[0]["broken"] >= PAIRS - 1


def test_each_later_set_and_method_is_held_against_the_first():
    results = compare(OLD, NEW, POOR, methods=["offset", "average"])
    right = {(r["vectors"], r["method"]): r["correct_at_1"] for r in results.rows}
    for (name, method), count in right.items():
        own = [r for r in results.changes.rows if (r["vectors"], r["method"]) == (name, method)]
        assert sum(1 if r["change"] == "fixed" else -1 for r in own) == count - right["old", method]
    assert {row["a"] for row in results.changes.rows if row["method"] == "average"} == {None}


def picks(matrix):
    """Each multiple-choice question's pair whose offset is most like the stem's."""
    unit = dict(zip(WORDS, matrix / np.linalg.norm(matrix, axis=1, keepdims=True), strict=True))

    def offset(pair):
        return (step := unit[pair[1]] - unit[pair[0]]) / np.linalg.norm(step)

    return [max(q["choice"], key=lambda pair: offset(pair) @ offset(q["stem"])) for q in CHOICES]


def test_multiple_choice_is_compared_by_direction_beside_other_kinds(tmp_path):
    results = compare(OLD, POOR, datasets=[RATED, CHOICES, {"all": ASKED}])
    assert list(results.summary.rows[0])[1::3] == ["questions", "questions (2)", "ratings"]
    old, new = picks(OLD), picks(POOR)
    right = np.array(
        [[p == q["choice"][0] for p, q in zip(own, CHOICES, strict=True)] for own in (old, new)]
    )
    rows = [row for row in results.rows if row["method"] == "direction"]
    assert [row["accuracy"] for row in rows] == pytest.approx(right.mean(axis=1))
    assert results.accuracy(dataset="questions (2)", vectors="new") == rows[1]["accuracy"]
    test = results.pairwise[1]
    assert test["difference"] == pytest.approx(right[1].mean() - right[0].mean())
    assert rows[1]["accuracy_difference_low"] == test["difference_low"] < test["difference"]
    changed = [row for row in results.changes.rows if row["method"] == "direction"]
    assert sorted(
        (row["old_answer"], row["new_answer"], row["change"]) for row in changed
    ) == sorted(
        (" : ".join(old[n]), " : ".join(new[n]), "broken" if right[0, n] else "fixed")
        for n in np.flatnonzero(right[0] != right[1])
    )
    assert "multiple-choice accuracy of direction" in results.to_html()
    assert results.plot().axes[1].get_xlabel() == "accuracy (%)"


def test_named_methods_answer_multiple_choice_on_the_questions_that_all_cover():
    systems = {"old": (WORDS, OLD), "new": (WORDS[1:], POOR[1:])}
    shared = [q for q in CHOICES if "s0" not in (q["stem"][0], q["choice"][0][0])]
    rows = wt.compare(systems, CHOICES, ["offset", "plane-angle"]).rows
    alone = wt.choose(systems["old"], shared, ["offset", "plane-angle"]).rows
    for key in ("method", "covered", "accuracy"):
        assert [row[key] for row in rows[::2]] == [row[key] for row in alone]
    assert [row["own_covered"] for row in rows[:2]] == [len(CHOICES), len(shared)]


def test_the_command_writes_the_changes_and_prints_the_counts(cli, files):
    run = cli("compare", "old.vec", "new.vec", "-d", "q.txt", "-d", "r.txt", "--changes", "c.csv")
    assert (run.status, run.err) == (0, "Wrote c.csv\n")
    rows = list(csv.DictReader(Path("c.csv").read_text().splitlines()))
    broken = sum(row["change"] == "broken" for row in rows)
    counts = f"broke {broken} questions that old.vec had right, and fixed {len(rows) - broken}."
    assert counts in " ".join(run.out.split())
    assert rows[0]["pair"] in run.out


def test_no_change_gives_a_header_and_says_so(cli, files):
    run = cli("compare", "old.vec", "old.vec", "-d", "q.txt", "--changes", "c.csv")
    assert "broke 0 questions" in run.out
    assert Path("c.csv").read_text().startswith("vectors,dataset,method,category,change,")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-d r.txt --changes c.csv", "--changes"),
        ("-d q.txt --changes c.xls", "End the name in"),
        ("-d q.txt --changes q.txt", "q.txt"),
        ("-d q.txt --changes c.csv --save c.csv", "two outputs"),
    ],
)
def test_a_file_that_cannot_be_written_is_refused_first(cli, files, arguments, cause):
    run = cli("compare", "old.vec", "absent.vec", *arguments.split())
    assert run.status in (1, 2)
    assert cause in run.err


def test_a_lost_word_breaks_its_questions():
    old = answers(OLD)
    changes = wt.compare({"old": (WORDS, OLD), "new": (WORDS[1:], OLD[1:])}, {"all": ASKED}).changes
    broken = [row for row in changes.rows if row["change"] == "broken"]
    expected = [one for one in ASKED if "s0" in one and old[one][1] == 1]
    assert sorted(tuple(row[key] for key in "abcd") for row in broken) == sorted(expected) != []
    assert {(row["pair"], row["new_answer"], row["new_rank"]) for row in broken} == {
        ("s0 : t0", None, None)
    }


@pytest.mark.parametrize("dataset", ["q.txt", "r.txt", "m.jsonl"])
@pytest.mark.parametrize(
    ("old", "new", "status"), [("old", "poor", 3), ("poor", "old", 0), ("old", "new", 0)]
)
def test_the_gate_fails_a_real_loss_after_writing_the_results(
    cli, files, dataset, old, new, status
):
    run = cli(
        "compare", f"{old}.vec", f"{new}.vec", "-d", dataset, "--fail-if-worse", "--json", "-"
    )
    assert run.status == status
    assert run.err.startswith(f"Failed: On {dataset[0]}, poor.vec scores") == bool(status)
    assert (json.loads(run.out)["summary"][1][f"{dataset[0]} mark"] == "worse") == bool(status)


@pytest.mark.parametrize(
    "dataset", [{"all": ASKED}, RATED, CHOICES], ids=["asked", "rated", "chosen"]
)
def test_a_model_that_has_diverged_or_lost_words_fails(dataset):
    for ruined in (0, np.nan):
        assert len(compare(OLD, OLD * ruined, datasets=dataset).regressions) == 1
    kept = [row for row in range(2 * PAIRS) if row % PAIRS < 23]
    fewer = [WORDS[row] for row in kept], OLD[kept]
    (loss,) = wt.compare({"old": (WORDS, OLD), "new": fewer}, dataset).regressions
    assert "It lacks a word in" in loss
    assert wt.compare({"old": fewer, "new": (WORDS, OLD)}, dataset).regressions == []

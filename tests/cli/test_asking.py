"""`solve`, `nearest` and `plot` as commands: telling the vectors from the words."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import wordturn as wt

TOY = {
    "man": [1, 0, 0],
    "woman": [1, 1, 0],
    "king": [1, 0, 1],
    "queen": [1, 1, 1],
    "boy": [1, 0, -1],
    "girl": [1, 1, -1],
    "u.s.": [0, 1, 2],
}


@pytest.fixture
def ask(cli, monkeypatch):
    wt.save(TOY, "default.vec")
    wt.save(TOY, "mine.vec")
    monkeypatch.setattr("wordturn.cli.arguments.DEFAULT_VECTORS", "default.vec")
    return lambda line, *more: cli(*line.split(), *more)


def rows(run):
    assert run.status == 0, run.err
    return json.loads(run.out)["rows"]


@pytest.mark.parametrize(
    "line",
    [
        "solve {} man woman king",
        "solve {} u.s. woman king",
        "solve {} king --pair man woman",
        "solve {} man woman king --pair boy girl",
        "nearest {} king",
        "nearest {} king - man + woman",
        "plot {} man woman king -o f.svg -m offset",
        "plot {} man woman king queen -o f.svg -m offset",
    ],
)
@pytest.mark.parametrize("vectors", ["", "mine.vec"])
def test_vectors_are_optional(ask, line, vectors):
    run = ask(line.format(vectors))
    assert run.status == 0, run.err
    assert ("No vectors given" in run.err) == (not vectors)
    assert "queen" in (run.out or Path("f.svg").read_text("utf-8"))


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("solve mine.vec man woman", 2, "a word is missing"),
        ("solve hf:owner/model man woman", 2, "a word is missing"),
        ("nearest mine.vec", 2, "a word is missing"),
        ("solve man woman", 2, "got 2 arguments"),
        ("solve mine.vec king --pair man", 2, "--pair"),
        ("solve mien man woman king", 1, "no file or model 'mien'"),
        ("nearest mien king", 1, "no file or model 'mien'"),
        ("plot mien.vec man woman king -o f.svg", 1, "Did you mean 'mine.vec'"),
        ("plot models/mine man woman king -o f.svg", 1, "Error: There is no file"),
        ("plot glove-6b-50 man woman king -o f.svg", 1, "Did you mean 'glove-6b-50d'"),
        ("plot boy man woman king -o f.svg -m offset", 0, "'boy', so it is taken as the first"),
    ],
)
def test_a_name_of_vectors_is_never_a_word_in_silence(ask, line, status, message):
    run = ask(line)
    assert run.status == status
    assert message in run.err


def test_a_file_named_like_a_word(ask):
    Path("man").write_bytes(Path("mine.vec").read_bytes())
    assert "taken as a word" in ask("solve man woman king").err
    assert ask("plot man boy girl king -o f.svg -m offset").err == "Wrote f.svg\n"


def test_pairs_in_any_place(ask):
    expected = wt.solve(TOY, [("man", "woman"), ("boy", "girl")], "king", method="procrustes")
    for line in (
        "mine.vec king --pair man woman --pair boy girl",
        "--pair man woman mine.vec --pair=boy girl king",
        "mine.vec man woman king --pair boy girl",
    ):
        found = rows(ask(f"solve {line} -m procrustes --json -"))
        assert [(row["word"], pytest.approx(row["score"])) for row in found] == expected


def test_nearest_gives_the_rows_of_solve(ask):
    solved = rows(ask("solve mine.vec man woman king -m offset --json -"))
    assert rows(ask("nearest mine.vec --json -", "king - man + woman")) == [
        row | {"score": pytest.approx(row["score"])} for row in solved
    ]


def test_the_flags_reach_the_search(ask):
    wt.save(TOY | {"King": [1, 0.1, 1]}, "cased.vec")
    Path("few.txt").write_text("girl\nqueen\n")

    def words(line, *more):
        return [row["word"] for row in rows(ask(f"{line} --json -", *more))]

    assert words("solve cased.vec man woman king -m only-c -k 1") == ["queen"]
    assert words("solve cased.vec man woman king -m only-c -k 1 --no-skip-variants") == ["King"]
    assert words("solve cased.vec man woman king -m offset --candidates few.txt") == [
        "queen",
        "girl",
    ]
    assert words("nearest cased.vec king -k 2 --keep-inputs --exclude queen") == ["king", "King"]
    assert words("nearest cased.vec king -k 1 --skip-variants") == ["queen"]
    assert words("nearest mine.vec --compose --candidates few.txt -k 1", "boy girl") == ["girl"]
    assert "also an input" in ask("nearest mine.vec king --candidates few.txt --save few.txt").err


@pytest.mark.parametrize("line", ["solve man woman king", "nearest king-man+woman"])
def test_one_query_compiles_nothing(glove_file, line):
    name, *words = line.split()
    command = [sys.executable, "-X", "importtime", "-m", "wordturn", name, glove_file, *words]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "queen" in run.stdout
    assert "numpy" in run.stderr
    assert "numba" not in run.stderr

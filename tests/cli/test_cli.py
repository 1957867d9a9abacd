import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import samples
import typer.main

import wordturn as wt
from wordturn.cli import app

COMMANDS = list(typer.main.get_command(app).commands)
ROW_KEYS = {
    "dataset",
    "category",
    "method",
    "questions",
    "covered",
    "mean_similarity",
    "mean_gain",
    "win_rate",
    "correct_at_1",
    "correct_at_10",
    "mrr",
}


@pytest.fixture
def toy(cli):
    Path("v.bin").write_bytes(samples.binary())
    Path("q.txt").write_text(": family\nman woman king queen\n: lost\nno such words here\n")
    return cli


def test_help_imports_nothing_heavy():
    script = (
        "import sys, wordturn.cli\n"
        "try: wordturn.cli.main(['--help'])\n"
        "except SystemExit: print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "wordturn.cli" in modules
    assert not {"numba", "scipy", "matplotlib", "pandas", "requests", "sklearn", "gensim"} & set(
        modules
    )


def test_help_groups_the_commands_and_starts_with_the_main_three(cli):
    first_group, *others = cli("--help").out.split("Start here:\n")[1].split("\n\n")
    assert re.findall(r"(?m)^  (\w+)", first_group) == ["solve", "evaluate", "fill"]
    listed = re.findall(r"(?m)^  (\w+)", "\n".join([first_group, *others]))
    assert sorted(listed) == sorted(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(cli, name):
    run = cli(name, "--help")
    assert run.status == 0
    assert max(map(len, run.out.splitlines())) <= 80
    assert not re.search(r"\[\[|\{|None", run.out.splitlines()[0])


def test_json_on_standard_output_is_all_that_goes_there(toy):
    run = toy("evaluate", "v.bin", "-d", "q.txt", "-m", "offset", "-m", "cosmul", "--json", "-")
    document = json.loads(run.out)
    assert (document["format"], run.err) == (1, "")
    assert "v.bin[8x5]" in document["signature"]
    rows = {(row["category"], row["method"]): row for row in document["rows"]}
    assert len(rows) == 6
    assert all(row.keys() >= ROW_KEYS for row in rows.values())
    assert rows[None, "cosmul"]["mean_gain"] is None
    assert rows["lost", "offset"]["accuracy_at_1"] is None


def test_nothing_covered_is_never_shown_as_zero(toy):
    lines = [
        line
        for line in toy("evaluate", "v.bin", "-d", "q.txt", "--details").out.splitlines()
        if line.startswith("lost")
    ]
    *rates, errors = lines
    assert rates
    assert all(set(line.split()[2:]) == {"-"} for line in rates)
    assert errors.split() == ["lost", "0/1", "0", "0", "0", "0"]


def test_tables_fit_80_columns(cli, glove_file):
    Path("q.txt").write_text(
        f": {'long' * 30}\nman woman king queen\n: 東京\nboy girl son daughter\n"
    )
    methods = [
        "-m",
        "paper",
        "-m",
        "controls",
        "-m",
        "three-point:fraction=0.12345",
        "-m",
        "average",
    ]
    for arguments in (
        ["evaluate", glove_file, "-d", "google", "-d", "q.txt", *methods, "-k", 100, "--raw"],
        ["evaluate", glove_file, "-d", "q.txt", *methods, "-k", 100, "--raw", "--details"],
        ["compare", glove_file, glove_file, "--limit", 20_000],
        ["solve", glove_file, "national", "international", "communications", *methods[:-2]],
        ["expand", glove_file, "google", "--holdout"],
        ["info", glove_file],
    ):
        run = cli(*arguments)
        assert (run.status, run.err) == (0, "")
        assert 40 < max(map(len, run.out.splitlines())) <= 80


def test_k_adds_a_column(toy):
    for arguments in (["evaluate", "v.bin"], ["compare", "v.bin", "v.bin", "--details"]):
        assert "top-3" in toy(*arguments, "-d", "q.txt", "-k", 3).out


def test_solve_shows_methods_side_by_side(cli, glove_file):
    assert cli("solve", glove_file, "man", "woman", "king", "-k", 1).out.count("queen") == 4
    run = cli("solve", glove_file, "man", "woman", "king", "-k", 2, "-m", "cosmul", "--json", "-")
    rows = [(row["word"], row["score"]) for row in json.loads(run.out)["rows"]]
    assert rows == wt.solve(glove_file, "man", "woman", "king", "cosmul", 2)


def test_each_rule_is_an_option(toy):
    def rules(*options):
        run = toy("evaluate", "v.bin", "-d", "q.txt", "--json", "-", *options)
        return json.loads(run.out)["signature"].split("rules:")[1]

    by_hand = ["--case", "upper", "--accept-variants", "--skip-variants", "--limit", 300_000]
    assert rules(*by_hand, "--like-gensim") == rules("--protocol", "gensim")
    by_hand = ["--bar", "none", "--bar-top1", "cb", "--no-skip-variants"]
    assert rules(*by_hand) == rules("--protocol", "pitis2016")
    assert "positive-only" not in rules("--protocol", "word2vec", "--no-positive-only")
    assert "unknown-wrong" in rules("--unknown-wrong")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate v.bim", "no file or model 'v.bim'. Did you mean 'v.bin'"),
        ("evaluate q.txt", "no vector format"),
        ("evaluate v.bin -d v.bin", "not a text file"),
        ("evaluate v.bin -d gogle", "Did you mean 'google'"),
        ("evaluate v.bin -m turn", "no method 'turn'"),
        ("evaluate v.bin --protocol strict", "no protocol 'strict'"),
        ("evaluate v.bin --bar d", "letters abc"),
        ("evaluate v.bin --limit 3", "covers none of the 19,544"),
        ("evaluate hf:not//valid", "no model name"),
        ("evaluate v.bin -d q.txt --json nowhere/r.json", "no folder nowhere"),
        ("evaluate v.bin -d q.txt --save r.xlsx", "End the name in"),
        ("evaluate v.bin -d q.txt --save r.csv --questions ./r.csv", "two outputs"),
        ("evaluate v.bin -d q.txt --json q.txt", "also an input"),
        ("evaluate v.bin -d q.txt --html v.bin", "also an input"),
        ("solve v.bin man womna king", "Did you mean 'woman'"),
        ("convert v.bin ./v.bin", "also an input"),
        ("convert v.bin out.kv", "does not write .kv"),
        ("expand v.bin q.txt -o q.txt", "also an input"),
        ("expand v.bin q.txt -o out.vec", "No analogy is of use"),
        ("align v.bin v.bin --dictionary q.txt -o out.vec", "expected two columns of words"),
        ("plot v.bin man woman king -o out.jpg", ".png, .svg or .pdf"),
        ("plot v.bin man woman king -m cosmul -o out.png", "without predicting"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(toy, arguments, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = toy(*arguments.split())
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert run.err.startswith("Error: ")
    assert message in run.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "arguments",
    ["evaluate --limit 0", "solve v.bin man", "compare v.bin", "expand v.bin q.txt", "rotate"],
)
def test_wrong_usage_exits_with_2(toy, arguments):
    assert toy(*arguments.split()).status == 2


def test_a_word_list_beside_the_input_is_an_input_too(cli):
    Path("m.npy").write_bytes(samples.npy())
    Path("words.txt").write_bytes(samples.text(samples.WORDS))
    assert "also an input" in cli("convert", "m.npy", "words.txt").err
    assert "also an input" in cli("info", "m.npy", "--json", "words.txt").err


def test_info_and_convert(cli):
    Path("v.txt").write_text("King 1 0\nking 0 0\nnew york 3 4\nKing 1 1\n")
    run = cli("info", "v.txt", "--json", "-")
    (row,) = json.loads(run.out)["rows"]
    expected = {
        "format": "GloVe text",
        "words": 3,
        "duplicates": 1,
        "zero_vectors": 1,
        "case_variants": 1,
        "greatest_norm": 5,
    }
    assert {key: row[key] for key in expected} == expected
    assert run.err.startswith("Warning: v.txt: 1 duplicate")
    assert "--underscores" in cli("convert", "v.txt", "out.bin").err
    assert cli("convert", "v.txt", "out.dat", "--to", "binary", "--underscores").status == 0
    assert wt.info("out.dat").rows[0]["format"] == "word2vec binary"
    assert wt.load("out.dat").words == ["King", "king", "new_york"]


def test_progress_shows_on_a_terminal(command, glove_file):
    pty = pytest.importorskip("pty", exc_type=ImportError)
    watcher, terminal = pty.openpty()
    arguments = [*command, "evaluate", glove_file, "--json", "-"]
    with subprocess.Popen(
        arguments, stdout=subprocess.DEVNULL, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # How Linux reports the end of a terminal's output.
            while chunk := os.read(watcher, 65536):
                shown += chunk
    os.close(watcher)
    assert b"Preparing the scan" in shown
    assert b"Scanning the vocabulary" in shown


def test_piped_output_is_utf8_whatever_the_code_page(command, tmp_path):
    (tmp_path / "v.txt").write_text("国王 1 0\n女王 1 1\n", "utf-8")
    run = subprocess.run(
        [*command, "nearest", tmp_path / "v.txt", "国王"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert "女王" in run.stdout.decode()
    assert "─" in run.stdout.decode()

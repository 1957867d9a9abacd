import json
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def evaluate(cli, glove_file):
    """With offset, 2 of the 3 covered questions are right, and 1 of the 4 is not covered."""
    lines = ["man woman king queen", "he she his her", "man woman king car", "man woman king qzqz"]
    Path("q.txt").write_text("\n".join([": all", *lines]))
    return lambda *options: cli("evaluate", glove_file, "-d", "q.txt", *options)


@pytest.mark.parametrize("methods", [[], ["-m", "paper", "-m", "controls"]])
def test_the_first_screen_is_short_and_has_an_example_and_a_conclusion(cli, glove_file, methods):
    run = cli("evaluate", glove_file, *methods)
    assert len(run.out.splitlines()) <= 36
    assert run.out.count("95% interval") == 1
    text = " ".join(run.out.split())
    assert "'he' (a) is to 'she' (b) as 'his' (c) is to what? The right word (d) is 'her'" in text
    assert "offset is right most often, on 49.7% of the 14,877 covered questions." in text
    assert "gram8-plural" not in text


def test_details_and_saved_text_have_every_table(evaluate):
    details = evaluate("--details").out
    assert "kinds of error" in details
    assert evaluate("--save", "all.txt").out != details
    assert Path("all.txt").read_text("utf-8") == details


def test_a_page_brings_the_controls_unless_methods_are_named(evaluate):
    def rows(*options):
        return json.loads(evaluate(*options, "--json", "-").out)["rows"]

    plain, paged = rows(), rows("--html", "page.html")
    assert [row for row in paged if row in plain] == plain
    assert "only-c" in {row["method"] for row in paged}
    assert "only-c" in Path("page.html").read_text("utf-8")
    assert {row["method"] for row in rows("--html", "page.html", "-m", "offset")} == {"offset"}


def test_errors_only(evaluate):
    assert evaluate("--errors-only").status == 2
    evaluate("-m", "offset", "--errors-only", "--questions", "wrong.json")
    assert [row["d"] for row in json.loads(Path("wrong.json").read_text())["rows"]] == ["car"]


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--fail-under 0.66", 0),
        ("--fail-under 0.67", 3),
        ("--fail-under 0.66 --unknown-wrong", 3),
        ("--fail-under 0.66 -m add-opposite -m offset", 3),
        ("--min-coverage 0.75", 0),
        ("--min-coverage 0.76", 3),
    ],
)
def test_thresholds_set_the_status_after_the_results_are_written(evaluate, options, status):
    run = evaluate(*options.split(), "--json", "result.json")
    assert (run.status, run.err.startswith("Failed: ")) == (status, status == 3)
    assert json.loads(Path("result.json").read_text())["rows"]


def test_thresholds_are_fractions_and_no_coverage_is_too_little(evaluate):
    assert evaluate("--fail-under", 66).status == 2
    assert evaluate("--min-coverage", 0.1, "--limit", 5).status == 3


def test_samples_and_skipped_lines_are_shown(cli):
    Path("v.txt").write_text("a 1 0\nb 1 1\nbad 1\nc 0 1\nd 1 2\ne 2 1\n")
    Path("q.txt").write_text(": all\na b c d\nb a d c\na b c\na b c e\n")
    run = cli("evaluate", "v.txt", "-d", "q.txt", "--skip-bad-lines", "--sample", 2)
    text = " ".join(run.out.split())
    assert "5 words × 2; 1 bad line skipped" in text
    assert "2 of 2 covered (100.0%); from a sample of 2 of 3 questions; 1 bad line skipped" in text


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("arguments", [["datasets"], ["datasets", "--json", "-"], ["--help"]])
def test_a_full_standard_output_gets_one_message(command, arguments):
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*command, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert "No space left on device" in run.stderr

"""Users' words stay text in every medium, and the page works in a browser."""

import csv
import html
import json
import os
import re
import shutil
import subprocess
from itertools import permutations

import numpy as np
import pytest
from markdown_it import MarkdownIt

import wordturn as wt
from wordturn.report import latex

HOSTILE = [
    "<script>",
    "</s>",
    "=1+1",
    "a_b%",
    "$x$",
    "a|b",
    "[bold]",
    "</script>",
    "*x*",
    "\\n&amp;",
    "#{^~}",
    "--",
]


def program(name):
    path = shutil.which(name)
    if path is None and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    return path or name


@pytest.fixture(scope="module")
def vectors():
    return wt.Vectors(HOSTILE, np.random.default_rng(0).normal(size=(12, 4)), name="<b>[red]_&")


@pytest.fixture(scope="module")
def results(vectors):
    questions = {
        word: list(permutations(np.roll(HOSTILE, n)[:4].tolist()))[:5]
        for n, word in enumerate(HOSTILE)
    }
    questions["=1+1"].append(("<img src=x>", "a|b", "$x$", "--"))
    return wt.evaluate(vectors, questions, ["offset", "rotation", "only-c", "average"])


def cells_of(page):
    return {html.unescape(cell) for cell in re.findall(r"<td[^>]*>([^<]*)</td>", page)}


def test_terminal(results):
    for word in HOSTILE:
        assert f"\n{word} " in results.to_text()


def test_control_characters_cannot_steer_a_terminal():
    toy = {word: [1, n] for n, word in enumerate(["a", "b", "c", "\x1b[2J\n\u202e"])}
    shown = str(wt.evaluate(toy, {"\x1b]0;x\x07": [tuple(toy)], "b": [tuple(toy)]}).questions)
    assert r"\x1b[2J\n\u202e" in shown
    assert "\x1b" not in shown


def test_markdown_and_notebook(results):
    renderer = MarkdownIt("commonmark").enable("table")
    for report in (results, results.questions):
        assert cells_of(renderer.render(report.to_markdown())) >= set(HOSTILE)
    assert "&lt;b&gt;[red]_&amp;" in results._repr_html_()
    assert cells_of(results.questions._repr_html_()) >= set(HOSTILE[:4])
    assert results.questions._repr_html_().count("<tr>") == 21


def test_csv_json_lines_and_pandas(results, tmp_path):
    for name in ("q.csv", "q.jsonl"):
        results.questions.save(tmp_path / name)
    with (tmp_path / "q.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert {row["category"] for row in rows} == {
        f"'{w}" if w in ("=1+1", "--") else w for w in HOSTILE
    }
    assert json.loads(rows[0]["top"]) == results.questions.rows[0]["top"]
    lines = [json.loads(line) for line in (tmp_path / "q.jsonl").read_text().splitlines()]
    assert lines == [
        row | {"format": 1, "signature": results.signature} for row in results.questions.rows
    ]
    assert len(rows) == len(lines) == len(results.questions.to_pandas())
    assert results.to_pandas()["covered"].tolist() == [row["covered"] for row in results.rows]


def test_latex_compiles_and_shows_the_words(results, vectors, glove_file, tmp_path):
    reports = [
        results,
        results.questions,
        wt.compare([glove_file, glove_file], limit=3000),
        wt.info(vectors),
    ]
    for number, report in enumerate(reports):
        report.save(tmp_path / f"{number}.tex")
    body = "".join(rf"\input{{{number}}}\clearpage" for number in range(len(reports)))
    (tmp_path / "main.tex").write_text(
        rf"\documentclass{{article}}{latex.PREAMBLE}\begin{{document}}{body}\end{{document}}"
    )
    subprocess.run(
        [program("pdflatex"), "-halt-on-error", "main"],
        cwd=tmp_path,
        check=True,
        stdin=subprocess.DEVNULL,
    )
    shown = subprocess.check_output([program("pdftotext"), tmp_path / "main.pdf", "-"], text=True)
    for word in ("<script>", "</s>", "=1+1", "b%", "$x$", "a|b", "[bold]", "--"):
        assert word in shown

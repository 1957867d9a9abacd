"""Tables fit an article's page, whatever is in them."""

import os
import re
import shutil
import string
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wordturn as wt
from wordturn.report import latex
from wordturn.report.table import Best, Column, Layout, Table, label

FILES = Path(__file__).parents[1] / "release" / "files"

pytestmark = pytest.mark.skipif(
    not (shutil.which("pdflatex") or os.environ.get("CI")), reason="pdflatex is not installed"
)


def typeset(folder, parts, size="10pt"):
    body = "\n\\clearpage\n".join(parts)
    preamble = rf"\documentclass[{size}]{{article}}{latex.PREAMBLE}"
    (folder / "main.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "main"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1000:]
    assert re.findall(r".*(?:Overfull|too large).*", run.stdout) == []


def written(table):
    return latex.tables(Layout((), [table]), [], "")


def random_table(rng):
    alphabet = rng.choice(["WM@m", "0123456789", string.ascii_letters + "_-  ", string.punctuation])

    def words(most):
        return "".join(rng.choice(list(alphabet), rng.integers(1, most)))

    keys, longest = int(rng.integers(1, 4)), rng.choice([6, 20, 70])
    groups = [words(longest) for _ in range(rng.integers(1, 5))]
    columns = [label(words(12)) for _ in range(keys)]
    columns += [Column(words(14), group) for group in groups for _ in range(rng.integers(1, 7))]
    numbers = ["-0.123", "100.0%", "[-10.5, +20.5]", "<0.001", Best("100.0"), "19544/19544"]
    rows = [
        [numbers[rng.integers(6)] if column.numeric else words(longest) for column in columns]
        for _ in range(rng.choice([2, 50]))
    ]
    return Table(words(120), columns, rows, words(300), keys)


@pytest.mark.parametrize("points", [10, 11, 12])
def test_any_table_of_one_page_fits(tmp_path, points):
    rng = np.random.default_rng(points)
    typeset(tmp_path, [written(random_table(rng)) for _ in range(6)], f"{points}pt")


def test_a_long_table_goes_on_with_its_headings_and_loses_no_cell(tmp_path):
    columns = [label("category"), *(Column(f"method{n}", "top-1") for n in range(9))]
    rows = [
        [f"Capital_of_a_country_or_of_a_state_{row}", *(f"{row}.{n}%" for n in range(9))]
        for row in range(120)
    ]
    typeset(tmp_path, [written(Table("Scores", columns, rows))], "11pt")
    shown = subprocess.check_output(["pdftotext", tmp_path / "main.pdf", "-"], text=True)
    assert {cell for row in rows for cell in row[1:]} <= set(shown.split())
    sheets = shown.split("\f")[:-1]
    assert len(sheets) > 2
    assert all("category" in sheet for sheet in sheets)


def test_every_task_fits(tmp_path, glove_file, gensim_data, monkeypatch):
    monkeypatch.setenv("WORDTURN_DATA", str(FILES))
    name = "sentence-transformers_paraphrase-multilingual-MiniLM-L12-v2"
    first, second, questions = (FILES / f for f in ("first.vec", "second.vec", "questions.txt"))
    google = wt.evaluate(glove_file, methods=["paper", "average"], sample=5, k=100, raw=True)
    systems = {name: glove_file, name.upper(): glove_file}
    reports = [
        google,
        wt.evaluate(first, questions, "offset").questions,
        wt.compare(systems, ["google", gensim_data / "wordsim353.tsv"], sample=5),
        wt.semeval(first),
        wt.reproduce(first),
        wt.expand(first, questions),
        wt.holdout(first, questions),
        wt.align(second, first, FILES / "dictionary.txt"),
        wt.regularity(first, questions),
        wt.similarity(systems, gensim_data / "wordsim353.tsv"),
        wt.info(first),
        wt.list_datasets(),
    ]
    typeset(tmp_path, [report.to_latex() for report in reports])


def test_every_table_has_a_label_of_its_own():
    pairs = [("a", "b"), ("c", "d")]
    vectors = list("abcd"), np.eye(4)
    for names in (["x"], ["首都", "家族"]):
        datasets = [replace(wt.load_dataset({"one": pairs, "two": pairs}), name=n) for n in names]
        text = wt.evaluate(vectors, datasets).to_latex()
        labels = re.findall(r"\\label\{tab:([\w-]+)\}", text, re.ASCII)
        assert len(set(labels)) == text.count(r"\caption") - text.count("continued") > 3


def test_straight_quotes_stay_straight(tmp_path):
    words = ["don't", '"quoted"', "''", "`", "6'2\""]
    typeset(tmp_path, [written(Table("t", [label("word")], [[word] for word in words]))])
    shown = subprocess.check_output(["pdftotext", tmp_path / "main.pdf", "-"], text=True)
    assert set(words) <= set(shown.split())


def test_a_warning_in_any_script_is_printed_and_many_tables_are_placed(tmp_path):
    table = Table("t", [label("word")], [["row"]] * 30)
    typeset(tmp_path, [latex.tables(Layout((), [table] * 70), ["It lacks 北 and König."], "")])
    shown = subprocess.check_output(["pdftotext", tmp_path / "main.pdf", "-"], text=True)
    assert "It lacks <U+5317> and K" in shown

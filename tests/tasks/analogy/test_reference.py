"""Figures computed elsewhere: by brute force in float64, by gensim, and in the paper."""

import json
from itertools import groupby

import numpy as np
import pytest
from gensim.models import KeyedVectors

import wordturn as wt
from wordturn.datasets.catalogue import DATA

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def test_every_reference_line(data, glove, hub):
    lines = [json.loads(line) for line in (data.parent / "reference/analogies.jsonl").open()]
    systems = {
        "glove-6b-50d": (glove, None),
        "glove-6b-50d, first 30000": (glove, 30_000),
        f"hf:{MINILM}": (hub(MINILM), None),
    }

    def setting(line):
        return line["vectors"], line["dataset"], line["protocol"]

    assert len(lines) > 30
    for (name, dataset, protocol), group in groupby(sorted(lines, key=setting), setting):
        expected, (vectors, limit) = list(group), systems[name]
        results = wt.evaluate(
            vectors, dataset, [line["method"] for line in expected], protocol=protocol, limit=limit
        )
        for line, row in zip(expected, results.rows, strict=False):
            for key in line.keys() - {"vectors", "protocol"}:
                allowed = 2 if key.startswith("correct") else 1e-5
                assert row[key] == pytest.approx(line[key], abs=allowed), (line, key)


@pytest.mark.parametrize(
    ("file", "category", "questions", "rotation", "midpoint"),
    [
        ("capitals", "capital-common-countries", 506, (0.023, 0.617), (0.022, 0.838)),
        ("questions", "gram1-adjective-to-adverb", 992, (0.067, 0.850), (0.019, 0.761)),
        ("questions", "gram3-comparative", 1332, (-0.007, 0.400), (0.006, 0.625)),
        ("questions", "gram7-past-tense", 1560, (0.063, 0.872), (0.044, 0.941)),
    ],
)
def test_table_3(data, file, category, questions, rotation, midpoint):
    results = wt.evaluate(data / f"google-news-{file}.bin", methods=["rotation", "midpoint"])
    rows = [row for row in results.rows if row["category"] == category]
    assert [row["covered"] for row in rows] == [questions] * 2
    gains = [(round(row["mean_gain"], 3), round(row["win_rate"], 3)) for row in rows]
    assert gains == [rotation, midpoint]


def test_the_default_command(cli, hub):
    assert len(hub(MINILM)) == 23_695
    run = cli("evaluate", "--json", "-")
    assert MINILM in run.err
    assert "data:google#" in run.out
    rows = json.loads(run.out)["rows"][:4]
    assert [row["covered"] for row in rows] == [12_154] * 4
    assert [round(row["accuracy_at_1"], 3) for row in rows[:3]] == [0.755, 0.578, 0.693]


@pytest.mark.parametrize("model", ["glove", "google-bert/bert-base-cased"])
def test_gensims_answers_question_by_question(model, glove, hub, tmp_path):
    vectors = glove if model == "glove" else hub(model)
    keyed = KeyedVectors(vectors.dimensions)
    keyed.add_vectors(vectors.words[:30_000], np.array(vectors.matrix[:30_000]))
    lines = (DATA / "questions-words.txt").read_text().splitlines()
    sample = tmp_path / "sample.txt"
    sample.write_text(
        "\n".join(line for n, line in enumerate(lines) if line[0] == ":" or n % 7 == 0)
    )
    theirs = keyed.evaluate_word_analogies(sample)[1][-1]
    rows = wt.evaluate(keyed, sample, "offset", protocol="gensim").questions.rows
    for verdict, key in ((True, "correct"), (False, "incorrect")):
        ours = [tuple(row[x].upper() for x in "abcd") for row in rows if row["correct"] is verdict]
        assert len(ours) > 100
        assert ours == theirs[key]


@pytest.mark.parametrize(
    ("model", "words", "questions"),
    [
        ("google-bert/bert-base-cased", 22_413, 10_344),
        ("openai-community/gpt2", 33_100, 10_885),
        ("google-t5/t5-small", 22_000, 5_225),
    ],
)
def test_real_token_tables(hub, model, words, questions):
    vectors = hub(model)
    assert len(vectors) == pytest.approx(words, rel=0.01)
    assert wt.evaluate(vectors, methods="offset", case="exact").rows[0]["covered"] == questions


def test_gpt2s_table_does_not_answer_with_an_input_in_another_case(hub, data):
    vectors = hub("openai-community/gpt2")
    assert wt.solve(vectors, "Brazil", "real", "Bulgaria")[0].word.lower() != "real"
    assert round(wt.evaluate(vectors, "msr", "offset").accuracy(), 3) == 0.872


def test_reproduce_puts_the_paper_beside_ours(data, cli):
    run = cli("reproduce", data / "google-news-capitals.bin", "--json", "out.json")
    assert run.status == 0
    for statement in ("not the paper's vectors", "Coverage differs", "msr dataset is left out"):
        assert statement in " ".join(run.out.split())
    with open("out.json") as file:  # noqa: PTH123
        cells = [r for r in json.load(file)["rows"] if r["table"] == "3"]
    assert len(cells) == 14 * 4
    for cell in cells:
        if cell["category"] == "capital-common-countries":
            assert round(cell["value"], 3) == cell["paper"]
        assert (cell["value"] is None) == (cell["covered"] == 0)


def test_reproduce_has_every_table(data, glove_file):
    report = wt.reproduce(glove_file)
    cells = {
        (r["table"], r["dataset"], r["category"], r["method"], r["measure"]): r for r in report.rows
    }
    assert {key[0] for key in cells} == {"1", "2", "3", "4", "semeval"}
    direct = wt.evaluate(
        glove_file, "msr", ["midpoint"], baseline="rotation", protocol="pitis2016"
    ).rows[0]
    assert cells["2", "msr", None, "midpoint", "win_rate"]["value"] == direct["win_rate"]
    top = cells["4", "msr", None, "midpoint", "accuracy_at_10"]
    assert (top["value"], top["paper"]) == (direct["accuracy_at_10"], 0.479)
    assert max(map(len, str(report).splitlines())) <= 80

import csv
import gc
import itertools
import json
import pickle
import re
import shutil
import weakref
from pathlib import Path

import numpy as np
import pytest
import tiny_transformers as tiny
from numpy.testing import assert_allclose

import wordturn as wt
from wordturn.encoders import encodings, transformer
from wordturn.tasks.layers import sweep

PAIRS = [("man", "woman"), ("king", "queen"), ("boy", "girl"), ("new", "york")]
PLURALS = [(word, f"{word}s") for word in tiny.WORDS[:-1]]
QUESTIONS = {
    name: [(*one, *other) for one, other in itertools.permutations(pairs, 2)]
    for name, pairs in {"table": PAIRS, "composed": PLURALS}.items()
}
LAYERS = range(tiny.DEPTH + 1)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return tiny.save("bert", tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="module")
def result(bert):
    return wt.layers(bert, QUESTIONS, ["offset", "rotation"], questions=True)


@pytest.fixture
def questions_file(tmp_path):
    lines = [[f": {name}", *map(" ".join, listed)] for name, listed in QUESTIONS.items()]
    (tmp_path / "toy.txt").write_text("\n".join(itertools.chain(*lines)))
    return tmp_path / "toy.txt"


def test_predictions_are_those_of_a_brute_force_search(bert, result):
    words = [*tiny.WORDS, *(plural for _, plural in PLURALS)]
    states = tiny.hidden_states(bert, words, 1, 1)
    states /= np.linalg.norm(states, axis=2, keepdims=True)
    rows = [row for row in result.questions.rows if row["method"] == "offset"]
    assert len(rows) == len(LAYERS) * sum(map(len, QUESTIONS.values()))
    for row in rows:
        units, inputs = states[row["layer"]], [words.index(row[key]) for key in "abc"]
        scores = units @ ([-1, 1, 1] @ units[inputs])
        scores[inputs] = -np.inf
        assert row["prediction"] == words[scores.argmax()]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"methods": ["cosmul", "damped"], "baseline": "damped", "k": 3, "raw": True},
        {"protocol": "unrestricted", "limit": 3},
        {"candidates": ["kingly", "a"]},
    ],
)
def test_rows_are_evaluates_with_a_layer(bert, options):
    found = wt.layers(bert, QUESTIONS, **options)
    assert found.rows == [
        {"layer": layer, **row}
        for layer in LAYERS
        for row in wt.evaluate(f"{bert}::layer={layer}", QUESTIONS, **options).rows
    ]


@pytest.mark.parametrize("keep", [True, False])
def test_each_word_is_encoded_once_and_one_matrix_is_open_at_a_time(bert, cache, monkeypatch, keep):
    encoded, opened, most = [], [], []
    encode, load = transformer.Encoder._encode, np.load

    def recording(self, words):
        encoded.extend(words)
        return encode(self, words)

    def watching(*arguments, **options):
        matrix = load(*arguments, **options)
        if matrix.shape == (len(tiny.WORDS), tiny.WIDTH):
            opened.append(weakref.ref(matrix))
            most.append(sum(reference() is not None for reference in opened))
        return matrix

    monkeypatch.setattr(transformer.Encoder, "_encode", recording)
    monkeypatch.setattr(encodings.np, "load", watching)
    gc.disable()  # A matrix in a reference cycle would be freed only by chance.
    try:
        wt.layers(bert, QUESTIONS, "offset", cache=keep)
    finally:
        gc.enable()
    assert sorted(encoded) == sorted([*tiny.WORDS, *(plural for _, plural in PLURALS)])
    assert most == [1] * len(LAYERS)
    encoded.clear()
    wt.evaluate(f"{bert}::layer=1", QUESTIONS, "offset")
    assert bool(encoded) != keep


def test_a_warning_about_the_words_comes_once(bert):
    with pytest.warns(wt.WordturnWarning) as caught:
        wt.layers(bert, QUESTIONS, "offset", candidates=iter(["kingly", "北京"]))
    assert ["北京" in str(warning.message) for warning in caught] == [True]


def test_a_warning_about_the_answers_comes_once(bert):
    # The tokenizer lowers the case, so King has the vector of king.
    questions = {"q": [("man", "woman", "king", "queen"), ("man", "woman", "King", "Queen")]}
    with pytest.warns(wt.WordturnWarning) as caught:
        wt.layers(bert, questions, "rotation", case="exact")
    assert sum("exact copies" in str(warning.message) for warning in caught) == 1
    assert all("::layer=0" in str(warning.message) for warning in caught)


def test_words_that_the_model_cannot_read_are_listed(bert):
    found = wt.layers(bert, {"q": [*QUESTIONS["table"], ("man", "woman", "北", "king")]}, "offset")
    assert [(row["word"], row["questions"]) for row in found.missing_words] == [("北", 1)]
    with pytest.raises(wt.ArgumentError, match="questions=True"):
        _ = found.questions


class MeanOffset:
    def fit(self, sources, targets):
        self.step = (targets - sources).mean(axis=0)

    def predict(self, sources):
        return sources + self.step


def test_learned_methods_meet_their_baseline_and_count_their_own_questions(bert):
    found = wt.layers(bert, QUESTIONS, ["offset", MeanOffset(), "average"])
    pairs, questions = len(PAIRS + PLURALS), sum(map(len, QUESTIONS.values()))
    for line in found.summary.rows:
        assert line["questions MeanOffset"] == line["questions average"]
        assert line["questions MeanOffset covered"] == pairs
        assert line["questions offset covered"] == questions
    learned = ["MeanOffset", "average", "average:fraction=fit"]
    assert [(row["layer"], row["against"], row["method"]) for row in found.pairwise] == [
        (layer, *two) for layer in LAYERS for two in itertools.combinations(learned, 2)
    ]
    assert "one question a word pair, so not comparable" in " ".join(str(found).split())
    alone = wt.layers(bert, QUESTIONS, MeanOffset())
    for text in (str(alone), alone.to_text(), alone.to_html(), alone.summary.to_latex()):
        assert re.search(rf"\b{pairs} of {pairs} covered|covered & {pairs}\b", text)
        assert not re.search(rf"\b{questions} (of|questions)", text)


@pytest.fixture(scope="module")
def fading():
    """Layers whose relations fade with depth, in place of a model's."""
    rng = np.random.default_rng(0)
    words = [f"{side}{n}" for side in "st" for n in range(25)]
    sources = rng.normal(size=(25, 20))
    clean = np.vstack([sources, sources + rng.normal(size=20)])
    states = [clean + noise * rng.normal(size=clean.shape) for noise in (0.52, 0.5, 1.2)]
    asked = [(f"s{i}", f"t{i}", f"s{j}", f"t{j}") for i, j in itertools.permutations(range(25), 2)]
    with pytest.MonkeyPatch.context() as patch:
        layers = [wt.Vectors(words, matrix) for matrix in states]
        patch.setattr(sweep, "every_layer", lambda *_: iter(layers))
        return wt.layers("hf:some/model", {"all": asked}, ["offset", "add-opposite"])


def test_methods_are_tested_against_each_other_in_each_layer(fading):
    for test, line in zip(fading.pairwise, fading.summary.rows, strict=True):
        lead = line["questions add-opposite"] - line["questions offset"]
        assert (test["layer"], test["difference"]) == (line["layer"], pytest.approx(lead))
        assert test["p"] <= test["p_holm"] < 0.05
        assert line["questions add-opposite among methods"] == "worse"
    assert fading.summary.to_markdown().count("%†") == 3


def test_the_page_opens_with_the_best_layer_and_the_chart_marks_it(fading):
    offset = fading.best[0]
    (best,) = offset["layers"]
    assert offset["tied"] == [0, 1]
    page = " ".join(fading.to_html().split())
    answer = page.index(f"best in layer {best}, where offset gets {offset['score']:.1%} of 600")
    assert answer < min(page.index("<table"), page.index("<img"))
    assert f"The lead over layer {1 - best} could be chance." in page
    _, star, dot, *_ = fading.plot().axes[0].lines
    assert (star.get_marker(), list(star.get_xdata())) == ("*", [best])
    assert (dot.get_label(), list(dot.get_xdata())) == ("tied with the best", [1 - best])


def test_the_signature_follows_the_weights(bert, result, tmp_path):
    copy = shutil.copytree(bert, tmp_path / bert.name)
    assert wt.layers(copy, QUESTIONS, "offset").signature == result.signature
    tiny.save("bert", copy, seed=1)
    assert wt.layers(copy, QUESTIONS, "offset").signature != result.signature


def test_the_figure_shows_each_methods_accuracy(result):
    (axes,) = pickle.loads(pickle.dumps(result)).plot().axes
    curves = [line for line in axes.lines if line.get_linestyle() != "None"]
    for line, method in zip(curves, ["offset", "rotation"], strict=True):
        rows = [row for row in result.rows if (row["method"], row["category"]) == (method, None)]
        assert_allclose(line.get_ydata(), [100 * row["accuracy_at_1"] for row in rows])


def test_the_command_writes_every_output(bert, questions_file, cli):
    outputs = ["--plot", "a.svg", "--html", "a.html", "--save", "a.tex", "--questions", "a.csv"]
    options = ["-m", "cosmul", "--sample", 5, "--device", "cpu", "--json", "a.json"]
    run = cli("layers", bert, "-d", questions_file, *options, *outputs)
    assert run.status == 0, run.err
    rows = [row for row in json.loads(Path("a.json").read_text())["rows"] if not row["category"]]
    assert [(row["layer"], row["method"], row["covered"]) for row in rows] == [
        (layer, "cosmul", 10) for layer in LAYERS
    ]
    lines = [line.split() for line in run.out.splitlines()]
    assert all([str(row["layer"]), f"{row['accuracy_at_1']:.1%}"] in lines for row in rows)
    with Path("a.csv").open(encoding="utf-8-sig") as file:
        listed = [row["layer"] for row in csv.DictReader(file)]
    assert listed == [str(layer) for layer in LAYERS for _ in range(10)]
    for name in ("a.svg", "a.html", "a.tex"):
        assert "cosmul" in Path(name).read_text("utf-8")


def test_names_stay_text_in_the_page(bert, tmp_path):
    folder = shutil.copytree(bert, tmp_path / "<b>model")
    wt.layers(folder, {"<i>": QUESTIONS["table"], "b": QUESTIONS["table"]}).save(
        tmp_path / "a.html"
    )
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "&lt;b&gt;model" in page
    assert "&lt;i&gt;" in page
    assert "<b>model" not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hf:some/model::layer=2"], "give it hf:some/model alone"),
        (["glove-6b-50d"], "only a transformer has layers"),
        (["hf:some/model", "--plot", "a.gif"], "End the name in .png"),
        (["hf:some/model", "-m", "ofset"], "offset"),
    ],
)
def test_a_slip_shows_before_any_download(cli, arguments, message):
    run = cli("layers", *arguments)
    assert run.status == 1
    assert message in run.err


def test_a_model_in_memory_is_refused():
    with pytest.raises(wt.ArgumentError, match="save_pretrained"):
        wt.layers({"king": [1, 0]})


def test_a_clusters_workers_scan_the_encodings(bert, result):
    from distributed import Client

    with Client(processes=False, n_workers=1, dashboard_address=None) as client:
        found = wt.layers(bert, QUESTIONS, ["offset", "rotation"], client=client)
    assert found.rows == result.rows

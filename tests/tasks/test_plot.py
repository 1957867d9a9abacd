"""The figures: readable, honest about what they leave out, and with words as text."""

import os
import pickle
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import wordturn as wt


def captions(figure):
    return "\n".join(text.get_text() for text in figure.texts)


def marker(axes, shape, size):
    (line,) = [x for x in axes.lines if (x.get_marker(), x.get_markersize()) == (shape, size)]
    return line.get_xydata()[0]


@pytest.mark.parametrize(
    "words",
    [
        "man woman king queen",
        "france paris italy rome",
        "monday tuesday wednesday thursday",
        "man man king king",
        "communications telecommunications national international",
        "good better bad",
    ],
)
@pytest.mark.parametrize("circle", [False, True])
def test_no_two_texts_in_a_figure_overlap(glove_file, words, circle):
    figure = wt.plot(glove_file, *words.split(), circle=circle)
    texts = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
    boxes = [text.get_window_extent() for text in texts]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)


def test_a_figure_says_how_much_of_d_it_lacks():
    toy = {
        "a": [1, 0, 0, 0],
        "b": [1, 1, 0, 0],
        "c": [1, 0, 1, 0],
        "d": [1, 1, 1, 1],
        "anti": [-1, 0, 0, 0],
    }
    assert "25% of d lies outside" in wt.plot(toy, *"abcd").texts[-1].get_text()
    assert sum("undefined" in text.get_text() for text in wt.plot(toy, "a", "anti", "c").texts) == 2


def test_figures_in_three_formats(tmp_path):
    vectors = ["$x$", "<script>", "a_b%", "#{^~}"], np.random.default_rng(0).normal(size=(4, 4))
    for suffix, start in {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml"}.items():
        wt.plot(vectors, "$x$", "<script>", "a_b%", "#{^~}", path=tmp_path / f"f.{suffix}")
        assert (tmp_path / f"f.{suffix}").read_bytes().startswith(start)
    assert (
        "$x$ : <script> :: a_b% : #{^~}"
        in ElementTree.parse(tmp_path / "f.svg").getroot().itertext()
    )


def test_the_answer_is_drawn_and_a_nearer_barred_input_is_named(glove_file):
    figure = wt.plot(glove_file, "man", "doctor", "woman", methods="offset")
    assert "nurse (answer)" in [text.get_text() for text in figure.axes[0].texts]
    assert "answer: nurse (0.840)" in captions(figure)
    assert "doctor is nearer (0.905)" in captions(figure)
    figure = wt.plot(glove_file, "man", "doctor", "woman", methods="offset", bar="none")
    assert "answer: doctor (0.905)" in captions(figure)
    assert "barred" not in captions(figure)


@pytest.mark.parametrize("words", ["man woman king queen", "france paris italy", "big bigger cold"])
def test_the_circle_draws_each_prediction_at_its_true_angle_from_the_star(glove_file, words):
    methods, (a, b, c, *d) = ["offset", "rotation", "damped"], words.split()
    figure = wt.plot(glove_file, a, b, c, *d, methods=methods, circle=True)
    drawn = [np.arccos(marker(axes, "o", 8) @ marker(axes, "*", 13)) for axes in figure.axes]
    true = [np.arccos(wt.solve(glove_file, a, b, c, method)[0].score) for method in methods]
    assert np.divide(drawn, true) == pytest.approx(drawn[0] / true[0])


def test_composing_and_candidates(glove_file):
    few = {"compose": True, "candidates": ["old queen", "table"], "methods": "offset"}
    assert "answer: old queen" in captions(wt.plot(glove_file, "man", "woman", "old king", **few))


def test_a_figure_gives_a_notebook_its_picture_and_pickles():
    figure = wt.plot({"a": [1, 0], "b": [1, 1], "c": [2, 1]}, *"abc", methods="offset")
    assert pickle.loads(pickle.dumps(figure))._repr_png_().startswith(b"\x89PNG")


def test_a_font_that_is_installed_after_the_advice_is_found(tmp_path):
    from fontTools.ttLib import TTFont
    from matplotlib import font_manager

    rare = "\U0010fffd"
    script = f"from wordturn.report.figures import font_families; print(font_families({rare!a}))"
    folders = {"MPLCONFIGDIR": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}

    def draw():
        command = [sys.executable, "-c", script]
        return subprocess.run(command, env=os.environ | folders, capture_output=True, text=True)

    assert "Install one" in draw().stderr
    font = TTFont(font_manager.findfont("DejaVu Sans Mono"))
    for table in font["cmap"].tables:
        if table.format == 12:
            table.cmap[ord(rare)] = "A"
    for name in font["name"].names:
        name.string = name.toUnicode().replace("DejaVu", "Latecomer")
    (tmp_path / "fonts").mkdir()
    font.save(tmp_path / "fonts" / "late.ttf")
    run = draw()
    assert ("Latecomer" in run.stdout, "Install one" in run.stderr) == (True, False)

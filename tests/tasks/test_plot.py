"""The figures: readable, honest about what they leave out, and with words as text."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import wordturn as wt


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

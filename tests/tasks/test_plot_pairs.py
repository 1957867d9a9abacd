"""The picture of a relation, from `Relation.plot` and `plot --pairs`."""

from itertools import combinations, permutations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.text import Text
from scipy.spatial.distance import cosine

import wordturn as wt

CAPITALS = [("france", "paris"), ("italy", "rome"), ("japan", "tokyo"), ("poland", "warsaw")]


def texts_in(path):
    return [text.text for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_the_figures_are_those_of_the_arrows_that_are_drawn(glove_file):
    vectors = wt.load(glove_file)
    figure = wt.Relation(vectors, CAPITALS).plot(shuffled=True)
    drawn = []
    for left, right in np.reshape(figure.axes[:4], (2, 2)):
        word_at = {text.xy: text.get_text() for text in left.texts if text.get_text()}
        arrows = np.round([(one.xyann, one.xy) for one in left.texts if not one.get_text()], 9)
        pairs = [(word_at[*start], word_at[*end]) for start, end in arrows]
        assert [text.get_text() for text in right.get_yticklabels()] == list(map(" → ".join, pairs))
        ends = np.array([[vectors[word] for word in pair] for pair in pairs], float)
        offsets = np.diff(ends / np.linalg.norm(ends, axis=2, keepdims=True), axis=1)[:, 0]
        lost = 1 - np.sum(np.diff(arrows, axis=1) ** 2) / np.sum(offsets**2)
        assert f"\n{lost:.0%} of their squared length is hidden" in left.get_title()
        cosines = [1 - cosine(*two) for two in permutations(offsets, 2)]
        assert right.collections[0].get_array().compressed().tolist() == pytest.approx(cosines)
        assert right.get_title().endswith(f"Mean {np.mean(cosines):.2f}")
        assert left.get_aspect() == 1
        drawn.append(pairs)
    assert drawn[0] == CAPITALS
    assert not set(drawn[1]) & set(CAPITALS)


def test_labels_keep_apart_and_stay_text_however_the_words_crowd(tmp_path):
    sources = ["$x$", "<script>", "a_b%", *(f"Bundeskanzlerkandidat{n}" for n in range(57))]
    matrix = np.random.default_rng(0).normal(size=(61, 5)) * np.array([[3]] + [[0.3]] * 60) + 0.3
    relation = wt.Relation(([*sources, "one"], matrix), [(word, "one") for word in sources])
    figure = relation.plot(tmp_path / "a.svg")
    figure.draw_without_rendering()
    boxes = [Text.get_window_extent(text) for text in figure.axes[0].texts if text.get_text()]
    assert len(boxes) == 51
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    shown = texts_in(tmp_path / "a.svg")
    assert {*sources[:3], sources[-1]} <= set(shown)
    assert "50 of 60 pairs" in " ".join(shown)


@pytest.mark.parametrize(
    ("pairs", "message"), [([("a", "b")], "two pairs"), ([("a", "b"), ("b", "a")], "cancel out")]
)
def test_pairs_with_no_direction_are_refused(pairs, message):
    with pytest.raises(wt.WordturnError, match=message):
        wt.Relation({"a": [1, 0], "b": [0, 1]}, pairs).plot()


def test_the_command_draws_a_file_and_names_what_it_leaves_out(cli, glove_file):
    Path("p.csv").write_text("France,Paris\nWakanda,Birnin\nItaly,Rooma/Rome\n")
    run = cli("plot", glove_file, "--pairs", "p.csv", "--shuffled", "-o", "a.svg")
    assert "2 of the 3 pairs can be drawn. glove.bin lacks 'Wakanda'" in " ".join(run.err.split())
    assert {"france → paris", "italy → rome", "italy → paris"} <= set(texts_in("a.svg"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--pairs", "google"], "categories with --category NAME: 'capital-common-countries'"),
        (["--pairs", "google", "--category", "famly"], "Did you mean 'family'?"),
        (["--pairs", "google", "--category", "family", "--limit", 9], "Too few of the 23 pairs"),
        (["--pairs", "google", "--bar", "none"], "answers no question"),
        (["--pairs", "google", "man"], "answers no question"),
        (["man", "woman", "king", "--shuffled"], "need --pairs"),
    ],
)
def test_the_command_says_what_is_wrong(cli, glove_file, arguments, message):
    run = cli("plot", glove_file, *arguments, "-o", "a.png")
    assert run.status
    assert message in " ".join(run.err.split())
    assert not Path("a.png").exists()

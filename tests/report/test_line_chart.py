from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

from wordturn.report import figures, line_chart
from wordturn.report.line_chart import Panel


def rows(*values):
    ends = {"accuracy_at_1": 0, "accuracy_at_1_low": -0.1, "accuracy_at_1_high": 0.05}
    return [{key: value and value + end for key, end in ends.items()} for value in values]


def test_lines_and_bands_stand_at_the_rows_values():
    lines = {"offset": rows(0.2, 0.6, 0.4), "rotation": rows(0.3, None, 0.5)}
    (axes,) = line_chart.draw([Panel("google", "abc", lines)], "layer").axes
    assert_allclose([line.get_ydata() for line in axes.lines], [[20, 60, 40], [30, np.nan, 50]])
    corners = {tuple(point) for point in axes.collections[0].get_paths()[0].vertices.round(6)}
    assert corners == {(0, 10), (1, 50), (2, 30), (0, 25), (1, 65), (2, 45)}
    assert [label.get_text() for label in axes.get_xticklabels()] == ["a", "b", "c"]


def test_a_line_keeps_its_look_in_every_panel():
    names = [str(number) for number in range(12)]
    panels = [Panel("", "0", {name: rows(0.5) for name in order}) for order in (names, names[::-1])]
    first, second = (
        [(line.get_color(), line.get_marker()) for line in axes.lines]
        for axes in line_chart.draw(panels, "layer").axes
    )
    assert first == second[::-1]
    assert len(set(first)) == len(names)


def test_names_stay_text(tmp_path):
    names = [r"$\nonsense$", "_hidden", "<b>&"]
    panels = [Panel(r"$\title$", ["$1^$", "two\n"], {name: rows(0.5, 0.6) for name in names})]
    figures.save(line_chart.draw(panels, "step"), tmp_path / "chart.svg")
    shown = {
        text.strip() for text in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()
    }
    assert shown >= {*names, r"$\title$", "$1^$", r"two\n"}


def test_lines_that_coincide_all_show():
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.colors import to_rgb

    lines = {name: [{"ocs": 0.2}, {"ocs": 0.6}, {"ocs": 0.4}] for name in "abcd"}
    figure = line_chart.draw([Panel("", "012", lines, "ocs")], "layer")
    figure.legends.clear()
    (canvas := FigureCanvasAgg(figure)).draw()
    pixels = np.asarray(canvas.buffer_rgba())[..., :3] / 255
    for line in figure.axes[0].lines:
        assert (np.abs(pixels - to_rgb(line.get_color())).max(axis=2) < 0.1).sum() > 50


def test_panels_of_one_score_can_share_a_scale():
    def panel(key, *values):
        return line_chart.Panel("", ["0", "1"], {"x": [{key: value} for value in values]}, key)

    panels = [panel("pcs", 0.1, 0.2), panel("pcs", 0.7, None), panel("ocs", 0.4, 0.5)]
    figure = line_chart.draw(line_chart.on_one_scale(panels), "layer")
    first, second, third = (axes.get_ylim() for axes in figure.axes)
    assert first == second == pytest.approx((7, 73))
    assert third == pytest.approx((39.5, 50.5))


def test_the_best_step_and_its_ties_are_marked():
    marks = ["worse", "tied", "best", "tied"]
    line = [row | {"mark": mark} for row, mark in zip(rows(0.2, 0.5, 0.6, 0.4), marks, strict=True)]
    figure = line_chart.draw([Panel("", "0123", {"offset": line})], "layer")
    _, best, tied = figure.axes[0].lines
    assert (best.get_marker(), best.get_xydata().tolist()) == ("*", [[2, 60]])
    assert tied.get_xydata().tolist() == [[1, 50], [3, 40]]
    legend = [text.get_text() for text in figure.legends[0].get_texts()]
    assert legend == ["offset", "best", "tied with the best"]

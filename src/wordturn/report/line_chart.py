"""Scores along a sequence, such as layers or checkpoints, as lines with their intervals."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordturn.report import figures
from wordturn.report.table import Row
from wordturn.support.wording import visible

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

AXES = {
    "accuracy_at_1": "top-1 accuracy (%)",
    "accuracy": "accuracy (%)",
    "spearman": "Spearman ρ × 100",
    "ocs": "OCS × 100",
    "pcs": "PCS × 100",
}
"""What an axis of each score is called, when it is drawn times 100."""

_MARKERS = "os^DvPXph"
"""One more than there are colours, so that lines stay distinct when the colours repeat."""
_DASHES = ("-", (0, (5, 3)), (0, (1, 2.5)), (0, (3, 3, 1, 3)))
"""Through the gaps, and the hollow markers, a line shows another that it lies on."""
_MARKS: dict[str, dict[str, Any]] = {
    "best": {"label": "best", "marker": "*", "markersize": 15, "zorder": 3},
    "tied": {"label": "tied with the best", "marker": "o", "markersize": 8},
}
_MOST_TICKS = 13
_PANELS_ACROSS = 3
_LEGEND_WIDTH = 50
"""The characters that fit side by side under a page's chart."""


class Style(NamedTuple):
    """Which colour a line has, and which dashes and marker."""

    hue: int
    pattern: int

    @property
    def colour(self) -> str:
        return figures.COLOURS[self.hue % len(figures.COLOURS)]


class Panel(NamedTuple):
    title: str
    steps: Sequence[str]
    """The names of the places along the x axis."""
    lines: Mapping[str, Sequence[Row]]
    """Each line's name, and its row at each step. A row's `mark` may be `best` or `tied`."""
    key: str = "accuracy_at_1"
    """The score that is drawn: one of `AXES`."""
    span: Sequence[float] = ()
    """Further scores that its axis must hold."""


class Chart(NamedTuple):
    """A panel as a page shows it."""

    title: str
    image: str
    """A data URL."""
    note: str = ""


def on_one_scale(panels: Sequence[Panel]) -> list[Panel]:
    """Panels of the same score get the same axis, so that the eye can compare them."""
    scores: dict[str, list[float]] = {panel.key: [] for panel in panels}
    for panel in panels:
        for rows in panel.lines.values():
            values = _scores(rows, panel.key)
            scores[panel.key] += values[np.isfinite(values)].tolist()
    return [panel._replace(span=scores[panel.key]) for panel in panels]


def draw(panels: Sequence[Panel], x_label: str) -> "Figure":
    """Plot each row's score, in a band from its `_low` to its `_high`. None leaves a gap."""
    styles = _styles(panels)
    texts = [text for one in panels for text in (x_label, one.title, *one.steps, *one.lines)]
    down = math.ceil(len(panels) / _PANELS_ACROSS)
    across = math.ceil(len(panels) / down)
    with figures.drawing(texts, 2.6 + 4 * across, 0.4 + 3.6 * down) as figure:
        lines: dict[str, Artist] = {}
        for number, panel in enumerate(panels, 1):
            axes = figure.add_subplot(down, across, number)
            axes.set_title(textwrap.fill(visible(panel.title), 44), fontsize="medium")
            lines |= _plot(axes, panel, x_label, styles)
        entries = [*lines.items(), *_key_to_marks(panels)]
        legend = _add_legend(figure, entries, 28, loc="outside right center")
        if any(map(_has_intervals, panels)):
            legend.set_title("with 95% intervals")
    return figure


def for_page(
    panels: Sequence[Panel], x_label: str, styles: Mapping[str, Style] | None = None
) -> list[Chart]:
    """An image of each panel by itself, so that a narrow screen can stack them."""
    styles = styles or _styles(panels)
    charts = []
    for panel in panels:
        marks = _key_to_marks([panel])
        names = [*panel.lines, *(name for name, _ in marks)]
        columns = max(_LEGEND_WIDTH // (max(map(len, names)) + 7), 1)
        legend_lines = sum(math.ceil(len(name) / _LEGEND_WIDTH) for name in names) / columns
        with figures.drawing_for_page(4.6, 3 + 0.22 * math.ceil(legend_lines)) as figure:
            lines = _plot(figure.add_subplot(), panel, x_label, styles)
            entries = [*lines.items(), *marks]
            _add_legend(figure, entries, _LEGEND_WIDTH, loc="outside lower center", ncols=columns)
            image = figures.data_url(figure)
        note = "The bands are 95% intervals." if _has_intervals(panel) else ""
        charts.append(Chart(panel.title, image, note))
    return charts


def _styles(panels: Sequence[Panel]) -> dict[str, Style]:
    names = dict.fromkeys(name for panel in panels for name in panel.lines)
    return {name: Style(number, number) for number, name in enumerate(names)}


def _scores(rows: Sequence[Row], key: str) -> Any:
    """Three rows: the scores, and their intervals' two ends. What is undefined is NaN."""
    return np.array([[row.get(key + end) for row in rows] for end in ("", "_low", "_high")], float)


def _has_intervals(panel: Panel) -> bool:
    low = f"{panel.key}_low"
    return any(row.get(low) is not None for rows in panel.lines.values() for row in rows)


def _plot(
    axes: "Axes", panel: Panel, x_label: str, styles: Mapping[str, Style]
) -> dict[str, "Artist"]:
    lines: dict[str, Artist] = {}
    for name, rows in panel.lines.items():
        values, low, high = 100 * _scores(rows, panel.key)
        style = styles[name]
        axes.fill_between(range(len(rows)), low, high, color=style.colour, alpha=0.13, linewidth=0)
        (lines[name],) = axes.plot(
            values,
            color=style.colour,
            linestyle=_DASHES[style.pattern % len(_DASHES)],
            marker=_MARKERS[style.pattern % len(_MARKERS)],
            markersize=5,
            fillstyle="none",
        )
        for mark, look in _MARKS.items():
            if places := [place for place, row in enumerate(rows) if row.get("mark") == mark]:
                axes.plot(places, values[places], color=style.colour, linestyle="none", **look)
    if panel.span:
        axes.update_datalim([(0, 100 * value) for value in panel.span])
    axes.set(xlabel=x_label, ylabel=AXES[panel.key])
    _frame(axes, [visible(step) for step in panel.steps])
    return lines


def _key_to_marks(panels: Sequence[Panel]) -> list[tuple[str, "Artist"]]:
    from matplotlib.lines import Line2D

    used = {row.get("mark") for panel in panels for rows in panel.lines.values() for row in rows}
    return [
        (look["label"], Line2D([], [], color="#555555", linestyle="none", **look))
        for mark, look in _MARKS.items()
        if mark in used
    ]


def _add_legend(
    figure: "Figure", entries: Sequence[tuple[str, "Artist"]], width: int, **placing: Any
) -> Any:
    labels = [textwrap.fill(visible(name), width) for name, _ in entries]
    return figure.legend([artist for _, artist in entries], labels, frameon=False, **placing)


def _frame(axes: "Axes", steps: Sequence[str]) -> None:
    ticks = range(0, len(steps), math.ceil(len(steps) / _MOST_TICKS))
    labels = [steps[tick] for tick in ticks]
    crowded = len(labels) * max(map(len, labels)) > 44
    axes.set_xticks(ticks, labels)
    if crowded:
        for label in axes.get_xticklabels():
            label.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")
    axes.grid(axis="y", color="#e4e4e4")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)

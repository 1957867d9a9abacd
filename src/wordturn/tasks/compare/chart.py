"""The leading table as a figure: points with intervals, or lines for a series of checkpoints."""

import math
import re
import textwrap
from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from wordturn.report import line_chart
from wordturn.report.figures import COLOURS, drawing
from wordturn.report.table import Row
from wordturn.support.wording import visible
from wordturn.tasks.compare.standings import Standing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEWEST_IN_SERIES = 3
_PANELS_ACROSS = 5
_ENDS = ("", "_low", "_high")


def draw(blocks: Sequence[Sequence[Standing]]) -> "Figure":
    names = [row["vectors"] for row in blocks[0][0].rows]
    return _lines(blocks, *series) if (series := as_series(names)) else _points(blocks, names)


def as_series(names: Sequence[str]) -> tuple[str, list[str]] | None:
    """The pattern and the numbers of names that differ in one number and nothing else.

    >>> as_series(["d50-epoch1.bin", "d50-epoch10.bin", "d50-epoch2.bin"])
    ('d50-epochN.bin', ['1', '10', '2'])
    """
    parts = [re.split(r"([0-9]+(?:\.[0-9]+)?)", name) for name in names]
    if len(names) < _FEWEST_IN_SERIES or len(set(map(len, parts))) > 1:
        return None
    varied = [place for place, own in enumerate(zip(*parts, strict=True)) if len(set(own)) > 1]
    if len(varied) != 1 or varied[0] % 2 == 0:  # Text and numbers alternate.
        return None
    pattern = [*parts[0][: varied[0]], "N", *parts[0][varied[0] + 1 :]]
    return "".join(pattern), [own[varied[0]] for own in parts]


def _scores(standing: Standing) -> list[Row]:
    measure = standing.contest.measure
    return [{f"score{end}": row[measure + end] for end in _ENDS} for row in standing.rows]


def _measure(standing: Standing) -> str:
    return "top-1 accuracy (%)" if standing.contest.method else "Spearman ρ × 100"


def _lines(blocks: Sequence[Sequence[Standing]], pattern: str, numbers: list[str]) -> "Figure":
    # A shell lists epoch10 before epoch2.
    order = sorted(range(len(numbers)), key=lambda place: float(numbers[place]))
    panels = [
        line_chart.Panel(
            f"{block[0].heading}: {_measure(block[0])}",
            [numbers[place] for place in order],
            {one.contest.group or "all": [_scores(one)[place] for place in order] for one in block},
        )
        for block in blocks
    ]
    return line_chart.draw(panels, "N" if pattern == "N" else f"N in {pattern}", "score", "score")


def _points(blocks: Sequence[Sequence[Standing]], names: Sequence[str]) -> "Figure":
    """A panel for each column of the table, and in each a line for each set of vectors."""
    columns = [one for block in blocks for one in block]
    down = math.ceil(len(columns) / _PANELS_ACROSS)
    across = math.ceil(len(columns) / down)
    text = [*names, *(one.name for one in columns)]
    width = 0.8 + 0.08 * max(map(len, names)) + max(2 * across, 4)
    with drawing(text, width, 0.4 + (1.1 + 0.26 * len(names)) * down) as figure:
        for place, one in enumerate(columns):
            axes = figure.add_subplot(down, across, place + 1)
            for line, (row, colour) in enumerate(zip(one.rows, cycle(COLOURS))):
                ends = [row[one.contest.measure + end] for end in _ENDS]
                value, low, high = 100 * np.array(ends, float)
                axes.hlines(line, low, high, color=colour)
                face = "white" if one.mark(row) == "worse" else colour
                axes.plot(value, line, "o", color=colour, markerfacecolor=face)
            shown = [visible(name) if place % across == 0 else "" for name in names]
            axes.set_yticks(range(len(names)), shown)
            axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=_measure(one))
            parts = [one.heading, (one.contest.group or "").replace("_", " ")]
            title = "\n".join(textwrap.fill(visible(part), 26) for part in parts if part)
            axes.set_title(title, fontsize="medium")
            axes.grid(axis="y", color="#e4e4e4")
            axes.set_axisbelow(True)
            axes.spines[["top", "right"]].set_visible(False)
        legend = "Bars are 95% intervals. A hollow point is worse than the best."
        figure.supxlabel(legend, fontsize="small")
    return figure

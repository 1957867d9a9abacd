"""The leading table as a figure: points with intervals, or lines for a series of checkpoints."""

import math
import re
import textwrap
from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordturn.report import line_chart
from wordturn.report.figures import COLOURS, drawing
from wordturn.support.wording import visible
from wordturn.tasks.compare.standings import Standing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEWEST_IN_SERIES = 3
_PANELS_ACROSS = 5
_WORD = r"[^\W\d_]{3,}"
_ENDS = ("", "_low", "_high")


class Series(NamedTuple):
    axis: str
    ticks: dict[int, str]
    """The label of each set of vectors, by its place in the comparison, from left to right."""


def draw(blocks: Sequence[Sequence[Standing]], dimensions: Sequence[int]) -> "Figure":
    names = [row["vectors"] for row in blocks[0][0].rows]
    series = as_series(names, dimensions)
    return _lines(blocks, series) if series else _points(blocks, names)


def as_series(names: Sequence[str], dimensions: Sequence[int] = ()) -> Series | None:
    """Names that differ in one number and nothing else. The word beside it says what it counts.

    >>> as_series(["d50-epoch1.bin", "d50-epoch10.bin", "d50-epoch2.bin"])
    Series(axis='epoch', ticks={0: '1', 2: '2', 1: '10'})
    """
    parts = [re.split(r"([0-9]+(?:\.[0-9]+)?)", name) for name in names]
    if len(names) < _FEWEST_IN_SERIES or len(set(map(len, parts))) > 1:
        return None
    varied = [place for place, own in enumerate(zip(*parts, strict=True)) if len(set(own)) > 1]
    if len(varied) != 1 or (at := varied[0]) % 2 == 0:  # Text and numbers alternate.
        return None
    numbers = [float(own[at]) for own in parts]
    after = re.match(rf"({_WORD})(?![^\W_])", "".join(parts[0][at + 1 :]))
    before = re.search(rf"(?<![^\W_])({_WORD})[-_=. ]?$", "".join(parts[0][:at]))
    found = after or before
    word = "dimensions" if numbers == list(dimensions) else found and found[1]
    # A shell lists epoch10 before epoch2.
    order = sorted(range(len(names)), key=numbers.__getitem__)
    return Series(word or "model", {n: parts[n][at] if word else names[n] for n in order})


def _lines(blocks: Sequence[Sequence[Standing]], series: Series) -> "Figure":
    panels = [
        line_chart.Panel(
            block[0].heading,
            list(series.ticks.values()),
            {one.contest.group or "all": [one.rows[n] for n in series.ticks] for one in block},
            block[0].contest.measure,
        )
        for block in blocks
    ]
    return line_chart.draw(panels, series.axis)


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
            axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=line_chart.AXES[one.contest.measure])
            parts = [one.heading, (one.contest.group or "").replace("_", " ")]
            title = "\n".join(textwrap.fill(visible(part), 26) for part in parts if part)
            axes.set_title(title, fontsize="medium")
            axes.grid(axis="y", color="#e4e4e4")
            axes.set_axisbelow(True)
            axes.spines[["top", "right"]].set_visible(False)
        legend = "Bars are 95% intervals. A hollow point is worse than the best."
        figure.supxlabel(legend, fontsize="small")
    return figure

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
from wordturn.report.scoreboard import heading, series_panels
from wordturn.scoring.scoreboard import Scoreboard
from wordturn.support.wording import visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEWEST_IN_SERIES = 3
_PANELS_ACROSS = 5
_WORD = r"[^\W\d_]{3,}"


class Checkpoints(NamedTuple):
    axis: str
    ticks: dict[str, str]
    """The label of each set of vectors, by its name, from left to right."""


def draw(board: Scoreboard[str], dimensions: Sequence[int]) -> "Figure":
    names = list(next(iter(board.values())).scores)
    if series := as_checkpoints(names, dimensions):
        return line_chart.draw(series_panels(board, series.ticks), series.axis)
    return _points(board, names)


def as_checkpoints(names: Sequence[str], dimensions: Sequence[int] = ()) -> Checkpoints | None:
    """Names that differ in one number and nothing else. The word beside it says what it counts.

    >>> as_checkpoints(["epoch1", "epoch10", "epoch2"])
    Checkpoints(axis='epoch', ticks={'epoch1': '1', 'epoch2': '2', 'epoch10': '10'})
    """
    # Text and numbers alternate in each name's parts, so a number has an odd place.
    parts = {name: re.split(r"([0-9]+(?:\.[0-9]+)?)", name) for name in names}
    if len(names) < _FEWEST_IN_SERIES or len(set(map(len, parts.values()))) > 1:
        return None
    columns = enumerate(zip(*parts.values(), strict=True))
    varied = [place for place, column in columns if len(set(column)) > 1]
    if len(varied) != 1 or varied[0] % 2 == 0:
        return None
    (place,) = varied
    numbers = {name: parts[name][place] for name in names}
    if [float(number) for number in numbers.values()] == list(dimensions):
        axis: str | None = "dimensions"
    else:
        first = parts[names[0]]
        axis = _word_beside("".join(first[:place]), "".join(first[place + 1 :]))
    # A shell lists epoch10 before epoch2.
    ordered = sorted(names, key=lambda name: float(numbers[name]))
    return Checkpoints(axis or "model", {name: numbers[name] if axis else name for name in ordered})


def _word_beside(before: str, after: str) -> str | None:
    """The whole word just after a number, or else the one just before it."""
    found = re.match(rf"({_WORD})(?![^\W_])", after)
    found = found or re.search(rf"(?<![^\W_])({_WORD})[-_=. ]?$", before)
    return found[1] if found else None


def _points(board: Scoreboard[str], names: Sequence[str]) -> "Figure":
    """A panel for each column of the table, and in each a line for each set of vectors."""
    down = math.ceil(len(board) / _PANELS_ACROSS)
    across = math.ceil(len(board) / down)
    titles = [[heading(one, board), (one.group or "").replace("_", " ")] for one in board]
    texts = [*names, *(part for parts in titles for part in parts)]
    width = 0.8 + 0.08 * max(map(len, names)) + max(2 * across, 4)
    with drawing(texts, width, 0.4 + (1.1 + 0.26 * len(names)) * down) as figure:
        for place, (contest, standing) in enumerate(board.items()):
            axes = figure.add_subplot(down, across, place + 1)
            for line, (name, colour) in enumerate(zip(names, cycle(COLOURS))):
                score = standing.estimates[name]
                value, low, high = 100 * np.array([score.value, score.low, score.high], float)
                axes.hlines(line, low, high, color=colour)
                face = "white" if name in standing.worse else colour
                axes.plot(value, line, "o", color=colour, markerfacecolor=face)
            shown = [visible(name) if place % across == 0 else "" for name in names]
            axes.set_yticks(range(len(names)), shown)
            axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=line_chart.AXES[contest.measure])
            title = "\n".join(textwrap.fill(visible(part), 26) for part in titles[place] if part)
            axes.set_title(title, fontsize="medium")
            axes.grid(axis="y", color="#e4e4e4")
            axes.set_axisbelow(True)
            axes.spines[["top", "right"]].set_visible(False)
        legend = "Bars are 95% intervals. A hollow point is worse than the best."
        figure.supxlabel(legend, fontsize="small")
    return figure

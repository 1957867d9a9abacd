"""Scores along a sequence, such as layers or checkpoints, as lines with their intervals."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordturn.report.figures import COLOURS, drawing
from wordturn.report.table import Row
from wordturn.support.wording import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKERS = "os^DvPX*h"
"""One more than there are colours, so that lines stay distinct when the colours repeat."""
_DASHES = ("-", (0, (5, 3)), (0, (1, 2.5)), (0, (3, 3, 1, 3)))
"""Through the gaps, and the hollow markers, a line shows another that it lies on."""
_MOST_TICKS = 13
_PANELS_ACROSS = 3
AXES = {
    "accuracy_at_1": "top-1 accuracy (%)",
    "accuracy": "accuracy (%)",
    "spearman": "Spearman ρ × 100",
    "ocs": "OCS × 100",
    "pcs": "PCS × 100",
}
"""What an axis of each score is called, when it is drawn times 100."""


class Panel(NamedTuple):
    title: str
    steps: Sequence[str]
    """The names of the places along the x axis."""
    lines: Mapping[str, Sequence[Row]]
    """Each line's name, and its row at each step."""
    key: str = "accuracy_at_1"
    """The score that is drawn: one of `AXES`."""
    span: Sequence[float] = ()
    """Further scores that its axis must hold."""


def on_one_scale(panels: Sequence[Panel]) -> list[Panel]:
    """Panels of the same score get the same axis, so that the eye can compare them."""

    def scores(key: str) -> list[float]:
        rows = [row for x in panels if x.key == key for own in x.lines.values() for row in own]
        values = (row.get(key + end) for row in rows for end in ("", "_low", "_high"))
        return [value for value in values if value is not None]

    return [panel._replace(span=scores(panel.key)) for panel in panels]


def draw(panels: Sequence[Panel], x_label: str) -> "Figure":
    """Plot each row's score, in a band from its `_low` to its `_high`.

    A value of None leaves a gap.
    """
    names = list(dict.fromkeys(name for panel in panels for name in panel.lines))
    styles = dict(zip(names, zip(cycle(COLOURS), cycle(_MARKERS), cycle(_DASHES)), strict=False))
    text = (part for one in panels for part in (x_label, one.title, *one.steps, *one.lines))
    down = math.ceil(len(panels) / _PANELS_ACROSS)
    across = math.ceil(len(panels) / down)
    with drawing(text, 2.6 + 4 * across, 0.4 + 3.6 * down) as figure:
        handles = {}
        for number, panel in enumerate(panels):
            axes = figure.add_subplot(down, across, number + 1)
            for name, rows in panel.lines.items():
                ends = [[row.get(panel.key + end) for row in rows] for end in ("", "_low", "_high")]
                values, low, high = 100 * np.array(ends, float)
                colour, marker, dashes = styles[name]
                axes.fill_between(range(len(rows)), low, high, color=colour, alpha=0.13, lw=0)
                (handles[name],) = axes.plot(
                    values, color=colour, ls=dashes, marker=marker, ms=5, fillstyle="none"
                )
            if panel.span:
                axes.update_datalim([(0, 100 * value) for value in panel.span])
            axes.set(xlabel=x_label, ylabel=AXES[panel.key])
            axes.set_title(textwrap.fill(visible(panel.title), 44), fontsize="medium")
            _frame(axes, [visible(step) for step in panel.steps])
        labels = [textwrap.fill(visible(name), 28) for name in handles]
        legend = figure.legend(handles.values(), labels, loc="outside right center", frameon=False)
        legend.set_title("with 95% intervals")
    return figure


def _frame(axes: "Axes", steps: Sequence[str]) -> None:
    ticks = range(0, len(steps), math.ceil(len(steps) / _MOST_TICKS))
    labels = [steps[tick] for tick in ticks]
    crowded = len(labels) * max(map(len, labels)) > 36
    axes.set_xticks(ticks, labels)
    if crowded:
        for label in axes.get_xticklabels():
            label.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")
    axes.grid(axis="y", color="#e4e4e4")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)

"""Line charts for a page, as inline SVG that follows its colours and scales down to a phone."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wordturn.report.figures import COLOURS
from wordturn.report.line_chart import AXES, Panel
from wordturn.support.arrays import Floats

Points = list[tuple[float, float]]
"""Each coordinate is a fraction of its axis."""
Ticks = Sequence[tuple[float, str]]

PERCENTAGES = [(step / 4, f"{25 * step}%") for step in range(5)]
MOST_TICKS = 13


class Style(NamedTuple):
    hue: int
    pattern: int = 0

    @property
    def colour(self) -> str:
        return COLOURS[self.hue % len(COLOURS)]

    @property
    def dashes(self) -> str:
        return ("none", "6 3", "2 2", "8 2 2 2")[(self.pattern + self.hue // len(COLOURS)) % 4]


class Line(NamedTuple):
    name: str
    style: Style
    points: Points
    band: Sequence[tuple[float, float]] = ()
    """The outline of its interval."""
    apart: int = 0
    """How many of the first points are not joined to the rest."""


class Chart(NamedTuple):
    title: str
    x_label: str
    x_ticks: Ticks
    y_ticks: Ticks
    lines: Sequence[Line]
    note: str = ""


def chart_of(panel: Panel, x_label: str) -> Chart:
    """What `line_chart` draws for a file."""
    count = len(panel.steps)
    across = np.linspace(0, 1, count) if count > 1 else np.array([0.5])
    keys = [panel.key + end for end in ("", "_low", "_high")]
    scores = [
        np.array([[row.get(key) for row in rows] for key in keys], float)
        for rows in panel.lines.values()
    ]
    levels = _levels(100 * np.append(scores, panel.span))
    lowest, span = levels[0], levels[-1] - levels[0]
    lines = []
    for hue, (name, own) in enumerate(zip(panel.lines, scores, strict=True)):
        values, low, high = (points(across, (100 * row - lowest) / span) for row in own)
        # Dashes keep a line in view where it lies on another.
        lines.append(Line(name, Style(hue, hue), values, [*low, *high[::-1]]))
    ticks = list(zip(across.tolist(), panel.steps, strict=True))[:: math.ceil(count / MOST_TICKS)]
    up = [((level - lowest) / span, str(level)) for level in levels]
    note = "The bands are 95% intervals." if any(line.band for line in lines) else ""
    return Chart(f"{panel.title}: {AXES[panel.key]}", x_label, ticks, up, lines, note)


def _levels(values: Floats) -> range:
    """A few round numbers, from the lowest value or below to the highest or above."""
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if known.size else (0, 100)
    step = next(step for step in (1, 2, 5, 10, 20, 50) if high - low <= 5 * step)
    last = math.ceil(high / step) * step
    return range(min(math.floor(low / step) * step, last - step), last + 1, step)


def points(across: ArrayLike, up: ArrayLike) -> Points:
    """Those that have a value."""
    return [(x, y) for x, y in np.column_stack([across, up]).tolist() if np.isfinite(y)]

"""Line charts for a page, as inline SVG that follows its colours and scales down to a phone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wordturn.report.figures import COLOURS

Points = list[tuple[float, float]]
"""Each coordinate is a fraction of its axis."""
Ticks = Sequence[tuple[float, str]]

PERCENTAGES = [(step / 4, f"{25 * step}%") for step in range(5)]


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


def points(across: ArrayLike, up: ArrayLike) -> Points:
    """Those that have a value."""
    return [(x, y) for x, y in np.column_stack([across, up]).tolist() if np.isfinite(y)]

"""Placing labels so that they cover neither each other nor what they name."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text

from wordturn.support.arrays import Floats, lengths

_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_GAPS = np.array([7, 13, 21, 32, 46, 64, 90, 125])
"""From a point to the edge of its label, in typographic points."""


def place(axes: Axes, labels: Sequence[Text], strokes: Floats) -> None:
    """Move each label to the nearby spot where it covers least, with a leader line if it is far."""
    pixels = axes.figure.dpi / 72
    points = axes.transData.transform([label.get_position() for label in labels])
    ink = axes.transData.transform(strokes)
    halves = np.array([label.get_window_extent().size for label in labels]) / 2 + 1.5 * pixels
    centres = np.full(points.shape, np.nan)
    # Each label is placed three times, so that early ones can move aside for later ones.
    for index in list(range(len(labels))) * 3:
        others = (np.arange(len(labels)) != index) & ~np.isnan(centres[:, 0])
        spots, gaps = _spots(points[index], halves[index], pixels)
        half = halves[index]
        leaders = np.linspace(points[others], centres[others], 24).reshape(-1, 2)
        own_leader = np.linspace(points[index], spots, 24)[..., None, :]
        inside = (spots - half >= axes.bbox.min) & (spots + half <= axes.bbox.max)
        nearest_other = lengths(
            np.maximum(np.abs(spots[:, None] - np.delete(points, index, 0)) - half, 0)
        ).min(1)
        # From worst to least bad: covering a label, leaving the panel, covering a point, crossing
        # a line, and lying as near to another point as to its own.
        cost = (
            gaps
            + 10_000 * _covered(spots, centres[others], half + halves[others])
            + 5_000 * ~inside.all(axis=1)
            + 1_000 * _covered(spots, points, half + 5 * pixels)
            + 25 * np.minimum(_covered(spots, ink, half + pixels), 3)
            + 80 * _covered(spots, leaders, half)
            + 80 * (np.abs(own_leader - centres[others]) < halves[others]).all(-1).sum((0, 2))
            + 25 * ((nearest_other < (gaps + 6) * pixels) & (gaps <= _GAPS[0]))
        )
        centres[index] = spots[cost.argmin()]
    for label, point, centre, half in zip(labels, points, centres, halves, strict=True):
        to_data = axes.transData.inverted().transform
        label.set_position(tuple(to_data(centre)))
        edge = np.clip(point, centre - half, centre + half)
        if lengths(edge - point) > (_GAPS[0] + 2) * pixels:
            axes.plot(*to_data([point, edge]).T, color=label.get_color(), linewidth=0.7, zorder=4)


def _spots(point: Floats, half: Floats, pixels: float) -> tuple[Floats, Floats]:
    """Centres for a box that keep each gap between its edge and the point, all around."""
    directions = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    to_edge = np.clip(1.6 * directions, -1, 1) * half
    spots = point + to_edge + _GAPS[:, None, None] * pixels * directions
    return spots.reshape(-1, 2), np.repeat(_GAPS, len(_ANGLES)).astype(float)


def _covered(spots: Floats, things: Floats, reach: Floats) -> Floats:
    """How many of the things lie in a box of half-size `reach` around each spot."""
    counts: Floats = (np.abs(spots[:, None] - things) < reach).all(axis=-1).sum(axis=1)
    return counts

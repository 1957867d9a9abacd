"""Drawing one scene: the sphere or circle, the strokes, the points and their labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.text import Text

from wordturn.support.arrays import Floats, lengths
from wordturn.tasks.plot.camera import View
from wordturn.tasks.plot.scene import Scene, Stroke

INK = "#1c2430"
GREY = "#667085"
ANSWER = "#a3261f"
_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_GAPS = np.array([7, 13, 21, 32, 46, 64, 90, 125])
"""From a point to the edge of its label, in typographic points."""


def draw(axes: Axes, scene: Scene, view: View, colour: str, font: dict[str, Any]) -> None:
    half = view.reach * np.array(axes.bbox.size) / axes.bbox.height
    xlim, ylim = np.transpose([view.centre - half, view.centre + half])
    axes.set(xlim=xlim, ylim=ylim)
    axes.set_axis_off()
    _draw_globe(axes, view.flat)
    styles: dict[str, dict[str, Any]] = {
        "word": {"color": INK, "markersize": 7},
        "answer": {"color": ANSWER, "marker": "*", "markersize": 13, "markeredgewidth": 0},
        "helper": {"color": GREY, "markersize": 5},
        "raw": {
            "color": colour,
            "markersize": 7,
            "markerfacecolor": "white",
            "markeredgewidth": 1.5,
        },
        "prediction": {"color": colour, "markersize": 8},
    }
    texts, radii = [], []
    for point in scene.points:
        x, y, depth = view.basis @ point.place
        style: dict[str, Any] = {"marker": "o", "alpha": 1 if depth > -0.01 else 0.55}
        style |= styles[point.role]
        if point.role == "word":
            radii.append(np.linspace((0, 0), (x, y), 12))
            axes.plot([0, x], [0, y], color=GREY, linewidth=0.6, alpha=0.5, zorder=2)
        axes.plot(x, y, zorder=6, **style)
        weight = "bold" if point.role in ("word", "answer") else "normal"
        texts.append(
            axes.text(
                x,
                y,
                point.text,
                color=style["color"],
                weight=weight,
                ha="center",
                va="center",
                zorder=7,
                **font,
            )
        )
    paths = [stroke.places @ view.basis[:2].T for stroke in scene.strokes]
    for stroke, path in zip(scene.strokes, paths, strict=True):
        _draw_stroke(axes, stroke, path, colour)
    _place_labels(axes, texts, np.concatenate([*radii, *paths]))


def _draw_globe(axes: Axes, flat: bool) -> None:
    axes.add_patch(Circle((0, 0), 1, facecolor="#f3f6fa", edgecolor="#98a2b3", linewidth=1.2))
    axes.plot(0, 0, "o", color=GREY, markersize=2.5)
    if flat:
        return
    around, tilt = np.linspace(0, 2 * np.pi, 181), 0.35
    circles = [(around, np.full(181, height)) for height in np.radians([-60, -30, 0, 30, 60])]
    circles += [(np.full(181, turn), around) for turn in np.radians(np.arange(15, 180, 30))]
    for longitude, latitude in circles:
        x, y, z = (
            np.cos(latitude) * np.sin(longitude),
            np.sin(latitude),
            np.cos(latitude) * np.cos(longitude),
        )
        y, z = y * np.cos(tilt) - z * np.sin(tilt), y * np.sin(tilt) + z * np.cos(tilt)
        axes.plot(x, np.where(z >= 0, y, np.nan), color="#d5dce6", linewidth=0.7, zorder=1)


def _draw_stroke(axes: Axes, stroke: Stroke, path: Floats, colour: str) -> None:
    if stroke.role == "guide":
        axes.plot(*path.T, color=colour, linewidth=1.1, linestyle=(0, (2, 2)), zorder=3)
        return
    colour, width = (colour, 2.4) if stroke.role == "applied" else (GREY, 1.8)
    # The line ends 12 points early, to leave room for an arrowhead that does not cover the marker.
    left = (
        lengths(axes.transData.transform(path) - axes.transData.transform(path[-1]))
        * 72
        / axes.figure.dpi
    )
    shaft = path[: np.flatnonzero(left > 12)[-1] + 1] if (left > 12).any() else path
    axes.plot(*shaft.T, color=colour, linewidth=width, solid_capstyle="round", zorder=5)
    if len(shaft) < len(path):
        head = FancyArrowPatch(
            tuple(shaft[-1]),
            tuple(path[-1]),
            arrowstyle="-|>",
            mutation_scale=13,
            shrinkA=0,
            shrinkB=4,
            color=colour,
            linewidth=width,
            zorder=5,
        )
        axes.add_patch(head)


def _place_labels(axes: Axes, labels: Sequence[Text], strokes: Floats) -> None:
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

"""Drawing one scene: the sphere or circle, the strokes, the points and their labels."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch

from wordturn.support.arrays import Floats, lengths
from wordturn.tasks.plot import labels
from wordturn.tasks.plot.camera import View
from wordturn.tasks.plot.scene import Scene, Stroke

INK, GREY, ANSWER = "#1c2430", "#667085", "#a3261f"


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
        style: dict[str, Any] = {"marker": "o", "alpha": 1 if depth > -0.01 else 0.55} | styles[
            point.role
        ]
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
    labels.place(axes, texts, np.concatenate([*radii, *paths]))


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

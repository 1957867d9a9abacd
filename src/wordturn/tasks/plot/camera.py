"""Choosing where to look at the sphere from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordturn.support.arrays import Floats, lengths, unit
from wordturn.tasks.plot.scene import Scene

_DIRECTIONS_TRIED = 1500


class View(NamedTuple):
    """What all panels share, so that they can be compared."""

    basis: Floats
    """Three unit vectors as rows: to the right, upward, and toward the eye."""
    centre: Floats
    reach: float
    """Half the height of the window. Below 1, it magnifies a patch of the sphere."""
    flat: bool


def choose(scenes: Sequence[Scene], flat: bool) -> View:
    """The view of the whole sphere, or of a patch if the points are crowded together."""
    basis = _basis(scenes, flat)
    seen = np.array([basis[:2] @ point.place for scene in scenes for point in scene.points])
    extent = float(np.ptp(seen, axis=0).max())
    if 1e-3 < extent < 0.4:
        return View(basis, (seen.min(axis=0) + seen.max(axis=0)) / 2, 1.1 * extent, flat)
    if flat:  # Every word is on the upper arc, so the labels need room above the circle.
        top = max(float(seen[:, 1].max()), 1) + 0.3
        return View(basis, np.array([0, (top - 1.04) / 2]), (top + 1.04) / 2, flat)
    return View(basis, np.zeros(2), max(1.04, float(np.abs(seen[:, 1]).max()) + 0.16), flat)


def _basis(scenes: Sequence[Scene], flat: bool) -> Floats:
    a, b, c = (point.place for point in scenes[0].points[:3])
    if flat:
        up = _direction(a + b + c, np.array([0.0, 1, 0]))
        return np.array([[-up[1], up[0], 0], up, [0, 0, 1]])
    eye = max(_spiral(), key=lambda eye: _view_quality(eye, scenes))
    # Turn the picture so that a to b runs from left to right.
    spare = np.cross(eye, np.eye(3)[np.abs(eye).argmin()])
    right = _direction((b - a) - ((b - a) @ eye) * eye, unit(spare))
    up = np.cross(eye, right)
    return np.array([right, up if (c - a) @ up >= 0 else -up, eye])


def _view_quality(eye: Floats, scenes: Sequence[Scene]) -> float:
    """How well the scenes show from a direction.

    It is high when every point faces the eye, a, b and c appear far apart, and the offset's sum is
    seen from the side, so that it visibly leaves the sphere.
    """
    places = np.array([p.place for scene in scenes for p in scene.points if p.role != "raw"])
    quality = 3 * min(float((places @ eye).min()) - 0.25, 0)
    words = np.array([point.place for point in scenes[0].points if point.role == "word"])
    gaps = words[[0, 0, 1]] - words[[1, 2, 2]]
    quality += float(np.sqrt(np.maximum(1 - (np.nan_to_num(unit(gaps)) @ eye) ** 2, 0)).min())
    for raw in [p.place for scene in scenes for p in scene.points if p.role == "raw"][:1]:
        quality += 0.6 * min(float(lengths(np.cross(unit(raw), eye))), 0.75)
    return quality


def _spiral() -> Floats:
    """Directions spread evenly over the sphere, along a Fibonacci spiral."""
    steps = np.arange(_DIRECTIONS_TRIED) + 0.5
    height = 1 - 2 * steps / _DIRECTIONS_TRIED
    turn = np.pi * (1 + 5**0.5) * steps
    radius = np.sqrt(1 - height**2)
    return np.column_stack([radius * np.cos(turn), radius * np.sin(turn), height])


def _direction(vector: Floats, fallback: Floats) -> Floats:
    return unit(vector) if lengths(vector) > 1e-6 else fallback

"""What a panel shows, in the exact coordinates of span(a, b, c), or as a flat sketch."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from wordturn.errors import UndefinedError
from wordturn.geometry import Rotation
from wordturn.methods.base import Kind, MethodRecord, predict
from wordturn.support.arrays import Floats, lengths, unit

Role = Literal["word", "answer", "helper", "raw", "prediction"]

_SKETCH_ARC = np.radians(90)
"""The part of the circle that the flat sketch fills, from c to b."""
_SKETCH_GAP = 1.2
"""The least angle from c to a in the sketch, as a multiple of the angle from c to d."""
_FORMULAS: dict[Kind, str] = {
    "offset": "c − a + b,\nscaled back to length 1",
    "damped": "a shorter offset",
    "rotation": "turn c as a turns to b",
    "midpoint": "turn c as p turns to q,\nthe midpoints of a, c\nand of b, rotated c",
    "three-point": "turn c to a, then to b,\nthen undo the first turn",
}


class Point(NamedTuple):
    place: Floats
    text: str
    role: Role


class Stroke(NamedTuple):
    places: Floats
    role: Literal["given", "applied", "guide"]


@dataclass
class Scene:
    method: str
    formula: str
    points: list[Point] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    prediction: Floats | None = None


def on_sphere(units: Floats) -> Floats:
    """Unit vectors in an orthonormal basis of the first three. Only a fourth can be shortened."""
    basis: list[Floats] = []
    for vector in units[:3]:
        for axis in basis * 2:
            vector = vector - (vector @ axis) * axis
        if lengths(vector) > 1e-6:
            basis.append(unit(vector))
    return np.pad(units @ np.array(basis).T, [(0, 0), (0, 3 - len(basis))])


def on_circle(units: Floats, misses: Sequence[float]) -> tuple[Floats, float]:
    """A flat sketch of a, b and c, and the scale at which it draws angles.

    `misses` are the true angles from each prediction to d, for which the sketch leaves room between
    c and a. A projection would crowd the words, since most of c lies outside any one plane. True
    angles, laid end to end, would send the offset through the centre, which it never nears.
    """
    a, b, c = units[:3]
    turn = angle(a, b)
    apart = max([angle(a, c), *(_SKETCH_GAP * (turn + miss) for miss in misses)])
    scale = _SKETCH_ARC / max(turn + apart, 1e-6)
    return _at_angles(scale * np.array([0, turn, -apart])), scale


def beyond(place: Floats, turn: float) -> Floats:
    """The point of the circle that lies `turn` further in the direction from a to b."""
    return _at_angles(np.arctan2(place[1], place[0]) + turn)


def angle(x: Floats, y: Floats) -> float:
    return float(np.arccos(np.clip(x @ y, -1, 1)))


def _at_angles(angles: Floats) -> Floats:
    return np.stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)], axis=-1)


def compose(method: MethodRecord, words: list[Point], flat: bool) -> Scene:
    """The construction of a method's prediction from the first three points."""
    kind = method.kind
    scene = Scene(method.name, _FORMULAS.get(kind, ""), list(words))
    a, b, c = (point.place for point in words[:3])
    guess = predict(method, a[None], b[None], c[None])[0]
    if np.isnan(guess).any():
        scene.formula = "undefined: two vectors\nare opposite or cancel"
        return scene
    scene.prediction = guess
    scene.points.append(Point(guess, "prediction", "prediction"))
    if kind not in ("rotation", "midpoint", "three-point"):
        raw = _add_sum(scene, method, a, b, c, guess)
        scene.points.append(Point(raw, "sum" if flat else f"length {lengths(raw):.2f}", "raw"))
        return scene
    fraction = method.parameters.get("fraction", 1)
    if fraction != 1:
        scene.formula += f",\nby {fraction:g} of the angle"
    try:
        _add_turns(scene, kind, fraction, a, b, c)
    except UndefinedError:
        scene.strokes.clear()  # Three-point has a prediction even when a is opposite b.
    return scene


def _add_sum(
    scene: Scene, method: MethodRecord, a: Floats, b: Floats, c: Floats, guess: Floats
) -> Floats:
    weights = method.function(np.array([a @ b]), np.array([a @ c]), np.array([b @ c]))
    raw: Floats = np.array([np.ravel(weight)[0] for weight in weights]) @ np.array([a, b, c])
    farther = raw if lengths(raw) > 1 else guess
    scene.strokes += [
        Stroke(np.linspace(0 * raw, farther, 20), "guide"),
        Stroke(np.linspace(a, b, 20), "given"),
        Stroke(np.linspace(c, raw, 20), "applied"),
    ]
    return raw


def _add_turns(scene: Scene, kind: Kind, fraction: float, a: Floats, b: Floats, c: Floats) -> None:
    relation = Rotation.between(a, b)
    if kind == "rotation":
        scene.strokes += [
            Stroke(_arc(relation, a), "given"),
            Stroke(_arc(relation**fraction, c), "applied"),
        ]
    elif kind == "midpoint":
        rotated = relation.apply(c)
        p, q = unit(a + c), unit(b + rotated)
        turn = Rotation.between(p, q)
        scene.strokes += [
            Stroke(_arc(Rotation.between(a, c), a), "guide"),
            Stroke(_arc(Rotation.between(b, rotated), b), "guide"),
            Stroke(_arc(turn, p), "given"),
            Stroke(_arc(turn**fraction, c), "applied"),
        ]
        scene.points += [Point(p, "p", "helper"), Point(q, "q", "helper")]
    else:
        first, middle = Rotation.between(c, a), _arc(relation**fraction, a)
        scene.strokes += [
            Stroke(_arc(first, c), "given"),
            Stroke(middle, "given"),
            Stroke(_arc(first.inv(), middle[-1]), "applied"),
        ]


def _arc(turn: Rotation, start: Floats) -> Floats:
    return np.array([(turn ** float(step)).apply(start) for step in np.linspace(0, 1, 30)])

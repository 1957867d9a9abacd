"""A panel for each method, laid out as a slide."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from wordturn.methods.base import MethodRecord, predict
from wordturn.report.figures import COLOURS, font_families
from wordturn.support.arrays import Floats, lengths, unit
from wordturn.support.wording import visible
from wordturn.tasks.plot import camera, panel, scene
from wordturn.tasks.plot.scene import Point
from wordturn.tasks.solve import Neighbour

_WIDTH, _HEAD, _FOOT = 40 / 3, 0.6, 0.5
"""Inches: a 16:9 slide, and the bands for the title and the footnote."""


def draw(
    words: Sequence[str],
    units: Floats,
    methods: Sequence[MethodRecord],
    answers: Mapping[str, list[Neighbour] | None],
    flat: bool,
) -> Figure:
    names = [_shorten(word) for word in words]
    places = scene.on_circle(units) if flat else scene.on_sphere(units)
    shown = lengths(places)
    points = [
        Point(unit(place), f"{name} ({letter})", "answer" if letter == "d" else "word")
        for letter, place, name, length in zip("abcd", places, names, shown, strict=False)
        if length > 1e-6
    ]
    scenes = [scene.compose(method, points, flat) for method in methods]
    view = camera.choose(scenes, flat)

    rows, columns = (len(methods) + 1) // 2, min(len(methods), 2)
    height = 7.5 if rows <= 2 else _HEAD + _FOOT + 3.2 * rows
    figure = Figure((_WIDTH, height), dpi=150, facecolor="white")
    FigureCanvasAgg(figure)
    found = [_shorten(best.word) for method in methods for best in answers[method.name] or []]
    font: dict[str, Any] = {
        "family": font_families("".join([*names, *found])),
        "parse_math": False,
        "usetex": False,
    }
    size = 12 if rows > 1 else 16
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # `font_families` has said so, once.
        for index, (method, one) in enumerate(zip(methods, scenes, strict=True)):
            picture, corner, room = _cell(index, rows, columns, height)
            colour = COLOURS[index % len(COLOURS)]
            panel.draw(figure.add_axes(picture), one, view, colour, font | {"size": size})
            lines = [one.formula, *_findings(method, units, answers[method.name])]
            _caption(figure, corner, room, (method.name, lines), colour, font | {"size": size})
        font |= {"ha": "center", "va": "center"}
        title, note = "{} : {} :: {} : {}".format(*names, "?"), _footnote(names, shown, view)
        bold: dict[str, Any] = font | {"size": 22, "weight": "bold", "color": panel.INK}
        _fit(figure.text(0.5, 1 - 0.33 / height, title, **bold), 0.96)
        _fit(figure.text(0.5, 0.25 / height, note, size=12, color=panel.GREY, **font), 0.96)
    return figure


def _cell(
    index: int, rows: int, columns: int, height: float
) -> tuple[tuple[float, float, float, float], tuple[float, float], float]:
    """A panel's box, and its caption's top left corner and width, as fractions of the figure."""
    width, tall = 1 / columns, (1 - (_HEAD + _FOOT) / height) / rows
    left, top = index % 2 * width, 1 - _HEAD / height - index // 2 * tall
    if (rows, columns) == (1, 2):
        return (
            (left, top - 0.69 * tall, width, 0.69 * tall),
            (left + 0.25 * width, top - 0.71 * tall),
            0.7 * width,
        )
    return (
        (left, top - 0.99 * tall, 0.61 * width, 0.98 * tall),
        (left + 0.63 * width, top - 0.25 * tall),
        0.36 * width,
    )


def _findings(method: MethodRecord, units: Floats, best: Sequence[Neighbour] | None) -> list[str]:
    """Measured in the whole space, whatever the picture leaves out."""
    lines = [f"answer: {_shorten(best[0].word)}"] if best else []
    if best is not None and len(units) > 3:
        lines.append(f"cosine with d: {predict(method, *units[:3, None])[0] @ units[3]:.3f}")
    return lines


def _caption(
    figure: Figure,
    corner: tuple[float, float],
    room: float,
    text: tuple[str, list[str]],
    colour: str,
    font: dict[str, Any],
) -> None:
    name, (formula, *findings) = text
    x, y = corner
    styles: list[tuple[str, dict[str, Any]]] = [
        (visible(name), {"color": colour, "weight": "bold", "size": 1.35 * font["size"]}),
        (formula, {"color": panel.GREY}),
        ("\n".join(findings), {"color": panel.INK}),
    ]
    for content, style in styles:
        if content:
            written = _fit(figure.text(x, y, content, va="top", **(font | style)), room)
            y -= (written.get_window_extent().height + 0.1 * figure.dpi) / figure.bbox.height


def _fit(text: Text, room: float) -> Text:
    """Shrink text that is wider than its share of the figure."""
    assert text.figure is not None
    excess = text.get_window_extent().width / (room * text.figure.bbox.width)
    text.set_fontsize(float(text.get_fontsize()) / max(excess, 1))
    return text


def _footnote(names: Sequence[str], shown: Floats, view: camera.View) -> str:
    if view.flat:
        true = "a to b and a to c" if len(names) < 4 else "a to b, a to c and c to d"
        sketch = f"A flat sketch: only the angles from {true} are in proportion."
        return f"{sketch} Answers and cosines are from the whole space."
    sphere = "The unit sphere" if view.reach >= 1 else "A magnified patch of the unit sphere"
    exact = f"{sphere} through a, b and c: they and the predictions are drawn exactly."
    if len(names) < 4:
        return exact
    lost = 1 - min(shown[3], 1) ** 2
    return f"{exact} By squared length, {lost:.0%} of {names[3]} lies outside this picture."


def _shorten(word: str) -> str:
    word = visible(word)
    return word if len(word) <= 22 else word[:21] + "…"

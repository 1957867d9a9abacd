"""A panel for each method, laid out as a slide."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text

from wordturn.errors import warnings_so_far
from wordturn.methods.base import MethodRecord, predict
from wordturn.report.canvas import new_figure, quiet_about_glyphs
from wordturn.report.figures import COLOURS, add_warnings, font_families
from wordturn.scoring.answers import Ranking
from wordturn.support.arrays import Floats, lengths, unit
from wordturn.support.wording import shortened, visible
from wordturn.tasks.plot import camera, panel, scene
from wordturn.tasks.plot.scene import Point, Scene

# In inches: a 16:9 slide, and the bands for the title and the footnote.
_WIDTH = 40 / 3
_HEAD = 0.6
_FOOT = 0.5
_SAME = 1e-6
"""A length or an angle that is too small to draw."""


class Word(NamedTuple):
    text: str
    vector: Floats
    """Of length 1."""


class Attempt(NamedTuple):
    """One method's result. A method that is undefined for the question has no ranking."""

    method: MethodRecord
    ranking: Ranking | None
    starred: Word | None
    """The word to draw beside the prediction: d if it was given, or else the method's answer."""


def draw(words: Sequence[Word], attempts: Sequence[Attempt], flat: bool) -> Figure:
    """A slide of a, b, c and perhaps d, which are `words`."""
    names = [_shorten(word.text) for word in words]
    scenes = _scenes(words, attempts, flat)
    view = camera.choose(scenes, flat)
    captions = [_findings(attempt, words, flat) for attempt in attempts]

    rows = (len(attempts) + 1) // 2
    columns = min(len(attempts), 2)
    height = 7.5 if rows <= 2 else _HEAD + _FOOT + 3.2 * rows
    figure = new_figure(_WIDTH, height)
    strip = add_warnings(figure, warnings_so_far())
    height += strip
    shown = [*names, *(one.method for one in scenes), *(line for c in captions for line in c)]
    font: dict[str, Any] = {
        "family": font_families(visible("".join(shown))),
        "parse_math": False,
        "usetex": False,
    }
    size = 12 if rows > 1 else 13 if columns > 1 else 16
    with quiet_about_glyphs():
        for index, (one, findings) in enumerate(zip(scenes, captions, strict=True)):
            picture, corner, room = _cell(index, rows, columns, height, _HEAD + strip)
            colour = COLOURS[index % len(COLOURS)]
            panel.draw(figure.add_axes(picture), one, view, colour, font | {"size": size})
            lines = [one.formula, *findings]
            _caption(figure, corner, room, (one.method, lines), colour, font | {"size": size})
        font |= {"ha": "center", "va": "center"}
        title = "{} : {} :: {} : {}".format(*names, "?")
        note = _footnote(words, view)
        bold: dict[str, Any] = font | {"size": 22, "weight": "bold", "color": panel.INK}
        _fit(figure.text(0.5, 1 - (0.33 + strip) / height, title, **bold), 0.96)
        _fit(figure.text(0.5, 0.25 / height, note, size=12, color=panel.GREY, **font), 0.96)
    return figure


def _scenes(words: Sequence[Word], attempts: Sequence[Attempt], flat: bool) -> list[Scene]:
    inputs = np.array([word.vector for word in words[:3]])
    misses = [_miss(attempt, inputs) for attempt in attempts]
    if flat:
        places, scale = scene.on_circle(inputs, [miss for miss in misses if miss is not None])
    else:
        places, scale = scene.on_sphere(inputs), 1.0
    points = [
        Point(unit(place), f"{_shorten(word.text)} ({letter})", "word")
        for letter, place, word in zip("abc", places, words, strict=False)
    ]
    scenes = [scene.compose(attempt.method, points, flat) for attempt in attempts]
    for one, (_, _, starred), miss in zip(scenes, attempts, misses, strict=True):
        if starred is None:
            continue
        same = [bool(lengths(starred.vector - vector) < _SAME) for vector in inputs]
        if any(same):
            place = places[same.index(True)]
        elif not flat:
            place = _projected(starred, words)
        elif one.prediction is not None and miss is not None:
            # No one point of a circle is at the true angle from every method's prediction.
            place = scene.beyond(one.prediction, scale * miss)
        else:
            continue
        if lengths(place) > _SAME:
            label = f"{_shorten(starred.text)} ({'d' if len(words) > 3 else 'answer'})"
            one.points.append(Point(unit(place), label, "answer"))
    return scenes


def _miss(attempt: Attempt, inputs: Floats) -> float | None:
    """The angle in the whole space from the prediction to the starred word."""
    if attempt.ranking is None or attempt.starred is None:
        return None
    return scene.angle(predict(attempt.method, *inputs[:, None])[0], attempt.starred.vector)


def _projected(word: Word, words: Sequence[Word]) -> Floats:
    place: Floats = scene.on_sphere(np.array([one.vector for one in (*words[:3], word)]))[3]
    return place


def _outside(word: Word, words: Sequence[Word]) -> float:
    """The share of a word's squared length that span(a, b, c) leaves out."""
    return 1 - min(float(lengths(_projected(word, words))), 1) ** 2


def _cell(
    index: int, rows: int, columns: int, height: float, head: float
) -> tuple[tuple[float, float, float, float], tuple[float, float], float]:
    """A panel's box, and its caption's top left corner and width, as fractions of the figure."""
    width = 1 / columns
    tall = (1 - (head + _FOOT) / height) / rows
    left = index % 2 * width
    top = 1 - head / height - index // 2 * tall
    if (rows, columns) == (1, 2):
        return (
            (left, top - 0.64 * tall, width, 0.64 * tall),
            (left + 0.25 * width, top - 0.65 * tall),
            0.7 * width,
        )
    return (
        (left, top - 0.99 * tall, 0.61 * width, 0.98 * tall),
        (left + 0.63 * width, top - 0.16 * tall),
        0.36 * width,
    )


def _findings(attempt: Attempt, words: Sequence[Word], flat: bool) -> list[str]:
    """Measured in the whole space, whatever the picture leaves out."""
    method, ranking, starred = attempt
    if ranking is None:
        return []
    lines = [f"answer: {_shorten(word)} ({score:.3f})" for word, score in ranking.best[:1]]
    if len(words) > 3:
        a, b, c, d = (word.vector for word in words)
        lines.append(f"cosine with d: {predict(method, a[None], b[None], c[None])[0] @ d:.3f}")
    elif starred and not flat:
        lines.append(f"{_outside(starred, words):.0%} outside the picture")
    if ranking.passed_over:
        word, score = ranking.passed_over
        lines += [f"{_shorten(word)} is nearer ({score:.3f}),", "but is barred"]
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


def _footnote(words: Sequence[Word], view: camera.View) -> str:
    if view.flat:
        return (
            "A flat sketch: only the angles from a to b and from each prediction to its star are "
            "to scale. Cosines are from the whole space."
        )
    sphere = "The unit sphere" if view.reach >= 1 else "A magnified patch of the unit sphere"
    exact = f"{sphere} through a, b and c: they and the predictions are drawn exactly."
    if len(words) < 4:
        return f"{exact} An answer has more dimensions; its percentage is of its squared length."
    lost = _outside(words[3], words)
    name = _shorten(words[3].text)
    return f"{exact} By squared length, {lost:.0%} of {name} lies outside this picture."


def _shorten(word: str) -> str:
    return shortened(word, 22)

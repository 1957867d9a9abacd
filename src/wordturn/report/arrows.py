"""A relation as a figure: its pairs as arrows, beside the cosines between their offsets."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from wordturn.errors import ArgumentError, UndefinedError, warnings_so_far
from wordturn.plane import Pairing, Plane, evenly, flatten
from wordturn.report import figures
from wordturn.support.arrays import Floats, Ints, unit
from wordturn.support.files import PathLike, check_destination
from wordturn.support.wording import shortened, visible
from wordturn.vectors import Vectors

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Annotation

_MOST_PAIRS = 50
_MOST_WITH_FIGURES = 12
_LINE, _LETTER = 0.18, 0.075
"""A label's height, and about a letter's width, in inches."""
_GAPS = {"wspace": 0.04, "hspace": 0.05}
_SOURCE, _TARGET = figures.COLOURS[:2]
_INK, _GREY = "#1c2430", "#5b6577"


def draw(vectors: Vectors, rows: Ints, shuffled: bool, path: PathLike | None) -> "Figure":
    """`rows` has a line for each pair. `shuffled` adds a second row of panels, as a control."""
    from wordturn.report.canvas import quiet_about_glyphs

    if path is not None:
        figures.format_of(path)
        check_destination(path, vectors.origin.files)
    if len(rows) < 2:
        raise ArgumentError("A picture of a relation needs two pairs or more; got one.")
    drawn = rows[evenly(len(rows), _MOST_PAIRS)]
    plane = flatten(*unit(vectors.matrix[drawn.T]))
    if plane is None:
        raise UndefinedError(
            "The pairs' offsets cancel out, so there is no direction to draw them along. "
            "List each pair once, in one direction."
        )
    words = [[shortened(vectors.words[row]) for row in side] for side in drawn.T]
    pairings = {"The pairs": plane.pairings[0]}
    if shuffled:
        pairings["Shuffled pairs"] = plane.pairings[1]
    side = max(3.8, _LINE * (len(drawn) + 1))
    labels = _LETTER * sum(max(map(len, own)) for own in words)
    width = 2 * (side + labels) + 2.6
    note = textwrap.fill(_footnote(vectors, plane, len(rows)), int(width / _LETTER))
    texts = [*words[0], *words[1], note]
    with figures.drawing(texts, width, (side + 1) * len(pairings) + 0.6) as figure:
        panels = figure.subplots(len(pairings), 2, squeeze=False, gridspec_kw=_GAPS)
        columns = []
        for (name, pairing), (left, right) in zip(pairings.items(), panels, strict=True):
            columns += _arrows(left, name, words, plane, pairing)
            _cosines(right, words, pairing)
        figure.supxlabel(note, fontsize=9, color=_GREY)
        figures.add_warnings(figure, warnings_so_far())
        # A label's height depends on the panel's limits, which are known once it is laid out.
        with quiet_about_glyphs():
            figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for column in columns:
            _spread(column)
    if path is not None:
        figures.save(figure, path)
    return figure


def _arrows(
    axes: "Axes", name: str, words: Sequence[Sequence[str]], plane: Plane, pairing: Pairing
) -> list[list["Annotation"]]:
    """Both axes have one scale, so the angles are those of the plane."""
    arrow = {"arrowstyle": "->", "color": _INK, "alpha": 0.7, "shrinkA": 2, "shrinkB": 3}
    for start, end in zip(plane.starts, plane.ends[pairing.partners], strict=True):
        axes.annotate("", end, start, arrowprops=arrow)
    columns = []
    for edge, (places, colour) in enumerate([(plane.starts, _SOURCE), (plane.ends, _TARGET)]):
        axes.plot(*places.T, "o", color=colour, markersize=4)
        leader = {"arrowstyle": "-", "color": colour, "ls": ":", "lw": 0.6, "patchA": None}
        style: dict[str, Any] = {
            "color": colour,
            "fontsize": 9,
            "ha": ("right", "left")[edge],
            "va": "center",
        }
        # A word that is in several pairs is named once.
        named = dict.fromkeys(zip(words[edge], map(tuple, places.round(9)), strict=True))
        columns.append(
            [
                axes.annotate(
                    word,
                    place,
                    (edge, 0.5),
                    textcoords="axes fraction",
                    arrowprops=leader | {"relpos": (1 - edge, 0.5)},
                    **style,
                )
                for word, place in named
            ]
        )
    axes.margins(0.1, 0.04)
    axes.set_aspect("equal", adjustable="datalim")
    axes.set_axis_off()
    title = f"{name}\n{pairing.lost:.0%} of their squared length is hidden"
    axes.set_title(title, fontsize=11, color=_INK)
    return columns


def _spread(column: Sequence["Annotation"]) -> None:
    """Move the labels a line apart, in their points' order, by the least squared distance."""
    from scipy.optimize import isotonic_regression

    axes = column[0].axes
    assert axes is not None
    wanted: Floats = axes.transLimits.transform([label.xy for label in column])[:, 1]
    line = min(_LINE * axes.figure.dpi / axes.bbox.height, 1 / len(column))
    order = np.argsort(wanted)
    steps = line * np.arange(len(column))
    slack = isotonic_regression(wanted[order] - steps).x.clip(line / 2, 1 - line / 2 - steps[-1])
    for index, height in zip(order, slack + steps, strict=True):
        column[index].set_y(height)


def _cosines(axes: "Axes", words: Sequence[Sequence[str]], pairing: Pairing) -> None:
    from matplotlib.colors import LinearSegmentedColormap

    count = len(pairing.partners)
    shades = [_TARGET, "white", _SOURCE]
    colours = LinearSegmentedColormap.from_list("cosines", shades).with_extremes(bad="#eeeeee")
    mesh = axes.pcolormesh(pairing.cosines, cmap=colours, vmin=-1, vmax=1, edgecolors="white", lw=0)
    bar = axes.figure.colorbar(mesh, ax=axes, ticks=np.linspace(-1, 1, 5), aspect=30)
    bar.ax.spines[:].set_visible(False)
    for (i, j), cosine in np.ndenumerate(pairing.cosines):
        if count <= _MOST_WITH_FIGURES and np.isfinite(cosine):
            text = f"{cosine:z.2f}".replace("0.", ".").replace("-", "−")
            colour = "white" if abs(cosine) > 0.7 else _INK
            axes.text(j + 0.5, i + 0.5, text, ha="center", va="center", size=8, color=colour)
    names = [f"{words[0][i]} → {words[1][j]}" for i, j in enumerate(pairing.partners)]
    axes.set_yticks(np.arange(count) + 0.5, names, fontsize=9)
    axes.set(xticks=[], xlabel="the same pairs, in the same order", ylim=(count, 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    title = f"Cosines between the arrows, in every dimension\nMean {_mean(pairing)}"
    axes.set_title(title, fontsize=11, color=_INK)


def _footnote(vectors: Vectors, plane: Plane, total: int) -> str:
    count = len(plane.starts)
    which = f"{count} of {total:,} pairs, at even steps," if count < total else f"{count} pairs"
    return (
        f"{which} in {visible(vectors.name)}. The arrows are a flat view of many dimensions, "
        "chosen so that the average arrow points to the right. Even shuffled pairs point to the "
        "right in it, so trust the cosines. With the words paired at random, their mean would be "
        f"{_mean(plane.pairings[1])}."
    )


def _mean(pairing: Pairing) -> str:
    return "undefined" if pairing.agreement is None else f"{pairing.agreement:z.2f}"

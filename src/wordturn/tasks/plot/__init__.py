"""`plot`: one analogy on the unit sphere, as in the paper's figures."""

from typing import TYPE_CHECKING

from wordturn.formats import VectorsLike, as_vectors
from wordturn.methods.base import PAPER
from wordturn.methods.names import MethodsLike, get_methods, predicting
from wordturn.report import figures
from wordturn.search import Machine
from wordturn.support.arrays import unit
from wordturn.support.files import PathLike, check_destination
from wordturn.tasks.solve import answer
from wordturn.vectors import origin_of, require_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    vectors: VectorsLike,
    a: str,
    b: str,
    c: str,
    d: str | None = None,
    *,
    methods: MethodsLike | None = None,
    circle: bool = False,
    path: PathLike | None = None,
) -> "Figure":
    """Draw a : b :: c : d on the unit sphere of span(a, b, c), a panel for each method.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    a, b, c : str
        The example pair, and the word to apply it to.
    d : str, optional
        The right answer, to show beside the predictions.
    methods : str or Method, or a list of them
        The default is the paper's four, or with `circle`, offset and rotation.
    circle : bool
        Draw the flat picture of the paper's Figure 1 instead.
    path : path, optional
        Save the figure as PNG, SVG or PDF.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> plot("glove-6b-50d", "man", "woman", "king", "queen", path="king.png")  # doctest: +SKIP
    """
    from wordturn.tasks.plot import slide  # It loads matplotlib.

    if methods is None:
        methods = ("offset", "rotation") if circle else PAPER
    chosen = [predicting(method, "a figure") for method in get_methods(methods)]
    table = as_vectors(vectors)
    if path is not None:
        figures.format_of(path)
        check_destination(path, origin_of(table).files)
    words = [a, b, c] if d is None else [a, b, c, d]
    units = unit(table.matrix[require_rows(table, words)])
    answers = answer(table, words[:3], chosen, 1, "abc", Machine())
    figure = slide.draw(words, units, chosen, answers, circle)
    if path is not None:
        figures.save(figure, path)
    return figure

"""`plot`: one analogy on the unit sphere, as in the paper's figures."""

from typing import TYPE_CHECKING, Unpack

from wordturn.formats import VectorsLike
from wordturn.methods.base import PAPER
from wordturn.methods.names import MethodsLike, get_methods, predicting
from wordturn.report import figures
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import BarringOptions
from wordturn.scoring.question import Question, answer
from wordturn.scoring.settings import resolve_options
from wordturn.support.arrays import unit
from wordturn.support.files import PathLike, check_destination
from wordturn.vectors import require_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@explicit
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
    **options: Unpack[BarringOptions],
) -> "Figure":
    """Draw a : b :: c : d on the unit sphere of span(a, b, c), a panel for each method.

    A panel says when a barred input was nearer than its answer.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    a, b, c : str
        The example pair, and the word to apply it to.
    d : str, optional
        The right answer, to show beside the predictions. Without it, each method's own answer is
        drawn.
    methods : str or Method, or a list of them
        The default is the paper's four, or with `circle`, offset and rotation.
    circle : bool
        Draw the flat picture of the paper's Figure 1 instead.
    path : path, optional
        Save the figure as PNG, SVG or PDF.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it with no further setup.

    Examples
    --------
    >>> plot("glove-6b-50d", "man", "woman", "king", "queen", path="king.png")  # doctest: +SKIP
    """
    from wordturn.tasks.plot import slide  # It loads matplotlib.

    if methods is None:
        methods = ("offset", "rotation") if circle else PAPER
    chosen = [predicting(method, "a figure") for method in get_methods(methods)]
    settings = resolve_options(options)
    if path is not None:
        figures.format_of(path)
    asked = [a, b, c] if d is None else [a, b, c, d]
    table = settings.vectors_for(vectors, asked)
    if path is not None:
        check_destination(path, table.origin.files)

    def look_up(word: str) -> slide.Word:
        (row,) = require_rows(table, [word], settings.protocol.case)
        return slide.Word(word, unit(table.matrix[row]))

    words = [look_up(word) for word in asked]
    rankings = answer(table, Question([(a, b)], c), chosen, 1, settings).rankings
    attempts = []
    for method, ranking in zip(chosen, rankings.values(), strict=True):
        answered = [
            slide.Word(table.words[row], unit(table.matrix[row]))
            for row in (ranking.rows if ranking else [])
        ]
        starred = next(iter(words[3:] or answered), None)
        attempts.append(slide.Attempt(method, ranking, starred))
    figure = slide.draw(words, attempts, circle)
    if path is not None:
        figures.save(figure, path)
    return figure

"""SemEval, the figures, and the whole paper at once."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wordturn.datasets import load_semeval
from wordturn.evaluation import reproduction
from wordturn.evaluation import semeval as task
from wordturn.formats import VectorsLike, as_vectors
from wordturn.methods import PAPER, MethodLike, get_methods, predicting
from wordturn.report import paper_tables
from wordturn.report.base import Content, Report
from wordturn.report.word_tables import describe
from wordturn.search import Machine
from wordturn.signature import describe_vectors, sign
from wordturn.support.files import PathLike, check_destination
from wordturn.vectors import origin_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def semeval(
    vectors: VectorsLike,
    methods: MethodLike | Iterable[MethodLike] = task.METHODS,
    *,
    data: PathLike | None = None,
    split: str = "all",
) -> Report:
    """MaxDiff accuracy and Spearman's ρ on SemEval-2012 Task 2, overall and by category.

    `data` is the folder of the official package, which is otherwise downloaded once.
    `split` is `all` (79 categories) or `test` (69).
    """
    raters = task.get_raters(
        methods if isinstance(methods, Iterable) and not isinstance(methods, str) else [methods]
    )
    relations, table = load_semeval(data, split), as_vectors(vectors)
    rows, about = task.evaluate(table, relations, raters), describe(table)
    mistyped = [entry for relation in relations for entry in relation.mistyped]
    return Report(
        Content(
            sign(vectors=describe_vectors(table), data=task.describe(relations, split)),
            lambda: rows,
            lambda: paper_tables.semeval_layout(about, split, rows, mistyped),
            lambda: {"unused_paradigms": mistyped},
            [*origin_of(table).files, *(file for r in relations for file in r.files)],
        )
    )


def reproduce(vectors: VectorsLike, *, threads: int | None = None) -> Report:
    """Tables 1 to 4 and the SemEval table of Pitis (2016), with its figures beside ours."""
    table = as_vectors(vectors)
    result, about = reproduction.reproduce(table, Machine(threads)), describe(table)
    return Report(
        Content(
            result.signature,
            lambda: result.rows,
            lambda: paper_tables.reproduction_layout(about, result),
            lambda: {"differences": result.differences},
            result.files,
        )
    )


def plot(
    vectors: VectorsLike,
    a: str,
    b: str,
    c: str,
    d: str | None = None,
    *,
    methods: MethodLike | Iterable[MethodLike] | None = None,
    circle: bool = False,
    path: PathLike | None = None,
) -> "Figure":
    """Draw a : b :: c : d on the unit sphere of span(a, b, c), a panel for each method.

    The default methods are the paper's four. `circle` draws its flat Figure 1 instead, by default
    for `offset` and `rotation`. `path` saves the figure as PNG, SVG or PDF.
    """
    from wordturn.report import figures

    if methods is None:
        methods = ("offset", "rotation") if circle else PAPER
    chosen = [predicting(method, "a figure") for method in get_methods(methods)]
    table = as_vectors(vectors)
    if path is not None:
        figures.format_of(path)
        check_destination(path, origin_of(table).files)
    figure = figures.draw(table, [a, b, c] if d is None else [a, b, c, d], chosen, circle)
    if path is not None:
        figures.save(figure, path)
    return figure

"""`evaluate` and `regularity`, which score one set of vectors on analogies."""

from typing import Annotated, Unpack

from typer import Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.console import FAILED, fail
from wordturn.cli.outputs import Outputs, PageOutputs
from wordturn.report.analogy.results import only_methods
from wordturn.report.analogy.thresholds import shortfalls
from wordturn.scoring import options as o


def _threshold(measure: str) -> object:
    text = f"Exit with status {FAILED} if {measure} on any dataset is lower."
    return Option(min=0, max=1, metavar="FRACTION", help=text)


def evaluate(
    vectors: a.OptionalVectors = None,
    *,
    dataset: a.Datasets = None,
    method: a.Methods = None,
    outputs: PageOutputs,
    fail_under: Annotated[float | None, _threshold("the first method's top-1")] = None,
    min_coverage: Annotated[float | None, _threshold("the coverage")] = None,
    **options: Unpack[o.EvaluationOptions],
) -> None:
    """Score analogy methods on datasets.

    The default methods are the paper's four. The page that --html writes adds four controls.
    """
    outputs.check([vectors, *(dataset or [])], options)
    methods, controls = method or ["paper"], ["controls"] * (outputs.has_page and not method)
    try:
        results = wt.evaluate(
            a.or_default(vectors), dataset or "google", methods + controls, **options
        )
    except wt.CoverageError as error:
        if min_coverage:
            fail([str(error)])
        raise
    shown = only_methods(results, methods)
    outputs.deliver(shown, page=results)
    if missed := shortfalls(shown, fail_under, min_coverage):
        fail(missed)


def regularity(
    vectors: a.OptionalVectors = None,
    *,
    dataset: a.Datasets = None,
    outputs: Outputs,
    **options: Unpack[o.VocabularyOptions],
) -> None:
    """Measure how alike each category's pairs are."""
    outputs.check([vectors, *(dataset or [])], options)
    outputs.deliver(wt.regularity(a.or_default(vectors), dataset or "google", **options))

"""`evaluate` and `regularity`, which score one set of vectors on analogies."""

from typing import Annotated, Unpack

from typer import Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.console import FAILED, fail
from wordturn.cli.outputs import Outputs, PageOutputs
from wordturn.report.analogy.thresholds import LEAST_COVERAGE, shortfalls
from wordturn.scoring import options as o
from wordturn.scoring.settings import resolve_options
from wordturn.vectors import refuse_bare_model


def _threshold(measure: str, more: str = "") -> object:
    text = f"Exit with status {FAILED} if {measure} on any dataset is lower.{more}"
    return Option(min=0, max=1, metavar="FRACTION", help=text)


def evaluate(
    vectors: a.OptionalVectors = None,
    *,
    dataset: a.Datasets = None,
    method: a.Methods = None,
    outputs: PageOutputs,
    fail_under: Annotated[float | None, _threshold("the first method's top-1")] = None,
    min_coverage: Annotated[
        float | None,
        _threshold("the coverage", f" With --fail-under the default is {LEAST_COVERAGE}."),
    ] = None,
    **options: Unpack[o.EvaluationOptions],
) -> None:
    """Score analogy methods on datasets.

    The default methods are the paper's four. With --html, four controls are added.
    """
    outputs.check([vectors, *(dataset or [])], options)
    methods = method or (["paper", "controls"] if outputs.has_page else ["paper"])
    source: str | wt.Vectors = a.or_default(vectors)
    is_gate = fail_under is not None or min_coverage is not None
    if is_gate:
        source = resolve_options(options).load(source)
        refuse_bare_model(source, gate=True)
    try:
        results = wt.evaluate(source, dataset or "google", methods, **options)
    except wt.CoverageError as error:
        if is_gate:
            fail([str(error)])
        raise
    outputs.deliver(results)
    if missed := shortfalls(results, fail_under, min_coverage):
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

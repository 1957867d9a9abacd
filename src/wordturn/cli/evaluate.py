"""`evaluate`."""

from dataclasses import replace
from typing import Annotated, NoReturn

from typer import Exit, Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.cluster import connected
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.datasets import load_datasets
from wordturn.methods.names import get_methods
from wordturn.report.analogy.results import only_methods
from wordturn.report.analogy.thresholds import shortfalls
from wordturn.scoring.vocabulary import read_candidates

_BELOW_THRESHOLD = 3


def _threshold(measure: str) -> object:
    text = f"Exit with status {_BELOW_THRESHOLD} if {measure} on any dataset is lower."
    return Option(min=0, max=1, metavar="FRACTION", help=text)


def evaluate(
    vectors: o.OptionalVectors = None,
    *,
    dataset: o.Datasets = None,
    method: o.Methods = None,
    details: o.Details = False,
    compose: o.Compose = False,
    candidates: o.Candidates = None,
    sample: o.Sample = None,
    baseline: o.Baseline = "offset",
    k: o.Top = 10,
    raw: Annotated[bool, Option("--raw", help="Also predict the unnormalised vector.")] = False,
    json: o.Json = None,
    html: o.Html = None,
    save: o.Save = None,
    questions: o.Questions = None,
    errors_only: o.ErrorsOnly = False,
    fail_under: Annotated[float | None, _threshold("the first method's top-1")] = None,
    min_coverage: Annotated[float | None, _threshold("the coverage")] = None,
    rules: o.Rules,
    loading: o.Loading,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Score analogy methods on datasets.

    The default methods are the paper's four. The page that --html writes adds four controls.
    """
    outputs = Outputs(json, save, html, questions, details=details, errors_only=errors_only)
    outputs.check([vectors, candidates, *(dataset or [])])
    protocol = rules.chosen(loading.limit)
    methods = method or ["paper"]
    controls = ["controls"] if html and not method else []
    # A slip in any of these should show before a long load.
    get_methods([*methods, baseline])
    skip = loading.skip_bad_lines
    datasets = load_datasets(dataset or "google", sample=sample, skip_bad_lines=skip)
    listed = read_candidates(candidates)
    with connected(scheduler, threads) as client:
        table = replace(loading, limit=protocol.limit).load(vectors, mapped=client is not None)
        try:
            results = wt.evaluate(
                table,
                datasets,
                [*methods, *controls],
                protocol=protocol,
                baseline=baseline,
                k=k,
                raw=raw,
                compose=compose,
                candidates=listed,
                threads=threads,
                client=client,
            )
        except wt.CoverageError as error:
            if min_coverage:
                _fall_short([str(error)])
            raise
    shown = only_methods(results, methods)
    outputs.deliver(shown, page=results)
    if missed := shortfalls(shown, fail_under, min_coverage):
        _fall_short(missed)


def _fall_short(reasons: list[str]) -> NoReturn:
    for reason in reasons:
        tell(f"Failed: {reason}")
    raise Exit(_BELOW_THRESHOLD)

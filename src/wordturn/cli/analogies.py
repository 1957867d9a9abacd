"""`evaluate`, `solve` and `compare`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.datasets import load_datasets
from wordturn.errors import WordturnError
from wordturn.formats import load
from wordturn.methods.base import PAPER
from wordturn.methods.names import get_methods
from wordturn.protocol import Protocol
from wordturn.support.wording import import_extra
from wordturn.tasks.solve import solve_side_by_side

DEFAULT_VECTORS = "hf:sentence-transformers/all-MiniLM-L6-v2"


def evaluate(
    vectors: Annotated[
        str | None,
        Argument(metavar="[VECTORS]", help=f"{o.VECTORS_HELP} Default: {DEFAULT_VECTORS}."),
    ] = None,
    dataset: o.Datasets = None,
    method: o.Methods = None,
    protocol: o.ProtocolName = "standard",
    baseline: o.Baseline = "offset",
    limit: o.Limit = None,
    k: o.Top = 10,
    raw: Annotated[bool, Option("--raw", help="Also predict the unnormalised vector.")] = False,
    json: o.Json = None,
    html: o.Html = None,
    save: o.Save = None,
    questions: o.Questions = None,
    case: o.Case = None,
    bar: o.Bar = None,
    bar_top1: o.BarTop1 = None,
    accept_variants: o.AcceptVariants = None,
    skip_variants: o.SkipVariants = None,
    positive_only: o.PositiveOnly = None,
    unknown_wrong: o.UnknownWrong = False,
    threads: o.Threads = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Scan on this Dask scheduler's workers.")
    ] = None,
    no_cache: o.NoCache = False,
) -> None:
    """Score analogy methods on datasets.

    The default methods are the paper's four; with --html, the controls too.
    """
    if scheduler and threads:
        raise BadParameter("the Dask workers have their own threads.", param_hint="--threads")
    outputs = Outputs(json, save, html, questions).check([vectors, *(dataset or [])])
    rules = _rules(
        protocol,
        limit=limit,
        case=case,
        bar=bar,
        bar_top1=bar_top1,
        accept_variants=accept_variants,
        skip_variants=skip_variants,
        positive_only=positive_only,
        unknown_wrong=unknown_wrong,
    )
    methods = method or (["paper", "controls"] if html else ["paper"])
    get_methods([*methods, baseline])  # A slip here should show before a long load.
    datasets = load_datasets(dataset or "google")
    if vectors is None:
        vectors = DEFAULT_VECTORS
        questions_used = "" if dataset else ", and Google's questions"
        tell(f"No vectors given: using the token table of {vectors}{questions_used}.")
    with _cluster(scheduler) as client:
        # Workers need a store, and a limited read makes none.
        table = load(vectors, limit=None if client else rules.limit, cache=not no_cache)
        results = wt.evaluate(
            table,
            datasets,
            methods,
            protocol=rules,
            baseline=baseline,
            k=k,
            raw=raw,
            threads=threads,
            client=client,
        )
    outputs.deliver(results)


def solve(
    vectors: o.VectorsArgument,
    a: o.Word,
    b: o.Word,
    c: o.Word,
    method: o.Methods = None,
    k: Annotated[int, Option("-k", min=1, metavar="N", help="Answers to show.")] = 10,
    bar: Annotated[
        str, Option(metavar="abc", help="The inputs that cannot be answers, or none.")
    ] = "abc",
    limit: o.Limit = None,
    json: o.Json = None,
    threads: o.Threads = None,
    no_cache: o.NoCache = False,
) -> None:
    """Answer A : B :: C : ? by several methods."""
    outputs = Outputs(json).check([vectors])
    get_methods(method or PAPER)
    table = load(vectors, limit=limit, cache=not no_cache)
    outputs.deliver(solve_side_by_side(table, (a, b, c), method or PAPER, k, bar, threads))


def compare(
    vectors: Annotated[
        list[str], Argument(metavar="VECTORS...", help="Two sets of vectors or more.")
    ],
    dataset: o.Datasets = None,
    method: o.Methods = None,
    protocol: o.ProtocolName = "standard",
    baseline: o.Baseline = "offset",
    limit: o.Limit = None,
    k: o.Top = 10,
    own_candidates: Annotated[
        bool,
        Option(
            "--own-candidates",
            help="Let each answer from its whole vocabulary, not the shared part.",
        ),
    ] = False,
    json: o.Json = None,
    html: o.Html = None,
    save: o.Save = None,
    questions: o.Questions = None,
    case: o.Case = None,
    bar: o.Bar = None,
    bar_top1: o.BarTop1 = None,
    accept_variants: o.AcceptVariants = None,
    skip_variants: o.SkipVariants = None,
    positive_only: o.PositiveOnly = None,
    unknown_wrong: o.UnknownWrong = False,
    threads: o.Threads = None,
    no_cache: o.NoCache = False,
) -> None:
    """Compare vectors on the questions they share.

    Differences are paired, and from the first. The default method is offset; with --html, also
    rotation and two controls.
    """
    if len(vectors) < 2:
        raise BadParameter("give two sets of vectors or more.", param_hint="VECTORS")
    outputs = Outputs(json, save, html, questions).check([*vectors, *(dataset or [])])
    rules = _rules(
        protocol,
        limit=limit,
        case=case,
        bar=bar,
        bar_top1=bar_top1,
        accept_variants=accept_variants,
        skip_variants=skip_variants,
        positive_only=positive_only,
        unknown_wrong=unknown_wrong,
    )
    methods = method or (["offset", "rotation", "only-c", "damped"] if html else ["offset"])
    get_methods([*methods, baseline])
    datasets = load_datasets(dataset or "google")
    systems = [load(name, limit=rules.limit, cache=not no_cache) for name in vectors]
    outputs.deliver(
        wt.compare(
            systems,
            datasets,
            methods,
            protocol=rules,
            baseline=baseline,
            k=k,
            common_candidates=not own_candidates,
            threads=threads,
        )
    )


def _rules(name: str, **options: Any) -> Protocol:
    return Protocol.named(
        name, **{key: value for key, value in options.items() if value is not None}
    )


@contextmanager
def _cluster(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    distributed = import_extra("distributed", "dask", "--scheduler")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WordturnError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Start one with `dask scheduler`."
        ) from error
    with client:
        yield client

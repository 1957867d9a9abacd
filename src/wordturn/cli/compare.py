"""`compare` and `similarity`, which take several sets of vectors."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.cluster import connected
from wordturn.cli.outputs import Outputs
from wordturn.methods.names import get_methods
from wordturn.report import figures
from wordturn.report.base import inputs_of
from wordturn.scoring.vocabulary import read_candidates
from wordturn.support.wording import some
from wordturn.tasks.compare.comparison import load_both_kinds
from wordturn.tasks.compare.result import with_page
from wordturn.tasks.similarity import load_sets

_PAGE_METHODS = ["rotation", "only-c", "damped"]

Names = Annotated[
    list[str] | None,
    Option("--name", metavar="NAME", help="A short name. Give one for each set, in their order."),
]


def compare(
    vectors: Annotated[
        list[str], Argument(metavar="VECTORS...", help="Two sets of vectors or more.")
    ],
    *,
    dataset: o.Datasets = None,
    method: o.Methods = None,
    name: Names = None,
    details: o.Details = False,
    compose: o.Compose = False,
    candidates: o.Candidates = None,
    own_candidates: Annotated[
        bool,
        Option(
            "--own-candidates",
            help="Let each answer from its whole vocabulary, not the shared part.",
        ),
    ] = False,
    sample: o.Sample = None,
    baseline: o.Baseline = "offset",
    k: o.Top = 10,
    json: o.Json = None,
    html: o.Html = None,
    save: o.Save = None,
    summary: Annotated[
        bool, Option("--summary", help="Make --save write the leading table alone.")
    ] = False,
    plot: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw the leading table, as .png, .svg or .pdf."),
    ] = None,
    questions: o.Questions = None,
    errors_only: o.ErrorsOnly = False,
    rules: o.Rules,
    loading: o.Loading,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Compare vectors in one table, on what they all cover.

    Datasets may be analogies or similarity sets. The default method is offset; the page that
    --html writes adds rotation and two controls.
    """
    if len(vectors) < 2:
        raise BadParameter("give two sets of vectors or more.", param_hint="VECTORS")
    outputs = Outputs(json, save, html, questions, plot, details=details, errors_only=errors_only)
    outputs.check([*vectors, candidates, *(dataset or [])])
    protocol, methods = rules.chosen(loading.limit), method or ["offset"]
    # A slip in any of these should show before a long load.
    get_methods([*methods, baseline])
    if plot:
        figures.format_of(plot)
    analogies, sets = load_both_kinds(dataset or "google", sample, loading.skip_bad_lines)
    if not analogies and (method or questions or scheduler):
        raise BadParameter("--method, --questions and --scheduler need analogies.", param_hint="-d")
    listed = read_candidates(candidates)
    with connected(scheduler, threads) as client:
        results = wt.compare(
            _load(vectors, name, replace(loading, limit=protocol.limit), client is not None),
            [*analogies, *sets],
            [*methods, *(_PAGE_METHODS if html and not method else [])],
            protocol=protocol,
            baseline=baseline,
            k=k,
            common_candidates=not own_candidates,
            compose=compose,
            candidates=listed,
            sample=None if analogies else sample,
            threads=threads,
            client=client,
        )
    shown, page = with_page(results, methods)
    outputs.check(inputs_of(shown))
    if plot:
        shown.plot(plot)
    outputs.deliver(shown, page=page, saved=shown.summary if summary else None)


def similarity(
    vectors: Annotated[
        list[str] | None,
        Argument(metavar="[VECTORS]...", help=f"{o.VECTORS_HELP} Default: {o.DEFAULT_VECTORS}."),
    ] = None,
    *,
    dataset: Annotated[
        list[str] | None,
        Option(
            "--dataset",
            "-d",
            metavar="DATASET",
            help="A file of two words and a rating a line, or wordsim353, simlex999 (the default), "
            "men, rare-words or simverb. Repeatable.",
        ),
    ] = None,
    name: Names = None,
    compose: o.Compose = False,
    json: o.Json = None,
    save: o.Save = None,
    protocol: Annotated[
        str, Option(metavar="NAME", help="standard, gensim, word2vec or glove.")
    ] = "standard",
    case: Annotated[
        str | None,
        Option(metavar="RULE", help="Look words up by fold, exact, upper or ascii-upper."),
    ] = None,
    unknown_wrong: Annotated[
        bool, Option("--unknown-wrong", help="Give an uncovered pair the cosine 0.")
    ] = False,
    loading: o.Loading,
) -> None:
    """Correlate cosines with people's ratings of word similarity.

    Several sets of vectors are also compared, two at a time, on the pairs that both cover.
    """
    outputs = Outputs(json, save).check([*(vectors or []), *(dataset or [])])
    rules = o.Rules(protocol, case, unknown_wrong=unknown_wrong).chosen(loading.limit)
    sets = load_sets(dataset or "simlex999", loading.skip_bad_lines)
    systems = _load(vectors or [None], name, replace(loading, limit=rules.limit))
    outputs.deliver(wt.similarity(systems, sets, protocol=rules, compose=compose))


def _load(
    sources: Sequence[str | None], names: list[str] | None, loading: o.Loading, mapped: bool = False
) -> Any:
    if names and not len(sources) == len(names) == len(set(filter(str.strip, names))):
        wanted = "one name" if len(sources) == 1 else f"{len(sources)} different names"
        problem = f"give {wanted}, in the order of the vectors; got {some(names)}."
        raise BadParameter(problem, param_hint="--name")
    systems = [loading.load(source, mapped=mapped) for source in sources]
    return dict(zip(names, systems, strict=True)) if names else systems

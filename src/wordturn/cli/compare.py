"""`compare` and `similarity`, which take several sets of vectors."""

from typing import Annotated, Unpack

from typer import Argument, BadParameter, Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.outputs import Outputs, PageOutputs
from wordturn.datasets import is_ratings
from wordturn.scoring import options as o
from wordturn.tasks.compare.result import with_page

_PAGE_METHODS = ["rotation", "only-c", "damped"]


def compare(
    vectors: Annotated[
        list[str], Argument(metavar="VECTORS...", help="Two sets of vectors or more.")
    ],
    *,
    dataset: a.Datasets = None,
    method: a.Methods = None,
    name: a.Names = None,
    own_candidates: Annotated[
        bool,
        Option(
            "--own-candidates",
            help="Let each answer from its whole vocabulary, not the shared part.",
        ),
    ] = False,
    summary: Annotated[
        bool, Option("--summary", help="Make --save write the leading table alone.")
    ] = False,
    outputs: PageOutputs,
    **options: Unpack[o.AnalogyOptions],
) -> None:
    """Compare vectors in one table, on what they all cover.

    Datasets may be analogies or similarity sets. The default method is offset; the page that
    --html writes adds rotation and two controls.
    """
    if len(vectors) < 2:
        raise BadParameter("give two sets of vectors or more.", param_hint="VECTORS")
    outputs.check([*vectors, *(dataset or [])], options)
    if (method or outputs.questions or options["client"]) and all(
        map(is_ratings, dataset or ["google"])
    ):
        raise BadParameter("--method, --questions and --scheduler need analogies.", param_hint="-d")
    methods = method or ["offset"]
    results = wt.compare(
        a.named(vectors, name),
        dataset or "google",
        methods + (_PAGE_METHODS if outputs.has_page and not method else []),
        common_candidates=not own_candidates,
        **options,
    )
    shown, page = with_page(results, methods)
    outputs.deliver(shown, page=page, saved=shown.summary if summary else None)


def similarity(
    vectors: Annotated[
        list[str] | None,
        Argument(metavar="[VECTORS]...", help=f"{a.VECTORS_HELP} Default: {a.DEFAULT_VECTORS}."),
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
    name: a.Names = None,
    outputs: Outputs,
    **options: Unpack[o.ProtocolOptions],
) -> None:
    """Correlate cosines with people's ratings of word similarity.

    Several sets of vectors are also compared, two at a time, on the pairs that both cover.
    """
    outputs.check([*(vectors or []), *(dataset or [])], options)
    systems = a.named(vectors or [a.or_default(None)], name)
    outputs.deliver(wt.similarity(systems, dataset or "simlex999", **options))

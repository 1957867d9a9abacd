"""`compare` and `similarity`, which take several sets of vectors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Unpack

from typer import Argument, BadParameter, Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.console import FAILED, fail
from wordturn.cli.outputs import Outputs, PageOutputs, terminal_width
from wordturn.datasets import Ratings
from wordturn.datasets.several import kind_of_source
from wordturn.report.base import Report, as_text, suffix_of
from wordturn.scoring import options as o


@dataclass(frozen=True)
class _Outputs(PageOutputs):
    changes: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Write the questions that later vectors broke and fixed, in --save's formats.",
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.changes:
            suffix_of(self.changes)

    def _files(self) -> list[Path]:
        return [*super()._files(), *filter(None, [self.changes])]

    def _write(self, report: Any, saved: Report[Any]) -> None:
        super()._write(report, saved)
        if self.changes:
            report.changes.save(self.changes)

    def _print(self, report: Any, details: bool = False) -> None:
        super()._print(report)
        if self.changes and self.prints_text:
            print(f"\n{as_text(report.changes, terminal_width(), warnings=False)}")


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
    summary: a.Summary = False,
    fail_if_worse: Annotated[
        bool,
        Option(
            "--fail-if-worse",
            help=f"Exit with status {FAILED} if later vectors are worse than the first on any "
            "dataset, by more than chance. Each answers from its own vocabulary, on the questions "
            "that the first covers, and a lost word is a wrong answer.",
        ),
    ] = False,
    outputs: _Outputs,
    **options: Unpack[o.AnalogyOptions],
) -> None:
    """Compare vectors in one table, on what they all cover.

    Datasets may be analogies, multiple choice or similarity sets. The default method is offset,
    and direction for multiple choice.
    """
    if len(vectors) < 2:
        raise BadParameter("give two sets of vectors or more.", param_hint="VECTORS")
    outputs.check([*vectors, *(dataset or [])], options)
    kinds = set(map(kind_of_source, dataset or ["google"]))
    if (outputs.questions or options["client"]) and wt.Dataset not in kinds:
        raise BadParameter("--questions and --scheduler need analogies.", param_hint="-d")
    if (method or outputs.changes) and kinds == {Ratings}:
        raise BadParameter("--method and --changes need questions, not ratings.", param_hint="-d")
    try:
        results = wt.compare(
            a.named(vectors, name),
            dataset or "google",
            method or None,
            common_candidates=not own_candidates,
            gate=fail_if_worse,
            **options,
        )
    except wt.CoverageError as error:
        if fail_if_worse:
            fail([str(error)])
        raise
    outputs.deliver(results, saved=results.summary if summary else None)
    if fail_if_worse and results.regressions:
        fail(results.regressions)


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

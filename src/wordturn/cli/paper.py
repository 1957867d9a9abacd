"""`semeval`, `plot` and `reproduce`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.tasks.semeval.rating import METHODS


class Split(StrEnum):
    ALL = "all"
    TEST = "test"


def semeval(
    vectors: o.VectorsArgument,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="The official data package; else it is downloaded.")
    ] = None,
    split: Annotated[
        Split, Option(help="All 79 categories, or the 69 of the test set.")
    ] = Split.ALL,
    method: o.Methods = None,
    json: o.Json = None,
    save: o.Save = None,
    *,
    loading: o.Loading,
) -> None:
    """Rate word pairs on SemEval-2012 Task 2.

    The default methods are the paper's four, direction and plane-angle.
    """
    outputs = Outputs(json, save).check([vectors])
    table = loading.load(vectors)
    outputs.deliver(wt.semeval(table, method or METHODS, data=data, split=split.value))


def plot(
    vectors: o.VectorsArgument,
    a: o.Word,
    b: o.Word,
    c: o.Word,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file.")
    ],
    d: Annotated[
        str | None, Argument(help="The right answer, to show beside the predictions.")
    ] = None,
    method: o.Methods = None,
    circle: Annotated[
        bool, Option("--circle", help="Draw the flat picture of the paper's Figure 1.")
    ] = False,
    *,
    loading: o.Loading,
) -> None:
    """Draw A : B :: C : D on the unit sphere."""
    Outputs(other=output).check([vectors])
    table = loading.load(vectors)
    wt.plot(table, a, b, c, d, methods=method, circle=circle, path=output)
    tell(f"Wrote {output}")


def reproduce(
    vectors: o.VectorsArgument,
    json: o.Json = None,
    save: o.Save = None,
    threads: o.Threads = None,
    *,
    loading: o.Loading,
) -> None:
    """Print the paper's tables beside ours.

    The paper used google-news.
    """
    outputs = Outputs(json, save).check([vectors])
    outputs.deliver(wt.reproduce(loading.load(vectors), threads=threads))

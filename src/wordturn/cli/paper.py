"""`semeval` and `reproduce`."""

from pathlib import Path
from typing import Annotated, Literal, Unpack

from typer import Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.outputs import Outputs
from wordturn.scoring import options as o
from wordturn.scoring.semeval import METHODS


def semeval(
    vectors: a.VectorsArgument,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="The official data package; else it is downloaded.")
    ] = None,
    split: Annotated[
        Literal["all", "test"], Option(help="All 79 categories, or the 69 of the test set.")
    ] = "all",
    method: a.Methods = None,
    *,
    outputs: Outputs,
    **options: Unpack[o.VocabularyOptions],
) -> None:
    """Rate word pairs on SemEval-2012 Task 2.

    The default methods are the paper's four, direction and plane-angle.
    """
    outputs.check([vectors], options)
    outputs.deliver(wt.semeval(vectors, method or METHODS, data=data, split=split, **options))


def reproduce(
    vectors: a.VectorsArgument, outputs: Outputs, **options: Unpack[o.SearchOptions]
) -> None:
    """Print the paper's tables beside ours.

    The paper used google-news.
    """
    outputs.check([vectors], options)
    outputs.deliver(wt.reproduce(vectors, **options))

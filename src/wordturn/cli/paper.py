"""`semeval` and `reproduce`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.outputs import Outputs
from wordturn.scoring.semeval import METHODS
from wordturn.scoring.vocabulary import read_candidates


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
    compose: o.Compose = False,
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
    methods = method or METHODS
    outputs.deliver(wt.semeval(table, methods, data=data, split=split.value, compose=compose))


def reproduce(
    vectors: o.VectorsArgument,
    compose: o.Compose = False,
    candidates: o.Candidates = None,
    json: o.Json = None,
    save: o.Save = None,
    threads: o.Threads = None,
    *,
    loading: o.Loading,
) -> None:
    """Print the paper's tables beside ours.

    The paper used google-news.
    """
    outputs = Outputs(json, save).check([vectors, candidates])
    listed, table = read_candidates(candidates), loading.load(vectors)
    outputs.deliver(wt.reproduce(table, compose=compose, candidates=listed, threads=threads))

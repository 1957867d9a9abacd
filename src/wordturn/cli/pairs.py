"""`pairs`."""

from typing import Annotated, Unpack

from typer import Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.asking import split_vectors
from wordturn.cli.outputs import Outputs
from wordturn.scoring import options as o


def pairs(
    words: Annotated[list[str], a.words_after_vectors("A B")],
    k: Annotated[int, Option("-k", min=1, metavar="N", help="Pairs to show.")] = 30,
    *,
    outputs: Outputs,
    **options: Unpack[o.SearchOptions],
) -> None:
    """Find other pairs of words that are related as A is to B.

    For example: wordturn pairs man woman
    """
    vectors, (source, target) = split_vectors(words, (2,), "[VECTORS] A B")
    outputs.check([vectors], options)
    outputs.deliver(wt.pairs(a.or_default(vectors), source, target, k, **options))

"""`pairs`."""

from typing import Annotated

from typer import Argument, Option

from wordturn.cli import options as o
from wordturn.cli.asking import split_vectors
from wordturn.cli.outputs import Outputs
from wordturn.tasks import pairs as task


def pairs(
    words: Annotated[
        list[str],
        Argument(
            metavar="[VECTORS] A B",
            help=f"VECTORS: {o.VECTORS_HELP} Default: {o.DEFAULT_VECTORS}.",
        ),
    ],
    k: Annotated[int, Option("-k", min=1, metavar="N", help="Pairs to show.")] = 30,
    compose: o.Compose = False,
    candidates: o.Candidates = None,
    json: o.Json = None,
    save: o.Save = None,
    threads: o.Threads = None,
    *,
    loading: o.Loading,
) -> None:
    """Find other pairs of words that are related as A is to B.

    For example: wordturn pairs man woman
    """
    vectors, (a, b) = split_vectors(words, (2,), "[VECTORS] A B")
    outputs = Outputs(json, save).check([vectors, candidates])
    table = loading.load(vectors)
    outputs.deliver(
        task.pairs(table, a, b, k, compose=compose, candidates=candidates, threads=threads)
    )

"""`solve`."""

from typing import Annotated

from typer import Option

from wordturn.cli import options as o
from wordturn.cli.outputs import Outputs
from wordturn.methods.base import PAPER
from wordturn.methods.names import get_methods
from wordturn.tasks.solve import solve_side_by_side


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
    json: o.Json = None,
    threads: o.Threads = None,
    *,
    loading: o.Loading,
) -> None:
    """Answer A : B :: C : ? by several methods."""
    outputs = Outputs(json).check([vectors])
    get_methods(method or PAPER)
    table = loading.load(vectors)
    outputs.deliver(solve_side_by_side(table, (a, b, c), method or PAPER, k, bar, threads))

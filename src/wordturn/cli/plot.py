"""`plot`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs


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

"""`plot`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.asking import Bar, SkipVariants, split_vectors
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.report.figures import format_of


def plot(
    words: Annotated[
        list[str],
        Argument(
            metavar="[VECTORS] A B C [D]",
            help=f"VECTORS: {o.VECTORS_HELP} Default: {o.DEFAULT_VECTORS}. "
            "D: the right answer; without it, each method's own is drawn.",
        ),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file.")
    ],
    method: o.Methods = None,
    circle: Annotated[
        bool, Option("--circle", help="Draw the flat picture of the paper's Figure 1.")
    ] = False,
    bar: Bar = "abc",
    skip_variants: SkipVariants = False,
    compose: o.Compose = False,
    candidates: o.Candidates = None,
    *,
    loading: o.Loading,
) -> None:
    """Draw A : B :: C : D on the unit sphere.

    For example: wordturn plot man woman king -o king.png
    """
    vectors, given = split_vectors(words, (3, 4), "[VECTORS] A B C [D]")
    Outputs(other=output).check([vectors, candidates])
    format_of(output)
    wt.plot(
        loading.load(vectors),
        *given,
        methods=method,
        circle=circle,
        path=output,
        bar=bar,
        skip_variants=skip_variants,
        compose=compose,
        candidates=candidates,
    )
    tell(f"Wrote {output}")

"""`plot`."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.asking import split_vectors
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.scoring import options as o


def plot(
    words: Annotated[
        list[str],
        a.words_after_vectors(
            "A B C [D]", "D: the right answer; without it, each method's own is drawn."
        ),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file.")
    ],
    method: a.Methods = None,
    circle: Annotated[
        bool, Option("--circle", help="Draw the flat picture of the paper's Figure 1.")
    ] = False,
    **options: Unpack[o.BarringOptions],
) -> None:
    """Draw A : B :: C : D on the unit sphere.

    For example: wordturn plot man woman king -o king.png
    """
    vectors, given = split_vectors(words, (3, 4), "[VECTORS] A B C [D]")
    Outputs().check([vectors], options, output)
    wt.plot(a.or_default(vectors), *given, methods=method, circle=circle, path=output, **options)
    tell(f"Wrote {output}")

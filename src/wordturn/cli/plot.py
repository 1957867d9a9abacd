"""`plot` and `explore`, which write something to look at."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

import wordturn as wt
from wordturn.cli import arguments as a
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
    vectors, given = a.split_vectors(words, (3, 4), "[VECTORS] A B C [D]")
    Outputs().check([vectors], options, output)
    wt.plot(a.or_default(vectors), *given, methods=method, circle=circle, path=output, **options)
    tell(f"Wrote {output}")


def explore(
    vectors: a.OptionalVectors = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The page to write.")
    ] = Path("explorer.html"),
    **options: Unpack[o.VocabularyOptions],
) -> None:
    """Write a page on which to try analogies by hand.

    It needs no server and no network, and holds the first 30,000 words unless --limit or
    --candidates says otherwise.
    """
    Outputs().check([vectors], options, output)
    page = wt.explore(a.or_default(vectors), **options)
    page.save(output)
    tell(f"Wrote {output}: {page}. Open it in a browser.")

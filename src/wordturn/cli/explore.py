"""`explore`."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.scoring import options as o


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

"""`explore`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from wordturn.cli import options as o
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.tasks import explore as task


def explore(
    vectors: o.OptionalVectors = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The page to write.")
    ] = Path("explorer.html"),
    candidates: Annotated[
        str | None, Option(metavar="FILE", help="A list of the words that the page is to hold.")
    ] = None,
    compose: o.Compose = False,
    *,
    loading: o.Loading,
) -> None:
    """Write a page on which to try analogies by hand.

    It needs no server and no network, and holds the first 30,000 words unless --limit or
    --candidates says otherwise.
    """
    Outputs(other=output).check([vectors, candidates])
    limit = task.rows_needed(loading.limit, candidates, compose)
    table = replace(loading, limit=limit).load(vectors)
    page = task.explore(table, limit=limit, candidates=candidates, compose=compose)
    page.save(output)
    tell(f"Wrote {output}: {page}. Open it in a browser.")

"""`info`, `convert`, `datasets` and `cache`."""

from pathlib import Path
from typing import Annotated, Literal, Unpack

from typer import Argument, Option

import wordturn as wt
from wordturn.cli import arguments as a
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.formats import caching
from wordturn.formats.writing import choose_format
from wordturn.scoring import options as o
from wordturn.scoring.settings import resolve_options
from wordturn.support.cache import root
from wordturn.support.wording import counted, visible
from wordturn.tasks.datasets import list_datasets


def info(
    vectors: a.VectorsArgument,
    verify: Annotated[
        bool, Option("--verify", help="Check a store against the hash it was written with.")
    ] = False,
    *,
    outputs: Outputs,
    **options: Unpack[o.LoadingOptions],
) -> None:
    """Describe a vector file."""
    outputs.check([vectors], options)
    outputs.deliver(wt.info(vectors, verify=verify, **options))


def convert(
    vectors: a.VectorsArgument,
    output: Annotated[
        Path,
        Argument(
            metavar="OUTPUT",
            help=".vec or .txt for text, .bin for binary, .wt for a store; the first two may add "
            ".gz.",
        ),
    ],
    to: Annotated[
        Literal["text", "binary", "store"] | None, Option(help="The format, whatever the name.")
    ] = None,
    underscores: Annotated[
        bool, Option("--underscores", help="Replace spaces inside words.")
    ] = False,
    **options: Unpack[o.VocabularyOptions],
) -> None:
    """Write word2vec text, binary, or a store."""
    Outputs().check([vectors], options, output)
    form = choose_format(output, to)
    table = resolve_options(options).listed(vectors)
    wt.save(table, output, format=form, underscores=underscores)
    size = f"{counted(len(table), 'word')} × {table.dimensions}"
    tell(f"Wrote {output} ({form}): {size}, from {table.name}")


def datasets(outputs: Outputs) -> None:
    """List the datasets that have names."""
    outputs.deliver(list_datasets())


def cache(
    action: Annotated[Literal["list", "clear"], Argument(metavar="[list|clear]")] = "list",
) -> None:
    """List what is in the cache, or remove it all."""
    if action == "list":
        caching.prune()
    entries = caching.entries()
    total = f"{counted(len(entries), 'item')}, {sum(entry.size for entry in entries) / 1e6:,.1f} MB"
    if action == "clear":
        caching.clear()
        print(visible(f"Removed {total}, from {root()}"))
        return
    print(visible(f"{root()}: {total}"))
    for entry in entries:
        print(visible(f"{entry.size / 1e6:>10,.1f} MB  {entry.kind:<8}  {entry.name}"))

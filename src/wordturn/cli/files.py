"""`info`, `convert`, `datasets` and `cache`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordturn as wt
from wordturn.cli import options as o
from wordturn.cli.console import tell
from wordturn.cli.outputs import Outputs
from wordturn.formats import caching
from wordturn.formats.writing import choose_format
from wordturn.support.cache import root
from wordturn.support.wording import counted, visible
from wordturn.tasks.convert import selected
from wordturn.tasks.datasets import list_datasets


class Format(StrEnum):
    TEXT = "text"
    BINARY = "binary"
    STORE = "store"


class Action(StrEnum):
    LIST = "list"
    CLEAR = "clear"


def info(
    vectors: o.VectorsArgument,
    verify: Annotated[
        bool, Option("--verify", help="Check a store against the hash it was written with.")
    ] = False,
    json: o.Json = None,
    *,
    loading: o.Loading,
) -> None:
    """Describe a vector file."""
    outputs = Outputs(json).check([vectors])
    outputs.deliver(wt.info(loading.load(vectors), verify=verify))


def convert(
    vectors: o.VectorsArgument,
    output: Annotated[
        Path,
        Argument(
            metavar="OUTPUT",
            help=".vec or .txt for text, .bin for binary, .wt for a store; the first two may add "
            ".gz.",
        ),
    ],
    to: Annotated[Format | None, Option(help="The format, whatever the name.")] = None,
    underscores: Annotated[
        bool, Option("--underscores", help="Replace spaces inside words.")
    ] = False,
    compose: o.Compose = False,
    candidates: o.Candidates = None,
    *,
    loading: o.Loading,
) -> None:
    """Write word2vec text, binary, or a store."""
    Outputs(other=output).check([vectors, candidates])
    form = choose_format(output, to.value if to else None)
    table = selected(loading.load(vectors), compose, candidates)
    wt.save(table, output, format=form, underscores=underscores)
    tell(f"Wrote {output} ({form}): {counted(len(table), 'word')} × {table.dimensions}")


def datasets(json: o.Json = None, save: o.Save = None) -> None:
    """List the datasets that have names."""
    Outputs(json, save).check([]).deliver(list_datasets())


def cache(
    action: Annotated[Action, Argument(help="List what is there, or remove it all.")] = Action.LIST,
) -> None:
    """List or clear the cache."""
    if action is Action.LIST:
        caching.prune()
    entries = caching.entries()
    total = f"{counted(len(entries), 'item')}, {sum(entry.size for entry in entries) / 1e6:,.1f} MB"
    if action is Action.CLEAR:
        for entry in entries:
            caching.remove(entry)
        print(visible(f"Removed {total}, from {root()}"))
        return
    print(visible(f"{root()}: {total}"))
    for entry in entries:
        print(visible(f"{entry.size / 1e6:>10,.1f} MB  {entry.kind:<8}  {entry.name}"))

"""What a user may write after a path to settle a table's layout: `::columns=` and `::header=`."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from wordturn.errors import ArgumentError
from wordturn.support.files import PathLike

_HINT = "(?:columns|header)="


class Hints(NamedTuple):
    columns: str = ""
    """Names, numbers from 1 and ranges, such as `word,3-5`."""
    header: int | None = None
    """The number of the last line above the data. Zero says that the data starts at once."""


NO_HINTS = Hints()


def take_hints(choices: list[str]) -> Hints:
    """Remove the hints from the front of `choices`, the parts that follow a path's `::`."""
    given = {}
    while choices and re.match(_HINT, choices[0]):
        key, _, given[key] = choices.pop(0).partition("=")
    header = given.get("header")
    if header is not None and not re.fullmatch("[0-9]{1,3}", header):
        raise ArgumentError(f"Expected a line number after ::header=, or 0; got {header!r}.")
    return Hints(given.get("columns", ""), None if header is None else int(header))


def split_hints(source: PathLike) -> tuple[Path, Hints]:
    path, *choices = re.split(f"::(?={_HINT})", os.fspath(source))
    return Path(os.path.expanduser(path)), take_hints(choices)

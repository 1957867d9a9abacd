"""What a user may write after a path to settle a table's layout: `::columns=` and `::header=`."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from wordturn.errors import ArgumentError
from wordturn.support.files import PathLike
from wordturn.support.text import Line
from wordturn.support.wording import quoted


class Hints(NamedTuple):
    columns: str = ""  # Names, numbers from 1 and ranges, such as `word,3-5`.
    header: int | None = None  # The last line above the data, or 0 if there is none.
    path: str = ""  # What the hints follow, if that is a folder, a zip or a matrix.
    separator: str = ""  # Given only by a caller that knows it.


def take_hints(choices: list[str]) -> Hints:
    """Remove the hints from the front of `choices`, the parts that follow a path's `::`."""
    given = {}
    while choices and re.match("(columns|header)=", choices[0]):
        key, _, given[key] = choices.pop(0).partition("=")
    if (header := given.get("header")) is not None and not re.fullmatch("[0-9]{1,3}", header):
        raise ArgumentError(f"Expected a line number after ::header=, or 0; got {header!r}.")
    return Hints(given.get("columns", ""), None if header is None else int(header))


def split_hints(source: PathLike) -> tuple[Path, Hints]:
    path, *choices = re.split("::(?=columns=|header=)", os.fspath(source))
    return Path(os.path.expanduser(path)), take_hints(choices)


def about_header(line: Line, last: int, kept: bool = False) -> str:
    """Say how the lines from this one to number `last` were taken, and how to settle that."""
    (number, text), how = line, "kept as data" if kept else "taken for a title or header"
    what = f"{quoted(text)} {f'and all down to line {last:,} were' if last > number else 'was'}"
    advice = f"::header={last} to the path for a header, or ::header={number - 1} for data"
    return f"line {number:,}: {what} {how}. Add {advice}."

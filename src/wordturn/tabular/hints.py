"""What a user may write after a table's path, such as `::columns=` and `::encoding=`."""

import os
import re
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from wordturn.errors import ArgumentError
from wordturn.support.files import PathLike

_KEY = "(?:columns|header|encoding|sheet|answers-from)="


class Hints(NamedTuple):
    columns: str = ""
    """Names, numbers from 1 and ranges, such as `word,3-5`."""
    header: int | None = None
    """The last line above the data, or 0 if there is none."""
    encoding: str = ""
    sheet: str = ""
    """The name of a workbook's sheet."""
    answers_from: int | None = None
    """The number of a multiple-choice question's first choice."""
    path: str = ""
    """What the hints follow, if that is not the file's own name but a matrix and its word list."""

    def written(self) -> str:
        """All but the columns, as they are typed."""
        given = {"sheet": self.sheet, "encoding": self.encoding, "header": self.header}
        return "".join(
            f"::{key}={value}" for key, value in given.items() if value not in ("", None)
        )


def split_hints(source: PathLike) -> tuple[Path, Hints]:
    path, *choices = re.split(f"::(?={_KEY})", os.fspath(source))
    return Path(os.path.expanduser(path)), take_hints(choices)


def is_hint(choice: str) -> bool:
    return bool(re.match(_KEY, choice))


def take_hints(choices: list[str]) -> Hints:
    """Remove the hints from the front of `choices`, the parts that follow a path's `::`."""
    given = {}
    while choices and is_hint(choices[0]):
        key, _, value = choices.pop(0).partition("=")
        given[key] = value
    header = given.get("header")
    first = given.get("answers-from")
    if header is not None and not re.fullmatch("[0-9]{1,3}", header):
        raise ArgumentError(f"Expected a line number after ::header=, or 0; got {header!r}.")
    if first not in (None, "0", "1"):
        raise ArgumentError(f"Expected 0 or 1 after ::answers-from=; got {first!r}.")
    return Hints(
        columns=given.get("columns", ""),
        header=None if header is None else int(header),
        encoding=_known_encoding(given["encoding"]) if "encoding" in given else "",
        sheet=given.get("sheet", ""),
        answers_from=None if first is None else int(first),
    )


def take_encoding(choices: list[str]) -> str:
    """Remove `encoding=` from among the hints at the front of `choices`, and return its value."""
    for choice in takewhile(is_hint, list(choices)):
        if choice.startswith("encoding="):
            choices.remove(choice)
            return _known_encoding(choice.removeprefix("encoding="))
    return ""


def _known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ArgumentError(
            f"There is no text encoding {name!r}. Give one of Python's names after ::encoding=, "
            "such as cp1251, cp1250, gbk or shift_jis."
        ) from None
    return name

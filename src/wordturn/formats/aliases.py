"""Keys that share a word's row, as a store attaches them and as a file beside any other format.

word2vec's formats could hold such a key only as a copy of the row, which would answer for a barred
input.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from wordturn.errors import FileError
from wordturn.support.files import PathLike, atomic_write, unreadable

NAME = "aliases"
VERSION = 1


def encode(aliases: Mapping[str, str]) -> bytes:
    return json.dumps({"version": VERSION, "aliases": dict(aliases)}).encode()


def decode(content: bytes, place: str) -> dict[str, str]:
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        saved = json.loads(content)
        if saved["version"] == VERSION and set(map(type, saved["aliases"].values())) <= {str}:
            return dict(saved["aliases"])
    raise FileError(
        f"{place}: the list of keys that share a row is damaged, or from a newer wordturn. "
        "Save the vectors again, or upgrade."
    )


def beside(path: PathLike) -> Path:
    return Path(f"{path}.{NAME}.json")


def read(file: Path) -> dict[str, str]:
    try:
        return decode(file.read_bytes(), str(file))
    except OSError as error:
        raise unreadable(file, error) from error


def write(file: Path, aliases: Mapping[str, str]) -> None:
    """Write the aliases, or else remove those of the vectors that were here before."""
    if aliases:
        with atomic_write(file) as stream:
            stream.write(encode(aliases))
    elif file.is_file():
        try:
            file.unlink()
        except OSError as error:
            raise FileError(
                f"Cannot remove {file}: {error.strerror}. Remove it by hand."
            ) from error

"""Keys that share a word's row, as a store attaches them and as a file beside any other format.

word2vec's formats could hold such a key only as a copy of the row, which would answer for a barred
input.
"""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from wordturn.errors import FileError, warn
from wordturn.support.files import PathLike, atomic_write, unreadable
from wordturn.vectors import Vectors, amended

NAME = "aliases"
VERSION = 1


def encode(aliases: Mapping[str, str], **more: Any) -> bytes:
    return json.dumps({"version": VERSION, **more, "aliases": dict(aliases)}).encode()


def decode(content: bytes, place: str) -> dict[str, Any]:
    """The saved document, whose `aliases` map each key to a word."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        saved = json.loads(content)
        if saved["version"] == VERSION and set(map(type, saved["aliases"].values())) <= {str}:
            return dict(saved)
    raise FileError(
        f"{place}: the list of keys that share a row is damaged, or from a newer wordturn. "
        "Save the vectors again, or upgrade."
    )


def with_those_beside(vectors: Vectors, path: Path) -> Vectors:
    """The vectors that were read from `path`, with any aliases that were saved beside it."""
    if not os.path.isfile(file := _beside(path)):
        return vectors
    try:
        saved, size = decode(file.read_bytes(), str(file)), path.stat().st_size
    except OSError as error:
        raise unreadable(file, error) from error
    if saved.get("size") != size:
        warn(f"{file} is not used, since {path.name} has changed. Delete it, or save them again.")
        return vectors
    return amended(vectors, aliases=saved["aliases"], files=(*vectors.origin.files, file))


def write_beside(path: PathLike, size: int, aliases: Mapping[str, str]) -> None:
    """Write the aliases of a file of `size` bytes, or remove those of the file that it replaces."""
    file = _beside(path)
    if aliases:
        with atomic_write(file) as stream:
            stream.write(encode(aliases, size=size))
    elif file.is_file():
        try:
            file.unlink()
        except OSError as error:
            raise FileError(
                f"Cannot remove {file}: {error.strerror}. Remove it by hand."
            ) from error


def _beside(path: PathLike) -> Path:
    return Path(f"{path}.{NAME}.json")

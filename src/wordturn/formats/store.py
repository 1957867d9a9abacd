"""wordturn's own format: one file that is memory-mapped, and so opens at once.

docs/formats.md gives the layout. A change to it needs a new VERSION, and a reader for this one.
"""

import json
import os
import struct
import uuid
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from wordturn.errors import FileError
from wordturn.formats.reading import Reading, Stamp
from wordturn.support.arrays import Floats
from wordturn.support.files import PathLike, atomic_write, unreadable, writing_behind
from wordturn.vectors import MappedMatrix, Origin, Vectors, trusted

MAGIC = b"\x89WTURN\r\n"
VERSION = 1
SUFFIX = ".wt"

# Magic, version, checksum, rows, dimensions, bytes of description, bytes of words, identity.
_HEADER = struct.Struct("<8sII4Q16s")
_MATRIX_START = 4096


@dataclass(frozen=True)
class Description:
    """What a cached store remembers of its source."""

    name: str
    format: str
    notes: list[str]
    duplicates: int
    stamps: list[Stamp]
    revision: str | None

    @classmethod
    def of(cls, reading: Reading) -> "Description":
        parts = reading.notes, reading.duplicates, reading.stamps, reading.revision
        return cls(reading.name, reading.format, *parts)


def write(path: PathLike, blocks: Iterable[tuple[list[str], Floats]], reading: Reading) -> None:
    """Write blocks as they come, so that the matrix is never in memory."""
    words: list[str] = []
    dimensions = 0
    with atomic_write(path) as file:
        file.seek(_MATRIX_START)
        with writing_behind(file) as write_behind:
            for block_words, rows in blocks:
                words += block_words
                dimensions = rows.shape[1]
                write_behind(rows.data)
        described = json.dumps(vars(Description.of(reading))).encode()
        listed = json.dumps(words, separators=(",", ":")).encode()
        file.writelines([described, listed])
        sizes = len(words), dimensions, len(described), len(listed)
        file.seek(0)
        file.write(
            _HEADER.pack(
                MAGIC, VERSION, _checksum(sizes, described, listed), *sizes, uuid.uuid4().bytes
            )
        )


def open_store(path: Path, name: str | None = None) -> tuple[Vectors, Description]:
    """Map a store. Given a `name`, it stands in for its source, as a cached store does."""
    try:
        with path.open("rb") as file:
            header, shape, description, words = _read_parts(path, file)
            matrix = np.memmap(file, "<f4", "r", _MATRIX_START, shape)
    except OSError as error:
        raise unreadable(path, error) from error
    mapped = MappedMatrix(path.absolute(), _MATRIX_START, shape, header)
    if name is None:
        origin = Origin(f"wordturn store, version {VERSION}", (path,), 0, mapped)
    else:
        files = tuple(Path(stamp[0]) for stamp in description.stamps)
        origin = Origin(description.format, files, description.duplicates, mapped)
    return trusted(words, matrix, name or path.name, origin), description


def _read_parts(
    path: Path, file: BinaryIO
) -> tuple[bytes, tuple[int, int], Description, list[str]]:
    damaged = FileError(f"The store {path} is truncated or damaged. Convert its source again.")
    header = file.read(_HEADER.size)
    if len(header) < _HEADER.size or not header.startswith(MAGIC):
        raise damaged
    _, version, checksum, *sizes, _ = _HEADER.unpack(header)
    if version > VERSION:
        raise FileError(f"{path} is a version {version} store, newer than this wordturn. Upgrade.")
    rows, dimensions, described_bytes, listed_bytes = sizes
    matrix_end = _MATRIX_START + 4 * rows * dimensions
    if os.fstat(file.fileno()).st_size != matrix_end + described_bytes + listed_bytes:
        raise damaged
    file.seek(matrix_end)
    described, listed = file.read(described_bytes), file.read(listed_bytes)
    if version != VERSION or checksum != _checksum(sizes, described, listed):
        raise damaged
    try:
        description, words = Description(**json.loads(described)), json.loads(listed)
    except (ValueError, TypeError) as error:
        raise damaged from error
    if not isinstance(words, list) or not 0 < rows == len(words) or not dimensions:
        raise damaged
    return header, (rows, dimensions), description, words


def _checksum(sizes: Iterable[Any], described: bytes, listed: bytes) -> int:
    return zlib.crc32(listed, zlib.crc32(struct.pack("<4Q", *sizes) + described))

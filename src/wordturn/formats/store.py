"""wordturn's own format: one file that is memory-mapped, and so opens at once.

docs/internals/store.md gives the layout. A change to it needs a new VERSION, and a reader for
this one.
"""

import json
import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import prod
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypedDict

import numpy as np
import xxhash
from numpy.typing import NDArray

from wordturn._version import __version__
from wordturn.errors import FileError
from wordturn.formats.reading import Reading, Stamp
from wordturn.signature import content_hash, encode_words
from wordturn.support import progress
from wordturn.support.arrays import Floats
from wordturn.support.files import PathLike, atomic_write, unreadable, writing_behind
from wordturn.vectors import MappedMatrix, Origin, Vectors, trusted

MAGIC = b"\x89WTURN\r\n"
VERSION = 2
SUFFIX = ".wt"

_HEADER = struct.Struct("<8sII4Q16s")
_MATRIX_START = 4096
_ALIGNMENT = 64
_SLOW_TO_CHECK = 10**9


class _Header(NamedTuple):
    magic: bytes
    version: int
    checksum: int
    rows: int
    dimensions: int
    described_bytes: int
    listed_bytes: int
    digest: bytes
    """The hash of the matrix and the words. Version 1 has random bytes here."""


class _Attachment(TypedDict):
    dtype: str | None
    """None for plain bytes."""
    shape: list[int]
    hash: str


@dataclass(frozen=True)
class Description:
    """What a store remembers of its source, and what it holds besides words and rows."""

    name: str
    format: str
    notes: list[str]
    duplicates: int
    stamps: list[Stamp]
    revision: str | None
    release: str | None = None
    """The version of wordturn that wrote the store."""
    attachments: dict[str, _Attachment] = field(default_factory=dict)
    skipped_lines: int = 0


def write(path: PathLike, blocks: Iterable[tuple[list[str], Floats]], reading: Reading) -> None:
    """Write and hash blocks as they come, so that the matrix is never in memory."""
    words: list[str] = []
    dimensions = 0
    digest = xxhash.xxh3_128()
    with atomic_write(path) as file:
        file.seek(_MATRIX_START)
        with writing_behind(file) as write_behind:
            for block_words, rows in blocks:
                words += block_words
                dimensions = rows.shape[1]
                write_behind(rows.data)
                digest.update(rows.data)
        attachments = {name: _attach(file, value) for name, value in reading.attachments.items()}
        description = Description(
            name=reading.name,
            format=reading.format,
            notes=reading.notes,
            duplicates=reading.duplicates,
            stamps=reading.stamps,
            revision=reading.revision,
            release=__version__,
            attachments=attachments,
            skipped_lines=reading.skipped_lines,
        )
        described = json.dumps(vars(description)).encode()
        listed = encode_words(words)
        file.writelines([described, listed])
        digest.update(listed)
        header = _Header(
            magic=MAGIC,
            version=VERSION,
            checksum=_checksum(len(words), dimensions, described, listed),
            rows=len(words),
            dimensions=dimensions,
            described_bytes=len(described),
            listed_bytes=len(listed),
            digest=digest.digest(),
        )
        file.seek(0)
        file.write(_HEADER.pack(*header))


def open_store(path: Path, name: str | None = None) -> tuple[Vectors, Description]:
    """Map a store. Given a `name`, it stands in for its source, as a cached store does."""
    with _opened(path) as (file, header, described):
        listed_start = file.tell()
        listed = file.read()
        if header.checksum != _checksum(header.rows, header.dimensions, described, listed):
            raise ValueError("wrong checksum")
        description = Description(**json.loads(described))
        words = json.loads(listed)
        if not isinstance(words, list) or not 0 < header.rows == len(words):
            raise ValueError("wrong number of words")
        shape = header.rows, header.dimensions
        matrix = np.memmap(file, "<f4", "r", _MATRIX_START, shape)
        attachments, end = _map_attachments(file, description, _MATRIX_START + matrix.nbytes)
        if not header.dimensions or end + len(described) != listed_start:
            raise ValueError("wrong size")
    origin = Origin(
        format=f"wordturn store, version {header.version}",
        files=(path,),
        mapped=MappedMatrix(path.absolute(), _MATRIX_START, shape, _HEADER.pack(*header)),
        digest=header.digest.hex() if header.version > 1 else None,
        attachments=attachments,
    )
    if name:
        origin = replace(
            origin,
            format=description.format,
            files=tuple(Path(stamp[0]) for stamp in description.stamps),
            duplicates=description.duplicates,
            skipped_lines=description.skipped_lines,
        )
    return trusted(words, matrix, name or path.name, origin), description


def describe(path: Path) -> Description:
    """A store's description, without the cost of reading its words."""
    with _opened(path) as (_, _, described):
        return Description(**json.loads(described))


def verify(path: Path) -> bool:
    """Whether a store has hashes, as version 1 has not. If any is wrong, this raises."""
    vectors, description = open_store(path)
    origin = vectors.origin
    if origin.digest is None:
        return False
    with progress.task("Checking the vectors", shown=vectors.matrix.nbytes > _SLOW_TO_CHECK):
        if content_hash(vectors.words, vectors.matrix) != origin.digest:
            raise _damaged(path, "its vectors")
        for name, attachment in description.attachments.items():
            if _hash(origin.attachments[name]) != attachment["hash"]:
                raise _damaged(path, f"its attachment {name!r}")
    return True


def _damaged(path: Path, part: str) -> FileError:
    return FileError(
        f"The store {path} is damaged: the hash of {part} has changed since it was written. "
        "Delete it, and load or convert its source again."
    )


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, _Header, bytes]]:
    """The file, positioned at its words, with its header and the bytes of its description."""
    try:
        with path.open("rb") as file:
            header = _Header._make(_HEADER.unpack(file.read(_HEADER.size)))
            if header.magic == MAGIC and header.version > VERSION:
                raise FileError(
                    f"{path} is a version {header.version} store, newer than this wordturn. "
                    "Upgrade."
                )
            start = os.fstat(file.fileno()).st_size - header.described_bytes - header.listed_bytes
            if header.magic != MAGIC or not header.version or start < _MATRIX_START:
                raise ValueError("wrong header")
            file.seek(start)
            yield file, header, file.read(header.described_bytes)
    except OSError as error:
        raise unreadable(path, error) from error
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, struct.error) as bad:
        raise FileError(
            f"The store {path} is truncated or damaged. Convert its source again."
        ) from bad


def _attach(file: BinaryIO, value: bytes | NDArray[Any]) -> _Attachment:
    file.write(bytes(-file.tell() % _ALIGNMENT))
    if isinstance(value, bytes):
        file.write(value)
        return {"dtype": None, "shape": [len(value)], "hash": _hash(value)}
    array = np.ascontiguousarray(value)
    file.write(array.data)
    return {"dtype": array.dtype.str, "shape": list(value.shape), "hash": _hash(array)}


def _map_attachments(
    file: BinaryIO, description: Description, position: int
) -> tuple[dict[str, bytes | NDArray[Any]], int]:
    """The attachments that start at `position`, and where they end."""
    found: dict[str, bytes | NDArray[Any]] = {}
    content = np.memmap(file, np.uint8, "r")
    for name, attachment in description.attachments.items():
        position += -position % _ALIGNMENT
        dtype, shape = attachment["dtype"], attachment["shape"]
        # NumPy refuses here a type that holds Python objects, and a size beyond the file's.
        array = np.frombuffer(content.data, dtype or np.uint8, prod(shape), position)
        found[name] = array.reshape(shape) if dtype else array.tobytes()
        position += array.nbytes
    return found, position


def _hash(value: bytes | NDArray[Any]) -> str:
    return xxhash.xxh3_128_hexdigest(value if isinstance(value, bytes) else value.data)


def _checksum(rows: int, dimensions: int, described: bytes, listed: bytes) -> int:
    sizes = struct.pack("<4Q", rows, dimensions, len(described), len(listed))
    return zlib.crc32(listed, zlib.crc32(sizes + described))

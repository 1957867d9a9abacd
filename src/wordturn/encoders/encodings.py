"""Encoded words on disk, so that each is encoded only once.

A file holds one output for the words that were encoded together. It is an `.npy` matrix, then
the words as JSON, that text's length, and a hash of all this.
"""

import hashlib
import json
import os
import shutil
import struct
import tempfile
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import xxhash

from wordturn._version import __version__
from wordturn.errors import warn
from wordturn.support import cache
from wordturn.support.arrays import Floats, Ints
from wordturn.support.files import WriteError, atomic_write
from wordturn.vectors import MappedMatrix, Origin, Vectors, trusted

VERSION = 3
"""Part of every file's name. Raise it when the same words would be encoded or kept differently."""
KEPT_BYTES = 10**10

Batch = tuple[Ints, Sequence[Floats]]
"""Some of the words' positions in their list, and those words' rows for each output."""

_END = struct.Struct("<Q16s")
_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class EncodedFile:
    """A file that has some of the wanted words."""

    mapped: MappedMatrix
    matrix: Floats
    words: list[str]
    partly_unknown: list[str]
    """The words that the tokenizer knew only in part, kept so that a cached result warns too."""
    places: Ints
    """The wanted words that it has, by their positions in their list."""
    rows: Ints

    def vectors(self, words: list[str]) -> Vectors:
        """The wanted words, all of which it has. They stay on disk if they come first in it."""
        if np.array_equal(self.rows, np.arange(len(words))):
            return trusted(words, self.matrix[: len(words)], "", Origin(mapped=self.mapped))
        mapped = replace(self.mapped, rows=self.rows)
        return trusted(words, self.matrix[self.rows], "", Origin(mapped=mapped))


class Encodings:
    """What one revision of a model gave in one context.

    Unless the files are `lasting`, they go when this object does. `earlier` is a pattern for the
    labels of revisions that cannot be opened again.
    """

    def __init__(self, label: str, context: object, lasting: bool, earlier: str | None) -> None:
        self._lasting = lasting
        self._earlier = earlier
        self._folders = [cache.shelf("encodings") / label if lasting else self._temporary_folder()]
        # The cache removes the files that do not begin with this release's number.
        self._prefix = f"v{__version__}-{_digest([VERSION, context])}-"

    def facts(self, name: str, compute: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """A few facts about the model, kept so that using its cached words does not load it."""
        path = self._folders[-1] / f"{self._prefix}{name}.json"
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads(path.read_bytes()))
        facts = compute()
        with suppress(OSError, WriteError):  # Writing the first words will report the fault.
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                file.write(json.dumps(facts).encode())
        return facts

    def find(self, output: str, words: Sequence[str]) -> tuple[list[EncodedFile], list[str]]:
        """The files that have some of the words, and the words that none has."""
        parts = []
        missing = np.arange(len(words))
        for path in self._files(output):
            try:
                if len(missing) and (part := _open(path, words, missing)):
                    parts.append(part)
                    missing = np.setdiff1d(missing, part.places, assume_unique=True)
            except OSError:  # It may be another user's, or another run may have removed it.
                continue
            except (ValueError, LookupError, TypeError, struct.error):
                _remove(path)
        return parts, list(dict.fromkeys(words[place] for place in missing.tolist()))

    def write(
        self,
        outputs: Sequence[str],
        words: Sequence[str],
        partly_unknown: Collection[str],
        encode: Callable[[], Iterable[Batch]],
    ) -> None:
        """Write each batch as it comes, so that no matrix is ever in memory."""
        folder = self._folders[-1]
        listed = json.dumps([words, list(partly_unknown)]).encode()
        paths = [folder / f"{self._prefix}{output}-{_digest(words)}.npy" for output in outputs]
        if self._lasting:
            with suppress(OSError):
                self._evict(folder)
        with suppress(OSError):  # A folder that cannot be made shows when a file is opened.
            folder.mkdir(parents=True, exist_ok=True)
        try:
            with ExitStack() as stack:
                files = [stack.enter_context(atomic_write(path)) for path in paths]
                for rows, blocks in encode():
                    for file, block in zip(files, blocks, strict=True):
                        _write_rows(file, len(words), rows, block)
                for file, path in zip(files, paths, strict=True):
                    _seal(file, listed, path.name)
        except WriteError as error:
            if not self._lasting:
                raise
            warn(cache.describe_failure(error))
            self._lasting = False
            self._folders.append(self._temporary_folder())
            self.write(outputs, words, partly_unknown, encode)

    def merge(self, output: str, words: Sequence[str], parts: Sequence[EncodedFile]) -> None:
        """Replace some files by one that begins with these words, which can then be mapped."""
        joined = list(dict.fromkeys([*words, *(word for part in parts for word in part.words)]))
        place_of = {word: place for place, word in enumerate(joined)}

        def copied() -> Iterator[Batch]:
            for part in reversed(parts):
                places = np.array([place_of[word] for word in part.words])
                for start in range(0, len(places), _BLOCK_ROWS):
                    block = slice(start, start + _BLOCK_ROWS)
                    yield places[block], [part.matrix[block]]

        self.write(
            [output], joined, {word for part in parts for word in part.partly_unknown}, copied
        )
        for part in parts:
            if part.words != joined and part.mapped.path.parent == self._folders[-1].absolute():
                _remove(part.mapped.path)

    def _evict(self, folder: Path) -> None:
        """Keep the most recently used files, up to a total size, and all of this context's."""
        for earlier in folder.parent.glob(self._earlier) if self._earlier else ():
            if earlier != folder:
                shutil.rmtree(earlier, ignore_errors=True)
        found = _statuses(folder.parent.glob("*@*/v*.npy"))
        total = 0
        for path in sorted(found, key=lambda path: -found[path].st_mtime_ns):
            total += found[path].st_size
            in_use = path.parent == folder and path.name.startswith(self._prefix)
            if total > KEPT_BYTES and not in_use:
                _remove(path)

    def _files(self, output: str) -> list[Path]:
        """The largest come first, so that as few as possible are needed."""
        pattern = f"{self._prefix}{output}-*.npy"
        found = _statuses(path for folder in self._folders for path in folder.glob(pattern))
        return sorted(found, key=lambda path: (-found[path].st_size, path))

    def _temporary_folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="wordturn-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)


def _open(path: Path, wanted: Sequence[str], places: Ints) -> EncodedFile | None:
    """The file, if it has a word at one of these places. It is then checked whole."""
    content = np.memmap(path, np.uint8, "r")
    length, written = _END.unpack(content[-_END.size :].tobytes())
    words, partly_unknown = json.loads(content[-_END.size - length : -_END.size].tobytes())
    row_of = {word: row for row, word in enumerate(words)}
    rows = np.array([row_of.get(wanted[place], -1) for place in places.tolist()])
    if rows.max() < 0:
        return None
    if _hash(content[: -_END.size], path.name) != written:
        raise ValueError("wrong hash")
    with suppress(OSError):
        os.utime(path)  # The files that were used longest ago are evicted first.
    matrix = np.load(path, mmap_mode="r")
    header = content[: matrix.offset].tobytes()
    mapped = MappedMatrix(path.absolute(), matrix.offset, matrix.shape, header)
    return EncodedFile(mapped, matrix, words, partly_unknown, places[rows >= 0], rows[rows >= 0])


def _write_rows(file: BinaryIO, total: int, rows: Ints, block: Floats) -> None:
    """Put rows in their places. Writing through a memory map would crash on a full disk."""
    header = {"descr": "<f4", "fortran_order": False, "shape": (total, block.shape[1])}
    file.seek(0)
    np.lib.format.write_array_header_1_0(file, header)
    start = file.tell()
    block = np.ascontiguousarray(block, "<f4")
    cuts = (np.flatnonzero(np.diff(rows) != 1) + 1).tolist()
    for first, stop in zip([0, *cuts], [*cuts, len(rows)], strict=True):
        file.seek(start + int(rows[first]) * block[0].nbytes)
        file.write(block[first:stop].data)


def _seal(file: BinaryIO, listed: bytes, name: str) -> None:
    file.seek(0, os.SEEK_END)
    file.write(listed)
    file.flush()
    file.write(_END.pack(len(listed), _hash(np.memmap(file.name, np.uint8, "r"), name)))


def _hash(content: Ints, name: str) -> bytes:
    """The name is hashed too, so that one layer's file cannot stand for another's."""
    digest = xxhash.xxh3_128(name.encode())
    digest.update(content.data)
    return digest.digest()


def _digest(content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:20]


def _statuses(paths: Iterable[Path]) -> dict[Path, os.stat_result]:
    found = {}
    with suppress(OSError):
        for path in paths:
            with suppress(OSError):
                found[path] = path.stat()
    return found


def _remove(path: Path) -> None:
    """Remove a file, and its folder if it was the last there."""
    with suppress(OSError):
        path.unlink()
        path.parent.rmdir()

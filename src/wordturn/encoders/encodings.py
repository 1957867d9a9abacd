"""Encoded words on disk: one `.npy` matrix for each model revision, word list and output."""

import hashlib
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from wordturn._version import __version__
from wordturn.errors import warn
from wordturn.support import cache
from wordturn.support.arrays import Floats, Ints
from wordturn.support.files import WriteError, atomic_write
from wordturn.vectors import MappedMatrix, Origin, Vectors, trusted

VERSION = 1
"""Part of every file's name. Raise it when the same words would be encoded differently."""

Batch = tuple[Ints, Sequence[Floats]]
"""Some of the words' positions in their list, and those words' rows for each output."""


class Encodings:
    """One model revision's matrices. Unless they are `lasting`, they go when this object does."""

    def __init__(self, label: str, lasting: bool) -> None:
        self._lasting = lasting
        self._folder = cache.shelf("encodings") / label if lasting else self._temporary_folder()

    def open(self, words: list[str], output: str) -> Vectors:
        """Map a matrix. One that is absent or damaged raises what `np.load` raises."""
        path = self._path(words, output).absolute()
        matrix = np.load(path, mmap_mode="r")
        header = np.fromfile(path, np.uint8, matrix.offset).tobytes()
        mapped = MappedMatrix(path, matrix.offset, matrix.shape, header)
        return trusted(words, matrix, output, Origin(mapped=mapped))

    def write(
        self, words: Sequence[str], outputs: Sequence[str], encode: Callable[[], Iterable[Batch]]
    ) -> None:
        """Write each batch as it comes, so that no matrix is ever in memory."""
        with suppress(OSError):  # A folder that cannot be made shows when a file is opened.
            self._folder.mkdir(parents=True, exist_ok=True)
        try:
            with ExitStack() as stack:
                files = [stack.enter_context(atomic_write(self._path(words, o))) for o in outputs]
                for rows, blocks in encode():
                    for file, block in zip(files, blocks, strict=True):
                        _write_rows(file, len(words), rows, block)
        except WriteError as error:
            if not self._lasting:
                raise
            warn(cache.describe_failure(error))
            self._lasting, self._folder = False, self._temporary_folder()
            self.write(words, outputs, encode)

    def _path(self, words: Sequence[str], output: str) -> Path:
        # The cache removes the files that do not begin with this release's number.
        digest = hashlib.sha256(ascii([VERSION, *words]).encode()).hexdigest()[:24]
        return self._folder / f"v{__version__}-{digest}-{output}.npy"

    def _temporary_folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="wordturn-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)


def _write_rows(file: BinaryIO, total: int, rows: Ints, block: Floats) -> None:
    """Put rows in their places. Writing through a memory map would crash on a full disk."""
    header = {"descr": "<f4", "fortran_order": False, "shape": (total, block.shape[1])}
    file.seek(0)
    np.lib.format.write_array_header_1_0(file, header)
    start, block = file.tell(), np.ascontiguousarray(block, "<f4")
    for run in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(rows) != 1) + 1):
        file.seek(start + int(rows[run[0]]) * block[0].nbytes)
        file.write(block[run].data)

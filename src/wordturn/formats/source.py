"""A file's bytes, with any compression undone and every read failure explained."""

import bz2
import gzip
import io
import lzma
import re
import shlex
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from math import prod
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from wordturn.errors import FileError
from wordturn.support.archives import members
from wordturn.support.files import unreadable
from wordturn.support.mistakes import refuse_wrong_file

CHUNK = 4 * 2**20
HEAD = 2**20

_UNPACKERS: list[tuple[bytes, Any]] = [
    (rb"\x1f\x8b\x08", gzip.open),
    (rb"BZh[1-9](1AY&SY|\x17rE8P)", bz2.open),
    (rb"\xfd7zXZ\0", lzma.open),
]
_FAILURES = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)


class Source:
    """A forward-only stream. It reads in chunks, so a false size in a header reserves no memory."""

    member = ""
    """Which file of a zip this is, if it is in one."""
    members: Sequence[str] = ()

    def __init__(self, path: Path, name: str, raw: IO[bytes], stream: IO[bytes]) -> None:
        self.path = path
        self.name = name
        self._raw = raw
        self._stream = stream
        self.is_plain = stream is raw
        self.head = self._take(HEAD)
        self._unread = io.BytesIO(self.head)
        self.position = 0

    def fail(self, cause: str) -> FileError:
        return FileError(f"{self.name}: {cause}")

    def cut_short(self, where: str) -> FileError:
        return self.fail(f"the file is truncated: it ends {where}. Download or save it again.")

    @property
    def disk_position(self) -> int:
        return self._raw.tell()

    def read(self, size: int = CHUNK) -> bytes:
        """Up to `size` bytes; fewer only at the end."""
        parts = [self._unread.read(min(size, HEAD))]
        got = len(parts[0])
        while got < size and (part := self._take(min(size - got, CHUNK))):
            parts.append(part)
            got += len(part)
        self.position += got
        return b"".join(filter(None, parts))

    def unread(self, data: bytes) -> None:
        """Put back at most HEAD bytes."""
        self._unread = io.BytesIO(data + self._unread.read())
        self.position -= len(data)

    def readline(self) -> bytes:
        line = bytearray()
        while len(line) < HEAD and not line.endswith(b"\n") and (byte := self.read(1)):
            line += byte
        return bytes(line)

    def read_exactly(self, size: int, where: str) -> bytes:
        data = self.read(size)
        if len(data) < size:
            raise self.cut_short(where)
        return data

    def array(self, dtype: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
        """The array that comes next: mapped if the file is not compressed, else read in."""
        size = prod(shape) * dtype.itemsize
        if self.is_plain and size:
            if self._raw.seek(0, io.SEEK_END) < self.position + size:
                raise self.cut_short("inside the matrix")
            return np.asarray(np.memmap(self._raw, dtype, "r", self.position, shape))
        data = bytearray()
        while len(data) < size:
            data += self.read_exactly(min(CHUNK, size - len(data)), "inside the matrix")
        return np.frombuffer(data, dtype).reshape(shape)

    def _take(self, size: int) -> bytes:
        with explained(self.name):
            return self._stream.read(size)


@contextmanager
def open_source(path: Path, choices: list[str]) -> Iterator[Source]:
    """Open a file. If it is a zip, the first of `choices` names a member and is removed."""
    name = str(path)
    member = ""
    names = []
    with ExitStack() as stack:
        try:
            if path.exists() and not path.is_file():
                raise FileError(f"{path} is not a regular file. Save the vectors to one first.")
            raw = stack.enter_context(path.open("rb"))
        except OSError as error:
            raise unreadable(path, error) from error
        with explained(name):
            stream: IO[bytes] = raw
            if raw.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")):
                archive = stack.enter_context(zipfile.ZipFile(raw))
                names = members(name, archive)
                member = _choose_member(path, archive, names, choices)
                stream = stack.enter_context(archive.open(member))
                name = f"{path}::{member}"
                if member.endswith(".npz"):  # This is a zip too: gensim's compressed matrix.
                    archive = stack.enter_context(zipfile.ZipFile(stream))
                    inner = _choose_member(Path(name), archive, members(name, archive), [])
                    stream = stack.enter_context(archive.open(inner))
            for magic, unpack in _UNPACKERS:
                if re.match(magic, stream.peek(16)):  # type: ignore[attr-defined]
                    stream = stack.enter_context(unpack(stream))
        source = Source(path, name, raw, stream)
        source.member = member
        source.members = names
        refuse_wrong_file(name, source.head)
        yield source


def _choose_member(
    path: Path, archive: zipfile.ZipFile, names: list[str], choices: list[str]
) -> str:
    if choices and choices[0] in names:
        return choices.pop(0)
    if len(whole := [name for name in names if not owner_of(name, names)]) == 1:
        return whole[0]
    problem = f"has no member {choices[0]!r}. It " if choices else ""
    shown = ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
    # Vectors are larger than the files that come with them.
    likeliest = max(whole, key=lambda name: archive.getinfo(name).file_size)
    raise FileError(
        f"The zip {path} {problem}holds {len(names)} files: {shown}. "
        f"Pick one like this: {shlex.quote(f'{path}::{likeliest}')}"
    )


def owner_of(name: str, names: Collection[str]) -> str | None:
    """The model of an array: gensim saves `a.model.wv.vectors.npy` beside `a.model`."""
    parts = name.split(".") if name.endswith((".npy", ".npz")) else []
    stems = (".".join(parts[:count]) for count in range(1, len(parts) - 1))
    return next((stem for stem in stems if stem in names), None)


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except _FAILURES as error:
        state = "truncated" if isinstance(error, EOFError) else "damaged or truncated"
        raise FileError(f"{name} is {state} ({error}). Download it again.") from error

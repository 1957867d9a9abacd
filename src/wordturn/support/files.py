"""Writing files so that a failure loses nothing."""

import os
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from wordturn.errors import FileError

PathLike = str | os.PathLike[str]
PARTIAL_SUFFIX = ".partial"


class WriteError(FileError):
    """The destination refused the bytes. Unlike a failed read, this need not stop a load."""


def unreadable(path: PathLike, error: OSError) -> FileError:
    return FileError(f"Cannot read {path}: {error.strerror}. Check the path.")


def unwritable(path: PathLike, error: OSError) -> WriteError:
    return WriteError(
        f"Cannot write {path}: {error.strerror or error}. Choose another place, or fix this one."
    )


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` only once it is whole."""
    given = Path(path)
    try:
        if given.is_char_device() or given.is_fifo():
            # Renaming over /dev/null or a pipe would replace it.
            with given.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(given))
        partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(6)}{PARTIAL_SUFFIX}")
        try:
            with partial.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                partial.chmod(target.stat().st_mode)
            partial.replace(target)
        finally:
            with suppress(OSError):
                partial.unlink()
    except OSError as error:
        raise unwritable(given, error) from error


@contextmanager
def writing_behind(file: BinaryIO) -> Iterator[Callable[[memoryview], None]]:
    """Write and sync in the background, so that the disk works while the next block is made."""
    writes: deque[Future[int]] = deque()
    with ThreadPoolExecutor(1, "wordturn") as writer, ThreadPoolExecutor(1, "wordturn") as syncer:
        syncing = syncer.submit(os.fsync, file.fileno())

        def write(block: memoryview) -> None:
            nonlocal syncing
            writes.append(writer.submit(file.write, block))
            if len(writes) > 4:
                writes.popleft().result()
            if syncing.done():
                syncing.result()
                syncing = syncer.submit(os.fsync, file.fileno())

        yield write
        for pending in writes:
            pending.result()
        syncing.result()


def check_destination(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before the work starts, an output that cannot be written or is also an input."""
    target = Path(path)
    if os.path.isdir(target):
        raise FileError(f"{target} is a folder. Give the name of a file to write.")
    if not os.path.isdir(target.parent):
        raise FileError(f"Cannot write {target}: there is no folder {target.parent}. Create it.")
    for source in inputs:
        with suppress(OSError):
            if target.samefile(source):
                raise FileError(f"{target} is also an input. Choose another name for the output.")

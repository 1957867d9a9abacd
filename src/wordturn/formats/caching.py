"""Parse once: stores in the cache that stand in for their sources."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordturn._version import __version__
from wordturn.errors import FileError, warn
from wordturn.formats import integrity, store
from wordturn.formats.reading import Block, Reading, stamp
from wordturn.support import cache
from wordturn.support.download import RESUMABLE_SUFFIX
from wordturn.support.files import PARTIAL_SUFFIX, WriteError
from wordturn.vectors import Origin, Vectors, head, trusted

_STORE_NAMES = "[0-9a-f]" * 24 + store.SUFFIX


@dataclass(frozen=True)
class Loader:
    """One source of vectors, and the three ways to have it."""

    key: str
    name: str
    """For tables and signatures."""
    place: str
    """For messages."""
    read: Callable[[Reading], Iterator[Block]]

    @property
    def _store(self) -> Path:
        digest = hashlib.sha256(os.fsencode(self.key)).hexdigest()[:24]
        return cache.shelf("stores") / f"{digest}{store.SUFFIX}"

    def from_cache(self, limit: int | None, revision: str | None = None) -> Vectors | None:
        """The cached store, if it is undamaged and its source has not changed."""
        try:
            vectors, description = store.open_store(self._store, self.name)
            if not _is_current(description) or revision not in (None, description.revision):
                return None
        except (FileError, OSError):
            return None
        try:
            integrity.check(self._store)
        except FileError:
            with suppress(OSError):
                self._store.unlink()
            return None
        _warn_of(description.notes)
        return head(vectors, limit)

    def through_cache(self) -> Vectors:
        """Convert to a store and open that. A cache that fails costs a warning."""
        reading = Reading(self.place)
        prune()
        with suppress(OSError):  # A folder that cannot be made shows when the store is written.
            self._store.parent.mkdir(parents=True, exist_ok=True)
        try:
            store.write(self._store, reading.checked(self.read(reading)), reading)
        except WriteError as error:
            warn(cache.describe_failure(error))
            return self.into_memory(None)
        integrity.trust(self._store)
        cached = self.from_cache(None)
        return self.into_memory(None) if cached is None else cached

    def into_memory(self, limit: int | None) -> Vectors:
        reading = Reading(self.place) if limit is None else Reading(self.place, limit)
        words: list[str] = []
        # A bytearray grows in place, so no header has to be believed and nothing is held twice.
        numbers = bytearray()
        for block_words, rows in reading.checked(self.read(reading)):
            words += block_words
            numbers += rows.data
        _warn_of(reading.notes)
        matrix = np.frombuffer(numbers, "<f4").reshape(len(words), -1)
        files = tuple(Path(used[0]) for used in reading.stamps)
        origin = Origin(
            reading.format,
            files,
            reading.duplicates,
            attachments=reading.attachments,
            skipped_lines=reading.skipped_lines,
        )
        return trusted(words, matrix, self.name, origin)


def prune() -> None:
    """Remove the stores that will never be used again, and other leftovers."""
    cache.remove_leftovers()
    integrity.remove_expired()
    with suppress(OSError):
        for path in cache.shelf("stores").glob(_STORE_NAMES):
            with suppress(OSError):
                if _is_stale(path):
                    path.unlink()


def _is_stale(path: Path) -> bool:
    try:
        return not _is_current(store.describe(path))
    except FileError as error:
        # A store that this user may not read can be another user's good one.
        return not isinstance(error.__cause__, OSError)


def _is_current(description: store.Description) -> bool:
    # Another release may read the source differently, so its conversions are not trusted.
    return description.release == __version__ and all(
        Path(old[0]).exists() and tuple(old) == stamp(Path(old[0])) for old in description.stamps
    )


class CacheItem(NamedTuple):
    kind: str
    name: str
    size: int
    path: Path


def entries() -> list[CacheItem]:
    """Everything in the cache."""
    found = []
    for shelf in cache.SHELVES:
        with suppress(OSError):
            for path in sorted(cache.shelf(shelf).iterdir()):
                files = (
                    [file for file in path.rglob("*") if file.is_file()]
                    if path.is_dir()
                    else [path]
                )
                size = sum(file.stat().st_size for file in files)
                found.append(CacheItem(shelf.removesuffix("s"), _describe(path), size, path))
    return found


def clear() -> None:
    for path in [*(entry.path for entry in entries()), cache.shelf("checks")]:
        try:
            cache.remove(path)
        except OSError as error:
            raise FileError(
                f"Cannot remove {path}: {error.strerror}. Remove it by hand."
            ) from error


def _describe(path: Path) -> str:
    if path.suffix == PARTIAL_SUFFIX:
        return "(unfinished)"
    if path.suffix == RESUMABLE_SUFFIX:
        return f"{path.stem[1:]} (unfinished, can be resumed)"
    if path.suffix != store.SUFFIX:
        return path.name
    try:
        description = store.describe(path)
    except FileError:
        return "(unreadable)"
    return description.stamps[0][0] if description.stamps else description.name


def _warn_of(notes: list[str]) -> None:
    for note in notes:
        warn(note)

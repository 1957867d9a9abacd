"""Checking a store against its hashes before it is used, and remembering that it passed.

A check reads the whole store, which takes longer than a query. So a large store that passes leaves
an empty file in the cache, named after its size and times of change. Any write to the store changes
those. A failing disk does not, so the record also expires.
"""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from wordturn.errors import FileError
from wordturn.formats import store
from wordturn.formats.reading import Stamp, stamp
from wordturn.support import cache
from wordturn.support.files import unreadable
from wordturn.vectors import Vectors

REMEMBER_ABOVE = 2**20
"""A store of fewer bytes is checked in about a millisecond, and so on every load."""
TRUSTED_SECONDS = 7 * 24 * 3600

_passed: set[Stamp] = set()
"""The states in which stores have passed in this process."""


def check(path: Path, *, use_cache: bool = True) -> None:
    """Raise `FileError` if a store is damaged. One that passed in its present state is not read."""
    state = _state(path)
    is_large = state[1] > REMEMBER_ABOVE
    if is_large and (state in _passed or (use_cache and _is_recent(_record(state)))):
        _passed.add(state)
        return
    store.verify(path)
    _passed.add(state)
    if use_cache:
        _remember(state)


def trust(path: Path) -> None:
    """Record a store that was hashed as it was written, just now."""
    with suppress(OSError):
        _remember(stamp(path))


def check_held(vectors: Vectors) -> None:
    """Raise if the store behind vectors that were loaded earlier has been damaged since."""
    if (path := store_behind(vectors)) and _state(path) not in _passed:
        verify(path)


def verify_source(vectors: Vectors) -> None:
    """Check any store behind the vectors afresh. A copy of damage would get a hash of its own."""
    if path := store_behind(vectors):
        verify(path)


def verify(path: Path) -> bool:
    """`store.verify`, whatever is remembered. After a failure, the next load checks it again."""
    state = _state(path)
    try:
        has_hashes = store.verify(path)
    except FileError:
        _passed.discard(state)
        with suppress(OSError):
            _record(state).unlink()
        raise
    _passed.add(state)
    return has_hashes


def store_behind(vectors: Vectors) -> Path | None:
    """The store whose rows these vectors map, unless another file has taken its place."""
    source = vectors.origin.space.basis if vectors.origin.space else vectors
    mapped = source.origin.mapped
    if mapped is None or not mapped.header.startswith(store.MAGIC):
        return None
    with suppress(OSError), mapped.path.open("rb") as file:
        if file.read(len(mapped.header)) == mapped.header:
            return mapped.path
    return None


def remove_expired() -> None:
    with suppress(OSError):
        for record in cache.shelf("checks").iterdir():
            if not _is_recent(record):
                record.unlink(missing_ok=True)


def _state(path: Path) -> Stamp:
    try:
        return stamp(path)
    except OSError as error:
        raise unreadable(path, error) from error


def _record(state: Stamp) -> Path:
    return cache.shelf("checks") / hashlib.sha256(ascii(state).encode()).hexdigest()[:32]


def _is_recent(record: Path) -> bool:
    with suppress(OSError):
        return time.time() - record.stat().st_mtime < TRUSTED_SECONDS
    return False


def _remember(state: Stamp) -> None:
    if state[1] > REMEMBER_ABOVE:
        # Without a writable cache, the store is only checked more often.
        with suppress(OSError):
            _record(state).parent.mkdir(parents=True, exist_ok=True)
            _record(state).touch()

"""Where converted vectors, encoded words and downloads are kept."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs

from wordturn._version import __version__
from wordturn.support.files import PARTIAL_SUFFIX

Shelf = Literal["stores", "downloads", "datasets", "encodings", "checks"]
SHELVES: tuple[Shelf, ...] = ("stores", "downloads", "datasets", "encodings")
"""The shelves whose files take up room. `checks` has only empty ones."""

_ABANDONED_AFTER = 3600
"""Seconds without a write, after which an unfinished file has no writer."""


def root() -> Path:
    moved = os.environ.get("WORDTURN_CACHE")
    return Path(moved).expanduser() if moved else platformdirs.user_cache_path("wordturn")


def shelf(name: Shelf) -> Path:
    # The prefix keeps `cache clear` off the user's own folders if WORDTURN_CACHE is a shared one.
    return root() / f"wordturn-{name}"


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def remove_leftovers() -> None:
    """Remove what killed processes were writing, and the words that other releases encoded.

    A download that can be resumed has another suffix, and stays.
    """
    for name in SHELVES:
        with suppress(OSError):
            for path in list(shelf(name).rglob(f".*{PARTIAL_SUFFIX}")):
                with suppress(OSError):
                    if path.lstat().st_mtime < time.time() - _ABANDONED_AFTER:
                        remove(path)
    with suppress(OSError):
        for path in shelf("encodings").glob("*@*/v[0-9]*-*.*"):
            if not path.name.startswith(f"v{__version__}-"):
                path.unlink(missing_ok=True)


def describe_failure(error: Exception) -> str:
    cause = getattr(error.__cause__ or error, "strerror", None) or error
    return (
        f"The cache in {root()} cannot be written ({cause}), so this work will be repeated next "
        "time. Set WORDTURN_CACHE to a writable folder with free space."
    )

"""Where converted vectors and downloads are kept."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

import platformdirs

Shelf = Literal["stores", "downloads", "datasets"]
SHELVES: tuple[Shelf, ...] = get_args(Shelf)


def root() -> Path:
    moved = os.environ.get("WORDTURN_CACHE")
    return Path(moved).expanduser() if moved else platformdirs.user_cache_path("wordturn")


def shelf(name: Shelf) -> Path:
    # The prefix keeps `cache clear` off the user's own folders if WORDTURN_CACHE is a shared one.
    return root() / f"wordturn-{name}"


def make_shelf(name: Shelf) -> Path:
    """The shelf, created if possible. A failure shows when something is written there."""
    with suppress(OSError):
        shelf(name).mkdir(parents=True, exist_ok=True)
    return shelf(name)


def describe_failure(error: Exception) -> str:
    cause = getattr(error.__cause__ or error, "strerror", None) or error
    return (
        f"The cache in {root()} cannot be written ({cause}), so this work will be repeated next "
        "time. Set WORDTURN_CACHE to a writable folder with free space."
    )

"""What wordturn raises and warns. Each message gives the place, the cause and a remedy."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_PACKAGE = str(Path(__file__).parent)

Site = tuple[str, int]
"""The file and line that give a warning, which is what tells one kind from another."""
_round: ContextVar[tuple[frozenset[Site], set[Site]] | None] = ContextVar("round", default=None)


class WordturnError(Exception):
    """Base class of every error that bad input can cause."""

    def __str__(self) -> str:
        # KeyError, a base of one subclass, would print the message in quotes.
        return Exception.__str__(self)


class FileError(WordturnError):
    """A file is missing, damaged or ambiguous, or cannot be written."""


class DownloadError(WordturnError):
    """A model or dataset could not be fetched."""


class ArgumentError(WordturnError, ValueError):
    """An argument has a value that wordturn cannot use."""


class CallError(ArgumentError, TypeError):
    """A call has an argument that the function does not take."""


class UnknownWordError(WordturnError, KeyError):
    """A word is not in the vocabulary."""


class UndefinedError(WordturnError, ValueError):
    """The geometry has no answer: a vector is zero, or two are opposite."""


class CoverageError(WordturnError):
    """The vectors lack the words for every question."""


class WordturnWarning(UserWarning):
    """The work went on, but the user should know something about it."""


def warn(message: str) -> None:
    """Warn at the user's line that called wordturn, however deep the cause lies."""
    frame, level = sys._getframe(1), 2
    if current := _round.get():
        earlier, given = current
        given.add(site := (frame.f_code.co_filename, frame.f_lineno))
        if site in earlier:
            return
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, WordturnWarning, stacklevel=level)


@contextmanager
def new_warnings_only(given: set[Site]) -> Iterator[None]:
    """For work that is repeated: drop the kinds of warning that an earlier round put in `given`."""
    token = _round.set((frozenset(given), given))
    try:
        yield
    finally:
        _round.reset(token)

"""What wordturn raises and warns. Each message gives the place, the cause and a remedy."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

_PACKAGE = str(Path(__file__).parent)

Site = tuple[str, int]
"""The file and line that give a warning, which is what tells one kind from another."""
_round: ContextVar[tuple[frozenset[Site], set[Site]] | None] = ContextVar("round", default=None)
_records: ContextVar[tuple[list[str], ...]] = ContextVar("records", default=())
"""A list for each piece of work in progress, from the outermost in. Each gets every warning."""
_muted: ContextVar[bool] = ContextVar("muted", default=False)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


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


class KeepsWarnings:
    """Vectors, a dataset or a result, which remembers the warnings given while it was made."""

    _warnings: tuple[str, ...] = ()


def warn(message: str) -> None:
    """Warn at the user's line that called wordturn, and record the message for the result."""
    if _muted.get():
        return
    frame, level = sys._getframe(1), 2
    if current := _round.get():
        earlier, given = current
        given.add(site := (frame.f_code.co_filename, frame.f_lineno))
        if site in earlier:
            return
    # Results get shared, and the name of a home folder is its user's.
    home = os.path.expanduser("~") + os.sep
    _record([message.replace(home, f"~{os.sep}")])
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, WordturnWarning, stacklevel=level)


def keeps_warnings(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Give what a function returns the warnings of the call, and those that its arguments keep.

    Every task is wrapped in this, and so are the two functions through which tasks get their
    vectors and datasets. A result thus also has the warnings of an earlier `load`.
    """

    @wraps(function)
    def wrapped(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        inputs = [one for one in (*arguments, *keywords.values()) if isinstance(one, KeepsWarnings)]
        with _recording() as messages:
            for one in inputs:
                _record(one._warnings)
            result = function(*arguments, **keywords)
        # An argument that is handed back is the caller's own, and stays as it was.
        if isinstance(result, KeepsWarnings) and not any(result is one for one in inputs):
            _keep(result, messages)
        return result

    return wrapped


def warnings_so_far() -> list[str]:
    """Those of the call in progress, for a result that cannot keep any, such as a figure."""
    records = _records.get()
    return list(dict.fromkeys(records[-1])) if records else []


@contextmanager
def warnings_kept_by(keeper: KeepsWarnings) -> Iterator[None]:
    """Add this block's warnings to an object that goes on working, as a monitor does."""
    with _recording() as messages:
        yield
    _keep(keeper, messages)


@contextmanager
def muted() -> Iterator[None]:
    """For a trial whose outcome is thrown away: its warnings are neither given nor kept."""
    token = _muted.set(True)
    try:
        yield
    finally:
        _muted.reset(token)


@contextmanager
def new_warnings_only(given: set[Site]) -> Iterator[None]:
    """For work that is repeated: drop the kinds of warning that an earlier round put in `given`."""
    token = _round.set((frozenset(given), given))
    try:
        yield
    finally:
        _round.reset(token)


@contextmanager
def _recording() -> Iterator[list[str]]:
    messages: list[str] = []
    token = _records.set((*_records.get(), messages))
    try:
        yield messages
    finally:
        _records.reset(token)


def _record(messages: Sequence[str]) -> None:
    for record in _records.get():
        record.extend(messages)


def _keep(keeper: KeepsWarnings, messages: Sequence[str]) -> None:
    # A dataset is frozen, so this goes round its `__setattr__`.
    vars(keeper)["_warnings"] = tuple(dict.fromkeys([*keeper._warnings, *messages]))

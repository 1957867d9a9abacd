"""How a message names an option or a task: as the command spells it, or as Python does."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_in_command: ContextVar[bool] = ContextVar("in_command", default=False)


@contextmanager
def in_command() -> Iterator[None]:
    """Within this block, messages are for someone who typed a command."""
    token = _in_command.set(True)
    try:
        yield
    finally:
        _in_command.reset(token)


def for_caller(*, command: str, python: str) -> str:
    """One of two wordings, for advice that differs by more than an option's spelling."""
    return command if _in_command.get() else python


def option(name: str, value: bool | float | str = True) -> str:
    """An option and its value. A value in capitals is a placeholder, which gets no quotes.

    >>> option("compose"), option("limit", "N"), option("bar", "none")
    ('compose=True', 'limit=N', "bar='none'")
    >>> with in_command():
    ...     option("compose"), option("cache", False), option("min_coverage", 0.5)
    ('--compose', '--no-cache', '--min-coverage 0.5')
    """
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        command = f"--{flag}" if value else f"--no-{flag}"
    else:
        command = f"--{flag} {value}"
    is_placeholder = isinstance(value, str) and value.isupper()
    argument = value if is_placeholder else repr(value)
    return for_caller(command=command, python=f"{name}={argument}")


def task(name: str) -> str:
    """A task whose command and function have the same name."""
    return for_caller(command=f"`wordturn {name}`", python=f"wt.{name}")

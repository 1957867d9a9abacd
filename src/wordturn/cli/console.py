"""Standard error: progress bars, warnings and messages."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from typer import Exit

from wordturn.errors import WordturnWarning
from wordturn.support import progress
from wordturn.support.wording import visible

FAILED = 3
"""The exit status when the work was done, but its result is not good enough."""


def tell(message: str) -> None:
    """One line, unwrapped, so that paths and commands in it can be copied."""
    print(visible(message), file=sys.stderr)


def fail(reasons: list[str]) -> NoReturn:
    for reason in reasons:
        tell(f"Failed: {reason}")
    raise Exit(FAILED)


@contextmanager
def attended() -> Iterator[None]:
    """Show warnings plainly, and progress if someone is watching."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", WordturnWarning)
        warnings.showwarning = lambda message, *_, **__: tell(f"Warning: {message}")
        if sys.stderr.isatty():
            with progress.listening(_Bars()):
                yield
        else:
            yield


class _Bars:
    """Bars that exist only while there is work, so that they never mix with the output."""

    def __init__(self) -> None:
        self._display: Any = None

    @contextmanager
    def __call__(self, description: str, total: int | None) -> Iterator[progress.Advance]:
        if self._display is None:
            self._display = _make_display()
        display = self._display
        task = display.add_task(visible(description), total=total)
        display.start()
        try:
            yield lambda amount: display.advance(task, amount)
        finally:
            display.remove_task(task)
            if not display.tasks:
                display.stop()


def _make_display() -> Any:
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(bar_width=20),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

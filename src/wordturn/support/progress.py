"""Long work announces itself here. Nothing is shown unless a caller listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Listener = Callable[[str, int | None], AbstractContextManager[Advance]]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def task(
    description: str, total: int | None = None, *, shown: bool = True
) -> AbstractContextManager[Advance]:
    """Announce a piece of work. Call the value, from any thread, with each amount done."""
    listener = _listener.get() if shown else None
    return listener(description, total) if listener else nullcontext(lambda amount: None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)

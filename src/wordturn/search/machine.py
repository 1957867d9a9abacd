"""Where a scan runs, and how it shares the processor."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from wordturn.support.limits import check_count


@dataclass(frozen=True)
class Machine:
    """How to run a scan. None of this changes an answer."""

    threads: int | None = None
    """Every core that the process may use, if None."""
    client: Any = None
    """A Dask client, to scan on its workers."""
    tile: int = 1024
    """Candidates scored at a time."""

    def __post_init__(self) -> None:
        check_count("threads", self.threads, 4096)

    @property
    def workers(self) -> int:
        if self.threads:
            return self.threads
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1


class _BlasLimit:
    """BLAS has one thread setting for the process, so overlapping calls must share one limit."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._restore = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        from threadpoolctl import threadpool_limits

        with self._lock:
            if self._users == 0:
                self._restore.enter_context(threadpool_limits(1, user_api="blas"))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if self._users == 0:
                    self._restore.close()


single_threaded_blas = _BlasLimit()

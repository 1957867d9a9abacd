"""Where a scan runs, and how it shares the processor."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from wordturn.limits import check_count


@dataclass(frozen=True)
class Machine:
    """How to run a scan. None of this changes an answer."""

    threads: int | None = None
    """Every core that the process may use, if None."""
    client: Any = None
    """A Dask client, to scan on its workers."""
    tile: int = 2048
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
    """Keeps BLAS to one thread inside a `with`, in any number of threads at once.

    Some builds have a setting for each thread, which each user limits for itself. Others have one
    for the process, which only the thread that changed it may restore. So a keeper thread holds
    that one from the first user's arrival until the last has left.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._kept = ExitStack()
        self._libraries: Any = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if self._users == 0:
                self._keep()
            self._users += 1
        try:
            with self._libraries.limit(limits=1):
                yield
        finally:
            with self._lock:
                self._users -= 1
                if self._users == 0:
                    self._kept.close()

    def _keep(self) -> None:
        from threadpoolctl import ThreadpoolController

        self._libraries = ThreadpoolController().select(user_api="blas")
        keeper, limit = self._kept.enter_context(ThreadPoolExecutor(1, "wordturn")), ExitStack()
        self._kept.callback(keeper.submit, limit.close)
        keeper.submit(lambda: limit.enter_context(self._libraries.limit(limits=1))).result()


single_threaded_blas = _BlasLimit()

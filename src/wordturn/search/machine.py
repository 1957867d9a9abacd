"""Where a scan runs, and how it shares the processor."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from wordturn.limits import check_count

Item = TypeVar("Item")
Result = TypeVar("Result")

no_fork = threading.RLock()
"""A fork waits for this. Its child would otherwise inherit locks that no thread there releases."""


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

    def spread(
        self,
        work: Callable[[Iterator[Item], threading.Event], Result],
        items: Sequence[Item],
        advance: Callable[[int], None] = lambda done: None,
    ) -> list[Result]:
        """Run `work(some_items, stop)` on each thread. Threads take items as they come free.

        After Ctrl-C or a failure, `stop` is set and no more items are given out.
        """
        pending = iter(items)
        taking = threading.Lock()
        go, stop = threading.Event(), threading.Event()
        workers = min(self.workers, len(items))

        def take() -> Iterator[Item]:
            # The pool cannot join a thread whose start Ctrl-C interrupted, so work waits for all.
            go.wait()
            while not stop.is_set():
                with taking:
                    item = next(pending, None)
                if item is None:
                    return
                yield item
                advance(1)

        if workers <= 1:
            go.set()
            return [work(take(), stop)]
        with ThreadPoolExecutor(workers, "wordturn") as pool:
            try:
                shares = [pool.submit(work, take(), stop) for _ in range(workers)]
                go.set()
                # Short waits, because Windows delivers Ctrl-C only between them.
                while (state := wait(shares, 0.2, FIRST_EXCEPTION)).not_done:
                    for share in state.done:
                        share.result()
            finally:
                stop.set()
                go.set()
        return [share.result() for share in shares]


class _BlasLimit:
    """Keeps BLAS to one thread inside a `with`, in any number of threads at once.

    Some builds have a setting for each thread, which each user limits for itself. Others have one
    for the process, which only the thread that changed it may restore. So a keeper thread holds
    that one from the first user's arrival until the last has left.
    """

    def __init__(self) -> None:
        self._users: set[object] = set()
        self._kept = ExitStack()
        self._limit = ExitStack()
        self._libraries: Any = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with no_fork:
            if not self._users:
                self._keep()
            self._users.add(user := object())
        try:
            with self._libraries.limit(limits=1):
                yield
        finally:
            with no_fork:
                self._users.discard(user)
                if not self._users:
                    self._kept.close()

    def forget_threads(self) -> None:
        """A fork's child has neither the users nor the keeper, and gets its BLAS threads back."""
        self._users = set()
        self._kept = ExitStack()
        self._limit.close()

    def _keep(self) -> None:
        from threadpoolctl import ThreadpoolController

        self._libraries = ThreadpoolController().select(user_api="blas")
        keeper = self._kept.enter_context(ThreadPoolExecutor(1, "wordturn"))
        self._kept.callback(keeper.submit, self._limit.close)
        keeper.submit(lambda: self._limit.enter_context(self._libraries.limit(limits=1))).result()


single_threaded_blas = _BlasLimit()

if hasattr(os, "register_at_fork"):
    release = no_fork.release
    os.register_at_fork(before=no_fork.acquire, after_in_parent=release, after_in_child=release)
    os.register_at_fork(after_in_child=single_threaded_blas.forget_threads)

"""Clocks and memory gauges. The gauges read Linux's /proc."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

WORDTURN = [sys.executable, "-m", "wordturn"]
PROBES = 905
"""The distinct words in Google's questions."""


class Process(NamedTuple):
    seconds: float
    private_bytes: int
    """The peak of memory that is not a mapped file."""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(rounds: int, works: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Take turns, so that a slow spell of the machine falls on all alike."""
    times = [{name: work() for name, work in works.items()} for _ in range(rounds)]
    return {name: statistics.median(one[name] for one in times) for name in works}


def floor(matrix: np.ndarray, probes: int = PROBES) -> float:
    """The bare float32 product of the question words with the vocabulary, on all cores."""
    left, out = np.array(matrix[:probes]), np.empty((probes, 4000), np.float32)
    starts = range(0, len(matrix), 4000)
    return seconds(lambda: [np.matmul(left, matrix[s : s + 4000].T, out=out) for s in starts])


def run(arguments: list[Any], **options: Any) -> Process:
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, arguments)), stdout=subprocess.DEVNULL, **options) as child:
        while child.poll() is None:
            with suppress(OSError, TypeError):
                peak = max(peak, status_bytes("RssAnon", child.pid))
            time.sleep(0.01)
    if child.returncode:
        raise RuntimeError(f"{arguments} ended with status {child.returncode}")
    return Process(time.perf_counter() - start, peak)


def status_bytes(field: str, pid: int | str = "self") -> int:
    return 1024 * int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def show(what: str, figure: str) -> None:
    print(f"  {what:<58}{figure}", flush=True)

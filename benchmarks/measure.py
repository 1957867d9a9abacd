"""Clocks, memory gauges and tables. The gauges read Linux's /proc."""

import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_info

import wordturn as wt

WORDTURN = [sys.executable, "-m", "wordturn"]
PROBES = 905
"""The distinct words in Google's questions."""
QUICK = bool(os.environ.get("BENCHMARKS_QUICK"))
"""Whether this run only checks that the benchmarks work, so that its figures mean nothing."""

Timer = Callable[[], float]


class Process(NamedTuple):
    seconds: float
    private_bytes: int
    """The peak of memory that is not a mapped file."""


def sized(full: int) -> int:
    """A size for this run: a tenth of the full one, if the run is quick."""
    return full // 10 if QUICK else full


def seconds(work: Callable[[], object]) -> float:
    time.sleep(0.2)  # BLAS's threads spin for a while after a product, and would slow what follows.
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(rounds: int, works: Mapping[str, Timer]) -> dict[str, float]:
    """Take turns, so that a slow spell of the machine falls on all alike."""
    times = [{name: work() for name, work in works.items()} for _ in range(1 if QUICK else rounds)]
    return {name: statistics.median(one[name] for one in times) for name in works}


def comparison(name: str, timer: Timer, rival: str, its_timer: Timer, rounds: int) -> list[str]:
    """A row of two names, each with its time, and the ratio of the times."""
    ours, theirs = medians(rounds, {"ours": timer, "theirs": its_timer}).values()
    return [name, duration(ours), rival, duration(theirs), f"{ours / theirs:.2f}×"]


def floor(matrix: np.ndarray, probes: int = PROBES) -> float:
    """The bare float32 product of the question words with the vocabulary, on all cores."""
    left = np.array(matrix[:probes])
    out = np.empty((probes, 4000), np.float32)
    tiles = [matrix[start : start + 4000] for start in range(0, len(matrix), 4000)]
    return seconds(lambda: [np.matmul(left, tile.T, out=out[:, : len(tile)]) for tile in tiles])


def run(arguments: list[Any], **options: Any) -> Process:
    start = time.perf_counter()
    peak = 0
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as output,
        subprocess.Popen(
            list(map(str, arguments)), stdout=output, stderr=output, **options
        ) as child,
    ):
        while child.poll() is None:
            with suppress(OSError, TypeError):  # It has just ended.
                peak = max(peak, status_bytes("RssAnon", child.pid))
            time.sleep(0.01)
        if child.returncode:
            output.seek(0)
            raise RuntimeError(f"{arguments} failed:\n{output.read()}")
    return Process(time.perf_counter() - start, peak)


def status_bytes(field: str, pid: int | str = "self") -> int:
    return 1024 * int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def interrupt(arguments: list[Any], after: float) -> float:
    """The time from a Ctrl-C, sent this many seconds into a command, until it has ended."""
    # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
    with subprocess.Popen(
        list(map(str, arguments)),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        time.sleep(after)
        if child.poll() is not None:
            raise RuntimeError(f"{arguments} ended before it could be interrupted")
        start = time.perf_counter()
        child.send_signal(signal.SIGINT)
    return time.perf_counter() - start


def describe_machine(folder: Path) -> None:
    text = Path("/proc/cpuinfo").read_text()
    processor = dict(
        re.findall(r"^(model name|cpu family|model|flags)\s*: (.*)", text, re.MULTILINE)
    )
    name = "{model name} (family {cpu family}, model {model})".format_map(processor)
    simd = {"avx2": "AVX2", "avx512bw": "AVX-512", "avx512_vnni": "VNNI"}
    (blas,) = (library for library in threadpool_info() if library["user_api"] == "blas")
    packages = "numpy", "numba", "gensim", "faiss-cpu"
    rows = {
        "Processor": f"{len(os.sched_getaffinity(0))} cores of an {name}",
        "Its SIMD": ", ".join(simd[flag] for flag in simd if flag in processor["flags"].split()),
        "BLAS": f"{blas['internal_api']} {blas['version']}, on {blas['num_threads']} threads",
        "The kernel that BLAS runs": blas.get("architecture", "unknown"),
        "wordturn": wt.__version__,
        "Libraries": ", ".join(f"{package} {version(package)}" for package in packages),
    }
    table(["Machine", "Value"], rows.items())


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def duration(taken: float) -> str:
    if taken < 0.1:
        return f"{1000 * taken:.1f} ms"
    return f"{taken:.{2 if taken < 10 else 1 if taken < 100 else 0}f} s"

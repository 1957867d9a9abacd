"""One question at a time: later calls against gensim's, and the first command against a later."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import peers
import workload
from measure import WORDTURN, duration, medians, run, seconds, table

import wordturn as wt

WORDS = "man", "woman", "boy"


def main(folder: Path) -> None:
    table(["Call", "Time", "Against", "Its time", "Ratio", "Target"], _rows(folder))


def _rows(folder: Path) -> Iterator[list[str]]:
    stored, (a, b, c) = workload.spacy(folder), WORDS
    keyed = peers.as_gensim(stored)
    in_memory = wt.Vectors(stored.words, keyed.vectors)
    for place, vectors in (("a store", stored), ("the caller's array", in_memory)):
        for name, call, peer in (
            ("solve", partial(wt.solve, vectors, a, b, c), lambda: keyed.most_similar([b, c], [a])),
            ("nearest", partial(wt.nearest, vectors, a), lambda: keyed.most_similar(a)),
        ):
            times = medians(5, {"ours": partial(_later, call), "theirs": partial(_later, peer)})
            yield _row(f"A later `wt.{name}`, on {place}", "`most_similar`", *times.values(), 1.0)

    solve = [*WORDTURN, "solve", workload.spacy_store(folder), *WORDS]

    def with_nothing_compiled() -> float:
        with tempfile.TemporaryDirectory(dir=folder) as empty:
            return run(solve, env=os.environ | {"NUMBA_CACHE_DIR": empty}).seconds

    times = medians(3, {"first": with_nothing_compiled, "later": lambda: run(solve).seconds})
    yield _row("The first `wordturn solve`", "A later one", *times.values(), 1.2)


def _later(call: Callable[[], object]) -> float:
    """The median of a run of calls after the first."""
    seconds(call)
    ends = [time.perf_counter()]
    for _ in range(15):
        call()
        ends.append(time.perf_counter())
    return statistics.median(end - start for start, end in pairwise(ends))


def _row(name: str, peer: str, ours: float, theirs: float, target: float) -> list[str]:
    return [name, duration(ours), peer, duration(theirs), f"{ours / theirs:.2f}×", f"{target}×"]

"""One question at a time: later calls against gensim's, and the first command against a later."""

import math
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest import mock

import peers
import workload
from measure import WORDTURN, duration, medians, run, seconds, table

import wordturn as wt
from wordturn.search.cpu import few_cosines

WORDS = "man", "woman", "boy"


def main(folder: Path) -> None:
    table(["Call", "Time", "Against", "Its time", "Ratio"], _rows(folder))


def _rows(folder: Path) -> Iterator[list[str]]:
    stored, (a, b, c) = workload.spacy(folder), WORDS
    keyed = peers.as_gensim(stored)
    in_memory = wt.Vectors(stored.words, keyed.vectors)
    solved, near = partial(keyed.most_similar, [b, c], [a]), partial(keyed.most_similar, a)
    wt.evaluate(stored, methods="offset")  # Once numba is loaded, one question uses it too.
    for place, vectors in (("a store", stored), ("the caller's array", in_memory)):
        yield _against_gensim(f"`solve`, on {place}", partial(wt.solve, vectors, *WORDS), solved)
        yield _against_gensim(f"`nearest`, on {place}", partial(wt.nearest, vectors, a), near)
    with mock.patch.object(few_cosines, "_LARGE", math.inf):
        place = "the caller's array, before numba is loaded"
        yield _against_gensim(f"`solve`, on {place}", partial(wt.solve, in_memory, *WORDS), solved)

    solve = [*WORDTURN, "solve", workload.spacy_store(folder), *WORDS]

    def with_nothing_compiled() -> float:
        with tempfile.TemporaryDirectory(dir=folder) as empty:
            return run(solve, env=os.environ | {"NUMBA_CACHE_DIR": empty}).seconds

    times = medians(11, {"first": with_nothing_compiled, "later": lambda: run(solve).seconds})
    yield _row("The first `wordturn solve`", "A later one", *times.values())


def _against_gensim(name: str, ours: Callable, theirs: Callable) -> list[str]:
    times = medians(5, {"ours": partial(_later, ours), "theirs": partial(_later, theirs)})
    return _row(f"A later {name}", "`most_similar`", *times.values())


def _later(call: Callable[[], object]) -> float:
    """The median of a run of calls after the first."""
    seconds(call)
    ends = [time.perf_counter()]
    for _ in range(15):
        call()
        ends.append(time.perf_counter())
    return statistics.median(end - start for start, end in pairwise(ends))


def _row(name: str, peer: str, ours: float, theirs: float) -> list[str]:
    return [name, duration(ours), peer, duration(theirs), f"{ours / theirs:.2f}×"]

"""One question at a time, in a process that has asked others, against gensim's `most_similar`."""

import math
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest import mock

import peers
import workload
from measure import comparison, seconds, table

import wordturn as wt
from wordturn.search.cpu import few

QUESTIONS = 12


def main(folder: Path) -> None:
    warnings.simplefilter("ignore", wt.WordturnWarning)
    table(["`solve` on", "Time", "Against", "Its time", "Ratio"], _rows(folder))


def _rows(folder: Path) -> Iterator[list[str]]:
    stored = workload.spacy(folder)
    keyed = peers.as_gensim(stored)
    in_memory = wt.Vectors(stored.words, keyed.vectors)
    covered = workload.google_rows(stored)
    questions = workload.words_at(stored, covered[:: len(covered) // QUESTIONS, :3])

    def theirs(a: str, b: str, c: str) -> str:
        return keyed.most_similar([b, c], [a])[0][0]

    def row(name: str, vectors: wt.Vectors) -> list[str]:
        def ours(a: str, b: str, c: str) -> str:
            # Like gensim, this bars the three words and none of their other cases.
            return wt.solve(vectors, a, b, c, k=10, skip_variants=False)[0].word

        for words in questions:
            if ours(*words) != theirs(*words):
                raise RuntimeError(f"gensim gives another answer for {words}.")
        timers = [partial(_median_call, ask, questions) for ask in (ours, theirs)]
        return comparison(name, timers[0], "`most_similar`", timers[1], rounds=3)

    with mock.patch.object(few, "_SEARCHES_BEFORE_COMPILING", math.inf):
        yield row("A store, in the first searches", stored)
        yield row("The caller's array, in the first searches", in_memory)
    with mock.patch.object(few, "_SEARCHES_BEFORE_COMPILING", 0):
        yield row("A store, later", stored)
        yield row("The caller's array, later", in_memory)


def _median_call(ask: Callable[..., str], questions: list[list[str]]) -> float:
    seconds(lambda: ask(*questions[-1]))  # This waits until the rival's threads are asleep.
    times = []
    for words in questions:
        start = time.perf_counter()
        ask(*words)
        times.append(time.perf_counter() - start)
    return statistics.median(times)

"""Whole calls of `evaluate` on Google's questions, against the floor and against other programs."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import numpy as np
import peers
import workload
from measure import WORDTURN, duration, floor, interrupt, medians, run, seconds, table

import wordturn as wt
from wordturn.search.cpu import product

TOP = 1000


def against_floor(folder: Path) -> None:
    real = workload.spacy(folder)

    def rows() -> Iterator[list[str]]:
        yield from _rows("`en_core_web_lg`", real, 7, "offset", "paper", "cosmul")
        with mock.patch.object(product, "PRECISIONS", [np.float32, np.float64]):
            yield from _rows("The same without the int16 product", real, 3, "offset", "paper")
        wide = workload.widened(real, 100_000, 4096)
        yield from _rows("Widened, 100,000 × 4,096", wide, 3, "paper")
        del wide
        yield from _rows("GloVe, 400,000 × 50", workload.glove(), 5, "offset", "paper", "cosmul")
        for size, width in ((len(real), 300), (30_000, 400), (30_000, 4096)):
            random = workload.untrained(real, size, width)
            yield from _rows(f"Random, {size:,} × {width:,}", random, 1, "offset", "paper")

    table(["Vectors", "Methods", "Floor", "`evaluate`", "Ratio"], rows())


def against_peers(folder: Path) -> None:
    real = workload.spacy(folder)

    def rows() -> Iterator[list[str]]:
        for name, methods, peer in (
            ("Batched NumPy, top-1", "offset", lambda: peers.batched_numpy(real, 1)),
            ("gensim's `evaluate_word_analogies`", "offset", lambda: peers.gensim(real, folder)),
            ("faiss's `IndexFlatIP`", "paper", lambda: peers.faiss(real)),
        ):
            theirs, ours = medians(3, {"theirs": peer(), "ours": _timer(real, methods)}).values()
            yield [name, f"`{methods}`", duration(theirs), duration(ours), f"{theirs / ours:.0f}×"]

    table(["Peer", "Methods", "Peer's time", "`evaluate`", "Lead"], rows())


def long_lists(folder: Path) -> None:
    real, store = workload.spacy(folder), workload.spacy_store(folder)
    timers = {"numpy": peers.batched_numpy(real, TOP), "ours": _timer(real, "offset", TOP)}
    numpy, ours = medians(2, timers).values()
    del timers
    command = [*WORDTURN, "evaluate", store, "-m", "offset", "-k", TOP]
    one, two = (run([*command, "--threads", threads]) for threads in (1, 2))
    stop = max(interrupt(command, share * two.seconds) for share in (0.3, 0.5, 0.7))
    table(
        [f"`offset` with `-k {TOP}`", "Figure"],
        [
            ["`evaluate`", duration(ours)],
            ["Batched NumPy with `argpartition`", duration(numpy)],
            ["Ratio", f"{ours / numpy:.2f}×"],
            ["The command's memory, on one thread", f"{one.private_bytes / 1e6:.0f} MB"],
            ["On two threads", f"{two.private_bytes / 1e6:.0f} MB"],
            ["From Ctrl-C to exit, the longest of three", duration(stop)],
        ],
    )


def _rows(name: str, vectors: wt.Vectors, rounds: int, *names: str) -> Iterator[list[str]]:
    probes = len(np.unique(workload.google_rows(vectors)))
    timers = {methods: _timer(vectors, methods) for methods in names}
    taken = medians(rounds, {"floor": lambda: floor(vectors.matrix, probes), **timers})
    for methods in names:
        times = taken["floor"], taken[methods]
        yield [name, f"`{methods}`", *map(duration, times), f"{times[1] / times[0]:.2f}×"]
        name = ""


def _timer(vectors: wt.Vectors, methods: str, k: int = 10) -> peers.Timer:
    def evaluate(datasets: object = "google", k: int = k) -> None:
        with warnings.catch_warnings(action="ignore", category=wt.WordturnWarning):
            wt.evaluate(vectors, datasets, methods, k=k)

    # A first call compiles, and indexes the words. An unknown word makes it index every spelling.
    evaluate({"warm-up": [vectors.words[:4], ["NO SUCH WORD", *vectors.words[:3]]]}, 10)
    return lambda: seconds(evaluate)

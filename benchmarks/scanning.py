"""Whole calls of `evaluate` and of other tasks, on vectors that are already loaded."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import peers
import workload
from measure import Timer, comparison, duration, floor, medians, seconds, sized, table

import wordturn as wt

MINILM = "hf:sentence-transformers/all-MiniLM-L6-v2"
CAPITALS = {"France": "Paris", "Japan": "Tokyo", "Peru": "Lima", "Iran": "Tehran", "Cuba": "Havana"}

warnings.simplefilter("ignore", wt.WordturnWarning)


def against_peers(folder: Path) -> None:
    stored = workload.spacy(folder)
    # The peers know nothing of the further keys with which spaCy's words share their rows.
    vectors = wt.Vectors(stored.words, stored.matrix)

    def rows() -> Iterator[list[str]]:
        gensim = partial(peers.gensim, folder=folder)
        for make_peer, rounds in ((peers.batched_numpy, 3), (peers.faiss, 1), (gensim, 1)):
            peer = make_peer(vectors)
            ours = _warm(wt.evaluate, vectors, "google", "offset", **peer.options)
            taken = medians(rounds, {"theirs": peer.timer, "ours": ours})
            asked = wt.evaluate(vectors, {"sample": peer.sample}, "offset", **peer.options)
            verdicts = [row["correct"] for row in asked.questions.rows]
            same = np.equal(verdicts, peer.verdicts).sum()
            yield [
                peer.name,
                duration(taken["theirs"]),
                duration(taken["ours"]),
                f"{taken['theirs'] / taken['ours']:.0f}×",
                f"{same:,} of {len(verdicts):,}",
            ]

    table(["Peer", "Its time", "`evaluate`", "Lead", "Same verdicts"], rows())


def against_floor(folder: Path) -> None:
    real = workload.spacy(folder)

    def rows() -> Iterator[list[str]]:
        yield from _floor_rows("`en_core_web_lg`", real, ["offset", "paper", "cosmul"], rounds=5)
        yield from _floor_rows("GloVe", workload.glove(), ["offset", "paper"], rounds=3)
        wide = workload.widened(real, sized(30_000), 4096)
        yield from _floor_rows("Widened", wide, ["offset"], rounds=1)
        random = workload.untrained(real, sized(100_000), 300)
        yield from _floor_rows("Random", random, ["offset"], rounds=3)

    table(["Vectors", "Size", "Methods", "Floor", "`evaluate`", "Ratio"], rows())


def harder_work(folder: Path) -> None:
    real = workload.spacy(folder)
    glove = wt.load(workload.glove(), limit=30_000)
    covered = workload.google_rows(glove)
    count = sized(4000)
    chosen = covered[np.sort(np.random.default_rng(0).choice(len(covered), count, replace=False))]
    questions = wt.load_dataset({"sample": workload.words_at(glove, chosen)})
    long_lists = _warm(wt.evaluate, glove, questions, "offset", k=1000)
    in_numpy = partial(seconds, partial(peers.top_lists, glove, chosen, 1000))
    # Google's questions have compiled all that BATS needs, which takes too long to run in vain.
    google = _warm(wt.evaluate, real)
    bats = partial(seconds, partial(wt.evaluate, real, wt.load_dataset("bats")))
    rows = [
        comparison(
            f"`k=1000` for {count:,} questions on GloVe's first 30,000 rows",
            long_lists,
            "Batched NumPy with `argpartition`",
            in_numpy,
            rounds=7,
        ),
        comparison("`paper` on BATS, on `en_core_web_lg`", bats, "Google's", google, rounds=2),
    ]
    table(["Work", "Time", "Against", "Its time", "Ratio"], rows)


def other_tasks(folder: Path) -> None:
    real = workload.spacy(folder)
    small = wt.load(MINILM)
    words = real.words[5000 : 5000 + sized(2000)]
    timers = {
        "`evaluate` by `offset`, on MiniLM's table": _warm(wt.evaluate, small, "google", "offset"),
        "The same by `consensus`": _warm(wt.evaluate, small, "google", "consensus"),
        f"`fill` of {len(words):,} words from five examples, on `en_core_web_lg`": _warm(
            wt.fill, real, CAPITALS, words
        ),
    }
    table(["Work", "Time"], ([name, duration(taken)] for name, taken in medians(2, timers).items()))


def _floor_rows(
    name: str, vectors: wt.Vectors, all_methods: list[str], rounds: int
) -> Iterator[list[str]]:
    probes = len(np.unique(workload.google_rows(vectors)))
    timers = {methods: _warm(wt.evaluate, vectors, "google", methods) for methods in all_methods}
    taken = medians(rounds, {"floor": partial(floor, vectors.matrix, probes), **timers})
    size = f"{len(vectors):,} × {vectors.dimensions:,}"
    for methods in all_methods:
        bare = taken["floor"]
        whole = taken[methods]
        yield [name, size, f"`{methods}`", duration(bare), duration(whole), f"{whole / bare:.2f}×"]
        name = size = ""


def _warm(task: Callable[..., object], *arguments: object, **options: object) -> Timer:
    """A timer for calls after the first, which compiles and indexes the words."""
    work = partial(task, *arguments, **options)
    work()
    return partial(seconds, work)

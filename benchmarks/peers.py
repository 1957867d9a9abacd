"""Other ways to answer Google's questions by `offset`.

They take up to minutes, so each is timed on a seeded sample and scaled. Set-up is counted once.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from measure import Timer, seconds, sized
from workload import google_rows, units, words_at

import wordturn as wt

BATCH = sized(1000)
GENSIM_SAMPLE = sized(60)
BAR_ONLY_THE_INPUTS = {"skip_variants": False}


class Peer(NamedTuple):
    name: str
    timer: Timer
    """Gives the time for all the questions."""
    options: dict[str, object]
    """What makes `evaluate` follow the peer's rules."""
    sample: list[list[str]]
    verdicts: list[bool]
    """Whether the peer got each question of the sample right, once it has been timed."""


def batched_numpy(vectors: wt.Vectors) -> Peer:
    """Float32 offsets, a thousand at a time, as VecMap and GloVe's own script do it."""
    setup = seconds(lambda: units(vectors.matrix))
    matrix = units(vectors.matrix)
    scores = np.ones((BATCH, len(matrix)), np.float32)

    def answer(questions: np.ndarray) -> np.ndarray:
        return _scores(matrix, questions, scores).argmax(axis=1)

    return _in_batches("Batched NumPy", vectors, answer, setup)


def faiss(vectors: wt.Vectors) -> Peer:
    """An exact index, which is built beforehand."""
    from faiss import IndexFlatIP

    matrix = units(vectors.matrix)
    index = IndexFlatIP(vectors.dimensions)
    index.add(matrix)

    def answer(questions: np.ndarray) -> np.ndarray:
        a, b, c, _ = questions.T
        _, best = index.search(matrix[b] - matrix[a] + matrix[c], 4)
        is_input = (best[:, :, None] == questions[:, None, :3]).any(axis=2)
        return best[np.arange(len(best)), is_input.argmin(axis=1)]

    return _in_batches("faiss's `IndexFlatIP`", vectors, answer, setup=0)


def gensim(vectors: wt.Vectors, folder: Path) -> Peer:
    """By default it searches the first 300,000 rows, as the protocol of its name does."""
    keyed = as_gensim(vectors)
    path = folder / "sample.txt"
    questions = _shuffled(wt.load(vectors, limit=300_000))
    sample = words_at(vectors, questions[:GENSIM_SAMPLE])
    verdicts = []

    def ask(asked: list[list[str]]) -> None:
        path.write_text("\n".join([": sample", *map(" ".join, asked)]), "utf-8")
        _, sections = keyed.evaluate_word_analogies(path)
        right = set(sections[-1]["correct"])
        verdicts[:] = [tuple(map(str.upper, words)) in right for words in asked]

    def timer() -> float:
        one = seconds(lambda: ask(sample[:1]))
        every = seconds(lambda: ask(sample))
        return one + (every - one) / (len(sample) - 1) * len(questions)

    return Peer(
        "gensim's `evaluate_word_analogies`", timer, {"protocol": "gensim"}, sample, verdicts
    )


def top_lists(vectors: wt.Vectors, questions: np.ndarray, k: int) -> list[np.ndarray]:
    """Each question's k best rows in order, by batched NumPy."""
    matrix = units(vectors.matrix)
    lists = []
    scores = np.empty((BATCH, len(matrix)), np.float32)
    for start in range(0, len(questions), BATCH):
        # Row by row is faster than all at once, whose indices would not stay in the cache.
        for row in _scores(matrix, questions[start : start + BATCH], scores):
            best = np.argpartition(row, -k)[-k:]
            lists.append(best[np.argsort(-row[best])])
    return lists


def as_gensim(vectors: wt.Vectors) -> KeyedVectors:
    keyed = KeyedVectors(vectors.dimensions)
    keyed.add_vectors(vectors.words, vectors.matrix)
    keyed.fill_norms()
    return keyed


def _scores(matrix: np.ndarray, questions: np.ndarray, room: np.ndarray) -> np.ndarray:
    a, b, c, _ = questions.T
    scores = np.matmul(matrix[b] - matrix[a] + matrix[c], matrix.T, out=room[: len(questions)])
    scores[np.arange(len(questions)), [a, b, c]] = -np.inf
    return scores


def _in_batches(
    name: str, vectors: wt.Vectors, answer: Callable[[np.ndarray], np.ndarray], setup: float
) -> Peer:
    questions = _shuffled(vectors)
    batch = questions[:BATCH]
    verdicts = []

    def ask() -> None:
        verdicts[:] = answer(batch) == batch[:, 3]

    def timer() -> float:
        return setup + seconds(ask) * len(questions) / BATCH

    return Peer(name, timer, BAR_ONLY_THE_INPUTS, words_at(vectors, batch), verdicts)


def _shuffled(vectors: wt.Vectors) -> np.ndarray:
    return np.random.default_rng(0).permutation(google_rows(vectors))

"""Other ways to answer Google's questions. Each returns a function that gives the time for all.

They take minutes, so each is timed on a seeded sample and scaled. Set-up is counted once.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from measure import seconds
from workload import google_rows, units

import wordturn as wt

BATCH = 1000
GENSIM_SAMPLE = 100
FAISS_SAMPLE = 4096

Timer = Callable[[], float]


def batched_numpy(vectors: wt.Vectors, k: int) -> Timer:
    """Float32 offsets, a thousand at a time, as VecMap and GloVe's own script do it."""
    questions = _shuffled(vectors)
    setup, matrix = seconds(lambda: units(vectors.matrix)), units(vectors.matrix)
    scores, (a, b, c, _) = np.ones((BATCH, len(matrix)), np.float32), questions[:BATCH].T

    def batch() -> list:
        np.matmul(matrix[b] - matrix[a] + matrix[c], matrix.T, out=scores)
        scores[np.arange(BATCH), [a, b, c]] = -np.inf
        if k == 1:
            return list(scores.argmax(axis=1))
        # Row by row is faster than all at once, whose indices would take gigabytes.
        best = (np.argpartition(row, -k)[-k:] for row in scores)
        return [top[np.argsort(-row[top])] for row, top in zip(scores, best, strict=True)]

    return lambda: setup + seconds(batch) * len(questions) / BATCH


def gensim(vectors: wt.Vectors, folder: Path) -> Timer:
    keyed, questions = as_gensim(vectors), _shuffled(vectors)

    def timed(count: int) -> float:
        lines = (" ".join(vectors.words[row] for row in rows) for rows in questions[:count])
        path = folder / "sample.txt"
        path.write_text("\n".join([": sample", *lines]), "utf-8")
        return seconds(lambda: keyed.evaluate_word_analogies(path, restrict_vocab=len(vectors)))

    def whole() -> float:
        setup = timed(1)
        return setup + (timed(GENSIM_SAMPLE + 1) - setup) * len(questions) / GENSIM_SAMPLE

    return whole


def faiss(vectors: wt.Vectors) -> Timer:
    """An exact index, given the predictions of the paper's four methods."""
    from faiss import IndexFlatIP

    index, questions = IndexFlatIP(vectors.dimensions), _shuffled(vectors)
    index.add(units(vectors.matrix))
    a, b, c = (units(vectors.matrix[rows]) for rows in questions[: FAISS_SAMPLE // 4].T[:3])
    between = wt.Rotation.between
    rotated = between(a, b).apply(c)
    four = [c - a + b, rotated, between(a + c, b + rotated).apply(c), between(a, c).apply(b)]
    predictions = np.concatenate(four, dtype=np.float32)
    scale = 4 * len(questions) / FAISS_SAMPLE
    return lambda: scale * seconds(lambda: index.search(predictions, 13))


def as_gensim(vectors: wt.Vectors) -> KeyedVectors:
    keyed = KeyedVectors(vectors.dimensions)
    keyed.add_vectors(vectors.words, vectors.matrix)
    keyed.fill_norms()
    return keyed


def _shuffled(vectors: wt.Vectors) -> np.ndarray:
    return np.random.default_rng(0).permutation(google_rows(vectors))

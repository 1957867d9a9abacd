"""How time grows with the vocabulary and with the questions."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import workload
from measure import duration, seconds, table

import wordturn as wt


def main(folder: Path) -> None:
    table(["Four methods, `en_core_web_lg`", "Time", "Against the first row"], _rows(folder))


def _rows(folder: Path) -> Iterator[list[str]]:
    real = workload.spacy(folder)
    questions = workload.google_rows(real)
    asked = np.unique(questions)
    # Each copy of the questions has words of its own, so the copies share no work.
    copies = {
        f"copy {copy}": [[f"{real.words[row]}#{copy}" for row in rows] for rows in questions]
        for copy in range(10)
    }
    extra = [f"{real.words[row]}#{copy}" for copy in range(10) for row in asked]
    wider = wt.Vectors(
        real.words + extra, np.concatenate([real.matrix, *[real.matrix[asked]] * 10])
    )

    def timed(vectors: wt.Vectors, dataset: object) -> float:
        loaded = wt.load_dataset(dataset)
        # The added question words are copies on purpose.
        with warnings.catch_warnings(action="ignore", category=wt.WordturnWarning):
            return min(seconds(lambda: wt.evaluate(vectors, loaded)) for _ in range(2))

    base = timed(real, "google")
    yield ["Google's 19,544 questions", duration(base), ""]
    taken = timed(wider, copies)
    yield ["10× the questions, on 10× as many words", duration(taken), f"{taken / base:.1f}×"]

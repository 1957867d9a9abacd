"""How time grows with the vocabulary and with the questions."""

from pathlib import Path

import numpy as np
import workload
from measure import seconds, show

import wordturn as wt


def main(folder: Path) -> None:
    print("Growth, four methods")
    large = wt.load(workload.file(folder, 4_000_000, ".wt"))
    small = wt.Vectors(large.words[:400_000], large.matrix[:400_000])
    large.matrix.sum()  # Into the page cache, as the small one is.
    google = wt.evaluate(small, methods="offset").questions.rows
    questions = [[row[letter].lower() for letter in "abcd"] for row in google]

    def timed(vectors: wt.Vectors, dataset: object) -> float:
        loaded = wt.load_dataset(dataset)
        return seconds(lambda: wt.evaluate(vectors, loaded))

    base = np.median([timed(small, "google") for _ in range(3)])
    show("400,000 words, Google's 19,544 questions", f"{base:.1f} s")
    # Each copy of the questions has words of its own, so the copies share no work.
    copies = {
        str(copy): [[f"{word}#{copy}" if copy else word for word in q] for q in questions]
        for copy in range(10)
    }
    extra = sorted({word for own in list(copies.values())[1:] for q in own for word in q})
    rows = np.array([large[word] for word in extra])
    wider = wt.Vectors(small.words + extra, np.concatenate([small.matrix, rows]))
    for what, vectors, dataset in (
        ("10× the vocabulary", large, "google"),
        ("10× the questions, on 10× the words", wider, copies),
        ("BATS: 5× the questions, with answer sets", small, "bats"),
    ):
        try:
            taken = timed(vectors, dataset)
        except wt.DownloadError as error:
            show(what, f"not run: {error}")
        else:
            show(what, f"{taken:.1f} s, {taken / base:.1f}×")

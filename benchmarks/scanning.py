"""The scan against gensim, faiss and the bare matrix product."""

from pathlib import Path

import faiss
import numpy as np
import workload
from gensim.models import KeyedVectors
from measure import floor, medians, seconds, show

import wordturn as wt

GENSIM_SAMPLE = 150
FAISS_SAMPLE = 8192


def main(folder: Path) -> None:
    for vectors in (workload.synthetic(400_000), workload.glove()):
        print(f"{vectors!r}, Google's questions")
        _compare(vectors, folder)


def _compare(vectors: wt.Vectors, folder: Path) -> None:
    warm = wt.evaluate(vectors, methods="offset").questions.rows
    questions = [[row[letter].lower() for letter in "abcd"] for row in warm]
    del warm
    gensim, flat = _gensim(vectors, questions, folder), _faiss(vectors, questions)

    def ours(methods: str) -> float:
        return seconds(lambda: wt.evaluate(vectors, methods=methods).accuracy(10))

    taken = medians(
        5,
        {
            "floor": lambda: floor(vectors.matrix),
            "offset": lambda: ours("offset"),
            "paper": lambda: ours("paper"),
            "gensim": gensim,
            "faiss": flat,
        },
    )
    results = wt.evaluate(vectors)
    show("floor", f"{taken['floor']:.2f} s")
    show("wordturn, offset", f"{taken['offset']:.2f} s")
    show("wordturn, four methods", f"{taken['paper']:.2f} s")
    show("then their tables, with every interval", f"{seconds(lambda: results.rows):.2f} s")
    show(f"gensim, offset (scaled from {GENSIM_SAMPLE} questions)", f"{taken['gensim']:.0f} s")
    show(f"faiss, four methods (scaled from {FAISS_SAMPLE} predictions)", f"{taken['faiss']:.0f} s")
    show("gensim / offset", f"{taken['gensim'] / taken['offset']:.0f}×")
    show("faiss / four methods", f"{taken['faiss'] / taken['paper']:.1f}×")
    show("four methods / floor", f"{taken['paper'] / taken['floor']:.2f}×")


def _gensim(vectors, questions, folder):
    keyed = KeyedVectors(vectors.dimensions)
    keyed.add_vectors(vectors.words, vectors.matrix)
    keyed.fill_norms()

    def timed(count: int) -> float:
        sample = np.random.default_rng(0).permutation(questions)[:count]
        path = folder / "sample.txt"
        path.write_text(": sample\n" + "\n".join(map(" ".join, sample)))
        return seconds(lambda: keyed.evaluate_word_analogies(path, restrict_vocab=len(vectors)))

    def whole() -> float:
        # Its set-up is paid once, so that is not scaled.
        setup = timed(1)
        return setup + (timed(GENSIM_SAMPLE + 1) - setup) * len(questions) / GENSIM_SAMPLE

    return whole


def _faiss(vectors, questions):
    units = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    index = faiss.IndexFlatIP(vectors.dimensions)
    index.add(units)
    sample = np.random.default_rng(0).permutation(questions)[: FAISS_SAMPLE // 4]
    a, b, c = (np.array([vectors[word] for word in column]) for column in sample.T[:3])
    a, b, c = (x / np.linalg.norm(x, axis=1, keepdims=True) for x in (a, b, c))
    between = wt.Rotation.between
    rotated = between(a, b).apply(c)
    four = [c - a + b, rotated, between(a + c, b + rotated).apply(c), between(a, c).apply(b)]
    predictions = np.concatenate(four, dtype=np.float32)
    scale = 4 * len(questions) / FAISS_SAMPLE
    return lambda: scale * seconds(lambda: index.search(predictions, 13))

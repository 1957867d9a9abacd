"""The best words for one question, or near one vector."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from wordturn.errors import UndefinedError
from wordturn.methods import Method, form_of, weigh_vectors
from wordturn.protocol import barred_positions
from wordturn.search import NO_ROW, Machine, Queries, nearest_rows
from wordturn.support.arrays import Floats, unit
from wordturn.support.wording import some
from wordturn.vectors import Vectors, require_rows


class Neighbour(NamedTuple):
    """A word and its score: the cosine with the prediction, for a method that makes one."""

    word: str
    score: float


def solve(
    vectors: Vectors,
    words: Sequence[str],
    methods: Sequence[Method],
    k: int,
    bar: str,
    machine: Machine,
) -> dict[str, list[Neighbour] | None]:
    """Each method's answers to a : b :: c : ?, or None for a method that is undefined there."""
    rows = require_rows(vectors, words)
    probes = unit(vectors.matrix[rows])
    queries = Queries(
        probes,
        np.tile([0, 1, 2], (len(methods), 1)),
        np.concatenate([weigh_vectors(method, *probes[:, None]) for method in methods]),
        np.array([form_of(method) for method in methods]),
    )
    if not queries.defined.any():
        raise UndefinedError(
            f"{' and '.join(method.name for method in methods)} cannot answer for {some(words)}: "
            "two of the vectors are opposite or cancel out. Try another method."
        )
    answers = best_words(vectors, queries, k, rows[barred_positions(bar)].tolist(), machine)
    return {
        method.name: found if defined else None
        for method, found, defined in zip(methods, answers, queries.defined, strict=True)
    }


def nearest(
    vectors: Vectors, direction: Floats, k: int, barred: Collection[int], machine: Machine
) -> list[Neighbour]:
    return best_words(vectors, Queries.toward(unit(direction[None])), k, barred, machine)[0]


def best_words(
    vectors: Vectors, queries: Queries, k: int, barred: Collection[int], machine: Machine
) -> list[list[Neighbour]]:
    found = nearest_rows(vectors, queries, min(k + len(barred), len(vectors)), machine)
    return [
        [
            Neighbour(vectors.words[row], score)
            for row, score in zip(rows, scores, strict=True)
            if row != NO_ROW and row not in barred
        ][:k]
        for rows, scores in zip(found.top_rows.tolist(), found.top_scores.tolist(), strict=True)
    ]

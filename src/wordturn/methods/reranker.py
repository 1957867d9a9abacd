"""The contract of a method that finds a shortlist of words and orders it by a model of its own."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from wordturn.search import Found, Machine, Sets
from wordturn.support.arrays import Ints
from wordturn.vectors import Vectors


class Analogies(NamedTuple):
    """Words whose targets are sought, each with one of several sets of example pairs."""

    words: Ints
    """The row of each question's word c."""
    examples: Sequence[Ints]
    """Each set holds the rows of its pairs, with shape (pairs, 2). It may be empty."""
    sets: Ints
    """For each word, the place of its set in `examples`."""

    @classmethod
    def sharing(cls, words: Ints, examples: Ints) -> "Analogies":
        """Words that all have the same examples."""
        return cls(words, [examples], np.zeros(len(words), np.int64))


class Reranker(Protocol):
    """Answers questions by its own scans. The engine runs none for it."""

    def __call__(
        self,
        vectors: Vectors,
        questions: Analogies,
        *,
        barred: Sets,
        k: int,
        machine: Machine,
        answers: Sets | None = None,
        candidates: Ints | None = None,
    ) -> Found:
        """Each question's `k` best rows, and the rank of its best answer among the unbarred rows.

        The lists have exactly `k` columns, padded with NO_ROW, and may hold barred rows or not.
        `candidates` are the only rows that may answer, in ascending order. A question that cannot
        be answered has an empty list and an infinite rank.
        """

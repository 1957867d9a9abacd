"""Questions with their shortlists' features, which is all that fitting and studying need."""

from typing import NamedTuple

import numpy as np

from wordturn.methods.base import weigh_vectors
from wordturn.methods.consensus import SHORTLIST
from wordturn.methods.consensus.features import Features, is_input
from wordturn.methods.consensus.reranking import in_batches
from wordturn.methods.consensus.surroundings import surroundings
from wordturn.methods.names import get_method
from wordturn.search import NO_ROW, Machine, Queries, Sets, nearest_rows, rank_answers
from wordturn.support.arrays import unit

MACHINE = Machine()


class Shortlists(NamedTuple):
    """Each array has an entry for each question."""

    words: np.ndarray
    questions: np.ndarray
    rows: np.ndarray
    allowed: np.ndarray
    """Which words of the shortlist are neither inputs nor padding."""
    right: np.ndarray
    baselines: np.ndarray
    """Whether `offset` and `cosmul` are right."""

    @classmethod
    def join(cls, parts):
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, chosen):
        return Shortlists(*(array[chosen] for array in self))

    @property
    def features(self):
        return Features(self.words, self.questions)

    def hits(self, scores):
        """Whether the best word by these scores is right, with a, b and c barred."""
        best = np.where(self.allowed, scores, -np.inf).argmax(axis=1)
        return (self.right & self.allowed)[np.arange(len(best)), best]


def shortlists_of(vectors, inputs, answers):
    """Ask the questions with these rows of a, b and c, as `evaluate` does."""
    rows = np.full((len(inputs), SHORTLIST), NO_ROW)
    width = min(SHORTLIST, len(vectors))
    queries = _queries(vectors, inputs, ["consensus"])
    rows[:, :width] = nearest_rows(vectors, queries, width, MACHINE).top_rows
    around = surroundings(vectors, inputs, MACHINE)
    parts = in_batches(lambda features: features, around, inputs, rows, MACHINE)
    twice = (Sets.join([sets, sets]) for sets in (answers, Sets.from_table(inputs)))
    found = rank_answers(
        vectors, _queries(vectors, inputs, ["offset", "cosmul"]), *twice, 1, MACHINE
    )
    return Shortlists(
        *map(np.concatenate, zip(*parts, strict=True)),
        rows,
        (rows != NO_ROW) & ~is_input(inputs, rows),
        answers.holds(np.arange(len(rows))[:, None], rows),
        (found.rank == 1).reshape(2, -1).T,
    )


def _queries(vectors, inputs, names):
    rows, slots = np.unique(inputs, return_inverse=True)
    probes, parts = unit(vectors.matrix[rows]), []
    for method in map(get_method, names):
        pieces = np.array_split(slots, len(slots) // 4096 + 1)
        weights = np.concatenate([weigh_vectors(method, *probes[piece.T]) for piece in pieces])
        parts.append(Queries(probes, slots, weights, np.full(len(slots), method.form)))
    return Queries.join(parts)

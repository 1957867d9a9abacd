"""The best words for one query, and what a user should know about them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wordturn.scoring import barring
from wordturn.search import NO_ROW, Found, Machine, Queries, nearest_rows
from wordturn.support.arrays import Floats, Ints, unit
from wordturn.support.wording import some
from wordturn.vectors import Vectors, describe_respelled


class Neighbour(NamedTuple):
    """A word and its score: the cosine with the prediction, for a method that makes one."""

    word: str
    score: float


class Ranking(NamedTuple):
    """One query's best words, the best first."""

    best: list[Neighbour]
    rows: list[int]
    passed_over: Neighbour | None
    """The barred word that would have come first, if one would."""


class Answers(NamedTuple):
    """What each method answered to one question. A method that is undefined there has None."""

    title: str
    rankings: Mapping[str, Ranking | None]
    notes: Sequence[str]


def rankings(vectors: Vectors, found: Found, k: int, barred: Ints) -> list[Ranking]:
    """Each query's first `k` words that are not barred."""
    listed = []
    allowed_rows, allowed_scores = barring.allowed(found, barred, k)
    for query, (rows, scores) in enumerate(zip(allowed_rows, allowed_scores, strict=True)):
        kept = rows != NO_ROW
        best = [
            Neighbour(vectors.words[row], score)
            for row, score in zip(rows[kept].tolist(), scores[kept].tolist(), strict=True)
        ]
        first = found.top_rows[query, 0]
        passed_over = None
        if first not in (NO_ROW, rows[0]):
            passed_over = Neighbour(vectors.words[first], float(found.top_scores[query, 0]))
        listed.append(Ranking(best, rows[kept].tolist(), passed_over))
    return listed


def nearest_to(vectors: Vectors, point: Floats, k: int, barred: Ints, machine: Machine) -> Ranking:
    """The `k` words with the highest cosine to a point, less some rows."""
    barred = np.unique(barred)[None]
    queries = Queries.toward(unit(point[None]))
    found = nearest_rows(vectors, queries, min(k + barred.size, len(vectors)), machine)
    return rankings(vectors, found, k, barred)[0]


def input_notes(vectors: Vectors, rows: Iterable[int]) -> list[str]:
    """Name the inputs that took another spelling, and those that `compose` made."""
    notes = []
    if respelled := describe_respelled(vectors):
        notes.append(f"{respelled}.")
    composer = vectors.origin.composer
    # An encoder makes every word, so there is no point in naming them.
    if not (composer and composer.always):
        words = [vectors.words[row] for row in dict.fromkeys(rows)]
        if composed := [word for word in words if word in vectors.origin.composed]:
            notes.append(f"Composed from parts: {some(composed)}.")
    return notes

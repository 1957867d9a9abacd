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
    words, listed = vectors.words, []
    for query, kept in enumerate(zip(*barring.allowed(found, barred, k), strict=True)):
        rows, scores = (values[kept[0] != NO_ROW].tolist() for values in kept)
        best = [Neighbour(words[row], score) for row, score in zip(rows, scores, strict=True)]
        first, score = found.top_rows[query, 0], float(found.top_scores[query, 0])
        passed_over = None if first in [NO_ROW, *rows[:1]] else Neighbour(words[first], score)
        listed.append(Ranking(best, rows, passed_over))
    return listed


def nearest_to(vectors: Vectors, point: Floats, k: int, barred: Ints, machine: Machine) -> Ranking:
    """The `k` words with the highest cosine to a point, less some rows."""
    barred, queries = np.unique(barred)[None], Queries.toward(unit(point[None]))
    found = nearest_rows(vectors, queries, min(k + barred.size, len(vectors)), machine)
    return rankings(vectors, found, k, barred)[0]


def input_notes(vectors: Vectors, rows: Iterable[int]) -> list[str]:
    """Name the inputs that took another spelling, and those that `compose` made."""
    composer, composed = vectors.origin.composer, vectors.origin.composed
    made = [word for row in dict.fromkeys(rows) if (word := vectors.words[row]) in composed]
    # An encoder makes every word, so that is no news.
    is_news = made and not (composer and composer.always)
    notes = [describe_respelled(vectors), f"Composed from parts: {some(made)}" if is_news else ""]
    return [f"{note}." for note in notes if note]

"""The best words for one query, and the rows and tables that show them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, TypedDict

import numpy as np

from wordturn.report.base import Report
from wordturn.report.table import Column, Layout, Table, decimal
from wordturn.search import NO_ROW, Found
from wordturn.signature import describe_vectors, sign
from wordturn.support.wording import some
from wordturn.vectors import Vectors, find_variants


class Neighbour(NamedTuple):
    """A word and its score: the cosine with the prediction, for a method that makes one."""

    word: str
    score: float


class AnswerRow(TypedDict):
    method: str
    rank: int
    word: str
    score: float


class Ranking(NamedTuple):
    """One query's best words, the best first."""

    best: list[Neighbour]
    passed_over: Neighbour | None
    """The barred word that would have come first, if one would."""


class Answers(NamedTuple):
    """What each method answered to one question. A method that is undefined there has None."""

    title: str
    rankings: Mapping[str, Ranking | None]
    notes: Sequence[str]
    copies: Mapping[str, str]
    """Each first answer that has the very same vector as a barred input, with that input."""


class Neighbours(list[Neighbour]):
    """A list of `Neighbour`, which a notebook shows as a table."""

    def __init__(self, found: Iterable[Neighbour] = (), title: str = "", notes: Sequence[str] = ()):
        super().__init__(found)
        self._title, self._notes = title, notes

    def _repr_html_(self) -> str:
        layout = _layout(self._title, {"": self}, self._notes)
        return Report[AnswerRow]("", [], layout=layout)._repr_html_()


def with_variants(vectors: Vectors, rows: Collection[int]) -> set[int]:
    """The rows, and those of every word that differs from one of theirs only in case."""
    variants = find_variants(vectors, [vectors.words[row] for row in rows], "fold")
    return {*rows, *(row for found in variants.values() for row in found)}


def rankings(vectors: Vectors, found: Found, k: int, barred: Collection[int]) -> list[Ranking]:
    """Each query's first `k` words that are not barred."""
    words, listed = vectors.words, []
    for rows, scores in zip(found.top_rows.tolist(), found.top_scores.tolist(), strict=True):
        allowed = [
            Neighbour(words[row], score)
            for row, score in zip(rows, scores, strict=True)
            if row != NO_ROW and row not in barred
        ]
        passed_over = Neighbour(words[rows[0]], scores[0]) if rows[0] in barred else None
        listed.append(Ranking(allowed[:k], passed_over))
    return listed


def copied_winners(vectors: Vectors, found: Found, barred: Collection[int]) -> dict[str, str]:
    """The first answers that have the very same vector as a barred word, each with that word."""
    winners = {
        next((row for row in rows if row not in barred), NO_ROW) for rows in found.top_rows.tolist()
    }
    words, matrix = vectors.words, vectors.matrix
    return {
        words[winner]: words[row]
        for winner in sorted(winners - {NO_ROW})
        for row in barred
        if np.array_equal(matrix[winner], matrix[row])
    }


def composed_note(vectors: Vectors, rows: Iterable[int]) -> list[str]:
    """Name the inputs that `compose` made. An encoder makes every word, so that is no news."""
    composer, composed = vectors.origin.composer, vectors.origin.composed
    made = [word for row in dict.fromkeys(rows) if (word := vectors.words[row]) in composed]
    if not made or (composer and composer.always):
        return []
    return [f"Composed from parts: {some(made)}."]


def as_list(answers: Answers) -> Neighbours:
    """The answers of the only method."""
    (ranking,) = answers.rankings.values()
    return Neighbours(ranking.best if ranking else [], answers.title, answers.notes)


def as_report(vectors: Vectors, answers: Answers, rules: object, **extra: Any) -> Report[AnswerRow]:
    """Every method's answers side by side. Signing it reads the whole matrix."""
    best = {name: ranking.best if ranking else [] for name, ranking in answers.rankings.items()}
    rows = [
        AnswerRow(method=name, rank=rank, word=word, score=score)
        for name, found in best.items()
        for rank, (word, score) in enumerate(found, 1)
    ]
    return Report(
        sign(vectors=describe_vectors(vectors), rules=rules),
        vectors.origin.files,
        rows,
        _layout(answers.title, best, answers.notes),
        **extra,
    )


def _layout(title: str, best: Mapping[str, Sequence[Neighbour]], notes: Sequence[str]) -> Layout:
    # The headings are the methods' alone, so each pair of columns is as narrow as its words.
    columns = [
        c for name in best for c in (Column("word", name, numeric=False), Column("score", name))
    ]
    rows = [
        [
            str(place),
            *(cell for n in line for cell in ((n.word, decimal(n.score)) if n else ("", ""))),
        ]
        for place, line in enumerate(zip_longest(*best.values()), 1)
    ]
    return Layout([], [Table(title, [Column(""), *columns], rows)], notes)

"""What `solve` and `nearest` return."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any, TypedDict

import numpy as np

from wordturn.errors import warn
from wordturn.report.base import Report
from wordturn.report.table import Column, Layout, Table, decimal
from wordturn.scoring.answers import Answers, Neighbour
from wordturn.signature import describe_vectors, sign
from wordturn.support.arrays import Floats
from wordturn.vectors import Vectors, is_held


class AnswerRow(TypedDict):
    method: str
    rank: int
    word: str
    score: float


class Neighbours(list[Neighbour], Report[AnswerRow]):
    """A list of `Neighbour`, the best first, that is also a `Report`.

    Of several methods the list has the first one's words, and the rows and tables have them all.
    """

    _row_keys = tuple(AnswerRow.__annotations__)

    def __init__(
        self, source: object, vectors: Vectors, answers: Answers, rules: object, **extra: Any
    ) -> None:
        """`source` is what the caller gave as vectors."""
        best = {name: one.best if one else [] for name, one in answers.rankings.items()}
        list.__init__(self, next(iter(best.values())))
        rows = [
            AnswerRow(method=name, rank=rank, word=word, score=score)
            for name, found in best.items()
            for rank, (word, score) in enumerate(found, 1)
        ]
        layout = _layout(answers.title, best, answers.notes)
        Report.__init__(self, "", vectors.origin.files, rows, layout, **extra)
        # Signing reads the whole matrix, which costs more than the search, so it waits until it is
        # asked for. But a copy of the vectors must not be kept alive for that.
        seen = [row for one in answers.rankings.values() if one for row in one.rows[:10]]
        self._sign: Callable[[], str] | None = partial(
            _sign, vectors, rules, seen, vectors.matrix[np.array(seen, np.int64)]
        )
        if not is_held(vectors, source):
            self._signature = self._sign()
            self._sign = None

    @property
    def signature(self) -> str:
        """The version, vectors and rules that gave these words."""
        if self._sign:
            self._signature = self._sign()
            self._sign = None
        return self._signature

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_signature": self.signature, "_sign": None}

    def _repr_html_(self) -> str:
        return Report[AnswerRow]("", [], layout=self._layout())._repr_html_()


def _sign(vectors: Vectors, rules: object, rows: list[int], values: Floats) -> str:
    if np.array_equal(vectors.matrix[np.array(rows, np.int64)], values):
        return sign(vectors=describe_vectors(vectors), rules=rules)
    warn(f"{vectors.name} has changed since it gave these words, so the signature has no hash.")
    return sign(vectors=f"{vectors.name}#changed", rules=rules)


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

"""What a search is asked and what it finds, in terms that hold for any processor."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from wordturn.support.arrays import Bools, Floats, Ints

NO_ROW = -1


class Form(IntEnum):
    """How a candidate's cosines A, B, C with a query's three probes make its score."""

    LINEAR = 0
    """w0·A + w1·B + w2·C"""
    RATIO = 1
    """s(B)·s(C) / (s(A) + w0), where s(x) = (1 + x) / 2"""
    DIRECTION = 2
    """w0·(B − A − w1) / √(2 − 2C), and 0 where C = 1"""
    GATED = 3
    """sigmoid(w0·A + w1)·C"""


@dataclass(frozen=True)
class Queries:
    """Ways to score every candidate word, each from its cosines with three unit vectors, *probes*.

    Queries share probes, so one dot product serves many of them.
    """

    probes: Floats
    """Unit vectors in float64, shape (p, d)."""
    slots: Ints
    """Each query's three probes, shape (n, 3)."""
    weights: Floats
    """Shape (n, 3). A query with a NaN weight is undefined: it finds nothing."""
    forms: Ints

    @classmethod
    def toward(cls, directions: Floats) -> "Queries":
        """A query for the cosine with each unit vector."""
        count = len(directions)
        slots = np.repeat(np.arange(count), 3).reshape(count, 3)
        weights = np.where(np.isnan(directions[:, :1]), np.nan, [0.0, 0.0, 1.0])
        return cls(directions, slots, weights, np.full(count, Form.LINEAR))

    @classmethod
    def join(cls, parts: Sequence["Queries"]) -> "Queries":
        """All the parts' queries in order. Parts with equal probes share one copy of them."""
        probes: list[Floats] = []
        slots = []
        for part in parts:
            first_slot = 0
            for earlier in probes:
                if np.array_equal(part.probes, earlier):
                    break
                first_slot += len(earlier)
            else:
                probes.append(part.probes)
            slots.append(part.slots + first_slot)
        return cls(
            np.concatenate(probes),
            np.concatenate(slots),
            np.concatenate([part.weights for part in parts]),
            np.concatenate([part.forms for part in parts]),
        )

    def take(self, chosen: Ints) -> "Queries":
        """The chosen queries, with only the probes that they use."""
        slots = self.slots[chosen]
        used = np.bincount(slots.ravel(), minlength=len(self.probes)) > 0
        slots = (np.cumsum(used) - 1)[slots]
        return Queries(self.probes[used], slots, self.weights[chosen], self.forms[chosen])

    @property
    def defined(self) -> Bools:
        return np.asarray(np.isfinite(self.weights).all(axis=1))

    @property
    def are_linear(self) -> bool:
        return bool((self.forms == Form.LINEAR).all())

    def __len__(self) -> int:
        return len(self.slots)


@dataclass(frozen=True)
class Sets:
    """A set of vocabulary rows for each of `count` queries, as sorted `query << 32 | row` keys."""

    keys: Ints
    count: int

    @classmethod
    def of(cls, queries: Ints, rows: Ints, count: int) -> "Sets":
        keys = np.sort(_keys(queries, rows)[rows != NO_ROW], kind="stable")
        return cls(keys[np.diff(keys, prepend=-1) != 0], count)

    @classmethod
    def empty(cls, count: int) -> "Sets":
        return cls(np.empty(0, np.int64), count)

    @classmethod
    def from_table(cls, rows: Ints) -> "Sets":
        """One set from each line of a table, which NO_ROW may pad."""
        return cls.of(np.repeat(np.arange(len(rows)), rows.shape[1]), rows.ravel(), len(rows))

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[int]]) -> "Sets":
        owners = np.repeat(np.arange(len(lists)), [len(rows) for rows in lists])
        return cls.of(owners, np.array([row for rows in lists for row in rows], int), len(lists))

    @classmethod
    def join(cls, parts: Sequence["Sets"]) -> "Sets":
        """The sets of consecutive runs of queries."""
        starts = np.cumsum([0, *(part.count for part in parts)])
        keys = [part.keys + (start << 32) for part, start in zip(parts, starts, strict=False)]
        return cls(np.concatenate(keys), int(starts[-1]))

    @property
    def queries(self) -> Ints:
        return self.keys >> 32

    @property
    def rows(self) -> Ints:
        return self.keys & 0xFFFFFFFF

    def take(self, chosen: Ints) -> "Sets":
        """Sets whose i-th member is this one's `chosen[i]`-th."""
        bounds = np.searchsorted(self.queries, np.arange(self.count + 1))
        sizes = np.diff(bounds)[chosen]
        shifts = np.repeat(bounds[chosen] - (np.cumsum(sizes) - sizes), sizes)
        owners = np.repeat(np.arange(len(chosen)), sizes)
        return Sets(_keys(owners, self.rows[np.arange(len(owners)) + shifts]), len(chosen))

    def holds(self, queries: Ints, rows: Ints) -> Bools:
        """Whether each row is in its query's set. The two arrays broadcast."""
        keys = _keys(queries, rows)
        padded = np.append(self.keys, np.iinfo(np.int64).max)
        return np.asarray(padded[np.searchsorted(self.keys, keys)] == keys)

    def __or__(self, other: "Sets") -> "Sets":
        both = Sets(np.concatenate([self.keys, other.keys]), self.count)
        return Sets.of(both.queries, both.rows, self.count)

    def __sub__(self, other: "Sets") -> "Sets":
        return Sets(self.keys[~other.holds(self.queries, self.rows)], self.count)


def _keys(queries: Ints, rows: Ints) -> Ints:
    return (queries.astype(np.int64) << 32) | rows


@dataclass(frozen=True)
class Problem:
    """All that one pass over the vocabulary is asked."""

    queries: Queries
    target_scores: Floats
    """The pass counts the candidates ahead of this score and row. Infinity counts nothing."""
    target_rows: Ints
    likely_rows: Ints
    """Distinct rows that probably score well. They affect only the speed."""
    k: int


class Partial(NamedTuple):
    """What some of the rows yield. Partials of disjoint rows merge in any order."""

    ahead: Ints
    top_scores: Floats
    top_rows: Ints

    @classmethod
    def empty(cls, queries: int, k: int) -> "Partial":
        return cls(
            np.zeros(queries, np.int64),
            np.full((queries, k), -np.inf),
            np.full((queries, k), NO_ROW, np.int32),
        )

    def merge(self, other: "Partial") -> None:
        """Take in what other rows yielded."""
        self.ahead[:] += other.ahead
        scores = np.hstack([self.top_scores, other.top_scores])
        rows = np.hstack([self.top_rows, other.top_rows])
        sort_lists(scores, rows)
        k = self.top_rows.shape[1]
        self.top_scores[:] = scores[:, :k]
        self.top_rows[:] = rows[:, :k]


def sort_lists(scores: Floats, rows: Ints) -> None:
    """Put top lists in order, in place: the best score first, and of equal ones the lower row."""
    order = np.argsort(-scores, axis=1)
    order += np.arange(0, scores.size, scores.shape[1])[:, None]
    scores[:] = scores.take(order)
    rows[:] = rows.take(order)
    # Ties are few, and sorting everything by two keys would take several times as long.
    equals_next = scores[:, :-1] == scores[:, 1:]
    tied = np.pad(equals_next, [(0, 0), (0, 1)]) | np.pad(equals_next, [(0, 0), (1, 0)])
    places = np.flatnonzero(tied & (rows != NO_ROW))
    tied_rows = rows.take(places)
    order = np.lexsort((tied_rows, -scores.take(places), places // scores.shape[1]))
    rows.put(places, tied_rows[order])


@dataclass(frozen=True)
class Found:
    """For each query, its best candidates and the place of its best answer."""

    top_rows: Ints
    """Best first, barred rows included, padded with NO_ROW."""
    top_scores: Floats
    rank: Floats
    """Among the rows that are not barred, from 1. Infinite if no answer is a candidate."""
    answer_score: Floats

    def __getitem__(self, part: slice) -> "Found":
        return Found(
            self.top_rows[part], self.top_scores[part], self.rank[part], self.answer_score[part]
        )

"""Each model's words from the commonest down, whatever the order of its rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from wordturn.casing import Case
from wordturn.errors import UndefinedError
from wordturn.report.expansion import picklable
from wordturn.search import NO_ROW
from wordturn.support.arrays import Bools, Floats, Ints, has_direction, lengths, unit
from wordturn.vectors import Vectors, find_rows

COMMON = 20_000
"""How many of a model's commonest words stand for it. Rarer ones are many, and noisy."""

_BLOCK = 4096
_FIRST = 500
"""The first rows, which tell how a table is ordered and what language it is in."""
_EXAMPLES = 1000
"""How many words are taken as examples of common ones, where frequency must be estimated."""
_RIDGE = 0.3


@dataclass(frozen=True, eq=False)
class Side:
    """The source or the target. A word's *rank* is its place here, from 0 for the commonest."""

    vectors: Vectors
    rows: Ints
    """The row of each rank. Rows that are zero or not finite are left out."""
    mean: Floats
    """The mean of the common words' unit vectors."""
    is_estimated: bool
    """Whether the ranks are estimates, because the rows are not in order of frequency."""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def words(self) -> list[str]:
        words = self.vectors.words
        return [words[row] for row in self.rows.tolist()]

    @cached_property
    def rank_of_row(self) -> Ints:
        ranks = np.full(len(self.vectors), NO_ROW)
        ranks[self.rows] = np.arange(len(self))
        return ranks

    def centred(self, ranks: Ints | slice) -> Floats:
        """The words' vectors made unit, centred and made unit again, in float32."""
        return _unit32(_unit32(self.vectors.matrix[self.rows[ranks]]) - self.mean)

    def centred_on(self, ranks: Ints) -> "Side":
        """The same side, with the mean of these words for its centre."""
        return replace(self, mean=_mean_of(self.vectors, self.rows[ranks]))

    def mapped(self, matrix: Floats, count: int | None = None) -> Floats:
        """`centred @ matrix` for the `count` commonest words, with no copy of the whole table."""
        count = min(count or len(self), len(self))
        result = np.empty((count, matrix.shape[1]), np.float32)
        for block in _blocks(count):
            result[block] = self.centred(block) @ matrix
        return result

    def enlarged(self, vectors: Vectors) -> "Side":
        """The same side for vectors that have more rows at the end, as the rarest words."""
        added = np.arange(len(self.vectors), len(vectors))
        return replace(self, vectors=vectors, rows=np.concatenate([self.rows, added]))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "vectors": picklable(self.vectors)}


class Sides(NamedTuple):
    source: Side
    target: Side
    are_one_language: bool

    def ranks_of(self, rows: Ints) -> Ints:
        """Pairs of rows as pairs of ranks."""
        sources, targets = rows.T
        return np.column_stack([self.source.rank_of_row[sources], self.target.rank_of_row[targets]])

    def rows_of(self, ranks: Ints) -> Ints:
        """Pairs of ranks as pairs of rows."""
        return np.column_stack([self.source.rows[ranks[:, 0]], self.target.rows[ranks[:, 1]]])

    def words_of(self, ranks: Ints) -> list[tuple[str, str]]:
        sources, targets = self.source.words, self.target.words
        return [(sources[source], targets[target]) for source, target in ranks.tolist()]

    def spelled_alike(self, ranks: Ints) -> Bools:
        return np.array([x.lower() == y.lower() for x, y in self.words_of(ranks)], bool)


def make_sides(
    source: Vectors, target: Vectors, pairs: Ints, case: Case, *, are_shared: bool
) -> Sides:
    """Both sides, given the rows of a dictionary's pairs or else of the shared words.

    A table that is not in order of frequency is ranked by likeness to the commonest of those.
    """
    ordered = [is_by_frequency(source.words), is_by_frequency(target.words)]
    if any(ordered):
        rarity = pairs[:, ordered.index(True)]
    else:
        rarity = np.array([len(source.words[row]) for row in pairs[:, 0].tolist()])
    pairs = pairs[np.argsort(rarity, kind="stable")]
    are_foreign = are_shared and len(pairs) < min(len(source), len(target)) / 2
    sides = []
    for vectors, is_ordered, paired in zip((source, target), ordered, pairs.T, strict=True):
        rows = usable_rows(vectors)
        if not is_ordered:
            examples = _native_like(vectors, rows, paired) if are_foreign else paired[:_EXAMPLES]
            rows = _by_likeness(vectors, rows, examples)
        mean = _mean_of(vectors, rows[:COMMON])
        sides.append(Side(vectors, rows, mean, is_estimated=not is_ordered))
    return Sides(sides[0], sides[1], _are_one_language(sides[0], sides[1], case))


def is_by_frequency(words: list[str]) -> bool:
    """Whether the first words are short, as common ones are, and not in alphabetical order.

    A small table passes, since all of its words are used from the start.
    """
    if len(words) <= 4 * _FIRST:
        return True
    first, sample = words[:_FIRST], words[:: len(words) // (4 * _FIRST)]
    ascending = np.mean([one.lower() <= other.lower() for one, other in pairwise(first)])
    shortness = np.mean(list(map(len, first))) / np.mean(list(map(len, sample)))
    return bool(0.1 < ascending < 0.9 and shortness < 0.9)


def _are_one_language(source: Side, target: Side, case: Case) -> bool:
    """Whether they share most of their very commonest words, or half of all their common ones.

    The first test passes two fields of one language, and the second a small part of a model.
    """

    def share_common_in(other: Side, words: list[str]) -> float:
        ranks = other.rank_of_row[list(find_rows(other.vectors, words, case).values())]
        return np.count_nonzero(ranks < COMMON) / len(words)

    smaller, larger = sorted([source, target], key=len)
    forward = share_common_in(larger, smaller.words[:_FIRST])
    backward = share_common_in(smaller, larger.words[:_FIRST])
    return min(forward, backward) >= 2 / 3 or share_common_in(larger, smaller.words[:COMMON]) >= 0.5


def usable_rows(vectors: Vectors) -> Ints:
    usable = [has_direction(lengths(vectors.matrix[block])) for block in _blocks(len(vectors))]
    rows = np.flatnonzero(np.concatenate(usable))
    if not len(rows):
        raise UndefinedError(f"Every vector of {vectors.name} is zero or not finite.")
    return rows


def _by_likeness(vectors: Vectors, rows: Ints, examples: Ints) -> Ints:
    """The rows in order along Fisher's discriminant between the examples and all words.

    How often a word occurs leaves its mark on its vector, so this finds the other common words.
    """
    sample = unit(vectors.matrix[_sample(rows)])
    covariance = np.atleast_2d(np.cov(sample, rowvar=False))
    covariance += (_RIDGE * covariance.diagonal().mean() + 1e-12) * np.eye(len(covariance))
    difference = unit(vectors.matrix[examples]).mean(axis=0) - sample.mean(axis=0)
    direction = np.linalg.solve(covariance, difference).astype(np.float32)
    likeness = [_unit32(vectors.matrix[rows[block]]) @ direction for block in _blocks(len(rows))]
    return rows[np.argsort(-np.concatenate(likeness), kind="stable")]


def _native_like(vectors: Vectors, rows: Ints, foreign: Ints) -> Ints:
    """The table's own words that are most like the first of its foreign ones.

    The words that two languages share make bad examples: they would find only foreign words.
    """
    native = _sample(np.setdiff1d(rows, foreign))
    if not len(native):
        return foreign
    native_units = _unit32(vectors.matrix[native])
    foreign_units = _unit32(vectors.matrix[foreign[:COMMON]])
    queries = foreign_units[:_EXAMPLES] - foreign_units.mean(axis=0)
    return np.unique(native[(queries @ native_units.T).argmax(axis=1)])


def _mean_of(vectors: Vectors, rows: Ints) -> Floats:
    # With one more in the divisor, no word equals the mean and so loses its direction.
    return np.asarray(_unit32(vectors.matrix[rows]).sum(axis=0) / np.float32(len(rows) + 1))


def _sample(rows: Ints) -> Ints:
    return rows[:: len(rows) // COMMON + 1]


def _blocks(count: int) -> Iterator[slice]:
    return (slice(start, min(start + _BLOCK, count)) for start in range(0, count, _BLOCK))


def _unit32(rows: Floats) -> Floats:
    scale = (1 / lengths(rows)).astype(rows.dtype)
    return np.asarray(rows * scale[:, None], np.float32)

"""Scores side by side: which model, layer or step is best, and which are tied with it.

A scoreboard has a column for each `Contest`, and its rows are keyed by whatever is compared.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Generic, Literal, NamedTuple, Self, TypeAlias, TypedDict, TypeVar

import numpy as np

from wordturn.search import single_threaded_blas
from wordturn.statistics import Estimate, Resampler, holm
from wordturn.support.arrays import Bools, Floats, Ints, mean_or_none

LEVEL = 0.05
"""The chance, among equally good rivals, that any test of a family claims a difference."""
TOP_1 = "accuracy_at_1"

Key = TypeVar("Key", bound=Hashable)
"""What is compared: a model's name, a layer, a step of training or a method."""
Column = TypeVar("Column", bound=Hashable)


class Contest(NamedTuple):
    """One score that every rival has."""

    dataset: str
    group: str | None
    method: str | None
    measure: str
    """The score's key in the rows, such as `accuracy_at_1` or `spearman`."""


@dataclass(frozen=True)
class ItemScores:
    """What one rival earned on each item of a dataset. An item is a question or a rated pair."""

    values: Floats
    """0 for an item that is not covered. Right and wrong are kept as booleans, to save memory."""
    covered: Bools
    counted: Bools
    """The items that the score is taken over. One that is counted but not covered is a miss."""
    clusters: Ints
    """Each item's two word pairs, or two words. Items that share one are resampled together."""

    @property
    def count(self) -> int:
        return int(self.counted.sum())

    def among(self, inside: Bools) -> Self:
        """A part of the dataset, such as one category."""
        return replace(self, covered=self.covered & inside, counted=self.counted & inside)

    def score(self) -> float | None:
        return mean_or_none(self.values[self.counted])

    def estimate(self) -> Estimate:
        """The score with its interval."""
        resampler = Resampler(self.clusters[self.counted])
        return resampler.estimate(self.values[self.counted]).clipped(0, 1)

    def minus(self, other: Self) -> Estimate:
        """The paired difference, on the items that both count."""
        both = self.counted & other.counted
        differences = self.values[both].astype(np.float64) - other.values[both]
        return Resampler(self.clusters[both]).estimate(differences).clipped(-1, 1)


def on_items_of_first(rivals: Mapping[Key, ItemScores]) -> dict[Key, ItemScores]:
    """Score every rival on the first one's items, so that losing a word costs."""
    counted = next(iter(rivals.values())).counted
    return {key: replace(items, counted=counted) for key, items in rivals.items()}


def on_items_of_any(rivals: Mapping[Key, ItemScores]) -> dict[Key, ItemScores]:
    """Score every rival on all the items that any of them counts."""
    counted = np.any([items.counted for items in rivals.values()], axis=0)
    return {key: replace(items, counted=counted) for key, items in rivals.items()}


def difference_keys(measure: str, rivals: Mapping[Key, ItemScores], key: Key) -> dict[str, Any]:
    """The keys of a row that give one rival's difference from the first, with an uncorrected p."""
    first = next(iter(rivals))
    difference = Estimate() if key == first else rivals[key].minus(rivals[first])
    return difference.as_keys(f"{measure}_difference", tested=True)


@dataclass(frozen=True)
class PairedTest(Generic[Key]):
    key: Key
    against: Key
    items: int
    difference: Estimate
    """The score of `key` minus that of `against`."""
    p_holm: float | None = None
    """None if there are too few items for a test."""

    @property
    def differs(self) -> bool:
        return self.p_holm is not None and self.p_holm < LEVEL


@dataclass(frozen=True)
class Standing(Generic[Key]):
    """One column of a scoreboard."""

    scores: Mapping[Key, float | None]
    items: Mapping[Key, ItemScores] = field(default_factory=dict)
    """Empty for a score that is no sum over items, and so has no interval and no tests."""
    tests: Sequence[PairedTest[Key]] = ()

    @cached_property
    def estimates(self) -> dict[Key, Estimate]:
        """The scores with their intervals."""
        if not self.items:
            return {key: Estimate(score) for key, score in self.scores.items()}
        with single_threaded_blas():
            return {key: items.estimate() for key, items in self.items.items()}

    @cached_property
    def best(self) -> list[Key]:
        """Every rival with the highest score. Empty if no score is defined."""
        known = {key: score for key, score in self.scores.items() if score is not None}
        highest = max(known.values(), default=None)
        return [key for key, score in known.items() if score == highest]

    @cached_property
    def worse(self) -> list[Key]:
        """The rivals that a test finds worse than the best."""
        apart = {frozenset((test.key, test.against)) for test in self.tests if test.differs}
        return [key for key in self.scores if any({key, top} in apart for top in self.best)]

    @cached_property
    def tied(self) -> list[Key]:
        """The best, and the rivals with a score that no test finds worse."""
        return [
            key for key, score in self.scores.items() if score is not None and key not in self.worse
        ]

    def mark(self, key: Key) -> Literal["best", "worse"] | None:
        if key in self.best:
            return "best"
        return "worse" if key in self.worse else None


Scoreboard: TypeAlias = dict[Contest, Standing[Key]]


def rank(rivals: Mapping[Key, ItemScores]) -> Standing[Key]:
    """The scores alone, with no tests."""
    return Standing({key: items.score() for key, items in rivals.items()}, rivals)


def rank_every_two(
    columns: Mapping[Column, Mapping[Key, ItemScores]],
) -> dict[Column, Standing[Key]]:
    """Test every two rivals in every column, with Holm's correction for all of the tests.

    The best of a column is chosen after seeing the scores, so any two could end up compared.
    And a reader takes in every column at once.
    """
    with single_threaded_blas():
        tests = [
            _paired_test(rivals, key, against)
            for rivals in columns.values()
            for against, key in combinations(rivals, 2)
        ]
    corrected = iter(_corrected(tests))
    return {
        column: replace(rank(rivals), tests=[next(corrected) for _ in combinations(rivals, 2)])
        for column, rivals in columns.items()
    }


def rank_against_best(rivals: Mapping[Key, ItemScores]) -> Standing[Key]:
    """Test each rival against the best, for a series that is too long to test every two."""
    untested = rank(rivals)
    if not (best := untested.best):
        return untested
    with single_threaded_blas():
        tests = [_paired_test(rivals, key, best[0]) for key in rivals if key not in best]
    return replace(untested, tests=_corrected(tests))


def tests_made(standings: Iterable[Standing[Key]]) -> int:
    return sum(test.p_holm is not None for standing in standings for test in standing.tests)


class PairedTestRow(TypedDict):
    dataset: str
    group: str | None
    method: str | None
    measure: str
    vectors: str
    against: str
    covered: int
    difference: float | None
    difference_low: float | None
    difference_high: float | None
    p: float | None
    p_holm: float | None


def paired_test_rows(board: Scoreboard[str]) -> Iterator[PairedTestRow]:
    for contest, standing in board.items():
        for test in standing.tests:
            yield PairedTestRow(
                dataset=contest.dataset,
                group=contest.group,
                method=contest.method,
                measure=contest.measure,
                vectors=test.key,
                against=test.against,
                covered=test.items,
                difference=test.difference.value,
                difference_low=test.difference.low,
                difference_high=test.difference.high,
                p=test.difference.student_p,
                p_holm=test.p_holm,
            )


def _paired_test(rivals: Mapping[Key, ItemScores], key: Key, against: Key) -> PairedTest[Key]:
    mine, theirs = rivals[key], rivals[against]
    return PairedTest(key, against, int(np.sum(mine.counted & theirs.counted)), mine.minus(theirs))


def _corrected(tests: Sequence[PairedTest[Key]]) -> list[PairedTest[Key]]:
    adjusted = holm([test.difference.student_p for test in tests])
    return [replace(test, p_holm=p) for test, p in zip(tests, adjusted, strict=True)]

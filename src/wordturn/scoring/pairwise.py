"""A paired test between every two sets of vectors, corrected for how many tests there are."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypedDict

from wordturn.statistics import Estimate, holm

LEVEL = 0.05
"""The chance, among equal sets of vectors, that any of the tests claims a difference."""


class Contest(NamedTuple):
    """One score that every set of vectors has."""

    dataset: str
    group: str | None
    method: str | None
    measure: str
    """The score's key in the rows."""


class PairRow(TypedDict):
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


def pair_row(
    contest: Contest, vectors: str, against: str, covered: int, difference: Estimate
) -> PairRow:
    """`difference` is the score of `vectors` minus that of `against`."""
    most = 1 if contest.method else 2  # Rates lie in [0, 1], and correlations in [-1, 1].
    low, high = (
        None if end is None else min(max(end, -most), most)
        for end in (difference.low, difference.high)
    )
    return PairRow(
        dataset=contest.dataset,
        group=contest.group,
        method=contest.method,
        measure=contest.measure,
        vectors=vectors,
        against=against,
        covered=covered,
        difference=difference.value,
        difference_low=low,
        difference_high=high,
        p=difference.student_p,
        p_holm=None,
    )


def corrected(rows: Sequence[PairRow]) -> list[PairRow]:
    """The rows with Holm's p-values, all of them taken as one family.

    The best of a column is chosen after seeing the scores, so any two could end up compared.
    And a reader takes in every column at once.
    """
    adjusted = holm([row["p"] for row in rows])
    return [{**row, "p_holm": p} for row, p in zip(rows, adjusted, strict=True)]


def differs(row: PairRow) -> bool:
    return row["p_holm"] is not None and row["p_holm"] < LEVEL


def tests_made(rows: Iterable[PairRow]) -> int:
    return sum(row["p"] is not None for row in rows)

"""From cosines to rows: each set of vectors' correlations, and the differences between two."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, TypedDict

import numpy as np

from wordturn.protocol import Protocol
from wordturn.scoring.pairwise import Contest, PairRow, pair_row
from wordturn.scoring.similarity import correlation
from wordturn.scoring.similarity.cosines import Cosines
from wordturn.statistics import Estimate, Resampler
from wordturn.support.arrays import Bools

MEASURES = {"spearman": correlation.spearman, "pearson": correlation.pearson}


class SimilarityRow(TypedDict, total=False):
    """A row of `similarity`. Estimates also have `_low` and `_high`, and differences `_p`."""

    vectors: str
    dataset: str
    pairs: int
    covered: int
    coverage: float
    composed: int
    undefined: int
    spearman: float | None
    pearson: float | None
    shared: int | None
    spearman_difference: float | None
    pearson_difference: float | None


def score_row(one: Cosines, first: Cosines, protocol: Protocol) -> SimilarityRow:
    """The correlations of `one`, and its differences from `first`."""
    row: SimilarityRow = {
        "vectors": one.vectors,
        "dataset": one.data.name,
        "pairs": len(one.covered),
        "covered": int(one.covered.sum()),
        "coverage": float(one.covered.mean()),
        "composed": int((one.composed & one.covered).sum()),
        "undefined": int((one.undefined & one.covered).sum()),
    }
    scored = _scored(one.covered, protocol)
    words = Resampler(one.words[scored])
    for measure in MEASURES:
        row |= _keys(measure, correlation.estimate(_correlate(one, measure, scored), words))
    row["shared"] = None if one is first else int((one.covered & first.covered).sum())
    for measure in MEASURES:
        ahead = Estimate() if one is first else _difference(one, first, measure, protocol)
        tested: Any = {f"{measure}_difference_p": ahead.student_p}
        row |= _keys(f"{measure}_difference", ahead) | tested
    return row


def pair_rows(rivals: Sequence[Cosines], measure: str, protocol: Protocol) -> Iterator[PairRow]:
    """Every two sets of vectors on one similarity set."""
    contest = Contest(rivals[0].data.name, None, None, measure)
    for other, one in combinations(rivals, 2):
        shared = int((one.covered & other.covered).sum())
        ahead = _difference(one, other, measure, protocol)
        yield pair_row(contest, one.vectors, other.vectors, shared, ahead)


def lead(one: Cosines, other: Cosines, protocol: Protocol) -> Estimate:
    return _difference(one, other, "spearman", protocol)


def _difference(one: Cosines, other: Cosines, measure: str, protocol: Protocol) -> Estimate:
    scored = _scored(one.covered & other.covered, protocol)
    mine, theirs = (_correlate(side, measure, scored) for side in (one, other))
    return correlation.difference(mine, theirs, Resampler(one.words[scored]))


def _scored(covered: Bools, protocol: Protocol) -> Bools:
    return np.ones_like(covered) if protocol.unknown_wrong else covered


def _correlate(one: Cosines, measure: str, scored: Bools) -> correlation.Correlation | None:
    cosines = np.where(one.covered, one.values, 0)
    return MEASURES[measure](cosines[scored], one.data.ratings[scored])


def _keys(name: str, estimate: Estimate) -> Any:
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}

"""Word similarity: the cosines of rated pairs, and how well they follow the ratings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from wordturn.datasets import Ratings
from wordturn.encoders import composable
from wordturn.protocol import Protocol, as_asked
from wordturn.scoring import correlation
from wordturn.scoring.coverage import coverage_of
from wordturn.scoring.scoreboard import ItemScores
from wordturn.search import NO_ROW
from wordturn.signature import describe_vectors
from wordturn.statistics import Estimate, Resampler
from wordturn.support.arrays import Bools, Floats, Ints, unit
from wordturn.vectors import Vectors, describe_respelled, find_rows

CORRELATIONS = {"spearman": correlation.spearman, "pearson": correlation.pearson}
_BLOCK = 4096


@dataclass(frozen=True)
class CosineScores(ItemScores):
    """Items whose values are cosines, and whose score is a correlation instead of a mean."""

    ratings: Floats
    measure: str

    def score(self) -> float | None:
        found = self._correlate(self.counted)
        return None if found is None else found.value

    def estimate(self) -> Estimate:
        words = Resampler(self.clusters[self.counted])
        return correlation.estimate(self._correlate(self.counted), words)

    def minus(self, other: Self) -> Estimate:
        both = self.counted & other.counted
        words = Resampler(self.clusters[both])
        lead = correlation.difference(self._correlate(both), other._correlate(both), words)
        return lead._replace(p=lead.student_p).clipped(-2, 2)

    def _correlate(self, pairs: Bools) -> correlation.Correlation | None:
        return CORRELATIONS[self.measure](self.values[pairs], self.ratings[pairs])


@dataclass(frozen=True)
class Cosines:
    """One set of vectors on one similarity set. Each array has an entry for each pair."""

    kind: ClassVar[str] = "ratings"
    noun: ClassVar[str] = "pair"
    measures: ClassVar[Sequence[str]] = tuple(CORRELATIONS)
    method: ClassVar[None] = None

    vectors: str
    data: Ratings
    words: Ints
    """Shape (pairs, 2): a number for each distinct word."""
    values: Floats
    """0 where the pair is not covered or is undefined, as in gensim."""
    covered: Bools
    undefined: Bools
    composed: Bools
    composable: Bools
    """Whether the pair would be covered if missing words were composed."""
    missing: dict[str, int]
    """Each missing word with the number of pairs that it is in, the most first."""
    identity: str
    """The vectors' part of the signature."""
    files: tuple[Path, ...]
    respelled: str

    def item_scores(self, measure: str, protocol: Protocol) -> CosineScores:
        return CosineScores(
            values=np.where(self.covered, self.values, 0),
            covered=self.covered,
            counted=self.covered | protocol.unknown_wrong,
            clusters=self.words,
            ratings=self.data.ratings,
            measure=measure,
        )

    def row(self, protocol: Protocol) -> dict[str, Any]:
        row = {
            "dataset": self.data.name,
            "pairs": len(self.covered),
            "covered": int(self.covered.sum()),
            "coverage": float(self.covered.mean()),
            "composed": int((self.composed & self.covered).sum()),
            "undefined": int((self.undefined & self.covered).sum()),
        }
        for measure in self.measures:
            row |= self.item_scores(measure, protocol).estimate().as_keys(measure)
        return row


def measure(vectors: Vectors, sets: Sequence[Ratings], protocol: Protocol) -> list[Cosines]:
    identity = describe_vectors(vectors)
    return [_measure(vectors, data, protocol, identity) for data in sets]


def rated_words(sets: Sequence[Ratings], protocol: Protocol) -> set[str]:
    return {as_asked(protocol, word) for data in sets for pair in data.pairs for word in pair}


def _measure(vectors: Vectors, data: Ratings, protocol: Protocol, identity: str) -> Cosines:
    asked = [as_asked(protocol, word) for pair in data.pairs for word in pair]
    row_of = find_rows(vectors, asked, protocol.case)
    rows = np.array([row_of.get(word, NO_ROW) for word in asked])
    could_compose = composable(vectors, asked, protocol.case)
    covered = _both([word in row_of for word in asked])
    could_cover = _both([word in row_of or word in could_compose for word in asked])
    uses = Counter(
        word
        for pair in data.pairs
        for word in dict.fromkeys(pair)
        if as_asked(protocol, word) not in row_of
    )
    missing = dict(uses.most_common())
    coverage_of(data, Cosines.noun, covered, could_cover, missing).check(vectors, protocol)

    values = np.zeros(len(data.pairs))
    values[covered] = _cosines(vectors, rows.reshape(-1, 2)[covered], protocol)
    composed = vectors.origin.composed
    stored = _both([row == NO_ROW or vectors.words[row] not in composed for row in rows])
    number_of = {word: number for number, word in enumerate(dict.fromkeys(asked))}
    return Cosines(
        vectors=vectors.name,
        data=data,
        words=np.reshape([number_of[word] for word in asked], (-1, 2)),
        values=np.nan_to_num(values),
        covered=covered,
        undefined=np.isnan(values),
        composed=covered & ~stored,
        composable=could_cover,
        missing=missing,
        identity=identity,
        files=(*vectors.origin.files, *data.files),
        respelled=describe_respelled(vectors),
    )


def _both(by_word: list[bool]) -> Bools:
    """For each pair, whether both of its words are marked."""
    return np.asarray(np.reshape(by_word, (-1, 2)).all(axis=1))


def _cosines(vectors: Vectors, rows: Ints, protocol: Protocol) -> Floats:
    cosines = np.empty(len(rows))
    # gensim multiplies in float32. That can swap two near ties, which shows in the sixth decimal.
    precision = np.float32 if protocol.like_gensim else np.float64
    for start in range(0, len(rows), _BLOCK):
        sides = rows[start : start + _BLOCK].T
        first, second = (unit(vectors.matrix[side]).astype(precision) for side in sides)
        cosines[start : start + _BLOCK] = np.vecdot(first, second)
    # Pairs of identical vectors tie at 1, instead of being ranked by their rounding errors.
    return cosines.round(14)

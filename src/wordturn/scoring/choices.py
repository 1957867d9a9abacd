"""Answering multiple-choice analogies with the pair that a rater finds most like the stem."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from wordturn.datasets.choices import Choices
from wordturn.protocol import Protocol, as_asked
from wordturn.scoring.analogy.summary import with_interval
from wordturn.scoring.coverage import Coverage
from wordturn.scoring.raters import Rater
from wordturn.scoring.vocabulary import Vocabulary
from wordturn.signature import describe_vectors
from wordturn.statistics import Estimate, Resampler
from wordturn.support.arrays import Bools, Floats, Ints, unit
from wordturn.vectors import Vectors, composable, find_rows

NO_PICK = -1
_BLOCK = 4096


class ChoiceRow(TypedDict):
    dataset: str
    method: str
    questions: int
    covered: int
    coverage: float
    composed: int
    undecided: int
    correct: int
    accuracy: float | None
    accuracy_low: float | None
    accuracy_high: float | None
    chance: float | None


@dataclass(frozen=True)
class Picks:
    """One method of one set of vectors on one dataset. Each array has an entry a question."""

    vectors: str
    data: Choices
    method: str
    picked: Ints
    """NO_PICK where no one choice is rated highest, which counts as wrong."""
    covered: Bools
    """Whether the vectors have the words of the stem and of every choice."""
    composed: Bools
    composable: Bools
    missing: dict[str, int]
    """Each missing word with the number of questions that it is in, the most first."""
    identity: str
    """The vectors' part of the signature."""
    files: tuple[Path, ...]

    @property
    def right(self) -> Bools:
        return self.covered & np.equal(self.picked, [one.answer for one in self.data.questions])


def measure(
    vectors: Vectors,
    sets: Sequence[Choices],
    raters: Mapping[str, Rater],
    protocol: Protocol,
    vocabulary: Vocabulary,
) -> list[Picks]:
    """Each dataset by each method."""
    if vocabulary.within and len(sets) > 1:  # A space is fitted on each set's own words.
        return [x for data in sets for x in measure(vectors, [data], raters, protocol, vocabulary)]
    words = {as_asked(protocol, w) for data in sets for one in data.questions for w in one.words}
    vectors = vocabulary.for_pairs(vectors, words)
    return [picks for data in sets for picks in _measure(vectors, data, raters, protocol)]


def choice_row(one: Picks, protocol: Protocol) -> ChoiceRow:
    scored = one.covered | protocol.unknown_wrong
    accuracy, sizes = mean(one.data, 1.0 * one.right, scored), _sizes(one.data)
    low, high = (None if end is None else min(max(end, 0.0), 1.0) for end in accuracy[1:3])
    return {
        "dataset": one.data.name,
        "method": one.method,
        "questions": len(scored),
        "covered": int(one.covered.sum()),
        "coverage": float(one.covered.mean()),
        "composed": int((one.composed & one.covered).sum()),
        "undecided": int((one.picked[one.covered] == NO_PICK).sum()),
        "correct": int(one.right.sum()),
        "accuracy": accuracy.value,
        "accuracy_low": low,
        "accuracy_high": high,
        "chance": float((1 / sizes[scored]).mean()) if scored.any() else None,
    }


def compared_row(one: Picks, first: Picks, protocol: Protocol) -> dict[str, Any]:
    """`choice_row`, with the paired difference from other vectors on the same questions."""
    ahead = Estimate() if one is first else lead(one, first, protocol)
    difference = with_interval("accuracy_difference", ahead, 1)
    return {"vectors": one.vectors, **choice_row(one, protocol), **difference}


def lead(one: Picks, other: Picks, protocol: Protocol) -> Estimate:
    return mean(one.data, 1.0 * one.right - other.right, one.covered | protocol.unknown_wrong)


def mean(data: Choices, values: Floats, scored: Bools) -> Estimate:
    """The mean over some questions. Those that share a stem or a right pair are alike."""
    number_of: dict[tuple[str, str], int] = {}
    pairs = [
        [number_of.setdefault(pair, len(number_of)) for pair in (one.stem, one.options[one.answer])]
        for one in data.questions
    ]
    return Resampler(np.array(pairs)[scored]).estimate(values[scored])


def _measure(
    vectors: Vectors, data: Choices, raters: Mapping[str, Rater], protocol: Protocol
) -> Iterator[Picks]:
    asked = [[as_asked(protocol, word) for word in one.words] for one in data.questions]
    words = {word for own in asked for word in own}
    row_of = find_rows(vectors, words, protocol.case)
    makeable = row_of.keys() | set(composable(vectors, words - row_of.keys(), protocol.case))
    made = {word for word, row in row_of.items() if vectors.words[row] in vectors.origin.composed}
    covered = np.array([row_of.keys() >= set(own) for own in asked])
    possible = np.array([makeable.issuperset(own) for own in asked])
    composed = np.array([not made.isdisjoint(own) for own in asked])
    uses = Counter(word for own in asked for word in dict.fromkeys(own) if word not in row_of)
    missing = dict(uses.most_common())
    counts = int(covered.sum()), len(covered), int(possible.sum())
    Coverage(data.name, "question", *counts, list(missing)).check(vectors, protocol)

    known = [[row_of[word] for word in own] for own, ok in zip(asked, covered, strict=True) if ok]
    four = np.array([[*own[:2], *own[n : n + 2]] for own in known for n in range(2, len(own), 2)])
    files, identity = (*vectors.origin.files, *data.files), describe_vectors(vectors)
    for method, rater in raters.items():
        blocks = np.array_split(four, len(four) // _BLOCK + 1)
        ratings = np.concatenate([rater(*unit(vectors.matrix[rows.T])) for rows in blocks])
        picked = np.full(len(covered), NO_PICK)
        picked[covered] = _best(ratings, _sizes(data)[covered])
        facts = covered, composed, possible, missing, identity, files
        yield Picks(vectors.name, data, method, picked, *facts)


def _best(ratings: Floats, sizes: Ints) -> Ints:
    """The place of each question's highest rating. Taking the first of a tie would favour it."""
    table = np.full((len(sizes), sizes.max()), -np.inf)
    # Rounding makes ratings tie that differ only by floating-point error.
    table[np.arange(sizes.max()) < sizes[:, None]] = np.nan_to_num(ratings.round(12), nan=-np.inf)
    is_alone = (table == table.max(axis=1, keepdims=True)).sum(axis=1) == 1
    return np.where(is_alone, table.argmax(axis=1), NO_PICK)


def _sizes(data: Choices) -> Ints:
    return np.array([len(one.options) for one in data.questions])

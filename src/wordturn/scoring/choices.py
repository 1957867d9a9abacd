"""Answering multiple-choice analogies with the pair that a rater finds most like the stem."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, TypedDict

import numpy as np

from wordturn.datasets.choices import Choices
from wordturn.protocol import Protocol, as_asked
from wordturn.scoring.coverage import coverage_of
from wordturn.scoring.raters import Rater
from wordturn.scoring.scoreboard import ItemScores
from wordturn.signature import describe_vectors
from wordturn.support.arrays import Bools, Floats, Ints, mean_or_none, unit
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

    kind: ClassVar[str] = "choices"
    noun: ClassVar[str] = "question"
    measures: ClassVar[Sequence[str]] = ("accuracy",)

    vectors: str
    data: Choices
    method: str
    picked: Ints
    """NO_PICK where no one choice is rated highest, which counts as wrong."""
    covered: Bools
    """Whether the vectors have the words of the stem and of every choice."""
    composed: Bools
    composable: Bools
    """Whether the question would be covered if missing words were composed."""
    missing: dict[str, int]
    """Each missing word with the number of questions that it is in, the most first."""
    identity: str
    """The vectors' part of the signature."""
    files: tuple[Path, ...]

    @property
    def right(self) -> Bools:
        answers = [question.answer for question in self.data.questions]
        return self.covered & np.equal(self.picked, answers)

    def item_scores(self, measure: str, protocol: Protocol) -> ItemScores:
        # Questions that share a stem or a right pair are alike.
        pairs = [(one.stem, one.options[one.answer]) for one in self.data.questions]
        number_of: dict[tuple[str, str], int] = {}
        clusters = [[number_of.setdefault(pair, len(number_of)) for pair in two] for two in pairs]
        return ItemScores(
            values=self.right.astype(np.float64),
            covered=self.covered,
            counted=self.covered | protocol.unknown_wrong,
            clusters=np.array(clusters),
        )

    def row(self, protocol: Protocol) -> ChoiceRow:
        items = self.item_scores("accuracy", protocol)
        accuracy = items.estimate()
        return {
            "dataset": self.data.name,
            "method": self.method,
            "questions": len(self.covered),
            "covered": int(self.covered.sum()),
            "coverage": float(self.covered.mean()),
            "composed": int((self.composed & self.covered).sum()),
            "undecided": int((self.picked[self.covered] == NO_PICK).sum()),
            "correct": int(self.right.sum()),
            "accuracy": accuracy.value,
            "accuracy_low": accuracy.low,
            "accuracy_high": accuracy.high,
            "chance": mean_or_none(1 / _choice_counts(self.data)[items.counted]),
        }


def measure(
    vectors: Vectors, sets: Sequence[Choices], raters: Mapping[str, Rater], protocol: Protocol
) -> list[Picks]:
    """Each dataset by each method."""
    return [picks for data in sets for picks in _measure(vectors, data, raters, protocol)]


def choice_words(sets: Sequence[Choices], protocol: Protocol) -> set[str]:
    questions = (question for data in sets for question in data.questions)
    return {as_asked(protocol, word) for question in questions for word in question.words}


def _measure(
    vectors: Vectors, data: Choices, raters: Mapping[str, Rater], protocol: Protocol
) -> Iterator[Picks]:
    questions = [[as_asked(protocol, word) for word in one.words] for one in data.questions]
    vocabulary = choice_words([data], protocol)
    row_of = find_rows(vectors, vocabulary, protocol.case)
    could_compose = set(composable(vectors, vocabulary - row_of.keys(), protocol.case))
    could_know = could_compose.union(row_of)
    made = {word for word, row in row_of.items() if vectors.words[row] in vectors.origin.composed}
    covered = np.array([row_of.keys() >= set(words) for words in questions])
    could_cover = np.array([could_know.issuperset(words) for words in questions])
    composed = np.array([not made.isdisjoint(words) for words in questions])
    uses = Counter(
        word for words in questions for word in dict.fromkeys(words) if word not in row_of
    )
    missing = dict(uses.most_common())
    coverage_of(data, Picks.noun, covered, could_cover, missing).check(vectors, protocol)

    # Each choice of each covered question makes one analogy with the stem.
    analogies = []
    for place in np.flatnonzero(covered):
        a, b, *choices = (row_of[word] for word in questions[place])
        analogies += [(a, b, c, d) for c, d in zip(choices[::2], choices[1::2], strict=True)]
    blocks = np.array_split(np.array(analogies), len(analogies) // _BLOCK + 1)
    identity = describe_vectors(vectors)
    for method, rater in raters.items():
        ratings = np.concatenate([rater(*unit(vectors.matrix[rows.T])) for rows in blocks])
        picked = np.full(len(covered), NO_PICK)
        picked[covered] = _highest(ratings, _choice_counts(data)[covered])
        yield Picks(
            vectors=vectors.name,
            data=data,
            method=method,
            picked=picked,
            covered=covered,
            composed=composed,
            composable=could_cover,
            missing=missing,
            identity=identity,
            files=(*vectors.origin.files, *data.files),
        )


def _highest(ratings: Floats, counts: Ints) -> Ints:
    """The place of each question's highest rating. Taking the first of a tie would favour it."""
    table = np.full((len(counts), counts.max()), -np.inf)
    is_choice = np.arange(counts.max()) < counts[:, None]
    # Rounding makes ratings tie that differ only by floating-point error.
    table[is_choice] = np.nan_to_num(ratings.round(12), nan=-np.inf)
    is_alone = (table == table.max(axis=1, keepdims=True)).sum(axis=1) == 1
    return np.where(is_alone, table.argmax(axis=1), NO_PICK)


def _choice_counts(data: Choices) -> Ints:
    return np.array([len(question.options) for question in data.questions])

"""Analogy questions, kept as pairs of word pairs."""

import hashlib
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wordturn.dialect import option
from wordturn.errors import ArgumentError, FileError, KeepsWarnings
from wordturn.limits import MAX_QUESTIONS
from wordturn.support.arrays import Ints

_HASHED_AT_ONCE = 2**16


class Pair(NamedTuple):
    """A word and the words that stand in some relation to it: `king` and (`queen`,)."""

    source: str
    targets: tuple[str, ...]


Listed = tuple[str, tuple[str, str, str, str] | tuple[str, tuple[str, ...]]]
"""What a file lists: a category's name, which may be empty, and a question or a pair."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(KeepsWarnings):
    """Named categories of questions a : b :: c : d.

    Get one from `load_dataset`, or build one with `from_questions`. Its length is the number of
    questions.

    Attributes
    ----------
    name : str
        What reports call the dataset.
    categories : tuple of str
        The categories' names, in the order of the file.
    pairs : tuple of Pair
        Each distinct source word with its right answers.
    questions : ndarray of int, shape (n, 2)
        Indices into `pairs` of each question's (a, b) and (c, d).
    category_of : ndarray of int, shape (n,)
        The index into `categories` of each question.
    groups : mapping
        Names for sets of categories, such as Google's `semantic`.
    files : tuple of Path
        The files that were read.
    credit : str or None
        Who made it. Only a dataset that was loaded by name has this.
    skipped_lines : int
        How many bad lines were passed over.
    sampled_from : int or None
        How many questions there were before a sample was drawn, if one was.
    encoding_advice : str
        What a message about missing words adds, if a file's encoding was guessed.

    Examples
    --------
    >>> Dataset.from_questions({"family": [("man", "woman", "king", "queen")]}, name="mine")
    <Dataset 'mine': 1 questions in 1 categories>
    """

    name: str
    categories: tuple[str, ...]
    pairs: tuple[Pair, ...]
    questions: Ints
    category_of: Ints
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    files: tuple[Path, ...] = ()
    credit: str | None = None
    skipped_lines: int = 0
    sampled_from: int | None = None
    encoding_advice: str = ""
    _unsampled: Sequence[set[str]] | None = None

    @classmethod
    def from_questions(
        cls, categories: Mapping[str, Iterable[Sequence[str]]], *, name: str = "questions"
    ) -> "Dataset":
        """Make a dataset from questions in memory.

        Parameters
        ----------
        categories : mapping
            Each category's name, and its (a, b, c, d) tuples.
        name : str
            What reports call the dataset.

        Returns
        -------
        Dataset
        """
        builder = Builder()
        for category, questions in categories.items():
            builder.add_category(category)
            for question in questions:
                builder.add_question(category, *_four_words(category, question))
        return builder.build(name)

    def __len__(self) -> int:
        return len(self.questions)

    def __repr__(self) -> str:
        size = f"{len(self):,} questions in {len(self.categories)} categories"
        return f"<Dataset {self.name!r}: {size}>"


class Builder:
    """Collects questions and lists of pairs. A list's questions are made only once counted."""

    def __init__(self) -> None:
        self._index: dict[tuple[str, tuple[str, ...]], int] = {}
        self.sides: dict[str, array[int]] = {}
        """For each category, the index of each pair in turn: two for each question."""
        self._lists: set[str] = set()

    def add_category(self, category: str) -> None:
        """Have the category listed, even if it stays empty."""
        self.sides.setdefault(category, array("i"))

    def add_question(self, category: str, a: str, b: str, c: str, d: str) -> None:
        index = self._index
        sides = index.setdefault((a, (b,)), len(index)), index.setdefault((c, (d,)), len(index))
        self.sides.setdefault(category, array("i")).extend(sides)

    def add_pair(self, category: str, source: str, targets: tuple[str, ...]) -> None:
        """Add to a category whose questions are all ordered pairs of two of its entries."""
        self._lists.add(category)
        side = self._index.setdefault((source, targets), len(self._index))
        self.sides.setdefault(category, array("i")).append(side)

    def build(self, name: str, sample: int | None = None) -> Dataset:
        sizes = [
            len(sides) * (len(sides) - 1) if category in self._lists else len(sides) // 2
            for category, sides in self.sides.items()
        ]
        kept = [min(size, sample or size) for size in sizes]
        if not sum(kept):
            raise ArgumentError(f"The dataset {name!r} has no questions. A list needs two pairs.")
        if sum(kept) > MAX_QUESTIONS:
            raise too_many_questions(f"The dataset {name!r} gives {sum(kept):,} questions")
        questions = np.empty((sum(kept), 2), np.int32)
        parts = np.split(questions, np.cumsum(kept)[:-1])
        for part, category, drawn in zip(parts, self.sides, _draw(sizes, kept), strict=True):
            sides = np.frombuffer(self.sides[category], np.int32)
            if category in self._lists:
                # Question k pairs entry k // (n - 1) with the k % (n - 1)th of the other entries.
                first, second = np.divmod(drawn, max(len(sides) - 1, 1))
                part[:, 0], part[:, 1] = sides[first], sides[second + (second >= first)]
            else:
                part[:] = sides.reshape(-1, 2)[drawn]
        pairs = tuple(map(Pair._make, self._index))
        category_of = np.repeat(np.arange(len(kept), dtype=np.int32), kept)
        dataset = Dataset(name, tuple(self.sides), pairs, questions, category_of)
        if kept == sizes:
            return dataset
        return _sampled(dataset, sum(sizes), [_words(pairs, own) for own in self.sides.values()])


def too_many_questions(finding: str) -> FileError:
    return FileError(
        f"{finding}, over the limit of {MAX_QUESTIONS:,} questions. "
        f"Take N from each category with {option('sample', 'N')}."
    )


def sample_of(dataset: Dataset, sample: int) -> Dataset:
    """At most `sample` questions from each category, the same that `Builder.build` would take."""
    sizes = np.bincount(dataset.category_of, minlength=len(dataset.categories)).tolist()
    if max(sizes) <= sample:
        return dataset
    members = np.split(np.argsort(dataset.category_of, kind="stable"), np.cumsum(sizes)[:-1])
    drawn = _draw(sizes, [min(size, sample) for size in sizes])
    rows = np.concatenate([own[places] for own, places in zip(members, drawn, strict=True)])
    smaller = replace(
        dataset, questions=dataset.questions[rows], category_of=dataset.category_of[rows]
    )
    return _sampled(smaller, dataset.sampled_from or len(dataset), category_words(dataset))


def _draw(sizes: Sequence[int], kept: Sequence[int]) -> Iterator[Ints]:
    """For each category, the places of the questions to keep, in order."""
    rng = np.random.default_rng(0)
    for size, count in zip(sizes, kept, strict=True):
        if count == size:
            yield np.arange(size, dtype=np.int32)
        else:
            yield np.sort(rng.choice(size, count, replace=False))


def _sampled(dataset: Dataset, total: int, words: Sequence[set[str]]) -> Dataset:
    """Mark a dataset as a sample, and drop the pairs that none of its questions uses."""
    used, questions = np.unique(dataset.questions, return_inverse=True)
    pairs = tuple(dataset.pairs[index] for index in used.tolist())
    renumbered = questions.reshape(-1, 2).astype(np.int32)
    return replace(dataset, pairs=pairs, questions=renumbered, sampled_from=total, _unsampled=words)


def words_of(dataset: Dataset) -> set[str]:
    return {word for pair in dataset.pairs for word in (pair.source, *pair.targets)}


def category_words(dataset: Dataset) -> Sequence[set[str]]:
    """The words of each category, as it was before any sample was drawn."""
    return dataset._unsampled or [
        _words(dataset.pairs, dataset.questions[dataset.category_of == category])
        for category in range(len(dataset.categories))
    ]


def _words(pairs: Sequence[Pair], chosen: ArrayLike) -> set[str]:
    return {word for n in np.unique(chosen) for word in (pairs[n].source, *pairs[n].targets)}


def fingerprint(dataset: Dataset) -> str:
    """A short hash of the questions, whatever file they came from."""
    digest = hashlib.sha256(ascii([tuple(pair) for pair in dataset.pairs]).encode())
    for start in range(0, len(dataset), _HASHED_AT_ONCE):
        part = slice(start, start + _HASHED_AT_ONCE)
        rows = np.column_stack([dataset.questions[part], dataset.category_of[part]])
        digest.update(np.ascontiguousarray(rows, "<i8").data)
    return digest.hexdigest()[:8]


def _four_words(category: str, question: Sequence[str]) -> list[str]:
    words = [] if isinstance(question, str) else list(question)
    if len(words) != 4 or not all(isinstance(word, str) for word in words):
        raise ArgumentError(
            f"Expected four words in each question of {category!r}; got {question!r}."
        )
    return list(map(str, words))

"""Analogy questions, kept as pairs of word pairs."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordturn.errors import ArgumentError
from wordturn.support.arrays import Ints


class Pair(NamedTuple):
    """A word and the words that stand in some relation to it: `king` and (`queen`,)."""

    source: str
    targets: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Named categories of questions a : b :: c : d. Build one with `from_questions`.

    >>> Dataset.from_questions({"family": [("man", "woman", "king", "queen")]}, name="mine")
    <Dataset 'mine': 1 questions in 1 categories>
    """

    name: str
    categories: tuple[str, ...]
    pairs: tuple[Pair, ...]
    questions: Ints
    """Shape (n, 2): indices into `pairs` of each question's (a, b) and (c, d)."""
    category_of: Ints
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Names for sets of categories, such as Google's `semantic`."""
    files: tuple[Path, ...] = ()

    @classmethod
    def from_questions(
        cls, categories: Mapping[str, Iterable[Sequence[str]]], *, name: str = "questions"
    ) -> "Dataset":
        """Make a dataset from each category's (a, b, c, d) tuples."""
        index: dict[tuple[str, str], int] = {}
        sides: list[int] = []
        sizes = []
        for category, questions in categories.items():
            before = len(sides)
            for question in questions:
                if isinstance(question, str) or list(map(type, question)) != [str] * 4:
                    question = _four_words(category, question)
                a, b, c, d = question
                sides += index.setdefault((a, b), len(index)), index.setdefault((c, d), len(index))
            sizes.append((len(sides) - before) // 2)
        if not sides:
            raise ArgumentError(f"The dataset {name!r} has no questions.")
        pairs = tuple(Pair(source, (target,)) for source, target in index)
        category_of = np.repeat(np.arange(len(sizes)), sizes)
        return cls(name, tuple(categories), pairs, np.reshape(sides, (-1, 2)), category_of)

    def __len__(self) -> int:
        return len(self.questions)

    def __repr__(self) -> str:
        size = f"{len(self):,} questions in {len(self.categories)} categories"
        return f"<Dataset {self.name!r}: {size}>"


def words_of(dataset: Dataset) -> set[str]:
    return {word for pair in dataset.pairs for word in (pair.source, *pair.targets)}


def fingerprint(dataset: Dataset) -> str:
    """A short hash of the questions, whatever file they came from."""
    digest = hashlib.sha256(ascii([tuple(pair) for pair in dataset.pairs]).encode())
    digest.update(np.column_stack([dataset.questions, dataset.category_of]).astype("<i8").tobytes())
    return digest.hexdigest()[:8]


def _four_words(category: str, question: Sequence[str]) -> list[str]:
    words = [] if isinstance(question, str) else list(question)
    if len(words) != 4 or not all(isinstance(word, str) for word in words):
        raise ArgumentError(
            f"Expected four words in each question of {category!r}; got {question!r}."
        )
    return list(map(str, words))

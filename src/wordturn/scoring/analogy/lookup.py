"""Finding a dataset's words in a vocabulary, and laying out the questions that result."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from wordturn.protocol import Protocol, as_asked
from wordturn.questions import Dataset, words_of
from wordturn.scoring import barring
from wordturn.scoring.coverage import Coverage
from wordturn.search import NO_ROW, Sets
from wordturn.support.arrays import Bools, Floats, Ints, unit
from wordturn.vectors import Vectors, composable, find_rows, find_variants

NO_PAIR = -1

Value = TypeVar("Value")


@dataclass(frozen=True)
class Lookup:
    """A dataset's questions, and where each of its word pairs lies in one vocabulary."""

    dataset: Dataset
    questions: Ints
    """Each question's example pair and asked pair, covered or not."""
    category_of: Ints
    source_rows: Ints
    target_rows: Ints
    """The first known target stands for the pair as b or d."""
    target_choice: list[int]
    """Which of the pair's targets that is."""
    answers: Sets
    source_bars: Ints
    target_bars: Ints
    """The rows that each pair's two words bar, as inputs."""
    known: Bools
    composed: Bools
    """Whether one of the pair's two rows was composed."""
    composable: Bools
    """Whether the pair would be known if missing words were composed."""
    pair_similarity: Floats
    """The cosine of each known pair's two words."""
    per_pair: bool = False

    def one_per_pair(self) -> "Lookup":
        """A question for each pair of each category, with no example, as learned methods need."""
        category_of, asked = self.members(self.questions)
        questions = np.column_stack([np.full(len(asked), NO_PAIR), asked])
        return replace(self, questions=questions, category_of=category_of, per_pair=True)

    def part(self, span: slice) -> "Lookup":
        """Some of the covered questions."""
        questions, category_of = self.covered_questions[span], self.covered_categories[span]
        return replace(self, questions=questions, category_of=category_of)

    def examples(self, count: int) -> list[Ints]:
        """For each covered question, `count` other pairs of its category, or all that there are.

        The pairs stand in a seeded circle, and each takes those after it. So each is an example
        equally often, and a larger count adds to the examples of a smaller one.
        """
        asked, drawn = self.covered_questions[:, 1], []
        place = np.random.default_rng(0).permutation(len(self.known))
        for members in np.split(asked, np.flatnonzero(np.diff(self.covered_categories)) + 1):
            usable = members[~np.isnan(self.pair_similarity[members])]
            circle = usable[np.argsort(place[usable])]
            steps = np.arange(1, min(count + 1, len(circle)))
            own = {pair: circle.take(n + steps, mode="wrap") for n, pair in enumerate(circle)}
            drawn += [own.get(pair, steps[:0]) for pair in members]
        return drawn

    def rows_of(self, pairs: Ints) -> Ints:
        return np.column_stack([self.source_rows[pairs], self.target_rows[pairs]])

    def all_of(self, pairs: Bools) -> Bools:
        """For each question, whether its pairs are both marked."""
        return np.asarray(np.append(pairs, True)[self.questions].all(axis=1))

    @cached_property
    def covered(self) -> Bools:
        return self.all_of(self.known)

    @cached_property
    def covered_questions(self) -> Ints:
        return self.questions[self.covered]

    @cached_property
    def covered_categories(self) -> Ints:
        return self.category_of[self.covered]

    @cached_property
    def rows(self) -> Ints:
        """The rows of a, b, c and d for each covered question."""
        by_pair = np.column_stack([self.source_rows, self.target_rows])
        # NO_PAIR, being -1, picks the added line.
        rows: Ints = np.vstack([by_pair, [NO_ROW, NO_ROW]])[self.covered_questions]
        return rows.reshape(-1, 4)

    def barred(self, bar: str, variants: bool = True) -> Ints:
        """The rows that cannot answer each covered question."""
        example, asked = self.covered_questions.T
        width = 0 if self.per_pair else None if variants else 1
        a, b = self.source_bars[example, :width], self.target_bars[example, :width]
        return barring.barred(bar, a, b, self.source_bars[asked, : None if variants else 1])

    @cached_property
    def category_answers(self) -> Sets:
        """For each category, the rows that answer any of its questions."""
        category_of, asked = self.members(self.questions[:, 1:])
        answers = self.answers.take(asked)
        return Sets.of(category_of[answers.queries], answers.rows, len(self.dataset.categories))

    def missing_words(self) -> dict[str, int]:
        """Each missing word with the number of questions that it is in, the most first."""
        uses = np.bincount(self.dataset.questions.ravel(), minlength=len(self.known))
        missing: Counter[str] = Counter()
        for index, pair in enumerate(self.dataset.pairs):
            if self.source_rows[index] == NO_ROW:
                missing[pair.source] += int(uses[index])
            if self.target_rows[index] == NO_ROW:
                missing[pair.targets[0]] += int(uses[index])
        return dict(missing.most_common())

    def coverage(self) -> Coverage:
        counts = (
            int(self.covered.sum()),
            len(self.questions),
            int(self.all_of(self.composable).sum()),
        )
        return Coverage(self.dataset.name, "question", *counts, list(self.missing_words()))

    def members(self, pairs: Ints) -> tuple[Ints, Ints]:
        """Each distinct (category, pair) among some columns of the questions."""
        size = len(self.known)
        return np.divmod(np.unique(self.category_of[:, None].astype(np.int64) * size + pairs), size)


def asked_words(datasets: Iterable[Dataset], protocol: Protocol) -> set[str]:
    return {as_asked(protocol, word) for dataset in datasets for word in words_of(dataset)}


def look_up(vectors: Vectors, dataset: Dataset, protocol: Protocol) -> Lookup:
    spelling = {word: as_asked(protocol, word) for word in words_of(dataset)}
    asked, case, pairs = set(spelling.values()), protocol.case, dataset.pairs

    def as_in_dataset(found: Mapping[str, Value]) -> dict[str, Value]:
        return {word: found[spelled] for word, spelled in spelling.items() if spelled in found}

    row_of = as_in_dataset(find_rows(vectors, asked, case))
    variants = (
        as_in_dataset(find_variants(vectors, asked, case)) if protocol.accept_variants else {}
    )
    missing = {spelling[word] for word in spelling.keys() - row_of.keys()}
    makeable = as_in_dataset(dict.fromkeys(composable(vectors, missing, case)))
    targets = [[word for word in pair.targets if word in row_of] for pair in pairs]
    choice = [p.targets.index(own[0]) if own else 0 for p, own in zip(pairs, targets, strict=True)]
    inputs = [p.source for p in pairs], [p.targets[n] for p, n in zip(pairs, choice, strict=True)]
    bars = [
        barring.rows_barred_by(vectors, [spelling[w] for w in side], protocol) for side in inputs
    ]
    source_rows, target_rows = (table[:, 0] for table in bars)
    if protocol.accept_variants:
        answers = [[row for word in known for row in variants[word]] for known in targets]
    else:
        answers = [[row_of[word] for word in known] for known in targets]
    made = vectors.origin.composed
    made_rows = [row for row in row_of.values() if vectors.words[row] in made]
    return Lookup(
        dataset,
        dataset.questions,
        dataset.category_of,
        source_rows,
        target_rows,
        choice,
        Sets.from_lists(answers),
        bars[0],
        bars[1],
        (source_rows != NO_ROW) & (target_rows != NO_ROW),
        np.isin(source_rows, made_rows) | np.isin(target_rows, made_rows),
        _known_among(dataset, row_of.keys() | makeable.keys()),
        np.vecdot(unit(vectors.matrix[source_rows]), unit(vectors.matrix[target_rows])),
    )


def _known_among(dataset: Dataset, words: Collection[str]) -> Bools:
    return np.array(
        [p.source in words and any(word in words for word in p.targets) for p in dataset.pairs]
    )

"""Finding a dataset's words in a vocabulary, and laying out the questions that result."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from wordturn.methods.base import MethodRecord
from wordturn.methods.reranker import Analogies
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
        if self.per_pair:
            return self
        category_of, asked = self.members(self.questions)
        questions = np.column_stack([np.full(len(asked), NO_PAIR), asked])
        return replace(self, questions=questions, category_of=category_of, per_pair=True)

    def as_asked_of(self, method: MethodRecord) -> "Lookup":
        """The questions that a method is really asked."""
        return self.one_per_pair() if method.is_learned else self

    def part(self, span: slice) -> "Lookup":
        """Some of the covered questions."""
        questions = self.covered_questions[span]
        category_of = self.covered_categories[span]
        return replace(self, questions=questions, category_of=category_of)

    def examples(self, count: int) -> list[Ints]:
        """For each covered question, `count` other pairs of its category, or all that there are.

        The pairs stand in a seeded circle, and each takes those after it. So each is an example
        equally often, and a larger count adds to the examples of a smaller one.
        """
        asked = self.covered_questions[:, 1]
        drawn = []
        place = np.random.default_rng(0).permutation(len(self.known))
        for members in np.split(asked, np.flatnonzero(np.diff(self.covered_categories)) + 1):
            usable = members[~np.isnan(self.pair_similarity[members])]
            circle = usable[np.argsort(place[usable])]
            steps = np.arange(1, min(count + 1, len(circle)))
            own = {pair: circle.take(n + steps, mode="wrap") for n, pair in enumerate(circle)}
            drawn += [own.get(pair, steps[:0]) for pair in members]
        # Two spellings of one pair can have the same rows, and no pair may be its own example.
        same = self.row_groups
        return [own[same[own] != same[pair]] for pair, own in zip(asked, drawn, strict=True)]

    def analogies(self, count: int | None) -> Analogies:
        """The covered questions for a reranker: with `count` examples, or else their own pair."""
        words = self.rows[:, 2]
        if count:
            examples = [self.rows_of(pairs) for pairs in self.examples(count)]
            return Analogies(words, examples, np.arange(len(words)))
        has_directions = ~np.isnan(self.pair_similarity[self.covered_questions]).any(axis=1)
        given = np.where(has_directions, self.covered_questions[:, 0], NO_PAIR)
        pairs, sets = np.unique(given, return_inverse=True)
        examples = [self.rows_of(pair[pair != NO_PAIR]) for pair in pairs[:, None]]
        return Analogies(words, examples, sets)

    @cached_property
    def row_groups(self) -> Ints:
        """A number for each pair, which the pairs with the same two rows share."""
        rows = np.column_stack([self.source_rows, self.target_rows])
        return np.unique(rows, axis=0, return_inverse=True)[1].ravel()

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
        width = None if variants else 1
        c = self.source_bars[asked, :width]
        if self.per_pair:
            return barring.barred(bar, c[:, :0], c[:, :0], c)
        a, b = self.source_bars[example, :width], self.target_bars[example, :width]
        return barring.barred(bar, a, b, c)

    @cached_property
    def category_answers(self) -> Sets:
        """For each category, the rows that answer any of its questions."""
        category_of, asked = self.members(self.questions[:, 1:])
        answers = self.answers.take(asked)
        return Sets.of(category_of[answers.queries], answers.rows, len(self.dataset.categories))

    def missing_words(self) -> dict[str, int]:
        """Each missing word with the number of questions that it is in, the most first."""
        uses = np.bincount(self.questions[self.questions != NO_PAIR], minlength=len(self.known))
        missing: Counter[str] = Counter()
        for index, pair in enumerate(self.dataset.pairs):
            if self.source_rows[index] == NO_ROW:
                missing[pair.source] += int(uses[index])
            if self.target_rows[index] == NO_ROW:
                missing[pair.targets[0]] += int(uses[index])
        return dict(missing.most_common())

    def coverage(self) -> Coverage:
        return Coverage(
            dataset=self.dataset.name,
            noun="pair" if self.per_pair else "question",
            covered=int(self.covered.sum()),
            total=len(self.questions),
            composable=int(self.all_of(self.composable).sum()),
            missing=list(self.missing_words()),
            encoding_advice=self.dataset.encoding_advice,
        )

    def members(self, pairs: Ints) -> tuple[Ints, Ints]:
        """Each distinct (category, pair) among some columns of the questions."""
        size = len(self.known)
        keys = self.category_of[:, None].astype(np.int64) * size + pairs
        return np.divmod(np.unique(keys[pairs != NO_PAIR]), size)


def asked_words(datasets: Iterable[Dataset], protocol: Protocol) -> set[str]:
    return {as_asked(protocol, word) for dataset in datasets for word in words_of(dataset)}


def look_up(vectors: Vectors, dataset: Dataset, protocol: Protocol) -> Lookup:
    spelling = {word: as_asked(protocol, word) for word in words_of(dataset)}
    asked = set(spelling.values())
    case = protocol.case
    pairs = dataset.pairs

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
    sources = [spelling[pair.source] for pair in pairs]
    first_targets = [spelling[pair.targets[n]] for pair, n in zip(pairs, choice, strict=True)]
    source_bars = barring.rows_barred_by(vectors, sources, protocol)
    target_bars = barring.rows_barred_by(vectors, first_targets, protocol)
    source_rows, target_rows = source_bars[:, 0], target_bars[:, 0]
    if protocol.accept_variants:
        answers = [[row for word in known for row in variants[word]] for known in targets]
    else:
        answers = [[row_of[word] for word in known] for known in targets]
    made = vectors.origin.composed
    made_rows = [row for row in row_of.values() if vectors.words[row] in made]
    return Lookup(
        dataset=dataset,
        questions=dataset.questions,
        category_of=dataset.category_of,
        source_rows=source_rows,
        target_rows=target_rows,
        target_choice=choice,
        answers=Sets.from_lists(answers),
        source_bars=source_bars,
        target_bars=target_bars,
        known=(source_rows != NO_ROW) & (target_rows != NO_ROW),
        composed=np.isin(source_rows, made_rows) | np.isin(target_rows, made_rows),
        composable=_known_among(dataset, row_of.keys() | makeable.keys()),
        pair_similarity=np.vecdot(
            unit(vectors.matrix[source_rows]), unit(vectors.matrix[target_rows])
        ),
    )


def _known_among(dataset: Dataset, words: Collection[str]) -> Bools:
    return np.array(
        [p.source in words and any(word in words for word in p.targets) for p in dataset.pairs]
    )

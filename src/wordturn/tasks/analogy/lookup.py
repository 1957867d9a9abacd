"""Finding a dataset's words in a vocabulary, and laying out the questions that result."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordturn.errors import CoverageError
from wordturn.protocol import Protocol
from wordturn.questions import Dataset, words_of
from wordturn.search import NO_ROW, Sets
from wordturn.support.arrays import Bools, Floats, Ints, unit
from wordturn.support.wording import counted, some
from wordturn.vectors import Vectors, find_rows, find_variants

NO_PAIR = -1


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
    source_variants: Sets
    target_variants: Sets
    known: Bools
    pair_similarity: Floats
    """The cosine of each known pair's two words."""
    per_pair: bool = False

    def one_per_pair(self) -> "Lookup":
        """A question for each pair of each category, with no example, as learned methods need."""
        size = len(self.known)
        keys = np.unique(self.category_of[:, None].astype(np.int64) * size + self.questions)
        category_of, asked = np.divmod(keys, size)
        questions = np.column_stack([np.full(len(asked), NO_PAIR), asked])
        return replace(self, questions=questions, category_of=category_of, per_pair=True)

    @cached_property
    def covered(self) -> Bools:
        return np.asarray((self.known[self.questions] | (self.questions == NO_PAIR)).all(axis=1))

    @cached_property
    def covered_questions(self) -> Ints:
        return self.questions[self.covered]

    @cached_property
    def rows(self) -> Ints:
        """The rows of a, b, c and d for each covered question."""
        pairs = self.covered_questions
        rows = np.stack([self.source_rows[pairs], self.target_rows[pairs]], axis=-1)
        rows[pairs == NO_PAIR] = NO_ROW
        return rows.reshape(-1, 4)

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


def look_up(vectors: Vectors, dataset: Dataset, protocol: Protocol) -> Lookup:
    words = words_of(dataset)
    row_of = find_rows(vectors, words, protocol.case)
    needs_variants = protocol.accept_variants or protocol.skip_variants
    variants = find_variants(vectors, words, protocol.case) if needs_variants else {}
    targets = [[word for word in pair.targets if word in row_of] for pair in dataset.pairs]
    source_rows = np.array([row_of.get(pair.source, NO_ROW) for pair in dataset.pairs])
    target_rows = np.array([row_of[known[0]] if known else NO_ROW for known in targets])
    if protocol.accept_variants:
        answers = [[row for word in known for row in variants[word]] for known in targets]
    else:
        answers = [[row_of[word] for word in known] for known in targets]
    return Lookup(
        dataset,
        dataset.questions,
        dataset.category_of,
        source_rows,
        target_rows,
        [
            p.targets.index(known[0]) if known else 0
            for p, known in zip(dataset.pairs, targets, strict=True)
        ],
        Sets.from_lists(answers),
        Sets.from_lists([variants.get(pair.source, []) for pair in dataset.pairs]),
        Sets.from_lists([variants.get(known[0], []) if known else [] for known in targets]),
        (source_rows != NO_ROW) & (target_rows != NO_ROW),
        np.vecdot(unit(vectors.matrix[source_rows]), unit(vectors.matrix[target_rows])),
    )


def require_coverage(vectors: Vectors, lookup: Lookup, protocol: Protocol) -> None:
    if lookup.covered.any():
        return
    remedy = "Check that the vectors and the questions are in one language"
    if protocol.case == "exact":
        remedy += ", in the same case"
    if protocol.limit is not None:
        remedy += ", or raise the limit"
    raise CoverageError(
        f"{vectors.name} ({counted(len(vectors), 'word')}) covers none of the "
        f"{counted(len(lookup.dataset), 'question')} in {lookup.dataset.name}, so there is no "
        f"score. It lacks {some(list(lookup.missing_words()))}. {remedy}."
    )

"""The questions that later vectors broke and fixed, and the word pairs behind them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypedDict

import numpy as np

from wordturn.report.analogy.listing import pair_words
from wordturn.report.base import Report
from wordturn.report.table import ABSENT, Column, Layout, Row, Table, label
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.lookup import NO_PAIR
from wordturn.scoring.analogy.verdicts import Run
from wordturn.scoring.choices import NO_PICK, Picks
from wordturn.search import NO_ROW
from wordturn.support.wording import counted

_WORST = 3


class Trial(NamedTuple):
    """One method on one dataset, with vectors that are compared to the first."""

    vectors: str
    dataset: str
    method: str


class Answer(NamedTuple):
    text: str | None
    rank: int | None
    """That of the right answer."""


class Change(NamedTuple):
    broken: bool
    category: str | None
    words: tuple[str | None, str | None, str, str]
    pairs: Sequence[str]
    old: Answer
    new: Answer


class ChangeRow(TypedDict):
    vectors: str
    dataset: str
    method: str
    category: str | None
    change: Literal["broken", "fixed"]
    pair: str
    a: str | None
    b: str | None
    c: str
    d: str
    old_answer: str | None
    new_answer: str | None
    old_rank: int | None
    new_rank: int | None


class BlameRow(TypedDict):
    vectors: str
    dataset: str
    method: str
    pair: str
    broken: int
    fixed: int


class Changes(Report[ChangeRow]):
    """A row for each question that was broken or fixed. Those of the worst pair come first."""

    _row_keys = tuple(ChangeRow.__annotations__)

    def __init__(
        self,
        signature: str,
        inputs: Sequence[Path],
        old: str,
        found: dict[Trial, list[Change]],
        notes: Sequence[str],
    ) -> None:
        self._old, self._notes = old, notes
        self._trials = {trial: _blamed(trial, own) for trial, own in found.items()}
        rows = [row for own, _ in self._trials.values() for row in own]
        pairs = [row for _, own in self._trials.values() for row in own]
        super().__init__(signature, inputs, rows, against=old, pairs=pairs)

    @property
    def pairs(self) -> list[BlameRow]:
        """The word pairs behind the changes, from the greatest net loss to the greatest gain."""
        return list(self._extra()["pairs"])

    def _brief(self) -> Layout:
        tables, notes = [], []
        for trial, (rows, pairs) in self._trials.items():
            if worst := [row for row in pairs if row["broken"] > row["fixed"]][:_WORST]:
                title = f"{self._counts(trial)} The word pairs that lost most:"
                tables.append(_pairs_table(title, worst, rows))
            else:
                notes.append(self._counts(trial))
        return Layout((), tables, [*notes, *self._notes])

    def _layout(self) -> Layout:
        tables = []
        for trial, (rows, pairs) in self._trials.items():
            if rows:
                tables += [_pairs_table(self._counts(trial), pairs, rows), _questions_table(rows)]
        unchanged = [self._counts(trial) for trial, (rows, _) in self._trials.items() if not rows]
        return Layout((), tables, [*unchanged, *self._notes])

    def _counts(self, trial: Trial) -> str:
        counts = Counter(row["change"] for row in self._trials[trial][0])
        several = len({one.method for one in self._trials if one.dataset == trial.dataset}) > 1
        return (
            f"On {trial.dataset}{f' with {trial.method}' * several}, {trial.vectors} broke "
            f"{counted(counts['broken'], 'question')} that {self._old} had right, and fixed "
            f"{counts['fixed']:,}."
        )


def of_analogies(evaluations: Sequence[Evaluation]) -> dict[Trial, list[Change]]:
    first = evaluations[0]
    return {
        Trial(later.name, new.lookup.dataset.name, new.method.name): list(
            _between(old, new, first.words, later.words)
        )
        for later in evaluations[1:]
        for old, new in zip(first.runs, later.runs, strict=True)
    }


def of_choices(measured: Iterable[Sequence[Picks]]) -> dict[Trial, list[Change]]:
    return {
        Trial(new.vectors, new.data.name, new.method): list(_picked_otherwise(old, new))
        for old, *later in measured
        for new in later
    }


def _picked_otherwise(old: Picks, new: Picks) -> Iterator[Change]:
    was_right = old.right
    for place in np.flatnonzero(was_right != new.right).tolist():
        stem, options, answer = old.data.questions[place]
        picks = (one.picked[place] for one in (old, new))
        yield Change(
            bool(was_right[place]),
            None,
            (*stem, *options[answer]),
            [" : ".join(stem), " : ".join(options[answer])],
            *(Answer(None if n == NO_PICK else " : ".join(options[n]), None) for n in picks),
        )


def _between(old: Run, new: Run, old_words: list[str], new_words: list[str]) -> Iterator[Change]:
    def answer(run: Run, words: list[str], place: int) -> Answer:
        row, rank = run.scores.prediction[place], run.scores.rank[place]
        return Answer(None if row == NO_ROW else words[row], int(rank) if rank < np.inf else None)

    lookup, spelled = new.lookup, pair_words(new.lookup)
    for place in np.flatnonzero(old.scores.right != new.scores.right).tolist():
        example, asked = lookup.covered_questions[place].tolist()
        a, b = (None, None) if example == NO_PAIR else spelled[example][:2]
        yield Change(
            bool(old.scores.right[place]),
            lookup.dataset.categories[lookup.covered_categories[place]],
            (a, b, spelled[asked][0], spelled[asked][2]),
            [" : ".join(spelled[pair][:2]) for pair in (asked, example) if pair != NO_PAIR],
            answer(old, old_words, place),
            answer(new, new_words, place),
        )


def _blamed(trial: Trial, changes: Sequence[Change]) -> tuple[list[ChangeRow], list[BlameRow]]:
    """A change is put down to whichever of its pairs is in more changes of that kind.

    One bad pair breaks a question with each other pair of its category, and those are not listed.
    """
    counts = Counter((pair, one.broken) for one in changes for pair in set(one.pairs))
    causes = [max(one.pairs, key=lambda pair: counts[pair, one.broken]) for one in changes]
    gain = {pair: counts[pair, False] - counts[pair, True] for pair in causes}
    order = {pair: place for place, pair in enumerate(sorted(gain, key=gain.__getitem__))}
    listed = sorted(
        zip(changes, causes, strict=True),
        key=lambda two: (0, order[two[1]]) if two[0].broken else (1, -order[two[1]]),
    )
    rows = [(*trial, *_cells(one, pair)) for one, pair in listed]
    pairs = [(*trial, pair, counts[pair, True], counts[pair, False]) for pair in order]
    return _keyed(ChangeRow, rows), _keyed(BlameRow, pairs)


def _cells(one: Change, pair: str) -> tuple[object, ...]:
    answers = one.old.text, one.new.text, one.old.rank, one.new.rank
    return one.category, "broken" if one.broken else "fixed", pair, *one.words, *answers


def _keyed(kind: type, rows: Sequence[Sequence[object]]) -> list[Any]:
    return [dict(zip(kind.__annotations__, row, strict=True)) for row in rows]


def _pairs_table(title: str, pairs: Sequence[BlameRow], rows: Sequence[ChangeRow]) -> Table:
    given: dict[str, Counter[str]] = {row["pair"]: Counter() for row in pairs}
    for row in rows:
        if row["change"] == "broken" and row["pair"] in given:
            given[row["pair"]][row["new_answer"] or ABSENT] += 1
    lines = [
        [
            row["pair"],
            f"{row['broken']:,}",
            f"{row['fixed']:,}",
            ", ".join(f"{word} ({count})" for word, count in given[row["pair"]].most_common(1)),
        ]
        for row in pairs
    ]
    columns = [label("pair"), Column("broken"), Column("fixed"), label("commonest new error")]
    return Table(title, columns, lines)


def _questions_table(rows: Sequence[Row]) -> Table:
    keys = ["change", *"abcd", "old_answer", "new_answer"]
    lines = [[row[key] or ABSENT for key in keys] for row in rows]
    return Table("The questions", [label(key.replace("_", " ")) for key in keys], lines)

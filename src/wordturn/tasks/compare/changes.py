"""The questions that later vectors broke and fixed, and the word pairs behind them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

import numpy as np

from wordturn.report.analogy.listing import pair_words
from wordturn.report.base import Report
from wordturn.report.table import ABSENT, Column, Layout, Row, Table, label
from wordturn.scoring.analogy.lookup import NO_PAIR
from wordturn.scoring.analogy.verdicts import Run
from wordturn.scoring.choices import NO_PICK, Picks
from wordturn.scoring.scoreboard import TOP_1, Contest
from wordturn.scoring.suite import Scored
from wordturn.search import NO_ROW
from wordturn.support.wording import counted

_WORST = 3


class Trial(NamedTuple):
    """One method on one dataset, with vectors that are compared to the first."""

    vectors: str
    dataset: str
    method: str


class Reply(NamedTuple):
    text: str | None
    """None if a word of the question is missing, or the method is undefined on it."""
    rank: int | None
    """That of the right answer."""


class Change(NamedTuple):
    broken: bool
    category: str | None
    words: tuple[str | None, str | None, str, str]
    """a, b, c and d. A learned method has no a and b."""
    pairs: Sequence[str]
    old: Reply
    new: Reply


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

    def __init__(self, signature: str, inputs: Sequence[Path], systems: Sequence[Scored]) -> None:
        old, *later = systems
        self._old = old.name
        self._trials = {
            trial: _blamed(trial, changes) for new in later for trial, changes in _trials(old, new)
        }
        rows = [row for own, _ in self._trials.values() for row in own]
        pairs = [row for _, own in self._trials.values() for row in own]
        super().__init__(signature, inputs, rows, against=old.name, pairs=pairs)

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
        return Layout((), tables, notes)

    def _layout(self) -> Layout:
        tables = []
        for trial, (rows, pairs) in self._trials.items():
            if rows:
                tables += [_pairs_table(self._counts(trial), pairs, rows), _questions_table(rows)]
        unchanged = [self._counts(trial) for trial, (rows, _) in self._trials.items() if not rows]
        return Layout((), tables, unchanged)

    def _counts(self, trial: Trial) -> str:
        counts = Counter(row["change"] for row in self._trials[trial][0])
        methods = {one.method for one in self._trials if one.dataset == trial.dataset}
        where = f"{trial.dataset} with {trial.method}" if len(methods) > 1 else trial.dataset
        return (
            f"On {where}, {trial.vectors} broke {counted(counts['broken'], 'question')} that "
            f"{self._old} had right, and fixed {counts['fixed']:,}."
        )


def _trials(old: Scored, new: Scored) -> Iterator[tuple[Trial, list[Change]]]:
    for before, after in zip(old.evaluation.runs, new.evaluation.runs, strict=True):
        trial = Trial(new.name, after.lookup.dataset.name, after.method.name)
        yield trial, list(_answered_otherwise(old, new, before, after))
    for earlier, picks in zip(old.measured, new.measured, strict=True):
        if isinstance(earlier, Picks) and isinstance(picks, Picks):
            trial = Trial(new.name, picks.data.name, picks.method)
            yield trial, list(_picked_otherwise(old, new, earlier, picks))


def _differing(old: Scored, new: Scored, contest: Contest) -> dict[int, bool]:
    """The questions that only one of the two got right, each with whether that was `old`."""
    before, after = old.item_scores(contest), new.item_scores(contest)
    places = np.flatnonzero(before.counted & (before.values != after.values))
    return dict(zip(places.tolist(), (before.values[places] > 0).tolist(), strict=True))


def _picked_otherwise(old: Scored, new: Scored, before: Picks, after: Picks) -> Iterator[Change]:
    contest = Contest(before.data.name, None, before.method, "accuracy")
    for place, broken in _differing(old, new, contest).items():
        stem, options, answer = before.data.questions[place]
        replies = {NO_PICK: Reply(None, None)}
        replies |= {number: Reply(" : ".join(pair), None) for number, pair in enumerate(options)}
        yield Change(
            broken=broken,
            category=None,
            words=(*stem, *options[answer]),
            pairs=[" : ".join(stem), " : ".join(options[answer])],
            old=replies[before.picked[place]],
            new=replies[after.picked[place]],
        )


def _answered_otherwise(old: Scored, new: Scored, before: Run, after: Run) -> Iterator[Change]:
    lookup = before.lookup
    differing = _differing(old, new, Contest(lookup.dataset.name, None, before.method.name, TOP_1))
    spelled = pair_words(lookup)
    old_replies = _replies(before, old.evaluation.words, differing)
    new_replies = _replies(after, new.evaluation.words, differing)
    for place, broken in differing.items():
        example, asked = lookup.questions[place].tolist()
        a, b = (None, None) if example == NO_PAIR else spelled[example][:2]
        c, _, d = spelled[asked]
        yield Change(
            broken=broken,
            category=lookup.dataset.categories[lookup.category_of[place]],
            words=(a, b, c, d),
            pairs=[" : ".join(spelled[pair][:2]) for pair in (asked, example) if pair != NO_PAIR],
            old=next(old_replies),
            new=next(new_replies),
        )


def _replies(run: Run, words: Sequence[str], places: Iterable[int]) -> Iterator[Reply]:
    # A run's arrays have entries for the covered questions alone.
    entry_of = run.lookup.covered.cumsum() - 1
    for place in places:
        if not run.lookup.covered[place]:
            yield Reply(None, None)
            continue
        row, rank = run.scores.prediction[entry_of[place]], run.scores.rank[entry_of[place]]
        yield Reply(None if row == NO_ROW else words[row], int(rank) if rank < np.inf else None)


def _blamed(trial: Trial, changes: Sequence[Change]) -> tuple[list[ChangeRow], list[BlameRow]]:
    """A change is put down to whichever of its pairs is in more changes of that kind.

    One bad pair breaks a question with each other pair of its category, and those are not listed.
    """
    broken = Counter(pair for one in changes if one.broken for pair in set(one.pairs))
    fixed = Counter(pair for one in changes if not one.broken for pair in set(one.pairs))
    causes = [max(one.pairs, key=(broken if one.broken else fixed).__getitem__) for one in changes]
    worst_first = sorted(dict.fromkeys(causes), key=lambda pair: fixed[pair] - broken[pair])
    order = {pair: place for place, pair in enumerate(worst_first)}
    rows = [_row(trial, one, pair) for one, pair in zip(changes, causes, strict=True)]
    losses = [row for row in rows if row["change"] == "broken"]
    gains = [row for row in rows if row["change"] == "fixed"]
    losses.sort(key=lambda row: order[row["pair"]])
    gains.sort(key=lambda row: -order[row["pair"]])
    pairs = [
        BlameRow(
            vectors=trial.vectors,
            dataset=trial.dataset,
            method=trial.method,
            pair=pair,
            broken=broken[pair],
            fixed=fixed[pair],
        )
        for pair in worst_first
    ]
    return losses + gains, pairs


def _row(trial: Trial, change: Change, pair: str) -> ChangeRow:
    a, b, c, d = change.words
    return ChangeRow(
        vectors=trial.vectors,
        dataset=trial.dataset,
        method=trial.method,
        category=change.category,
        change="broken" if change.broken else "fixed",
        pair=pair,
        a=a,
        b=b,
        c=c,
        d=d,
        old_answer=change.old.text,
        new_answer=change.new.text,
        old_rank=change.old.rank,
        new_rank=change.new.rank,
    )


def _pairs_table(title: str, pairs: Sequence[BlameRow], rows: Sequence[ChangeRow]) -> Table:
    given: dict[str, Counter[str]] = {row["pair"]: Counter() for row in pairs}
    for row in rows:
        if row["change"] == "broken" and row["pair"] in given:
            given[row["pair"]][row["new_answer"] or "no answer"] += 1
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

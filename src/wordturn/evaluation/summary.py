"""From per-question results to the rows of a table: one for each scope and method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wordturn.evaluation.analogies import Evaluation, Run
from wordturn.evaluation.lookup import Sheet
from wordturn.evaluation.statistics import Estimate, Resampler
from wordturn.questions import Dataset
from wordturn.search import single_threaded_blas
from wordturn.support.arrays import Bools, Floats, mean_or_none

Row = dict[str, Any]

WIN_MARGIN = 1e-9
"""A smaller gain is rounding noise, not a win."""


@dataclass(frozen=True)
class Scope:
    """A whole dataset, a group of its categories, or one category."""

    dataset: Dataset
    members: Sequence[int]
    category: str | None = None
    group: str | None = None

    def labels(self) -> Row:
        group = {} if self.group is None else {"group": self.group}
        return {"dataset": self.dataset.name, "category": self.category, **group}


def scopes(dataset: Dataset) -> Iterator[Scope]:
    index = {name: position for position, name in enumerate(dataset.categories)}
    yield Scope(dataset, range(len(index)))
    for group, names in dataset.groups.items():
        yield Scope(dataset, [index[name] for name in names], group=group)
    for name, position in index.items():
        yield Scope(dataset, [position], category=name)


class Selection:
    """A scope's questions on one sheet, with the means and intervals that they give."""

    def __init__(self, sheet: Sheet, scope: Scope, unknown_wrong: bool) -> None:
        inside = np.isin(sheet.category_of, scope.members)
        self.questions = int(inside.sum())
        self.chosen = np.flatnonzero(inside[sheet.covered])
        """Indices into a run's arrays."""
        self._sheet = sheet
        self._covered = inside & sheet.covered
        self._scored = inside if unknown_wrong and self.chosen.size else self._covered

    def closeness(self, values: Floats) -> Estimate:
        """The mean over covered questions."""
        return self._covered_resampler.estimate(values[self.chosen])

    def accuracy(self, credit: Floats | Bools, *, macro: bool = False) -> Estimate:
        """The mean over scored questions, where any with an unknown word earns nothing."""
        earned = np.zeros(np.count_nonzero(self._scored))
        earned[self._sheet.covered[self._scored]] = credit[self.chosen]
        strata = self._sheet.category_of[self._scored] if macro else None
        return self._scored_resampler.estimate(earned, strata)

    @cached_property
    def _covered_resampler(self) -> Resampler:
        return Resampler(self._sheet.pairs[self._covered])

    @cached_property
    def _scored_resampler(self) -> Resampler:
        if self._scored is self._covered:
            return self._covered_resampler
        return Resampler(self._sheet.pairs[self._scored])


def right_at(run: Run, k: int) -> Bools:
    return run.marks.right if k == 1 else run.marks.rank <= k


def credits(run: Run, ks: Sequence[int] = (1, 10)) -> dict[str, Floats]:
    """What each covered question earns, under each measure of accuracy."""
    at_k = {f"accuracy_at_{k}": right_at(run, k).astype(np.float64) for k in ks}
    return {**at_k, "mrr": 1 / run.marks.rank}


def selections(evaluation: Evaluation) -> Iterator[tuple[Scope, Run, Selection]]:
    for dataset in evaluation.plan.datasets:
        runs = evaluation.runs_on(dataset)
        sheets = {id(run.sheet): run.sheet for run in runs}
        for scope in scopes(dataset):
            unknown_wrong = evaluation.plan.protocol.unknown_wrong
            selected = {
                key: Selection(sheet, scope, unknown_wrong) for key, sheet in sheets.items()
            }
            for run in runs:
                yield scope, run, selected[id(run.sheet)]


def summarise(evaluation: Evaluation) -> list[Row]:
    with single_threaded_blas():
        return [summary_row(evaluation, *selected) for selected in selections(evaluation)]


def summary_row(evaluation: Evaluation, scope: Scope, run: Run, selection: Selection) -> Row:
    chosen, ks = selection.chosen, evaluation.plan.ks
    row = scope.labels() | {
        "method": run.method,
        "questions": selection.questions,
        "covered": len(chosen),
        "coverage": len(chosen) / selection.questions if selection.questions else None,
        "undefined": int((~run.defined[chosen]).sum()),
        "mean_similarity": mean_or_none(run.similarity[chosen]),
    }
    gain = np.full(len(run.defined), np.nan) if run.gain is None else run.gain
    wins = np.where(np.isnan(gain), np.nan, gain > WIN_MARGIN)
    row |= as_difference("mean_gain", selection.closeness(np.where(abs(gain) < 1e-12, 0, gain)), 2)
    row |= _as_rate("win_rate", selection.closeness(wins))
    row |= {f"correct_at_{k}": int(right_at(run, k)[chosen].sum()) for k in ks}
    for name, credit in credits(run, ks).items():
        row |= _as_rate(name, selection.accuracy(credit))
        macro = selection.accuracy(credit, macro=True) if scope.category is None else Estimate()
        row |= _as_rate(f"macro_{name}", macro)
    lead = Estimate()
    if baseline := evaluation.baseline_of(run):
        lead = selection.accuracy(run.marks.right.astype(np.float64) - baseline.marks.right)
    row |= as_difference("accuracy_gain", lead)
    row["input_win_rate"] = mean_or_none(run.marks.input_wins[chosen].astype(np.float64))
    if run.raw is not None:
        row["raw_similarity"], row["raw_error"] = (mean_or_none(x[chosen]) for x in run.raw)
    return row


def as_difference(name: str, estimate: Estimate, bound: float = 1) -> Row:
    return _with_interval(name, estimate, -bound, bound) | {f"{name}_p": estimate.p}


def _as_rate(name: str, estimate: Estimate) -> Row:
    return _with_interval(name, estimate, 0, 1)


def _with_interval(name: str, estimate: Estimate, least: float, most: float) -> Row:
    low, high = (
        None if end is None else float(min(max(end, least), most))
        for end in (estimate.low, estimate.high)
    )
    return {name: estimate.value, f"{name}_low": low, f"{name}_high": high}

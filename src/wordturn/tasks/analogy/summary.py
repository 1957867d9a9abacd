"""From per-question results to the rows of a table: one for each scope and method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict

import numpy as np

from wordturn.questions import Dataset
from wordturn.search import single_threaded_blas
from wordturn.statistics import Estimate, Resampler
from wordturn.support.arrays import Bools, Floats, mean_or_none
from wordturn.tasks.analogy.evaluation import Evaluation
from wordturn.tasks.analogy.lookup import Lookup
from wordturn.tasks.analogy.mistakes import KINDS
from wordturn.tasks.analogy.scoring import Run

WIN_MARGIN = 1e-9
"""A smaller gain is rounding noise, not a win."""


class ScoreRow(TypedDict, total=False):
    """A row of `evaluate`. `with_interval` adds each estimate's `_low`, `_high` and `_p`."""

    dataset: str
    category: str | None
    group: str
    method: str
    questions: int
    covered: int
    coverage: float | None
    composed: int
    unanswerable: int
    undefined: int
    mean_similarity: float | None
    mean_gain: float | None
    win_rate: float | None
    correct_at_1: int
    correct_at_10: int
    accuracy_at_1: float | None
    accuracy_at_10: float | None
    mrr: float | None
    accuracy_gain: float | None
    input_win_rate: float | None
    errors_variant: int
    errors_neighbour: int
    errors_other_answer: int
    errors_other: int
    case_variants: int
    raw_similarity: float | None
    raw_error: float | None
    vectors: str
    own_covered: int


@dataclass(frozen=True)
class Scope:
    """A whole dataset, a group of its categories, or one category."""

    dataset: Dataset
    members: Sequence[int]
    category: str | None = None
    group: str | None = None


def scopes(dataset: Dataset) -> Iterator[Scope]:
    index = {name: position for position, name in enumerate(dataset.categories)}
    yield Scope(dataset, range(len(index)))
    for group, names in dataset.groups.items():
        yield Scope(dataset, [index[name] for name in names], group=group)
    for name, position in index.items():
        yield Scope(dataset, [position], category=name)


class Selection:
    """A scope's questions, with the means and intervals that they give."""

    def __init__(self, lookup: Lookup, scope: Scope, unknown_wrong: bool) -> None:
        inside = np.isin(lookup.category_of, scope.members)
        self.questions = int(inside.sum())
        self.chosen = np.flatnonzero(inside[lookup.covered])
        """Indices into a run's arrays."""
        self._lookup = lookup
        self._covered = inside & lookup.covered
        self._scored = inside if unknown_wrong and self.chosen.size else self._covered

    def closeness(self, values: Floats) -> Estimate:
        """The mean over covered questions."""
        return self._covered_resampler.estimate(values[self.chosen])

    def accuracy(self, credit: Floats | Bools, *, macro: bool = False) -> Estimate:
        """The mean over scored questions, where any with an unknown word earns nothing."""
        earned = np.zeros(np.count_nonzero(self._scored))
        earned[self._lookup.covered[self._scored]] = credit[self.chosen]
        strata = self._lookup.category_of[self._scored] if macro else None
        return self._scored_resampler.estimate(earned, strata)

    @cached_property
    def _covered_resampler(self) -> Resampler:
        return Resampler(self._lookup.questions[self._covered])

    @cached_property
    def _scored_resampler(self) -> Resampler:
        same = np.count_nonzero(self._scored) == len(self.chosen)
        return self._covered_resampler if same else Resampler(self._lookup.questions[self._scored])


def credits(run: Run, ks: Sequence[int] = (1, 10)) -> dict[str, Floats]:
    """What each covered question earns, under each measure of accuracy."""
    at_k = {f"accuracy_at_{k}": run.scores.right_at(k).astype(np.float64) for k in ks}
    return {**at_k, "mrr": 1 / run.scores.rank}


def selections(evaluation: Evaluation) -> Iterator[tuple[Scope, Run, Selection]]:
    unknown_wrong = evaluation.plan.protocol.unknown_wrong
    for dataset in evaluation.plan.datasets:
        runs = evaluation.runs_on(dataset)
        lookups = {run.lookup.per_pair: run.lookup for run in runs}
        for scope in scopes(dataset):
            selected = {key: Selection(one, scope, unknown_wrong) for key, one in lookups.items()}
            yield from ((scope, run, selected[run.lookup.per_pair]) for run in runs)


def summarise(evaluation: Evaluation) -> list[ScoreRow]:
    with single_threaded_blas():
        return [summary_row(evaluation, *selected) for selected in selections(evaluation)]


def summary_row(evaluation: Evaluation, scope: Scope, run: Run, selection: Selection) -> ScoreRow:
    chosen, ks, scores = selection.chosen, evaluation.plan.ks, run.scores
    closeness, lookup = run.closeness, run.lookup
    composed = lookup.composed[lookup.covered_questions[chosen, int(lookup.per_pair) :]]
    row: ScoreRow = {"dataset": scope.dataset.name, "category": scope.category}
    if scope.group is not None:
        row["group"] = scope.group
    row |= {
        "method": run.method.name,
        "questions": selection.questions,
        "covered": len(chosen),
        "coverage": len(chosen) / selection.questions if selection.questions else None,
        "composed": int(composed.any(axis=1).sum()),
        "unanswerable": int(scores.unanswerable[chosen].sum()),
        "undefined": int((~closeness.defined[chosen]).sum()),
        "mean_similarity": mean_or_none(closeness.similarity[chosen]),
    }
    gain = np.full(len(scores.right), np.nan) if closeness.gain is None else closeness.gain
    wins = np.where(np.isnan(gain), np.nan, gain > WIN_MARGIN)
    row |= with_interval("mean_gain", selection.closeness(np.where(abs(gain) < 1e-12, 0, gain)), 2)
    row |= with_interval("win_rate", selection.closeness(wins))
    counts: Any = {f"correct_at_{k}": int(scores.right_at(k)[chosen].sum()) for k in ks}
    row |= counts
    for name, credit in credits(run, ks).items():
        row |= with_interval(name, selection.accuracy(credit))
        macro = selection.accuracy(credit, macro=True) if scope.category is None else Estimate()
        row |= with_interval(f"macro_{name}", macro)
    lead = Estimate()
    if baseline := evaluation.baseline_of(run):
        lead = selection.accuracy(scores.right.astype(np.float64) - baseline.scores.right)
    row |= with_interval("accuracy_gain", lead, 1)
    # A fitted reordering has learned to pass over the inputs, which says nothing of the vectors.
    input_wins = mean_or_none(scores.input_wins[chosen].astype(np.float64))
    row["input_win_rate"] = None if run.method.reorders else input_wins
    kinds = run.errors.kind[chosen]
    errors: Any = {f"errors_{kind}": int((kinds == n).sum()) for n, kind in enumerate(KINDS)}
    row |= errors
    row["case_variants"] = int(run.errors.case_variant[chosen].sum())
    if closeness.raw is not None:
        row["raw_similarity"], row["raw_error"] = map(mean_or_none, closeness.raw[chosen].T)
    return row


def with_interval(name: str, estimate: Estimate, largest: float | None = None) -> Any:
    """The keys of a rate, or of a difference that is at most `largest` either way."""
    least, most = (-largest, largest) if largest else (0, 1)
    low, high = (
        None if end is None else float(min(max(end, least), most))
        for end in (estimate.low, estimate.high)
    )
    tested = {f"{name}_p": estimate.p} if largest else {}
    return {name: estimate.value, f"{name}_low": low, f"{name}_high": high, **tested}

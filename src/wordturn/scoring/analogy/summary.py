"""From per-question results to the rows of a table: one for each scope and method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypedDict

import numpy as np

from wordturn.questions import Dataset
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.lookup import NO_PAIR, Lookup
from wordturn.scoring.analogy.mistakes import KINDS
from wordturn.scoring.analogy.verdicts import Run
from wordturn.search import single_threaded_blas
from wordturn.statistics import Estimate, Resampler
from wordturn.support.arrays import Floats, Ints, mean_or_none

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
    """A scope's questions. It gives means and intervals of values for its covered ones."""

    def __init__(self, lookup: Lookup, scope: Scope, unknown_wrong: bool) -> None:
        inside = np.isin(lookup.category_of, scope.members)
        covered = inside & lookup.covered
        self.questions = int(inside.sum())
        self.chosen = np.flatnonzero(inside[lookup.covered])
        """Indices into a run's arrays."""
        scored = inside if unknown_wrong and self.chosen.size else covered
        self._is_covered = covered[scored]
        self._categories = lookup.category_of[scored]
        self._over_covered = self._over_scored = Resampler(lookup.questions[covered])
        if not self._is_covered.all():
            self._over_scored = Resampler(lookup.questions[scored])

    def closeness(self, values: Floats) -> Estimate:
        """The mean over covered questions."""
        return self._over_covered.estimate(values)

    def accuracy(self, credit: Floats, *, macro: bool = False) -> Estimate:
        """The mean over scored questions, where any with an unknown word earns nothing."""
        earned = np.zeros(len(self._is_covered))
        earned[self._is_covered] = credit
        return self._over_scored.estimate(earned, self._categories if macro else None)

    def credits(self, run: Run, ks: Sequence[int] = (1, 10)) -> dict[str, Floats]:
        """What each covered question earns, under each measure of accuracy."""
        at_k = {f"accuracy_at_{k}": run.scores.right_at(k)[self.chosen].astype(float) for k in ks}
        return {**at_k, "mrr": 1 / run.scores.rank[self.chosen]}

    def lead(self, run: Run, other: Run) -> Estimate:
        """One run's top-1 minus another's, paired."""
        mine, theirs = (one.scores.right[self.chosen].astype(float) for one in (run, other))
        return self.accuracy(mine - theirs)


def selections(
    evaluation: Evaluation, wholes: bool = False
) -> Iterator[tuple[Scope, Run, Selection]]:
    unknown_wrong = evaluation.plan.protocol.unknown_wrong
    for dataset in evaluation.plan.datasets:
        runs = evaluation.runs_on(dataset)
        lookups = {run.lookup.per_pair: run.lookup for run in runs}
        for scope in islice(scopes(dataset), 1 if wholes else None):
            selected = {key: Selection(one, scope, unknown_wrong) for key, one in lookups.items()}
            yield from ((scope, run, selected[run.lookup.per_pair]) for run in runs)


def summarise(evaluation: Evaluation, wholes: bool = False) -> list[ScoreRow]:
    """With `wholes`, the groups and categories are left out, whose intervals take most time."""
    with single_threaded_blas():
        return [summary_row(evaluation, *selected) for selected in selections(evaluation, wholes)]


def summary_row(evaluation: Evaluation, scope: Scope, run: Run, selection: Selection) -> ScoreRow:
    row: ScoreRow = {"dataset": scope.dataset.name, "category": scope.category}
    if scope.group is not None:
        row["group"] = scope.group
    row["method"] = run.method.name
    row |= _counts(run, selection) | _closeness(run, selection)
    row |= _accuracy(run, selection, evaluation.plan.ks, macro=scope.category is None)
    baseline = evaluation.baseline_of(run)
    row |= with_interval(
        "accuracy_gain", selection.lead(run, baseline) if baseline else Estimate(), 1
    )
    row |= _errors(run, selection.chosen)
    if (raw := run.closeness.raw) is not None:
        row["raw_similarity"], row["raw_error"] = map(mean_or_none, raw[selection.chosen].T)
    return row


def _counts(run: Run, selection: Selection) -> ScoreRow:
    chosen = selection.chosen
    lookup = run.lookup
    pairs = lookup.covered_questions[chosen]
    is_composed = lookup.composed[pairs] & (pairs != NO_PAIR)
    return {
        "questions": selection.questions,
        "covered": len(chosen),
        "coverage": len(chosen) / selection.questions if selection.questions else None,
        "composed": int(is_composed.any(axis=1).sum()),
        "unanswerable": int(run.scores.unanswerable[chosen].sum()),
        "undefined": int((~run.closeness.defined[chosen]).sum()),
    }


def _closeness(run: Run, selection: Selection) -> ScoreRow:
    chosen = selection.chosen
    closeness = run.closeness
    gain = np.full(len(chosen), np.nan) if closeness.gain is None else closeness.gain[chosen]
    wins = np.where(np.isnan(gain), np.nan, gain > WIN_MARGIN)
    row: ScoreRow = {"mean_similarity": mean_or_none(closeness.similarity[chosen])}
    row |= with_interval("mean_gain", selection.closeness(np.where(abs(gain) < 1e-12, 0, gain)), 2)
    row |= with_interval("win_rate", selection.closeness(wins))
    return row


def _accuracy(run: Run, selection: Selection, ks: Sequence[int], macro: bool) -> Any:
    credits = selection.credits(run, ks)
    row = {f"correct_at_{k}": int(credits[f"accuracy_at_{k}"].sum()) for k in ks}
    for name, credit in credits.items():
        row |= with_interval(name, selection.accuracy(credit))
        by_category = selection.accuracy(credit, macro=True) if macro else Estimate()
        row |= with_interval(f"macro_{name}", by_category)
    return row


def _errors(run: Run, chosen: Ints) -> Any:
    # A reranker has learned to pass over the inputs, which says nothing of the vectors.
    input_wins = None
    if run.method.reranker is None:
        input_wins = mean_or_none(run.scores.input_wins[chosen].astype(float))
    kinds = run.errors.kind[chosen]
    return {
        "input_win_rate": input_wins,
        **{f"errors_{kind}": int((kinds == place).sum()) for place, kind in enumerate(KINDS)},
        "case_variants": int(run.errors.case_variant[chosen].sum()),
    }


def with_interval(name: str, estimate: Estimate, largest: float | None = None) -> Any:
    """The keys of a rate, or of a difference that is at most `largest` either way."""
    least, most = (-largest, largest) if largest else (0, 1)

    def clipped(end: float | None) -> float | None:
        return None if end is None else float(min(max(end, least), most))

    keys = {
        name: estimate.value,
        f"{name}_low": clipped(estimate.low),
        f"{name}_high": clipped(estimate.high),
    }
    if largest:
        keys[f"{name}_p"] = estimate.p
    return keys

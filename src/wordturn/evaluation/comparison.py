"""Several sets of vectors on the questions, and by default the candidates, that all share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordturn.casing import KEYS, Case
from wordturn.errors import CoverageError
from wordturn.evaluation import summary
from wordturn.evaluation.analogies import Evaluation, Plan, evaluate_found, signature
from wordturn.evaluation.lookup import Lookup, Sheet, look_up, require_coverage
from wordturn.evaluation.statistics import Estimate
from wordturn.evaluation.summary import Row
from wordturn.search import single_threaded_blas
from wordturn.vectors import Vectors, head, subset


@dataclass(frozen=True)
class Compared:
    evaluations: Sequence[Evaluation]
    own_lookups: Sequence[Sequence[Lookup]]
    """What each set of vectors would cover alone, by dataset."""
    own_sizes: Sequence[int]
    common_candidates: bool

    @property
    def signature(self) -> str:
        candidates = "common" if self.common_candidates else "own"
        return signature(self.evaluations, self.evaluations[0].plan, candidates=candidates)


def compare(systems: Sequence[Vectors], plan: Plan, common_candidates: bool) -> Compared:
    protocol = plan.protocol
    systems = [head(vectors, protocol.limit) for vectors in systems]
    own = [[look_up(vectors, data, protocol) for data in plan.datasets] for vectors in systems]
    for vectors, lookups in zip(systems, own, strict=True):
        for lookup in lookups:
            require_coverage(vectors, lookup, protocol)
    sizes, found = [len(vectors) for vectors in systems], own
    if common_candidates:
        systems = _common_words(systems, protocol.case)
        found = [
            [look_up(vectors, data, protocol) for data in plan.datasets] for vectors in systems
        ]
    shared = zip(*(_common_pairs(lookups) for lookups in zip(*found, strict=True)), strict=True)
    evaluations = [
        evaluate_found(vectors, lookups, plan)
        for vectors, lookups in zip(systems, shared, strict=True)
    ]
    return Compared(evaluations, own, sizes, common_candidates)


def summarise(compared: Compared) -> list[Row]:
    """Each system's rows, with its own coverage and its paired differences from the first."""
    rows = []
    first = compared.evaluations[0]
    with single_threaded_blas():
        for evaluation, own in zip(compared.evaluations, compared.own_lookups, strict=True):
            rivals = {
                id(run): rival for run, rival in zip(evaluation.runs, first.runs, strict=True)
            }
            own_lookup = {id(lookup.dataset): lookup for lookup in own}
            for scope, run, selection in summary.selections(evaluation):
                alone = _covered_alone(run.sheet, own_lookup[id(scope.dataset)], scope)
                row = {"vectors": evaluation.name, "own_covered": alone}
                row |= summary.summary_row(evaluation, scope, run, selection)
                theirs = summary.credits(rivals[id(run)])
                for name, credit in summary.credits(run).items():
                    lead = Estimate()
                    if evaluation is not first:
                        lead = selection.accuracy(credit - theirs[name])
                    row |= summary.as_difference(f"{name}_difference", lead)
                rows.append(row)
    return rows


def _covered_alone(sheet: Sheet, own: Lookup, scope: summary.Scope) -> int:
    known = np.append(own.known, True)  # NO_PAIR is −1, and needs no word.
    return int((known[sheet.pairs].all(axis=1) & np.isin(sheet.category_of, scope.members)).sum())


def _common_words(systems: Sequence[Vectors], case: Case) -> list[Vectors]:
    keys = [list(map(KEYS[case], vectors.words)) for vectors in systems]
    common = set(keys[0]).intersection(*keys[1:])
    return [
        subset(vectors, np.flatnonzero([key in common for key in own]))
        for vectors, own in zip(systems, keys, strict=True)
    ]


def _common_pairs(lookups: Sequence[Lookup]) -> list[Lookup]:
    known = np.all([lookup.known for lookup in lookups], axis=0)
    shared = [replace(lookup, known=known) for lookup in lookups]
    if not shared[0].covered.any():
        raise CoverageError(
            f"No question of {lookups[0].dataset.name} is covered by all of the vectors, so they "
            "cannot be compared on it. Evaluate each alone, or choose another dataset."
        )
    return shared

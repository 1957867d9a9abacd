"""Each set of vectors' rows on the shared questions, and the tests between every two."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from wordturn.protocol import Protocol
from wordturn.scoring.analogy import summary
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.summary import ScoreRow
from wordturn.scoring.pairwise import Contest, PairRow, pair_row
from wordturn.scoring.suite import TOP_1, Measured, kind_of
from wordturn.statistics import Estimate


def analogy_rows(
    evaluations: Sequence[Evaluation], own_lookups: Sequence[Sequence[Lookup]]
) -> Iterator[ScoreRow]:
    """`evaluate`'s rows, with each one's own coverage and its paired differences from the first."""
    first = evaluations[0]
    rivals = {(one.lookup.dataset.name, one.method.name): one for one in first.runs}
    for evaluation, own in zip(evaluations, own_lookups, strict=True):
        known = {lookup.dataset.name: lookup.known for lookup in own}
        for scope, one, selection in summary.selections(evaluation):
            alone = one.lookup.all_of(known[scope.dataset.name])
            count = int((alone & np.isin(one.lookup.category_of, scope.members)).sum())
            row: ScoreRow = {"vectors": evaluation.name, "own_covered": count}
            row |= summary.summary_row(evaluation, scope, one, selection)
            theirs = selection.credits(rivals[scope.dataset.name, one.method.name])
            for name, credit in selection.credits(one).items():
                lead = Estimate()
                if evaluation.name != first.name:
                    lead = selection.accuracy(credit - theirs[name])
                row |= summary.with_interval(f"{name}_difference", lead, 1)
            yield row


def analogy_pairs(evaluations: Sequence[Evaluation]) -> Iterator[PairRow]:
    """Top-1 of every two sets of vectors, on each whole dataset and each group."""
    runs = {
        (evaluation.name, one.lookup.dataset.name, one.method.name): one
        for evaluation in evaluations
        for one in evaluation.runs
    }
    for scope, one, selection in summary.selections(evaluations[0]):
        if scope.category is not None:
            continue
        dataset, method = scope.dataset.name, one.method.name
        contest = Contest(dataset, scope.group, method, TOP_1)
        for other, name in combinations([evaluation.name for evaluation in evaluations], 2):
            lead = selection.lead(runs[name, dataset, method], runs[other, dataset, method])
            yield pair_row(contest, name, other, len(selection.chosen), lead)


def by_dataset(measured: Sequence[Sequence[Measured]]) -> list[Sequence[Measured]]:
    """The rivals on each dataset once, since its methods all cover the same."""
    return list({rivals[0].data.name: rivals for rivals in measured}.values())


def on_shared(rivals: Sequence[Measured]) -> list[Any]:
    covered = np.all([one.covered for one in rivals], axis=0)
    return [replace(one, covered=covered) for one in rivals]


def measured_rows(rivals: Sequence[Measured], protocol: Protocol) -> Iterator[Any]:
    """The rows of `choose` or `similarity` on what all cover, with keys that say what a row is."""
    shared = on_shared(rivals)
    for one, alone in zip(shared, rivals, strict=True):
        scope = {"category": None, "method": one.method, "own_covered": int(alone.covered.sum())}
        yield {**kind_of(one).row(one, shared[0], protocol), **scope}


def measured_pairs(rivals: Sequence[Measured], protocol: Protocol) -> Iterator[PairRow]:
    first, kind = rivals[0], kind_of(rivals[0])
    contest = Contest(first.data.name, None, first.method, kind.measure)
    for other, one in combinations(on_shared(rivals), 2):
        lead = kind.lead(one, other, protocol)
        yield pair_row(contest, one.vectors, other.vectors, int(one.covered.sum()), lead)

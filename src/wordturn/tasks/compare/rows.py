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
from wordturn.scoring.similarity.cosines import Cosines
from wordturn.scoring.similarity.scores import score_row
from wordturn.statistics import Estimate
from wordturn.tasks.compare.standings import ACCURACY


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
        contest = Contest(dataset, scope.group, method, ACCURACY)
        for other, name in combinations([evaluation.name for evaluation in evaluations], 2):
            lead = selection.lead(runs[name, dataset, method], runs[other, dataset, method])
            yield pair_row(contest, name, other, len(selection.chosen), lead)


def on_shared_pairs(rivals: Sequence[Cosines]) -> list[Cosines]:
    covered = np.all([one.covered for one in rivals], axis=0)
    return [replace(one, covered=covered) for one in rivals]


def similarity_rows(rivals: Sequence[Cosines], protocol: Protocol) -> Iterator[Any]:
    """`similarity`'s rows on the pairs that all cover, with the keys that say what a row is."""
    shared = on_shared_pairs(rivals)
    for one, alone in zip(shared, rivals, strict=True):
        scope = {"category": None, "method": None, "own_covered": int(alone.covered.sum())}
        yield {**score_row(one, shared[0], protocol), **scope}

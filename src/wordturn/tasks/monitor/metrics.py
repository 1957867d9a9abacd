"""A monitor's metrics: their names, which a trainer needs in advance, and one step's values."""

from collections.abc import Iterator

import numpy as np

from wordturn.report.metrics import prefixes, short
from wordturn.report.table import Row
from wordturn.scoring.analogy.plan import Plan
from wordturn.scoring.analogy.summary import Selection, scopes
from wordturn.scoring.analogy.verdicts import Run
from wordturn.scoring.scoreboard import TOP_1, Contest, ItemScores
from wordturn.scoring.similarity import CORRELATIONS
from wordturn.scoring.suite import Scored, Suite
from wordturn.search import single_threaded_blas
from wordturn.support.arrays import mean_or_none

COVERAGE = "coverage"


def metric_names(suite: Suite) -> dict[str, Contest]:
    """Every metric, with the score that it names. A dataset's leading score comes first."""
    measures = {
        TOP_1: [*(f"accuracy_at_{k}" for k in suite.plan.ks), "mrr", "mean_similarity"],
        "accuracy": ["accuracy"],
        "spearman": list(CORRELATIONS),
    }
    contests = suite.contests
    return {
        prefix + short(measure): contest._replace(measure=measure)
        for contest, prefix in zip(contests, prefixes([c._asdict() for c in contests]), strict=True)
        for measure in (*measures[contest.measure], COVERAGE)
    }


def rows_of(scored: Scored) -> list[Row]:
    """The rows of whole datasets and their groups, with only the keys that are metrics."""
    plan = scored.evaluation.plan
    with single_threaded_blas():
        rows = [row for run in scored.evaluation.runs for row in _analogy_rows(run, plan)]
        return rows + [one.row(plan.protocol) for one in scored.measured]


def items_of(scored: Scored, contest: Contest) -> ItemScores:
    """`Scored.item_scores` for any metric. For coverage, an item earns 1 by being covered."""
    if contest.measure != COVERAGE:
        return scored.item_scores(contest)
    items = scored.item_scores(contest._replace(measure=TOP_1 if contest.method else "spearman"))
    everything = np.ones_like(items.covered)
    return ItemScores(items.covered.astype(np.float64), items.covered, everything, items.clusters)


def _analogy_rows(run: Run, plan: Plan) -> Iterator[Row]:
    # `summarise` would take longer than a small model's search, for figures that no metric reads.
    for scope in scopes(run.lookup.dataset):
        if scope.category is not None:
            continue
        selection = Selection(run.lookup, scope, plan.protocol.unknown_wrong)
        row = {"dataset": scope.dataset.name, "method": run.method.name, "group": scope.group}
        for name, credit in selection.credits(run, plan.ks).items():
            row |= selection.accuracy(credit).clipped(0, 1).as_keys(name)
        covered = len(selection.chosen)
        yield row | {
            "mean_similarity": mean_or_none(run.closeness.similarity[selection.chosen]),
            COVERAGE: covered / selection.questions if selection.questions else None,
        }

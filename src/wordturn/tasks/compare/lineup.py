"""The scored vectors of one comparison, and the scoreboard and rows that follow from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from wordturn.report.analogy.pictures import PairSample
from wordturn.scoring.analogy import summary
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.plan import Plan
from wordturn.scoring.scoreboard import (
    TOP_1,
    Contest,
    ItemScores,
    Scoreboard,
    difference_keys,
    on_items_of_first,
    rank_every_two,
)
from wordturn.scoring.suite import Measured, Scored
from wordturn.search import single_threaded_blas

_ANALOGY_DIFFERENCES = (TOP_1, "accuracy_at_10", "mrr")


class Rival(NamedTuple):
    scored: Scored
    words: int
    """The size of its vocabulary as it was loaded."""
    own_lookups: Sequence[Lookup]
    own_measured: Sequence[Measured]
    """These two say what it covers alone."""


@dataclass(frozen=True)
class Lineup:
    rivals: Sequence[Rival]
    contests: Sequence[Contest]
    samples: Sequence[Sequence[PairSample]]
    """What a page draws of each rival."""
    shared: bool
    """Whether each was scored only on what all cover. If not, each was scored as it is alone."""
    common_words: int | None = None
    """How many words all have, if only those could be answers."""

    @property
    def scored(self) -> list[Scored]:
        return [rival.scored for rival in self.rivals]

    @property
    def first(self) -> Scored:
        return self.rivals[0].scored

    @property
    def plan(self) -> Plan:
        return self.first.evaluation.plan

    def items(self, contest: Contest) -> dict[str, ItemScores]:
        """Each rival on the first one's items, which are everyone's if they are `shared`."""
        return on_items_of_first({one.name: one.item_scores(contest) for one in self.scored})

    @cached_property
    def board(self) -> Scoreboard[str]:
        return rank_every_two({contest: self.items(contest) for contest in self.contests})

    @cached_property
    def analogy_rows(self) -> list[Any]:
        """`evaluate`'s rows, with each rival's own coverage and its differences from the first."""
        with single_threaded_blas():
            return [row for rival in self.rivals for row in self._analogy_rows(rival)]

    @cached_property
    def measured_rows(self) -> list[Any]:
        """The same for the rows of `choose` and `similarity`, by dataset and then by rival."""
        with single_threaded_blas():
            return [
                self._measured_row(rival, place)
                for place in range(len(self.first.measured))
                for rival in self.rivals
            ]

    def own_coverage(self, contest: Contest) -> dict[str, tuple[int, int]]:
        """How many of a whole dataset's items each rival covers alone, and how many there are."""
        return {
            row["vectors"]: (row["own_covered"], row["questions" if contest.method else "pairs"])
            for row in [*self.analogy_rows, *self.measured_rows]
            if (row["dataset"], row.get("group"), row["method"]) == contest[:3]
            and row["category"] is None
        }

    def _analogy_rows(self, rival: Rival) -> Iterator[dict[str, Any]]:
        name, evaluation = rival.scored.name, rival.scored.evaluation
        known = {lookup.dataset.name: lookup.known for lookup in rival.own_lookups}
        items_of = cache(self.items)
        for scope, run, selection in summary.selections(evaluation):
            inside = np.isin(run.lookup.category_of, scope.members)
            covered_alone = inside & run.lookup.all_of(known[scope.dataset.name])
            row = {"vectors": name, "own_covered": int(covered_alone.sum())}
            row |= summary.summary_row(evaluation, scope, run, selection)
            for measure in _ANALOGY_DIFFERENCES:
                whole = items_of(Contest(scope.dataset.name, None, run.method.name, measure))
                part = {key: items.among(inside) for key, items in whole.items()}
                row |= difference_keys(measure, part, name)
            yield row

    def _measured_row(self, rival: Rival, place: int) -> dict[str, Any]:
        name, one = rival.scored.name, rival.scored.measured[place]
        row = {"vectors": name, **one.row(self.plan.protocol)}
        if one.method is None:
            shared = one.covered & self.first.measured[place].covered
            row["shared"] = None if name == self.first.name else int(shared.sum())
        for measure in one.measures:
            items = self.items(Contest(one.data.name, None, one.method, measure))
            row |= difference_keys(measure, items, name)
        own_covered = int(rival.own_measured[place].covered.sum())
        return row | {"category": None, "method": one.method, "own_covered": own_covered}

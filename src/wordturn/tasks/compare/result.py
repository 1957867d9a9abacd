"""The result of `compare`."""

from collections.abc import Collection, Sequence
from copy import copy
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, cast

from wordturn.errors import ArgumentError, warn
from wordturn.methods.names import MethodsLike
from wordturn.report.analogy.results import MissingWord, Results, only_methods
from wordturn.report.base import Report
from wordturn.report.table import Layout, Row, Table, details_add
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.summary import ScoreRow
from wordturn.scoring.choices import Picks
from wordturn.scoring.pairwise import PairRow, corrected, tests_made
from wordturn.scoring.suite import Measured, kind_of
from wordturn.search import single_threaded_blas
from wordturn.signature import describe_data
from wordturn.tasks.compare import chart, gate, rows, standings, tables
from wordturn.tasks.compare.changes import Changes, of_analogies, of_choices
from wordturn.tasks.compare.leading_table import leading_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Comparison(Results):
    """What `compare` returns: `Results`, with the table for a paper and the tests behind it."""

    _shown: "Comparison | None" = None
    """The results whose tables a page shows, if it has more methods than they do."""
    _shows_changes = False

    def __init__(
        self,
        evaluations: Sequence[Evaluation],
        own: Sequence[Sequence[Lookup]],
        measured: Sequence[Sequence[Measured]],
        sizes: Sequence[int],
        common: int | None,
    ) -> None:
        """`measured` is by dataset and method. `common` counts the words that could be answers."""
        signed = {"candidates": "own" if common is None else "common"}
        for kind, group in groupby(rows.by_dataset(measured), lambda rivals: kind_of(rivals[0])):
            sets = list(group)
            # These vectors can have other rows than those that answered the analogies.
            scored = describe_data("vectors", [one.identity for one in sets[0]])
            signed[kind.name] = f"{kind.describe(rivals[0].data for rivals in sets)}@{scored}"
        super().__init__(evaluations, own, **signed)
        self._inputs = [*self._inputs, *(file for rivals in measured for file in rivals[0].files)]
        self._measured, self._sizes, self._common = measured, sizes, common

    @cached_property
    def summary(self) -> Report[Row]:
        """The leading table alone, to print or `save`. It has a row for each set of vectors."""
        lines = standings.summary_rows(self._standings)
        return Report(self.signature, self._inputs, lines, Layout((), [self._leading_table()]))

    @cached_property
    def pairwise(self) -> list[PairRow]:
        """The test between every two sets of vectors in each column of `summary`."""
        protocol = self._evaluations[0].plan.protocol
        with single_threaded_blas():
            pairs = list(rows.analogy_pairs(self._evaluations))
            for rivals in self._measured:
                pairs += rows.measured_pairs(rivals, protocol)
        return corrected(pairs)

    @cached_property
    def changes(self) -> Changes:
        """The questions that later vectors broke and fixed, with the first's answer and theirs.

        Printed, it gives the counts and the worst three word pairs. Its `pairs` lists them all.
        """
        if not (found := of_analogies(self._evaluations) | of_choices(self._choices)):
            raise ArgumentError("Similarity sets have no questions to break. Add analogies.")
        notes = list(gate.lost_coverage(self._standings))
        return Changes(self.signature, self._inputs, self._evaluations[0].name, found, notes)

    @cached_property
    def regressions(self) -> list[str]:
        """A sentence for each dataset on which later vectors are worse than the first.

        Only a loss that is more than chance counts. One that cannot be tested gives a warning.
        """
        for doubt in gate.blind_spots(self._standings):
            warn(doubt)
        return list(gate.regressions(self._standings))

    @property
    def missing_words(self) -> list[MissingWord]:
        """The words that the vectors lack, and how many questions or rated pairs each is in."""
        return super().missing_words + [
            MissingWord(vectors=one.vectors, dataset=one.data.name, word=word, questions=count)
            for rivals in rows.by_dataset(self._measured)
            for one in rivals
            for word, count in one.missing.items()
        ]

    def accuracy(
        self,
        k: int = 1,
        *,
        method: str | None = None,
        dataset: str | None = None,
        vectors: str | None = None,
    ) -> float:
        """As for `Results`. Of multiple choice there is only top-1."""
        names = {"method": method, "dataset": dataset, "vectors": vectors}
        if k == 1 and (dataset or not self._evaluations[0].runs):
            for row in self._measured_rows:
                if "accuracy" in row and all(names[key] in (None, row[key]) for key in names):
                    return float(row["accuracy"])
        return super().accuracy(k, **names)

    @property
    def _choices(self) -> list[list[Picks]]:
        return [rows.on_shared(own) for own in self._measured if isinstance(own[0], Picks)]

    def _figure(self) -> "Figure":
        return chart.draw(self._standings, [one.dimensions for one in self._evaluations])

    def _narrowed(self, methods: Collection[str]) -> "Comparison":
        fewer = [one.only(methods) for one in self._evaluations]
        return Comparison(fewer, self._own_lookups, self._measured, self._sizes, self._common)

    @cached_property
    def _summary(self) -> list[ScoreRow]:
        with single_threaded_blas():
            return list(rows.analogy_rows(self._evaluations, self._own_lookups))

    @cached_property
    def _measured_rows(self) -> list[Any]:
        protocol = self._evaluations[0].plan.protocol
        with single_threaded_blas():
            return [row for own in self._measured for row in rows.measured_rows(own, protocol)]

    @cached_property
    def _standings(self) -> list[list[standings.Standing]]:
        return standings.standings([*self._summary, *self._measured_rows], self.pairwise)

    def _leading_table(self) -> Table:
        plan, tests = self._evaluations[0].plan, tests_made(self.pairwise)
        return leading_table(self._standings, plan, tests, self._common)

    def _notes(self) -> list[str]:
        caveats = tables.caveats(
            self._evaluations, self._summary, self._own_lookups, self._measured
        )
        return [standings.conclusion(self._standings), *caveats]

    def _rows(self) -> list[ScoreRow]:
        # All kinds of row get every key, so that they make one CSV file or data frame.
        mixed: list[Any] = [*super()._rows(), *self._measured_rows]
        blank: Any = dict.fromkeys(key for row in mixed for key in row)
        return [blank | row for row in mixed]

    def _brief(self) -> Layout:
        more = details_add("intervals, categories and every test")
        return self._with_changes(Layout((), [self._leading_table()], self._notes()), more)

    def _layout(self) -> Layout:
        if self._shown is not None:
            return self._shown._layout()
        first = self._evaluations[0]
        details = [
            *tables.analogy_tables(first, self._summary, self.pairwise),
            *tables.measured_tables(self._measured_rows, self.pairwise),
        ]
        facts = tables.facts(self._evaluations, self._sizes, self._common, self._measured)
        layout = Layout(facts, [self._leading_table(), *details], self._notes())
        return self._with_changes(layout, tables.INTERVALS)

    def _with_changes(self, layout: Layout, last_note: str) -> Layout:
        more = self.changes._brief() if self._shows_changes else Layout(())
        notes = [*layout.notes, *more.notes, last_note]
        return Layout(layout.facts, [*layout.tables, *more.tables], notes)

    def _extra(self) -> dict[str, Any]:
        return super()._extra() | {"summary": self.summary.rows, "pairwise": self.pairwise}


def with_page(
    results: Comparison, methods: MethodsLike, changes: bool = False
) -> tuple[Comparison, Comparison]:
    """The results of these methods alone, and a page that adds the others to its charts.

    More methods would mean more tests, and so other marks in the page's leading table.
    `changes` adds the counts and worst pairs of `Comparison.changes` to both.
    """
    shown, page = cast(Comparison, only_methods(results, methods)), copy(results)
    page._shown, shown._shows_changes = shown, changes
    return shown, page

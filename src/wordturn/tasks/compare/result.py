"""The result of `compare`."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wordturn.errors import ArgumentError, keeps_warnings
from wordturn.report.analogy.results import MissingWord, Results
from wordturn.report.base import Report
from wordturn.report.metrics import with_same_keys
from wordturn.report.table import Layout, Row
from wordturn.scoring.analogy.summary import ScoreRow
from wordturn.scoring.scoreboard import PairedTestRow, paired_test_rows
from wordturn.scoring.suite import by_dataset, describe_measured
from wordturn.scoring.systems import identical_groups
from wordturn.signature import describe_data
from wordturn.tasks.compare import chart, gate, tables
from wordturn.tasks.compare.changes import Changes
from wordturn.tasks.compare.leading_table import leading_table, summary_rows
from wordturn.tasks.compare.lineup import Lineup

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Comparison(Results):
    """What `compare` returns: `Results`, with the table for a paper and the tests behind it.

    `regressions` and `changes` score each set of vectors from its own vocabulary. Where the
    vocabularies differ that takes a second search, so the comparison keeps the vectors until one
    of the two is asked for, or it is pickled.
    """

    def __init__(
        self,
        lineup: Lineup,
        refusal: ArgumentError | None,
        score_alone: Callable[[], Lineup] | None = None,
    ) -> None:
        """`refusal` says why no gate can judge these vectors.

        `score_alone` gives the lineup that a gate goes by, if that is not `lineup` itself.
        """
        evaluations = [one.evaluation for one in lineup.scored]
        own_lookups = [rival.own_lookups for rival in lineup.rivals]
        super().__init__(evaluations, own_lookups, lineup.samples, **_signed(lineup))
        self._inputs = [file for one in lineup.scored for file in one.files]
        self._lineup = lineup
        self._refusal = refusal
        self._alone: Lineup | Callable[[], Lineup] = score_alone or lineup

    @cached_property
    @keeps_warnings
    def summary(self) -> Report[Row]:
        """The leading table alone, to print or `save`. It has a row for each set of vectors."""
        layout = Layout((), [leading_table(self._lineup)], tables.identical(self._lineup))
        return Report(self.signature, self._inputs, summary_rows(self._lineup), layout)

    @cached_property
    def pairwise(self) -> list[PairedTestRow]:
        """The test between every two sets of vectors in each column of `summary`."""
        return list(paired_test_rows(self._lineup.board))

    @cached_property
    @keeps_warnings
    def changes(self) -> Changes:
        """The questions that later vectors broke and fixed, with the first's answer and theirs.

        Each answers from its own vocabulary, and a question with a word that it lost is broken.
        Printed, it gives the counts and the worst three word pairs. Its `pairs` lists them all.
        """
        if not any(contest.method for contest in self._lineup.contests):
            raise ArgumentError("Similarity sets have no questions to break. Add analogies.")
        alone = self._scored_alone()
        return Changes(Comparison(alone, None).signature, self._inputs, alone.scored)

    @cached_property
    def regressions(self) -> list[str]:
        """A sentence for each dataset on which later vectors are worse than the first.

        Each answers from its own vocabulary, on the questions that the first covers, and a
        question with a word that it lost is wrong. Only a loss that is more than chance counts.

        Raises
        ------
        CoverageError
            If no loss is found, but a dataset has too few questions to judge by.
        """
        if self._refusal:
            raise self._refusal
        return gate.regressions(self._scored_alone().board)

    @property
    def missing_words(self) -> list[MissingWord]:
        """The words that the vectors lack, and how many questions or rated pairs each is in."""
        return super().missing_words + [
            MissingWord(vectors=one.vectors, dataset=one.data.name, word=word, questions=count)
            for rivals in by_dataset(rival.own_measured for rival in self._lineup.rivals)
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
        if k == 1 and (dataset or not self._lineup.plan.datasets):
            for row in self._lineup.measured_rows:
                if "accuracy" in row and all(names[key] in (None, row[key]) for key in names):
                    return float(row["accuracy"])
        return super().accuracy(k, **names)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_alone": self._scored_alone()}

    def _scored_alone(self) -> Lineup:
        if not isinstance(self._alone, Lineup):
            self._alone = self._alone()
        return self._alone

    def _figure(self) -> "Figure":
        return chart.draw(self._lineup.board, [one.dimensions for one in self._evaluations])

    @cached_property
    def _summary(self) -> list[ScoreRow]:
        return self._lineup.analogy_rows

    def _rows(self) -> list[Any]:
        return with_same_keys([*super()._rows(), *self._lineup.measured_rows])

    def _brief(self) -> Layout:
        return tables.first_screen(self._lineup)

    def _layout(self) -> Layout:
        return tables.layout(self._lineup)

    def _extra(self) -> dict[str, Any]:
        return super()._extra() | {
            "summary": self.summary.rows,
            "pairwise": self.pairwise,
            "identical": identical_groups(self._lineup.scored),
        }


def _signed(lineup: Lineup) -> dict[str, str]:
    """What a comparison adds to the signature of its analogies."""
    parts = {"candidates": "own" if lineup.common_words is None else "common"}
    if not (lineup.shared or lineup.plan.protocol.unknown_wrong):
        parts["questions"] = "first"
    datasets = by_dataset(one.measured for one in lineup.scored)
    for kind, data in describe_measured(lineup.first.measured).items():
        # These vectors can have other rows than those that answered the analogies.
        rivals = next(rivals for rivals in datasets if rivals[0].kind == kind)
        parts[kind] = f"{data}@{describe_data('vectors', [one.identity for one in rivals])}"
    return parts

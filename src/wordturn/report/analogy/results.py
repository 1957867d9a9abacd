"""The result of scoring analogies."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

import numpy as np

from wordturn.errors import ArgumentError, keeps_warnings, warn
from wordturn.limits import check_count
from wordturn.methods.names import label_of
from wordturn.report import figures
from wordturn.report.analogy import html, outcomes, tables
from wordturn.report.analogy.listing import QuestionListing, QuestionRow
from wordturn.report.analogy.pictures import PairSample
from wordturn.report.base import Report
from wordturn.report.table import Layout
from wordturn.scoring.analogy import summary
from wordturn.scoring.analogy.evaluation import Evaluation, signature
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.summary import ScoreRow
from wordturn.support.files import PathLike, check_destination

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Option = TypeVar("Option")


class MissingWord(TypedDict):
    vectors: str
    dataset: str
    word: str
    questions: int


class Results(Report[ScoreRow]):
    """Scores by dataset, category and method, and every question behind them.

    `evaluate`, `compare` and `layers` return one. It is a `Report`, with the additions below.
    """

    def __init__(
        self,
        evaluations: Sequence[Evaluation],
        own: Sequence[Sequence[Lookup]],
        samples: Sequence[Sequence[PairSample]] = (),
        **signed: str,
    ) -> None:
        """For each set of vectors, `own` is what it covers alone, and `samples` what is drawn."""
        files = [file for evaluation in evaluations for file in evaluation.files]
        super().__init__(signature(evaluations, **signed), files)
        self._evaluations = evaluations
        self._own_lookups = own
        self._samples = samples

    @property
    def groups(self) -> list[ScoreRow]:
        """Rows for groups of categories, such as Google's `semantic` and `syntactic`."""
        return [row for row in self._summary if "group" in row]

    @property
    def missing_words(self) -> list[MissingWord]:
        """The words that the vectors lack, and how many questions each is in."""
        return [
            MissingWord(vectors=one.name, dataset=lookup.dataset.name, word=word, questions=count)
            for one, lookups in zip(self._evaluations, self._own_lookups, strict=True)
            for lookup in lookups
            for word, count in lookup.missing_words().items()
        ]

    @cached_property
    @keeps_warnings
    def questions(self) -> Report[QuestionRow]:
        """A row for each method and question: prediction, top words, rank, similarity."""
        return self._questions(errors_only=False)

    @cached_property
    @keeps_warnings
    def errors(self) -> Report[QuestionRow]:
        """The rows of `questions` that were covered and answered wrongly."""
        return self._questions(errors_only=True)

    def accuracy(
        self,
        k: int = 1,
        *,
        method: str | None = None,
        dataset: str | None = None,
        vectors: str | None = None,
    ) -> float:
        """The share of questions answered within the best `k` words.

        Parameters
        ----------
        k : int
            Any k, since ranks are exact.
        method, dataset, vectors : str, optional
            Choose among several results. Each defaults to the first, with a warning if there are
            several datasets.

        Returns
        -------
        float
            From 0 to 1.
        """
        check_count("k", k)
        evaluation = _choose("vectors", vectors, {e.name: e for e in self._evaluations})
        chosen = self._dataset_and_method(dataset, method)
        one = next(r for r in evaluation.runs if (r.lookup.dataset.name, r.method.name) == chosen)
        asked = one.lookup.questions if evaluation.plan.protocol.unknown_wrong else one.scores.right
        return int(np.count_nonzero(one.scores.right_at(k))) / len(asked)

    def plot(self, path: PathLike | None = None) -> "Figure":
        """Draw the main chart of the report.

        For `evaluate` that is each method's top-1 and kinds of error, and for `layers` top-1 by
        layer. For `compare` it is `summary`, as lines if three names or more differ only in a
        number, as ``epoch1``, ``epoch2`` and ``epoch10`` do.

        Parameters
        ----------
        path : path, optional
            Also write the figure as `.png`, `.svg` or `.pdf`.

        Returns
        -------
        matplotlib.figure.Figure
        """
        figure = self._figure()
        figures.add_warnings(figure, self.warnings)
        if path is not None:
            check_destination(path, self._inputs)
            figures.save(figure, path)
        return figure

    def to_html(self) -> str:
        """One self-contained page, with charts and a searchable table of the questions."""
        return html.build(
            self,
            self._evaluations,
            self._summary,
            self._layout(),
            self.missing_words,
            self._samples,
        )

    def _dataset_and_method(self, dataset: str | None, method: str | None) -> tuple[str, str]:
        plan = self._evaluations[0].plan
        data = _choose("dataset", dataset, {one.name: one.name for one in plan.datasets})
        if dataset is None and len(plan.datasets) > 1:
            warn(
                f"These results are for {len(plan.datasets)} datasets, and accuracy() took the "
                f"first. Name one, as in accuracy(dataset={data!r})."
            )
        labels = {one.name: one.name for one in plan.methods}
        return data, _choose("method", method and label_of(method, labels), labels)

    def _questions(self, errors_only: bool) -> Report[QuestionRow]:
        return QuestionListing(self.signature, self._inputs, self._evaluations, errors_only)

    def _figure(self) -> "Figure":
        return outcomes.draw(self._evaluations[0], tables.whole_rows(self._summary))

    @cached_property
    def _summary(self) -> list[ScoreRow]:
        return summary.summarise(self._evaluations[0])

    def _rows(self) -> list[ScoreRow]:
        return [row for row in self._summary if "group" not in row]

    def _scored_rows(self) -> list[ScoreRow]:
        return [*self.rows, *self.groups]

    def _layout(self) -> Layout:
        return tables.evaluation_layout(self._evaluations[0], self._summary)

    def _brief(self) -> Layout:
        first = self._evaluations[0]
        return tables.first_screen(first, summary.summarise(first, wholes=True))

    def _extra(self) -> dict[str, Any]:
        return {"groups": self.groups, "missing_words": self.missing_words}


@keeps_warnings
def _choose(kind: str, name: str | None, options: dict[str, Option]) -> Option:
    if not options:
        raise ArgumentError("These results have no analogies. Read the correlations from `rows`.")
    if name is not None and name not in options:
        raise ArgumentError(
            f"These results have no {kind} {name!r}; they have {', '.join(options)}."
        )
    return next(iter(options.values())) if name is None else options[name]

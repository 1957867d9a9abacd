"""The results of `evaluate` and `compare`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from wordturn.errors import ArgumentError
from wordturn.evaluation import comparison, summary
from wordturn.evaluation.analogies import Evaluation, Run
from wordturn.evaluation.comparison import Compared
from wordturn.evaluation.listing import question_rows
from wordturn.evaluation.summary import Row
from wordturn.limits import check_count
from wordturn.report import analogy_tables, page
from wordturn.report.base import Content, Layout, Report, write_lines
from wordturn.report.table import ABSENT, Column, Table, decimal, label
from wordturn.report.templating import render
from wordturn.support.files import PathLike

_PREVIEW = 20


class Results(Report):
    """Scores by dataset, category and method, and every question behind them."""

    def __init__(self, outcome: Evaluation | Compared) -> None:
        self._compared = outcome if isinstance(outcome, Compared) else None
        self._evaluations = outcome.evaluations if isinstance(outcome, Compared) else [outcome]
        super().__init__(
            Content(
                outcome.signature,
                lambda: [row for row in self._summary if "group" not in row],
                self._layout,
                lambda: {"groups": self.groups, "missing_words": self.missing_words},
                [file for evaluation in self._evaluations for file in evaluation.files],
            )
        )

    @property
    def groups(self) -> list[dict[str, Any]]:
        """Rows for groups of categories, such as Google's `semantic` and `syntactic`."""
        return [row for row in self._summary if "group" in row]

    @property
    def missing_words(self) -> list[dict[str, Any]]:
        """The words that cost questions, and how many each is in."""
        own = self._compared.own_lookups if self._compared else [self._evaluations[0].lookups]
        return [
            {
                "vectors": evaluation.name,
                "dataset": lookup.dataset.name,
                "word": word,
                "questions": count,
            }
            for evaluation, lookups in zip(self._evaluations, own, strict=True)
            for lookup in lookups
            for word, count in lookup.missing_words().items()
        ]

    @cached_property
    def questions(self) -> Report:
        """A row for each method and question: prediction, top words, rank, similarity."""
        return _Questions(self._evaluations, self._compared is not None, self._content)

    def accuracy(
        self,
        k: int = 1,
        *,
        method: str | None = None,
        dataset: str | None = None,
        vectors: str | None = None,
    ) -> float:
        """The share of questions answered within the best `k`, for any `k`.

        The keywords choose among several results; each defaults to the first.
        """
        check_count("k", k)
        evaluation = _choose("vectors", vectors, {e.name: e for e in self._evaluations})
        data = _choose("dataset", dataset, {d.name: d for d in evaluation.plan.datasets})
        run: Run = _choose("method", method, {r.method: r for r in evaluation.runs_on(data)})
        asked = run.sheet.pairs if evaluation.plan.protocol.unknown_wrong else run.sheet.rows
        return int(np.count_nonzero(summary.right_at(run, k))) / len(asked)

    def to_html(self) -> str:
        """One self-contained page, with charts and a searchable table of the questions."""
        return page.build(
            self._evaluations, self._summary, self._layout(), self.missing_words, self.signature
        )

    def save(self, path: PathLike) -> None:
        """Write `.html`, `.json`, `.jsonl`, `.csv`, `.md`, `.tex` or `.txt`, as the name ends."""
        if str(path).lower().endswith(".html"):
            write_lines(self, path, [self.to_html()])
        else:
            super().save(path)

    @cached_property
    def _summary(self) -> list[Row]:
        if self._compared:
            return comparison.summarise(self._compared)
        return summary.summarise(self._evaluations[0])

    def _layout(self) -> Layout:
        if self._compared:
            return analogy_tables.comparison_layout(self._compared, self._summary)
        return analogy_tables.evaluation_layout(self._evaluations[0], self._summary)


class _Questions(Report):
    """Shown in a notebook or at a prompt, it is cut short; saved, it is whole."""

    def __init__(self, evaluations: Sequence[Evaluation], named: bool, parent: Content) -> None:
        self._evaluations, self._named = evaluations, named
        super().__init__(Content(parent.signature, self._each, self._layout, inputs=parent.inputs))

    def _each(self) -> Iterator[Row]:
        for evaluation in self._evaluations:
            for row in question_rows(evaluation):
                yield {"vectors": evaluation.name, **row} if self._named else row

    def _layout(self, most: int | None = None) -> Layout:
        words = [*(["vectors"] if self._named else []), "method", *"abcd", "prediction"]
        rows = [
            [
                *(ABSENT if row[key] is None else row[key] for key in words),
                str(row["rank"] or ABSENT),
                decimal(row["similarity"]),
            ]
            for row in islice(self._each(), most)
        ]
        columns = [*map(label, words), Column("rank"), Column("cosine")]
        note = (
            f"The first {most}. All are in `rows`, `to_pandas()` and `save()`."
            if len(rows) == most
            else ""
        )
        return Layout([], [Table("Questions", columns, rows, note)])

    def __repr__(self) -> str:
        return str(Report(Content(self.signature, list, lambda: self._layout(_PREVIEW))))

    def _repr_html_(self) -> str:
        return render("notebook.html", layout=self._layout(_PREVIEW), signature=self.signature)


def _choose(kind: str, name: str | None, options: dict[str, Any]) -> Any:
    if name is not None and name not in options:
        raise ArgumentError(
            f"These results have no {kind} {name!r}; they have {', '.join(options)}."
        )
    return next(iter(options.values())) if name is None else options[name]

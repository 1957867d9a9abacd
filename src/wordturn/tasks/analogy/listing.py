"""Results question by question."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from wordturn.report import terminal
from wordturn.report.base import Report
from wordturn.report.markup import render
from wordturn.report.table import ABSENT, Column, Layout, Table, decimal, label
from wordturn.search import NO_ROW
from wordturn.support.arrays import Floats
from wordturn.tasks.analogy.evaluation import Evaluation, Run
from wordturn.tasks.analogy.lookup import NO_PAIR, Lookup

_PREVIEW = 20


class Outcome(TypedDict, total=False):
    """All of these are None for a question that is not covered."""

    defined: bool | None
    prediction: str | None
    correct: bool | None
    rank: int | None
    score: float | None
    similarity: float | None
    gain: float | None
    input_would_win: bool | None
    top: list[str] | None
    top_scores: list[float] | None


class QuestionRow(Outcome, total=False):
    vectors: str
    dataset: str
    category: str
    method: str
    a: str | None
    b: str | None
    c: str
    d: str
    covered: bool


class Questions(Report[QuestionRow]):
    """A row for each method and question. On a screen it is cut short; saved, it is whole."""

    def __init__(
        self, signature: str, inputs: Sequence[Path], evaluations: Sequence[Evaluation]
    ) -> None:
        super().__init__(signature, inputs)
        self._evaluations = evaluations

    def _rows(self) -> Iterator[QuestionRow]:
        for evaluation in self._evaluations:
            named: QuestionRow = {"vectors": evaluation.name} if len(self._evaluations) > 1 else {}
            for run in evaluation.runs:
                yield from (named | row for row in _question_rows(run, evaluation.words))

    def _layout(self, most: int | None = None) -> Layout:
        words = [
            *(["vectors"] if len(self._evaluations) > 1 else []),
            "method",
            *"abcd",
            "prediction",
        ]
        listed: Iterator[Any] = islice(self._rows(), most)
        rows = [
            [
                *(ABSENT if row[key] is None else row[key] for key in words),
                str(row["rank"] or ABSENT),
                decimal(row["similarity"]),
            ]
            for row in listed
        ]
        columns = [*map(label, words), Column("rank"), Column("cosine")]
        note = f"The first {most}. All are in `rows`, `to_pandas()` and `save()`."
        return Layout([], [Table("Questions", columns, rows, note if len(rows) == most else "")])

    def __repr__(self) -> str:
        return terminal.page(self._layout(_PREVIEW), self.signature)

    def _repr_html_(self) -> str:
        return render("notebook.html", layout=self._layout(_PREVIEW), signature=self.signature)


def pair_words(lookup: Lookup) -> list[tuple[str, str, str]]:
    """Each pair as the dataset spells it: source, the target used as b, all targets as x/y."""
    choices = zip(lookup.dataset.pairs, lookup.target_choice, strict=True)
    return [(pair.source, pair.targets[choice], "/".join(pair.targets)) for pair, choice in choices]


def _question_rows(run: Run, words: list[str]) -> Iterator[QuestionRow]:
    lookup, pairs, outcomes = run.lookup, pair_words(run.lookup), _outcomes(run, words)
    uncovered: Any = dict.fromkeys(Outcome.__annotations__)
    for (example, asked), category, covered in zip(
        lookup.questions.tolist(), lookup.category_of.tolist(), lookup.covered.tolist(), strict=True
    ):
        row: QuestionRow = {
            "dataset": lookup.dataset.name,
            "category": lookup.dataset.categories[category],
            "method": run.method.name,
        }
        row["a"], row["b"] = (None, None) if example == NO_PAIR else pairs[example][:2]
        row["c"], _, row["d"] = pairs[asked]
        row["covered"] = covered
        yield row | (next(outcomes) if covered else uncovered)


def _outcomes(run: Run, words: list[str]) -> Iterator[Any]:
    scores = run.scores
    tops = [[words[row] for row in rows if row != NO_ROW] for rows in scores.top_rows.tolist()]
    columns = [
        run.defined.tolist(),
        [None if row == NO_ROW else words[row] for row in scores.prediction.tolist()],
        scores.right.tolist(),
        [None if rank is None else int(rank) for rank in _finite(scores.rank)],
        _finite(scores.answer_score),
        _finite(run.similarity),
        [None] * len(tops) if run.gain is None else _finite(run.gain),
        scores.input_wins.tolist(),
        tops,
        [own[: len(top)] for own, top in zip(scores.top_scores.tolist(), tops, strict=True)],
    ]
    return (
        dict(zip(Outcome.__annotations__, values, strict=True))
        for values in zip(*columns, strict=True)
    )


def _finite(values: Floats) -> list[float | None]:
    listed: list[float | None] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return listed

"""Results question by question."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from wordturn.dialect import option
from wordturn.errors import warn
from wordturn.report.base import Report
from wordturn.report.table import ABSENT, Column, Layout, Table, decimal, label
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.lookup import NO_PAIR, Lookup
from wordturn.scoring.analogy.mistakes import KINDS, NO_ERROR
from wordturn.scoring.analogy.verdicts import Run
from wordturn.search import NO_ROW
from wordturn.support.arrays import Floats, Ints

_PREVIEW = 20
_ROWS_AT_ONCE = 4096


class AnswerFields(TypedDict, total=False):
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
    unanswerable: bool | None
    error: str | None


class QuestionRow(AnswerFields, total=False):
    vectors: str
    dataset: str
    category: str
    method: str
    a: str | None
    b: str | None
    c: str
    d: str
    covered: bool
    examples: list[str] | None


class QuestionListing(Report[QuestionRow]):
    """A row for each method and question. On a screen it is cut short; saved, it is whole."""

    def __init__(
        self,
        signature: str,
        inputs: Sequence[Path],
        evaluations: Sequence[Evaluation],
        errors_only: bool = False,
    ) -> None:
        super().__init__(signature, inputs)
        self._evaluations = evaluations
        self._errors_only = errors_only
        keys = ["dataset", "category", "method", "a", "b", "c", "d", "covered"]
        keys += AnswerFields.__annotations__
        if len(evaluations) > 1:
            keys.insert(0, "vectors")
        if evaluations[0].plan.examples:
            keys.append("examples")
        self._row_keys = keys
        if any(evaluation.top_lists_cut for evaluation in evaluations):
            warn(
                "There are too many questions to keep a top list for each, so `top` has only the "
                f"first word. Use {option('sample', 'N')} or fewer methods for whole lists."
            )

    def _rows(self) -> Iterator[QuestionRow]:
        for evaluation in self._evaluations:
            named: QuestionRow = {"vectors": evaluation.name} if len(self._evaluations) > 1 else {}
            for run in evaluation.runs:
                rows = _question_rows(run, evaluation.words, self._errors_only)
                yield from (named | row for row in rows)

    def _layout(self, most: int | None = None) -> Layout:
        words = ["method", "a", "b", "c", "d", "prediction"]
        if len(self._evaluations) > 1:
            words.insert(0, "vectors")
        if self._errors_only:
            words.append("error")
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
        title = "Errors" if self._errors_only else "Questions"
        return Layout([], [Table(title, columns, rows, note if len(rows) == most else "")])

    def _brief(self) -> Layout:
        return self._layout(_PREVIEW)


def pair_words(lookup: Lookup) -> list[tuple[str, str, str]]:
    """Each pair as the dataset spells it: source, the target used as b, all targets as x/y."""
    choices = zip(lookup.dataset.pairs, lookup.target_choice, strict=True)
    return [(pair.source, pair.targets[choice], "/".join(pair.targets)) for pair, choice in choices]


def _question_rows(run: Run, words: list[str], errors_only: bool) -> Iterator[QuestionRow]:
    lookup = run.lookup
    pairs = pair_words(lookup)
    uncovered: Any = dict.fromkeys(AnswerFields.__annotations__)
    places = lookup.covered.cumsum() - 1
    drawn = lookup.examples(run.method.examples) if run.method.examples else None
    listed = np.arange(len(places))
    if errors_only:
        listed = listed[lookup.covered][~run.scores.right]
    for part in np.array_split(listed, len(listed) // _ROWS_AT_ONCE + 1):
        covered = lookup.covered[part]
        answers = _answers(run, words, places[part[covered]])
        columns = (
            lookup.questions[part].tolist(),
            lookup.category_of[part].tolist(),
            covered.tolist(),
            places[part].tolist(),
        )
        for (example, asked), category, is_covered, place in zip(*columns, strict=True):
            row: QuestionRow = {
                "dataset": lookup.dataset.name,
                "category": lookup.dataset.categories[category],
                "method": run.method.name,
            }
            row["a"], row["b"] = (None, None) if example == NO_PAIR else pairs[example][:2]
            row["c"], _, row["d"] = pairs[asked]
            row["covered"] = is_covered
            row |= next(answers) if is_covered else uncovered
            if drawn is not None:
                own = drawn[place] if is_covered else None
                row["examples"] = None if own is None else [" : ".join(pairs[n][:2]) for n in own]
            yield row


def _answers(run: Run, words: list[str], chosen: Ints) -> Iterator[Any]:
    scores = run.scores
    gain = run.closeness.gain
    top_rows, top_scores = scores.top_rows[chosen].tolist(), scores.top_scores[chosen].tolist()
    tops = [[words[row] for row in rows if row != NO_ROW] for rows in top_rows]
    columns = [
        run.closeness.defined[chosen].tolist(),
        [None if row == NO_ROW else words[row] for row in scores.prediction[chosen].tolist()],
        scores.right[chosen].tolist(),
        [None if rank is None else int(rank) for rank in _finite(scores.rank[chosen])],
        _finite(scores.answer_score[chosen]),
        _finite(run.closeness.similarity[chosen]),
        [None] * len(tops) if gain is None else _finite(gain[chosen]),
        scores.input_wins[chosen].tolist(),
        tops,
        [own[: len(top)] for own, top in zip(top_scores, tops, strict=True)],
        scores.unanswerable[chosen].tolist(),
        [None if kind == NO_ERROR else KINDS[kind] for kind in run.errors.kind[chosen].tolist()],
    ]
    return (
        dict(zip(AnswerFields.__annotations__, values, strict=True))
        for values in zip(*columns, strict=True)
    )


def _finite(values: Floats) -> list[float | None]:
    listed: list[float | None] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return listed

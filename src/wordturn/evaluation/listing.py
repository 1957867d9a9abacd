"""Results question by question."""

from collections.abc import Iterator

import numpy as np

from wordturn.evaluation.analogies import Evaluation, Run
from wordturn.evaluation.lookup import NO_PAIR, Sheet
from wordturn.evaluation.summary import Row
from wordturn.search import NO_ROW
from wordturn.support.arrays import Floats

_OUTCOMES = (
    "defined",
    "prediction",
    "correct",
    "rank",
    "score",
    "similarity",
    "gain",
    "input_would_win",
    "top",
    "top_scores",
)


def question_rows(evaluation: Evaluation) -> Iterator[Row]:
    """A row for each method and question, covered or not."""
    uncovered = dict.fromkeys(_OUTCOMES)
    for run in evaluation.runs:
        sheet, outcomes = run.sheet, _outcomes(run, evaluation.words)
        dataset = sheet.dataset
        for words, category, covered in zip(
            _question_words(sheet), sheet.category_of.tolist(), sheet.covered.tolist(), strict=True
        ):
            yield {
                "dataset": dataset.name,
                "category": dataset.categories[category],
                "method": run.method,
                **dict(zip("abcd", words, strict=True)),
                "covered": covered,
                **(next(outcomes) if covered else uncovered),
            }


def pair_words(sheet: Sheet) -> list[tuple[str, str, str]]:
    """Each pair as the dataset spells it: source, the target used as b, all targets as x/y."""
    choices = zip(sheet.dataset.pairs, sheet.lookup.target_choice, strict=True)
    return [(pair.source, pair.targets[choice], "/".join(pair.targets)) for pair, choice in choices]


def _question_words(sheet: Sheet) -> Iterator[tuple[str | None, ...]]:
    pairs = pair_words(sheet)
    for example, asked in sheet.pairs.tolist():
        yield *((None, None) if example == NO_PAIR else pairs[example][:2]), *pairs[asked][::2]


def _outcomes(run: Run, words: list[str]) -> Iterator[Row]:
    marks = run.marks
    tops = [[words[row] for row in rows if row != NO_ROW] for rows in marks.top_rows.tolist()]
    columns = [
        run.defined.tolist(),
        [None if row == NO_ROW else words[row] for row in marks.prediction.tolist()],
        marks.right.tolist(),
        [None if rank is None else int(rank) for rank in _finite(marks.rank)],
        _finite(marks.answer_score),
        _finite(run.similarity),
        [None] * len(tops) if run.gain is None else _finite(run.gain),
        marks.input_wins.tolist(),
        tops,
        [scores[: len(top)] for scores, top in zip(marks.top_scores.tolist(), tops, strict=True)],
    ]
    return (dict(zip(_OUTCOMES, values, strict=True)) for values in zip(*columns, strict=True))


def _finite(values: Floats) -> list[float | None]:
    listed: list[float | None] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return listed

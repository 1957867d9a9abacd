"""The data behind the HTML report's table of questions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wordturn.report.analogy.charts import Series
from wordturn.report.analogy.listing import pair_words
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.mistakes import NO_ERROR
from wordturn.search import NO_ROW


def sheet_name(lookup: Lookup) -> str:
    return lookup.dataset.name + (", one question for each pair" if lookup.per_pair else "")


def sheets_of(series: Sequence[Series]) -> list[dict[str, Any]]:
    """One dataset's covered questions as columns of small integers, light even for all of BATS."""
    sheets: dict[bool, dict[str, Any]] = {}
    for name, evaluation, run, _ in series:
        lookup, scores = run.lookup, run.scores
        if lookup.per_pair not in sheets:
            sheets[lookup.per_pair] = {
                "name": sheet_name(lookup),
                "dataset": lookup.dataset.name,
                "categories": lookup.dataset.categories,
                "pairs": pair_words(lookup),
                "category": lookup.covered_categories.tolist(),
                "example": lookup.covered_questions[:, 0].tolist(),
                "asked": lookup.covered_questions[:, 1].tolist(),
                "series": [],
            }
        rows, predictions = np.unique(scores.prediction, return_inverse=True)
        sheets[lookup.per_pair]["series"].append(
            {
                "name": name,
                "words": ["" if row == NO_ROW else evaluation.words[row] for row in rows],
                "prediction": predictions.tolist(),
                "rank": np.where(np.isfinite(scores.rank), scores.rank, 0).astype(int).tolist(),
                # A digit for each question: 0 if it is right, or else its kind of error, from 1.
                "outcome": "".join((run.errors.kind - NO_ERROR).astype(str)),
                "unanswerable": np.flatnonzero(scores.unanswerable).tolist(),
            }
        )
    return list(sheets.values())

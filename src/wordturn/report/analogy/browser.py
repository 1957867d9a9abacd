"""The data behind the HTML report's table of questions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wordturn.questions import Dataset
from wordturn.report.analogy.charts import Series
from wordturn.report.analogy.listing import pair_words
from wordturn.scoring.analogy.mistakes import NO_ERROR
from wordturn.search import NO_ROW


def listings_of(
    dataset: Dataset, series: Sequence[Series], vocabularies: Sequence[list[str]]
) -> list[dict[str, Any]]:
    """The covered questions as columns of small integers, which stay light for all of BATS."""
    listings: dict[bool, dict[str, Any]] = {}
    for one, vocabulary in zip(series, vocabularies, strict=True):
        lookup, scores = one.run.lookup, one.run.scores
        learned = lookup.per_pair
        if learned not in listings:
            listings[learned] = {
                "name": dataset.name + (", one question for each pair" if learned else ""),
                "categories": dataset.categories,
                "pairs": pair_words(lookup),
                "category": lookup.category_of[lookup.covered].tolist(),
                "example": lookup.covered_questions[:, 0].tolist(),
                "asked": lookup.covered_questions[:, 1].tolist(),
                "series": [],
            }
        rows, predictions = np.unique(scores.prediction, return_inverse=True)
        listings[learned]["series"].append(
            {
                "name": one.name,
                "words": ["" if row == NO_ROW else vocabulary[row] for row in rows],
                "prediction": predictions.tolist(),
                "rank": np.where(np.isfinite(scores.rank), scores.rank, 0).astype(int).tolist(),
                # A digit for each question: 0 if it is right, or else its kind of error, from 1.
                "outcome": "".join((one.run.errors.kind - NO_ERROR).astype(str)),
                "unanswerable": np.flatnonzero(scores.unanswerable).tolist(),
            }
        )
    return list(listings.values())

"""The data behind the HTML report's table of questions, and its picture of each category."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wordturn.plane import Plane
from wordturn.report.analogy.charts import Series
from wordturn.report.analogy.listing import pair_words
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.mistakes import NO_ERROR
from wordturn.search import NO_ROW
from wordturn.support.arrays import Floats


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


def pictures_of(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    for lookup in evaluation.lookups:
        words = pair_words(lookup)
        for category, sketch in evaluation.sketches[lookup.dataset.name].items():
            yield {
                "vectors": evaluation.name,
                "dataset": lookup.dataset.name,
                "category": category,
                "pairs": [words[pair][:2] for pair in sketch.pairs],
                "covered": sketch.covered,
                "plane": _as_json(sketch.plane),
            }


def _as_json(plane: Plane) -> dict[str, Any]:
    def rounded(values: Floats, digits: int) -> Any:
        return np.where(np.isnan(values), np.array(None), values.round(digits)).tolist()

    pairings = [
        one._asdict() | {"partners": one.partners.tolist(), "cosines": rounded(one.cosines, 2)}
        for one in plane.pairings
    ]
    starts, ends = rounded(plane.starts, 4), rounded(plane.ends, 4)
    return {"starts": starts, "ends": ends, "pairings": pairings}

"""Whether results are good enough, for a training script or a build that must decide."""

from collections.abc import Iterator

from wordturn.dialect import option
from wordturn.report.analogy.results import Results
from wordturn.report.analogy.tables import whole_rows
from wordturn.report.table import Row

LEAST_COVERAGE = 0.5
"""A score passes only if it rests on this share of the questions, unless another is asked for."""


def shortfalls(results: Results, accuracy: float | None, coverage: float | None) -> list[str]:
    """A sentence for each threshold that the first method misses on each dataset."""
    rows = whole_rows(results.rows)
    first = [row for row in rows if row["method"] == rows[0]["method"]]
    return [text for row in first for text in _shortfalls(row, accuracy, coverage)]


def _shortfalls(row: Row, accuracy: float | None, coverage: float | None) -> Iterator[str]:
    covered = f"Coverage on {row['dataset']} is {row['coverage']:.2%}"
    if coverage is not None:
        if row["coverage"] < coverage:
            yield f"{covered}, under the {coverage:.2%} that was asked for."
    elif accuracy is not None and row["coverage"] < LEAST_COVERAGE:
        yield (
            f"{covered}, and a score must rest on {LEAST_COVERAGE:.0%} of the questions to pass. "
            f"{option('min_coverage', 'FRACTION')} sets another share."
        )
    if accuracy is not None and row["accuracy_at_1"] < accuracy:
        yield (
            f"{row['method']}'s top-1 on {row['dataset']} is {row['accuracy_at_1']:.2%}, "
            f"under the {accuracy:.2%} that was asked for."
        )

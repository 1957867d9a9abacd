"""Whether results are good enough, for a training script or a build that must decide."""

from wordturn.report.analogy.results import Results
from wordturn.report.analogy.tables import whole_rows


def shortfalls(results: Results, accuracy: float | None, coverage: float | None) -> list[str]:
    """A sentence for each dataset on which the first method misses a threshold."""
    rows = whole_rows(results.rows)
    first = [row for row in rows if row["method"] == rows[0]["method"]]
    return [
        f"{what} on {row['dataset']} is {row[key]:.2%}, under the {least:.2%} that was asked for."
        for row in first
        for what, key, least in (
            ("Coverage", "coverage", coverage),
            (f"{row['method']}'s top-1", "accuracy_at_1", accuracy),
        )
        if least is not None and not row[key] >= least
    ]

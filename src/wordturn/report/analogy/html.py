"""The self-contained HTML report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wordturn.questions import Dataset
from wordturn.report.analogy import charts
from wordturn.report.analogy.browser import listings_of
from wordturn.report.analogy.charts import Chart, Series
from wordturn.report.analogy.tables import whole_rows
from wordturn.report.markup import render
from wordturn.report.table import (
    Column,
    Layout,
    Row,
    Table,
    decimal,
    interval,
    label,
    percent,
    points,
    share,
    signed,
)
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.mistakes import KINDS, NEIGHBOURS

_OUTCOMES = [
    ("right", ""),
    ("variant", "an input, or a respelling of one"),
    ("neighbour", f"one of the {NEIGHBOURS} words nearest to c"),
    ("another answer", "right for another question of the category"),
    ("other", ""),
]
"""The name and meaning of a right answer, and then of each of `KINDS`."""


class Cell(NamedTuple):
    text: str
    strength: float
    """From −1 to 1: the sign picks the colour."""
    clear: bool
    """Whether the 95% interval excludes 0."""


class Heatmap(NamedTuple):
    title: str
    columns: list[str]
    rows: list[tuple[str, str, list[Cell]]]


@dataclass(frozen=True)
class Section:
    """Everything that the page says about one dataset of analogies."""

    name: str
    bars: list[tuple[Series, Row, list[int]]]
    """Each series, its row, and its count of each outcome: right, then the kinds of error."""
    heatmaps: list[Heatmap]
    against_k: Chart
    against_similarity: Chart
    controls: Table
    has_controls: bool


def build(
    evaluations: Sequence[Evaluation],
    rows: Sequence[Row],
    layout: Layout,
    missing: Sequence[Row],
    signature: str,
) -> str:
    """`layout` begins with its conclusions and, in a comparison, with the leading table."""
    datasets, comparing = evaluations[0].plan.datasets, len(evaluations) > 1
    vocabularies = [one.words for one in evaluations for _ in one.plan.methods]
    sections, listings = [], []
    for dataset in datasets:
        series = _series(evaluations, dataset)
        own = [row for row in rows if row["dataset"] == dataset.name]
        sections.append(_section(evaluations, dataset, series, own))
        listings += listings_of(dataset, series, vocabularies)
    lacking: dict[tuple[str, str], list[Row]] = {}
    for word in missing:
        lacking.setdefault((word["vectors"], word["dataset"]), []).append(word)
    concluding = 1 if comparing else len(datasets)
    return render(
        "report.html",
        "wordturn.report.analogy",
        names=[one.name for one in evaluations],
        conclusions=layout.notes[:concluding],
        notes=layout.notes[concluding:],
        leading=layout.tables[0] if comparing else None,
        tables=layout.tables[1:] if comparing else layout.tables,
        layout=layout,
        sections=sections,
        listings=listings,
        outcomes=_OUTCOMES,
        lacking=lacking,
        signature=signature,
        charts=charts,
    )


def _series(evaluations: Sequence[Evaluation], dataset: Dataset) -> list[Series]:
    """Colours tell methods apart; in a comparison they tell vectors apart, and dashes methods."""
    if len(evaluations) == 1:
        return [
            Series(run.method.name, run, n, 0)
            for n, run in enumerate(evaluations[0].runs_on(dataset))
        ]
    return [
        Series(f"{evaluation.name} · {run.method.name}", run, hue, pattern)
        for hue, evaluation in enumerate(evaluations)
        for pattern, run in enumerate(evaluation.runs_on(dataset))
    ]


def _section(
    evaluations: Sequence[Evaluation], dataset: Dataset, series: list[Series], rows: Sequence[Row]
) -> Section:
    first, whole = evaluations[0], whole_rows(rows)
    named = {
        (row.get("vectors"), row["method"]): one.name
        for one, row in zip(series, whole, strict=True)
    }
    baseline = first.plan.baseline.name
    maps = {
        "accuracy_at_1_difference": f"top-1 minus {first.name}'s, in points",
        "accuracy_gain": f"lead, which is top-1 minus {baseline}'s, in points",
        "mean_gain": f"gain, which is the cosine with d minus {baseline}'s",
    }
    return Section(
        name=dataset.name,
        bars=[
            (one, row, [row["correct_at_1"], *(row[f"errors_{kind}"] for kind in KINDS)])
            for one, row in zip(series, whole, strict=True)
        ],
        heatmaps=[
            heatmap
            for key, title in maps.items()
            if (heatmap := _heatmap(f"{dataset.name}: {title}", key, rows, named, baseline)).columns
        ],
        against_k=charts.accuracy_against_k(series, first.plan.protocol.unknown_wrong),
        against_similarity=charts.accuracy_against_similarity(series),
        controls=_controls(dataset.name, series, whole),
        has_controls=any(one.is_control for one in series),
    )


def _heatmap(
    title: str, key: str, rows: Sequence[Row], named: dict[Any, str], baseline: str
) -> Heatmap:
    between_vectors = key.endswith("difference")
    chosen = [
        row
        for row in rows
        if row.get(key) is not None and (between_vectors or row["method"] != baseline)
    ]
    largest = max((abs(row[key]) for row in chosen), default=0) or 1
    columns = list(dict.fromkeys(named[row.get("vectors"), row["method"]] for row in chosen))
    lines: dict[tuple[Any, Any], tuple[str, str, list[Cell]]] = {}
    for row in chosen:
        name = row["category"] or f"{row.get('group', 'all')} (micro)"
        blank = [Cell("-", 0, False)] * len(columns)
        cells = lines.setdefault((row.get("group"), row["category"]), (name, share(row), blank))[2]
        low, high = row[f"{key}_low"], row[f"{key}_high"]
        text = signed(row[key]) if key == "mean_gain" else points(row[key])
        clear = low is not None and (low > 0 or high < 0)
        cells[columns.index(named[row.get("vectors"), row["method"]])] = Cell(
            text, row[key] / largest, clear
        )
    return Heatmap(title, columns, list(lines.values()))


def _controls(name: str, series: Sequence[Series], whole: Sequence[Row]) -> Table:
    rows = [
        [
            one.name + (" (control)" if one.is_control else ""),
            decimal(row["mean_similarity"]),
            percent(row["accuracy_at_1"]),
            interval(row, "accuracy_at_1"),
            percent(row["input_win_rate"]),
        ]
        for one, row in zip(series, whole, strict=True)
    ]
    columns = [
        label("method"),
        *map(Column, ["cosine with d", "top-1", "95% interval", "input first"]),
    ]
    return Table(f"{name}: methods beside controls", columns, rows)

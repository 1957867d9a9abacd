"""The self-contained HTML report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wordturn.methods.base import CONTROLS
from wordturn.questions import Dataset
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
from wordturn.search import NO_ROW
from wordturn.tasks.analogy import charts
from wordturn.tasks.analogy.charts import Chart, Series
from wordturn.tasks.analogy.evaluation import Evaluation
from wordturn.tasks.analogy.listing import pair_words
from wordturn.tasks.analogy.tables import overall_tables, whole_rows
from wordturn.tasks.compare.tables import comparison_tables

_MOST_MISSING_SHOWN = 200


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
    """Everything that the page says about one dataset."""

    name: str
    bars: list[tuple[Series, Row]]
    tables: list[Table]
    heatmaps: list[Heatmap]
    against_k: Chart
    against_similarity: Chart
    controls: Table
    has_controls: bool
    missing: list[tuple[str, int, list[Row]]]


def build(
    evaluations: Sequence[Evaluation],
    rows: Sequence[Row],
    layout: Layout,
    missing: Sequence[Row],
    signature: str,
) -> str:
    sections, listings = [], []
    for dataset in evaluations[0].plan.datasets:
        series = _series(evaluations, dataset)
        own = [row for row in rows if row["dataset"] == dataset.name]
        sections.append(_section(evaluations, dataset, series, own, missing))
        listings += _listings(
            dataset, series, [e.words for e in evaluations for _ in e.plan.methods]
        )
    return render(
        "report.html",
        "wordturn.tasks.analogy",
        layout=layout,
        sections=sections,
        listings=listings,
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
    evaluations: Sequence[Evaluation],
    dataset: Dataset,
    series: list[Series],
    rows: Sequence[Row],
    missing: Sequence[Row],
) -> Section:
    plan, whole = evaluations[0].plan, whole_rows(rows)
    named = {
        (row.get("vectors"), row["method"]): one.name
        for one, row in zip(series, whole, strict=True)
    }
    maps = []
    if len(evaluations) > 1:
        first = evaluations[0]
        tables = list(comparison_tables(dataset.name, whole, first))
        maps.append((f"Top-1 minus {first.name}'s, in points", "accuracy_at_1_difference"))
    else:
        tables = list(overall_tables(dataset.name, whole, plan))
    baseline = plan.baseline.name
    maps += [
        (f"Cosine with d minus {baseline}'s", "mean_gain"),
        (f"Top-1 minus {baseline}'s, in points", "accuracy_gain"),
    ]
    lacking = [
        (e.name, [w for w in missing if (w["vectors"], w["dataset"]) == (e.name, dataset.name)])
        for e in evaluations
    ]
    return Section(
        name=dataset.name,
        bars=list(zip(series, whole, strict=True)),
        tables=tables,
        heatmaps=[
            heatmap
            for title, key in maps
            if (heatmap := _heatmap(title, key, rows, named, baseline)).columns
        ],
        against_k=charts.accuracy_against_k(series, plan.protocol.unknown_wrong),
        against_similarity=charts.accuracy_against_similarity(series),
        controls=_controls(series, whole),
        has_controls=any(map(_is_control, series)),
        missing=[(name, len(words), words[:_MOST_MISSING_SHOWN]) for name, words in lacking],
    )


def _heatmap(
    title: str, key: str, rows: Sequence[Row], named: dict[Any, str], baseline: str
) -> Heatmap:
    between_vectors = key.endswith("difference")
    chosen = [
        row
        for row in rows
        if row[key] is not None and (between_vectors or row["method"] != baseline)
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


def _is_control(series: Series) -> bool:
    return series.run.method.kind in CONTROLS


def _controls(series: Sequence[Series], whole: Sequence[Row]) -> Table:
    rows = [
        [
            one.name + (" (control)" if _is_control(one) else ""),
            decimal(row["mean_similarity"]),
            percent(row["accuracy_at_1"]),
            interval(row, "accuracy_at_1"),
            percent(row["input_win_rate"]),
        ]
        for one, row in zip(series, whole, strict=True)
    ]
    columns = [
        label("method"),
        *map(Column, ["cosine with d", "top-1", "95% interval", "input wins"]),
    ]
    return Table("Methods beside controls", columns, rows)


def _listings(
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
                "right": "".join(np.where(scores.right, "1", "0")),
            }
        )
    return list(listings.values())

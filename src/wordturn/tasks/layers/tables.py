"""The tables for `layers`: top-1 at a glance, then `evaluate`'s with a layer on each line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from wordturn.report import table as show
from wordturn.report.analogy.facts import Fact, shared_facts
from wordturn.report.analogy.tables import (
    INTERVALS,
    by_scope,
    overall_tables,
    undefined_notes,
    whole_rows,
)
from wordturn.report.table import Column, Layout, Row, Table
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.plan import Plan


def first_screen(name: str, evaluations: Sequence[Evaluation], rows: Sequence[Row]) -> Layout:
    plan = evaluations[0].plan
    tables = [_top_1(data.name, rows, plan) for data in plan.datasets]
    more = "--details adds intervals, tests, closeness and categories."
    return Layout(_facts(name, evaluations), tables, [*_undefined(rows), more])


def layout(name: str, evaluations: Sequence[Evaluation], rows: Sequence[Row]) -> Layout:
    plan = evaluations[0].plan
    tables: list[Table] = []
    for dataset in plan.datasets:
        own = [row for row in rows if row["dataset"] == dataset.name]
        tables.append(_top_1(dataset.name, own, plan))
        tables += _overall(dataset.name, whole_rows(own), plan)
        if len(dataset.categories) > 1:
            tables.append(_by_category(dataset.name, own, plan.methods[0].name))
    return Layout(_facts(name, evaluations), tables, [*_undefined(rows), INTERVALS])


def by_method(rows: Sequence[Row], dataset: str) -> dict[str, list[Row]]:
    """Each method's rows for a whole dataset, from layer 0 up."""
    lines: dict[str, list[Row]] = {}
    for row in whole_rows(rows):
        if row["dataset"] == dataset:
            lines.setdefault(row["method"], []).append(row)
    return lines


def _facts(name: str, evaluations: Sequence[Evaluation]) -> list[Fact]:
    first = evaluations[0]
    size = f"layers 0 to {len(evaluations) - 1}, {len(first.words):,} words × {first.dimensions}"
    return [("Model", f"{name}, {size}"), *shared_facts(first)]


def _undefined(rows: Sequence[Row]) -> list[str]:
    return undefined_notes([{**row, "vectors": f"layer {row['layer']}"} for row in rows])


def _top_1(dataset: str, rows: Sequence[Row], plan: Plan) -> Table:
    lines = by_method(rows, dataset)
    body = [
        [str(layer), *(show.percent(row["accuracy_at_1"]) for row in across)]
        for layer, across in enumerate(zip(*lines.values(), strict=True))
    ]
    best = [max(line, key=lambda row: row["correct_at_1"])["layer"] for line in lines.values()]
    body.append(["best", *(f"layer {layer}" for layer in best)])
    columns = [show.label("layer"), *map(Column, lines)]
    note = "Layer 0 is the first block's input."
    if learned := [method.name for method in plan.methods if method.is_learned]:
        note += f" {', '.join(learned)}: one question a word pair, so not comparable with others."
    return Table(f"{dataset}: top-1 by layer", columns, body, note)


def _overall(dataset: str, whole: Sequence[Row], plan: Plan) -> Iterator[Table]:
    merged: dict[str, Table] = {}
    for layer, rows in groupby(whole, lambda row: row["layer"]):
        for table in overall_tables(dataset, list(rows), plan):
            earlier = merged[table.title].rows if table.title in merged else []
            merged[table.title] = replace(
                table,
                columns=[show.label("layer"), *table.columns],
                rows=[*earlier, *([str(layer), *cells] for cells in table.rows)],
                keys=table.keys + 1,
            )
    yield from merged.values()


def _by_category(dataset: str, rows: Sequence[Row], method: str) -> Table:
    chosen = [{**row, "method": f"layer {row['layer']}"} for row in rows if row["method"] == method]
    title = f"{dataset}: top-1 of {method} by category"
    return by_scope(title, chosen, [("top-1", "accuracy_at_1", show.percent)])

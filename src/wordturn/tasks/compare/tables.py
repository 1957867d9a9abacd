"""The tables for `compare`."""

from collections.abc import Iterator, Sequence

from wordturn.report import table as show
from wordturn.report.table import Column, Layout, Row, Table, label
from wordturn.tasks.analogy.evaluation import Evaluation
from wordturn.tasks.analogy.facts import shared_facts
from wordturn.tasks.analogy.tables import (
    INTERVALS,
    by_scope,
    undefined_notes,
    whole_rows,
)


def comparison_layout(
    vectors: Sequence[tuple[str, str]], first: Evaluation, rows: Sequence[Row]
) -> Layout:
    tables: list[Table] = []
    for dataset in first.plan.datasets:
        own = [row for row in rows if row["dataset"] == dataset.name]
        tables += comparison_tables(dataset.name, whole_rows(own), first)
        if len(dataset.categories) > 1:
            for method in first.plan.methods:
                chosen = [
                    {**row, "method": row["vectors"]} for row in own if row["method"] == method.name
                ]
                title = f"{dataset.name}: top-1 of {method.name} by category"
                tables.append(by_scope(title, chosen, [("top-1", "accuracy_at_1", show.percent)]))
    facts = [*vectors, *shared_facts(first, " by all")]
    return Layout(facts, tables, [*undefined_notes(rows), INTERVALS])


def comparison_tables(name: str, whole: Sequence[Row], first: Evaluation) -> Iterator[Table]:
    ks = first.plan.ks[1:]
    for method in dict.fromkeys(row["method"] for row in whole):
        own = [row for row in whole if row["method"] == method]
        titles = ["own coverage", "top-1", "95% interval", *(f"top-{k}" for k in ks), "MRR"]
        rows = [
            [
                row["vectors"],
                show.percent(row["own_covered"] / row["questions"]),
                show.percent(row["accuracy_at_1"]),
                show.interval(row, "accuracy_at_1"),
                *(show.percent(row[f"accuracy_at_{k}"]) for k in ks),
                show.decimal(row["mrr"]),
            ]
            for row in own
        ]
        title = f"{name}: {method}, on the {own[0]['covered']:,} questions in common"
        yield Table(title, [label("vectors"), *map(Column, titles)], rows)
    keys = {"top-1": "accuracy_at_1_difference", "top-10": "accuracy_at_10_difference"}
    differences = [
        [
            row["vectors"],
            row["method"],
            measure,
            show.points(row[key]),
            show.interval(row, key, 100, "+.1f"),
            show.p_value(row[f"{key}_p"]),
        ]
        for row in whole
        if row["vectors"] != first.name
        for measure, key in keys.items()
    ]
    columns = [
        *map(label, ["vectors", "method", ""]),
        *map(Column, ["points", "95% interval", "p"]),
    ]
    yield Table(f"{name}: paired differences from {first.name}", columns, differences, keys=3)

"""The tables for `evaluate`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from wordturn.report import table as show
from wordturn.report.analogy.conclusion import (
    about_controls,
    baseline_name,
    by_family,
    conclusion,
    is_per_pair,
)
from wordturn.report.analogy.facts import evaluation_facts, example
from wordturn.report.table import Column, Layout, Row, Table, details_add, label
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.mistakes import KINDS, NEIGHBOURS
from wordturn.scoring.analogy.plan import LEARNED_BASELINE, Plan

Measure = tuple[str, str, Callable[[float | None], str]]
"""A column's title, the key that it shows, and how."""

INTERVALS = "Intervals and p-values resample word pairs, since questions that share one are alike."
_ERROR_TITLES = ("variant", "neighbour", "another answer", "other")


def first_screen(evaluation: Evaluation, rows: Sequence[Row]) -> Layout:
    """The conclusions, an example, and a table for each dataset and family of methods."""
    plan = evaluation.plan
    tables = [
        _overview(data.name, family, plan)
        for data in plan.datasets
        for family in by_family(whole_rows(_of(data.name, rows)), plan)
    ]
    # The tables have the same columns, so those are explained once.
    measures = (
        "Top-k: the right word is among the first k answers. "
        "Cosine: how near the prediction lands to the right word."
    )
    if plan.raw:
        measures += " Raw error: its distance from the unnormalised word, over that word's length."
    notes = [tables[-1].note, measures, details_add("categories and kinds of error")]
    tables[-1] = replace(tables[-1], note=" ".join(filter(None, notes)))
    sample = example(evaluation.runs_on(plan.datasets[0]), evaluation.words)
    facts = [*evaluation_facts(evaluation), ("Example", sample)]
    return Layout(facts, tables, undefined_notes(rows), answer=conclusions(plan, rows))


def evaluation_layout(evaluation: Evaluation, rows: Sequence[Row]) -> Layout:
    plan = evaluation.plan
    tables: list[Table] = []
    for dataset in plan.datasets:
        own = _of(dataset.name, rows)
        tables += overall_tables(dataset.name, whole_rows(own), plan)
        if len(dataset.categories) > 1:
            for family in by_family(own, plan):
                tables += _gains_by_category(dataset.name, family, plan)
                tables.append(_accuracy_by_category(dataset.name, family, plan))
            tables.append(_errors_by_category(dataset.name, own, plan))
    notes = [*undefined_notes(rows), INTERVALS]
    return Layout(evaluation_facts(evaluation), tables, notes, answer=conclusions(plan, rows))


def conclusions(plan: Plan, rows: Sequence[Row]) -> list[str]:
    """A paragraph for each dataset and family of methods, and another on any controls."""
    paragraphs = []
    for data in plan.datasets:
        where = f"On {data.name}, " if len(plan.datasets) > 1 else ""
        for family in by_family(whole_rows(_of(data.name, rows)), plan):
            paragraphs += [where + conclusion(family, plan), about_controls(family, plan)]
    return list(filter(None, paragraphs))


def whole_rows(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["category"] is None and "group" not in row]


def _of(dataset: str, rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["dataset"] == dataset]


def undefined_notes(rows: Sequence[Row]) -> list[str]:
    return [
        f"{row['method']} is undefined on {row['undefined']:,} of {row['dataset']}'s questions"
        f"{' with ' + row['vectors'] if 'vectors' in row else ''}: a vector is zero, two are "
        "opposite or cancel, or there is no other pair to learn from. Those count as wrong, and "
        "are left out of closeness."
        for row in whole_rows(rows)
        if row["undefined"]
    ]


def overall_tables(name: str, whole: Sequence[Row], plan: Plan) -> Iterator[Table]:
    for family in by_family(whole, plan):
        yield _accuracy(name, family, plan)
        if close := [row for row in family if row["mean_similarity"] is not None]:
            yield _closeness(name, close, plan)
    if raw := [row for row in whole if row.get("raw_error") is not None]:
        yield _raw(name, raw)
    yield _errors(name, whole)


def _title(dataset: str, what: str, family: Sequence[Row], plan: Plan) -> str:
    suffix = ", one question for each pair" if is_per_pair(family, plan) else ""
    return f"{dataset}: {what}{suffix}"


def _about(baseline: str) -> str:
    """A sentence on a baseline that the user may never have named."""
    if baseline != LEARNED_BASELINE:
        return ""
    return " That baseline is the mean offset, with its length fitted on the examples."


def _overview(name: str, family: Sequence[Row], plan: Plan) -> Table:
    baseline = baseline_name(family, plan)
    cells: dict[str, Callable[[Row], str]] = {
        "top-1": lambda row: show.percent(row["accuracy_at_1"]),
        "95% interval": lambda row: show.interval(row, "accuracy_at_1"),
    }
    note = ""
    if _has_leads(family, baseline):
        cells["lead"] = lambda row: (
            "" if row["method"] == baseline else show.points(row["accuracy_gain"])
        )
        note = f"Lead: top-1 minus {baseline}'s, in points.{_about(baseline)}"
    for k in plan.ks[1:]:
        cells[f"top-{k}"] = partial(_cell, f"accuracy_at_{k}", show.percent)
    cells["cosine"] = partial(_cell, "mean_similarity", show.decimal)
    if plan.raw:
        cells["raw error"] = partial(_cell, "raw_error", show.decimal)
    rows = [[row["method"], *(cell(row) for cell in cells.values())] for row in family]
    columns = [label("method"), *map(Column, cells)]
    return Table(_title(name, "accuracy", family, plan), columns, rows, note)


def _cell(key: str, write: Callable[[float | None], str], row: Row) -> str:
    return write(row[key])


def _closeness(name: str, whole: Sequence[Row], plan: Plan) -> Table:
    baseline = baseline_name(whole, plan)
    titles = ["cosine", "gain", "95% interval", "wins", "95% interval"]
    rows = []
    for row in whole:
        against = [
            show.signed(row["mean_gain"]),
            show.interval(row, "mean_gain", 1, "+.3f"),
            show.percent(row["win_rate"]),
            show.interval(row, "win_rate"),
        ]
        shown = [""] * 4 if row["method"] == baseline else against
        rows.append([row["method"], show.decimal(row["mean_similarity"]), *shown])
    title = _title(name, "closeness to the right word", whole, plan)
    columns = [label("method"), *map(Column, titles)]
    if all(row["method"] == baseline or row["mean_gain"] is None for row in whole):
        return Table(title, columns[:2], [row[:2] for row in rows])
    note = f"Gain is the mean cosine with d minus {baseline}'s; wins are the questions with a gain."
    return Table(title, columns, rows, note)


def _accuracy(name: str, family: Sequence[Row], plan: Plan) -> Table:
    baseline = baseline_name(family, plan)
    tested = _has_leads(family, baseline)
    ks = plan.ks[1:]
    titles = ["top-1", "95% interval"]
    note = "Micro averages. "
    if tested:
        titles += ["lead", "p"]
        note += f"Lead is top-1 minus {baseline}'s, in points.{_about(baseline)} "
    titles += [f"top-{k}" for k in ks] + ["MRR", "input first"]
    note += "An input is first when a, b or c would be the answer if nothing were barred."
    rows = []
    for row in family:
        cells = [show.percent(row["accuracy_at_1"]), show.interval(row, "accuracy_at_1")]
        if tested and row["method"] == baseline:
            cells += ["", ""]
        elif tested:
            cells += [show.points(row["accuracy_gain"]), show.p_value(row["accuracy_gain_p"])]
        cells += [show.percent(row[f"accuracy_at_{k}"]) for k in ks]
        cells += [show.decimal(row["mrr"]), show.percent(row["input_win_rate"])]
        rows.append([row["method"], *cells])
    columns = [label("method"), *map(Column, titles)]
    return Table(_title(name, "accuracy", family, plan), columns, rows, note)


def _gains_by_category(name: str, family: Sequence[Row], plan: Plan) -> Iterator[Table]:
    baseline = baseline_name(family, plan)
    if gaining := {row["method"] for row in family if row["mean_gain"] is not None} - {baseline}:
        measures: list[Measure] = [
            ("gain", "mean_gain", show.signed),
            ("wins", "win_rate", show.percent),
        ]
        title = f"{name}: closeness by category, against {baseline}"
        yield by_scope(title, [row for row in family if row["method"] in gaining], measures)


def _accuracy_by_category(name: str, family: Sequence[Row], plan: Plan) -> Table:
    measures: list[Measure] = [
        ("top-1", "accuracy_at_1", show.percent),
        ("top-10", "accuracy_at_10", show.percent),
        ("MRR", "mrr", show.decimal),
    ]
    return by_scope(_title(name, "accuracy by category", family, plan), family, measures)


def by_scope(title: str, rows: Sequence[Row], measures: Sequence[Measure]) -> Table:
    """Categories down the side, then groups and the whole; methods across."""
    scopes: dict[tuple[str | None, str | None], list[Row]] = {}
    for row in sorted(rows, key=lambda row: (row["category"] is None, "group" not in row)):
        scopes.setdefault((row.get("group"), row["category"]), []).append(row)
    lines = []
    for (group, category), own in scopes.items():
        averages = {category: ""} if category is not None else {f"{group or 'all'} (micro)": ""}
        if category is None and f"macro_{measures[0][1]}" in own[0]:
            averages[f"{group or 'all'} (macro)"] = "macro_"
        for name, prefix in averages.items():
            cells = [write(row[prefix + key]) for row in own for _, key, write in measures]
            lines.append([name, show.share(own[0]), *cells])
    methods = dict.fromkeys(row["method"] for row in rows)
    columns = [Column(heading, method) for method in methods for heading, _, _ in measures]
    note = "Micro averages weigh every question alike; macro averages, every category."
    return Table(
        title,
        [label("category"), Column("covered"), *columns],
        lines,
        note if "macro_" in averages.values() else "",
        keys=2,
    )


def _raw(name: str, whole: Sequence[Row]) -> Table:
    rows = [
        [row["method"], show.decimal(row["raw_similarity"]), show.decimal(row["raw_error"])]
        for row in whole
    ]
    note = (
        "offset is c − a + b on the raw vectors. The others give a direction, at length "
        "|c||b|/|a|. "
        "The error is the distance from d, divided by the length of d."
    )
    columns = [label("method"), Column("cosine"), Column("relative error")]
    return Table(f"{name}: predicting the unnormalised vector", columns, rows, note)


def _errors(name: str, whole: Sequence[Row]) -> Table:
    keys = [*(f"errors_{kind}" for kind in KINDS), "unanswerable"]
    rows = [[row["method"], *(_count(row[key]) for key in keys)] for row in whole]
    columns = [label("method"), *map(Column, [*_ERROR_TITLES, "unanswerable"])]
    note = (
        "An error is of the first kind that fits. A variant is an input, or one in another case or "
        f"spelling. A neighbour is among the {NEIGHBOURS} words nearest to c. Another answer is "
        "right for another question of the category. Unanswerable questions are among these: "
        "their answer is a barred input."
    )
    return Table(f"{name}: kinds of error", columns, rows, note)


def _errors_by_category(name: str, rows: Sequence[Row], plan: Plan) -> Table:
    """For the first method alone, since each takes a table's width. The rows have every method."""
    method = plan.methods[0].name
    measures: list[Measure] = [
        (title, f"errors_{kind}", _count) for title, kind in zip(_ERROR_TITLES, KINDS, strict=True)
    ]
    own = [row for row in rows if row["method"] == method]
    if any(row["unanswerable"] for row in own):
        measures.append(("unanswerable", "unanswerable", _count))
    return by_scope(f"{name}: errors by category", own, measures)


def _count(value: float | None) -> str:
    return f"{value:,}"


def _has_leads(whole: Sequence[Row], baseline: str) -> bool:
    return any(row["accuracy_gain"] is not None and row["method"] != baseline for row in whole)

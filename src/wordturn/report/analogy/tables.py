"""The tables for `evaluate`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from wordturn.report import table as show
from wordturn.report.analogy.conclusion import about_controls, conclusion
from wordturn.report.analogy.facts import evaluation_facts, example
from wordturn.report.table import Column, Layout, Row, Table, details_add, label
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.mistakes import KINDS, NEIGHBOURS
from wordturn.scoring.analogy.plan import Plan

Measure = tuple[str, str, Callable[[float | None], str]]
"""A column's title, the key that it shows, and how."""

INTERVALS = "Intervals and p-values resample word pairs, since questions that share one are alike."
_ERROR_TITLES = ("variant", "neighbour", "another answer", "other")


def first_screen(evaluation: Evaluation, rows: Sequence[Row]) -> Layout:
    """An example, then one table and a conclusion for each dataset."""
    plan, whole = evaluation.plan, whole_rows(rows)
    tables = [_overview(data.name, _of(data.name, whole), plan) for data in plan.datasets]
    sample = example(evaluation.runs_on(plan.datasets[0]), evaluation.words)
    more = details_add("categories and kinds of error")
    notes = [*conclusions(plan, rows), *undefined_notes(rows)]
    # The columns are the same in each table, so they are explained once.
    *earlier, last = tables
    tables = [
        *(replace(one, note="") for one in earlier),
        replace(last, note=f"{last.note} {more}"),
    ]
    return Layout([*evaluation_facts(evaluation), ("Example", sample)], tables, notes)


def evaluation_layout(evaluation: Evaluation, rows: Sequence[Row]) -> Layout:
    plan = evaluation.plan
    tables: list[Table] = []
    for dataset in plan.datasets:
        own = _of(dataset.name, rows)
        tables += overall_tables(dataset.name, whole_rows(own), plan)
        if len(dataset.categories) > 1:
            tables += _gains_by_category(dataset.name, own, plan)
            tables += _accuracy_by_category(dataset.name, own, plan)
            tables.append(_errors_by_category(dataset.name, own, plan))
    notes = [*conclusions(plan, rows), *undefined_notes(rows), INTERVALS]
    return Layout(evaluation_facts(evaluation), tables, notes)


def conclusions(plan: Plan, rows: Sequence[Row]) -> list[str]:
    """A paragraph for each dataset, and another on its controls."""
    paragraphs = []
    for data in plan.datasets:
        whole = whole_rows(_of(data.name, rows))
        where = f"On {data.name}, " if len(plan.datasets) > 1 else ""
        paragraphs += [where + conclusion(whole, plan), about_controls(whole, plan)]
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
    yield _accuracy(name, whole, plan)
    if close := [row for row in whole if row["mean_similarity"] is not None]:
        yield _closeness(name, close, plan)
    if raw := [row for row in whole if row.get("raw_error") is not None]:
        yield _raw(name, raw)
    yield _errors(name, whole)


def _overview(name: str, whole: Sequence[Row], plan: Plan) -> Table:
    baseline = plan.baseline.name
    cells: dict[str, Callable[[Row], str]] = {
        "top-1": lambda row: show.percent(row["accuracy_at_1"]),
        "95% interval": lambda row: show.interval(row, "accuracy_at_1"),
    }
    note = "Top-k: the right word is among the first k answers. "
    if _has_leads(whole, baseline):
        cells["lead"] = lambda row: (
            "" if row["method"] == baseline else show.points(row["accuracy_gain"])
        )
        note += f"Lead: top-1 minus {baseline}'s, in points. "
    for k in plan.ks[1:]:
        cells[f"top-{k}"] = partial(_cell, f"accuracy_at_{k}", show.percent)
    cells["cosine"] = partial(_cell, "mean_similarity", show.decimal)
    note += "Cosine: how near the prediction lands to the right word."
    if plan.raw:
        cells["raw error"] = partial(_cell, "raw_error", show.decimal)
        note += " Raw error: its distance from the unnormalised word, over that word's length."
    rows = [[row["method"], *(cell(row) for cell in cells.values())] for row in whole]
    columns = [label("method"), *map(Column, cells)]
    return Table(f"{name}: accuracy", columns, rows, note + _learned_note(whole, plan))


def _cell(key: str, write: Callable[[float | None], str], row: Row) -> str:
    return write(row[key])


def _closeness(name: str, whole: Sequence[Row], plan: Plan) -> Table:
    baseline = plan.baseline.name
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
    title, columns = f"{name}: closeness to the right word", [label("method"), *map(Column, titles)]
    if [row["method"] for row in whole] == [baseline]:
        return Table(title, columns[:2], [rows[0][:2]])
    note = f"Gain is the mean cosine with d minus {baseline}'s; wins are the questions with a gain."
    return Table(title, columns, rows, note)


def _accuracy(name: str, whole: Sequence[Row], plan: Plan) -> Table:
    baseline = plan.baseline.name
    tested = _has_leads(whole, baseline)
    ks = plan.ks[1:]
    columns = [label("method"), Column("top-1"), Column("95% interval")]
    columns += [Column("lead"), Column("p")] if tested else []
    columns += [*(Column(f"top-{k}") for k in ks), Column("MRR"), Column("input first")]
    rows = []
    for row in whole:
        test = [show.points(row["accuracy_gain"]), show.p_value(row["accuracy_gain_p"])]
        rows.append(
            [row["method"], show.percent(row["accuracy_at_1"]), show.interval(row, "accuracy_at_1")]
            + (([""] * 2 if row["method"] == baseline else test) if tested else [])
            + [show.percent(row[f"accuracy_at_{k}"]) for k in ks]
            + [show.decimal(row["mrr"]), show.percent(row["input_win_rate"])]
        )
    note = "Micro averages. " + (f"Lead is top-1 minus {baseline}'s, in points. " if tested else "")
    note += "An input is first when a, b or c would be the answer if nothing were barred."
    return Table(f"{name}: accuracy", columns, rows, note + _learned_note(whole, plan))


def _gains_by_category(name: str, rows: Sequence[Row], plan: Plan) -> Iterator[Table]:
    gaining = {row["method"] for row in rows if row["mean_gain"] is not None} - {plan.baseline.name}
    if gaining:
        measures: list[Measure] = [
            ("gain", "mean_gain", show.signed),
            ("wins", "win_rate", show.percent),
        ]
        title = f"{name}: closeness by category, against {plan.baseline.name}"
        yield by_scope(title, [row for row in rows if row["method"] in gaining], measures)


def _accuracy_by_category(name: str, rows: Sequence[Row], plan: Plan) -> Iterator[Table]:
    measures: list[Measure] = [
        ("top-1", "accuracy_at_1", show.percent),
        ("top-10", "accuracy_at_10", show.percent),
        ("MRR", "mrr", show.decimal),
    ]
    for learned, suffix in ((False, ""), (True, ", one question for each pair")):
        if chosen := [row for row in rows if (row["method"] in _learned(plan)) == learned]:
            yield by_scope(f"{name}: accuracy by category{suffix}", chosen, measures)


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


def _learned(plan: Plan) -> set[str]:
    return {method.name for method in plan.methods if method.is_learned}


def _learned_note(whole: Sequence[Row], plan: Plan) -> str:
    if plan.examples or not (learned := [r for r in whole if r["method"] in _learned(plan)]):
        return ""
    return (
        f" {', '.join(row['method'] for row in learned)}: one question for each word pair "
        f"({learned[0]['covered']:,} covered), so not comparable with the others."
    )

"""The tables for `evaluate`."""

from collections.abc import Callable, Iterator, Sequence

from wordturn.datasets.catalogue import CREDITS
from wordturn.protocol import Protocol
from wordturn.report import table as show
from wordturn.report.table import Column, Layout, Row, Table, label
from wordturn.tasks.analogy.evaluation import Evaluation, Plan

Measure = tuple[str, str, Callable[[float | None], str]]
"""A column's title, the key that it shows, and how."""

INTERVALS = "Intervals and p-values resample word pairs, since questions that share one are alike."


def evaluation_layout(evaluation: Evaluation, rows: Sequence[Row]) -> Layout:
    plan = evaluation.plan
    tables: list[Table] = []
    for dataset in plan.datasets:
        own = [row for row in rows if row["dataset"] == dataset.name]
        tables += overall_tables(dataset.name, whole_rows(own), plan)
        if len(dataset.categories) > 1:
            tables += _gains_by_category(dataset.name, own, plan)
            tables += _accuracy_by_category(dataset.name, own, plan)
    facts = [("Vectors", _describe_vectors(evaluation)), *shared_facts(evaluation)]
    return Layout(facts, tables, [*undefined_notes(rows), INTERVALS])


def whole_rows(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["category"] is None and "group" not in row]


def _describe_vectors(evaluation: Evaluation) -> str:
    return f"{evaluation.name}, {len(evaluation.words):,} words × {evaluation.dimensions}"


def shared_facts(evaluation: Evaluation, whose: str = "") -> list[tuple[str, str]]:
    facts = []
    for lookup in evaluation.lookups:
        name, covered, total = lookup.dataset.name, int(lookup.covered.sum()), len(lookup.dataset)
        text = f"{name}: {covered:,} of {total:,} covered{whose} ({covered / total:.1%})"
        facts.append(("Questions", text + (f". By {CREDITS[name]}" if name in CREDITS else "")))
    return [*facts, ("Protocol", _describe_protocol(evaluation.plan.protocol))]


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
    if close := [row for row in whole if row["mean_similarity"] is not None]:
        yield _closeness(name, close, plan)
    yield _accuracy(name, whole, plan)
    if raw := [row for row in whole if row.get("raw_error") is not None]:
        yield _raw(name, raw)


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
    note = f"Gain is the mean cosine with d minus {baseline}'s; wins are the questions with a gain."
    return Table(
        f"{name}: closeness to the right word", [label("method"), *map(Column, titles)], rows, note
    )


def _accuracy(name: str, whole: Sequence[Row], plan: Plan) -> Table:
    baseline = plan.baseline.name
    tested = any(row["accuracy_gain"] is not None and row["method"] != baseline for row in whole)
    ks = plan.ks[1:]
    columns = [label("method"), Column("top-1"), Column("95% interval")]
    columns += [Column("gain"), Column("p")] if tested else []
    columns += [*(Column(f"top-{k}") for k in ks), Column("MRR"), Column("input wins")]
    rows = []
    for row in whole:
        test = [show.points(row["accuracy_gain"]), show.p_value(row["accuracy_gain_p"])]
        rows.append(
            [row["method"], show.percent(row["accuracy_at_1"]), show.interval(row, "accuracy_at_1")]
            + (([""] * 2 if row["method"] == baseline else test) if tested else [])
            + [show.percent(row[f"accuracy_at_{k}"]) for k in ks]
            + [show.decimal(row["mrr"]), show.percent(row["input_win_rate"])]
        )
    note = "Micro averages. " + (f"Gain is top-1 minus {baseline}'s, in points. " if tested else "")
    note += "An input wins when a, b or c would be the answer if nothing were barred."
    if learned := [row for row in whole if row["method"] in _learned(plan)]:
        note += (
            f" {', '.join(row['method'] for row in learned)}: one question for each word pair "
            f"({learned[0]['covered']:,} covered), so not comparable with the others."
        )
    return Table(f"{name}: accuracy", columns, rows, note)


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


def _learned(plan: Plan) -> set[str]:
    return {method.name for method in plan.methods if method.is_learned}


def _describe_protocol(protocol: Protocol) -> str:
    def barring(bar: str) -> str:
        return "nothing is barred" if bar == "none" else f"{', '.join(bar)} cannot be the answer"

    rules = [barring(protocol.bar)]
    if protocol.bar_top1 is not None:
        rules = [f"for top-1, {barring(protocol.bar_top1)}", f"otherwise {rules[0]}"]
    if protocol.limit is not None:
        rules.append(f"at most {protocol.limit:,} rows")
    rules.append(f"uncovered questions are {'wrong' if protocol.unknown_wrong else 'skipped'}")
    return f"{protocol.name}: {'; '.join(rules)}"

"""What `layers` shows around its leading table: each task's tables, with a layer on each line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wordturn.report import similarity
from wordturn.report import table as show
from wordturn.report.analogy.facts import MEANINGS, Fact, example_question, shared_facts
from wordturn.report.analogy.tables import (
    INTERVALS,
    by_scope,
    overall_tables,
    undefined_notes,
    whole_rows,
)
from wordturn.report.document import Shaded
from wordturn.report.scoreboard import leads_table
from wordturn.report.table import Column, Layout, Table, described, details_add, label
from wordturn.scoring.scoreboard import TOP_1
from wordturn.spaces import cone
from wordturn.tasks.layers import leading_table
from wordturn.tasks.layers.sweep import Sweep


def first_screen(sweeps: Sequence[Sweep]) -> Layout:
    notes = [*_notes(sweeps), details_add("intervals, tests, closeness and categories")]
    tables = [leading_table.build(sweeps)]
    return Layout(_facts(sweeps), tables, notes, leading_table.answer(sweeps))


def layout(sweeps: Sequence[Sweep]) -> Layout:
    tables = [leading_table.build(sweeps)]
    for one in sweeps:
        prefix = f"{one.name} on " if len(sweeps) > 1 else ""
        tables += [replace(table, title=prefix + table.title) for table in _details(one)]
    notes = [*_notes(sweeps), INTERVALS]
    return Layout(_facts(sweeps), tables, notes, leading_table.answer(sweeps))


def for_page(sweeps: Sequence[Sweep]) -> Layout:
    """The layout with an example, the methods' meanings, and shaded tables of categories."""
    plain, first = layout(sweeps), sweeps[0].first
    facts = list(plain.facts)
    if first.lookups:
        facts.append(("Example", f"{example_question(first.lookups[0])[1]}."))
        facts += [(method.name, MEANINGS[method.kind]) for method in first.plan.methods]
    return replace(plain, facts=facts, tables=list(map(_shaded, plain.tables)))


def _shaded(table: Table) -> Table:
    """Rates by category become a heat map, which shows the layers where each relation peaks."""

    def shade(text: str) -> str:
        return Shaded(text, "better", float(text[:-1]) / 100) if text.endswith("%") else text

    if table.columns[0].title != "category":
        return table
    keys = table.keys
    return replace(table, rows=[[*row[:keys], *map(shade, row[keys:])] for row in table.rows])


def _facts(sweeps: Sequence[Sweep]) -> list[Fact]:
    facts = []
    for one in sweeps:
        first = one.first
        source = one.source if one.source.endswith(one.name) else f"{one.name} is {one.source}"
        name = f"{source}, layers 0 to {len(one.layers) - 1}"
        facts.append(("Model", described(name, len(first.words), first.dimensions, "")))
    *questions, rules = shared_facts(sweeps[0].first)
    # Models differ in coverage only where a tokenizer cannot spell a word.
    if any(shared_facts(one.first)[:-1] != questions for one in sweeps):
        questions = [
            fact for one in sweeps for fact in shared_facts(one.first, f" by {one.name}")[:-1]
        ]
    scored = sweeps[0].layers[0].scored
    ratings = [similarity.describe_set(one.data) for one in scored.cosines]
    if not scored.evaluation.lookups:
        rules = "Protocol", similarity.describe_rules(scored.protocol)
    return [*facts, *dict.fromkeys(questions), *ratings, rules]


def _notes(sweeps: Sequence[Sweep]) -> Iterator[str]:
    narrow = []
    for one in sweeps:
        if cosines := {n: layer.cone for n, layer in enumerate(one.layers) if layer.cone}:
            layers = leading_table.spans(list(cosines))
            narrow.append(f"{layers} of {one.name} (up to {max(cosines.values()):.4f})")
        for number, layer in enumerate(one.layers):
            where = f"layer {number} of {one.name}" if len(sweeps) > 1 else f"layer {number}"
            yield from undefined_notes([{**row, "vectors": where} for row in layer.analogies])
            yield from similarity.undefined_notes(layer.scored.cosines)
    if narrow:
        yield (
            f"Words lie in a narrow cone: two random ones have a cosine over {cone.NARROW} in "
            f"{', and in '.join(narrow)}. {cone.REMEDY}"
        )
    yield from _respelled(sweeps)
    remarks = (row for one in sweeps for layer in one.layers for row in layer.regularities)
    yield from dict.fromkeys(
        f"{row['category']}: {row['note']}" for row in remarks if row.get("note")
    )


def _respelled(sweeps: Sequence[Sweep]) -> Iterator[str]:
    for one in sweeps:
        if one.first.respelled and one.first.lookups:
            yield f"With {one.name}, {one.first.respelled}."
        yield from similarity.respelled_notes(one.layers[0].scored.cosines)


def _details(one: Sweep) -> Iterator[Table]:
    plan = one.first.plan
    for dataset in plan.datasets:
        name = dataset.name
        own = [[row for row in layer.analogies if row["dataset"] == name] for layer in one.layers]
        yield from _stacked(
            (number, table)
            for number, rows in enumerate(own)
            for table in overall_tables(name, whole_rows(rows), plan)
        )
        title = f"{name}: leads in top-1 between the methods, in points"
        yield from _stacked(
            (match.layer, leads_table(title, "method", standing))
            for match, standing in one.matches.items()
            if match.dataset == name
        )
        if len(dataset.categories) > 1:
            method = plan.methods[0].name
            by_layer = [
                {**row, "method": f"layer {number}"}
                for number, rows in enumerate(own)
                for row in rows
                if row["method"] == method
            ]
            title = f"{name}: top-1 of {method} by category"
            yield by_scope(title, by_layer, [("top-1", TOP_1, show.percent)])
            if one.layers[0].regularities:
                yield _regularity_by_category(name, one)
    for correlations in zip(*(layer.correlations for layer in one.layers), strict=True):
        numbered = [{**row, "layer": number} for number, row in enumerate(correlations)]
        yield similarity.correlations(correlations[0]["dataset"], numbered, "layer")


def _stacked(tables: Iterator[tuple[int, Table]]) -> Iterator[Table]:
    """The layers' tables of each title as one, with the layer before each line."""
    merged: dict[str, Table] = {}
    for layer, table in tables:
        earlier = merged[table.title].rows if table.title in merged else []
        merged[table.title] = replace(
            table,
            columns=[label("layer"), *table.columns],
            rows=[*earlier, *([str(layer), *cells] for cells in table.rows)],
            keys=table.keys + 1,
        )
    yield from merged.values()


def _regularity_by_category(dataset: str, one: Sweep) -> Table:
    lines: dict[str, list[str]] = {}
    for layer in one.layers:
        for row in layer.regularities:
            if row["dataset"] == dataset and row["category"] is not None:
                line = lines.setdefault(row["category"], [row["category"]])
                line += [show.decimal(row["ocs"]), show.decimal(row["pcs"])]
    columns = [
        Column(title, f"layer {n}") for n in range(len(one.layers)) for title in ("OCS", "PCS")
    ]
    title = f"{dataset}: regularity by category"
    return Table(title, [label("category"), *columns], list(lines.values()))

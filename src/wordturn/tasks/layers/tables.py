"""The tables for `layers`: every score at a glance, then each task's with a layer on each line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wordturn.dialect import option
from wordturn.report import similarity
from wordturn.report import table as show
from wordturn.report.analogy.facts import Fact, shared_facts
from wordturn.report.analogy.tables import (
    INTERVALS,
    by_scope,
    overall_tables,
    undefined_notes,
    whole_rows,
)
from wordturn.report.table import (
    BOLD_IS_BEST,
    Best,
    Column,
    Layout,
    Table,
    described,
    details_add,
    label,
)
from wordturn.scoring.pairwise import LEVEL
from wordturn.spaces import cone
from wordturn.tasks.layers.curves import Curve, spans
from wordturn.tasks.layers.sweep import Sweep

_MEASURES = {
    "accuracy_at_1": "top-1",
    "spearman": "Spearman ρ",
    "ocs": "regularity",
    "pcs": "regularity",
}


def first_screen(sweeps: Sequence[Sweep]) -> Layout:
    more = details_add("intervals, tests, closeness and categories")
    return Layout(_facts(sweeps), [leading_table(sweeps)], [*_notes(sweeps), more])


def layout(sweeps: Sequence[Sweep]) -> Layout:
    details = [
        replace(table, title=f"{one.name} on {table.title}") if len(sweeps) > 1 else table
        for one in sweeps
        for table in _details(one)
    ]
    return Layout(_facts(sweeps), [leading_table(sweeps), *details], [*_notes(sweeps), INTERVALS])


def leading_table(sweeps: Sequence[Sweep], bold: bool = False) -> Table:
    """A line for each layer of each model, and a column for each score."""
    curves, named = sweeps[0].curves, len(sweeps) > 1
    datasets = list(dict.fromkeys(curve.dataset for curve in curves))
    columns = [*[label("model")] * named, label("layer")]
    columns += [
        Column(c.title, c.dataset if len(datasets) > 1 else "", marked=bold) for c in curves
    ]
    body = []
    for one in sweeps:
        lines = [
            [str(n), *(_score(c, n, bold) for c in one.curves)] for n in range(len(one.layers))
        ]
        lines.append(["best", *(spans(curve.best) for curve in one.curves)])
        lines.append(["tied", *(spans(curve.tied) for curve in one.curves)])
        body += [[*["" if n else one.name] * named, *line] for n, line in enumerate(lines)]
    measures = ", ".join(dict.fromkeys(_MEASURES[curve.measure] for curve in curves))
    title = f"{', '.join(datasets)}: {measures} by layer"
    note = " ".join(_key(sweeps, bold))
    return Table(title, columns, body, note, keys=1 + named, label=f"layers-{'-'.join(datasets)}")


def _score(curve: Curve, layer: int, bold: bool) -> str:
    text = (show.percent if curve.method else show.decimal)(curve.values[layer])
    return Best(text) if bold and layer in curve.best else text


def _key(sweeps: Sequence[Sweep], stands_alone: bool) -> Iterator[str]:
    first = sweeps[0].layers[0]
    plan, words = first.evaluation.plan, first.evaluation.plan.vocabulary
    if stands_alone:
        yield f"Model: {sweeps[0].source}." if len(sweeps) == 1 else "Each model is scored alone."
        scope = f", answers from the {words.within}'s own words" * bool(words.within)
        yield f"Protocol: {plan.protocol.name}{scope}. {BOLD_IS_BEST}."
    yield "Layer 0 is the first block's input."
    yield f"Tied: no paired test finds them worse than the best (Holm-corrected, p<{LEVEL})."
    learned = [method.name for method in plan.methods if method.is_learned]
    if plan.datasets and learned and not plan.examples:
        yield f"{', '.join(learned)}: one question a word pair, so not comparable with others."
    if first.regularities:
        yield (
            "OCS and PCS are those of offsets, averaged over categories. OCS can be high for words "
            "paired at random, whose PCS is 0.5."
        )
    vocabularies = [one.layers[0].evaluation.words for one in sweeps]
    if (
        plan.datasets
        and not (words.within or words.candidates)
        and any(own != vocabularies[0] for own in vocabularies)
    ):
        yield (
            "Each model answers from its own vocabulary, and a larger one is harder. "
            f"{option('within', 'dataset')} gives them the same candidates."
        )


def _facts(sweeps: Sequence[Sweep]) -> list[Fact]:
    facts = []
    for one in sweeps:
        first = one.layers[0].evaluation
        source = one.source if one.source.endswith(one.name) else f"{one.name} is {one.source}"
        name = f"{source}, layers 0 to {len(one.layers) - 1}"
        facts.append(
            ("Model", described(name, len(first.words), first.dimensions, first.respelled))
        )
    # Models differ in coverage only where a tokenizer cannot spell a word.
    covered = [shared_facts(one.layers[0].evaluation)[:-1] for one in sweeps]
    for one, own in zip(sweeps, covered, strict=True):
        whose = f" by {one.name}" * (covered.count(own) < len(covered))
        facts += shared_facts(one.layers[0].evaluation, whose)[:-1]
    facts += [similarity.describe_set(one.data) for one in sweeps[0].layers[0].rated]
    rules = similarity.describe_rules(first.plan.protocol)
    return [
        *dict.fromkeys(facts),
        shared_facts(first)[-1] if first.lookups else ("Protocol", rules),
    ]


def _notes(sweeps: Sequence[Sweep]) -> Iterator[str]:
    narrow = []
    for one in sweeps:
        if cosines := {n: layer.cone for n, layer in enumerate(one.layers) if layer.cone}:
            narrow.append(
                f"{spans(list(cosines))} of {one.name} (up to {max(cosines.values()):.4f})"
            )
        yield from similarity.respelled_notes(one.layers[0].rated)
        for number, layer in enumerate(one.layers):
            where = f"layer {number}" + f" of {one.name}" * (len(sweeps) > 1)
            yield from undefined_notes([{**row, "vectors": where} for row in layer.analogies])
            yield from similarity.undefined_notes(layer.rated)
    if narrow:
        yield (
            f"Words lie in a narrow cone: two random ones have a cosine over {cone.NARROW} in "
            f"{', and in '.join(narrow)}. {cone.REMEDY}"
        )
    remarks = (row for one in sweeps for layer in one.layers for row in layer.regularities)
    yield from dict.fromkeys(
        f"{row['category']}: {row['note']}" for row in remarks if row.get("note")
    )


def _details(one: Sweep) -> Iterator[Table]:
    plan = one.layers[0].evaluation.plan
    for dataset in plan.datasets:
        name, method = dataset.name, plan.methods[0].name
        own = [[row for row in layer.analogies if row["dataset"] == name] for layer in one.layers]
        yield from _stacked([list(overall_tables(name, whole_rows(rows), plan)) for rows in own])
        if len(dataset.categories) > 1:
            chosen = [
                {**row, "method": f"layer {number}"}
                for number, rows in enumerate(own)
                for row in rows
                if row["method"] == method
            ]
            title = f"{name}: top-1 of {method} by category"
            yield by_scope(title, chosen, [("top-1", "accuracy_at_1", show.percent)])
            if one.layers[0].regularities:
                yield _regularity_by_category(name, one)
    for curve in one.curves:
        if curve.measure == "spearman":
            rows = [{**row, "vectors": str(number)} for number, row in enumerate(curve.rows)]
            table = similarity.correlations(curve.dataset, rows)
            yield replace(table, columns=[label("layer"), *table.columns[1:]])


def _stacked(by_layer: Sequence[Sequence[Table]]) -> Iterator[Table]:
    """The layers' tables of each title as one, with the layer before each line."""
    merged: dict[str, Table] = {}
    for layer, tables in enumerate(by_layer):
        for table in tables:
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
    for row in (row for layer in one.layers for row in layer.regularities):
        if row["dataset"] == dataset and (category := row["category"]) is not None:
            lines.setdefault(category, [category]).extend(
                map(show.decimal, (row["ocs"], row["pcs"]))
            )
    columns = [
        Column(title, f"layer {n}") for n in range(len(one.layers)) for title in ("OCS", "PCS")
    ]
    title = f"{dataset}: regularity by category"
    return Table(title, [label("category"), *columns], list(lines.values()))

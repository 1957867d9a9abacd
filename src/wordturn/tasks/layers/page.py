"""The page of `layers`."""

from collections.abc import Sequence
from dataclasses import replace

from wordturn.report.analogy.facts import MEANINGS, example_question
from wordturn.report.document import Cell, document
from wordturn.report.line_chart import Panel
from wordturn.report.svg_chart import chart_of
from wordturn.report.table import Layout, Table
from wordturn.scoring.analogy.evaluation import Evaluation


def write_page(
    name: str, panels: Sequence[Panel], layout: Layout, first: Evaluation, signature: str
) -> str:
    facts = [*layout.facts]
    if first.lookups:
        facts.append(("Example", f"{example_question(first.lookups[0])[1]}."))
        facts += [(method.name, MEANINGS[method.kind]) for method in first.plan.methods]
    layout = Layout(facts, list(map(_shaded, layout.tables)), layout.notes)
    charts = [chart_of(panel, "layer") for panel in panels]
    return document("Analogies by layer", name, layout, signature, charts)


def _shaded(table: Table) -> Table:
    """Rates by category become a heat map, which shows the layers where each relation peaks."""

    def shade(text: str) -> str:
        return Cell(text, "better", float(text[:-1]) / 100) if text.endswith("%") else text

    if table.columns[0].title != "category":
        return table
    keys = table.keys
    return replace(table, rows=[[*row[:keys], *map(shade, row[keys:])] for row in table.rows])

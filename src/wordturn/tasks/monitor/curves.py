"""A monitor's steps as rows, a table and a figure."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wordturn.report import line_chart
from wordturn.report.base import Report
from wordturn.report.metrics import flattened, keyed
from wordturn.report.table import ABSENT, Column, Layout, Row, Table, interval
from wordturn.scoring.suite import measure_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Step(NamedTuple):
    number: float
    rows: Sequence[Row]
    """The same datasets, methods and groups in every step."""


def best_place(steps: Sequence[Step], metric: str) -> int | None:
    scores = [flattened(step.rows).get(metric) for step in steps]
    known = [score for score in scores if score is not None]
    return scores.index(max(known)) if known else None


def report(
    signature: str, inputs: Sequence[Path], steps: Sequence[Step], unit: str, metric: str
) -> Report[Row]:
    if not steps:
        return Report(signature, inputs, [], Layout((), (), ["No step has been scored yet."]))
    rows = [{"step": step.number, **dict(keyed(step.rows, intervals=True))} for step in steps]
    place = best_place(steps, metric)
    best = None if place is None else steps[place].number
    note = (
        f"The best {unit} by {metric} is {best}." if best is not None else f"No step has {metric}."
    )
    layout = Layout((), [_table(steps, unit)], [note])
    return Report(signature, inputs, rows, layout, primary_metric=metric, best=best)


def draw(steps: Sequence[Step], unit: str) -> "Figure":
    """A panel for each dataset and method, with a line for the whole and for each group."""
    steps = sorted(steps, key=lambda step: step.number)
    panels: dict[str, line_chart.Panel] = {}
    for line in zip(*(step.rows for step in steps), strict=True):
        title, ticks = _heading(line[0], steps[0].rows), [str(step.number) for step in steps]
        panel = panels.get(title) or line_chart.Panel(title, ticks, {}, measure_of(line[0]))
        panels[title] = panel._replace(lines={**panel.lines, line[0].get("group") or "all": line})
    return line_chart.draw(list(panels.values()), unit)


def _heading(row: Row, rows: Sequence[Row]) -> str:
    methods = {other.get("method") for other in rows if other["dataset"] == row["dataset"]}
    return f"{row['dataset']}, {row['method']}" if len(methods) > 1 else str(row["dataset"])


def _table(steps: Sequence[Step], unit: str) -> Table:
    columns, lines = [Column(unit)], [[str(step.number)] for step in steps]
    for rows in zip(*(step.rows for step in steps), strict=True):
        if not rows[0].get("group"):
            heading, key = _heading(rows[0], steps[0].rows), measure_of(rows[0])
            columns += [Column(line_chart.AXES[key], heading), Column("95% interval", heading)]
            for line, row in zip(lines, rows, strict=True):
                line += [
                    ABSENT if row[key] is None else f"{100 * row[key]:.1f}",
                    interval(row, key),
                ]
    return Table(f"Scores by {unit}", columns, lines, label="monitor")

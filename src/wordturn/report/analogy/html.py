"""The page of `evaluate` and `compare`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from wordturn.questions import Dataset
from wordturn.report.analogy import charts
from wordturn.report.analogy.browser import sheets_of
from wordturn.report.analogy.categories import Scored, category_tables
from wordturn.report.analogy.charts import Series
from wordturn.report.analogy.conclusion import winning_control
from wordturn.report.analogy.facts import MEANINGS, example
from wordturn.report.analogy.pictures import PairSample, pictures_of
from wordturn.report.analogy.tables import conclusions
from wordturn.report.base import Report
from wordturn.report.document import page
from wordturn.report.line_chart import Chart, Style
from wordturn.report.markup import script_of
from wordturn.report.table import Column, Layout, Row, Table, decimal, interval, label, percent
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.mistakes import KINDS, NEIGHBOURS

_OUTCOMES = [
    ("right", ""),
    ("variant", "an input, or a respelling of one"),
    ("neighbour", f"one of the {NEIGHBOURS} words nearest to c"),
    ("another answer", "right for another question of the category"),
    ("other", ""),
]
"""The name and meaning of a right answer, and then of each of `KINDS`."""
_UNCOVERED = ("not covered", "a word is missing, which counts as wrong here")


@dataclass(frozen=True)
class Section:
    """Everything that the page says about one dataset of analogies."""

    name: str
    bars: list[tuple[Series, Row, list[int]]]
    """Each series, its row, and its count of each outcome."""
    categories: list[Table]
    curves: list[Chart]
    controls: Table | None


def build(
    report: Report[Any],
    evaluations: Sequence[Evaluation],
    rows: Sequence[Row],
    layout: Layout,
    missing: Sequence[Row],
    samples: Sequence[Sequence[PairSample]],
) -> str:
    """`layout`'s notes are its conclusions, then any caveats, and last a note on its tables.

    In a comparison, the leading table is the first.
    """
    first, comparing = evaluations[0], len(evaluations) > 1
    plan = first.plan
    scored = [list(_scored(evaluations, dataset, rows)) for dataset in plan.datasets]
    concluding = 1 if comparing else len(conclusions(plan, rows))
    if layout.answer:
        concluding = 0
    verdicts = [
        *layout.answer,
        *layout.notes[:concluding],
        *(_winning_controls(scored) if comparing else ()),
    ]
    whose = f"With {first.name}: " if comparing else ""
    lacking: dict[tuple[str, str], list[Row]] = {}
    for word in missing:
        lacking.setdefault((word["vectors"], word["dataset"]), []).append(word)
    data = {
        "sheets": [sheet for own in scored for sheet in sheets_of([one.series for one in own])],
        "pictures": [
            picture
            for one, own in zip(evaluations, samples, strict=False)
            for picture in pictures_of(one.name, own)
        ],
        "outcomes": [name for name, _ in _OUTCOMES],
    }
    return page(
        report,
        "Analogy report",
        ", ".join(one.name for one in evaluations),
        Layout(layout.facts, layout.tables[comparing:], layout.notes[concluding:], verdicts),
        template=("report.html", __package__),
        leading=layout.tables[0] if comparing else None,
        example=scored and whose + example(first.runs_on(plan.datasets[0]), first.words),
        protocol=plan.protocol,
        sections=list(map(_section, scored)),
        meanings=MEANINGS,
        outcomes=_OUTCOMES + [_UNCOVERED] * plan.protocol.unknown_wrong,
        lacking=lacking,
        data=data,
        script=script_of(__package__),
    )


def _scored(
    evaluations: Sequence[Evaluation], dataset: Dataset, rows: Sequence[Row]
) -> Iterator[Scored]:
    """Colours tell methods apart; in a comparison they tell vectors apart, and dashes methods."""
    for place, runs in enumerate(zip(*(one.runs_on(dataset) for one in evaluations), strict=True)):
        for hue, (evaluation, run) in enumerate(zip(evaluations, runs, strict=True)):
            method, name = run.method.name, evaluation.name
            series = Series(f"{name} · {method}", evaluation, run, Style(hue, place))
            if len(evaluations) == 1:
                series = Series(method, evaluation, run, Style(place, place))
            own = [
                row
                for row in rows
                if (row["dataset"], row["method"]) == (dataset.name, method)
                and row.get("vectors", name) == name
            ]
            yield Scored(series, own)


def _winning_controls(datasets: Sequence[Sequence[Scored]]) -> Iterator[str]:
    for scored in datasets:
        plan, dataset = scored[0].series.evaluation.plan, scored[0].rows[0]["dataset"]
        for name in dict.fromkeys(one.series.evaluation.name for one in scored):
            whole = [rows[0] for series, rows in scored if series.evaluation.name == name]
            if said := winning_control(whole, plan):
                yield f"{name} on {dataset}. {said}"


def _section(scored: Sequence[Scored]) -> Section:
    series, name = [one.series for one in scored], scored[0].rows[0]["dataset"]
    protocol, bars = series[0].evaluation.plan.protocol, []
    for one, (row, *_) in scored:
        counts = [row["correct_at_1"], *(row[f"errors_{kind}"] for kind in KINDS)]
        counts += [row["questions"] - row["covered"]] * protocol.unknown_wrong
        bars.append((one, row, counts))
    curves = (charts.accuracy_against_k, charts.accuracy_against_similarity)
    return Section(
        name,
        bars,
        list(category_tables(name, scored)),
        [curve(series, protocol) for curve in curves],
        _controls(name, scored) if any(one.is_control for one in series) else None,
    )


def _controls(name: str, scored: Sequence[Scored]) -> Table:
    rows = [
        [
            one.name + (" (control)" if one.is_control else ""),
            decimal(row["mean_similarity"]),
            percent(row["accuracy_at_1"]),
            interval(row, "accuracy_at_1"),
            percent(row["input_win_rate"]),
        ]
        for one, (row, *_) in scored
    ]
    columns = [
        label("method"),
        *map(Column, ["cosine with d", "top-1", "95% interval", "input first"]),
    ]
    return Table(f"{name}: methods beside controls", columns, rows)

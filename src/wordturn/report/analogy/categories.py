"""The page's tables by category, whose cells are shaded and lead to the questions behind them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from wordturn.report import table as show
from wordturn.report.analogy.browser import sheet_name
from wordturn.report.analogy.charts import Series
from wordturn.report.document import Cell
from wordturn.report.table import ABSENT, Column, Row, Table, label

_BARS = "Click a heading to sort, and a category or a figure to see its wrong answers."
_SHADES = (
    "Blue is better and orange worse. A bold figure's 95% interval excludes zero; with many cells, "
    "some will by chance."
)


class Scored(NamedTuple):
    series: Series
    rows: Sequence[Row]
    """The whole dataset's, then those of its groups and categories."""


def category_tables(name: str, scored: Sequence[Scored]) -> Iterator[Table]:
    """Top-1, and then each difference that there is something to measure from."""
    first = scored[0].series.evaluation
    baseline = first.plan.baseline.name
    for per_pair in dict.fromkeys(one.series.run.lookup.per_pair for one in scored):
        alike = [one for one in scored if one.series.run.lookup.per_pair == per_pair]
        title = f"{sheet_name(alike[0].series.run.lookup)}: top-1 by category"
        yield _table(title, alike, "accuracy_at_1", show.percent)
    others = [one for one in scored if one.series.run.method.name != baseline]
    for key, title, write, among in (
        ("accuracy_at_1_difference", f"top-1 minus {first.name}'s, in points", show.points, scored),
        (
            "accuracy_gain",
            f"lead, which is top-1 minus {baseline}'s, in points",
            show.points,
            others,
        ),
        ("mean_gain", f"gain, which is the cosine with d minus {baseline}'s", show.signed, others),
    ):
        if chosen := [one for one in among if one.rows[0].get(key) is not None]:
            yield _table(f"{name}: {title}", chosen, key, write)


def _table(
    title: str, scored: Sequence[Scored], key: str, write: Callable[[float | None], str]
) -> Table:
    is_rate = key == "accuracy_at_1"
    largest = max(abs(row[key] or 0) for one in scored for row in one.rows) or 1

    def figure(series: Series, row: Row) -> str:
        if (value := row[key]) is None:
            return ABSENT
        if is_rate:
            return Cell(write(value), "bar", value, _wrong_answers(series, row))
        low, high = row[f"{key}_low"], row[f"{key}_high"]
        clear = " clear" if low is not None and (low > 0 or high < 0) else ""
        kind = ("better" if value > 0 else "worse") + clear
        return Cell(write(value), kind, abs(value) / largest, _wrong_answers(series, row))

    series, lines = [one.series for one in scored], []
    scopes = zip(*(one.rows for one in scored), strict=True)
    for rows in sorted(scopes, key=lambda own: (own[0]["category"] is None, "group" not in own[0])):
        row = rows[0]
        kind, scope = ("", row["category"])
        if scope is None:
            kind, scope = "total", f"{row.get('group', 'all')} (micro)"
        name = Cell(scope, kind, 0, _wrong_answers(series[0], row))
        interval = [show.interval(row, key)] if is_rate and len(rows) == 1 else []
        lines.append([name, show.share(row), *map(figure, series, rows), *interval])
    columns = [label("category"), Column("covered"), *map(_column, series)]
    columns += [Column("95% interval")] if is_rate and len(series) == 1 else []
    return Table(title, columns, lines, _BARS if is_rate else _SHADES, keys=2)


def _column(series: Series) -> Column:
    method = series.run.method.name
    return Column(method) if series.name == method else Column(series.evaluation.name, method)


def _wrong_answers(series: Series, row: Row) -> str:
    """The address that lists them. A group of categories has none."""
    if "group" in row or not row["covered"]:
        return ""
    category = {} if row["category"] is None else {"category": row["category"]}
    filters = {"dataset": sheet_name(series.run.lookup), **category, "wrong": series.name}
    return f"#{urlencode(filters, errors='replace')}"

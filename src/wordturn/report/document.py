"""A result as one self-contained page. A result with more to show extends its template."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.cells import cell_len

from wordturn.report.base import Report
from wordturn.report.line_chart import Chart
from wordturn.report.markup import render
from wordturn.report.table import Layout, Table

_PRINTED_WIDTH = 125
"""The characters that fit across a sheet of paper, in a table's type."""
_WRAPPED_AT = 16
"""The characters that a longer name keeps on a line, as in tables.html."""


class Shaded(str):
    """A table's cell that is shaded on a page, and may be a link."""

    kind: str
    """Its class: `bar`, `better` or `worse`, or `total` for the name of a row of averages."""
    size: float
    """From 0 to 1: the length of its bar, or the strength of its shade."""
    link: str

    def __new__(cls, text: str, kind: str, size: float, link: str = "") -> "Shaded":
        cell = super().__new__(cls, text)
        cell.kind = kind
        cell.size = size
        cell.link = link
        return cell


def page(
    report: Report[Any],
    title: str,
    subject: str,
    layout: Layout,
    *,
    charts: Sequence[Chart] = (),
    template: tuple[str, str] = ("document.html", "wordturn.report"),
    **values: Any,
) -> str:
    """The page opens with the layout's answer, and then the report's warnings.

    `template` is a file's name and its package, and `values` are what more it needs.
    """
    return render(
        *template,
        title=title,
        subject=subject,
        layout=layout,
        signature=report.signature,
        warnings=report.warnings,
        charts=charts,
        pieces=_pieces,
        **values,
    )


def _pieces(table: Table) -> Iterator[Table]:
    """Paper cannot scroll, so a wide table is cut as it is in a terminal."""
    return table.split(_PRINTED_WIDTH, lambda text: min(cell_len(text), _WRAPPED_AT), 2)

"""The table of each dataset's regularities, and what it says about offsets and planes."""

from collections.abc import Sequence
from statistics import fmean

from wordturn.dialect import option
from wordturn.questions import Dataset
from wordturn.report.table import Column, Layout, Row, Table, decimal, label, share, size
from wordturn.support.wording import counted, some
from wordturn.vectors import Vectors

_COLUMNS = {
    "ocs": Column("OCS", "offsets"),
    "pcs": Column("PCS", "offsets"),
    "plane_ocs": Column("OCS", "planes"),
    "plane_pcs": Column("PCS", "planes"),
}
_KEY = (
    "OCS is the mean cosine between two pairs' offsets, or between their planes of rotation. PCS "
    "is the chance that two true pairs are more alike than two with shuffled targets: 0.5 is "
    "chance. Compare offsets with planes by PCS, since their cosines are on different scales."
)


def layout(
    vectors: Vectors,
    datasets: Sequence[Dataset],
    rows: Sequence[Row],
    missing: Sequence[str],
    composable: int,
) -> Layout:
    tables = [_table(d.name, [row for row in rows if row["dataset"] == d.name]) for d in datasets]
    remarks = [f"{row['category']}: {row['note']}" for row in rows if row["note"]]
    if missing:
        remedy = f" {option('compose')} would make {composable:,}." if composable else ""
        remarks.append(f"No vector for {counted(len(missing), 'word')}: {some(missing)}.{remedy}")
    credits = [f"{d.name}: {d.credit}" for d in datasets if d.credit]
    facts = [("Vectors", size(vectors)), *(("Data", credit) for credit in credits)]
    return Layout(facts, tables, [*remarks, _KEY])


def _table(name: str, rows: Sequence[Row]) -> Table:
    lines = [
        [row["category"], share(row, whole="pairs"), *(decimal(row[key]) for key in _COLUMNS)]
        for row in rows
    ]
    if len(rows) > 1:
        known = ([row[key] for row in rows if row[key] is not None] for key in _COLUMNS)
        lines.append(
            ["mean", "", *(decimal(fmean(values) if values else None) for values in known)]
        )
    columns = [label("category"), Column("pairs"), *_COLUMNS.values()]
    return Table(f"Regularity of {name}", columns, lines, _conclusion(rows))


def _conclusion(rows: Sequence[Row]) -> str:
    leads = [r["plane_pcs"] - r["pcs"] for r in rows if None not in (r["plane_pcs"], r["pcs"])]
    if len(leads) < 2:
        return ""
    planes, offsets = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
    return (
        f"By PCS, planes are the more consistent in {planes} of {len(leads)} categories, and "
        f"offsets in {offsets}. Planes minus offsets is {fmean(leads):+.3f} on average."
    )

"""`datasets`: the datasets that have names."""

import re
from typing import TypedDict

from wordturn.datasets.catalogue import CATALOGUE, DatasetKind
from wordturn.report.base import Report
from wordturn.report.table import ABSENT, Column, Layout, Table, label
from wordturn.signature import sign

_KINDS: dict[DatasetKind, tuple[str, str]] = {
    "analogies": ("Analogies, for `evaluate` and `compare`", "questions"),
    "similarity": ("Word similarity, for `similarity` and `compare`", "pairs"),
    "semeval": ("Degrees of relational similarity, for `semeval`", "relations"),
}


class DatasetRow(TypedDict):
    name: str
    kind: DatasetKind
    size: int
    unit: str
    language: str
    authors: str
    licence: str | None
    path: str
    source: str | None


def list_datasets() -> Report[DatasetRow]:
    """List the datasets that have names, without using the network.

    Returns
    -------
    Report
        A row for each. `licence` is None where it is not known, and `source` is None for a dataset
        in the package. `path` is where a copy is looked for under WORDTURN_DATA.

    Examples
    --------
    >>> [row["name"] for row in list_datasets().rows if row["language"] != "English"]
    ['ca8', 'german']
    """
    rows = [
        DatasetRow(
            name=name,
            kind=entry.kind,
            size=entry.size,
            unit=_KINDS[entry.kind][1],
            language=entry.language,
            authors=entry.credit,
            licence=entry.licence,
            path=entry.path,
            source=entry.address,
        )
        for name, entry in CATALOGUE.items()
    ]
    note = (
        "All but google are downloaded on first use. Where no licence is shown, it is not known: "
        "see the authors' terms before you pass the data on."
    )
    return Report(sign(), (), rows, Layout((), [_table(kind, rows) for kind in _KINDS], [note]))


def _table(kind: DatasetKind, rows: list[DatasetRow]) -> Table:
    title, unit = _KINDS[kind]
    columns = [label("Name"), Column(unit.title()), *map(label, ("Language", "Licence", "Authors"))]
    return Table(title, columns, [_cells(row) for row in rows if row["kind"] == kind])


def _cells(row: DatasetRow) -> list[str]:
    cited = re.sub(r",.* \(", " et al. (", row["authors"])
    return [row["name"], f"{row['size']:,}", row["language"], row["licence"] or ABSENT, cited]

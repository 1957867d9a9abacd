"""`regularity`: how consistent each category's relation is, with no analogy test."""

from collections.abc import Sequence
from statistics import fmean
from typing import Unpack

from wordturn.datasets import DatasetsLike
from wordturn.dialect import option
from wordturn.formats import VectorsLike
from wordturn.questions import Dataset
from wordturn.report.base import Report
from wordturn.report.table import Column, Layout, Row, Table, decimal, label, share, size
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import VocabularyOptions
from wordturn.scoring.regularity import measures
from wordturn.scoring.regularity.categories import (
    Regularities,
    RegularityRow,
    measure,
    paired_words,
)
from wordturn.scoring.settings import resolve_options
from wordturn.signature import describe_datasets, describe_vectors, sign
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


@explicit
def regularity(
    vectors: VectorsLike, datasets: DatasetsLike = "google", **options: Unpack[VocabularyOptions]
) -> Report[RegularityRow]:
    """Measure how alike each category's pairs are (Fournier, Dunbar and Dupoux 2020).

    `ocs` is the mean cosine between two pairs' offsets. `pcs` is the chance that such a cosine is
    above one between pairs whose targets were shuffled: 0.5 means that the pairing does not matter.
    `plane_ocs` and `plane_pcs` are the same for the pairs' planes of rotation.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    datasets : name, path or Dataset, or a list of them

    Returns
    -------
    Report
        A row for each category. A measure that does not exist is None, and `note` says why.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> (row,) = regularity(toy, {"family": [("man", "woman", "king", "queen")]}).rows
    >>> row["ocs"], row["pcs"]
    (1.0, 1.0)
    """
    settings = resolve_options(options)
    loaded = settings.datasets(datasets)
    table = settings.vocabulary.for_pairs(settings.load(vectors), paired_words(loaded))
    settings.vocabulary.warn_if_listed("regularity", table)
    found = measure(table, loaded, settings.protocol)
    signature = sign(
        vectors=describe_vectors(table),
        data=describe_datasets(loaded),
        case=settings.protocol.case,
        shuffles=f"{measures.SHUFFLES}(seed={measures.SEED})",
    )
    files = [*table.origin.files, *(file for dataset in loaded for file in dataset.files)]
    return Report(signature, files, found.rows, _layout(table, loaded, found))


def _layout(vectors: Vectors, datasets: Sequence[Dataset], found: Regularities) -> Layout:
    rows, missing, composable = found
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

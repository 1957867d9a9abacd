"""Any task's scores as one flat dict, for TensorBoard, MLflow or Weights & Biases.

Rows are read by their keys, so a new task has metrics if it names its columns as the others do.
"""

import re
from collections.abc import Iterator, Sequence

from wordturn.report.table import Row

_SYSTEMS = ("vectors", "model")
"""These are part of a key only where there are several, so that a run's name is not in its keys."""
_NAMES = (*_SYSTEMS, "layer", "table", "dataset", "method", "retrieval", "group", "category")
_SCORES = re.compile(
    r"accuracy|(accuracy|precision)_at_\d+|mrr|mean_similarity|spearman|pearson|maxdiff"
    r"|(plane_)?[op]cs|coverage"
)
"""More is better in each."""


def flattened(rows: Sequence[Row], categories: bool = False) -> dict[str, float]:
    """Every defined score. Those of single categories are left out where their whole has one."""
    wholes = {_kind(row) for row in rows if row.get("category") is None}
    kept = [
        row for row in rows if categories or row.get("category") is None or _kind(row) not in wholes
    ]
    return {key: float(value) for key, value in keyed(kept) if value is not None}


def keyed(rows: Sequence[Row], intervals: bool = False) -> Iterator[tuple[str, float | None]]:
    for row, prefix in zip(rows, prefixes(rows), strict=True):
        for name, value in _scores(row):
            key = prefix + short(name)
            yield key, value
            if intervals and f"{name}_low" in row:
                yield from ((key + end, row[name + end]) for end in ("_low", "_high"))


def prefixes(rows: Sequence[Row]) -> list[str]:
    """How the keys of each row begin, in the characters that every tracker takes.

    >>> prefixes([{"dataset": "a/b", "method": "damped:fraction=0.3"}, {"layer": 2}])
    ['a_b/damped_fraction_0.3/', 'layer_2/']
    """
    parts: list[list[str]] = [[] for _ in rows]
    for key in _NAMES:
        values = list(dict.fromkeys(row[key] for row in rows if row.get(key) is not None))
        if key in _SYSTEMS and len(values) == 1:
            continue
        spelled: dict[object, str] = {}
        for value in values:
            name = _plain(f"layer {value}" if key == "layer" else value)
            # Names that differ only in what was replaced must not overwrite each other's scores.
            while name in spelled.values():
                name += "_"
            spelled[value] = name
        for own, row in zip(parts, rows, strict=True):
            if row.get(key) is not None:
                own.append(f"{spelled[row[key]]}/")
    return list(map("".join, parts))


def with_same_keys(rows: Sequence[Row]) -> list[Row]:
    """Rows of several kinds, each with every key, so that they make one CSV file or data frame."""
    blank = dict.fromkeys(key for row in rows for key in row)
    return [{**blank, **row} for row in rows]


def short(name: str) -> str:
    """Top-1 is plain `accuracy`."""
    return name.removesuffix("_at_1")


def _kind(row: Row) -> tuple[object, ...]:
    return row.get("table"), row.get("dataset"), tuple(name for name, _ in _scores(row))


def _scores(row: Row) -> Iterator[tuple[str, float | None]]:
    if "measure" in row:  # `reproduce` has a row for each figure.
        yield row["measure"], row["value"]
    yield from ((name, value) for name, value in row.items() if _SCORES.fullmatch(name))


def _plain(name: str) -> str:
    # MLflow makes a path of a key, so a part cannot be dots alone.
    return re.sub(r"[^\w.-]+", "_", name).strip("._") or "_"

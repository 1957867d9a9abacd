"""The table of guesses that `fill` and `translate` both show."""

from collections.abc import Sequence

from wordturn.dialect import for_caller
from wordturn.report.table import Column, Row, Table, label


def guesses_table(title: str, shown: Sequence[Row], total: int, note: str = "") -> Table:
    """`shown` are the first of `total` rows. The note says how to get any others."""
    lines = [
        [
            row["source"],
            row["target"] or "",
            "" if row["confidence"] is None else f"{row['confidence']:.2f}",
            row["runner_up"] or "",
            row["note"],
        ]
        for row in shown
    ]
    columns = [
        label("source"),
        label("target"),
        Column("confidence"),
        label("runner-up"),
        label("note"),
    ]
    if len(shown) < total:
        saving = for_caller(command="--save FILE", python="save(path)")
        note = f"{note} These are the first {len(shown)}; {saving} writes them all.".lstrip()
    return Table(title, columns, lines, note)

"""Tables of text, ready for any medium, and the way each kind of number is written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from rich.cells import cell_len

from wordturn.support.wording import visible
from wordturn.vectors import Vectors

ABSENT = "-"

Row = Mapping[str, Any]
"""Any task's row, for code that reads it by keys that it computes."""


class Column(NamedTuple):
    title: str
    group: str = ""
    """A heading over this column and its neighbours of the same group."""
    numeric: bool = True


def label(title: str) -> Column:
    return Column(title, numeric=False)


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]
    note: str = ""
    keys: int = 1
    """The leading columns that name a row, repeated if the table is split."""

    def groups(self) -> list[tuple[str, list[int]]]:
        """Runs of columns under one heading. A column with no group is a run of its own."""
        runs = groupby(range(len(self.columns)), lambda n: self.columns[n].group or n)
        return [(key if isinstance(key, str) else "", list(run)) for key, run in runs]

    def widths(self, longest: int) -> list[int]:
        """Each column's width in a monospaced font, if cells are folded at `longest`."""
        lines = [[column.title for column in self.columns], *self.rows]
        widths = [
            min(max(cell_len(visible(cell)) for cell in cells), longest)
            for cells in zip(*lines, strict=True)
        ]
        for heading, run in self.groups():
            room = sum(widths[n] for n in run) + len(run) - 1
            widths[run[0]] += max(min(cell_len(visible(heading)), longest) - room, 0)
        return widths

    def split(self, width: int, longest: int) -> Iterator["Table"]:
        """Pieces that each fit in `width` characters, cut between groups of columns."""
        widths, keys = self.widths(longest), list(range(self.keys))
        pieces: list[list[int]] = [[]]
        for _, run in self.groups():
            if run[0] < self.keys:
                continue
            if pieces[-1] and sum(widths[n] + 1 for n in keys + pieces[-1] + run) - 1 > width:
                pieces.append([])
            pieces[-1] += run
        for number, piece in enumerate(pieces):
            yield replace(
                self,
                title=f"{self.title}, continued" if number else self.title,
                columns=[self.columns[n] for n in keys + piece],
                rows=[[row[n] for n in keys + piece] for row in self.rows],
                note=self.note if number == len(pieces) - 1 else "",
            )


@dataclass(frozen=True)
class Layout:
    """A result as people read it."""

    facts: Sequence[tuple[str, str]]
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()


def percent(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.1%}"


def points(value: float | None) -> str:
    """A difference of two rates, in percentage points."""
    return ABSENT if value is None else f"{100 * value:+.1f}"


def decimal(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.3f}"


def signed(value: float | None) -> str:
    return ABSENT if value is None else f"{value:+.3f}"


def p_value(value: float | None) -> str:
    return ABSENT if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def size(vectors: Vectors) -> str:
    return f"{vectors.name}, {len(vectors):,} words × {vectors.dimensions}"


def share(row: Row, part: str = "covered", whole: str = "questions") -> str:
    return f"{row[part]}/{row[whole]}"


def interval(row: Row, key: str, scale: float = 100, layout: str = ".1f") -> str:
    low, high = row[f"{key}_low"], row[f"{key}_high"]
    return ABSENT if low is None else f"[{scale * low:{layout}}, {scale * high:{layout}}]"

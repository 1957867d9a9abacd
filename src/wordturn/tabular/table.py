"""What a table's first rows show: its separator, its header, and what each column holds."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from wordturn.errors import FileError
from wordturn.support.text import Line
from wordturn.support.wording import counted, quoted
from wordturn.tabular import names
from wordturn.tabular.cells import (
    Kind,
    Row,
    choose_separator,
    columns_of,
    is_sequence,
    kind_of,
    split,
)
from wordturn.tabular.headings import Top
from wordturn.tabular.hints import Hints

_VOTERS = 20
"""About how many lines choose the separator."""


@dataclass(frozen=True)
class Table:
    name: str
    separator: str
    start: int
    """The number of the first line of data."""
    header: Row
    """A name for each column, empty where there is none."""
    columns: list[tuple[str, ...]]
    """The first cells of each column."""
    kinds: list[Kind]
    hints: Hints
    doubt: str
    """A warning to give before the rows are used, if what stood above them might be data."""

    def of_kind(self, *kinds: Kind) -> list[int]:
        return [column for column, kind in enumerate(self.kinds) if kind in kinds]

    def named(self, pattern: re.Pattern[str]) -> list[int]:
        found = [column for column, name in enumerate(self.header) if pattern.fullmatch(name)]
        return found if any(self.header) else []

    @property
    def filled(self) -> list[int]:
        return self.of_kind("text", "whole", "decimal", "list")

    @property
    def numbers(self) -> list[int]:
        """The columns of single numbers, other than a row counter."""
        return [n for n in self.of_kind("whole", "decimal") if not self.is_counter(n)]

    def is_counter(self, column: int) -> bool:
        """Whether a column numbers the rows, as pandas, R and people do."""
        if self.kinds[column] != "whole":
            return False
        if any(self.header) and names.ASIDE.fullmatch(self.header[column]):
            return True
        # Above the first dimension there may be a name such as `0` or `d1`.
        is_dimension = re.search(r"\d", self.header[column])
        return column == 0 and not is_dimension and is_sequence(self.columns[column])

    def chosen(self) -> list[int]:
        """The columns that the user gave with `::columns=`, if any."""
        columns: list[int] = []
        header = [name.lower() for name in self.header]
        for part in filter(None, self.hints.columns.lower().split(",")):
            span = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
            first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
            if 1 <= first <= last <= len(header):
                columns += range(first - 1, last)
            elif part in header:
                columns.append(header.index(part))
            else:
                raise self.unclear(f"there is no column {part!r}", "Give numbers or names", "1,2")
        return columns

    def unclear(self, cause: str, remedy: str, example: str) -> FileError:
        """An error that shows the columns, and how to choose among them."""
        first = [self.header[n] or cells[0] for n, cells in enumerate(self.columns[:8])]
        shown = ", ".join(f"{n} {quoted(cell)}" for n, cell in enumerate(first, 1))
        return FileError(
            f"{self.name}: {cause}. It has {counted(len(self.kinds), 'column')}, starting {shown}. "
            f"{remedy}, like this: {self.name}::columns={example}"
        )


def survey(
    name: str, lines: Sequence[Line], widths: Collection[int], hints: Hints, titles: bool = True
) -> Table:
    """Judge a table by `lines`, its first lines that are not blank.

    `widths` are the numbers of words that a row may have. With none, the rows are vectors.
    """
    above = sum(number <= (hints.header or 0) for number, _ in lines)
    if above == len(lines):
        raise FileError(f"{name} has no rows below line {hints.header}. Check ::header=.")
    voters = lines[above :: len(lines) // _VOTERS + 1]
    separator = choose_separator([text for _, text in voters], widths)
    rows = [split(text, separator) or [""] for _, text in lines]
    header, doubt = rows[above - 1] if above else [], ""
    if hints.header is None:
        above, header, doubtful = Top(lines, rows, separator, widths).headings(titles)
        if doubtful is not None:
            (number, text), last = lines[doubtful], lines[above - 1][0]
            doubt = (
                f"{name}, line {number:,}: {quoted(text)} was taken for a title or header. Add "
                f"::header={last} to the path if it is one, or ::header={number - 1} if not."
            )
    columns = columns_of(rows[above:], len(header))
    # R gives its column of row names no heading.
    header = [""] * (len(header) == len(columns) - 1 and any(columns[-1])) + header
    header = (header + [""] * len(columns))[: len(columns)]
    kinds = list(map(kind_of, columns))
    return Table(name, separator, lines[above][0], header, columns, kinds, hints, doubt)

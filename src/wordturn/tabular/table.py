"""What a table's first rows show: its separator, its header, and what each column holds."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from wordturn.errors import FileError, warn
from wordturn.support.text import Line
from wordturn.support.wording import counted, quoted
from wordturn.tabular import names
from wordturn.tabular.cells import NUMBER, choose_separator, count_numbers, split

Kind = Literal["empty", "text", "whole", "decimal", "list"]
Row = list[str]

BLANK = re.compile(r'[ \t\x1a]*+[,;\t]*+ *$|(""[,;\t])+""$|"?sep=.{1,2}$|```\w*$')
"""A line with no content: an empty row, Excel's `sep=`, or a code fence."""
OPTION = "columns="

_MOST_HEADINGS = 12
_MISSING = re.compile(r"(?i)|n/?a|null|none|#\S+|[-?]+|.*\d[.,]\d.*")
_TOY_WORD = re.compile(r"(?i)[a-z]|\D{0,4}\d+")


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

    def of_kind(self, *kinds: Kind) -> list[int]:
        return [column for column, kind in enumerate(self.kinds) if kind in kinds]

    def is_counter(self, column: int) -> bool:
        """Whether a column numbers the rows, as pandas, R and people do."""
        cells = self.columns[column]
        if self.kinds[column] != "whole" or any(self.header):
            return self.kinds[column] == "whole" and bool(
                names.ASIDE.fullmatch(self.header[column])
            )
        return column == 0 and is_sequence(cells)

    def chosen(self, choice: str) -> list[int]:
        """The columns in `columns=word,3-5`: by name, by number from 1, or as a range."""
        columns: list[int] = []
        width, header = len(self.kinds), [name.lower() for name in self.header]
        for part in choice.removeprefix(OPTION).lower().split(","):
            span = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
            if span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= width:
                columns += range(int(span[1]) - 1, int(span[2] or span[1]))
            elif part and part in header:
                columns.append(header.index(part))
            else:
                raise self.unclear(f"there is no column {part!r}", "Give numbers or names", "1,2")
        return columns

    def unclear(self, cause: str, remedy: str, example: str) -> FileError:
        first = [self.header[n] or cells[0] for n, cells in enumerate(self.columns[:8])]
        shown = ", ".join(f"{n} {quoted(cell)}" for n, cell in enumerate(first, 1))
        return FileError(
            f"{self.name}: {cause}. It has {counted(len(self.kinds), 'column')}, starting {shown}. "
            f"{remedy}, like this: {self.name}::{OPTION}{example}"
        )


def survey(name: str, lines: Sequence[Line], widths: Collection[int], titles: bool = True) -> Table:
    """Judge a table by its first lines that are not blank. `widths` is for `choose_separator`."""
    separator = choose_separator([text for _, text in lines], widths)
    rows = [split(text, separator) for _, text in lines]
    start, header = _headings(name, lines, rows, separator, widths) if titles else (0, [])
    columns = _columns(rows[start:], len(header))
    # R gives the column of row names no heading.
    header = [""] * (len(header) == len(columns) - 1 and any(columns[-1])) + header
    header = (header + [""] * len(columns))[: len(columns)]
    return Table(name, separator, lines[start][0], header, columns, list(map(_kind, columns)))


def is_sequence(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 0 or 1."""
    runs = ([str(first + n) for n in range(len(cells))] for first in (0, 1))
    return len(cells) > 1 and list(cells) in runs


def _columns(rows: list[Row], least: int = 0) -> list[tuple[str, ...]]:
    """The columns of the rows that have the usual width, or that of the header."""
    counts = Counter(map(len, rows))
    usual = max(counts, key=lambda width: (counts[width], width == least, width))
    return list(zip(*(row for row in rows if len(row) == usual), strict=True))


def _kind(column: Sequence[str]) -> Kind:
    """What at least half of the cells are. A column of `::` or `->` only separates others."""
    cells = list(filter(None, column))
    counts = list(map(count_numbers, cells))
    if len(set(cells)) < 2 and re.fullmatch(r"[-:=>→|]*", "".join(cells)):
        return "empty"
    if 2 * counts.count(0) > len(cells):
        return "text"
    if counts.count(1) < len(cells) - counts.count(0) - counts.count(1):
        return "list"
    return "decimal" if any(map(_is_decimal, cells)) else "whole"


def _is_decimal(cell: str) -> bool:
    return not cell.lstrip("-+").isdigit() and count_numbers(cell) > 0


def _headings(
    name: str, lines: Sequence[Line], rows: list[Row], separator: str, widths: Collection[int]
) -> tuple[int, Row]:
    """How many rows stand above the data, and which of them names the columns."""
    kinds = list(map(_kind, _columns(rows)))
    tops = range(min(len(rows) - 1, _MOST_HEADINGS))
    apart = [lines[n + 1][0] > lines[n][0] + 1 for n in tops]

    def is_header(n: int) -> bool:
        later = [cell for row in rows[n + 1 : n + 5] for cell in row if cell]
        return _labels_numbers(rows[n], kinds, later, separator, widths) or (
            bool(widths) and names.are_headings(rows[n], separator) and not _is_toy(rows[n], later)
        )

    # Anything may stand above a header that follows a blank line.
    start = next((n + 1 for n in tops[:-1] if apart[n] and is_header(n + 1)), 0)
    header: Row = []
    for n in tops[start:]:
        if is_header(n) and not (header and widths and rows[n] != header):
            header = max(rows[n], header, key=lambda row: len(set(row)))
        elif header or not _is_title(rows[n], rows[n + 1 :], kinds, apart[n], separator, widths):
            break
        start = n + 1
    if start and widths and not header:
        warn(
            f"{name}, line {lines[start - 1][0]:,}: {quoted(lines[start - 1][1])} was taken for a "
            "title or header. If it is one, start it with '# '; if not, mend it or move it down."
        )
    return start, header


def _labels_numbers(
    row: Row, kinds: list[Kind], later: Row, separator: str, widths: Collection[int]
) -> bool:
    """Whether a row has names, or pandas' `0,1,2`, where the others have numbers."""
    row = [""] * (len(row) == len(kinds) - 1) + row
    numeric = [n for n, kind in enumerate(kinds) if kind not in ("text", "empty")]
    if any(row[len(kinds) :]) or not numeric or kinds.count("text") < min(widths, default=0):
        return False
    cells = [row[n] if n < len(row) else "" for n in numeric if n or row[n]]
    labels = [not count_numbers(cell) and not _MISSING.fullmatch(cell) for cell in cells]
    if all(labels):
        return bool(labels) or any(row)
    numbers = sorted(filter(NUMBER.fullmatch, row), key=lambda cell: (len(cell), cell))
    # `a,1,2,3` could be a vector, so it takes two signs of a header.
    signs = (
        separator != " ",
        all(names.is_known(cell) and not names.rank(cell).isalpha() for cell in row[:2]),
        len(numbers) > 2 and 2 * sum(map(_is_decimal, later)) > len(later),
    )
    return is_sequence(numbers) and sum(signs) > 1


def _is_toy(row: Row, later: Row) -> bool:
    """Whether the words are themselves like names of columns: a, b, c or w1, w2, w3."""
    toy = (2 * sum(map(bool, map(_TOY_WORD.fullmatch, own))) > len(own) for own in (row, later))
    return all(toy)


def _is_title(
    row: Row, rest: list[Row], kinds: list[Kind], apart: bool, mark: str, widths: Collection[int]
) -> bool:
    cells, width = list(filter(None, row)), len(kinds) - kinds.count("empty")
    numbers = sum(map(count_numbers, cells))
    if any(map(_is_decimal, cells)) and not (apart or row[0].startswith("#")):
        return False
    if not widths:
        dimensions = len(kinds) - kinds.count("text") - kinds.count("empty") + kinds.count("list")
        return (
            numbers < dimensions
            and 2 * numbers <= len(cells) > 0
            and not any(map(_MISSING.fullmatch, cells[1:]))
        )
    if 2 * len(set(cells) & {cell for other in rest for cell in other}) > len(cells):
        return False
    if len(cells) != width:
        return apart or not width < 2 * len(cells) <= 2 * len(kinds)
    # A row of the right width stands out only by its capitals, or by naming a language.
    capitals = [any(cell[:1].isupper() for cell in own[:width]) for own in (cells, *rest)]
    stands_out = capitals[0] and not any(capitals[1:]) and len(rest) > 1
    return (stands_out and (apart or mark != " ")) or (len(cells) == 2 and "english" in cells[:1])

"""Telling the titles and the header at the top of a table from its first rows of data."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from wordturn.support.text import Line
from wordturn.tabular import names
from wordturn.tabular.cells import (
    NUMBER,
    Row,
    columns_of,
    count_numbers,
    is_decimal,
    is_sequence,
    kind_of,
)

_MOST_ROWS = 12
_FAULTY_NUMBER = re.compile(r"(?i)|n/?a|null|none|#\S+|[-?]+|.*\d\W\d.*")
_TOY_WORD = re.compile(r"(?i)[a-z](/[a-z])*|\D*\d+")


class Headings(NamedTuple):
    rows: int
    """How many rows stand above the data."""
    header: Row
    doubtful: int | None
    """The first of those rows that might be data after all."""


class Top:
    """A table's first rows. `widths` says how many words a row may have, and is empty for vectors.

    A row is compared with what the columns hold in all the rows.
    """

    def __init__(
        self, lines: Sequence[Line], rows: list[Row], separator: str, widths: Collection[int]
    ) -> None:
        self._lines, self._rows, self._separator, self._widths = lines, rows, separator, widths
        self._kinds = kinds = list(map(kind_of, columns_of(rows)))
        self._numeric = [n for n, kind in enumerate(kinds) if kind not in ("text", "empty")]

    def headings(self, titles: bool) -> Headings:
        """Find any titles, and then any rows that name the columns."""
        candidates = range(min(len(self._rows) - 1, _MOST_ROWS))
        # Anything, such as a date or an author, may stand above a blank line and a header.
        after_gaps = [n for n in candidates[1:] if titles and self._is_apart(n - 1)]
        start = next(filter(self._is_header, candidates), 0) if after_gaps else 0
        start = start if start in after_gaps else 0
        width = len(self._kinds) - self._kinds.count("empty")
        doubts = [n for n in range(start) if sum(map(bool, self._rows[n])) == width]
        header: Row = []
        for n in candidates[start:]:
            row = self._rows[n]
            if self._is_header(n) and (not header or self._continues(header, row)):
                header = max(row, header, key=lambda cells: len(set(cells)))
            elif header or not titles or not self._is_title(n):
                break
            start = n + 1
        if start and not self._is_sure(self._rows[start - 1], header):
            doubts.append(start - 1)
        return Headings(start, header, min(doubts, default=None))

    def _is_apart(self, n: int) -> bool:
        """Whether a blank line, a comment or a section follows the row."""
        return self._lines[n + 1][0] > self._lines[n][0] + 1

    def _is_header(self, n: int) -> bool:
        row, below = self._rows[n], [cell for row in self._rows[n + 1 : n + 5] for cell in row]
        if self._labels_numbers(row, below):
            return True
        if not self._widths or any(count_numbers(row[n]) for n in self._numeric if n < len(row)):
            return False
        # In a toy file the words are themselves like names: a, b, c, or w1, w2, w3.
        is_toy = all(_mostly(_TOY_WORD.fullmatch, cells) for cells in (row, below))
        return names.could_be_header(row, self._separator) and not is_toy

    def _continues(self, header: Row, row: Row) -> bool:
        """Whether a second row of headings is likelier than a faulty first row of data."""
        named = (names.could_be_header(own, self._separator) for own in (row, header))
        return not self._widths or row == header or tuple(named) == (True, False)

    def _labels_numbers(self, row: Row, below: Row) -> bool:
        """Whether a row has names, or pandas' `0,1,2`, where the other rows have numbers."""
        kinds = self._kinds
        if any(row[len(kinds) :]) or kinds.count("text") < min(self._widths, default=0):
            return False
        # R gives its column of row names no heading, and pandas gives its index an empty one.
        row = [""] * (len(row) == len(kinds) - 1) + row + [""] * (len(kinds) - len(row))
        above = [row[n] for n in self._numeric if n or row[n]]
        if not any(count_numbers(cell) or _FAULTY_NUMBER.fullmatch(cell) for cell in above):
            return bool(self._numeric)
        numbers = sorted(filter(NUMBER.fullmatch, row), key=lambda cell: (len(cell), cell))
        # `a,1,2,3` could be a vector, so it takes two signs of a header.
        signs = (
            self._separator != " ",
            all(names.is_known(cell) and not names.place(cell).isalpha() for cell in row[:2]),
            len(numbers) > 2 and _mostly(is_decimal, below),
        )
        return is_sequence(numbers) and sum(signs) > 1

    def _is_title(self, n: int) -> bool:
        cells, rest = list(filter(None, self._rows[n])), self._rows[n + 1 :]
        if not cells:
            return True
        if any(map(is_decimal, cells)) and not (self._is_apart(n) or cells[0].startswith("#")):
            return False
        if not self._widths:
            too_few = sum(map(count_numbers, cells)) < len(self._numeric) + ("list" in self._kinds)
            is_faulty = any(map(_FAULTY_NUMBER.fullmatch, cells[1:]))
            return too_few and not is_faulty and not _mostly(count_numbers, cells)
        if _mostly({cell for row in rest for cell in row}.__contains__, cells):
            return False
        width = len(self._kinds) - self._kinds.count("empty")
        if len(cells) != width:
            # A row with a word missing, or with an unquoted phrase, is reported as a bad line.
            is_long = len(cells) > len(self._kinds) and not cells[0].islower()
            return self._is_apart(n) or is_long or 2 * len(cells) <= width
        return self._stands_out(n, cells, rest)

    def _stands_out(self, n: int, cells: Row, rest: list[Row]) -> bool:
        """Whether a row as wide as the data names a dictionary, or alone has capitals."""
        if len(cells) == 2 and re.search(r"(?i)\b(english|dictionary)\b", " ".join(cells)):
            return True
        has_capitals = [any(cell[:1].isupper() for cell in row) for row in (cells, *rest)]
        if not has_capitals[0] or any(has_capitals[1:]) or len(rest) < 2:
            return False
        # A short set of questions may well open with its only proper names.
        is_telling = len(rest) >= 10 or any(map(names.is_known, cells))
        return self._is_apart(n) or is_telling or (len(cells) == 2 and self._separator != " ")

    def _is_sure(self, last: Row, header: Row) -> bool:
        if not self._widths and header:
            # `origin,0,1` might be a short vector.
            return len(header) > 4 or not header[-1].isdigit() or names.is_known(header[0])
        if not self._widths:
            # A single word might be a row that has lost its numbers.
            return len(" ".join(last).split()) > 1
        if header and self._numeric:
            # Text above the only number might be a mistyped rating.
            return "" in header or any(map(names.is_known, header))
        return bool(header) and names.is_surely_header(header, self._separator)


def _mostly(test: Callable[[str], object], cells: Row) -> bool:
    filled = list(filter(None, cells))
    return 2 * sum(map(bool, map(test, filled))) > len(filled)

"""Telling the titles and the header at the top of a table from its first rows of data."""

import re
from collections.abc import Collection, Sequence
from statistics import mode

from wordturn.support.text import Line
from wordturn.tabular import names
from wordturn.tabular.cells import NUMBER, Row, columns_of, count_numbers, is_sequence, kind_of
from wordturn.tabular.hints import about_header

_MOST_ROWS = 12
_FAULTY_NUMBER = re.compile(r"(?i)|n/?a|null|none|#\S+|[-?]+|.*\d\W\d.*")


class Top:
    """A table's first rows. A row has `widths` words, or with none is a vector."""

    def __init__(self, lines: Sequence[Line], rows: list[Row], mark: str, widths: Collection[int]):
        self._lines, self._rows, self._separator, self._widths = lines, rows, mark, widths
        self._kinds = list(map(kind_of, columns_of(rows)))
        self._filled = [list(filter(None, row)) for row in rows]
        self._usual = mode(map(len, reversed(self._filled)))

    def headings(self, titles: bool, asked: set[str]) -> tuple[int, Row, str]:
        """How many rows stand above the data, the header, and what the user must be told."""
        lines, candidates = self._lines, range(min(len(self._rows) - 1, _MOST_ROWS))
        for n, row in zip(candidates, self._rows, strict=False):
            is_asked = bool(asked) and asked <= set(map(str.lower, row))
            # Anything, such as a date or an author, may stand above a blank line and a header.
            has_data_above = max(self._usual, 2) in map(len, self._filled[:n])
            is_header = is_asked or self._has_roles(n) or self._labels_numbers(row)
            if is_header and (not has_data_above or self._is_apart(n - 1)):
                is_sure = not has_data_above and (is_asked or self._is_sure(row))
                return n + 1, row, "" if is_sure else about_header(lines[0], lines[n][0])
        n = next((n for n in candidates if not (titles and self._is_title(n))), len(candidates))
        if n:
            return n, [], about_header(lines[0], lines[n - 1][0])
        return 0, [], about_header(lines[0], lines[0][0], kept=True) if self._is_odd() else ""

    def _is_apart(self, n: int) -> bool:
        """Whether a blank line, a comment or a section follows the row."""
        return self._lines[n + 1][0] > self._lines[n][0] + 1

    def _has_roles(self, n: int) -> bool:
        row, is_bare = self._rows[n], self._separator == " " and '"' not in self._lines[n][1]
        ordered = names.in_order(row, plain=is_bare) if self._widths else []
        others = [x for x in row if names.CATEGORY.fullmatch(x) or names.ASIDE.fullmatch(x)]
        # Two names among four cells could be half of a question.
        is_named = bool(ordered) and (len(row) != 4 or len(ordered + others) > 2)
        return is_named and not any(map(count_numbers, row))

    def _labels_numbers(self, row: Row) -> bool:
        """Whether a row has names, or pandas' `0,1,2`, where the other rows have numbers."""
        kinds = self._kinds
        if is_sequence(numbers := list(filter(NUMBER.fullmatch, row))):
            # `a,1,2,3` could be a vector, so it takes two signs of a header.
            is_named = names.has_role(row) or "" in row or (numbers == row and kinds[0] != "whole")
            is_long = len(numbers) > 4 and "decimal" in kinds
            return sum((self._separator != " ", is_named, is_long)) > 1
        if any(row[len(kinds) :]) or kinds.count("text") < min(self._widths, default=0):
            return False
        # R gives its column of row names no heading, and pandas gives its index an empty one.
        padded = [""] * (len(row) == len(kinds) - 1) + row + [""] * len(kinds)
        numeric = [at for at, kind in enumerate(kinds) if kind not in ("text", "empty")]
        above = [padded[at] for at in numeric if any(padded[: at + 1])]
        is_data = any(count_numbers(cell) or _FAULTY_NUMBER.fullmatch(cell) for cell in above)
        return bool(numeric) and not is_data

    def _is_sure(self, header: Row) -> bool:
        """Among words, `input,output` could be a pair, and text above numbers a mistyped rating."""
        order = names.in_order(header, plain=len(header) in (2, 4)) or names.in_order(header)[2:]
        is_named = names.has_role(header, names.RATING, names.ASIDE) or is_sequence(header)
        # Numerals are words too, so only a column with nothing but numbers bears a header out.
        below = columns_of(self._rows[self._rows.index(header) + 1 :])
        has_numbers = any(
            any(cells) and all(map(count_numbers, filter(None, cells))) for cells in below
        )
        is_borne_out = (
            is_named
            and (has_numbers or is_sequence(header))
            and len(self._rows) > 2
            and self._labels_numbers(header)
        )
        return not (self._widths and header[0]) or bool(order) or is_borne_out

    def _is_title(self, n: int) -> bool:
        """Whether a row fits so badly that it is no faulty row of data, which would be refused."""
        row, usual, is_apart = self._filled[n], self._usual, self._is_apart(n)
        is_prose = not "".join(row)[:1].islower() and (is_apart or len(row) > len(self._kinds))
        is_text = is_apart or 2 * sum(map(count_numbers, row)) < max(len(row), 1)
        return len(row) != usual and is_text and (2 * len(row) <= usual or is_prose)

    def _is_odd(self) -> bool:
        """Whether a first row that fits the table has anything of a header about it."""
        row, *rest = self._filled
        if not self._widths:
            is_numbered = is_sequence(list(filter(NUMBER.fullmatch, row)))
            return is_numbered and self._separator != " " and "decimal" in self._kinds
        below = {cell for other in rest for cell in other}
        own, others, tests = "".join(row), "".join(below), (str.isupper, str.isdigit, "_".__eq__)
        stands_out = any(any(map(test, own)) and not any(map(test, others)) for test in tests)
        # Most CSV files have a header, and over text nothing shows whether this one does.
        is_csv = self._separator in ",;" and set(self._kinds) <= {"text", "empty"}
        is_named = bool(rest) and (names.has_role(row) or bool(names.in_order(row)))
        return below.isdisjoint(row) and (is_named or (len(rest) > 2 and (stands_out or is_csv)))

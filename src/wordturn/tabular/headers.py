"""The role names that a header may have, and telling a header and titles from the first data."""

import re
from collections.abc import Callable, Sequence
from statistics import mode
from typing import NamedTuple

from wordturn.support.wording import quoted
from wordturn.tabular.cells import NUMBER, Cells, columns_of, count_numbers, is_sequence, kind_of
from wordturn.tabular.records import Record

# Each role name is matched as a whole cell.
WORD = re.compile(r"(?i)word|token|term|vocab")
CATEGORY = re.compile(r"(?i)category|section|relation|type|group")
ASIDE = re.compile(r"(?i)|id|index|unnamed: 0|(note|comment|remark)s?")
RATING = re.compile(r"(?i)score|rating|sim|similarity|simlex999|human \(mean\)")

_PLAIN_ORDERS = ("source target", "src tgt", "word1 word2 word3 word4", "worda wordb wordc wordd")
_ORDERS = (*_PLAIN_ORDERS, "input output", "subject object", "a b c d", "a a* b b*")
"""The last four could as well be a pair or a question."""

_MOST_ROWS_ABOVE = 12
_FAULTY_NUMBER = re.compile(r"(?i)|n/?a|null|none|#\S+|[-?]+|.*\d\W\d.*")


class Shape(NamedTuple):
    """What a caller expects of a table."""

    noun: str
    """What its rows are, for messages."""
    widths: tuple[int, ...]
    """How many words a row may have. Empty for a table of vectors."""
    has_titles: bool = True
    """Whether a first row with few cells is a title, even if no header follows it."""
    is_ragged: bool = False
    """Whether rows may lack cells. Spaces then separate only where nothing else does."""
    is_header: Callable[[Cells], bool] | None = None
    """Recognises a header by names that only this kind of table has."""
    is_section: Callable[[str], bool] | None = None
    """Recognises a line that names a section, and so is no row."""


class Headings(NamedTuple):
    rows_above: int
    """How many rows stand above the data, with the header itself."""
    names: Cells
    doubt: str = ""
    """What the user must be told, if these rows could be read in another way."""


def in_order(header: Sequence[str], plain: bool = False, least: int = 2) -> list[int]:
    """The columns whose names give their order, in that order, if there are enough of them.

    With `plain`, names that could be ordinary words of a question do not count.
    """
    keys = [
        re.sub(r"^# ?|(?<=word)[ _.]", "", name.lower()).replace("_star", "*") for name in header
    ]
    orders = map(str.split, _PLAIN_ORDERS if plain else _ORDERS)
    found = max(([keys.index(name) for name in own if name in keys] for own in orders), key=len)
    return found if len(found) >= least else []


def is_spare(name: str) -> bool:
    """Whether a heading says that its column holds no words to be read."""
    return bool(CATEGORY.fullmatch(name) or ASIDE.fullmatch(name))


def about_header(first: Record, last: int, kept: bool = False) -> str:
    """Say how the lines from `first` to number `last` were taken, and how to settle that."""
    if last > first.line:
        subject = f"{quoted(first.text)} and all down to line {last:,} were"
    else:
        subject = f"{quoted(first.text)} was"
    how = "kept as data" if kept else "taken for a title or header"
    advice = f"::header={last} to the path for a header, or ::header={first.line - 1} for data"
    return f"line {first.line:,}: {subject} {how}. Add {advice}."


def _has_role(row: Sequence[str], *roles: re.Pattern[str]) -> bool:
    """Whether any cell names a column of words, or has one of the further `roles`."""
    named = (role.fullmatch(cell) for cell in row if cell for role in (WORD, *roles))
    return any(named) or bool(in_order(row, plain=True, least=1))


class FirstRows:
    """The top of a table, in which to find the header."""

    def __init__(self, records: Sequence[Record], separator: str, shape: Shape) -> None:
        self._records = records
        self._separator = separator
        self._shape = shape
        self._rows = [record.cells for record in records]
        self._kinds = list(map(kind_of, columns_of(self._rows)))
        self._filled = [list(filter(None, row)) for row in self._rows]
        self._usual_width = mode(map(len, reversed(self._filled)))

    def header(self, asked: set[str]) -> Headings:
        """`asked` has the names of the columns that the user chose, in lower case."""
        records = self._records
        is_own_header = self._shape.is_header
        candidates = range(min(len(records) - 1, _MOST_ROWS_ABOVE))
        for n in candidates:
            row = self._rows[n]
            is_known = bool(asked) and asked <= set(map(str.lower, row))
            is_known = is_known or bool(is_own_header and is_own_header(row))
            if not (is_known or self._has_roles(n) or self._labels_numbers(row)):
                continue
            # Anything, such as a date or an author, may stand above a blank line and a header.
            has_data_above = max(self._usual_width, 2) in map(len, self._filled[:n])
            if not has_data_above and (is_known or self._is_sure(n)):
                return Headings(n + 1, row)
            if not has_data_above or is_known or self._is_apart(n - 1):
                # Names for groups of columns may stand above those of the columns.
                has_second_row = n + 1 in candidates and self._is_second_row_of_names(n + 1)
                last = n + 1 if has_second_row else n
                doubt = about_header(records[0], records[last].line)
                return Headings(last + 1, self._rows[last], doubt)
        titles = 0
        while self._shape.has_titles and titles in candidates and self._is_title(titles):
            titles += 1
        if titles:
            return Headings(titles, [], about_header(records[0], records[titles - 1].line))
        if self._could_be_a_header():
            return Headings(0, [], about_header(records[0], records[0].line, kept=True))
        return Headings(0, [])

    def _is_second_row_of_names(self, n: int) -> bool:
        row = self._rows[n]
        return bool(row[0]) and self._labels_numbers(row) and self._is_sure(n)

    def _is_apart(self, n: int) -> bool:
        """Whether a blank line, a comment or a section follows the row."""
        return self._records[n + 1].line > self._records[n].next_line

    def _has_roles(self, n: int) -> bool:
        row = self._rows[n]
        if not self._shape.widths or any(map(count_numbers, row)):
            return False
        is_unquoted_prose = self._separator == " " and '"' not in self._records[n].text
        ordered = in_order(row, plain=is_unquoted_prose)
        # Two names among four cells could be half of a question.
        if len(row) == 4 and 4 in self._shape.widths:
            return bool(ordered) and len(ordered) + sum(map(is_spare, row)) > 2
        return bool(ordered)

    def _labels_numbers(self, row: Cells) -> bool:
        """Whether a row has names, or pandas' `0,1,2`, where the other rows have numbers."""
        kinds = self._kinds
        if is_sequence(numbers := list(filter(NUMBER.fullmatch, row))):
            # `a,1,2,3` could be a vector, so it takes two signs of a header.
            is_delimited = self._separator != " "
            is_named = _has_role(row) or "" in row or (numbers == row and kinds[0] != "whole")
            is_above_decimals = "decimal" in kinds and len(numbers) > (2 if is_delimited else 4)
            return sum([is_delimited, is_named, is_above_decimals]) > 1
        if any(row[len(kinds) :]) or kinds.count("text") < min(self._shape.widths, default=0):
            return False
        if self._shape.widths and len(kinds) > 1 and not any(row[1:]):
            return False  # This is a title, though it stands above the rows' numbers.
        # R gives its column of row names no heading, and pandas gives its index an empty one.
        padded = ["", *row] if len(row) == len(kinds) - 1 else row + [""] * len(kinds)
        numeric = [at for at, kind in enumerate(kinds) if kind not in ("text", "empty")]
        above = [padded[at] for at in numeric if any(padded[: at + 1])]
        is_data = any(count_numbers(cell) or _FAULTY_NUMBER.fullmatch(cell) for cell in above)
        return bool(numeric) and not is_data

    def _is_sure(self, n: int) -> bool:
        """Among words, `input,output` could be a pair, and text above numbers a mistyped rating."""
        row = self._rows[n]
        if not self._shape.widths or not row[0]:
            return True
        if in_order(row, plain=len(row) in (2, 4)) or len(in_order(row)) == 4:
            return True
        if len(self._rows) < 3 or not self._labels_numbers(row):
            return False
        if is_sequence(row):
            return True
        # Numerals are words too. So four cells may be a question, and otherwise only a column
        # with nothing but numbers bears a name out.
        if len(row) == 4 and 4 in self._shape.widths:
            return False
        below = (list(filter(None, cells)) for cells in columns_of(self._rows[n + 1 :]))
        has_numbers = any(cells and all(map(count_numbers, cells)) for cells in below)
        return has_numbers and _has_role(row, RATING, ASIDE)

    def _is_title(self, n: int) -> bool:
        """Whether a row fits so badly that it is no faulty row of data, which would be refused."""
        row = self._filled[n]
        is_apart = self._is_apart(n)
        is_prose = not "".join(row)[:1].islower() and (is_apart or len(row) > len(self._kinds))
        is_text = is_apart or 2 * sum(map(count_numbers, row)) < max(len(row), 1)
        is_short = 2 * len(row) <= self._usual_width
        return len(row) != self._usual_width and is_text and (is_short or is_prose)

    def _could_be_a_header(self) -> bool:
        """Whether a first row that fits the table has anything of a header about it."""
        row, *rest = self._filled
        if not self._shape.widths:
            is_numbered = is_sequence(list(filter(NUMBER.fullmatch, row)))
            return is_numbered and self._separator != " " and "decimal" in self._kinds
        below = {cell for other in rest for cell in other}
        if not rest or not below.isdisjoint(row):
            return False
        if _has_role(row) or in_order(row):
            return True
        own = "".join(row)
        others = "".join(below)
        stands_out = any(
            any(map(is_sign, own)) and not any(map(is_sign, others))
            for is_sign in (str.isupper, str.isdigit, "_".__eq__)
        )
        # Most CSV files have a header, and over text nothing shows whether this one does.
        is_csv = self._separator in ",;" and set(self._kinds) <= {"text", "empty"}
        return len(rest) > 2 and (stands_out or is_csv)

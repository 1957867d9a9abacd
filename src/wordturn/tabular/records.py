"""Text as records of cells: choosing its dialect, reading it with `csv`, and finding each cell."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from statistics import median_high, median_low
from typing import NamedTuple

from wordturn.support.text import LINE
from wordturn.tabular.cells import Cells, count_numbers

MOST_LINES_IN_A_RECORD = 2000
"""pandas writes an array in a cell as NumPy prints it, a few numbers to a line."""

_EMPTY_ROW = r'[ \t\x1a]*+(,*+|;*+) *$|(""[,;\t])+""$'
MARKDOWN_RULE = re.compile(r"\|[ :]*---[-|: ]*$")
BLANK = re.compile(rf'{_EMPTY_ROW}|"?sep=.{{1,2}}$|```\w*$|{MARKDOWN_RULE.pattern}')
"""A line with no content: an empty row, Excel's `sep=`, or Markdown's fence or rule."""

DECLARED_SEPARATOR = re.compile(r'"?sep=([^\r\n"])"?[\r\n]')
_CURLY_QUOTES = re.compile(r"(?<![^ ])“([^“” ]+ [^“”]+)”(?![^ ])")
_SPACED_CLOSING_MARK = re.compile(r'(?<=[^\s,;|])"( ++)(?=[,;|\t\r\n]|$)')
_WITHIN_A_NUMBER = re.compile(r"(?<=\d)[,:](?=\d)")
_PADDING = " \t\u00a0\u200b\ufeff"


class Dialect(NamedTuple):
    separator: str
    """A space stands for any run of blanks, and a colon for any run of colons."""
    quotes: bool = True
    """Whether quotation marks enclose cells. In GloVe's files they are part of the words."""


class Record(NamedTuple):
    """One row of a table, and where it lies in the file."""

    line: int
    """The number of its first line, counted from 1."""
    cells: Cells
    text: str
    """As it is written, without its last line end."""
    start: int = 0
    """The index of `text` in the file's text."""

    @property
    def next_line(self) -> int:
        return self.line + max(len(LINE.findall(self.text)), 1)


def read_records(content: str, dialect: Dialect) -> Iterator[Record]:
    """Every record, blank ones too. A quoted cell may span lines."""
    number = 1
    start = 0
    while line := LINE.match(content, start):
        lines = [line]
        may_span_lines = dialect.quotes and '"' in line[1]
        # Nearly every line is a whole record, and is then parsed only once.
        if may_span_lines and (whole := _read_csv([line[1]], dialect.separator)):
            cells = (
                split(line[1], dialect) if dialect.separator == " " else _tidy(whole[0], dialect)
            )
        else:
            if may_span_lines:
                lines = _lines_of_record(content, start, dialect.separator) or lines
            cells = split(content[start : lines[-1].end(1)], dialect)
        yield Record(number, cells, content[start : lines[-1].end(1)], start)
        number += len(lines)
        start = lines[-1].end()


def split(text: str, dialect: Dialect) -> Cells:
    """One record's cells, without their padding."""
    cells = _padded_cells(text, dialect)
    return cells if dialect.separator == " " else _tidy(cells, dialect)


def _tidy(cells: Cells, dialect: Dialect) -> Cells:
    if dialect.separator == ":":
        cells = list(filter(None, cells))
    return [cell.strip(_PADDING) or cell.strip(" \t") for cell in cells]


def cell_spans(text: str, dialect: Dialect) -> list[tuple[int, int]]:
    """Where each cell starts and ends in a record's text, with its quotes and padding."""
    separator = dialect.separator
    spans = []
    end = -1
    closed = (text.replace("\t", " ") if separator == " " else text) + separator
    for cell in _padded_cells(text, dialect):
        while separator == " " == closed[end + 1]:
            end += 1
        start = end + 1
        # `csv` keeps the separators that lie within a cell, so they tell how far the cell goes.
        for _ in range(cell.count(separator) + 1):
            end = closed.index(separator, end + 1)
        spans.append((start, end))
    return spans


def _padded_cells(text: str, dialect: Dialect) -> Cells:
    separator = dialect.separator
    if separator == " ":
        text = text.replace("\t", " ").strip(" ")
        if dialect.quotes and "“" in text:
            text = _CURLY_QUOTES.sub(r'"\1"', text)
    parsed = _parse(lambda: iter([text]), separator) if dialect.quotes and '"' in text else None
    # Quotation marks that `csv` cannot read are words themselves.
    cells = parsed[0] if parsed else text.split(separator)
    if separator != " ":
        return cells
    if parsed and all(cell.strip(" ") for cell in cells):
        return cells
    return list(filter(None, text.split(" ")))


def _parse(lines: Callable[[], Iterator[str]], separator: str) -> tuple[Cells, int] | None:
    """The first record, as CSV or as one of two common departures from it."""
    # R escapes a quotation mark with a backslash.
    if parsed := _read_csv(lines(), separator) or _read_csv(lines(), separator, escape="\\"):
        return parsed
    # `csv` allows no space after a closing mark, so such spaces are moved inside it.
    return _read_csv((_SPACED_CLOSING_MARK.sub(r'\1"', line) for line in lines()), separator)


def _read_csv(
    lines: Iterable[str], separator: str, escape: str | None = None
) -> tuple[Cells, int] | None:
    """The cells of the first record and the number of its lines, or None if it is not CSV."""
    reader = csv.reader(
        lines, delimiter=separator, escapechar=escape, skipinitialspace=True, strict=True
    )
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return None


def _lines_of_record(content: str, start: int, separator: str) -> list[re.Match[str]]:
    """The lines that `csv` takes for the record at `start`. Empty if they make no record."""

    def following() -> Iterator[re.Match[str]]:
        return islice(LINE.finditer(content, start), MOST_LINES_IN_A_RECORD)

    parsed = _parse(lambda: (line[0] for line in following()), separator)
    lines = list(islice(following(), parsed[1] if parsed else 0))
    if len(lines) > 1:
        # Equally wide lines are rows of their own, if the quotation marks could be in their words.
        rows = [line[1].split(separator) for line in lines]
        is_regular = len(set(map(len, rows))) == 1 and len(rows[0]) > 1
        if is_regular and (separator == " " or ('"' in rows[0] and '"' in rows[-1])):
            return []
    return lines


def choose_dialect(
    content: str, separators: str, judge: Callable[[Dialect], tuple[float, ...]]
) -> Dialect:
    """The dialect that the text declares, or else the one that `judge` rates highest."""
    if declared := DECLARED_SEPARATOR.match(content):
        return Dialect(declared[1])
    present = [Dialect(separator) for separator in separators if separator in content]
    if len(present) > 1:
        return max(present, key=judge)
    return present[0] if present else Dialect(separators[0])


def merit_as_words(
    records: Sequence[Record], dialect: Dialect, widths: Sequence[int]
) -> tuple[float, ...]:
    """How well a dialect reads records that should have one of these numbers of words."""
    rows = [_true_cells(record, dialect) for record in records]
    if all(len(row) - row.count("") < 2 for row in rows):
        return (0,)
    parted = [row for row in rows if len(row) > 1]
    share = len(parted) / len(rows)
    regular = max(Counter(map(len, parted)).values()) / len(rows)
    fitting = [row for row in parted if len(list(filter(None, row))) in widths]
    fit = len(fitting) / len(rows)
    numbers = sum(count_numbers(cell) == 1 for row in fitting[:20] for cell in row)
    if dialect.separator == "\t" and share >= 0.5:
        return (4,)
    if share <= 0.5:
        return 1, share, fit
    if dialect.separator in ";," or (dialect.separator == "|" and regular == fit == 1):
        return 3, share, regular, fit, numbers
    # Bars, spaces and colons are common inside words, so they need the exact width.
    return 2, fit > 0.5, dialect.separator == "|" and regular > 0.5, fit, numbers, share


def common_width(records: Sequence[Record], dialect: Dialect) -> int:
    """How many words every one of the records has, or 0 if they differ."""
    widths = {len(list(filter(None, _true_cells(record, dialect)))) for record in records}
    return widths.pop() if len(widths) == 1 else 0


def merit_as_vectors(records: Sequence[Record], dialect: Dialect) -> tuple[float, ...]:
    """How well a dialect reads the typical record as a word and many numbers."""

    def merit(record: Record) -> tuple[float, ...]:
        cells = list(filter(None, record.cells))
        counts = [0, *map(count_numbers, cells)]
        return (
            len(cells) > 1 and not _cuts_a_quoted_cell(record, dialect),
            max(counts.count(1), *counts),
            dialect.separator == "\t",
            max(counts) < 2,
            dialect.separator in ";,",
        )

    merits = list(map(merit, records))
    if not merits:
        return ()
    # Of two middle records, the worse must have its numbers too, or one odd phrase could decide.
    is_parted, *details = median_high(merits)
    return is_parted, median_low(numbers for _, numbers, *_ in merits), *details


def _true_cells(record: Record, dialect: Dialect) -> Cells:
    """A record's cells, or one cell if the separator only lies within cells."""
    if _cuts_a_quoted_cell(record, dialect):
        return [record.text]
    # Beside another separator, the marks within 1,000 and 7,5 and 12:30 separate nothing.
    if dialect.separator in ",:" and re.search("[ ;|]", record.text):
        return split(_WITHIN_A_NUMBER.sub("", record.text), dialect)
    return record.cells


def _cuts_a_quoted_cell(record: Record, dialect: Dialect) -> bool:
    """Whether the record has quoted cells that only another separator could read."""
    text = record.text
    separator = dialect.separator
    if text.count('"') < 2 or text.count('"') % 2:
        return False
    return not any(separator in outside for outside in text.split('"')[::2])

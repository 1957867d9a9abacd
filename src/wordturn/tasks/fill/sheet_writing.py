"""Writing a user's table again, with some cells filled in and every other byte as it was."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wordturn.errors import ArgumentError, warn
from wordturn.support.files import PathLike, atomic_write
from wordturn.support.text import Text, encode_like
from wordturn.support.wording import counted, some
from wordturn.tabular import workbooks
from wordturn.tabular.reader import TableFile, require_values
from wordturn.tabular.records import MARKDOWN_RULE, Record, cell_spans, read_records
from wordturn.tabular.workbooks import Worksheet

NewCells = dict[int, dict[int, str | float]]
"""The new cells, by their line and then their column."""

_SEPARATORS = {".csv": ",;\t", ".tsv": "\t"}
_NOT_TEXT_TABLES = (".json", ".jsonl", ".xlsx", ".xls", ".ods", ".parquet", ".html", ".gz")
_MISREAD_BY_EXCEL = re.compile(
    r"""(?ix) '* (?:
        [ ]* [-+=@\t\r]                                              # a formula
      | (?: 0\d+ | \d+e\d+ | \d{12,} ) \Z                            # a number that loses digits
      | (?: \d+ [-/] \d+ (?: [-/] \d+ )? ) \Z                        # a date
      | (?: jan|feb|march|mar|apr|may|jun|jul|aug|sept|sep|oct|nov|dec ) -? \d{1,2} \Z
    )"""
)


class OpenedTable(NamedTuple):
    """A table, and the bytes that it was read from."""

    file: TableFile
    data: bytes

    @property
    def has_border(self) -> bool:
        """Whether every row ends in a bar, as in Markdown. That bar opens no further cell."""
        rows = (record.text.rstrip() for record in self.file.schema.sample)
        return self.file.dialect.separator == "|" and all(x[:1] == x[-1:] == "|" for x in rows)

    @property
    def width(self) -> int:
        columns = len(self.file.schema.header)
        return columns - 1 if self.has_border else columns


def marked(word: str) -> str:
    """A word that Excel would run or alter gets an apostrophe, which is its own mark for text."""
    return f"'{word}" if _MISREAD_BY_EXCEL.match(word) else word


def unmarked(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and marked(cell[1:]) == cell else cell


def write(table: OpenedTable, changes: NewCells, path: PathLike) -> None:
    name = table.file.name
    content = table.file.content
    suffix = Path(path).suffix.lower()
    if isinstance(content, Text):
        _check_name(table.file, suffix)
        data = _as_text(table, content, changes)
    elif suffix == ".xlsx":
        changes = _holdable(changes, "a workbook")
        cells = {(line, n): value for line, row in changes.items() for n, value in row.items()}
        data = workbooks.rewritten(name, table.data, content.title, cells)
    elif suffix == ".csv":
        require_values(name, content)
        data = _as_csv(content, changes)
    else:
        raise ArgumentError(
            f"{name} is a workbook. End the output's name in .xlsx, or in .csv for this one sheet."
        )
    with atomic_write(path) as file:
        file.write(data)


def _check_name(table: TableFile, suffix: str) -> None:
    """The table keeps its dialect, so its new name must not promise another."""
    old = Path(table.name).suffix.lower()
    separator = table.dialect.separator
    is_other = suffix in _NOT_TEXT_TABLES or separator not in _SEPARATORS.get(suffix, separator)
    if suffix != old and is_other:
        raise ArgumentError(
            f"The filled table is written as {table.name} is, which is not as {suffix}. "
            f"End its name in {old or '.txt'}. The rows of answers can be saved in other formats."
        )


def _holdable(changes: NewCells, medium: str, encoding: str = "") -> NewCells:
    """Leave out each answer that the file cannot hold, and suggest it with escapes instead."""

    def escaped(word: str) -> str:
        if encoding:
            return word.encode(encoding, "backslashreplace").decode(encoding)
        return word if workbooks.can_hold(word) else ascii(word)[1:-1]

    kept: NewCells = {}
    unfit = []
    for line, cells in changes.items():
        kept[line] = dict(cells)
        columns = [n for n, x in cells.items() if isinstance(x, str) and escaped(x) != x]
        if columns:
            # The suggestion is the first of a row's changes.
            unfit.append(word := str(cells[columns[0]]))
            kept[line].update(dict.fromkeys(columns, "") | {columns[0]: escaped(word)})
    if unfit:
        remedy = " To get them, save the table as UTF-8 or .xlsx first." if encoding else ""
        warn(
            f"{counted(len(unfit), 'answer')} cannot be written in {medium} ({some(unfit, 3)}). "
            f"The cell stays blank, and the suggestion spells the word with escapes.{remedy}"
        )
    return kept


def _as_text(table: OpenedTable, text: Text, changes: NewCells) -> bytes:
    changes = _holdable(changes, text.guess or text.encoding, text.encoding)
    parts = []
    position = 0
    for record, new in _TextRows(table, text).changed(changes):
        parts += [text.content[position : record.start], new]
        position = record.start + len(record.text)
    data = encode_like(table.data, text, "".join([*parts, text.content[position:]]))
    # Excel takes a file with no byte-order mark for its own code page, which shows only now.
    separator = table.file.dialect.separator
    is_from_excel = separator == ";" or (separator in ",\t" and b"\r\n" in table.data)
    has_become_utf8 = text.encoding == "utf-8" and table.data.isascii() and not data.isascii()
    if is_from_excel and has_become_utf8 and not table.file.schema.hints.encoding:
        return codecs.BOM_UTF8 + data
    return data


class _TextRows:
    """Writes cells into the text of records, in the table's own manner."""

    def __init__(self, table: OpenedTable, text: Text) -> None:
        self._text = text
        self._schema = table.file.schema
        self._dialect = table.file.dialect
        self._separator = table.file.dialect.separator
        self._has_border = table.has_border
        # Between spaces an empty cell cannot be seen, so it is written as R writes it.
        self._blank = "NA" if self._separator == " " else ""
        numbers = (
            cell for n in self._schema.of_kind("decimal") for cell in self._schema.columns[n]
        )
        has_decimal_commas = self._separator != "," and any("," in cell for cell in numbers)
        self._point = "," if has_decimal_commas else "."

    def changed(self, changes: NewCells) -> Iterator[tuple[Record, str]]:
        """Each record that changes with its new text, in the order of the file."""
        header = self._schema.header_record
        first = min(changes)
        width = max(n + 1 for cells in changes.values() for n in cells)
        rules = self._markdown_rules(below=first)
        records = [x for x in [header, *self._schema.sample] if x and x.line >= first]
        for record in sorted(records + rules):
            if record in rules:
                yield record, record.text.rstrip() + "---|" * (width + 1 - len(record.cells))
            elif record is header:
                yield record, self._with_cells(record.text, self._under_row_names(changes[first]))
            elif record.line in changes:
                yield record, self._with_cells(record.text, changes[record.line])
            elif len(record.cells) < width:  # Totals stay as wide as the other rows.
                yield record, self._with_cells(record.text, {width - 1: ""})

    def _markdown_rules(self, below: int) -> list[Record]:
        records = read_records(self._text.content, self._dialect) if self._has_border else ()
        return [x for x in records if x.line > below and MARKDOWN_RULE.match(x.text)]

    def _under_row_names(self, cells: dict[int, str | float]) -> dict[int, str | float]:
        """R's header has no cell above the rows' names."""
        return {n - 1: x for n, x in cells.items()} if self._schema.has_row_names else cells

    def _with_cells(self, text: str, cells: dict[int, str | float]) -> str:
        spans = cell_spans(text, self._dialect)
        if self._has_border:
            del spans[-1]
        end = spans[-1][1]
        added = range(len(spans), max(cells, default=0) + 1)
        tail = "".join(self._separator + self._written(cells.get(n, "")) for n in added)
        text = text[:end] + tail + text[end:]
        for column in sorted((n for n in cells if n < len(spans)), reverse=True):
            start, end = spans[column]
            old = text[start:end].strip()
            # A cell that is blank already, or has this heading, keeps its own spelling.
            if old.strip('"').lower() != cells[column] and (old != "NA" or cells[column] != ""):
                text = text[:start] + self._written(cells[column]) + text[end:]
        return text

    def _written(self, value: str | float) -> str:
        if isinstance(value, float):
            cell = f"{value:.2f}".replace(".", self._point)
        elif not value:
            cell = self._blank
        else:
            cell = value if self._separator in " |" else marked(value)
            if cell == "NA" or any(mark in cell for mark in f'{self._separator}"\r\n'):
                cell = '"{}"'.format(cell.replace('"', '""'))
        return f" {cell} " if self._has_border else cell


def _as_csv(sheet: Worksheet, changes: NewCells) -> bytes:
    """One sheet's values, row for row, with the byte-order mark that Excel needs."""
    width = max(len(sheet.records[0].cells), *(max(cells) + 1 for cells in changes.values()))
    rows: list[list[str | float]] = [[""] * width for _ in range(sheet.records[-1].line)]
    for record in sheet.records:
        row = rows[record.line - 1]
        # Its text stays text here too, but a negative number is no formula.
        row[: len(record.cells)] = [
            marked(cell) if cell.startswith(("=", "@")) else cell for cell in record.cells
        ]
        for column, value in changes.get(record.line, {}).items():
            row[column] = marked(value) if isinstance(value, str) else value
    csv.writer(buffer := io.StringIO()).writerows(rows)
    return buffer.getvalue().encode("utf-8-sig")

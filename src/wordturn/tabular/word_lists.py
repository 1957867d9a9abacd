"""A list of words: one on each line, a column of a table, or JSON."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from wordturn.errors import FileError, warn
from wordturn.support.files import PathLike
from wordturn.support.text import Text, decode, read_bytes
from wordturn.tabular import headers
from wordturn.tabular.cells import NUMBER, is_sequence
from wordturn.tabular.headers import Shape, about_header
from wordturn.tabular.hints import Hints, split_hints
from wordturn.tabular.json_text import is_json, read_json
from wordturn.tabular.reader import Content, read_content, require_values, warn_of_guesses
from wordturn.tabular.records import (
    BLANK,
    Dialect,
    Record,
    choose_dialect,
    merit_as_words,
    read_records,
    split,
)
from wordturn.tabular.schema import Schema
from wordturn.tabular.workbooks import Worksheet

_SHAPE = Shape("words", (1, 2), has_titles=False)
_SAMPLE = 100
_EMPTY_ROW = re.compile(r"[ \t,;]*")
_EMPTY_LINE = re.compile(r"[ \t\x1a]*")
_REMARK = re.compile(r'"?#+ \D.*|sep=.|```\w*')


class UnnamedMatrix(NamedTuple):
    """The matrix whose rows a list names."""

    name: str
    count_rows: Callable[[], int]
    """The number of rows settles whether an odd line is a word."""
    decode: Callable[[Sequence[bytes]], list[str]]
    """Decodes each word alone, so that one that was cut inside a character spoils no other."""


def read_words(source: PathLike, matrix: UnnamedMatrix | None = None) -> list[str]:
    path, hints = split_hints(source)
    name = str(path)
    data = read_bytes(path)
    content = read_content(name, data, hints, columns=1)
    if isinstance(content, Text) and (words := _from_json(content)):
        return words
    if matrix is None:
        warn_of_guesses(name, content, hints)
        words = list(filter(None, _ListReader(name, content, hints, None).words()))
        if not words:
            raise FileError(f"{name} has no words. Write one on each line.")
        return words
    hints = hints._replace(path=f"{matrix.name}::{path}")
    if isinstance(content, Worksheet) or not content.guess:
        return _ListReader(name, content, hints, matrix.count_rows).words()
    undecoded = decode(name, data, "utf-8", "surrogateescape")
    words = _ListReader(name, undecoded, hints, matrix.count_rows).words()
    return matrix.decode([word.encode(errors="surrogateescape") for word in words])


def _from_json(text: Text) -> list[str]:
    """The words of a JSON list, or of a mapping from each word to its row. Otherwise nothing."""
    with suppress(FileError):
        value = read_json(text) if is_json(text.content) else []
        if isinstance(value, dict):
            by_row = {row: word for word, row in value.items() if isinstance(row, int)}
            value = [by_row.get(row) for row in range(len(value))]
        if all(isinstance(word, str) for word in value):
            return list(value)
    return []


class _ListReader:
    """A word may hold any separator, so only one that every line has makes the list a table."""

    def __init__(
        self, name: str, content: Content, hints: Hints, count_rows: Callable[[], int] | None
    ) -> None:
        self._name = name
        self._content = content
        self._hints = hints
        self._count_rows = count_rows
        self._is_csv = name.lower().endswith(".csv") or isinstance(content, Worksheet)
        self._quotes = self._is_csv
        if isinstance(content, Worksheet):
            self._separator = "\t"
            self._records = content.records
            return
        lines = (text for _, text in islice(content.lines(), _SAMPLE))
        self._quotes |= all('"' in text for text in lines if not BLANK.match(text))
        self._separator = choose_dialect(content.content, "\t;, ", self._merit).separator
        self._records = self._read(self._separator)

    def words(self) -> list[str]:
        schema = self._schema()
        words = self._from_table(schema) if schema else None
        if words is None:
            schema = None
            words = self._whole_lines()
        if self._hints.header is None and len(words) == len(self._records) > 1:
            return words[1:] if self._starts_with_a_heading(words, schema) else words
        return words

    def _merit(self, dialect: Dialect) -> tuple[float, ...]:
        sample = _sample(self._read(dialect.separator, _SAMPLE))
        return _all_have(sample[1:], dialect.separator), *merit_as_words(sample, dialect, (1, 2))

    def _read(self, separator: str, most: int | None = None) -> list[Record]:
        """The records, less the lines that are no words unless the matrix needs them to be."""
        assert isinstance(self._content, Text)
        dialect = Dialect(separator, self._quotes)
        records = list(islice(read_records(self._content.content, dialect), most))
        count_rows = None if most else self._count_rows
        for clutter in [_EMPTY_ROW, _EMPTY_LINE, _REMARK] if count_rows else [_EMPTY_LINE, _REMARK]:
            fewer = [record for record in records if not clutter.fullmatch(record.text)]
            if len(fewer) < len(records) and (count_rows is None or len(fewer) >= count_rows()):
                records = fewer
        return records

    def _whole_lines(self) -> list[str]:
        last_above = self._hints.header or 0
        if isinstance(self._content, Worksheet):
            require_values(self._name, self._content)
            return [record.text for record in self._records if record.line > last_above]
        if self._separator != "\t":
            self._records = self._read("\t")
        dialect = Dialect("\t", self._quotes)
        return [
            split(record.text.lstrip("\t"), dialect)[0]
            for record in self._records
            if record.line > last_above
        ]

    def _schema(self) -> Schema | None:
        """The columns, if the list is a table and the user did not ask for whole lines."""
        sample = _sample(self._records)
        separator = self._separator
        is_workbook = isinstance(self._content, Worksheet)
        if not sample or not (is_workbook or _all_have(sample[1:], separator)):
            return None
        sample = [record._replace(cells=self._cells(record, quotes=True)) for record in sample]
        schema = Schema(self._name, sample, separator, _SHAPE, self._hints)
        if len(schema.kinds) < 2 or len(schema.chosen()) > 1:
            return None
        has_counts = "whole" in schema.kinds and all(re.search(r"\d", x.text) for x in sample[1:])
        if separator == " " and not (has_counts or self._hints.columns):
            return None
        return schema if is_workbook or separator in sample[0].text or any(schema.header) else None

    def _from_table(self, schema: Schema) -> list[str] | None:
        """The column of words, or None if the lines are phrases after all."""
        has_header = any(schema.header)
        separator = self._separator
        top = schema.header if has_header else [cells[0] for cells in schema.columns]
        named = [n for n, cell in enumerate(top) if headers.WORD.fullmatch(cell)]
        column = [*schema.chosen(), *named, *schema.of_kind("text"), *schema.numbers, 0][0]
        require_values(self._name, self._content, [column])
        if has_header and schema.doubt and not self._count_rows:
            warn(schema.doubt)  # With a matrix, its number of rows would show a mistake.
        is_delimited = separator == "\t" or (self._is_csv and separator != " ")
        is_surely_a_table = (
            has_header or self._hints.columns or (is_delimited and schema.sample[1:])
        )
        if not is_surely_a_table and not self._is_vocabulary(schema, column):
            return None
        words = []
        after = len(schema.kinds) - column - 1
        for record in self._records:
            if record.line < schema.start and has_header:
                continue
            row = self._cells(record, self._quotes or has_header or separator in ",;")
            stop = column + 1
            if separator == " ":  # A row with extra cells has a phrase for its word.
                has_numbers = any(map(NUMBER.fullmatch, row[1:]))
                stop = max(stop, len(row) - after if has_numbers else len(row))
            words.append(" ".join(row[column:stop]))
        return words

    def _is_vocabulary(self, schema: Schema, column: int) -> bool:
        """`apollo 11` and `Paris, France` are phrases. A vocabulary has falling counts or ids."""
        counts = [float(cell) for cell in schema.columns[-1] if cell.isdecimal()]
        has_counts = len(counts) > 1 and counts == sorted(counts, reverse=True)
        is_cut = has_counts or any(map(is_sequence, schema.columns))
        how = f"cut to column {column + 1}" if is_cut else "kept whole"
        warn(
            f"{self._name}: line {schema.start} and those below were {how}. For one column, "
            f"write {schema.naming([column])} or else {schema.naming([0, 1])} for whole lines."
        )
        return is_cut

    def _cells(self, record: Record, quotes: bool) -> list[str]:
        if isinstance(self._content, Worksheet):
            return record.cells
        return split(record.text, Dialect(self._separator, quotes)) or [""]

    def _starts_with_a_heading(self, words: list[str], schema: Schema | None) -> bool:
        """pandas calls a lone column 0, and R calls it x. TensorBoard heads any labelled list."""
        is_labelled = (
            schema is not None
            and len(schema.of_kind("text")) > 1
            and not any(cells[0] in cells[1:] for cells in schema.columns)
        )
        is_role = bool(headers.WORD.fullmatch(words[0]))
        is_named = is_role or (words[0] in ("0", "x") and (self._is_csv or bool(self._count_rows)))
        if self._count_rows:
            is_heading = (is_named or is_labelled) and len(words) == self._count_rows() + 1
            is_doubtful = is_heading and not is_named
        else:
            is_heading = is_role and (is_labelled or self._is_csv)
            is_doubtful = is_named and not is_heading
        if is_doubtful:
            first = self._records[0]
            warn(f"{self._name}, {about_header(first, first.line, kept=not is_heading)}")
        return is_heading


def _sample(records: Sequence[Record]) -> list[Record]:
    return [record for record in records[:_SAMPLE] if not BLANK.match(record.text)]


def _all_have(records: Sequence[Record], separator: str) -> bool:
    return all(separator in record.text.strip(" ") for record in records)

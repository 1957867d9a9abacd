"""A sheet to fill in: which of its rows are a person's examples, and which need an answer."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple, Self

from wordturn.datasets import memory
from wordturn.errors import ArgumentError, FileError, warn
from wordturn.scoring.question import read_pairs
from wordturn.support.files import PathLike, check_destination
from wordturn.support.text import Text, read_bytes
from wordturn.support.wording import counted, quoted, some
from wordturn.tabular import headers
from wordturn.tabular.cells import Cells
from wordturn.tabular.headers import Shape
from wordturn.tabular.hints import split_hints
from wordturn.tabular.reader import COMMENT, TableFile, read_content, require_values
from wordturn.tabular.records import Record, cell_spans
from wordturn.tabular.workbooks import Worksheet
from wordturn.tasks.fill import sheet_columns, sheet_writing
from wordturn.tasks.fill.sheet_columns import ADDED_HEADINGS
from wordturn.tasks.fill.sheet_writing import NewCells, OpenedTable

WordPair = tuple[str, str]

_TOTALS = re.compile(r"(Grand [Tt]otal|Totals?|Sum|(GRAND )?TOTALS?|SUM):?")
_MOST_TITLES = 3


class Guess(NamedTuple):
    """The best answer for one word."""

    word: str | None
    confidence: float | None
    is_sure: bool
    """Whether it goes into the answer's own cell, and not only under `suggestion`."""


class _Columns(NamedTuple):
    source: int
    target: int
    suggestion: int
    confidence: int


_FIRST_COLUMNS = _Columns(0, 1, 2, 3)


class _SheetRow(NamedTuple):
    """What matters of one row."""

    place: int
    """Its line in a file, or else its position."""
    source: str
    target: str
    suggestion: str = ""
    confidence: str = ""

    @property
    def is_example(self) -> bool:
        """An answer is a person's own if it differs from our suggestion, or has no confidence."""
        is_our_guess = self.confidence and self.target == self.suggestion
        return bool(self.source and self.target and not is_our_guess)

    @property
    def is_asked(self) -> bool:
        return bool(self.source) and not self.is_example


@dataclass(frozen=True, eq=False)
class Sheet:
    """Examples and words to fill in, with what it takes to give the answers back in their place."""

    entries: Sequence[_SheetRow]
    listed: Sequence[str] | None = None
    """The words to fill in, if they were given apart from the examples."""
    labels: Any = None
    """The index of the data frame or column that the words came from."""
    frame: Any = None
    table: OpenedTable | None = None
    columns: _Columns = _FIRST_COLUMNS
    header_line: int | None = None
    may_have_header: bool = False
    """Whether the first example may be a header, which only its words can show."""
    files: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    encoding_advice: str = ""

    @property
    def examples(self) -> list[WordPair]:
        return [(entry.source, entry.target) for entry in self.entries if entry.is_example]

    @property
    def words(self) -> list[str]:
        if self.listed is not None:
            return list(self.listed)
        return [entry.source for entry in self.entries if entry.is_asked]

    def without_header(self, bears_out: Callable[[WordPair, list[WordPair]], bool]) -> Self:
        """Take the first example for a header, unless the others bear it out as a pair."""
        if not self.may_have_header:
            return self
        examples = self.examples
        lines = [entry.place for entry in self.entries if entry.is_example]
        if bears_out(examples[0], examples[1:]):
            return replace(self, may_have_header=False)
        # Details such as `Author,Jane` may stand above a blank line and the true header.
        header = 0
        for n in range(1, min(_MOST_TITLES + 1, len(examples) - 1)):
            if all(entry.place != lines[n] - 1 for entry in self.entries):
                header = 0 if bears_out(examples[n], examples[n + 1 :]) else n
                break
        note = (
            f"Line {lines[header]:,}, {' : '.join(examples[header])}, was taken for the header. "
            "If it is an example, add ::header=0 to the path."
        )
        sheet = replace(
            self,
            entries=[entry for entry in self.entries if entry.place > lines[header]],
            header_line=lines[header],
            may_have_header=False,
            notes=(note, *self.notes),
        )
        sheet._check()
        return sheet

    def save(self, guesses: Sequence[Guess], path: PathLike) -> None:
        """Write the table again, with a guess for each of `words` and nothing else changed."""
        if self.table is None or self.listed is not None:
            raise ArgumentError("These words came from no table's file. Write the rows with save.")
        check_destination(path, self.files)
        changes = self._changes(guesses)
        if self.header_line is not None:
            added = self.columns.suggestion, self.columns.confidence
            changes[self.header_line] = dict(zip(added, ADDED_HEADINGS, strict=True))
        sheet_writing.write(self.table, changes, path)

    def filled_frame(self, guesses: Sequence[Guess]) -> Any:
        """A copy of the data frame, with a guess for each of `words`."""
        if self.frame is None or self.listed is not None:
            raise ArgumentError("These words came from no data frame that has the examples too.")
        frame = self.frame.copy()
        changes = self._changes(guesses)
        if self.columns.suggestion == frame.shape[1]:
            for name in ADDED_HEADINGS:
                frame.insert(frame.shape[1], name, None, allow_duplicates=True)
        for column in self.columns[1:]:
            cells = frame.iloc[:, column].tolist()
            for position, changed in changes.items():
                if column in changed:
                    cells[position] = None if changed[column] == "" else changed[column]
            frame.isetitem(column, cells)
        return frame

    def labelled(self, rows: Any) -> Any:
        """A data frame with a row for each of `words`, under the labels that they came with."""
        if self.listed is None and self.table is None:
            asked = [entry.place for entry in self.entries if entry.is_asked]
            return rows.set_axis(asked if self.labels is None else self.labels.take(asked))
        return rows if self.labels is None else rows.set_axis(self.labels)

    def _changes(self, guesses: Sequence[Guess]) -> NewCells:
        """An example's suggestion and confidence are cleared, since it is no guess any more."""
        _, target, suggestion, confidence = self.columns
        changes: NewCells = {
            entry.place: {suggestion: "", confidence: ""} for entry in self.entries
        }
        asked = [entry for entry in self.entries if entry.is_asked]
        for entry, guess in zip(asked, guesses, strict=True):
            cells = changes[entry.place]
            if guess.word:
                cells[suggestion] = guess.word
                cells[confidence] = round(float(guess.confidence or 0), 2)
            if guess.word and guess.is_sure:
                cells[target] = guess.word
            elif entry.target:
                cells[target] = ""
        return changes

    def _check(self) -> None:
        if not self.examples and self.table:
            content = self.table.file.content
            advice = "Fill in the answers of a few rows."
            if isinstance(content, Worksheet) and content.others:
                advice += (
                    f" The sheet {content.title!r} was read. For another, such as "
                    f"{some(content.others, 3)}, add ::sheet=NAME to the path."
                )
            raise FileError(f"{self.files[0]} has no example. {advice}")
        if not self.examples:
            raise ArgumentError("There is no example. Give a few pairs that have both words.")
        if self.listed is None and not self.words:
            raise ArgumentError("There is nothing to fill in. Add words whose answer is blank.")


def read_sheet(examples: Any, words: Any = None) -> Sheet:
    """Take a table's path, a data frame, a mapping or a list of pairs, and perhaps more words."""
    if isinstance(examples, str | os.PathLike):
        sheet = _from_file(examples, has_blanks=words is None)
    elif memory.is_frame(examples):
        sheet = _from_frame(examples, has_blanks=words is None)
    else:
        sheet = _from_pairs(examples)
    if lone := [entry.place for entry in sheet.entries if entry.target and not entry.source]:
        place = f"{sheet.files[0]}, line" if sheet.table else "Row"
        more = f", as are {len(lone) - 1:,} more" if len(lone) > 1 else ""
        warn(f"{place} {lone[0]}: there is a target but no source. It is left as it is{more}.")
    if words is not None:
        sheet = _with_words(sheet, words)
    sheet._check()
    return sheet


def _with_words(sheet: Sheet, words: Any) -> Sheet:
    blanks = [x for x in sheet.entries if x.is_asked and not x.suggestion]
    if sheet.may_have_header:  # Titles look like blanks.
        first = next(entry.place for entry in sheet.entries if entry.is_example)
        blanks = [entry for entry in blanks if entry.place > first]
    if blanks:
        count = counted(len(blanks), "blank line" if sheet.table else "blank row")
        raise ArgumentError(
            f"The examples have {count} to fill in, and words are given too. Give one or the other."
        )
    if memory.is_frame(words) or not isinstance(words, Iterable):
        raise ArgumentError(f"Expected a list or column of words; got {type(words).__name__}.")
    listed = [words] if isinstance(words, str) else list(words)
    labels = words.index if hasattr(words, "iloc") else None  # type: ignore[attr-defined]
    return replace(sheet, listed=list(map(_word, listed)), labels=labels)


def _from_pairs(given: Any) -> Sheet:
    if hasattr(given, "items"):
        given = list(given.items())
    if memory.is_list(given):
        given = [list(map(_word, row)) if memory.is_list(row) else row for row in given]
    return Sheet([_SheetRow(position, *pair) for position, pair in enumerate(read_pairs(given))])


def _from_frame(frame: Any, has_blanks: bool) -> Sheet:
    names = [str(name) for name in frame.columns]
    if len(names) < 2:
        raise ArgumentError(f"Expected a data frame with two columns or more; got {len(names)}.")
    values = list(frame.itertuples(index=False, name=None))
    rows = [["" if _is_missing(cell) else _stripped(str(cell)) for cell in row] for row in values]
    added = sheet_columns.added_columns(names, rows)
    readings = sheet_columns.named_reading(names) or sheet_columns.fitting_readings(
        names, rows, added, has_blanks
    )
    if len(readings) != 1:
        raise ArgumentError(
            f"It is unclear which of the columns {some(names, 8)} to read and which to fill in. "
            "Rename the two to 'source' and 'target', or pass only them, as frame[[...]]."
        )
    columns = _Columns(*readings[0], *(added or (len(names), len(names) + 1)))
    for row in values:
        _word(row[columns.source])
        _word(row[columns.target])
    if not added and sheet_columns.has_unpaired_confidence(names, rows, columns.target):
        raise ArgumentError(f"The data frame {sheet_columns.UNPAIRED_CONFIDENCE}")
    entries = [_entry(position, row, columns) for position, row in enumerate(rows)]
    return Sheet(entries, labels=frame.index, frame=frame, columns=columns)


def _word(cell: Any) -> str:
    """A cell without the blanks around it."""
    if isinstance(cell, str):
        return _stripped(cell)
    if _is_missing(cell):
        return ""
    raise ArgumentError(f"Expected a word or a blank; got {cell!r}. Turn numbers into text first.")


def _stripped(cell: str) -> str:
    """Python's white space lacks the kinds that have no width."""
    return cell.strip().strip("\u200b\u2060\ufeff").strip()


def _is_missing(cell: Any) -> bool:
    """Whether this is None, NaN or pandas' NA."""
    return not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>", "NaT")


def _entry(place: int, row: Cells, columns: _Columns) -> _SheetRow:
    return _SheetRow(place, *(row[column] if column < len(row) else "" for column in columns))


def _from_file(source: PathLike, has_blanks: bool) -> Sheet:
    path, hints = split_hints(source)
    name = str(path)
    data = read_bytes(path)
    content = read_content(name, data, hints)
    shape = Shape("rows", (2,), has_titles=False, is_ragged=True, is_header=_is_header)
    table = TableFile(name, content, hints, shape)
    schema = table.schema
    records, rows, notes = _data_rows(table)
    added = sheet_columns.added_columns(schema.header, rows)
    if isinstance(content, Text) and table.dialect.separator == " ":
        _refuse_unquoted_phrases(table, records, added)
    pair = sheet_columns.choose_columns(table, rows, added, has_blanks)
    require_values(name, content, pair)
    if not added and sheet_columns.has_unpaired_confidence(schema.header, rows, pair[1]):
        raise FileError(f"{name} {sheet_columns.UNPAIRED_CONFIDENCE}")
    opened = OpenedTable(table, data)
    first_free = max(opened.width, max(pair) + 1)
    columns = _Columns(*pair, *(added or (first_free, first_free + 1)))
    entries = [_entry(x.line, row, columns) for x, row in zip(records, rows, strict=True)]
    _warn_of_comments(table)
    is_ascii = all((entry.source + entry.target).isascii() for entry in entries)
    if isinstance(content, Text) and not is_ascii:  # Other cells are only copied.
        content.warn_if_guessed()

    header_line = schema.header_record.line if schema.header_record else None
    is_open = header_line is None and hints.header is None and table.dialect.separator != " "
    if is_open:
        entries = _without_titles(entries, records)
    return Sheet(
        entries,
        table=opened,
        columns=columns,
        header_line=header_line,
        may_have_header=is_open and _could_start_with_a_header(entries),
        files=(path,),
        notes=tuple(notes),
        encoding_advice="" if is_ascii else table.encoding_advice,
    )


def _data_rows(table: TableFile) -> tuple[list[Record], list[Cells], list[str]]:
    """The records that are neither a repeated header nor totals, their cells, and what to say."""
    schema = table.schema
    content = table.content
    notes = []
    if isinstance(content, Worksheet) and content.others and not schema.hints.sheet:
        notes.append(f"The sheet {content.title!r} was read. ::sheet=NAME chooses another.")
    if schema.doubt and schema.header_record:
        notes.append(schema.doubt)
    records = []
    rows = []
    names = list(takewhile(lambda name: name not in ADDED_HEADINGS, schema.header))
    width = len(schema.header)
    last_few = max(len(schema.sample) - _MOST_TITLES, 2)
    for position, record in enumerate(schema.sample):
        row = (_cells(table, record) + [""] * width)[:width]
        if position >= last_few and _TOTALS.fullmatch(next(filter(None, row), "")):
            notes.append(f"Line {record.line:,} was taken for a row of totals, and left alone.")
        elif not (schema.header_record and any(names) and row[: len(names)] == names):
            records.append(record)
            rows.append(row)
    if not rows:
        raise FileError(f"{table.name} has no example. Fill in the answers of a few rows.")
    return records, rows, notes


def _is_header(row: Cells) -> bool:
    names = [cell.lower() for cell in row]
    return bool(headers.in_order(row, plain=True)) or set(ADDED_HEADINGS) <= set(names[2:])


def _cells(table: TableFile, record: Record) -> Cells:
    """A record's cells. White space of any kind is a blank, and so is R's unquoted NA."""
    cells = list(map(_stripped, record.cells))
    if not isinstance(table.content, Text):
        return cells
    if "NA" in cells or any(cell.startswith('"') for cell in cells):
        for column, (start, end) in enumerate(cell_spans(record.text, table.dialect)):
            written = record.text[start:end].strip()
            if written == "NA":
                cells[column] = ""
            # The lines below might be this cell's own, and must then not be written into.
            elif written == cells[column] and re.fullmatch('"[^"]+', written):
                raise FileError(
                    f"{table.name}, line {record.line:,}: the quoted cell {quoted(written)} is "
                    "not closed. Add its closing mark, or take out the opening one."
                )
    return list(map(sheet_writing.unmarked, cells))


def _without_titles(entries: list[_SheetRow], records: Sequence[Record]) -> list[_SheetRow]:
    """Drop the first rows that are no words to fill in: they stand apart or have no separator."""
    others_have_separators = all(len(record.cells) > 1 for record in records[_MOST_TITLES:])
    titles = 0
    for n in range(min(_MOST_TITLES, len(entries) - 1)):
        if entries[n].is_example or entries[n].suggestion:
            break
        is_apart = records[n + 1].line > records[n].next_line
        has_blanks_below = any(entry.is_asked for entry in entries[_MOST_TITLES:])
        if has_blanks_below and (
            is_apart or (others_have_separators and len(records[n].cells) < 2)
        ):
            titles = n + 1
    return entries[titles:]


def _could_start_with_a_header(entries: Sequence[_SheetRow]) -> bool:
    """Whether the first example is not the only one, and has no more than titles above it."""
    examples = [n for n, entry in enumerate(entries) if entry.is_example]
    if len(examples) < 2 or examples[0] > _MOST_TITLES:
        return False
    *above, first = entries[: examples[0] + 1]
    is_like_the_rows_above = first.source.islower() and any(x.source.islower() for x in above)
    return not is_like_the_rows_above and not any(entry.suggestion for entry in above)


def _refuse_unquoted_phrases(
    table: TableFile, records: Sequence[Record], added: tuple[int, int] | None
) -> None:
    names = table.schema.header
    most = max((n + 1 for n, name in enumerate(names) if name), default=2)
    for record in records if not table.schema.hints.columns else ():
        if len(record.cells) > max(most, added[1] + 1 if added else 0):
            raise FileError(
                f"{table.name}, line {record.line:,}: spaces part {len(record.cells)} words, so "
                "the pair is unclear. Put a phrase in double quotes, or a comma or tab between "
                "the columns."
            )


def _warn_of_comments(table: TableFile) -> None:
    content = table.content
    if table.dialect.separator == " " or (isinstance(content, Text) and "#" not in content.content):
        return
    for record in table.records():
        fits = len(record.cells) == len(table.schema.header) and any(record.cells[1:])
        if fits and record.line > table.schema.start - 1 and COMMENT.match(record.text):
            warn(
                f"{table.name}, line {record.line:,}: taken for a comment. "
                "If it is a row, put its first cell in quotes."
            )

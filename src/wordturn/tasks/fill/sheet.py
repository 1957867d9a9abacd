"""A sheet to fill in: which of its rows are a person's examples, and which need an answer."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple, Self

from wordturn.datasets import memory
from wordturn.errors import ArgumentError, FileError, warn
from wordturn.scoring.question import read_pairs
from wordturn.support.files import PathLike, check_destination
from wordturn.support.text import Text, read_bytes
from wordturn.support.wording import counted, quoted, some
from wordturn.tabular import headers
from wordturn.tabular.cells import Row, kind_of
from wordturn.tabular.headers import Shape
from wordturn.tabular.hints import split_hints
from wordturn.tabular.reader import COMMENT, TableFile, read_content, require_values
from wordturn.tabular.records import Record, cell_spans
from wordturn.tabular.workbooks import Worksheet
from wordturn.tasks.fill import sheet_writing
from wordturn.tasks.fill.sheet_writing import Changes, OpenedTable

Pair = tuple[str, str]

ADDED_HEADINGS = ("suggestion", "confidence")

_CONFIDENCE = re.compile(r"0?[.,]\d+|[01]([.,]0*)?|\d{1,3}([.,]\d+)? ?%")
_TOTALS = re.compile(r"(Grand [Tt]otal|Totals?|Sum|(GRAND )?TOTALS?|SUM):?")
_MOST_TITLES = 3
_TOP = 5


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


class _Entry(NamedTuple):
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

    entries: Sequence[_Entry]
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
    def examples(self) -> list[Pair]:
        return [(entry.source, entry.target) for entry in self.entries if entry.is_example]

    @property
    def words(self) -> list[str]:
        if self.listed is not None:
            return list(self.listed)
        return [entry.source for entry in self.entries if entry.is_asked]

    def without_header(self, bears_out: Callable[[Pair, list[Pair]], bool]) -> Self:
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
        frame, changes = self.frame.copy(), self._changes(guesses)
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

    def _changes(self, guesses: Sequence[Guess]) -> Changes:
        """An example's suggestion and confidence are cleared, since it is no guess any more."""
        _, target, suggestion, confidence = self.columns
        changes: Changes = {entry.place: {suggestion: "", confidence: ""} for entry in self.entries}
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
            content, advice = self.table.file.content, "Fill in the answers of a few rows."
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
    return Sheet([_Entry(position, *pair) for position, pair in enumerate(read_pairs(given))])


def _from_frame(frame: Any, has_blanks: bool) -> Sheet:
    names = [str(name) for name in frame.columns]
    if len(names) < 2:
        raise ArgumentError(f"Expected a data frame with two columns or more; got {len(names)}.")
    values = list(frame.itertuples(index=False, name=None))
    rows = [["" if _is_missing(cell) else str(cell).strip() for cell in row] for row in values]
    added = _added_columns(names, rows)
    readings = _named_reading(names) or _readings(names, rows, added, has_blanks)
    if len(readings) != 1:
        raise ArgumentError(
            f"It is unclear which of the columns {some(names, 8)} to read and which to fill in. "
            "Rename the two to 'source' and 'target', or pass only them, as frame[[...]]."
        )
    columns = _Columns(*readings[0], *(added or (len(names), len(names) + 1)))
    for row in values:
        _word(row[columns.source])
        _word(row[columns.target])
    if not added and _has_unpaired_confidence(names, rows, columns.target):
        raise ArgumentError(f"The data frame {_UNPAIRED_CONFIDENCE}")
    entries = [_entry(position, row, columns) for position, row in enumerate(rows)]
    return Sheet(entries, labels=frame.index, frame=frame, columns=columns)


def _word(cell: Any) -> str:
    """A cell without the blanks around it."""
    if isinstance(cell, str):
        return cell.strip()
    if _is_missing(cell):
        return ""
    raise ArgumentError(f"Expected a word or a blank; got {cell!r}. Turn numbers into text first.")


def _is_missing(cell: Any) -> bool:
    """Whether this is None, NaN or pandas' NA."""
    return not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>", "NaT")


def _entry(place: int, row: Row, columns: _Columns) -> _Entry:
    return _Entry(place, *(row[column] if column < len(row) else "" for column in columns))


def _from_file(source: PathLike, has_blanks: bool) -> Sheet:
    path, hints = split_hints(source)
    name, data = str(path), read_bytes(path)
    content = read_content(name, data, hints)
    shape = Shape("rows", (2,), has_titles=False, is_ragged=True, is_header=_is_header)
    table = TableFile(name, content, hints, shape)
    schema, notes = table.schema, []
    records = list(schema.sample)
    width = len(schema.header)
    rows = [(_cells(table, record) + [""] * width)[:width] for record in records]
    if schema.doubt and schema.header_record:
        notes.append(schema.doubt)
    if len(rows) > 2 and _TOTALS.fullmatch(next(filter(None, rows[-1]), "")):
        notes.append(f"Line {records[-1].line:,} was taken for a row of totals, and left alone.")
        del records[-1], rows[-1]

    added = _added_columns(schema.header, rows)
    if isinstance(content, Text) and table.dialect.separator == " ":
        _refuse_unquoted_phrases(table, records, added)
    pair = _choose_columns(table, rows, added, has_blanks)
    require_values(name, content, pair)
    if not added and _has_unpaired_confidence(schema.header, rows, pair[1]):
        raise FileError(f"{name} {_UNPAIRED_CONFIDENCE}")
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


def _is_header(row: Row) -> bool:
    names = [cell.lower() for cell in row]
    return bool(headers.in_order(row, plain=True)) or set(ADDED_HEADINGS) <= set(names[2:])


def _cells(table: TableFile, record: Record) -> Row:
    """A record's cells. White space of any kind is a blank, and so is R's unquoted NA."""
    cells = [cell.strip() for cell in record.cells]
    if not isinstance(table.content, Text):
        return cells
    if "NA" in cells or record.text.count('"') % 2:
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


def _added_columns(header: Row, rows: Sequence[Row]) -> tuple[int, int] | None:
    """The columns `suggestion` and `confidence`, if an earlier run added them."""

    def holds_confidences(column: int) -> bool:
        cells = [row[column] for row in rows if row[column]]
        return 2 * sum(bool(_CONFIDENCE.fullmatch(cell)) for cell in cells) >= len(cells)

    last_of = {name.lower(): column for column, name in enumerate(header)}
    if set(ADDED_HEADINGS) <= last_of.keys() and holds_confidences(last_of["confidence"]):
        return last_of["suggestion"], last_of["confidence"]
    # A table with no header gets no headings, so there the two are known by what they hold.
    for left in reversed(range(2, len(header) - 1)):
        if header[left] or header[left + 1] or not holds_confidences(left + 1):
            continue
        has_example = any(not any(row[left : left + 2]) and _filled(row) > 1 for row in rows)
        has_guess = any(row[left] and (row[left + 1] or row[left] in row[:left]) for row in rows)
        if has_example and has_guess and all(row[left] for row in rows if row[left + 1]):
            return left, left + 1
    return None


_UNPAIRED_CONFIDENCE = (
    "has a column `confidence` but none `suggestion`, so earlier guesses cannot be told from "
    "corrections. Start from the filled table with both columns. If every answer has been "
    "checked, or the column is your own, delete or rename it."
)


def _has_unpaired_confidence(header: Row, rows: Sequence[Row], target: int) -> bool:
    """Whether some answers look like ours, as in saved rows, but their suggestions are gone."""
    if "confidence" not in header:
        return False
    cells = [row[header.index("confidence")] for row in rows if row[target]]
    is_ours = "runner_up" in header or not all(cells)
    return is_ours and any(map(_CONFIDENCE.fullmatch, cells))


def _choose_columns(
    table: TableFile, rows: Sequence[Row], added: tuple[int, int] | None, has_blanks: bool
) -> tuple[int, int]:
    """The source's column and the target's."""
    schema = table.schema
    if chosen := schema.chosen():
        if len(chosen) != 2 or chosen[0] == chosen[1]:
            raise schema.unclear("expected two columns", "Name the source, then the target")
        return chosen[0], chosen[1]
    if schema.header_record:
        readings = _named_reading(schema.header)
        readings = readings or _readings(schema.header, rows, added, has_blanks)
    else:
        # The fullest of the first rows may yet be a header, with titles above it.
        top = max(range(min(_TOP, len(rows))), key=lambda n: _filled(rows[n]))
        names = [cell or "(none)" for cell in rows[top]]
        readings = _readings(names, rows[top + 1 :], added, has_blanks)
        readings = readings or _readings(names, rows, added, has_blanks)
    if len(readings) == 1:
        return readings[0]
    require_values(table.name, table.content)
    if not readings:
        return 0, 1
    raise schema.unclear(
        "several columns could be the words to read and the ones to fill in",
        "Name the source, then the target",
        readings[0],
    )


def _named_reading(header: Row) -> list[tuple[int, int]]:
    named = headers.in_order(header)
    return [(named[0], named[1])] if len(named) == 2 else []


def _readings(
    header: Row, rows: Sequence[Row], added: tuple[int, int] | None, has_blanks: bool
) -> list[tuple[int, int]]:
    """Each (source, target) that the rows allow, with the likeliest first."""
    usable = _word_columns(header, rows, added)
    filled = {n: {at for at, row in enumerate(rows) if row[n]} for n in usable}
    # The answers that an earlier run gave are still to be filled in.
    guessed = {at for at, row in enumerate(rows) if added and row[added[0]]}

    def fits(source: int, target: int) -> bool:
        has_example = not filled[source].isdisjoint(filled[target])
        if not has_blanks:
            return has_example and source < target
        holds_guesses = added and any(rows[at][target] == rows[at][added[0]] for at in guessed)
        return has_example and bool(filled[source] - filled[target] or holds_guesses)

    readings = [pair for pair in permutations(usable, 2) if fits(*pair)]
    if not readings:  # The caller says that there is no example, or nothing to fill in.
        return [(usable[0], usable[1])] if len(usable) == 2 else []
    # A target with no source tells against a reading, and of two equal columns the left is read.
    complete = [(source, target) for source, target in readings if filled[target] <= filled[source]]
    readings = complete or [pair for pair in readings if pair[0] < pair[1]] or readings
    return sorted(readings, key=lambda pair: (pair[0] > pair[1], abs(pair[1] - pair[0]), pair))


def _word_columns(header: Row, rows: Sequence[Row], added: tuple[int, int] | None) -> list[int]:
    """The columns that could hold words. Notes and numbers count only if two are needed."""
    kinds = [kind_of([row[n] for row in rows]) for n in range(len(header))]
    columns = [n for n, kind in enumerate(kinds) if kind != "empty" and n not in (added or ())]
    unmarked = [
        n for n in columns if not headers.is_spare(header[n]) and header[n] not in ADDED_HEADINGS
    ]
    text = [n for n in columns if kinds[n] == "text"]
    for preferred in ([n for n in unmarked if n in text], text, unmarked):
        if len(preferred) > 1:
            return preferred
    return columns


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _without_titles(entries: list[_Entry], records: Sequence[Record]) -> list[_Entry]:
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


def _could_start_with_a_header(entries: Sequence[_Entry]) -> bool:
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
    if table.dialect.separator == " ":
        return
    for record in table.records():
        fits = len(record.cells) == len(table.schema.header) and any(record.cells[1:])
        if fits and record.line > table.schema.start - 1 and COMMENT.match(record.text):
            warn(
                f"{table.name}, line {record.line:,}: taken for a comment. "
                "If it is a row, put its first cell in quotes."
            )

"""A table of words in a text file or a workbook: its records, its schema and its checked rows."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from io import BytesIO
from itertools import islice

from wordturn.errors import ArgumentError, FileError, warn
from wordturn.limits import MAX_LINE_BYTES, MAX_WORD_BYTES
from wordturn.support.files import PathLike
from wordturn.support.text import Text, decode, read_bytes
from wordturn.support.wording import counted, quoted, some
from wordturn.tabular import headers
from wordturn.tabular.bad_lines import BadLineError, BadLines
from wordturn.tabular.cells import Cells, count_numbers
from wordturn.tabular.headers import Shape
from wordturn.tabular.hints import Hints, split_hints
from wordturn.tabular.json_text import is_json
from wordturn.tabular.records import (
    BLANK,
    DECLARED_SEPARATOR,
    Dialect,
    Record,
    choose_dialect,
    common_width,
    merit_as_words,
    read_records,
    split,
)
from wordturn.tabular.schema import Schema
from wordturn.tabular.workbooks import Worksheet, is_workbook, read_worksheet

COMMENT = re.compile(r'\s*+(#+( (?!#$)|[,;]*$)|"#+( ([^"]|"")*+)?"([,;\t]("")?)*+$)')
"""`# #` is a pair, `#metoo` is a word, and a quoted `#` with other cells beside it is a row."""

Content = Text | Worksheet

_TRAILING_COMMENT = re.compile(r'\s#\s[^"]*+("[^"]*+"[^"]*+)*+$')  # Not within a quoted cell.
_SAMPLE = 100
_TABS = Dialect("\t")
_ROWS_WITH_A_HEADER = 5
_NO_BREAK_SPACE = "\u00a0"


def read_content(name: str, data: bytes, hints: Hints, columns: int = 2) -> Content:
    """A file's text, or the sheet of a workbook. A hint that does not apply to it is refused.

    Unless a sheet is named, one with fewer `columns` is taken for a cover or for notes.
    """
    if hints.answers_from is not None:
        raise ArgumentError(f"{name}: ::answers-from= is only for multiple-choice questions.")
    if data.startswith(b"PK\x03\x04") and is_workbook(name, BytesIO(data)):
        if hints.encoding:
            raise ArgumentError(f"{name} is a workbook, which needs no ::encoding=. Leave it out.")
        return read_worksheet(name, data, hints.sheet, columns)
    if hints.sheet:
        raise ArgumentError(
            f"{name} is no Excel workbook, so it has no sheets. Leave out ::sheet=."
        )
    return decode(name, data, hints.encoding)


def open_table(source: PathLike, shape: Shape) -> "TableFile":
    path, hints = split_hints(source)
    return TableFile(str(path), read_content(str(path), read_bytes(path), hints), hints, shape)


def warn_of_guesses(name: str, content: Content, hints: Hints) -> None:
    """Say which encoding or which sheet was read, if the user named none and it could be wrong."""
    if isinstance(content, Text):
        content.warn_if_guessed()
    elif content.others and not hints.sheet:
        warn(
            f"{name}: the sheet {content.title!r} was read, and not {some(content.others, 3)}. "
            "Add ::sheet=NAME to the path to choose."
        )


def require_values(name: str, content: Content, columns: Collection[int] = ()) -> None:
    """Refuse formulas with no saved value, in these columns or with none given in any."""
    for line, column in content.uncomputed if isinstance(content, Worksheet) else ():
        if column in columns or not columns:
            raise FileError(
                f"{name}, row {line:,}, column {column + 1}: a formula has no saved value. "
                "Open the workbook in Excel or LibreOffice, and save it again."
            )


class TableFile:
    """One table. Its dialect is chosen once, and its schema comes from its first records."""

    def __init__(self, name: str, content: Content, hints: Hints, shape: Shape) -> None:
        self.name = name
        self.content = content
        self._shape = shape
        self._last_above = hints.header or 0
        if isinstance(content, Worksheet):
            self.dialect = _TABS
            sample = self._sample(
                content.records, self.dialect, None if shape.is_ragged else _SAMPLE
            )
        elif is_json(content.content):
            raise FileError(
                f"{name} is JSON, but a table of {shape.noun} is needed. Save it as CSV."
            )
        else:
            self.dialect, sample = self._read_sample(content.content)
        if not sample:
            raise FileError(f"{name} has no {shape.noun}. Write one on each line.")
        if shape.is_section:
            # Below a section's name, a line that does not fit is a faulty row rather than a title.
            first = next(record for record in self.records() if not COMMENT.match(record.text))
            shape = shape._replace(has_titles=not shape.is_section(first.text))
        self.schema = Schema(name, sample, self.dialect.separator, shape, hints)
        if not shape.is_ragged:  # Those who read a ragged table know which of its cells matter.
            warn_of_guesses(name, content, hints)
            require_values(name, content, self.schema.chosen())

    @property
    def encoding_advice(self) -> str:
        return self.content.encoding_advice if isinstance(self.content, Text) else ""

    def records(self) -> Iterator[Record]:
        """Every record that is not blank, from the top of the file."""
        if isinstance(self.content, Worksheet):
            return iter(self.content.records)
        records = read_records(self.content.content, self.dialect)
        return (record for record in records if not BLANK.match(record.text))

    def word_columns(self, widths: Collection[int]) -> list[int]:
        """The columns of words, in their order. The caller checks that there are enough."""
        schema = self.schema
        spare = schema.named(headers.CATEGORY) + schema.named(headers.ASIDE)
        text = [n for n in schema.of_kind("text") if n not in spare]
        named = headers.in_order(schema.header)
        if len(named) == 2 and len(text) >= 4 and 4 in widths:
            raise schema.unclear(
                f"{len(text)} columns hold words, but the header gives a role to only two",
                "Name a question's four words in order, or a pair's two, and then any category,",
            )
        if len(named) in widths:
            return named
        if len(text) < 2:  # A word and then decimals are a vector.
            spare += schema.of_kind("decimal", "list")
        filled = [n for n in schema.filled if n not in spare]
        # Numerals are words in `1 one 2 two`. A row counter, and numbers after the text, are not.
        text_first = schema.is_counter(0) or filled[: len(text)] == text
        options = [text, filled] if text_first else [filled, text]
        columns = next((columns for columns in options if len(columns) in widths), text)
        in_turn = (n for n in named if n in columns)
        return [next(in_turn) if n in named else n for n in columns]

    def rows(
        self, columns: Sequence[int], required: int, bad: BadLines
    ) -> Iterator[tuple[Record, Cells]]:
        """Each good record and its cells in `columns`, of which the first `required` are filled.

        A line that names a section comes with no cells.
        """
        schema = self.schema
        is_section = self._shape.is_section
        for message in filter(None, [schema.doubt, schema.left_out(columns)]):
            warn(message)
        remarks: dict[str, list[int]] = {}
        has_role_names = bool(headers.in_order(schema.header))
        first_word = 1 if schema.is_counter(0) else 0
        last_needed = max(columns[:required], default=0)
        # A comment above the data may be its first row, unless it is prose between spaces.
        checks_top = schema.separator != " " and schema.hints.header is None
        for record in self.records():
            is_comment = COMMENT.match(record.text)
            if is_section and is_section(record.text):
                yield record, []
                continue
            if record.line < schema.start and not (is_comment and checks_top):
                continue
            try:
                cells, remark = self._fitted(record, last_needed)
                row = [cells[n] for n in columns]
                # Files that were joined repeat their header, and pandas numbers its empty rows.
                if (has_role_names and cells == schema.header) or not any(row + cells[first_word:]):
                    continue
                _check_words(row, required)
                if not is_comment:
                    yield record, row
                elif remark or headers.in_order(cells):
                    remark = ""
                else:
                    remark = "taken for a comment, though it fits"
            except BadLineError as error:
                remark = "taken for a comment" if re.match(r"#+[^# ]", record.text) else ""
                if not remark and not is_comment:
                    bad.add(record.line, f"{error} in {quoted(record.text)}")
            if remark:
                remarks.setdefault(remark, []).append(record.line)
        for remark, lines in remarks.items():
            more = f", as were {len(lines) - 1:,} more" if len(lines) > 1 else ""
            warn(f"{self.name}, line {lines[0]:,}: {remark}{more}.")

    def _read_sample(self, content: str) -> tuple[Dialect, list[Record]]:
        """The dialect, and the rows from which to find the schema: all of a ragged table's."""
        if self._shape.is_ragged:
            chosen = self._choose_dialect(content, "\t;,| ", _SAMPLE)
            # The only rows with two cells may come after many that have one.
            top = self._top(content, chosen)
            is_clear = chosen.separator != " " and 2 * sum(len(x.cells) > 1 for x in top) > len(top)
            if not is_clear and len(top) == _SAMPLE:
                chosen = self._choose_dialect(content, "\t;,| ", None)
            return chosen, self._sample(read_records(content, chosen), chosen, None)
        # Tabs in every row leave no doubt, which spares reading the rows in other dialects.
        if "\t" in content and not DECLARED_SEPARATOR.match(content):
            top = self._top(content, _TABS)
            if len(top) > 1 and common_width(top, _TABS) > 1:
                return _TABS, top
        # Text that was pasted from a page may have no-break spaces between its words.
        content = content.replace(_NO_BREAK_SPACE, " ")
        chosen = self._choose_dialect(content, "\t;,| :", _SAMPLE)
        return chosen, self._top(content, chosen)

    def _choose_dialect(self, content: str, separators: str, rows: int | None) -> Dialect:
        """Read so many rows in each dialect that could be right, and take the best."""
        samples: dict[Dialect, list[Record]] = {}

        def merit(dialect: Dialect) -> tuple[float, ...]:
            samples[dialect] = self._sample(read_records(content, dialect), dialect, rows)
            return self._merit(samples[dialect], dialect)

        chosen = choose_dialect(content, separators, merit)
        if samples and chosen.separator in ";," and not self._has_role_names(samples[chosen]):
            self._warn_of_rivals(chosen, samples)
        return chosen

    def _top(self, content: str, dialect: Dialect) -> list[Record]:
        return self._sample(read_records(content, dialect), dialect, _SAMPLE)

    def _merit(self, sample: list[Record], dialect: Dialect) -> tuple[float, ...]:
        """A header of role names settles the dialect. Failing that, the rows' shape does."""
        data = [record for record in sample if record.line > self._last_above]
        merit = merit_as_words(data, dialect, self._shape.widths)
        if self._shape.is_ragged and dialect.separator == " ":
            # Most rows may be a lone phrase, so spaces are better only than no separator at all.
            return False, min(merit[0], 0.5)
        return dialect.separator in "\t;,|" and self._has_role_names(sample), *merit

    def _has_role_names(self, sample: list[Record]) -> bool:
        rows = [record.cells for record in sample[:_ROWS_WITH_A_HEADER]]
        if self._shape.is_header:
            return any(map(self._shape.is_header, rows))
        return any(headers.in_order(row, plain=True) for row in rows)

    def _warn_of_rivals(self, chosen: Dialect, samples: dict[Dialect, list[Record]]) -> None:
        """Say so if another separator would give every row the right number of words too."""
        own_width = common_width(samples[chosen], chosen)
        for rival, sample in samples.items():
            width = common_width(sample, rival)
            # Phrases are common, so spaces and colons must fit better to be a rival.
            is_weak = rival.separator in " :" and width <= own_width
            if rival != chosen and width in self._shape.widths and not is_weak:
                warn(
                    f"{self.name}: line 1 and those below were split at "
                    f"{chosen.separator!r}, though {rival.separator!r} fits too. To choose, "
                    f"begin the file with a line such as 'sep={chosen.separator}'."
                )
                return

    def _sample(
        self, records: Iterable[Record], dialect: Dialect, most: int | None
    ) -> list[Record]:
        """The first records that are rows."""
        is_section = self._shape.is_section
        rows = (
            record
            for record in records
            if not (BLANK.match(record.text) or COMMENT.match(record.text))
            and not (is_section and is_section(record.text))
        )
        sample = list(islice(rows, most))
        for record in sample:
            if len(record.text) > MAX_LINE_BYTES:
                raise line_too_long(self.name, record.line)
        if dialect.separator == " ":
            sample = list(map(_without_comment, sample))
        return [record if record.cells else record._replace(cells=[""]) for record in sample]

    def _fitted(self, record: Record, last_needed: int) -> tuple[Cells, str]:
        """A cell for each column, and what to say if the line had to be split in another way."""
        schema = self.schema
        cells = record.cells
        separator = schema.separator
        width = len(schema.kinds)
        if len(cells) == width:
            return cells, ""
        if len(record.text) > MAX_LINE_BYTES:
            raise line_too_long(self.name, record.line)
        if separator == " " and len(cells) > width:
            cells = _without_comment(record).cells
        has_all_needed = separator != " " and last_needed < len(cells) and not any(cells[width:])
        if len(cells) == width or has_all_needed:
            return (cells + [""] * width)[:width], ""
        # Each rater's own score may follow a rating, and their number varies.
        has_spare_numbers = last_needed < min(len(cells), width) - 1 and schema.kinds[-1] != "text"
        text_at = [n for n, cell in enumerate(cells) if cell and not count_numbers(cell)]
        if has_spare_numbers and text_at == schema.of_kind("text"):
            return cells + [""] * width, ""
        at_spaces = split(record.text.replace(_NO_BREAK_SPACE, " "), Dialect(" "))
        for loose in (list(filter(None, cells)), at_spaces):
            if separator in "\t " and len(loose) == len(schema.filled):
                cells = [loose.pop(0) if n in schema.filled else "" for n in range(width)]
                if separator == " ":
                    return cells, ""
                return cells, "split at spaces or runs of tabs, unlike the rest"
        advice = " (put a phrase in double quotes)" if separator == " " and cells[width:] else ""
        raise BadLineError(f"expected {counted(width, 'field')} but found {len(cells)}{advice}")


def line_too_long(name: str, line: int) -> FileError:
    return FileError(
        f"{name}, line {line:,}: the line is over the limit of {MAX_LINE_BYTES >> 20} MiB. "
        "The file is damaged, or of another kind."
    )


def _without_comment(record: Record) -> Record:
    """A record of words between spaces, less a comment at its end."""
    text = _TRAILING_COMMENT.sub("", record.text)
    return record._replace(cells=split(text, Dialect(" ")), text=text)


def _check_words(row: Cells, required: int) -> None:
    if not all(row[:required]):
        raise BadLineError("a cell is empty")
    words = "".join(row[:required])
    if "\n" in words or "\r" in words:
        raise BadLineError("a word holds a line break")
    if max(map(len, row)) > MAX_WORD_BYTES:
        raise BadLineError(f"a word is over the limit of {MAX_WORD_BYTES:,} characters")

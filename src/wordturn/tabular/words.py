"""Tables with a few words in each row: questions, pairs, ratings and dictionaries."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from wordturn.errors import FileError, warn
from wordturn.limits import MAX_WORD_BYTES
from wordturn.support.text import Line, lines_of, read_bytes
from wordturn.support.wording import counted, quoted
from wordturn.tabular import names
from wordturn.tabular.bad_lines import BadLineError, BadLines
from wordturn.tabular.cells import BLANK, Row, join_open_cells, split
from wordturn.tabular.hints import NO_HINTS, Hints
from wordturn.tabular.json_text import is_json
from wordturn.tabular.table import Table, survey

REMARK = re.compile(rf'{BLANK.pattern}|\s*+"?#+( (?!#$)|[,;]*$)')
"""A blank line or a comment. `# #` is a dictionary's entry, and `#metoo` is a word."""

_SAMPLE_LINES = 100
_MOST_LINES_IN_A_CELL = 20
_TRAILING_COMMENT = re.compile(r"\s#\s.*")


def open_file(
    path: Path, widths: Collection[int], noun: str, hints: Hints = NO_HINTS
) -> tuple[Table, Iterator[Line]]:
    name, data = str(path), read_bytes(path)
    if is_json(name, data):
        raise FileError(f"{name} is JSON, but a table of {noun} is needed. Save it as CSV.")
    return open_table(name, lines_of(name, data), widths, noun, hints)


def open_table(
    name: str,
    lines: Iterable[Line],
    widths: Collection[int],
    noun: str,
    hints: Hints,
    titles: bool = True,
) -> tuple[Table, Iterator[Line]]:
    """Survey a table of `noun`, and give its lines of data."""
    joined = join_open_cells(lines, _MOST_LINES_IN_A_CELL)
    kept = (line for line in joined if not REMARK.match(line[1]))
    sample = list(islice(kept, _SAMPLE_LINES))
    if not sample:
        raise FileError(f"{name} has no {noun}. Write one on each line.")
    # A line such as "#draft" may be a comment or a row, so the survey does not rely on it.
    plain = [line for line in sample if not line[1].startswith("#")]
    usual = plain if 2 * len(plain) > len(sample) else sample
    bare = [(n, _TRAILING_COMMENT.sub("", text).replace("\u00a0", " ")) for n, text in usual]
    table = survey(name, bare, widths, hints, titles=titles)

    def is_data(line: Line) -> bool:
        number, text = line
        if number >= table.start or number <= (hints.header or 0) or not text.startswith("#"):
            return number >= table.start
        return not names.could_be_header(split(text[1:], table.separator), table.separator)

    return table, chain(filter(is_data, sample), kept)


def word_columns(table: Table, widths: Collection[int]) -> list[int]:
    """The columns of words, in their order. The caller checks that they are as many as it needs."""
    spare = table.named(names.CATEGORY) + table.named(names.ASIDE)
    text = [n for n in table.of_kind("text") if n not in spare]
    if len(text) < 2:  # A word and then decimals are a vector.
        spare += table.of_kind("decimal", "list")
    filled = [n for n in table.filled if n not in spare]
    places = {n: place for n, name in enumerate(table.header) if (place := names.place(name))}
    placed = sorted(places, key=places.__getitem__)
    options = [[n for n in placed if n in text or table.kinds[n] == "empty"], placed]
    if len(text) == 4 > len(options[0]) and all(names.could_be_name(table.header[n]) for n in text):
        options = []  # Under `x1,y1,x2,y2` are four words, though only two names give an order.
    # Numerals are words in `1 one 2 two`. A row counter, and numbers after the text, are not.
    text_first = table.is_counter(0) or filled[: len(text)] == text
    options += [text, filled] if text_first else [filled, text]
    return next((columns for columns in options if len(columns) in widths), text)


def rating_columns(table: Table) -> list[int]:
    """The two columns of words, then those that could be the rating. Empty for other tables."""
    words, text = word_columns(table, [2]), table.of_kind("text")
    has_four_words_in_a_row = len(text) >= 4 and text[3] == text[0] + 3
    if len(text) < 2 or not table.numbers or has_four_words_in_a_row:
        return []
    if len(words) != 2:  # Words vary more than labels do, such as SimVerb's parts of speech.
        words = sorted(sorted(text, key=lambda n: -len(set(table.columns[n])))[:2])
    named = [n for n in table.named(names.RATING) if n in table.numbers]
    return [*words, *(named[:1] or table.of_kind("decimal") or table.numbers)]


def read_rows(
    table: Table, lines: Iterable[Line], columns: Sequence[int], required: int, bad: BadLines
) -> Iterator[tuple[int, Row]]:
    """Each good line's number and its cells in `columns`. The first `required` must be filled."""
    if table.doubt:
        warn(table.doubt)
    picker, heading = _Picker(table, columns, required), [table.header[n] for n in columns]
    for number, text in lines:
        try:
            row = picker.pick(number, text)
        except BadLineError as error:
            if not text.lstrip().startswith("#"):
                bad.add(number, f"{error} in {quoted(text)}")
            continue
        if row != heading:  # Files that were joined repeat their header.
            yield number, row


class _Picker:
    """Takes the wanted cells from a line, allowing for the ways that people type tables."""

    def __init__(self, table: Table, columns: Sequence[int], required: int) -> None:
        self._table, self._columns, self._required = table, columns, required
        self._width, self._filled = len(table.kinds), table.filled
        self._has_warned = False

    def pick(self, number: int, text: str) -> Row:
        separator = self._table.separator
        bare = _TRAILING_COMMENT.sub("", text) if "#" in text else text
        try:
            return self._cells(bare, separator)
        except BadLineError:
            # The "#" may be a word after all, or the line may be typed with other blanks.
            with suppress(BadLineError):
                return self._cells(text, separator)
            if separator in "\t ":
                with suppress(BadLineError):
                    return self._spaced(number, bare.replace("\u00a0", " "))
            raise

    def _spaced(self, number: int, text: str) -> Row:
        row = self._cells(text, " ")
        if self._table.separator == "\t" and not self._has_warned:
            self._has_warned = True
            warn(f"{self._table.name}, line {number:,}: split at spaces, though others have tabs.")
        return row

    def _cells(self, text: str, separator: str) -> Row:
        cells = split(text, separator)
        if len(cells) != self._width:
            cells = self._aligned(cells, separator)
        row = [cells[n] for n in self._columns]
        if not all(row[: self._required]):
            raise BadLineError("a cell is empty")
        if "\n" in text and "\n" in "".join(row):
            raise BadLineError("a word holds a line break")
        if len(text) > MAX_WORD_BYTES and max(map(len, row)) > MAX_WORD_BYTES:
            raise BadLineError(f"a word is over the limit of {MAX_WORD_BYTES:,} characters")
        return row

    def _aligned(self, cells: Row, separator: str) -> Row:
        """Fit a row that is indented, is aligned with extra tabs, or lacks its last empty cells."""
        filled = list(filter(None, cells))
        if len(filled) == len(self._filled):
            by_column = dict(zip(self._filled, filled, strict=True))
            return [by_column.get(n, "") for n in range(self._width)]
        lacks_a_word = len(cells) <= max(self._columns[: self._required])
        if separator == " " or lacks_a_word or any(cells[self._width :]):
            is_long = separator == " " and len(cells) > self._width
            advice = " (put a phrase in double quotes)" if is_long else ""
            expected = counted(len(self._filled), "field")
            raise BadLineError(f"expected {expected} but found {len(filled)}{advice}")
        return cells + [""] * (self._width - len(cells))

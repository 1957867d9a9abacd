"""Tables with a few words in each row: questions, pairs, ratings and dictionaries."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice, tee

from wordturn.errors import FileError, warn
from wordturn.limits import MAX_WORD_BYTES
from wordturn.support.files import PathLike
from wordturn.support.text import Line, lines_of, read_bytes
from wordturn.support.wording import counted, quoted
from wordturn.tabular import names
from wordturn.tabular.bad_lines import BadLineError, BadLines
from wordturn.tabular.cells import BLANK, Row, count_numbers, join_open_cells, split
from wordturn.tabular.hints import Hints, split_hints
from wordturn.tabular.json_text import is_json
from wordturn.tabular.table import TRAILING_COMMENT, Table

COMMENT = re.compile(r'\s*+(#+( (?!#$)|[,;]*$)|"#+( ([^"]|"")*+)?"([,;\t]("")?)*+$)')
"""`# #` is a pair, `#metoo` is a word, and a quoted `#` with other cells beside it is a row."""


def open_file(source: PathLike, widths: Collection[int], noun: str) -> tuple[Table, Iterator[Line]]:
    """Survey a table of `noun`, and give its lines of data."""
    path, hints = split_hints(source)
    name, data = str(path), read_bytes(path)
    if is_json(name, data):
        raise FileError(f"{name} is JSON, but a table of {noun} is needed. Save it as CSV.")
    return open_table(name, lines_of(name, data), widths, noun, hints, titles=True)


def open_table(
    name: str, lines: Iterable[Line], widths: Collection[int], noun: str, hints: Hints, titles: bool
) -> tuple[Table, Iterator[Line]]:
    ahead, kept = tee(line for line in join_open_cells(lines, 20) if not BLANK.match(line[1]))
    rows = ((n, text.replace("\u00a0", " ")) for n, text in ahead if not COMMENT.match(text))
    if not (sample := list(islice(rows, 100))):
        raise FileError(f"{name} has no {noun}. Write one on each line.")
    table = Table(name, sample, widths, hints, titles)
    # A comment above the data may be its first row, unless it is prose between spaces.
    is_checked = table.separator != " " and hints.header is None
    return table, (x for x in kept if x[0] >= table.start or (is_checked and COMMENT.match(x[1])))


def word_columns(table: Table, widths: Collection[int]) -> list[int]:
    """The columns of words, in their order. The caller checks that they are as many as it needs."""
    spare = table.named(names.CATEGORY) + table.named(names.ASIDE)
    text, named = [n for n in table.of_kind("text") if n not in spare], names.in_order(table.header)
    if len(named) == 2 and len(text) == 4 and 4 in widths:
        raise table.unclear("only two of four words are named", "Name those to read", named)
    if len(named) in widths:
        return named
    if len(text) < 2:  # A word and then decimals are a vector.
        spare += table.of_kind("decimal", "list")
    filled = [n for n in table.filled if n not in spare]
    # Numerals are words in `1 one 2 two`. A row counter, and numbers after the text, are not.
    text_first = table.is_counter(0) or filled[: len(text)] == text
    options = [text, filled] if text_first else [filled, text]
    columns = next((columns for columns in options if len(columns) in widths), text)
    in_turn = (n for n in named if n in columns)
    return [next(in_turn) if n in named else n for n in columns]


def read_rows(
    table: Table, lines: Iterable[Line], columns: Sequence[int], required: int, bad: BadLines
) -> Iterator[tuple[int, Row]]:
    """Each good line's number and its cells in `columns`. The first `required` must be filled."""
    for message in filter(None, [table.doubt, table.left_out(columns)]):
        warn(message)
    told: dict[str, list[int]] = {}
    has_names, start = bool(names.in_order(table.header)), int(table.is_counter(0))
    for number, text in lines:
        try:
            cells, how = _cells(table, text, max(columns[:required], default=0))
            row = [cells[n] for n in columns]
            # Files that were joined repeat their header, and pandas numbers its empty rows.
            if (has_names and cells == table.header) or not any(row + cells[start:]):
                continue
            if not all(row[:required]):
                raise BadLineError("a cell is empty")
            if "\n" in "".join(row[:required]):
                raise BadLineError("a word holds a line break")
            if max(map(len, row)) > MAX_WORD_BYTES:
                raise BadLineError(f"a word is over the limit of {MAX_WORD_BYTES:,} characters")
            if COMMENT.match(text):
                how = "" if how or names.in_order(cells) else "taken for a comment, though it fits"
            else:
                yield number, row
        except BadLineError as error:
            how = "taken for a comment" if re.match(r"#+[^# ]", text) else ""
            if not how and not COMMENT.match(text):
                bad.add(number, f"{error} in {quoted(text)}")
        if how:
            told.setdefault(how, []).append(number)
    for what, numbers in told.items():
        more = f", as were {len(numbers) - 1:,} more" if numbers[1:] else ""
        warn(f"{table.name}, line {numbers[0]:,}: {what}{more}.")


def _cells(table: Table, text: str, last_needed: int) -> tuple[Row, str]:
    """A cell for each column, and what to say if the line had to be split in another way."""
    mark, kinds, width = table.separator, table.kinds, len(table.kinds)
    if len(cells := split(text, mark)) > width and mark == " ":
        cells = split(text := TRAILING_COMMENT.sub("", text), mark)
    if len(cells) == width or (mark != " " and last_needed < len(cells) and not any(cells[width:])):
        return (cells + [""] * width)[:width], ""
    # Each rater's own score may follow a rating, and their number varies.
    text_at = [n for n, cell in enumerate(cells) if cell and not count_numbers(cell)]
    has_spare_numbers = last_needed < min(len(cells), width) - 1 and kinds[-1] != "text"
    if has_spare_numbers and text_at == table.of_kind("text"):
        return cells + [""] * width, ""
    for loose in (list(filter(None, cells)), split(text.replace("\u00a0", " "), " ")):
        if mark in "\t " and len(loose) == len(table.filled):
            cells = [loose.pop(0) if n in table.filled else "" for n in range(width)]
            return cells, "" if mark == " " else "split at spaces or runs of tabs, unlike the rest"
    advice = " (put a phrase in double quotes)" if mark == " " and len(cells) > width else ""
    raise BadLineError(f"expected {counted(width, 'field')} but found {len(cells)}{advice}")

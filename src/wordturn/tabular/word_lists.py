"""A list of words: one on each line, a column of a table, or JSON."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from wordturn.errors import FileError, warn
from wordturn.support.files import PathLike
from wordturn.support.text import Line, lines_of, read_bytes
from wordturn.tabular import names
from wordturn.tabular.cells import BLANK, join_open_cells, split
from wordturn.tabular.hints import Hints, split_hints
from wordturn.tabular.json_text import is_json, read_json
from wordturn.tabular.table import Table, survey

_EMPTY_ROW = re.compile(r"[ \t,;]*")
_CLUTTER = (re.compile(r"[ \t]*"), re.compile(r'"?#+ \D.*|sep=.|```\w*'))
_SAMPLE_LINES = 100


def read_words(source: PathLike, count: Callable[[], int] | None = None) -> list[str]:
    """Read a word list.

    A blank line, a comment or a heading could also be a word. `count` settles that by telling how
    many words there should be. It may be costly, so it is called only if there is such a line.
    """
    path, hints = split_hints(source)
    name, data = str(path), read_bytes(path)
    if is_json(name, data) and (words := _from_json(name, data)):
        return words
    lines = list(lines_of(name, data))
    if path.suffix.lower() == ".csv":
        lines = list(join_open_cells(lines, most=5))
    for clutter in (_EMPTY_ROW, *_CLUTTER) if count else _CLUTTER:
        fewer = [line for line in lines if not clutter.fullmatch(line[1])]
        if len(fewer) < len(lines) and (count is None or len(fewer) >= count()):
            lines = fewer
    words, may_be_heading = _from_lines(path, lines, hints)
    if may_be_heading and hints.header is None:
        is_spreadsheet = path.suffix.lower() in (".csv", ".tsv")
        words = words[len(words) == count() + 1 if count else is_spreadsheet :]
    if count is None and not any(words):
        raise FileError(f"{path} has no words. Write one on each line.")
    return words if count else list(filter(None, words))


def _from_json(name: str, data: bytes) -> list[str] | None:
    """A list of words, or a mapping from each word to its row."""
    with suppress(FileError):
        value = read_json(name, data)
        if isinstance(value, dict):
            by_row = {row: word for word, row in value.items() if isinstance(row, int)}
            value = [by_row.get(row) for row in range(len(value))]
        if all(isinstance(word, str) for word in value):
            return list(value)
    return None


def _from_lines(path: Path, lines: list[Line], hints: Hints) -> tuple[list[str], bool]:
    """The words, and whether the first of them could be a heading."""
    sample = [line for line in lines[:_SAMPLE_LINES] if not BLANK.match(line[1])]
    quotes = path.suffix.lower() == ".csv" or all('"' in text for _, text in sample)
    table = _as_table(str(path), sample, hints)
    if table is None:
        start = hints.header or 0
        words = [split(text, "\t", quotes)[0] for number, text in lines if number > start]
        # pandas calls a lone column 0, and R calls it x.
        return words, bool(words and (names.WORD.fullmatch(words[0]) or words[0] in ("0", "x")))

    has_header = any(table.header)
    if has_header and table.doubt:
        warn(table.doubt)
    top = table.header if has_header else [cells[0] for cells in table.columns]
    named = [n for n, name in enumerate(top) if names.WORD.fullmatch(name)]
    column = [*table.chosen(), *named, *table.of_kind("text"), *table.numbers, 0][0]
    # Between spaces, a row with extra cells has a phrase for its word.
    spare = len(table.kinds) - column - 1
    words = []
    for number, text in lines:
        if number >= table.start or not has_header:
            row = split(text, table.separator, quotes or has_header or table.separator in ",;")
            stop = max(len(row) - spare, column + 1) if table.separator == " " else column + 1
            words.append(" ".join(row[column:stop]))
    # TensorBoard's projector gives a header to any list with several columns of text.
    return words, not has_header and len(table.of_kind("text")) > 1


def _as_table(name: str, sample: list[Line], hints: Hints) -> Table | None:
    """A word may hold any separator, so only one that every line has makes a table."""
    marks = [mark for mark in "\t,; " if all(mark in text.strip(" ") for _, text in sample[1:])]
    if not sample or not marks:
        return None
    table = survey(name, sample, [1, 2], hints)
    has_counts = "whole" in table.kinds
    return table if table.separator in marks and (table.separator != " " or has_counts) else None

"""A list of words: one on each line, a column of a table, or JSON."""

import re
from collections.abc import Callable
from contextlib import suppress

from wordturn.errors import FileError, warn
from wordturn.support.files import PathLike
from wordturn.support.text import Line, lines_of, read_bytes
from wordturn.tabular import names
from wordturn.tabular.cells import BLANK, NUMBER, is_sequence, join_open_cells, split
from wordturn.tabular.hints import Hints, about_header, split_hints
from wordturn.tabular.json_text import is_json, read_json
from wordturn.tabular.table import Table

_CLUTTER = (r"[ \t,;]*", r"[ \t]*", r'"?#+ \D.*|sep=.|```\w*')


def read_words(source: PathLike, count: Callable[[], int] | None = None, of: str = "") -> list[str]:
    """Read a word list. For that `of` a matrix, `count` settles whether an odd line is a word."""
    path, hints = split_hints(source)
    hints = hints._replace(path=of and f"{of}::{path}")
    name, data, is_csv = str(path), read_bytes(path), path.suffix.lower() == ".csv"
    with suppress(FileError):  # A list of words, or a mapping from each word to its row.
        value = read_json(name, data) if is_json(name, data) else []
        if isinstance(value, dict):
            by_row = {row: word for word, row in value.items() if isinstance(row, int)}
            value = [by_row.get(row) for row in range(len(value))]
        if value and all(isinstance(word, str) for word in value):
            return list(value)
    lines = list(join_open_cells(lines_of(name, data), 5) if is_csv else lines_of(name, data))
    for clutter in map(re.compile, _CLUTTER if count else _CLUTTER[1:]):
        fewer = [line for line in lines if not clutter.fullmatch(line[1])]
        if len(fewer) < len(lines) and (count is None or len(fewer) >= count()):
            lines = fewer
    words, is_labelled = _from_lines(name, lines, hints, is_csv)
    if hints.header is None and len(words) == len(lines) > 1:
        # pandas calls a lone column 0, and R calls it x. TensorBoard heads any labelled list.
        is_role = bool(names.WORD.fullmatch(words[0]))
        is_named = is_role or (words[0] in ("0", "x") and (is_csv or bool(count)))
        is_header = is_role and (is_labelled or is_csv)
        if count:
            is_header = (is_named or is_labelled) and len(words) == count() + 1
        if is_header != is_named and (is_header or not count):
            warn(f"{name}, {about_header(lines[0], lines[0][0], kept=not is_header)}")
        words = words[is_header:]
    if not (count or any(words)):
        raise FileError(f"{name} has no words. Write one on each line.")
    return words if count else list(filter(None, words))


def _from_lines(name: str, lines: list[Line], hints: Hints, is_csv: bool) -> tuple[list[str], bool]:
    """The words, and whether the first could head a table with several columns of text."""
    sample = [line for line in lines[:100] if not BLANK.match(line[1])]
    quotes = is_csv or all('"' in text for _, text in sample)
    whole = (split(x.lstrip("\t"), "\t", quotes)[0] for n, x in lines if n > (hints.header or 0))
    # A word may hold any separator, so only one that every line has makes a table.
    marks = [mark for mark in "\t,; " if all(mark in text.strip(" ") for _, text in sample[1:])]
    table = Table(name, sample, [1, 2], hints, titles=False) if sample and marks else None
    if not table or (mark := table.separator) not in marks or len(table.kinds) < 2:
        return list(whole), False
    has_counts = "whole" in table.kinds and all(re.search(r"\d", text) for _, text in sample[1:])
    has_phrases = mark == " " and not (has_counts or hints.columns)
    if has_phrases or table.chosen()[1:] or not (mark in sample[0][1] or any(table.header)):
        return list(whole), False
    top = table.header if (has_header := any(table.header)) else [x[0] for x in table.columns]
    named = [n for n, cell in enumerate(top) if names.WORD.fullmatch(cell)]
    column = [*table.chosen(), *named, *table.of_kind("text"), *table.numbers, 0][0]
    if has_header and table.doubt and not hints.path:  # A matrix's rows would show a mistake.
        warn(table.doubt)
    is_surely_a_table = len(sample) > 1 and (mark == "\t" or (is_csv and mark != " "))
    if not (has_header or hints.columns or is_surely_a_table):
        # `apollo 11` and `Paris, France` are phrases, but a vocabulary has falling counts or ids.
        counts = [-float(cell) for cell in table.columns[-1] if cell.isdecimal()]
        is_cut = (counts[1:] and counts == sorted(counts)) or any(map(is_sequence, table.columns))
        how = f"cut to column {column + 1}" if is_cut else "kept whole"
        choice = f"For one column, write {table.naming([column])} or else {table.naming([0, 1])}"
        warn(f"{name}: line {table.start} and those below were {how}. {choice} for whole lines.")
        if not is_cut:
            return list(whole), False
    words, spare = [], len(table.kinds) - column - 1
    for line in (line for number, line in lines if number >= table.start or not has_header):
        row = split(line, mark, quotes or has_header or mark in ",;")
        # Between spaces, a row with extra cells has a phrase for its word.
        stop = len(row) - spare * any(map(NUMBER.fullmatch, row[1:])) if mark == " " else 0
        words.append(" ".join(row[column : max(stop, column + 1)]))
    is_unique = not any(cells[0] in cells[1:] for cells in table.columns)
    return words, is_unique and len(table.of_kind("text")) > 1

"""A list of words: one on each line, a column of a table, or JSON."""

import json
import re
from collections.abc import Callable

from wordturn.support.files import PathLike
from wordturn.support.text import Line, lines_of, read_bytes
from wordturn.tabular import names
from wordturn.tabular.cells import split
from wordturn.tabular.table import BLANK, survey
from wordturn.tabular.words import path_and_choice

_CLUTTER = (r"[ \t,;]*", r"[ \t]*", r'"?#+ \D.*|sep=.')


def read_words(source: PathLike, count: Callable[[], int] | None = None) -> list[str]:
    """Read a word list.

    A blank line, a comment or a heading could also be a word. `count` tells how many words there
    should be, and is called only if the list has such a line.
    """
    path, choice = path_and_choice(source)
    lines = list(lines_of(str(path), read_bytes(path)))
    if (words := _from_json(lines)) is not None:
        return words
    for clutter in map(re.compile, _CLUTTER if count else _CLUTTER[1:]):
        fewer = [line for line in lines if not clutter.fullmatch(line[1])]
        if len(fewer) < len(lines) and (count is None or len(fewer) >= count()):
            lines = fewer
    spreadsheet = path.suffix.lower() in (".csv", ".tsv")
    sample = [line for line in lines[:200] if not BLANK.match(line[1])]
    # A word may hold any separator, so only one that every line has makes a table.
    marks = [mark for mark in "\t,; " if all(mark in text.strip(" ") for _, text in sample[1:])]
    table = survey(str(path), sample, [1, 2]) if marks and sample else None
    if table and table.separator in marks and (table.separator != " " or "whole" in table.kinds):
        top = table.header if any(table.header) else [cells[0] for cells in table.columns]
        named = [n for n, name in enumerate(top) if names.WORD.fullmatch(name)]
        others = [n for n in table.of_kind("whole", "decimal") if not table.is_counter(n)]
        column = (table.chosen(choice) if choice else [*named, *table.of_kind("text"), *others, 0])[
            0
        ]
        separator, start = table.separator, table.start if any(table.header) else 0
        # The projector's rule: several columns of text always have a header.
        may_be_headed = not start and len(table.of_kind("text")) > 1
    else:
        column, separator, start = 0, "\t", 0
        heading = lines[0][1].strip(' "') if lines else ""
        may_be_headed = bool(names.WORD.fullmatch(heading)) or heading in ("0", "x")
    quotes = spreadsheet or separator in ",;" or all('"' in text for _, text in sample)
    rows = (split(text, separator, quotes) for number, text in lines if number >= start)
    if separator == " " and column == 0 and table:  # A phrase, and then its count.
        rows = ([" ".join(row[: len(row) - len(table.kinds) + 1])] for row in rows)
    words = [row[column] if column < len(row) else "" for row in rows]
    headed = may_be_headed and (len(words) == count() + 1 if count else spreadsheet)
    return words[headed:]


def _from_json(lines: list[Line]) -> list[str] | None:
    """A list of words, or a mapping from each word to its row."""
    if not lines or not lines[0][1].lstrip().startswith(("[", "{")):
        return None
    try:
        value = json.loads("\n".join(text for _, text in lines))
    except (ValueError, RecursionError):
        return None
    if isinstance(value, dict):
        by_row = {row: word for word, row in value.items() if isinstance(row, int)}
        value = [by_row.get(row) for row in range(len(value))]
    return value if all(isinstance(word, str) for word in value) else None

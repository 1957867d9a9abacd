"""One file of analogies: four words in each row, a list of pairs, JSON, or MSR's two files."""

import json
import re
from collections import deque
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from wordturn.casing import nfc
from wordturn.datasets.similarity import rating_columns
from wordturn.errors import FileError
from wordturn.limits import MAX_QUESTIONS
from wordturn.support.text import Line, lines_of, read_bytes, whole_lines
from wordturn.support.wording import counted
from wordturn.tabular import names
from wordturn.tabular.bad_lines import BadLines
from wordturn.tabular.table import Table
from wordturn.tabular.words import JSON, open_table, read_rows, word_columns

Question = tuple[str, str, str, str]
Entry = tuple[str, Question | tuple[str, tuple[str, ...]]]
"""A category's name, empty if the file gives none, and a question or a word with its answers."""

_WIDTHS = (4, 2)
_SECTION = re.compile(r'[ \t,;]*"?:(.*)')
_STARTS_WITH_A_SMILEY = re.compile(r':(\w|\S*[^\w\s,;"])([ \t,;]+[^\s,;]+)(([ \t,;]+[^\s,;]+){2})?')


def read(data: bytes, choice: str, bad: BadLines) -> Iterator[Entry]:
    """The entries of a file, whose name is `bad.name`."""
    _count_first(bad.name, data)
    lines = lines_of(bad.name, data)
    return (
        _from_json(lines, bad)
        if JSON.match(data) and not choice
        else _from_table(lines, choice, bad)
    )


def read_msr(questions: Path, answers: Path) -> Iterator[Entry]:
    """MSR's original two files: `a b c` in one, and `tag d` on the same line of the other."""

    def rows(path: Path, width: int) -> list[list[str]]:
        table, lines = open_table(str(path), lines_of(str(path), read_bytes(path)), [width], "rows")
        if len(columns := word_columns(table, [width])) != width:
            raise FileError(f"{path}: expected {width} fields on each line, as MSR's file has.")
        # No line can be skipped, since the two files would fall out of step.
        bad = BadLines(str(path), skip=None)
        found = [row for _, row in read_rows(table, lines, columns, width, bad)]
        bad.finish()
        return found

    asked, given = rows(questions, 3), rows(answers, 2)
    if len(asked) != len(given):
        raise FileError(
            f"{questions} has {counted(len(asked), 'question')}, but {answers} has "
            f"{counted(len(given), 'answer')}. They must match line for line."
        )
    return ((tag, (a, b, c, d)) for (a, b, c), (tag, d) in zip(asked, given, strict=True))


def _count_first(name: str, data: bytes) -> None:
    """Refuse a file of too many rows before any of them is parsed."""
    if max(data.count(b"\n"), data.count(b"\r")) < MAX_QUESTIONS:
        return
    rows = 0
    for block in whole_lines(name, BytesIO(data).read):
        rows += (
            block.count(b"\n") + 1 - len(re.findall(rb'\n[ \t,;"\r]*+(?![^:#\n])', b"\n" + block))
        )
    if rows > MAX_QUESTIONS:
        raise FileError(
            f"{name} has {rows:,} rows, over the limit of {MAX_QUESTIONS:,} questions. Split it."
        )


def _from_table(lines: Iterator[Line], choice: str, bad: BadLines) -> Iterator[Entry]:
    sections: deque[tuple[int, str]] = deque()

    def body() -> Iterator[Line]:
        for number, text in lines:
            section = _SECTION.match(text)
            if section and not _STARTS_WITH_A_SMILEY.fullmatch(text):
                sections.append((number, section[1].strip(' \t,;"')))
            else:
                yield number, text

    table, rest = open_table(bad.name, body(), _WIDTHS, "questions")
    columns = table.chosen(choice) if choice else _columns(table)
    width = len(columns) - len(columns) % 2
    if width not in _WIDTHS:
        raise _unclear(table, f"{counted(len(columns), 'column')} cannot make a question")
    category = ""
    for number, row in read_rows(table, rest, columns, width, bad):
        while sections and sections[0][0] < number:
            category = nfc(sections.popleft()[1])
        # A spreadsheet's merged cell names the category on its first row only.
        category = nfc(row[width]) if row[width:] and row[width] else category
        if width == 4:
            yield category, (row[0], row[1], row[2], row[3])
        else:
            answers = tuple(dict.fromkeys(filter(None, map(str.strip, row[1].split("/")))))
            yield category, (row[0], answers or (row[1],))


def _columns(table: Table) -> list[int]:
    """The columns of words, and then that of the category if there is one."""
    words = word_columns(table, _WIDTHS)
    adjacent = len(words) == 4 and max(words) - min(words) == 3
    if not adjacent and (rated := rating_columns(table)):
        raise table.unclear(
            "two words and a number in each row make a similarity set, for `wordturn similarity`",
            "To ask analogies about its pairs, name their columns",
            f"{rated[0] + 1},{rated[1] + 1}",
        )
    if len(words) not in _WIDTHS:
        raise _unclear(table, f"expected 4 columns of words or 2, but found {len(words)}")
    return words + [n for n, name in enumerate(table.header) if names.CATEGORY.fullmatch(name)][:1]


def _unclear(table: Table, cause: str) -> FileError:
    remedy = "Put a phrase in double quotes; or name the columns of words, and then any category"
    return table.unclear(cause, remedy, "2-5,1" if len(table.kinds) > 4 else "2,3,1")


def _from_json(lines: Iterator[Line], bad: BadLines) -> Iterator[Entry]:
    texts = [text for _, text in lines]
    try:
        try:
            value = json.loads("\n".join(texts))
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            value = json.loads("[" + ",\n".join(filter(str.strip, texts)) + "]")  # JSON Lines.
    except (ValueError, RecursionError) as error:
        raise FileError(f"{bad.name} is not valid JSON: {error}. Save it again.") from error
    bad.unit = "item"
    for number, (category, item) in enumerate(_items(value), 1):
        if isinstance(item, dict):
            category = next(
                (str(item[key]) for key in item if names.CATEGORY.fullmatch(key)), category
            )
            placed = sorted(filter(names.rank, item), key=names.rank)
            plain = [
                key
                for key in item
                if not (names.CATEGORY.fullmatch(key) or names.ASIDE.fullmatch(key))
            ]
            item = [item[key] for key in (placed if len(placed) in _WIDTHS else plain)]
        match item:
            case [str(a), str(b), str(c), str(d)] if all(item):
                yield category, (a, b, c, d)
            case [str(a), str(b)] if all(item):
                yield category, (a, (b,))
            case [str(a), [str(), *_] as answers] if a and all(isinstance(b, str) for b in answers):
                yield category, (a, tuple(answers))
            case _:
                bad.add(number, f"expected 2 words or 4, but found {repr(item)[:60]}")


def _items(value: Any) -> Iterator[tuple[str, Any]]:
    """Each category and item: of a list, of lists under keys, or of a mapping to answers."""
    if isinstance(value, list):
        return (("", item) for item in value)
    if value and all(isinstance(column, dict) for column in value.values()):  # pandas' `to_json`.
        rows = next(iter(value.values()))
        return (("", {key: column.get(row) for key, column in value.items()}) for row in rows)
    lists = {
        key: own
        for key, own in value.items()
        if isinstance(own, list) and own and isinstance(own[0], list | dict)
    }
    if lists:
        wrapped = len(lists) == 1 and lists.keys() <= {"samples", "data", "pairs", "questions"}
        return (("" if wrapped else key, item) for key, own in lists.items() for item in own)
    return (("", list(pair)) for pair in value.items())

"""One file of analogies: four words in each row, a list of pairs, JSON, or MSR's two files."""

import re
from collections import deque
from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path

from wordturn.casing import nfc
from wordturn.datasets import json_files
from wordturn.datasets.similarity import rating_columns
from wordturn.dialect import task
from wordturn.errors import FileError, warn
from wordturn.questions import Entry
from wordturn.support.text import Line, lines_of, whole_lines
from wordturn.support.wording import counted, quoted
from wordturn.tabular import names
from wordturn.tabular.bad_lines import BadLines
from wordturn.tabular.cells import BLANK, split
from wordturn.tabular.hints import Hints
from wordturn.tabular.json_text import is_json, read_json
from wordturn.tabular.table import Table
from wordturn.tabular.words import COMMENT, open_file, open_table, read_rows, word_columns

_WIDTHS = (4, 2)
_SECTION = re.compile(r'(?:[ \t]*|[,;]*)"?:')
_SMILEY = re.compile(r'"?:(\w|[^\s,;|"]*[^\w\s,;|"])"?[ \t,;|]+"?[^\s,;|"]')
"""A row whose first word is `:)` or `:D`."""
_LINE_WITHOUT_A_ROW = re.compile(rb'\n[ \t,;"\r]*+(?![^:#\n])')


def read(data: bytes, hints: Hints, bad: BadLines) -> Iterator[Entry]:
    """The entries of a file, whose name is `bad.name`."""
    if is_json(bad.name, data) and not hints.columns:
        bad.unit = "item"
        return json_files.entries(read_json(bad.name, data), bad)
    return _from_table(lines_of(bad.name, data), hints, bad)


def count_rows(name: str, data: bytes) -> int:
    """How many lines are neither blank, comments nor sections. It parses nothing, so it is fast."""
    blocks = () if is_json(name, data) else whole_lines(name, BytesIO(data).read)
    return sum(
        block.count(b"\n") + 1 - len(_LINE_WITHOUT_A_ROW.findall(b"\n" + block)) for block in blocks
    )


def read_msr(questions: Path, answers: Path) -> Iterator[Entry]:
    """MSR's original two files: `a b c` in one, and `tag d` on the same line of the other."""
    asked, given = _msr_rows(questions, 3), _msr_rows(answers, 2)
    if len(asked) != len(given):
        raise FileError(
            f"{questions} has {counted(len(asked), 'question')}, but {answers} has "
            f"{counted(len(given), 'answer')}. They must match line for line."
        )
    return ((tag, (a, b, c, d)) for (a, b, c), (tag, d) in zip(asked, given, strict=True))


def _msr_rows(path: Path, width: int) -> list[list[str]]:
    table, lines = open_file(path, [width], "rows")
    columns = word_columns(table, [width])
    if len(columns) != width:
        raise FileError(f"{path}: expected {width} fields on each line, as MSR's file has.")
    bad = BadLines(str(path), skip=None)
    rows = [row for _, row in read_rows(table, lines, columns, width, bad)]
    bad.finish()
    return rows


def _from_table(lines: Iterator[Line], hints: Hints, bad: BadLines) -> Iterator[Entry]:
    sections: deque[Line] = deque()

    def without_sections() -> Iterator[Line]:
        for line in lines:
            if _SECTION.match(line[1]) and not _SMILEY.match(line[1]):
                sections.append(line)
            else:
                yield line

    body, first = without_sections(), []
    for line in body:
        first.append(line)
        if not (BLANK.match(line[1]) or COMMENT.match(line[1])):
            break
    # Below a section's name, a line that does not fit is a faulty question rather than a title.
    titles = not sections
    table, rest = open_table(bad.name, chain(first, body), _WIDTHS, "questions", hints, titles)
    columns = table.chosen() or _columns(table)
    width = len(columns) - len(columns) % 2
    if width not in _WIDTHS:
        raise _unclear(table, f"{counted(len(columns), 'column')} cannot make a question")
    category = ""
    for number, row in read_rows(table, rest, columns, width, bad):
        while sections and sections[0][0] < number:
            category = _section(table, *sections.popleft())
        # A spreadsheet's merged cell names the category on its first row only.
        if len(row) > width and row[width]:
            category = nfc(row[width])
        if width == 4:
            yield category, (row[0], row[1], row[2], row[3])
        else:
            yield category, (row[0], _answers(row[1]))
    while sections:
        _section(table, *sections.popleft())


def _section(table: Table, number: int, text: str) -> str:
    cells = split(text, table.separator)
    if table.separator in "\t,;|" and all(cells) and len(cells) == len(table.kinds):
        warn(f"{table.name}, line {number:,}: {quoted(text)} was taken for a section's name.")
    return nfc(text.partition(":")[2].strip(' \t,;"'))


def _answers(cell: str) -> tuple[str, ...]:
    """A slash parts answers, as in BATS, but not in a sentence, an address or `/c/en/word`."""
    parts = [] if re.search(r"\s|^/|//", cell) else cell.split("/")
    return tuple(dict.fromkeys(filter(None, parts))) or (cell,)


def _columns(table: Table) -> list[int]:
    """The columns of words, and then that of the category if there is one."""
    words = word_columns(table, _WIDTHS)
    is_question = len(words) == 4 and max(words) - min(words) == 3
    if not is_question and (rated := rating_columns(table)):
        raise table.unclear(
            f"two words and a number in each row make a similarity set, for {task('similarity')}",
            "To ask analogies about its pairs, name their columns",
            rated[:2],
        )
    if len(words) == 1 and table.of_kind("decimal", "list"):
        place = f"{table.name}, line {table.start:,}"
        raise FileError(f"{place}: each row has a word and numbers: vectors, not questions.")
    if len(words) not in _WIDTHS:
        raise _unclear(table, f"expected 4 columns of words or 2, but found {len(words)}")
    return words + table.named(names.CATEGORY)[:1]


def _unclear(table: Table, cause: str) -> FileError:
    remedy = "Put a phrase in double quotes; or name the columns of words, and then any category"
    text = table.of_kind("text")
    width = max((width for width in _WIDTHS if width <= len(text)), default=0)
    if len(text) == width + 1 > 1:  # A category repeats more than words do.
        text.append(text.pop(min(range(width + 1), key=lambda n: len({*table.columns[text[n]]}))))
        width += 1
    return table.unclear(cause, remedy, text[:width] if width else ())

"""One file of analogies: four words in each row, a list of pairs, JSON, or MSR's two files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wordturn.casing import nfc
from wordturn.datasets.similarity import rating_columns
from wordturn.dialect import task
from wordturn.errors import FileError, warn
from wordturn.questions import Listed
from wordturn.support.text import Text
from wordturn.support.wording import counted, quoted
from wordturn.tabular import headers
from wordturn.tabular.bad_lines import BadLines
from wordturn.tabular.headers import Shape
from wordturn.tabular.hints import Hints
from wordturn.tabular.json_text import is_json, read_json
from wordturn.tabular.reader import Content, TableFile, open_table
from wordturn.tabular.records import Record
from wordturn.tabular.schema import Schema

_WIDTHS = (4, 2)
_SECTION = re.compile(r'(?:[ \t]*|[,;]*)"?:')
_SMILEY = re.compile(r'"?:(\w|[^\s,;|"]*[^\w\s,;|"])"?[ \t,;|]+"?[^\s,;|"]')
"""A row whose first word is `:)` or `:D`."""
_WRAPPERS = {"samples", "data", "pairs", "questions"}
"""Keys that hold a JSON file's only list, and name no category."""
_LINE_WITHOUT_A_ROW = re.compile(r'\n[ \t,;"\r]*+(?![^:#\n])')


def read(content: Content, hints: Hints, bad: BadLines) -> Iterator[Listed]:
    """The questions or pairs of a file, whose name is `bad.name`."""
    if isinstance(content, Text) and is_json(content.content) and not hints.columns:
        bad.unit = "item"
        return _from_json(read_json(content), bad)
    shape = Shape("questions", _WIDTHS, is_section=_is_section)
    return _from_table(TableFile(bad.name, content, hints, shape), bad)


def count_rows(content: Content) -> int:
    """How many lines are neither blank, comments nor sections. It parses nothing, so it is fast."""
    if not isinstance(content, Text):
        return len(content.records)
    if is_json(content.content):
        return 0
    lines = "\n" + content.content
    return lines.count("\n") - len(_LINE_WITHOUT_A_ROW.findall(lines))


def read_msr(questions: Path, answers: Path) -> Iterator[Listed]:
    """MSR's original two files: `a b c` in one, and `tag d` on the same line of the other."""
    asked = _msr_rows(questions, 3)
    given = _msr_rows(answers, 2)
    if len(asked) != len(given):
        raise FileError(
            f"{questions} has {counted(len(asked), 'question')}, but {answers} has "
            f"{counted(len(given), 'answer')}. They must match line for line."
        )
    return ((tag, (a, b, c, d)) for (a, b, c), (tag, d) in zip(asked, given, strict=True))


def _msr_rows(path: Path, width: int) -> list[list[str]]:
    table = open_table(path, Shape("rows", (width,)))
    columns = table.word_columns([width])
    if len(columns) != width:
        raise FileError(f"{path}: expected {width} fields on each line, as MSR's file has.")
    bad = BadLines(str(path), skip=None)
    rows = [row for _, row in table.rows(columns, width, bad)]
    bad.finish()
    return rows


def _from_table(table: TableFile, bad: BadLines) -> Iterator[Listed]:
    columns = table.schema.chosen() or _columns(table)
    width = len(columns) - len(columns) % 2
    if width not in _WIDTHS:
        raise _unclear(table.schema, f"{counted(len(columns), 'column')} cannot make a question")
    category = ""
    for record, row in table.rows(columns, width, bad):
        if not row:
            category = _section_name(table.schema, record)
            continue
        # A spreadsheet's merged cell names the category on its first row only.
        if len(row) > width and row[width]:
            category = nfc(row[width])
        if width == 4:
            yield category, (row[0], row[1], row[2], row[3])
        else:
            yield category, (row[0], _answers(row[0], row[1]))


def _is_section(line: str) -> bool:
    return bool(_SECTION.match(line)) and not _SMILEY.match(line)


def _section_name(schema: Schema, record: Record) -> str:
    could_be_a_row = all(record.cells) and len(record.cells) == len(schema.kinds)
    if could_be_a_row and schema.separator in "\t,;|":
        place = f"{schema.name}, line {record.line:,}"
        warn(f"{place}: {quoted(record.text)} was taken for a section's name.")
    return nfc(record.text.partition(":")[2].strip(' \t,;"'))


def _answers(source: str, cell: str) -> tuple[str, ...]:
    """A slash parts answers, as in BATS, but not in a sentence, an address or `/c/en/word`."""
    is_path = source.startswith("/") and cell.startswith("/")
    if is_path or re.search(r"\s|://|^/c/[a-z]{2,3}/", cell):
        return (cell,)
    return tuple(dict.fromkeys(filter(None, cell.split("/")))) or (cell,)


def _columns(table: TableFile) -> list[int]:
    """The columns of words, and then that of the category if there is one."""
    schema = table.schema
    words = table.word_columns(_WIDTHS)
    is_question = len(words) == 4 and max(words) - min(words) == 3
    if not is_question and (rated := rating_columns(table)):
        raise schema.unclear(
            f"two words and a number in each row make a similarity set, for {task('similarity')}",
            "To ask analogies about its pairs, name their columns",
            rated[:2],
        )
    if len(words) == 1 and schema.of_kind("decimal", "list"):
        place = f"{schema.name}, line {schema.start:,}"
        raise FileError(f"{place}: each row has a word and numbers: vectors, not questions.")
    if len(words) not in _WIDTHS:
        raise _unclear(schema, f"expected 4 columns of words or 2, but found {len(words)}")
    return words + schema.named(headers.CATEGORY)[:1]


def _unclear(schema: Schema, cause: str) -> FileError:
    """The advice keeps the file's order, except that a category may stand before a question."""
    remedy = "Name the columns of words, and then any category"
    if schema.separator == " ":
        remedy = (
            "Put a phrase in double quotes; or name the columns of words, and then any category"
        )
    text = schema.of_kind("text")
    if len(text) == 5 and len(set(schema.columns[text[0]])) < len(set(schema.columns[text[4]])):
        text.append(text.pop(0))
    example = text[:4] if len(text) > 5 else text
    return schema.unclear(cause, remedy, example if len(text) > 1 else (), words=4)


def _from_json(value: Any, bad: BadLines) -> Iterator[Listed]:
    first = value[0] if isinstance(value, list) and value else value
    if isinstance(first, dict) and {"stem", "choice"} <= first.keys():
        raise FileError(
            f"{bad.name} has multiple-choice questions, not pairs. "
            f"Score vectors on it with {task('choose')}."
        )
    orders: dict[frozenset[str], list[str]] = {}
    for number, (category, item) in enumerate(_json_items(value), 1):
        if isinstance(item, dict):
            # JSON's keys have no order, so the first record with these keys gives one to all.
            item = {key: item[key] for key in orders.setdefault(frozenset(item), list(item))}
            given = (str(item[key]) for key in item if headers.CATEGORY.fullmatch(key))
            category = next(given, category)
            item = _json_words(item)
        match item:
            case [str(a), str(b), str(c), str(d)] if all(item):
                yield category, (a, b, c, d)
            case [str(a), str(b)] if all(item):
                yield category, (a, (b,))
            case [str(a), list(answers)] if all(item) and all(isinstance(b, str) for b in answers):
                yield category, (a, tuple(answers))
            case _:
                bad.add(number, f"expected 2 words or 4, but found {repr(item)[:60]}")


def _json_items(value: Any) -> Iterator[tuple[str, Any]]:
    """Each question or pair, with the category that it is listed under."""
    if isinstance(value, list):
        return (("", item) for item in value)
    if value and all(isinstance(column, dict) for column in value.values()):
        rows = next(iter(value.values()))
        if all(map(str.isdigit, rows)):  # pandas maps each column to {row number: cell}.
            return (("", {key: own.get(row) for key, own in value.items()}) for row in rows)
        if all(map(str.isdigit, value)):
            return (("", record) for record in value.values())
        return ((key, list(pair)) for key, own in value.items() for pair in own.items())
    lists = {key: own for key, own in value.items() if _lists_items(own)}
    if not lists:
        return (("", list(pair)) for pair in value.items())
    if "columns" in value and list(lists) == ["data"] and isinstance(value["columns"], list):
        keys = list(map(str, value["columns"]))  # pandas' "split" form.
        return (("", dict(zip(keys, row, strict=False))) for row in lists["data"])
    if len(lists) == 1 and lists.keys() <= _WRAPPERS:
        return (("", item) for own in lists.values() for item in own)
    # A list of anything else may be a category that is written wrongly, so it is reported.
    listed = ((key, own) for key, own in value.items() if isinstance(own, list))
    return ((key, item) for key, own in listed for item in own)


def _lists_items(value: Any) -> bool:
    return (
        isinstance(value, list) and bool(value) and all(isinstance(x, list | dict) for x in value)
    )


def _json_words(record: dict[str, Any]) -> list[Any]:
    """A record's words, in the order that its keys imply or else as they were written."""
    keys = list(record)
    named = [keys[n] for n in headers.in_order(keys)]
    keys = [key for key in keys if not headers.is_spare(key)]
    if len(named) not in (2, 4):
        named += [key for key in keys if key not in named]
    return [record[key] for key in named]

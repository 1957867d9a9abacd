"""Writing the user's table again with some cells filled in, and nothing else changed."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from wordturn.datasets.sheets import Sheet
from wordturn.errors import ArgumentError
from wordturn.report.records import as_text_cell
from wordturn.support.files import PathLike, atomic_write

_SEPARATORS = {".csv": ",;\t", ".tsv": "\t"}
_NOT_TABLES = (".json", ".jsonl", ".xlsx", ".xls", ".ods", ".parquet", ".html", ".gz")


def check_name(sheet: Sheet, path: PathLike) -> None:
    """The table keeps its dialect, so its new name must not promise another."""
    suffix, old = Path(path).suffix.lower(), Path(sheet.table.name).suffix.lower()
    mark = sheet.table.separator
    if suffix != old and (suffix in _NOT_TABLES or mark not in _SEPARATORS.get(suffix, mark)):
        raise ArgumentError(
            f"The filled table is written as {sheet.table.name} is, which is not as {suffix}. "
            f"End its name in {old or '.txt'}. The rows of answers can be saved in other formats."
        )


def write(sheet: Sheet, answers: Mapping[int, str], path: PathLike) -> None:
    """`answers` are the targets by line. Excel needs its byte-order mark back, to read UTF-8."""
    check_name(sheet, path)
    encoding = json.detect_encoding(sheet.data)
    ending = re.search("\r\n?|\n", sheet.data.decode(encoding, "replace"))
    lines = [
        _with_cell(text, sheet.table.separator, sheet.pair[1], answers[n]) if n in answers else text
        for n, text in sheet.lines
    ]
    with atomic_write(path) as file:
        newline = ending[0] if ending else "\n"
        file.write((newline.join(lines) + newline).encode(encoding))


def _with_cell(text: str, separator: str, column: int, word: str) -> str:
    """The line with a word in one cell. The other cells keep their quotes and padding."""
    word = word if separator in " |:" else as_text_cell(word)
    if re.search(f'[{separator}"\n]', word):
        word = '"{}"'.format(word.replace('"', '""'))
    if separator in " :":  # Runs of these count as one, so only the last cell can be empty.
        return f"{text.rstrip(separator)}{separator}{word}"
    quoted = rf""" *(?:"(?:[^"]|"")*"|"(?:[^"\\]|\\.)*") *(?![^{separator}])"""
    cells = re.findall(f"[{separator}]({quoted}|[^{separator}]*)", separator + text)
    cells += [""] * (column + 1 - len(cells))
    cells[column] = f" {word} " if separator == "|" else word
    return separator.join(cells)

"""Rows as JSON, JSON Lines and CSV, for programs to read."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from wordturn.report.table import Row

FORMAT = 1


def json_document(signature: str, rows: Iterable[Row], extra: Row) -> str:
    document = {"format": FORMAT, "signature": signature, "rows": list(rows), **extra}
    return json.dumps(document, indent=1, allow_nan=False) + "\n"


def json_lines(signature: str, rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        yield json.dumps({**row, "format": FORMAT, "signature": signature}, allow_nan=False) + "\n"


def csv_lines(signature: str, rows: Iterable[Row], keys: Iterable[str] = ()) -> Iterator[str]:
    """`keys` make the header if there is no row to take it from."""
    buffer, rest = io.StringIO(), iter(rows)
    writer, first = csv.writer(buffer), list(islice(rest, 1))
    header: list[Any] = [*(first[0] if first else keys), "format", "signature"]
    for cells in chain(
        [header], ([*row.values(), FORMAT, signature] for row in chain(first, rest))
    ):
        writer.writerow(map(_cell, cells))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    return as_text_cell(value) if isinstance(value, str) else value


def as_text_cell(text: str) -> str:
    """A spreadsheet would run some texts as formulas. The apostrophe is its own mark for text."""
    return f"'{text}" if re.match(r"'* *[-+=@\t\r]", text) else text

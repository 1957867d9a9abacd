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


def json_document(signature: str, warnings: list[str], rows: Iterable[Row], extra: Row) -> str:
    about = {"format": FORMAT, "signature": signature, "warnings": warnings}
    return json.dumps({**about, "rows": list(rows), **extra}, indent=1, allow_nan=False) + "\n"


def json_lines(signature: str, warnings: list[str], rows: Iterable[Row]) -> Iterator[str]:
    for record in _records(signature, warnings, rows):
        yield json.dumps(record, allow_nan=False) + "\n"


def csv_lines(
    signature: str, warnings: list[str], rows: Iterable[Row], keys: Iterable[str] = ()
) -> Iterator[str]:
    """`keys` make the header if there is no row to take it from."""
    records = _records(signature, warnings, rows)
    first = list(islice(records, 1))
    header = first[0].keys() if first else [*keys, "format", "signature"]
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for cells in chain([header], (record.values() for record in chain(first, records))):
        writer.writerow(map(_cell, cells))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _records(signature: str, warnings: list[str], rows: Iterable[Row]) -> Iterator[Row]:
    """Rows that say where they came from. There may be millions, so one has the warnings."""
    for number, row in enumerate(rows):
        warned = {"warnings": None if number else warnings} if warnings else {}
        yield {**row, **warned, "format": FORMAT, "signature": signature}


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    return as_text_cell(value) if isinstance(value, str) else value


def as_text_cell(text: str) -> str:
    """A spreadsheet would run some texts as formulas. The apostrophe is its own mark for text."""
    return f"'{text}" if re.match(r"'* *[-+=@\t\r]", text) else text

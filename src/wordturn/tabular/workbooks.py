"""Excel workbooks, through openpyxl: one sheet as records, and the workbook with cells changed."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from copy import copy
from io import BytesIO
from pathlib import Path
from typing import IO, Any, NamedTuple

from wordturn.errors import FileError, WordturnError
from wordturn.limits import MAX_CELLS, MAX_WORKBOOK_BYTES
from wordturn.support.wording import listed, some
from wordturn.tabular.records import Record

Place = tuple[int, int]
"""A cell's line, counted from 1, and its column, counted from 0."""

_KEPT_PARTS = re.compile(
    r"(?i).*(/|\.rels)|\[Content_Types\]\.xml|(docProps|customXml)/.*|xl/("
    r"(workbook|styles|sharedStrings|calcChain)\.xml|metadata|comments.*|drawings/.*\.vml|"
    r"(worksheets|theme|tables|printerSettings|persons|externalLinks|pivotTables|pivotCache)/.*)"
)
"""The parts of a workbook that openpyxl writes again, or that hold nothing of the user's work."""
_LOST_PARTS = {
    "chart": "a chart",
    "media": "a picture",
    "drawing": "a drawing",
    "vbaproject": "macros",
    "threadedcomment": "threaded comments",
    "slicer": "a slicer",
    "connections|querytable": "a query",
    "ctrlprop|activex": "a form control",
    r"metadata\.xml": "dynamic array formulas",
}


class Worksheet(NamedTuple):
    title: str
    records: list[Record]
    """The rows that are not empty, all equally wide."""
    uncomputed: list[Place]
    """The formulas whose values were not saved. Their cells are empty in the records."""
    others: list[str]
    """The titles of the workbook's other visible sheets."""


def is_workbook(name: str, file: Path | IO[bytes]) -> bool:
    """Whether a zip is a workbook. A damaged one is known only by its name."""
    damage = OSError, ValueError, NotImplementedError, zipfile.BadZipFile
    with suppress(*damage), zipfile.ZipFile(file) as archive:
        return "xl/workbook.xml" in archive.namelist()
    return name.lower().endswith((".xlsx", ".xlsm"))


def read_worksheet(name: str, data: bytes, title: str, columns: int) -> Worksheet:
    """The sheet with this title, or else the first visible one that has so many columns."""
    from openpyxl import load_workbook

    with _explained(name), warnings.catch_warnings(action="ignore"):
        with zipfile.ZipFile(BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise FileError(
                    f"{name} unpacks to over the limit of {MAX_WORKBOOK_BYTES >> 20} MiB. "
                    "Save the sheet that you need as CSV."
                )
        with (
            closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as values,
            closing(load_workbook(BytesIO(data), read_only=True)) as formulas,
        ):
            visible = [sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"]
            narrow: list[Worksheet] = []
            for own in [_find_title(name, values, title)] if title else visible:
                records, uncomputed = _read_cells(name, values[own], formulas[own])
                sheet = Worksheet(own, records, uncomputed, [x for x in visible if x != own])
                if records and len(records[0].cells) >= columns:
                    return sheet
                if records:
                    narrow.append(sheet)
    if not narrow:
        where = f"{name}, sheet {title!r}," if title else name
        raise FileError(f"{where} is empty. Check that it is the right one.")
    return narrow[0]


def rewritten(name: str, data: bytes, title: str, changes: Mapping[Place, str | float]) -> bytes:
    """The workbook with these cells changed. A formula or a merged cell is left as it is."""
    from openpyxl import load_workbook
    from openpyxl.cell import MergedCell

    with _explained(name), warnings.catch_warnings(record=True, action="always") as caught:
        _refuse_losses(name, _lost_parts(data))
        book = load_workbook(BytesIO(data), rich_text=True)
        _refuse_losses(name, [_lost_feature(str(warning.message)) for warning in caught or []])
        sheet = book[title]
        for (line, column), value in sorted(changes.items()):
            cell = sheet.cell(line, column + 1)
            if isinstance(cell, MergedCell) or cell.data_type == "f":
                continue
            cell.value = None if value == "" else value
            if isinstance(value, float):
                cell.number_format = "0.00"
            elif value:
                cell.data_type = "s"  # Otherwise `=1+1` would become a formula.
                if column and not cell.has_style:
                    cell.font = copy(sheet.cell(line, column).font)  # type: ignore[assignment]
        book.save(buffer := BytesIO())
    return buffer.getvalue()


def can_hold(text: str) -> bool:
    """Whether a cell can have this text. XML has no place for most control characters."""
    return not re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", text)


def _find_title(name: str, book: Any, title: str) -> str:
    titles: list[str] = [sheet.title for sheet in book.worksheets]
    for own in titles:
        if own.lower() == title.lower():
            return own
    raise FileError(f"{name} has no sheet {title!r}. Name one of {some(titles, 20)}.")


def _read_cells(name: str, values: Any, formulas: Any) -> tuple[list[Record], list[Place]]:
    rows: dict[int, list[str]] = {}
    uncomputed: list[Place] = []
    seen = width = 0
    # Some programs declare a wrong size, which would cut rows short or add a million empty ones.
    values.reset_dimensions()
    formulas.reset_dimensions()
    for line, (cells, written) in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
        used = [column for column, cell in enumerate(written) if cell.value is not None]
        if used:
            rows[line] = [_as_text(cell.value) for cell in cells[: used[-1] + 1]]
            width = max(width, used[-1] + 1)
        # A formula that gave empty text has no value either, but its type is known.
        uncomputed += [
            (line, n) for n in used if cells[n].value is None and cells[n].data_type == "n"
        ]
        seen += len(cells) + 1
        if max(seen, width * len(rows)) > MAX_CELLS:
            raise FileError(
                f"{name}: the sheet is over the limit of {MAX_CELLS:,} cells. Save it as CSV."
            )
    records = [
        Record(line, row + [""] * (width - len(row)), "\t".join(row).strip("\t"))
        for line, row in rows.items()
    ]
    return [record for record in records if any(record.cells)], uncomputed


def _as_text(value: object) -> str:
    if isinstance(value, bool):  # Excel turns the typed words `true` and `false` into these.
        return str(value).lower()
    return "" if value is None else str(value).strip()


def _lost_parts(data: bytes) -> list[str]:
    lost = []
    with zipfile.ZipFile(BytesIO(data)) as archive:
        for part in archive.namelist():
            drawing = archive.read(part) if part.startswith("xl/drawings/") else None
            # An old kind of drawing holds the cells' notes, which are kept, and also buttons.
            if drawing and re.search(rb"ObjectType=.(?!Note)", drawing):
                lost.append("a form control")
            # Google Sheets saves an empty drawing with every sheet.
            is_empty = drawing is not None and b"Anchor" not in drawing
            if not is_empty and not _KEPT_PARTS.fullmatch(part):
                known = (what for key, what in _LOST_PARTS.items() if re.search(key, part.lower()))
                lost.append(next(known, f"the part {part}"))
    # Every chart and picture lies in a drawing.
    return [what for what in lost if what != "a drawing"] or lost


def _lost_feature(warning: str) -> str:
    """What a warning from openpyxl is about, or nothing if it reports no loss."""
    if found := re.match("(.*) extension is not supported", warning):
        return "an extension" if found[1] == "Unknown" else f"Excel's extension {found[1]!r}"
    return "" if "no default style" in warning else f"something that is not supported ({warning})"


def _refuse_losses(name: str, lost: list[str]) -> None:
    if lost := list(dict.fromkeys(filter(None, lost))):
        raise FileError(
            f"{name} holds {listed(lost[:3])}, which would be lost if it were written again. "
            "End the output's name in .csv to get this one sheet, and paste that into the workbook."
        )


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except WordturnError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part causes.
        raise FileError(
            f"{name} is not a workbook that can be read ({error}). "
            "Save it again from Excel, as .xlsx or as CSV."
        ) from error

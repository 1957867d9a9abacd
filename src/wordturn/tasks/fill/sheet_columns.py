"""Which of a sheet's columns are read, which is filled in, and which an earlier run added."""

import re
from collections.abc import Sequence
from itertools import pairwise, permutations

from wordturn.tabular import headers
from wordturn.tabular.cells import Cells, kind_of
from wordturn.tabular.reader import TableFile, require_values

ColumnPair = tuple[int, int]

ADDED_HEADINGS = ("suggestion", "confidence")
UNPAIRED_CONFIDENCE = (
    "has a column `confidence` but none `suggestion`, so earlier guesses cannot be told from "
    "corrections. Start from the filled table with both columns. If every answer has been "
    "checked, or the column is your own, delete or rename it."
)

_CONFIDENCE = re.compile(r"0?[.,]\d+|[01]([.,]0*)?|\d{1,3}([.,]\d+)? ?%")
_MOST_COMPARED = 50
_TOP = 5
"""A header is among so many first rows."""


def added_columns(header: Cells, rows: Sequence[Cells]) -> ColumnPair | None:
    """The columns `suggestion` and `confidence`, if an earlier run added them."""

    def holds_confidences(column: int) -> bool:
        cells = [row[column] for row in rows if row[column]]
        return 2 * sum(bool(_CONFIDENCE.fullmatch(cell)) for cell in cells) >= len(cells)

    last_of = {name.lower(): column for column, name in enumerate(header)}
    if set(ADDED_HEADINGS) <= last_of.keys() and holds_confidences(last_of["confidence"]):
        return last_of["suggestion"], last_of["confidence"]
    # A table with no header gets no headings, so there the two are known by what they hold.
    for left in reversed(range(2, len(header) - 1)):
        if header[left] or header[left + 1] or not holds_confidences(left + 1):
            continue
        has_example = any(not any(row[left : left + 2]) and _filled(row) > 1 for row in rows)
        has_guess = any(row[left] and (row[left + 1] or row[left] in row[:left]) for row in rows)
        if has_example and has_guess and all(row[left] for row in rows if row[left + 1]):
            return left, left + 1
    return None


def has_unpaired_confidence(header: Cells, rows: Sequence[Cells], target: int) -> bool:
    """Whether some answers look like ours, as in saved rows, but their suggestions are gone."""
    if "confidence" not in header:
        return False
    cells = [row[header.index("confidence")] for row in rows if row[target]]
    is_ours = "runner_up" in header or not all(cells)
    return is_ours and any(map(_CONFIDENCE.fullmatch, cells))


def choose_columns(
    table: TableFile, rows: Sequence[Cells], added: ColumnPair | None, has_blanks: bool
) -> ColumnPair:
    """The source's column and the target's."""
    schema = table.schema
    if chosen := schema.chosen():
        if len(chosen) != 2 or chosen[0] == chosen[1]:
            raise schema.unclear("expected two columns", "Name the source, then the target")
        return chosen[0], chosen[1]
    if schema.header_record:
        readings = named_reading(schema.header)
        readings = readings or fitting_readings(schema.header, rows, added, has_blanks)
    else:
        # The fullest of the first rows may yet be a header, with titles above it.
        top = max(range(min(_TOP, len(rows))), key=lambda n: _filled(rows[n]))
        names = [cell or "(none)" for cell in rows[top]]
        readings = fitting_readings(names, rows[top + 1 :], added, has_blanks)
        readings = readings or fitting_readings(names, rows, added, has_blanks)
    if len(readings) == 1:
        return readings[0]
    require_values(table.name, table.content)
    if not readings:
        return 0, 1
    raise schema.unclear(
        "several columns could be the words to read and the ones to fill in",
        "Name the source, then the target",
        readings[0],
    )


def named_reading(header: Cells) -> list[ColumnPair]:
    named = headers.in_order(header)
    return [(named[0], named[1])] if len(named) == 2 else []


def fitting_readings(
    header: Cells, rows: Sequence[Cells], added: ColumnPair | None, has_blanks: bool
) -> list[ColumnPair]:
    """Each (source, target) that the rows allow, with the likeliest first."""
    usable = _word_columns(header, rows, added)
    if len(usable) > _MOST_COMPARED:  # Among so many, it is for the user to say.
        return list(pairwise(usable))
    filled = {n: {at for at, row in enumerate(rows) if row[n]} for n in usable}
    # The answers that an earlier run gave are still to be filled in.
    guessed = {at for at, row in enumerate(rows) if added and row[added[0]]}

    def fits(source: int, target: int) -> bool:
        has_example = not filled[source].isdisjoint(filled[target])
        if not has_blanks:
            return has_example and source < target
        holds_guesses = added and any(rows[at][target] == rows[at][added[0]] for at in guessed)
        return has_example and bool(filled[source] - filled[target] or holds_guesses)

    readings = [pair for pair in permutations(usable, 2) if fits(*pair)]
    if not readings:  # The caller says that there is no example, or nothing to fill in.
        return [(usable[0], usable[1])] if len(usable) == 2 else []
    # A category may be what is filled in, but is hardly what is read.
    readings = [x for x in readings if not headers.CATEGORY.fullmatch(header[x[0]])] or readings
    # A target with no source tells against a reading, and of two equal columns the left is read.
    complete = [(source, target) for source, target in readings if filled[target] <= filled[source]]
    readings = complete or [pair for pair in readings if pair[0] < pair[1]] or readings
    return sorted(readings, key=lambda pair: (pair[0] > pair[1], abs(pair[1] - pair[0]), pair))


def _word_columns(header: Cells, rows: Sequence[Cells], added: ColumnPair | None) -> list[int]:
    """The columns that could hold words. Notes and numbers count only if two are needed."""
    kinds = [kind_of([row[n] for row in rows]) for n in range(len(header))]
    columns = [n for n, kind in enumerate(kinds) if kind != "empty" and n not in (added or ())]
    unmarked = [
        n
        for n in columns
        if not headers.ASIDE.fullmatch(header[n]) and header[n] not in ADDED_HEADINGS
    ]
    text = [n for n in columns if kinds[n] == "text"]
    for preferred in ([n for n in unmarked if n in text], text, unmarked):
        if len(preferred) > 1:
            return preferred
    return columns


def _filled(row: Cells) -> int:
    return len(row) - row.count("")

"""Tables as plain text that fits a terminal. There is no markup, so no word can be taken for it."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from wordturn.report.table import Layout, Table
from wordturn.support.wording import visible

WIDTH = 80
_LONGEST_CELL = 31


def page(layout: Layout, signed: str, width: int = WIDTH) -> str:
    parts = [facts(layout.facts, width)] if layout.facts else []
    parts += [text for table in layout.tables for text in tables(table, width)]
    parts += [paragraph(note, width) for note in layout.notes]
    return "\n\n".join([*parts, signature(signed, width)])


def paragraph(text: str, width: int = WIDTH, indent: str = "") -> str:
    return textwrap.fill(visible(text), width, subsequent_indent=indent, break_on_hyphens=False)


def facts(pairs: Sequence[tuple[str, str]], width: int = WIDTH) -> str:
    margin = max(len(name) for name, _ in pairs) + 2
    return "\n".join(
        paragraph(name.ljust(margin) + text, width, " " * margin) for name, text in pairs
    )


def signature(text: str, width: int = WIDTH) -> str:
    """Lines that give back the signature when joined, broken after a bar where possible."""
    lines = ["Signature: "]
    for part in re.findall(r"[^|]+\|?", visible(text)):
        if cell_len(lines[-1] + part) > width:
            lines += [f"  {piece}" for piece in chop_cells(part, width - 2)]
        else:
            lines[-1] += part
    return "\n".join(lines)


def tables(table: Table, width: int = WIDTH) -> Iterator[str]:
    for piece in table.split(width, _LONGEST_CELL):
        note = [paragraph(piece.note, width)] if piece.note else []
        yield "\n".join([paragraph(piece.title, width), *_grid(piece, width), *note])


def _grid(table: Table, width: int) -> Iterator[str]:
    widths = table.widths(_LONGEST_CELL)
    # Two spaces between all columns if there is room, else between groups, else one throughout.
    starts = {run[0] for _, run in table.groups()}
    for outer, inner in ((2, 2), (2, 1), (1, 1)):
        gaps = [0, *(outer if n in starts else inner for n in range(1, len(widths)))]
        if sum(widths) + sum(gaps) <= width:
            break
    right = [column.numeric for column in table.columns]
    rule = "─" * (sum(widths) + sum(gaps))
    yield rule
    if any(column.group for column in table.columns):
        headings, runs = zip(*table.groups(), strict=True)
        spans = [sum(widths[n] + gaps[n] for n in run) - gaps[run[0]] for run in runs]
        yield from _lines(headings, spans, [gaps[r[0]] for r in runs], [right[r[0]] for r in runs])
    yield from _lines([column.title for column in table.columns], widths, gaps, right)
    yield rule
    for row in table.rows:
        yield from _lines(row, widths, gaps, right)


def _lines(
    cells: Sequence[str], widths: Sequence[int], gaps: Sequence[int], right: Sequence[bool]
) -> Iterator[str]:
    folded = [
        chop_cells(visible(cell), max(size, 2)) for cell, size in zip(cells, widths, strict=True)
    ]
    for parts in zip_longest(*folded, fillvalue=""):
        line = ""
        for part, size, gap, flush_right in zip(parts, widths, gaps, right, strict=True):
            padding = " " * (size - cell_len(part))
            line += " " * gap + (padding + part if flush_right else part + padding)
        yield line.rstrip()

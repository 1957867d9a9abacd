"""Tables as plain text that fits a terminal. No word is ever read as markup."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from rich import box
from rich.cells import cell_len, chop_cells
from rich.console import Console, RenderableType
from rich.table import Column as Strip
from rich.table import Table as Grid
from rich.text import Text

from wordturn.report.table import BOLD_IS_BEST, DAGGER, Best, Column, Layout, Table
from wordturn.support.wording import visible

WIDTH = 80
_LONGEST_CELL = 31
"""A longer cell is folded at its spaces."""
_RULES = box.Box("\n".join(["    ", "    ", "────", *["    "] * 5]))
"""A rule below the titles, and no other line."""


def page(layout: Layout, signed: str, width: int = WIDTH) -> str:
    parts = [paragraph(text, width) for text in layout.answer]
    if layout.facts:
        parts.append(facts(layout.facts, width))
    parts += [text for table in layout.tables for text in tables(table, width)]
    parts += [paragraph(note, width) for note in layout.notes]
    return "\n\n".join([*parts, signature(signed, width)])


def paragraph(text: str, width: int = WIDTH) -> str:
    return _drawn(_text(text), width)


def facts(pairs: Sequence[tuple[str, str]], width: int = WIDTH) -> str:
    grid = Grid.grid(Strip(no_wrap=True), Strip(overflow="fold"), padding=(0, 2))
    for pair in pairs:
        grid.add_row(*map(_text, pair))
    return _drawn(grid, width)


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
    for piece in _starred(table).split(width, partial(_cell_width, page=width), 1):
        note = [paragraph(piece.note, width)] if piece.note else []
        yield "\n".join([paragraph(piece.title, width), _grid(piece, width), *note])


def _starred(table: Table) -> Table:
    """A star stands for bold, and a marked column's other cells leave room for it."""

    def marked(cell: str) -> str:
        if isinstance(cell, Best):
            return f"{cell}*"
        return cell if cell.endswith(DAGGER) else f"{cell} "

    rows = [
        [marked(cell) if one.marked else cell for cell, one in zip(row, table.columns, strict=True)]
        for row in table.rows
    ]
    return replace(table, rows=rows, note=table.note.replace(BOLD_IS_BEST, "* is the best"))


def _cell_width(cell: str, page: int) -> int:
    """Room for the longest word, unless not even the page has that."""
    text = visible(cell)
    if cell_len(text) <= _LONGEST_CELL:
        return cell_len(text)
    return min(max(_LONGEST_CELL, *map(cell_len, text.split(" "))), page)


def _grid(table: Table, width: int) -> str:
    widths = table.widths(partial(_cell_width, page=width), 1)
    # As a last resort the widest column is narrowed, and a word that it cannot hold is cut.
    while sum(widths) + len(widths) - 1 > width and max(widths) > 2:
        widths[widths.index(max(widths))] -= 1
    gap = 2 if sum(widths) + 2 * (len(widths) - 1) <= width else 1
    grid = Grid(box=_RULES, show_edge=False, pad_edge=False, padding=(0, 0, 0, gap - 1))
    for column, size in zip(table.columns, widths, strict=True):
        grid.add_column(_cell(column.title, column, size), width=size, overflow="fold")
    for row in table.rows:
        grid.add_row(*map(_cell, row, table.columns, widths))
    lines = ["─" * (sum(widths) + gap * (len(widths) - 1))]
    if any(column.group for column in table.columns):
        # rich cannot span columns, so the groups' headings are a table of their own.
        above = Grid.grid(padding=(0, gap))
        spans = [
            (heading, sum(widths[n] + gap for n in run) - gap) for heading, run in table.groups()
        ]
        above.add_row(*(_text(_spanning(heading, span)) for heading, span in spans))
        for strip, (_, span) in zip(above.columns, spans, strict=True):
            strip.width, strip.overflow = span, "fold"
        lines.append(_drawn(above, width))
    return "\n".join([*lines, _drawn(grid, width)])


def _spanning(heading: str, span: int) -> str:
    """A heading between rules that show which columns it is over, if there is room for them."""
    spare = span - cell_len(visible(heading)) - 2
    if not heading or spare < 2:
        return heading
    return f"{'─' * (spare // 2)} {heading} {'─' * (spare - spare // 2)}"


def _cell(cell: str, column: Column, width: int) -> Text:
    # rich would align a number by dropping the space that keeps room for a mark.
    return _text(" " * (width - cell_len(cell)) + cell if column.numeric else cell)


def _text(cell: str) -> Text:
    return Text(visible(cell), overflow="fold")


def _drawn(renderable: RenderableType, width: int) -> str:
    console = Console(
        file=io.StringIO(), width=width, height=1, legacy_windows=False, force_jupyter=False
    )
    lines = console.render_lines(renderable, pad=False)
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)

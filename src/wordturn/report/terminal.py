"""Tables as plain text that fits a terminal. There is no markup, so no word can be taken for it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from wordturn.report.table import BOLD_IS_BEST, DAGGER, Best, Layout, Table
from wordturn.support.wording import visible

WIDTH = 80
_LONGEST_CELL = 31
"""A longer cell is folded at its spaces."""


def page(layout: Layout, signed: str, width: int = WIDTH) -> str:
    parts = [facts(layout.facts, width)] if layout.facts else []
    parts += [text for table in layout.tables for text in tables(table, width)]
    parts += [paragraph(note, width) for note in layout.notes]
    return "\n\n".join([*parts, signature(signed, width)])


def paragraph(text: str, width: int = WIDTH) -> str:
    return "\n".join(_fold(text, width))


def facts(pairs: Sequence[tuple[str, str]], width: int = WIDTH) -> str:
    margin = max(len(name) for name, _ in pairs) + 2
    return "\n".join(
        heading.ljust(margin) + line
        for name, text in pairs
        for heading, line in zip_longest([name], _fold(text, width - margin), fillvalue="")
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
    for piece in _starred(table).split(width, partial(_cell_width, page=width), 1):
        note = [paragraph(piece.note, width)] if piece.note else []
        yield "\n".join([paragraph(piece.title, width), *_grid(piece, width), *note])


def _starred(table: Table) -> Table:
    """A star stands for bold, and a marked column's other cells leave room for it."""

    def marked(cell: str) -> str:
        return cell + ("*" if isinstance(cell, Best) else "" if cell.endswith(DAGGER) else " ")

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


def _fold(text: str, width: int) -> list[str]:
    """Lines that break at spaces, and inside a word only if it is longer than a line."""
    text = visible(text)
    if cell_len(text) <= width:
        return [text]
    lines = [""]
    for word in text.split(" "):
        longer = f"{lines[-1]} {word}" if lines[-1] else word
        if cell_len(longer) <= width:
            lines[-1] = longer
        else:
            lines += chop_cells(word, max(width, 2))
    return [line for line in lines if line]


def _grid(table: Table, width: int) -> Iterator[str]:
    widths = table.widths(partial(_cell_width, page=width), 1)
    # As a last resort the widest column is narrowed, and a word that it cannot hold is cut.
    while sum(widths) + len(widths) - 1 > width and max(widths) > 2:
        widths[widths.index(max(widths))] -= 1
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
        headings = tuple(map(_spanning, headings, spans))
        yield from _lines(headings, spans, [gaps[r[0]] for r in runs], [right[r[0]] for r in runs])
    yield from _lines([column.title for column in table.columns], widths, gaps, right)
    yield rule
    for row in table.rows:
        yield from _lines(row, widths, gaps, right)


def _spanning(heading: str, span: int) -> str:
    """A heading between rules that show which columns it is over, if there is room for them."""
    spare = span - cell_len(visible(heading)) - 2
    if not heading or spare < 2:
        return heading
    return f"{'─' * (spare // 2)} {heading} {'─' * (spare - spare // 2)}"


def _lines(
    cells: Sequence[str], widths: Sequence[int], gaps: Sequence[int], right: Sequence[bool]
) -> Iterator[str]:
    folded = [_fold(cell, size) for cell, size in zip(cells, widths, strict=True)]
    for parts in zip_longest(*folded, fillvalue=""):
        line = ""
        for part, size, gap, flush_right in zip(parts, widths, gaps, right, strict=True):
            padding = " " * (size - cell_len(part))
            line += " " * gap + (padding + part if flush_right else part + padding)
        yield line.rstrip()

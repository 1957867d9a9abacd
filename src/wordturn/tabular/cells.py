"""Telling what a cell or a column holds: text, numbers, or a list of numbers."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

Cells = list[str]
ColumnKind = Literal["empty", "text", "whole", "decimal", "list"]

NUMBER = re.compile(r"(?ai)[-+−]?(?:(?:\d++[.,]?\d*+|[.,]\d++)(?:e[-+−]?\d++)?|nan|inf|infinity)")

_DAMAGED_NUMBER = re.compile(r"\W*+\d++\.\d++(e[-+]\d++)?\W*+")
_LIST_SYNTAX = re.compile(r"dtype=[\w.]*|(?<![\w.])[a-z][\w.]*+\(|[][(){},;]")


def items(cell: str) -> list[str]:
    """What a cell lists, as Python, NumPy, PyTorch or R prints a vector."""
    return _LIST_SYNTAX.sub(" ", cell).split()


def count_numbers(cell: str) -> int:
    """One for a number, the length of a list of numbers, and zero for text."""
    if NUMBER.fullmatch(cell):
        return 1
    listed = items(cell)
    return len(listed) if len(listed) > 1 and all(map(NUMBER.fullmatch, listed)) else 0


def as_number(cell: str) -> float:
    """A cell's value, with a decimal point or comma. It is NaN for text."""
    return float(cell.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(cell) else math.nan


def is_sequence(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 0 or 1."""
    runs = ([str(first + n) for n in range(len(cells))] for first in (0, 1))
    return len(cells) > 1 and list(cells) in runs


def columns_of(rows: Sequence[Cells], preferred: int = 0) -> list[tuple[str, ...]]:
    """The columns of the rows of the commonest width over one. A tie goes to `preferred`."""
    counts = Counter(map(len, rows))
    usual = max(counts, key=lambda width: (width > 1, counts[width], width == preferred, width))
    return list(zip(*(row for row in rows if len(row) == usual), strict=True))


def kind_of(column: Sequence[str]) -> ColumnKind:
    """What most of the cells are. A column of `::` or `->` only separates others, so is empty."""
    cells = list(filter(None, column))
    if len(set(cells)) < 2 and re.fullmatch(r"[-:=>→|]*", "".join(cells)):
        return "empty"
    counts = list(map(count_numbers, cells))
    texts = counts.count(0)
    singles = counts.count(1)
    if 2 * texts > len(cells):
        # Such a column must fail as numbers, or it would be passed over as labels.
        is_damaged = 2 * sum(map(bool, map(_DAMAGED_NUMBER.fullmatch, cells))) > len(cells)
        return "decimal" if is_damaged else "text"
    if 2 * singles < len(cells) - texts:
        return "list"
    numbers = (cell.lstrip("-+") for cell, count in zip(cells, counts, strict=True) if count)
    return "whole" if all(map(str.isdigit, numbers)) else "decimal"

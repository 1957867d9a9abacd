"""Splitting lines into cells, and telling numbers from text."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress

NUMBER = re.compile(r"(?ai)[-+−]?(?:(?:\d++[.,]?\d*+|[.,]\d++)(?:e[-+−]?\d++)?|nan|inf|infinity)")

_PADDING = " \t\u00a0\u200b\ufeff"
_LIST_SYNTAX = re.compile(r"dtype=[\w.]*|(?<![\w.])[a-z][\w.]*+\(|[][(){},;]")


def split(text: str, separator: str, quotes: bool = True) -> list[str]:
    """A space stands for any run of blanks, and a colon for any run of colons."""
    if separator == " ":
        text = text.replace("\t", " ").strip(" ")
        text = re.sub(r"“([^“”]+)”(?= |$)", r'"\1"', text) if quotes and "“" in text else text
    cells = text.split(separator)
    if quotes and '"' in text:
        # R escapes quotation marks with a backslash. If csv refuses both ways, the mark is a word.
        for escape in ("\\", None):
            with suppress(csv.Error):
                options = {"delimiter": separator, "escapechar": escape, "skipinitialspace": True}
                quoted = next(csv.reader([text], strict=True, **options))  # type: ignore[arg-type]
                cells = cells if separator == " " and not all(map(str.strip, quoted)) else quoted
    if separator == " ":
        return list(filter(None, cells))
    return [cell.strip(_PADDING) or cell.strip(" \t") for cell in cells if cell or separator != ":"]


def items(cell: str) -> list[str]:
    """What a cell lists, as Python, NumPy, PyTorch or R prints a vector."""
    return _LIST_SYNTAX.sub(" ", cell).split()


def count_numbers(cell: str) -> int:
    """One for a number, the length of a list of numbers, and zero for text."""
    if NUMBER.fullmatch(cell):
        return 1
    listed = items(cell)
    return len(listed) if len(listed) > 1 and all(map(NUMBER.fullmatch, listed)) else 0


def choose_separator(texts: Sequence[str], widths: Collection[int]) -> str:
    """The separator that suits the most lines.

    `widths` are the numbers of words that a row may have. With none, the rows are vectors.
    """

    def merit(text: str, separator: str) -> tuple[int, ...]:
        cells = list(filter(None, split(text, separator)))
        counts = [0] if widths else [0, *map(count_numbers, cells)]
        numbers = max(counts.count(1), *counts)
        # Bars, colons and spaces are common inside words, so they must give the exact width.
        usual = separator == "\t", max(counts) < 2, separator in ";,"
        return len(cells) > 1, numbers, *usual, len(cells) in widths

    def vote(text: str) -> str:
        if widths and re.search("[ ;|]", text):  # The comma in 1,000 or in 7,5 is no separator.
            text = re.sub(r"(?<=\d),(?=\d)", "", text)
        present = [mark for mark in ("\t;,| :" if widths else "\t;,| ") if mark in text]
        return max(present, key=lambda separator: merit(text, separator), default="")

    return max("\t;,| :", key=Counter(map(vote, texts)).__getitem__)

"""Splitting lines into cells, and telling numbers from text."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal

from wordturn.support.text import Line

Row = list[str]
Kind = Literal["empty", "text", "whole", "decimal", "list"]

NUMBER = re.compile(r"(?ai)[-+−]?(?:(?:\d++[.,]?\d*+|[.,]\d++)(?:e[-+−]?\d++)?|nan|inf|infinity)")
_EMPTY_ROW = r'[ \t\x1a]*+(,*+|;*+) *$|(""[,;\t])+""$'
BLANK = re.compile(_EMPTY_ROW + r'|"?sep=.{1,2}$|```\w*$|\|[ :]*---[-|: ]*$')
"""A line with no content: an empty row, Excel's `sep=`, or Markdown's fence or rule."""
OPEN_CELL = re.compile(r'(?:^|[,;\t])"(?![,;\t ])(?:[^"]|"")*+\Z')
"""A quoted cell that goes on in the next line. A quotation mark alone in its cell is a word."""
CLOSES_CELL = re.compile(r'(?:[^"]|"")*+"(?:[,;\t]|\Z)')

_DAMAGED_NUMBER = re.compile(r"\W*+\d++\.\d++(e[-+]\d++)?\W*+")
_CURLY_QUOTES = re.compile(r"(?<![^ ])“([^“” ]+ [^“”]+)”(?![^ ])")
_QUOTED_CELL = re.compile(r'(?<![^\t,;| ])"((?:[^"\t]|"")++)"(?![^\t,;| ])')
_PADDING = " \t\u00a0\u200b\ufeff"
_LIST_SYNTAX = re.compile(r"dtype=[\w.]*|(?<![\w.])[a-z][\w.]*+\(|[][(){},;]")


def join_open_cells(lines: Iterable[Line], most: int) -> Iterator[Line]:
    """Join the lines of a quoted cell, if its closing mark comes within `most` lines."""
    held: list[Line] = []
    for number, text in lines:
        if held and CLOSES_CELL.match(text):
            number, text = held[0][0], "\n".join([*(part for _, part in held), text])
            held = []
        elif held and (len(held) == most or '"' in text.replace('""', "")):
            yield from held
            held = []
        if held or ('"' in text and OPEN_CELL.search(text)):
            held.append((number, text))
        else:
            yield number, text
    yield from held


def split(text: str, separator: str, quotes: bool = True) -> Row:
    """A line's cells. A space stands for any run of blanks, and a colon for any run of colons."""
    if separator == " ":
        text = text.replace("\t", " ").strip(" ")
        text = _CURLY_QUOTES.sub(r'"\1"', text) if quotes and "“" in text else text
    cells = text.split(separator)
    for escape in (None, "\\") if quotes and '"' in text else ():  # R escapes with a backslash.
        with suppress(csv.Error):  # Quotation marks that `csv` cannot read are words themselves.
            [read] = csv.reader(
                [text], delimiter=separator, escapechar=escape, skipinitialspace=True, strict=True
            )
            cells = read if separator != " " or all(cell.strip(" ") for cell in read) else cells
            break
    if separator == " ":
        return list(filter(None, cells))
    return [cell.strip(_PADDING) or cell.strip(" \t") for cell in cells if cell or separator != ":"]


def items(cell: str) -> list[str]:
    """What a cell lists, as Python, NumPy, PyTorch or R prints a vector."""
    return _LIST_SYNTAX.sub(" ", cell).split()


def count_numbers(cell: str) -> int:
    """One for a number, the length of a list of numbers, and zero for text."""
    if (is_number := bool(NUMBER.fullmatch(cell))) or len(listed := items(cell)) < 2:
        return int(is_number)
    return len(listed) if all(map(NUMBER.fullmatch, listed)) else 0


def is_sequence(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 0 or 1."""
    runs = ([str(first + n) for n in range(len(cells))] for first in (0, 1))
    return len(cells) > 1 and list(cells) in runs


def columns_of(rows: Sequence[Row], preferred: int = 0) -> list[tuple[str, ...]]:
    """The columns of the rows of the commonest width over one. A tie goes to `preferred`."""
    counts = Counter(map(len, rows))
    usual = max(counts, key=lambda width: (width > 1, counts[width], width == preferred, width))
    return list(zip(*(row for row in rows if len(row) == usual), strict=True))


def kind_of(column: Sequence[str]) -> Kind:
    """What most of the cells are. A column of `::` or `->` only separates others, so is empty."""
    cells = list(filter(None, column))
    if len(set(cells)) < 2 and re.fullmatch(r"[-:=>→|]*", "".join(cells)):
        return "empty"
    counts = list(map(count_numbers, cells))
    texts, singles = counts.count(0), counts.count(1)
    if 2 * texts > len(cells):
        # Such a column must fail as numbers, or it would be passed over as labels.
        is_damaged = 2 * sum(map(bool, map(_DAMAGED_NUMBER.fullmatch, cells))) > len(cells)
        return "decimal" if is_damaged else "text"
    if 2 * singles < len(cells) - texts:
        return "list"
    numbers = (cell.lstrip("-+") for cell, count in zip(cells, counts, strict=True) if count)
    return "whole" if all(map(str.isdigit, numbers)) else "decimal"


def choose_separator(texts: Sequence[str], widths: Collection[int]) -> str:
    """The separator that suits the most lines, of rows with `widths` words or else of vectors."""
    separators = "\t;,| :" if widths else "\t;,| "

    def merit(text: str, separator: str) -> tuple[int, ...]:
        cells = list(filter(None, split(text, separator)))
        counts = [0, *map(count_numbers, cells)]
        longest_vector = (0, 0) if widths else (max(counts.count(1), *counts), max(counts) < 2)
        # Bars, spaces and colons are common inside words, so they need the exact width.
        fit = (separator in ";,", len(cells) in widths, counts.count(1) * (len(cells) in widths))
        return len(cells) > 1, longest_vector[0], separator == "\t", longest_vector[1], *fit

    def vote(text: str) -> str:
        text = _QUOTED_CELL.sub(lambda cell: cell[0] if count_numbers(cell[1]) else "x", text)
        if widths and re.search("[ ;|]", text):  # Nothing separates within 1,000, 7,5 or 12:30.
            text = re.sub(r"(?<=\d)[,:](?=\d)", "", text)
        present = filter(text.__contains__, separators)
        return max(present, key=lambda separator: merit(text, separator), default="")

    return max(separators, key=Counter(map(vote, texts)).__getitem__)

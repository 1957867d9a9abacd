"""Reading one row of a table of vectors, once it is known where its word and numbers are."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from wordturn.support.text import Line
from wordturn.support.wording import counted, quoted
from wordturn.tabular.bad_lines import BadLineError
from wordturn.tabular.cells import NUMBER, items, split

_MEASUREMENT = re.compile(r"(?i)[-+]?\d*[.,]\d{3,}(e[-+]?\d+)?|[-+]?[\d.]+e[-+]\d+")
"""A number too precise to be the end of a phrase such as `route 66` or `web 2.0`."""


@dataclass(frozen=True)
class Layout:
    """Where a row's word and numbers are. The defaults are those of word2vec and GloVe."""

    dimensions: int
    values: Sequence[int]
    """The columns of numbers, or the one column that lists them all."""
    width: int
    word: int | None = 0
    separator: str = " "
    point: str = "."
    quotes: bool = False

    def parse(self, line: str) -> tuple[str, list[float], bool]:
        """A row's word and numbers, and whether the word ends in what could be one more number."""
        cells, word = self._cells(line), self.word or 0
        # Spare cells belong to the word, which may be a phrase or hold the separator.
        parts = cells[word : word + max(len(cells) - self.width, 0) + 1]
        extra = trailing_numbers(parts[1:])
        if parts[1:] and (self.word is None or extra > 1 or _MEASUREMENT.fullmatch(parts[-1])):
            raise self._expected(f"found {self.dimensions + (extra or len(parts) - 1):,}")
        if parts[1:]:
            # A phrase keeps the blanks that it was written with.
            spaced = all(parts) and re.search("[ \t]++".join(map(re.escape, parts)), line)
            cells[word : word + len(parts)] = [spaced[0] if spaced else self.separator.join(parts)]
        numbers = self._numbers([cells[column] for column in self.values if column < len(cells)])
        if len(cells) <= word:
            raise BadLineError("the word is missing")
        return "" if self.word is None else cells[word], numbers, extra > 0

    def _cells(self, line: str) -> list[str]:
        cells = split(line, self.separator, self.quotes)
        if len(cells) < self.width and self.separator == "\t":
            cells = split(line, " ", self.quotes)
        if len(cells) < self.width and line.startswith((" ", "\t")):
            cells.insert(0, "")  # Only a leading blank says that the word is empty.
        while len(cells) > self.width and not cells[-1]:
            cells.pop()
        return cells

    def _numbers(self, fields: list[str]) -> list[float]:
        if len(self.values) < self.dimensions:
            fields = items("".join(fields))
        other_point = "," if self.point == "." else "."
        for field in reversed(fields):
            if other_point in field or not NUMBER.fullmatch(field):
                fault = f"{quoted(field)} is not a number" if field else "a cell is empty"
                raise self._expected(fault)
        if len(fields) != self.dimensions:
            raise self._expected(f"found {len(fields):,}")
        return list(map(float, " ".join(fields).replace("−", "-").replace(",", ".").split()))

    def _expected(self, found: str) -> BadLineError:
        return BadLineError(f"expected {counted(self.dimensions, 'number')}, but {found}")


def trailing_numbers(cells: Sequence[str]) -> int:
    return next((n for n, cell in enumerate(cells[::-1]) if not NUMBER.fullmatch(cell)), len(cells))


def plain_layout(lines: Sequence[Line], dimensions: int) -> Layout:
    """The layout under a word2vec header: a word, and then the numbers."""
    texts = [text for _, text in lines]
    has_tabs = all(text.count("\t") >= dimensions for text in texts)
    options = [
        Layout(dimensions, range(1, dimensions + 1), dimensions + 1, 0, mark, point, mark != " ")
        for mark in ("\t ,;" if has_tabs else " ,;")
        for point in ".,"
    ]

    def fits(layout: Layout) -> bool:
        for text in texts[:3]:
            with suppress(BadLineError):
                return bool(layout.parse(text))
        return False

    return next(filter(fits, options), options[0])

"""The rows of a text file of vectors, read in blocks once their layout is known."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from wordturn.formats.reading import Block, Reading
from wordturn.support.arrays import Floats, Ints
from wordturn.support.wording import quoted
from wordturn.tabular.bad_lines import BadLineError, BadLines
from wordturn.tabular.records import BLANK, MOST_LINES_IN_A_RECORD
from wordturn.tabular.vectors import RowLayout

_OPENS_CELL = re.compile(r'(?:^|[,;\t])"(?![,;\t ])(?:[^"]|"")*+\Z')
"""A quoted cell that goes on in the next line. A quotation mark alone in its cell is a word."""
_CLOSES_CELL = re.compile(r'(?:[^"]|"")*+"(?:[,;\t]|\Z)')

_MOST_BAD_LINES = 10_000
"""A file that will be refused is not read further just to count more than these."""


class RowParser:
    """The compiled parser takes the ordinary lines, and `RowLayout.parse` the others."""

    def __init__(
        self, name: str, reading: Reading, layout: RowLayout, lines_above: int, compiled: bool
    ) -> None:
        self._name = name
        self._reading = reading
        self._layout = layout
        self._settings = _kernel_settings(layout) if compiled else None
        self._line = lines_above
        self._open: list[tuple[int, str]] = []
        """The lines so far of a row that has a line break inside a quoted cell."""
        self.bad = BadLines(name, None if layout.word is None else reading.skip_bad_lines)
        self.count = 0

    def blocks(self, chunks: Iterator[bytes]) -> Iterator[Block]:
        size = self._layout.dimensions
        bad = self.bad
        for data in chunks:
            last = data[data.rfind(b"\n") + 1 :]
            data += b"\n" if last else b""
            start = 0
            while start < len(data):
                rows = np.empty((self._reading.block_rows(size), size), np.float32)
                spans = self._spans(data, start, rows)
                start = int(spans[-1, 2]) + 1
                block = self._finish(data, rows[: len(spans)], spans)
                if bad.count and bad.skip:
                    self._reading.skipped(bad.count, bad.report())
                if bad.skip or not bad.count:
                    yield block
                elif bad.count >= _MOST_BAD_LINES:
                    bad.report(f"Counting stopped at line {self._line:,}. ")
            self._check_last_line(last)
        self._give_up_open_cell()
        if bad.count:
            is_cut = last and bad.last == self._line
            advice = "The last line has no end, so the file may be truncated. " if is_cut else ""
            self._reading.skipped(bad.count, bad.report(advice))

    def _spans(self, data: bytes, start: int, rows: Floats) -> Ints:
        """Fill in the ordinary rows, if the file is worth compiling for, and find every line."""
        spans = np.empty((len(rows), 3), np.int64)
        if self._settings:
            from wordturn.formats.text_kernel import parse_lines

            count = parse_lines(np.frombuffer(data, np.uint8), start, *self._settings, rows, spans)
            return spans[:count]
        count = 0
        while start < len(data) and count < len(rows):
            end = data.index(b"\n", start)
            spans[count] = start, -1, end
            start = end + 1
            count += 1
        return spans[:count]

    def _finish(self, data: bytes, rows: Floats, spans: Ints) -> Block:
        starts, ends = np.maximum(spans[:, :2], 0).T.tolist()
        words = [data[start:end] for start, end in zip(starts, ends, strict=True)]
        keep = np.ones(len(words), bool)
        for index in np.flatnonzero(spans[:, 1] < 0).tolist():
            start, _, end = spans[index]
            # The line keeps its bytes, so that its word is decoded like any other.
            text = data[start:end].rstrip(b"\r").decode("utf-8", "surrogateescape")
            row = self._parse(text, self._line + index + 1)
            keep[index] = row is not None
            if row is not None:
                with np.errstate(over="ignore"):
                    words[index], rows[index] = row
        self._line += len(words)
        if self._open and self._open[-1][0] < self._line:
            self._give_up_open_cell()
        if not keep.all():
            words = [words[index] for index in np.flatnonzero(keep)]
            rows = rows[keep]
        self.count += len(words)
        return self._reading.decode(words, "utf-8"), rows

    def _parse(self, text: str, number: int) -> tuple[bytes, list[float]] | None:
        """The row that ends on this line, if one does."""
        if self._open and (
            number > self._open[-1][0] + 1 or len(self._open) > MOST_LINES_IN_A_RECORD
        ):
            self._give_up_open_cell()
        closing = _CLOSES_CELL.match(text) if self._open else None
        if closing and closing[0].endswith(('"', self._layout.separator)):
            with suppress(BadLineError):
                row = self._row("\n".join([*(part for _, part in self._open), text]), number)
                self._open = []
                return row
        try:
            return self._row(text, number)
        except BadLineError as error:
            if self._open or (self._layout.quotes and _OPENS_CELL.search(text)):
                self._open.append((number, text))
            elif not BLANK.match(text):
                self.bad.add(number, error)
        return None

    def _row(self, text: str, number: int) -> tuple[bytes, list[float]]:
        word, values, ends_in_number = self._layout.parse(text)
        if ends_in_number:
            self._reading.note(
                "number in word",
                f"{self._name}, line {number:,}: {quoted(word)} was read as one word. "
                "If its last part is a value, the row has a number too many.",
            )
        return word.encode("utf-8", "surrogateescape"), values

    def _give_up_open_cell(self) -> None:
        for number, _ in self._open:
            self.bad.add(number, "a quoted cell is not closed")
        self._open = []

    def _check_last_line(self, line: bytes) -> None:
        """Warn if a last line has no newline, and its last number has too few decimals."""
        decimals = [len(digits) for digits in re.findall(rb"\d\.(\d*)", line)]
        complete = len(decimals) == self._layout.dimensions
        others, last = (decimals[:-1], decimals[-1]) if complete else (decimals, 0)
        fixed = len(others) >= max(self._layout.dimensions - 1, 3) and len(set(others)) == 1
        if fixed and last < others[0] and others[0] > 3 and line[-1:] not in b" \t\r":
            self._reading.note(
                "cut",
                f"{self._name}, line {self._line:,}: the last number has fewer digits than "
                "the rest, and no newline follows. The file may be truncated.",
            )


def _kernel_settings(layout: RowLayout) -> tuple[int, bool, int, int, int] | None:
    """What the compiled parser needs to know, if the rows end in their numbers, in order."""
    leading = 0 if layout.word is None else layout.word + 1
    is_listed = len(layout.values) < layout.dimensions
    between = " " if is_listed else layout.separator
    if list(layout.values) != list(range(leading, layout.width)) or between == layout.point:
        return None
    if is_listed and layout.separator == " ":
        return None
    return leading, layout.quotes, ord(layout.separator), ord(between), ord(layout.point)

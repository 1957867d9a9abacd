"""Vectors as text: word2vec and fastText `.vec`, GloVe, CSV, and the projector's TSV."""

import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from itertools import chain, islice
from statistics import mode

import numpy as np

from wordturn.formats import bare_matrix
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import HEAD, Source
from wordturn.support.arrays import Floats, Ints
from wordturn.support.text import Line, whole_lines
from wordturn.support.wording import quoted
from wordturn.tabular.bad_lines import BadLineError, BadLines
from wordturn.tabular.cells import split
from wordturn.tabular.table import BLANK, OPTION, survey
from wordturn.tabular.vectors import Layout, find_layout, plain_layout, trailing_numbers

HEADER = re.compile(rb'[ \t]*"?(\d{1,30})"?[ \t,;]+"?(\d{1,30})"?[ \t,;"]*\r*(?:\n|\r|\Z)')

COMPILE_ABOVE = HEAD
"""A smaller file is read before numba could even be imported."""

_SAMPLE_LINES = 20
_MOST_BAD_LINES = 10_000
"""A file that will be refused is not read further just to count more than these."""
_SPARSE = re.compile(r"([ \t]\d+:[-+.\deE]+){2}\s*$")
# pandas writes an array in a cell as NumPy prints it, over several lines.
_LINE_BREAK_IN_AN_ARRAY = re.compile(r'[,;\t]"\w*\(?\[[^"]*\Z')


def looks_like_rows(body: bytes, dimensions: int) -> bool:
    """Whether what follows a word2vec header is text, rather than binary."""
    lines = [line for line in body.splitlines()[:_SAMPLE_LINES] if line.strip()]
    if not lines or trailing_numbers(lines[0].decode("latin-1").split()) >= max(dimensions, 4):
        return True
    ends_in_number = [
        bool(re.search(rb'[ \t,;:]"?[-+.,]*\d[-+.,\deE]*[ \t,;"]*\Z', x[-99:])) for x in lines
    ]
    binary = re.search(rb"[\0-\x08\x0e-\x19]", b"".join(lines))
    return all(ends_in_number) if binary else 2 * sum(ends_in_number) >= len(lines)


def read(source: Source, reading: Reading, choices: list[str]) -> Iterator[Block]:
    chunks = whole_lines(source.name, source.read)
    first = next(chunks)
    columns = choices.pop(0) if choices and choices[0].startswith(OPTION) else ""
    layout, start, declared = _survey(source, reading, _sample(first), columns, bool(choices))
    if layout.point == "," and layout.separator in " \t":
        reading.note("comma", f"{source.name}: commas in the numbers were read as decimal points.")
    rows = _Rows(source, reading, layout, start - 1)
    blocks = rows.blocks(chain([b"".join(first.split(b"\n", start - 1)[start - 1 :])], chunks))
    if layout.word is None:
        reading.format = "text matrix"
        blocks = bare_matrix.name_rows(source, reading, choices, blocks)
    yield from blocks
    if declared is not None:
        reading.check_count(declared, rows.count + rows.bad.count)


def _text(line: bytes) -> str:
    """A line with its bytes kept, so that its word can be decoded like any other."""
    return line.rstrip(b"\r\n").decode("utf-8", "surrogateescape")


def _sample(data: bytes) -> list[Line]:
    lines: list[Line] = []
    for number, text in islice(enumerate(map(_text, BytesIO(data)), 1), 10_000):
        if lines and _LINE_BREAK_IN_AN_ARRAY.search(lines[-1][1]):
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {text}"
        elif len(lines) == _SAMPLE_LINES:
            break
        elif not BLANK.match(text):
            lines.append((number, text))
    return lines


def _survey(
    source: Source, reading: Reading, lines: list[Line], columns: str, words_apart: bool
) -> tuple[Layout, int, int | None]:
    """The rows' layout, the number of their first line, and the count that a header declares."""
    if any(_SPARSE.search(text[-99:]) for _, text in lines[:3]):
        raise source.fail(
            "its rows are sparse, as index:value, and wordturn reads only dense vectors. "
            "Reduce them to dense ones, or pass wt.Vectors(words, matrix)."
        )
    top = next((n for n, (_, text) in enumerate(lines) if not text.startswith("#")), 0)
    header = HEADER.fullmatch(lines[top][1].encode("ascii", "replace")) if lines else None
    if header and not columns:
        reading.format = "word2vec text"
        declared, dimensions = map(int, header.groups())
        reading.check_shape(declared, dimensions)
        rows = lines[top + 1 :]
        found = mode(
            [0, *(trailing_numbers(split(text, " ", False)[1:]) for _, text in rows)][::-1]
        )
        if found > dimensions and len(rows) > 2:
            raise source.fail(
                f"the header on line {lines[top][0]} says {dimensions:,} dimensions, "
                f"but the rows have {found:,} numbers. Correct the header."
            )
        return plain_layout(rows, dimensions), lines[top][0] + 1, declared
    table = survey(source.name, lines, ()) if lines and "\0" not in lines[0][1] else None
    if table is None or not table.of_kind("whole", "decimal", "list"):
        raise source.fail(
            "this is no vector format that wordturn knows. It reads word2vec, GloVe, fastText, "
            "gensim, NumPy, CSV and safetensors files. Each row needs a word and its numbers."
        )
    layout = find_layout(table, columns, words_apart, partial(reading.note, "columns"))
    reading.check_shape(1, layout.dimensions)
    reading.format = "GloVe text" if layout.separator in " \t" else "CSV"
    return layout, table.start, None


class _Rows:
    """The compiled parser takes the ordinary lines, and `Layout.parse` the others."""

    def __init__(self, source: Source, reading: Reading, layout: Layout, skipped: int) -> None:
        self._name, self._reading, self._layout = source.name, reading, layout
        self._settings = _kernel_settings(layout) if len(source.head) >= COMPILE_ABOVE else None
        self._line, self._unfinished = skipped, ""
        self.bad = BadLines(source.name, None if layout.word is None else reading.skip_bad_lines)
        self.count = 0

    def blocks(self, chunks: Iterator[bytes]) -> Iterator[Block]:
        size, bad = self._layout.dimensions, self.bad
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
        if self._unfinished:
            bad.add(self._line, "the file ends inside a cell")
        if bad.count:
            advice = "The last line has no end, so the file may be truncated. " if last else ""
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
            start, count = end + 1, count + 1
        return spans[:count]

    def _finish(self, data: bytes, rows: Floats, spans: Ints) -> Block:
        words = [data[start:end] for start, end in np.maximum(spans[:, :2], 0).tolist()]
        keep = np.ones(len(words), bool)
        for index in np.flatnonzero(spans[:, 1] < 0).tolist():
            row = self._parse(
                _text(data[spans[index, 0] : spans[index, 2]]), self._line + index + 1
            )
            keep[index] = row is not None
            if row is not None:
                with np.errstate(over="ignore"):
                    words[index], rows[index] = row
        self._line += len(words)
        if not keep.all():
            words, rows = [words[index] for index in np.flatnonzero(keep)], rows[keep]
        self.count += len(words)
        return self._reading.decode(words), rows

    def _parse(self, text: str, number: int) -> tuple[bytes, list[float]] | None:
        text, self._unfinished = self._unfinished + text, ""
        if _LINE_BREAK_IN_AN_ARRAY.search(text) and len(text) < HEAD // 8:
            self._unfinished = f"{text} "
        if self._unfinished or BLANK.match(text):
            return None
        try:
            word, values, ends_in_number = self._layout.parse(text)
        except BadLineError as error:
            self.bad.add(number, error)
            return None
        if ends_in_number:
            self._reading.note(
                "number in word",
                f"{self._name}, line {number:,}: {quoted(word)} was read as one word. "
                "If its last part is a value, the row has a number too many.",
            )
        return word.encode("utf-8", "surrogateescape"), values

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


def _kernel_settings(layout: Layout) -> tuple[int, int, int, int] | None:
    """What the compiled parser needs to know, if the rows end in their numbers, in order."""
    leading = 0 if layout.word is None else layout.word + 1
    is_listed = len(layout.values) < layout.dimensions
    between = " " if is_listed else layout.separator
    if list(layout.values) != list(range(leading, layout.width)) or between == layout.point:
        return None
    if layout.quotes and layout.separator == " ":
        return None
    return leading, ord(layout.separator), ord(between), ord(layout.point)

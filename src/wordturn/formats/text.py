"""Vectors as text: word2vec and fastText `.vec`, GloVe, CSV, and the projector's TSV."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from wordturn.errors import FileError
from wordturn.formats import dialect as dialects
from wordturn.formats import wordlists
from wordturn.formats.dialect import BadRowError, Dialect
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import HEAD, Source
from wordturn.limits import MAX_LINE_BYTES
from wordturn.support.arrays import Floats, Ints
from wordturn.support.text import line_too_long, wide_encoding
from wordturn.support.wording import quoted

HEADER = re.compile(rb'[ \t]*"?(\d{1,30})"?[ \t,;]+"?(\d{1,30})"?[ \t,;"]*\r*(?:\n|\r|\Z)')

_SAMPLE_LINES = 20
COMPILE_ABOVE = HEAD
"""A smaller file is read before numba could even be imported."""


def looks_like_rows(body: bytes, dimensions: int) -> bool:
    """Whether what follows a word2vec header is text, rather than binary."""
    lines = [line for line in body.splitlines()[:_SAMPLE_LINES] if line.strip()]
    if not lines or dialects.detect(lines[:1], False).dimensions >= max(dimensions, 4):
        return True
    ends_in_number = [
        bool(re.search(rb'[ \t,;]"?[-+.,]*\d[-+.,\deE]*[ \t,;"]*\Z', x[-99:])) for x in lines
    ]
    binary = re.search(rb"[\0-\x08\x0e-\x19]", b"".join(lines))
    return all(ends_in_number) if binary else 2 * sum(ends_in_number) >= len(lines)


def read(source: Source, reading: Reading, choices: list[str]) -> Iterator[Block]:
    chunks = _whole_lines(source)
    first = next(chunks, b"")
    dialect, declared, skipped = _survey(source, reading, first, bool(choices))
    rows = _Rows(source, reading, dialect, skipped)
    blocks = rows.blocks(chain([first.split(b"\n", skipped)[-1]], chunks))
    if dialect.has_words:
        yield from blocks
    else:
        yield from wordlists.attach(source, reading, choices, blocks)
    if declared is not None:
        reading.check_count(declared, rows.count)


def _whole_lines(source: Source) -> Iterator[bytes]:
    """The text as UTF-8 with LF or CRLF, in pieces. Only the last can end inside a line."""
    encoding = wide_encoding(source.head)
    decoder = codecs.getincrementaldecoder(encoding)() if encoding else None
    old_mac = b"\n" not in source.head
    rest = b"" if decoder else source.read(3).removeprefix(codecs.BOM_UTF8)
    lines_before, size = 0, HEAD
    while True:
        raw = chunk = source.read(size)
        size = MAX_LINE_BYTES
        if decoder:
            try:
                chunk = decoder.decode(raw, final=not raw).encode()
            except UnicodeError as error:
                raise source.fail(f"the text is not valid {encoding}. Save it as UTF-8.") from error
        data = rest + chunk
        if old_mac:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if not 0 <= data.find(b"\n") <= MAX_LINE_BYTES and len(data) > MAX_LINE_BYTES:
            raise line_too_long(source.name, lines_before + 1)
        if not raw:
            yield data
            return
        # A short file stays in one piece, so that the survey sees its last line too.
        cut = data.rfind(b"\n") + 1 if len(raw) >= HEAD else 0
        rest = data[cut:]
        if cut:
            lines_before += data.count(b"\n")
            yield data[:cut]


def _survey(
    source: Source, reading: Reading, first: bytes, words_apart: bool
) -> tuple[Dialect, int | None, int]:
    """The dialect, the rows that a header declares, and how many lines precede the first row."""
    lines = [
        line.rstrip(b"\r") for line in first.split(b"\n", 3 * _SAMPLE_LINES)[: 3 * _SAMPLE_LINES]
    ]
    start = next((n for n, line in enumerate(lines) if not _is_preamble(line)), 0)
    header = HEADER.fullmatch(lines[start])
    start += bool(header)
    sample = [line for line in lines[start:] if line.strip(b" \t,;")][:_SAMPLE_LINES]
    dialect = dialects.detect(sample, words_apart and not header)
    if dialect.point == b"," and dialect.separator == b" ":
        reading.note("comma", f"{source.name}: commas in the numbers were read as decimal points.")
    if header:
        reading.format = "word2vec text"
        declared, dimensions = map(int, header.groups())
        reading.check_shape(declared, dimensions)
        if dialect.has_words and dialect.dimensions > dimensions and len(sample) > 2:
            raise source.fail(
                f"the header on line {start} says {dimensions:,} dimensions, "
                f"but the rows have {dialect.dimensions:,} numbers. Correct the header."
            )
        return replace(dialect, dimensions=dimensions, has_words=True), declared, start
    if not dialect.dimensions or b"\0" in lines[start]:
        raise source.fail(
            "this is no vector format that wordturn knows. It reads word2vec, GloVe, fastText, "
            "gensim, NumPy, CSV and safetensors files. "
            "In a table, each row must be a word and then only numbers."
        )
    reading.check_shape(1, dialect.dimensions)
    reading.format = "GloVe text" if dialect.separator == b" " else "CSV"
    if not dialect.has_words:
        reading.format = "text matrix"
    return dialect, None, start + dialect.is_heading(lines[start])


def _is_preamble(line: bytes) -> bool:
    """A blank line, Excel's `sep=`, or a comment. "#" before numbers is a word."""
    comment = line.startswith(b"#") and not re.search(
        rb'\d[.,]\d+\S*[ \t,;"]*\Z|([ \t,;]\d+){2}\Z', line[-99:]
    )
    return comment or bool(re.fullmatch(rb'[ \t,;]*|"?sep=."?', line))


class _Rows:
    def __init__(self, source: Source, reading: Reading, dialect: Dialect, skipped: int) -> None:
        self._source, self._reading, self._dialect = source, reading, dialect
        self._line = skipped
        self._compiled = len(source.head) >= COMPILE_ABOVE
        self.count = 0

    def blocks(self, chunks: Iterator[bytes]) -> Iterator[Block]:
        size = self._dialect.dimensions
        for data in chunks:
            unfinished = data[data.rfind(b"\n") + 1 :]
            data += b"\n" if unfinished else b""
            start = 0
            while start < len(data):
                rows = np.empty((self._reading.block_rows(size), size), np.float32)
                spans = self._spans(data, start, rows)
                start = int(spans[-1, 2]) + 1
                yield self._finish(data, rows[: len(spans)], spans)
            self._check_last_line(unfinished)

    def _spans(self, data: bytes, start: int, rows: Floats) -> Ints:
        """Fill in the ordinary rows, if the file is worth compiling for, and find every line."""
        spans = np.empty((len(rows), 3), np.int64)
        if self._compiled:
            from wordturn.formats.text_kernel import parse_lines

            dialect = self._dialect
            if dialect.separator != dialect.point:
                settings = ord(dialect.separator), ord(dialect.point), dialect.has_words
                return spans[
                    : parse_lines(np.frombuffer(data, np.uint8), start, *settings, rows, spans)
                ]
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
            line = data[spans[index, 0] : spans[index, 2]].rstrip(b"\r")
            keep[index] = not self._dialect.is_blank(line)
            if keep[index]:
                with np.errstate(over="ignore"):
                    words[index], rows[index] = self._parse(line, self._line + index + 1)
        self._line += len(words)
        if not keep.all():
            words, rows = [words[index] for index in np.flatnonzero(keep)], rows[keep]
        self.count += len(words)
        return self._reading.decode(words), rows

    def _parse(self, line: bytes, number: int) -> tuple[bytes, list[float]]:
        place = f"{self._source.name}, line {number:,}"
        try:
            word, values = self._dialect.parse(line)
        except BadRowError as error:
            raise FileError(f"{place}: {error}") from None
        parts = self._dialect.fields(word)
        if len(parts) > 1 and self._dialect.number(parts[-1]) and not line.startswith(b'"'):
            self._reading.note(
                "number in word",
                f"{place}: {quoted(word.decode('utf-8', 'replace'))} was read as one word. "
                "If its last part is a value, the row has a number too many.",
            )
        return word, values

    def _check_last_line(self, line: bytes) -> None:
        """A file cut inside its very last number still parses, but the digits give it away."""
        decimals = [len(digits) for digits in re.findall(rb"\d\.(\d*)", line)]
        complete = len(decimals) == self._dialect.dimensions
        others, last = (decimals[:-1], decimals[-1]) if complete else (decimals, 0)
        fixed = len(others) >= max(self._dialect.dimensions - 1, 3) and len(set(others)) == 1
        if fixed and last < others[0] and others[0] > 3 and line[-1:] not in b" \t\r":
            self._reading.note(
                "cut",
                f"{self._source.name}, line {self._line:,}: the last number has fewer digits than "
                "the rest, and no newline follows. The file may be truncated.",
            )

"""Vectors as text: word2vec and fastText `.vec`, GloVe, CSV, and the projector's TSV."""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain, dropwhile, islice
from statistics import mode

from wordturn.errors import FileError
from wordturn.formats import bare_matrix
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import Source
from wordturn.formats.text_rows import MOST_LINES_IN_A_CELL, Rows, as_text
from wordturn.support.text import Line, whole_lines
from wordturn.tabular.bad_lines import BadLineError
from wordturn.tabular.cells import BLANK, join_open_cells, split
from wordturn.tabular.hints import Hints, take_hints
from wordturn.tabular.json_text import is_json
from wordturn.tabular.table import Table
from wordturn.tabular.vectors import Layout, find_layout, trailing_numbers

# The header `N D` of word2vec's formats. It is not pandas' `0 1` above two columns.
HEADER = re.compile(
    rb'(?!\s*"?0\W+1\b)[ \t]*"?(\d{1,30})"?[ \t,;]+"?(\d{1,30})"?[ \t,;"]*\r*(?:\n|\r|\Z)'
)

COMPILE_ABOVE = 6 * 2**20
"""Python parses this many bytes in about the time that numba takes to start."""

_SAMPLE_LINES = 20
_COMMENT = re.compile(r"#+ (?!.*\d\.\d+\S*\s*$)(?![-+.\d\seE]*$)")
"""`#` is a word too, so a line that ends in a decimal or has only numbers is a row."""
_SPARSE = re.compile(r"([ \t]\d+:[-+.\deE]+){2}\s*$")
_ELIDED = re.compile(r"[\s[]-?\d+\.\d[-+\deE]*+(,?\s+\.\.\.,?\s+-?\d|,? ?-?[\d.]*\.\.\.\s*$)")
_ENDS_IN_A_NUMBER = re.compile(rb'[ \t,;:]"?[-+.,]*\d[-+.,\deE]*[ \t,;"]*\Z')


def looks_like_rows(body: bytes, dimensions: int) -> bool:
    """Whether what follows a word2vec header is text, rather than binary."""
    lines = [line for line in body.splitlines()[:_SAMPLE_LINES] if line.strip()]
    if not lines or trailing_numbers(lines[0].decode("latin-1").split()) >= max(dimensions, 4):
        return True
    ends_in_number = [bool(_ENDS_IN_A_NUMBER.search(line[-99:])) for line in lines]
    binary = re.search(rb"[\0-\x08\x0e-\x19]", b"".join(lines))
    return all(ends_in_number) if binary else 2 * sum(ends_in_number) >= len(lines)


def read(source: Source, reading: Reading, choices: list[str]) -> Iterator[Block]:
    chunks = whole_lines(source.name, source.read)
    first = next(chunks)
    hints = take_hints(choices)
    layout, start, declared = _survey(source, reading, _sample(first), hints, bool(choices))
    if layout.point == "," and layout.separator in " \t":
        reading.note("comma", f"{source.name}: commas in the numbers were read as decimal points.")
    # Text compresses to about a third, and a number takes about nine bytes.
    size = source.path.stat().st_size * (1 if source.is_plain else 3)
    is_large = min(size, 9 * layout.dimensions * reading.wanted) >= COMPILE_ABOVE
    rows = Rows(source.name, reading, layout, start - 1, compiled=is_large)
    body = b"".join(first.split(b"\n", start - 1)[start - 1 :])
    blocks = rows.blocks(chain([body], chunks))
    if layout.word is None:
        reading.format = "text matrix"
        blocks = bare_matrix.name_rows(source, reading, choices, blocks, declared or 0)
    yield from blocks
    if declared is not None and layout.word is not None:
        reading.check_count(declared, rows.count + rows.bad.count)


def _sample(data: bytes) -> list[Line]:
    lines = join_open_cells(enumerate(map(as_text, BytesIO(data)), 1), MOST_LINES_IN_A_CELL)
    return list(islice((line for line in lines if not BLANK.match(line[1])), _SAMPLE_LINES))


def _survey(
    source: Source, reading: Reading, lines: list[Line], hints: Hints, has_word_list: bool
) -> tuple[Layout, int, int | None]:
    """The rows' layout, the number of their first line, and the count that a header declares."""
    if any(_SPARSE.search(text[-99:]) for _, text in lines[:3]):
        raise source.fail(
            "its rows are sparse, as index:value, and wordturn reads only dense vectors. "
            "Reduce them to dense ones, or pass wt.Vectors(words, matrix)."
        )
    if cut := next((number for number, text in lines if _ELIDED.search(text)), None):
        raise FileError(
            f"{source.name}, line {cut:,}: `...` stands for numbers that NumPy or pandas left out "
            "when it printed the vectors, so they are lost. Save them again with wt.save, or with "
            "a column for each number."
        )
    if is_json(source.name, source.head[:4096]):
        raise source.fail(
            "this is JSON. Read it, and pass wordturn the mapping of words to vectors."
        )
    top = next((n for n, (_, text) in enumerate(lines) if not text.startswith("#")), 0)
    header = HEADER.fullmatch(lines[top][1].encode("ascii", "replace")) if lines else None
    if header and hints == Hints():
        reading.format = "word2vec text"
        declared, dimensions = map(int, header.groups())
        reading.check_shape(declared, dimensions)
        rows = lines[top + 1 :]
        counts = [trailing_numbers(split(text, " ", quotes=False)[1:]) for _, text in rows]
        if len(rows) > 2 and (found := mode(counts)) > dimensions:
            raise source.fail(
                f"the header on line {lines[top][0]} says {dimensions:,} dimensions, "
                f"but the rows have {found:,} numbers. Correct the header."
            )
        return _under_count(source, reading, rows, dimensions), lines[top][0] + 1, declared
    if hints.header is None:
        lines = list(dropwhile(lambda line: _COMMENT.match(line[1]), lines))
    is_text = lines and "\0" not in lines[0][1]
    table = Table(source.name, lines, (), hints, titles=True) if is_text else None
    if table is None or not table.of_kind("whole", "decimal", "list"):
        raise source.fail(
            "this is no vector format that wordturn knows. It reads word2vec, GloVe, fastText, "
            "gensim, NumPy, CSV and safetensors files. Each row needs a word and its numbers."
        )
    layout = find_layout(table, has_word_list, lambda message: reading.note(message, message))
    if table.doubt:
        reading.note("header", table.doubt)
    reading.check_shape(1, layout.dimensions)
    reading.format = "GloVe text" if layout.separator in " \t" else "CSV"
    return layout, table.start, None


def _under_count(source: Source, reading: Reading, rows: list[Line], dimensions: int) -> Layout:
    """word2vec's layout, unless the rows are a table of another kind with as many numbers."""
    plain = Layout(dimensions, range(1, dimensions + 1), dimensions + 1)
    if not any(all(mark in text for _, text in rows) for mark in '\t"'):
        for _, text in rows[:3]:
            with suppress(BadLineError):
                plain.parse(text)
                return plain
    with suppress(FileError):
        table, notes = Table(source.name, rows, (), Hints(header=0), titles=False), list[str]()
        layout = find_layout(table, table.of_kind("decimal")[:1] == [0], notes.append)
        if layout.dimensions == dimensions:
            for note in notes:
                reading.note(note, note)
            return layout
    return plain

"""Vectors as text: word2vec and fastText `.vec`, GloVe, CSV, and the projector's TSV."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, dropwhile, islice
from statistics import mode

from wordturn.errors import FileError
from wordturn.formats import bare_matrix
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import Source
from wordturn.formats.text_rows import RowParser
from wordturn.limits import MAX_LINE_BYTES
from wordturn.support.text import not_valid
from wordturn.tabular.bad_lines import BadLineError
from wordturn.tabular.headers import Shape
from wordturn.tabular.hints import Hints, take_hints
from wordturn.tabular.json_text import is_json
from wordturn.tabular.reader import line_too_long
from wordturn.tabular.records import (
    BLANK,
    Dialect,
    Record,
    choose_dialect,
    merit_as_vectors,
    read_records,
)
from wordturn.tabular.schema import Schema
from wordturn.tabular.vectors import RowLayout, find_layout, trailing_numbers

# The header `N D` of word2vec's formats. It is not pandas' `0 1` above two columns.
HEADER = re.compile(
    rb'(?!\s*"?0\W+1\b)[ \t]*"?(\d{1,30})"?[ \t,;]+"?(\d{1,30})"?[ \t,;"]*\r*(?:\n|\r|\Z)'
)

COMPILE_ABOVE = 6 * 2**20
"""Python parses this many bytes in about the time that numba takes to start."""

_SAMPLE_LINES = 20
_SHAPE = Shape("vectors", widths=())
_AT_SPACES = Dialect(" ", quotes=False)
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
    hints = take_hints(choices)
    if hints.sheet or hints.answers_from is not None:
        raise source.fail(
            "a text file of vectors takes only ::columns=, ::header= and ::encoding=."
        )
    chunks = _blocks_of_lines(source, reading.encoding)
    first = next(chunks)
    # Bytes that are not UTF-8 are kept, since each word is decoded alone later.
    # The rows end only at LF, so a stray CR must not count as a line here either.
    top = re.sub(r"\r(?!\r?\n)", " ", first.decode("utf-8", "surrogateescape"))
    hints = hints._replace(encoding=reading.encoding)
    layout, start, declared = _survey(source, reading, top, hints, bool(choices))
    if layout.point == "," and layout.separator in " \t":
        reading.note("comma", f"{source.name}: commas in the numbers were read as decimal points.")
    # Text compresses to about a third, and a number takes about nine bytes.
    size = source.path.stat().st_size * (1 if source.is_plain else 3)
    is_large = min(size, 9 * layout.dimensions * reading.wanted) >= COMPILE_ABOVE
    rows = RowParser(source.name, reading, layout, start - 1, compiled=is_large)
    body = b"".join(first.split(b"\n", start - 1)[start - 1 :])
    blocks = rows.blocks(chain([body], chunks))
    if layout.word is None:
        reading.format = "text matrix"
        blocks = bare_matrix.name_rows(source, reading, choices, blocks, declared or 0)
    yield from blocks
    if declared is not None and layout.word is not None:
        reading.check_count(declared, rows.count + rows.bad.count)


def _blocks_of_lines(source: Source, encoding: str) -> Iterator[bytes]:
    """The stream in blocks of whole lines, turned into UTF-8 if it has another known encoding."""
    head = source.read(MAX_LINE_BYTES // 4)
    chunks: Iterator[bytes] = chain([head], iter(lambda: source.read(MAX_LINE_BYTES), b""))
    if not encoding or codecs.lookup(encoding).name == "utf-8":
        encoding = json.detect_encoding(head)
    if encoding != "utf-8":
        texts = codecs.iterdecode(chunks, encoding, "surrogateescape")
        chunks = (text.encode("utf-8", "surrogateescape") for text in texts)
    has_mac_line_ends = b"\n" not in head
    rest = b""
    number = 1
    try:
        for chunk in chunks:
            data = rest + chunk
            if has_mac_line_ends:
                data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if not 0 <= data.find(b"\n") <= MAX_LINE_BYTES and len(data) > MAX_LINE_BYTES:
                raise line_too_long(source.name, number)
            # A short file stays in one block, so that its last line is seen with the others.
            cut = data.rfind(b"\n") + 1 if len(data) > MAX_LINE_BYTES // 16 else 0
            rest = data[cut:]
            number += data.count(b"\n", 0, cut)
            if cut:
                yield data[:cut]
    except UnicodeError as error:
        raise not_valid(source.name, encoding) from error
    yield rest


def _sample(top: str, dialect: Dialect, below: int = 0) -> list[Record]:
    """The first records below a line that are not blank."""
    records = (record for record in read_records(top, dialect) if record.line > below)
    return list(islice((x for x in records if not BLANK.match(x.text)), _SAMPLE_LINES))


def _schema(name: str, top: str, below: int, hints: Hints) -> Schema:
    """The columns of the table that starts below a line."""
    last_above = max(below, hints.header or 0)
    dialect = choose_dialect(
        top, "\t;,| ", lambda dialect: merit_as_vectors(_sample(top, dialect, last_above), dialect)
    )
    records = [x._replace(cells=x.cells or [""]) for x in _sample(top, dialect, below)]
    return Schema(name, records, dialect.separator, _SHAPE, hints)


def _survey(
    source: Source, reading: Reading, top: str, hints: Hints, has_word_list: bool
) -> tuple[RowLayout, int, int | None]:
    """The rows' layout, the number of their first line, and the count that a header declares."""
    lines = _sample(top, _AT_SPACES)
    _refuse_other_kinds(source, top, lines)
    first = next((line for line in lines if not line.text.startswith("#")), None)
    header = first and HEADER.fullmatch(first.text.encode("ascii", "replace"))
    if first and header and not hints.columns and hints.header is None:
        reading.format = "word2vec text"
        declared, dimensions = map(int, header.groups())
        reading.check_shape(declared, dimensions)
        layout = _under_count(source, reading, top, first.line, dimensions)
        return layout, first.line + 1, declared
    if hints.header is None:
        lines = list(dropwhile(lambda line: _COMMENT.match(line.text), lines))
    is_text = lines and "\0" not in lines[0].text
    schema = _schema(source.name, top, lines[0].line - 1, hints) if is_text else None
    if schema is None or not schema.of_kind("whole", "decimal", "list"):
        raise source.fail(
            "this is no vector format that wordturn knows. It reads word2vec, GloVe, fastText, "
            "gensim, NumPy, CSV and safetensors files. Each row needs a word and its numbers."
        )
    layout = find_layout(schema, has_word_list, lambda message: reading.note(message, message))
    if schema.doubt:
        reading.note("header", schema.doubt)
    reading.check_shape(1, layout.dimensions)
    reading.format = "GloVe text" if layout.separator in " \t" else "CSV"
    return layout, schema.start, None


def _refuse_other_kinds(source: Source, top: str, lines: list[Record]) -> None:
    if any(_SPARSE.search(line.text[-99:]) for line in lines[:3]):
        raise source.fail(
            "its rows are sparse, as index:value, and wordturn reads only dense vectors. "
            "Reduce them to dense ones, or pass wt.Vectors(words, matrix)."
        )
    if cut := next((line.line for line in lines if _ELIDED.search(line.text)), None):
        raise FileError(
            f"{source.name}, line {cut:,}: `...` stands for numbers that NumPy or pandas left out "
            "when it printed the vectors, so they are lost. Save them again with wt.save, or with "
            "a column for each number."
        )
    if is_json(top[:4096]):
        raise source.fail(
            "this is JSON. Read it, and pass wordturn the mapping of words to vectors."
        )


def _under_count(
    source: Source, reading: Reading, top: str, header_line: int, dimensions: int
) -> RowLayout:
    """word2vec's layout, unless the rows are a table of another kind with as many numbers."""
    rows = _sample(top, _AT_SPACES, header_line)
    counts = [trailing_numbers(row.cells[1:]) for row in rows]
    if len(rows) > 2 and (found := mode(counts)) > dimensions:
        raise source.fail(
            f"the header on line {header_line} says {dimensions:,} dimensions, "
            f"but the rows have {found:,} numbers. Correct the header."
        )
    plain = RowLayout(dimensions, range(1, dimensions + 1), dimensions + 1)
    if not rows:
        return plain
    if not any(all(mark in row.text for row in rows) for mark in '\t"'):
        for row in rows[:3]:
            with suppress(BadLineError):
                plain.parse(row.text)
                return plain
    with suppress(FileError):
        notes: list[str] = []
        schema = _schema(source.name, top, header_line, Hints(header=0))
        layout = find_layout(schema, schema.of_kind("decimal")[:1] == [0], notes.append)
        if layout.dimensions == dimensions:
            for note in notes:
                reading.note(note, note)
            return layout
    return plain

"""A user's table with nothing left out, for a task that writes it back or reads its own layout."""

import csv
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from wordturn.errors import FileError, warn
from wordturn.support.files import PathLike
from wordturn.support.text import Line, lines_of, read_bytes
from wordturn.tabular import names
from wordturn.tabular.cells import BLANK, Row, join_open_cells, split
from wordturn.tabular.hints import split_hints
from wordturn.tabular.json_text import is_json
from wordturn.tabular.table import Table
from wordturn.tabular.words import COMMENT


class Sheet(NamedTuple):
    table: Table
    """The separator, the header, and any doubt about the first row, which the caller must give."""
    lines: list[Line]
    """Every line of the file. The lines of one quoted cell are joined."""
    rows: dict[int, Row]
    """The cells of each row of data by its line's number, with "" for those that it lacks."""
    data: bytes

    @property
    def pair(self) -> tuple[int, int]:
        """The columns of the source and the target. The rows may not have the second yet."""
        table = self.table
        if len(chosen := table.chosen() or names.in_order(table.header)) == 2:
            return chosen[0], chosen[1]
        if chosen:
            raise table.unclear("expected two columns", "Name the source and target", chosen[:2])
        spare = {*table.named(names.CATEGORY), *table.named(names.ASIDE)}
        width = len(table.kinds)
        left = [n for n in table.filled if n not in spare and not table.is_counter(n)]
        first, second, *_ = *left, *range(max(left, default=-1) + 1, width + 2)
        return first, second


def read_sheet(source: PathLike, widths: Collection[int] = (2,)) -> Sheet:
    """Read a table whose full rows have `widths` words. Any cell may be blank or absent."""
    path, hints = split_hints(source)
    name, data = str(path), read_bytes(path)
    if is_json(name, data):
        raise FileError(f"{name} is JSON, but a table is needed. Save it as CSV.")
    lines = _whole_rows(list(lines_of(name, data)))
    used = [line for line in lines if not (BLANK.match(line[1]) or COMMENT.match(line[1]))]
    if not used:
        raise FileError(f"{name} has no rows. Write one on each line.")
    mark = _delimiter([text for _, text in used])
    table = Table(name, used, widths, hints._replace(separator=mark), titles=False)
    rows = {number: split(text, mark) for number, text in used if number >= table.start}
    width = max(len(table.kinds), *widths)
    for number, text in lines if mark != " " else ():
        cells = split(text, mark) if number > used[0][0] and COMMENT.match(text) else []
        if len(cells) == width and any(cells[1:]):
            warn(f"{name}, line {number:,}: taken for a comment. If it is a row, quote the `#`.")
    padded = {number: row + [""] * (width - len(row)) for number, row in rows.items()}
    return Sheet(table, lines, padded, data)


def _whole_rows(lines: list[Line]) -> list[Line]:
    """Join the lines of each quoted cell. Strict CSV is followed, since it must come back whole."""
    first = [text for _, text in lines if not (BLANK.match(text) or COMMENT.match(text))][:1]
    for mark in (mark for mark in "\t;," if mark in "".join(first)):
        reader = csv.reader((text for _, text in lines), delimiter=mark, strict=True)
        with suppress(csv.Error):
            spans = [lines[a:b] for a, b in pairwise([0, *(reader.line_num for _ in reader)])]
            return [(span[0][0], "\n".join(text for _, text in span)) for span in spans]
    return list(join_open_cells(lines, 20))


def _delimiter(texts: Sequence[str]) -> str:
    """Most rows may be a lone phrase, so spaces separate only where nothing else does."""
    bare = [re.sub('"[^"]*"', "x", text) for text in texts]
    # A tab may lie within a cell of CSV, but then another mark is in every row.
    is_csv = "\t" not in bare[0] and any(all(mark in text for text in bare) for mark in ";,")
    if not is_csv and any("\t" in text.strip() for text in bare):
        return "\t"

    def merit(mark: str) -> tuple[int, int]:
        counts = [text.count(mark) for text in bare if mark in text]
        return len(counts), -len(set(counts))

    return max(";,|", key=merit) if re.search("[;,|]", "".join(bare)) else " "

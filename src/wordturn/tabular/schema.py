"""What a table's first rows show: where its data starts, and what each column holds."""

import re
import shlex
from collections.abc import Sequence

from wordturn.errors import FileError
from wordturn.limits import MAX_CELLS
from wordturn.support.wording import counted, quoted
from wordturn.tabular import headers
from wordturn.tabular.cells import Cells, ColumnKind, columns_of, is_sequence, kind_of
from wordturn.tabular.headers import FirstRows, Headings, Shape
from wordturn.tabular.hints import Hints
from wordturn.tabular.records import Record

_COLUMNS_SHOWN = 8
_ROWS_AT_THE_TOP = 100


class Schema:
    """A table's columns, as a sample of its records shows them.

    Attributes
    ----------
    sample : the sample's records of data. The first is on line `start`.
    header : a name for each column, or "". `header_record` is the record that has them.
    columns : the sample's cells in each column, and `kinds` what most of them are.
    filled, numbers : the columns that are not empty, and those of numbers that count no rows.
    doubt : a warning to give before the rows are used, if the top could be misread.
    """

    def __init__(
        self, name: str, records: Sequence[Record], separator: str, shape: Shape, hints: Hints
    ) -> None:
        self.name = name
        self.separator = separator
        self.hints = hints
        above, names, doubt = self._find_header(records, shape)
        self.doubt = doubt and f"{name}, {doubt}"
        self.header_record = records[above - 1] if names else None
        self.sample = records[above:]
        self.start = self.sample[0].line

        rows = [record.cells for record in self.sample]
        self.has_row_names = self._has_row_names(names, rows, shape)
        if self.has_row_names:
            names = ["", *names]
        if shape.is_ragged:
            width = max(len(names), *map(len, rows))
            if width * len(rows) > MAX_CELLS:
                raise FileError(
                    f"{name} has {len(rows):,} rows of up to {width:,} cells, over the limit of "
                    f"{MAX_CELLS:,} cells. Keep only the columns that are needed."
                )
            rows = _padded(rows, width)
        elif shape.widths and separator != " ":
            rows = _padded(rows, len(names))
        self.columns = columns_of(rows, len(names))
        self.header = _padded([names], len(self.columns))[0][: len(self.columns)]
        self.kinds = list(map(kind_of, self.columns))
        self.filled = self.of_kind("text", "whole", "decimal", "list")
        self.numbers = [n for n in self.of_kind("whole", "decimal") if not self.is_counter(n)]

    def of_kind(self, *kinds: ColumnKind) -> list[int]:
        return [column for column, kind in enumerate(self.kinds) if kind in kinds]

    def named(self, role: re.Pattern[str]) -> list[int]:
        if not any(self.header):
            return []
        return [column for column, name in enumerate(self.header) if role.fullmatch(name)]

    def is_counter(self, column: int) -> bool:
        """Whether a column numbers the rows, as pandas, R and people do."""
        if self.kinds[column] != "whole":
            return False
        if column in self.named(headers.ASIDE):
            return True
        # Above the first dimension there may be a name such as `0` or `d1`.
        return column == 0 and not re.search(r"\d", self.header[0]) and is_sequence(self.columns[0])

    def chosen(self) -> list[int]:
        """The columns that the user gave with `::columns=`, if any."""
        columns: list[int] = []
        names = [name.lower() for name in self.header]
        for part in filter(None, self.hints.columns.lower().split(",")):
            span = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
            if span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(names):
                columns += range(int(span[1]) - 1, int(span[2] or span[1]))
            elif part in names:
                columns.append(names.index(part))
            else:
                raise self.unclear(f"there is no column {part!r}", "Give their names or numbers")
        return columns

    def naming(self, columns: Sequence[int], words: int = 1) -> str:
        """The path that chooses these columns, as it is typed in a shell.

        The columns that follow the first few `words` are written as a range, if they make one.
        """
        parts = [str(n + 1) for n in columns]
        rest = list(columns[words:])
        if len(rest) > 2 and rest == list(range(rest[0], rest[-1] + 1)):
            parts[words:] = [f"{parts[words]}-{parts[-1]}"]
        path = f"{self.hints.path or self.name}{self.hints.written()}"
        return shlex.quote(f"{path}::columns={','.join(parts)}")

    def left_out(self, read: Sequence[int], odd: Sequence[int] = ()) -> str:
        """What to say of `odd` columns, and of unread ones that have no name and count no rows."""
        left = [n for n in self.filled if not (n in read or self.header[n] or self.is_counter(n))]
        if self.hints.columns or not (odd or left):
            return ""
        what = f"from line {self.start:,}, column {self._shown([*odd, *left])} was left out"
        how = f"To {'keep it' if odd else 'confirm or change that'}: {self.naming(read)}"
        return f"{self.name}: {what}. {how}"

    def unclear(
        self, cause: str, remedy: str, example: Sequence[int] = (), words: int = 1
    ) -> FileError:
        """An error that shows the columns, and a choice among them that works, if one does."""
        how = f", like this: {self.naming(example, words)}" if example else " with ::columns=."
        has = f"{counted(len(self.kinds), 'column')}: {self._shown(range(len(self.kinds)))}"
        return FileError(f"{self.name}, line {self.start:,}: {cause}. It has {has}. {remedy}{how}")

    def _find_header(self, records: Sequence[Record], shape: Shape) -> Headings:
        last = self.hints.header
        if last is None:
            parts = self.hints.columns.lower().split(",")
            asked = {part for part in parts if part.strip("0123456789-")}
            return FirstRows(records[:_ROWS_AT_THE_TOP], self.separator, shape).header(asked)
        above = sum(record.line <= last for record in records)
        if above == len(records):
            raise FileError(f"{self.name} has no rows below line {last}. Check ::header=.")
        return Headings(above, records[above - 1].cells if above else [])

    def _has_row_names(self, names: Cells, rows: Sequence[Cells], shape: Shape) -> bool:
        """Whether the header lacks a first cell, as R leaves it above the rows' names."""
        columns = columns_of(rows, len(names))
        if not self.header_record or len(names) != len(columns) - 1 or not any(columns[-1]):
            return False
        # Among words it may rather lack a last cell, above a column of notes.
        is_quoted_by_r = self.separator in " \t" and self.header_record.text.startswith('"')
        return not shape.widths or is_quoted_by_r or kind_of(columns[0]) == "whole"

    def _shown(self, columns: Sequence[int]) -> str:
        shown = [
            f"{n + 1} {quoted(self.header[n] or next(filter(None, self.columns[n]), ''))}"
            for n in columns[:_COLUMNS_SHOWN]
        ]
        return ", ".join(shown) + ("…" if len(columns) > _COLUMNS_SHOWN else "")


def _padded(rows: Sequence[Cells], width: int) -> list[Cells]:
    return [row + [""] * (width - len(row)) for row in rows]

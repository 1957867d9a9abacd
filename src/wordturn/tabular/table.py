"""What a table's first rows show: its separator, its header, and what each column holds."""

import re
import shlex
from collections.abc import Collection, Sequence

from wordturn.errors import FileError
from wordturn.support.text import Line
from wordturn.support.wording import counted, quoted
from wordturn.tabular import cells, names
from wordturn.tabular.headings import Top
from wordturn.tabular.hints import Hints

TRAILING_COMMENT = re.compile(r'\s#\s[^"]*+("[^"]*+"[^"]*+)*+$')  # Not within a quoted cell.


class Table:
    """A table as its first `lines` show it. A row has `widths` words, or with none is a vector.

    `start` is the first line of data, `columns` hold the first cells, and `header` has a name or ""
    for each. `doubt` is a warning to give before the rows are used, if the top could be misread.
    Without `titles`, a first row with empty cells is data unless a header follows it.
    """

    def __init__(
        self, name: str, lines: Sequence[Line], widths: Collection[int], hints: Hints, titles: bool
    ) -> None:
        above = sum(number <= (hints.header or 0) for number, _ in lines)
        if above == len(lines):
            raise FileError(f"{name} has no rows below line {hints.header}. Check ::header=.")
        self.name, self.hints, texts = name, hints, [text for _, text in lines]
        voters = texts[above :: len(lines) // 20 + 1]
        self.separator = mark = hints.separator or cells.choose_separator(voters, widths)
        texts = [TRAILING_COMMENT.sub("", x) for x in texts] if widths and mark == " " else texts
        rows = [cells.split(text, mark) or [""] for text in texts]
        header, doubt = rows[above - 1] if above else [], ""
        if hints.header is None:
            asked = {name for name in hints.columns.lower().split(",") if name.strip("0123456789-")}
            above, header, doubt = Top(lines, rows, mark, widths).headings(titles, asked)
        if widths and mark != " ":
            rows = [row + [""] * (len(header) - len(row)) for row in rows]
        self.columns = columns = cells.columns_of(rows[above:], len(header))
        # R gives its column of row names no heading.
        header = [""] * (len(header) == len(columns) - 1 and any(columns[-1])) + header
        self.header = (header + [""] * len(columns))[: len(columns)]
        self.kinds = list(map(cells.kind_of, columns))
        self.filled = self.of_kind("text", "whole", "decimal", "list")
        self.numbers = [n for n in self.of_kind("whole", "decimal") if not self.is_counter(n)]
        self.start, self.doubt = lines[above][0], doubt and f"{name}, {doubt}"
        self.texts = texts[above:]

    def of_kind(self, *kinds: cells.Kind) -> list[int]:
        return [column for column, kind in enumerate(self.kinds) if kind in kinds]

    def named(self, role: re.Pattern[str]) -> list[int]:
        return [n for n, x in enumerate(self.header) if role.fullmatch(x)] * any(self.header)

    def is_counter(self, column: int) -> bool:
        """Whether a column numbers the rows, as pandas, R and people do."""
        name = self.header[column]
        is_named = names.ASIDE.fullmatch(name) is not None and any(self.header)
        # Above the first dimension there may be a name such as `0` or `d1`.
        counts_up = not (column or re.search(r"\d", name)) and cells.is_sequence(self.columns[0])
        return self.kinds[column] == "whole" and (is_named or counts_up)

    def chosen(self) -> list[int]:
        """The columns that the user gave with `::columns=`, if any."""
        columns, header = list[int](), [name.lower() for name in self.header]
        for part in filter(None, self.hints.columns.lower().split(",")):
            span = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
            first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
            if not (is_number := 1 <= first <= last <= len(header)) and part not in header:
                raise self.unclear(f"there is no column {part!r}", "Give their names or numbers")
            columns += range(first - 1, last) if is_number else [header.index(part)]
        return columns

    def naming(self, columns: Sequence[int]) -> str:
        """The path that chooses these columns, as it is typed in a shell."""
        parts = [str(n + 1) for n in columns]
        if len(parts) > 3 and list(columns[1:]) == list(range(columns[1], columns[-1] + 1)):
            parts[1:] = [f"{parts[1]}-{parts[-1]}"]
        header = "" if self.hints.header is None else f"::header={self.hints.header}"
        return shlex.quote(f"{self.hints.path or self.name}{header}::columns={','.join(parts)}")

    def left_out(self, read: Sequence[int], odd: Sequence[int] = ()) -> str:
        """What to say of `odd` columns, and of unread ones that have no name and count no rows."""
        left = [n for n in self.filled if not (n in read or self.header[n] or self.is_counter(n))]
        how = f"To {'keep it' if odd else 'confirm or change that'}: {self.naming(read)}"
        what = f"from line {self.start:,}, column {self._shown([*odd, *left])} was left out"
        return f"{self.name}: {what}. {how}" if (odd or left) and not self.hints.columns else ""

    def unclear(self, cause: str, remedy: str, example: Sequence[int] = ()) -> FileError:
        """An error that shows the columns, and a choice among them that works, if one does."""
        how = f", like this: {self.naming(example)}" if example else " with ::columns=."
        has = f"{counted(len(self.kinds), 'column')}: {self._shown(range(len(self.kinds)))}"
        return FileError(f"{self.name}, line {self.start:,}: {cause}. It has {has}. {remedy}{how}")

    def _shown(self, columns: Sequence[int]) -> str:
        shown = (f"{n + 1} {quoted(self.header[n] or self.columns[n][0])}" for n in columns[:8])
        return ", ".join(shown) + "…" * (len(columns) > 8)

"""How a text file writes its rows, and the careful reading of a single one."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from wordturn.support.wording import counted, quoted

_NUMBER = re.compile(rb"(?i)[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf|infinity)")
_INTEGER = re.compile(rb"[-+]?\d+")
_MEASUREMENT = re.compile(rb"(?i)[-+]?\d*\.\d{3,}(e[-+]?\d+)?|[-+]?[\d.]+e[-+]\d+")
_BLANKS = re.compile(rb"[ \t]+")
_QUOTED = re.compile(rb'"((?:[^"]|"")+)"')
_WORD_COLUMN = re.compile(rb"(?i)|words?|tokens?|terms?|labels?|keys?|names?|index|unnamed: 0")


class BadRowError(Exception):
    """The cause and remedy; the reader adds the file and line."""


@dataclass(frozen=True)
class Dialect:
    separator: bytes = b" "
    """A space stands for any run of spaces and tabs."""
    point: bytes = b"."
    dimensions: int = 0
    has_words: bool = True

    def fields(self, line: bytes) -> list[bytes]:
        if self.separator == b" ":
            return _BLANKS.split(line.strip(b" \t"))
        fields = line.split(self.separator)
        if b'"' in line:
            rows = csv.reader(
                [line.decode("latin-1")], delimiter=self.separator.decode(), strict=True
            )
            with suppress(csv.Error):  # A lone quotation mark is a word.
                fields = [field.encode("latin-1") for field in next(rows)]
        while len(fields) > 1 and not fields[-1].strip():
            fields.pop()
        return fields

    def number(self, field: bytes) -> bytes | None:
        """The field in the spelling that `float` takes, if it is a number."""
        field = field.strip(b' \t"').replace("−".encode(), b"-")
        if self.point != b"." and b"." in field:
            return None
        field = field.replace(self.point, b".")
        return field if len(field) < 400 and _NUMBER.fullmatch(field) else None

    def trailing_numbers(self, fields: Sequence[bytes]) -> int:
        return next((n for n, f in enumerate(reversed(fields)) if not self.number(f)), len(fields))

    def is_blank(self, line: bytes) -> bool:
        return not line.strip(b" \t\x1a" + self.separator)

    def is_heading(self, line: bytes) -> bool:
        """Whether a line names the columns, as `word,d1,d2` or pandas' `,0,1` do."""
        fields = [field.strip(b' "') for field in self.fields(line)]
        size = self.dimensions
        if len(fields) not in (size, size + 1):
            return False
        if not any(map(self.number, fields)):
            return True
        numbered = [[b"%d" % (n + first) for n in range(size)] for first in (0, 1)]
        tabular = self.separator != b" " or b"\t" in line
        named = _WORD_COLUMN.fullmatch(b"".join(fields[:-size]))
        return bool(tabular and named and size > 1 and fields[-size:] in numbered)

    def parse(self, line: bytes) -> tuple[bytes, list[float]]:
        """A row's word and numbers. The last fields are the numbers, so a word may hold spaces."""
        fields, size = self.fields(line), self.dimensions
        numbers = [self.number(field) for field in fields[-size:]]
        lead = fields[:-size]
        # With no word before the numbers, only a leading blank says that the word is empty.
        lacks_word = self.has_words and not lead and not line.startswith((b" ", b"\t"))
        if len(numbers) < size or None in numbers or lacks_word:
            raise self._too_few(fields)
        extra = self.trailing_numbers(lead[self.has_words :])
        if (lead and not self.has_words) or extra > 1 or (extra and self._is_measurement(lead[-1])):
            found = size + (extra if self.has_words else len(lead))
            raise BadRowError(
                f"expected {counted(size, 'number')} but found {found:,}. "
                "Two rows may have run together, or the dimension is wrong. Mend the line."
            )
        return self._word(line, lead), [float(number or 0) for number in numbers]

    def _is_measurement(self, field: bytes) -> bool:
        """Unlike the end of a phrase such as "route 66" or "web 2.0"."""
        return bool(_MEASUREMENT.fullmatch(self.number(field) or b""))

    def _word(self, line: bytes, lead: list[bytes]) -> bytes:
        if self.separator != b" ":
            return self.separator.join(lead).strip(b" \t")
        # Cut it from the line, which keeps the spacing inside it.
        line = line.strip(b" \t")
        end = 0
        for field in lead:
            end = line.index(field, end) + len(field)
        # Only spreadsheets quote, and they use tabs: elsewhere the marks are part of the word.
        inner = _QUOTED.fullmatch(line[:end]) if line.count(b"\t") >= self.dimensions else None
        return inner[1].replace(b'""', b'"') if inner else line[:end]

    def _too_few(self, fields: list[bytes]) -> BadRowError:
        values = fields[self.has_words :]
        wrong = [field for field in values[-self.dimensions :] if not self.number(field)]
        if wrong and len(values) >= self.dimensions:
            found = f"{quoted(wrong[-1].decode('utf-8', 'replace'))} is not a number"
        else:
            found = f"found {self.trailing_numbers(values):,}"
        return BadRowError(
            f"expected {counted(self.dimensions, 'number')}, but {found}. "
            "Mend or remove the line; if the file is truncated, get it again."
        )


_DIALECTS = [
    Dialect(s, p)
    for s, p in [(b" ", b"."), (b" ", b","), (b",", b"."), (b",", b","), (b";", b"."), (b";", b",")]
]


def detect(lines: Sequence[bytes], words_apart: bool) -> Dialect:
    """The dialect that finds the most numbers in these lines; 0 dimensions if there are none."""

    def counts(dialect: Dialect) -> list[int]:
        rows = [dialect.fields(line) for line in lines]
        return [min(dialect.trailing_numbers(row), len(row) - 1) for row in rows]

    dialect = max(_DIALECTS, key=lambda dialect: sum(counts(dialect)))
    # Only the last line can be cut short, so on a tie the first is believed.
    usual = Counter(filter(None, counts(dialect))).most_common(1)
    dialect = replace(dialect, dimensions=usual[0][0] if usual else 0)
    rows = [row for row in map(dialect.fields, lines) if dialect.trailing_numbers(row)]
    only_numbers = rows and all(dialect.trailing_numbers(row) == len(row) for row in rows)
    # Whole numbers in the first column are taken for words: graph embeddings have such.
    if only_numbers and (words_apart or not all(_INTEGER.fullmatch(r[0].strip()) for r in rows)):
        return replace(dialect, dimensions=dialect.dimensions + 1, has_words=False)
    return dialect

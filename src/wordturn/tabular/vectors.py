"""Tables of vectors: which column is the word, and which are its numbers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import mode

from wordturn.dialect import for_caller
from wordturn.errors import FileError
from wordturn.support.wording import counted, quoted
from wordturn.tabular import headers
from wordturn.tabular.bad_lines import BadLineError
from wordturn.tabular.cells import NUMBER, count_numbers, is_sequence, items
from wordturn.tabular.records import Dialect, split
from wordturn.tabular.schema import Schema

_QUOTED_PHRASE = re.compile(r'"[^ ]++ .*[^ ]" ')
_MEASUREMENT = re.compile(r"(?i)[-+]?\d*[.,]\d{3,}(e[-+]?\d+)?|[-+]?[\d.]+e[-+]\d+")
"""A number too precise to be the end of a phrase such as `route 66` or `web 2.0`."""


@dataclass(frozen=True)
class RowLayout:
    """Where a row's word and numbers are. The defaults are those of word2vec and GloVe."""

    dimensions: int
    values: Sequence[int]  # The columns of numbers, or the one column that lists them all.
    width: int
    word: int | None = 0
    separator: str = " "
    point: str = "."
    quotes: bool = False

    def parse(self, line: str) -> tuple[str, list[float], bool]:
        """A row's word and numbers, and whether the word ends in what could be one more number."""
        cells = self._cells(line)
        word = self.word or 0
        # Spare cells belong to the word, which may be a phrase or hold the separator.
        parts = cells[word : word + max(len(cells) - self.width, 0) + 1]
        extra = trailing_numbers(parts[1:])
        if parts[1:] and (self.word is None or extra > 1 or _MEASUREMENT.fullmatch(parts[-1])):
            raise self._expected(f"found {self.dimensions + (extra or len(parts) - 1):,}")
        if parts[1:]:  # A phrase keeps the blanks that it was written with.
            spaced = all(parts) and re.search("[ \t]++".join(map(re.escape, parts)), line)
            cells[word : word + len(parts)] = [spaced[0] if spaced else self.separator.join(parts)]
        numbers = self._numbers([cells[column] for column in self.values if column < len(cells)])
        if len(cells) <= word:
            raise BadLineError("the word is missing")
        return "" if self.word is None else cells[word], numbers, extra > 0

    def _cells(self, line: str) -> list[str]:
        cells = split(line, Dialect(self.separator, self.quotes))
        if len(cells) < self.width and self.separator == "\t":
            cells = split(line, Dialect(" ", self.quotes))
        if len(cells) < self.width and line.startswith((" ", "\t")):
            cells.insert(0, "")  # Only a leading blank says that the word is empty.
        while len(cells) > self.width and not cells[-1]:
            cells.pop()
        return cells

    def _numbers(self, fields: list[str]) -> list[float]:
        fields = items("".join(fields)) if len(self.values) < self.dimensions else fields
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


def find_layout(schema: Schema, has_word_list: bool, note: Callable[[str], None]) -> RowLayout:
    """Decide what each column is. `note` receives the guesses that the user should check."""
    text = schema.of_kind("text")
    chosen = schema.chosen()
    lines = [record.text for record in schema.sample]
    # Quotation marks are part of GloVe's words. Only R and pandas quote between spaces.
    is_quoted = all('"' in line for line in lines) or any(map(_QUOTED_PHRASE.match, lines))
    quotes = schema.separator != " " or any(schema.header) or is_quoted
    # Between spaces, several cells of text are one phrase, which a layout counts as one column.
    is_phrase = text and not quotes and not chosen and text[-1] - text[0] < len(text)
    phrase = len(text) - 1 if is_phrase else 0
    is_rated = len(schema.numbers) == 1 or headers.in_order(schema.header, plain=True)
    if chosen:
        word, values = (None, chosen) if has_word_list else (chosen[0], chosen[1:])
    elif text[1:] and "list" not in schema.kinds and is_rated:
        how = for_caller(command="`wordturn similarity VECTORS -d FILE`", python="wt.similarity")
        advice = f"Score vectors on it with {how}"
        raise FileError(f"{schema.name} is a word-similarity set, not vectors. {advice}.")
    else:
        word = text[0] if phrase else _word_column(schema, has_word_list, note)
        word_columns = [] if word is None else [word]
        values = _value_columns(schema, text if phrase else word_columns, note)
    if not values:
        raise FileError(f"{schema.name} has no numbers beside its words, so it holds no vectors.")
    dimensions = len(values)
    point = "."
    if dimensions == 1 and schema.kinds[values[0]] == "list":
        dimensions = mode(n for n in map(count_numbers, schema.columns[values[0]]) if n > 1)
    else:
        point = max(".,", key="".join(cell for n in values for cell in schema.columns[n]).count)
    width = max(*schema.filled, *values, word or 0) + 1 - phrase
    values = [n - phrase if n > (word or 0) else n for n in values]
    return RowLayout(dimensions, values, width, word, schema.separator, point, quotes)


def _word_column(schema: Schema, has_word_list: bool, note: Callable[[str], None]) -> int | None:
    """The column of words, or None for a bare matrix."""
    text = schema.of_kind("text")
    first = schema.columns[0]
    # Words differ from row to row, and labels such as a part of speech do not.
    varied = [n for n in text if len(set(schema.columns[n]) - {""}) == len(first)]
    if found := [own for own in (schema.named(headers.WORD), text, varied) if len(own) == 1]:
        return found[0][0]
    if text:
        example = [text[0], *(schema.of_kind("list")[:1] or schema.numbers)]
        raise schema.unclear(
            "several columns hold text", "Name the word, then the numbers", example
        )
    # Graph embeddings have whole numbers for words.
    are_values = schema.kinds[0] in ("decimal", "list") and all(map(count_numbers, first))
    if has_word_list or are_values or len(schema.kinds) == 1:
        return None
    if any(schema.header) and is_sequence(first):
        advice = f"If the words are in another file, name it like this: {schema.name}::words.txt"
        note(f"{schema.name} has no text, so its row numbers were taken for the words. {advice}")
    return 0


def _value_columns(schema: Schema, own: list[int], note: Callable[[str], None]) -> list[int]:
    """The columns of numbers beside the word's `own`."""
    lists = [n for n in schema.of_kind("list") if n not in own]
    if len(lists) > 1:
        raise schema.unclear("several columns hold vectors", "Name one", own + lists[:1])
    # In a headless table of whole numbers, a dimension could run 0, 1, 2 by chance.
    may_count_rows = "decimal" in schema.kinds or any(schema.header)
    found = schema.numbers if may_count_rows else schema.of_kind("whole")
    # A whole number before the word is an index, even if the rows were shuffled.
    first = own[0] if own and found and found[-1] > own[0] else 0
    columns = [n for n in found if n not in own and (n >= first or schema.kinds[n] != "whole")]
    left = [n for n in columns[:1] + columns[-1:] if not lists and _is_odd(schema, columns, n)]
    if message := schema.left_out(own + (lists or columns), left):
        note(message)
    # An empty column with a name such as `d2` is kept, so that its rows are reported.
    gaps = [n for n in schema.of_kind("empty") if schema.header[n][-1:].isdigit()]
    return lists or sorted({*columns, *gaps} - {*left})


def _is_odd(schema: Schema, columns: list[int], n: int) -> bool:
    """Whether a column differs from the inner ones as counts do: by its name's form or its type."""
    cells = schema.columns[n]
    others = columns[1:-1]
    if all(schema.header[other][-1:].isdigit() for other in others):
        return bool(others) and not schema.header[n][-1:].isdigit()
    # In a few rows, small whole numbers can be chance. Among sparse values, so can many.
    is_large = len(cells) > 2 and 2 * sum(len(cell.lstrip("-+")) > 1 for cell in cells) > len(cells)
    is_dense = not any(cell.isdigit() for other in others[:3] for cell in schema.columns[other])
    is_alone = [other for other in columns if schema.kinds[other] == "whole"] == [n]
    return is_alone and (is_large or (is_dense and len(cells) >= 10 and len(set(cells)) > 1))

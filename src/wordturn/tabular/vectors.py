"""Tables of vectors: which column is the word, which are its numbers, and reading one row."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from wordturn.errors import FileError
from wordturn.support.text import Line
from wordturn.support.wording import counted, quoted, some
from wordturn.tabular import names
from wordturn.tabular.bad_lines import BadLineError
from wordturn.tabular.cells import NUMBER, count_numbers, items, split
from wordturn.tabular.table import OPTION, Table

_MEASUREMENT = re.compile(r"(?i)[-+]?\d*[.,]\d{3,}(e[-+]?\d+)?|[-+]?[\d.]+e[-+]\d+")


@dataclass(frozen=True)
class Layout:
    """Where a row's word and numbers are. The defaults are those of word2vec and GloVe."""

    dimensions: int
    values: Sequence[int]
    """The columns of numbers, or the one column that lists them all."""
    width: int
    word: int | None = 0
    separator: str = " "
    point: str = "."
    quotes: bool = False

    def parse(self, line: str) -> tuple[str, list[float], bool]:
        """A row's word and numbers, and whether the word ends in what could be one more number."""
        cells, word = split(line, self.separator, self.quotes), self.word or 0
        if len(cells) < self.width and self.separator == "\t":
            cells = split(line, " ", self.quotes)
        if len(cells) < self.width and line.startswith((" ", "\t")):
            cells.insert(0, "")  # Only a leading blank says that the word is empty.
        while len(cells) > self.width and not cells[-1]:
            cells.pop()
        # Spare cells belong to the word, which may be a phrase or hold the separator.
        parts = cells[word : word + max(len(cells) - self.width, 0) + 1]
        extra = trailing_numbers(parts[1:])
        if parts[1:] and (self.word is None or extra > 1 or _MEASUREMENT.fullmatch(parts[-1])):
            raise self._expected(f"found {self.dimensions + (extra or len(parts) - 1):,}")
        if parts[1:]:
            spaced = re.search("[ \t]+".join(map(re.escape, parts)), line)
            cells[word : word + len(parts)] = [spaced[0] if spaced else self.separator.join(parts)]
        fields = [cells[column] for column in self.values if column < len(cells)]
        if len(self.values) < self.dimensions:
            fields = items("".join(fields))
        foreign = "," if self.point == "." else "."
        wrong = [field for field in fields if foreign in field or not NUMBER.fullmatch(field)]
        if wrong:
            raise self._expected(
                f"{quoted(wrong[-1])} is not a number" if wrong[-1] else "a cell is empty"
            )
        if len(fields) != self.dimensions or len(cells) <= word:
            raise self._expected(f"found {len(fields):,}")
        numbers = " ".join(fields).replace("−", "-").replace(self.point, ".").split()
        return "" if self.word is None else cells[word], list(map(float, numbers)), extra > 0

    def _expected(self, found: str) -> BadLineError:
        return BadLineError(f"expected {counted(self.dimensions, 'number')}, but {found}")


def trailing_numbers(cells: Sequence[str]) -> int:
    return next((n for n, cell in enumerate(cells[::-1]) if not NUMBER.fullmatch(cell)), len(cells))


def find_layout(
    table: Table, choice: str, words_apart: bool, note: Callable[[str], None]
) -> Layout:
    """Decide what each column is. `words_apart` says that the user named a word list."""
    text, separator = table.of_kind("text"), table.separator
    # Quotation marks are part of GloVe's words. Only R and pandas quote between spaces.
    quotes = separator != " " or any(table.header)
    # Between spaces, several cells of text are one phrase.
    phrase = text[-1] - text[0] if text and separator == " " and not quotes and not choice else 0
    if choice:
        chosen = table.chosen(choice)
        word, values = (None, chosen) if words_apart else (chosen[0], chosen[1:])
    else:
        word = _word_column(table, words_apart, is_phrase=bool(phrase))
        values = _value_columns(table, word, note)
    if not values:
        raise FileError(f"{table.name} has no numbers beside its words, so it holds no vectors.")
    sizes = Counter(map(count_numbers, table.columns[values[0]]))
    listed = table.kinds[values[0]] == "list" and len(values) == 1
    cells = "" if listed else "".join(cell for n in values for cell in table.columns[n])
    return Layout(
        max(sizes, key=lambda size: (size > 1, sizes[size])) if listed else len(values),
        [column - phrase * (column > text[0]) for column in values] if phrase else values,
        max(*table.of_kind("text", "whole", "decimal", "list"), *values, word or 0) + 1 - phrase,
        word,
        separator,
        "," if cells.count(",") > cells.count(".") else ".",
        quotes,
    )


def _word_column(table: Table, words_apart: bool, is_phrase: bool) -> int | None:
    text, numbers = table.of_kind("text"), table.of_kind("decimal", "whole")
    lone = len([n for n in numbers if not table.is_counter(n)]) == 1 and "list" not in table.kinds
    paired = {"1", "2"} <= {names.rank(table.header[n]) for n in text}
    if len(text) > 1 and (lone or paired):
        raise FileError(
            f"{table.name} has two words and a rating in each row: it is a word-similarity set, "
            "not vectors. Score vectors on it with `wordturn similarity VECTORS -d FILE`."
        )
    named = [n for n, name in enumerate(table.header) if names.WORD.fullmatch(name)]
    # Words differ from row to row, and labels such as a part of speech do not.
    varied = [n for n in text if len(set(table.columns[n]) - {""}) == len(table.columns[n])]
    firsts = [n for n in named if table.header[n].lower() == "word"]
    for found in (text[:1] * is_phrase, firsts, [n for n in named if n in text], text, varied):
        if len(found) == 1:
            return found[0]
    if text:
        numbers = [n for n in numbers if not table.is_counter(n)]
        values = f"{text[0] + 1},{numbers[0] + 1}-{numbers[-1] + 1}" if numbers else "1,2"
        raise table.unclear("several columns hold text", "Name the word, then the numbers", values)
    # Graph embeddings have whole numbers for words.
    numerals = table.kinds[0] in ("whole", "empty") or not all(map(count_numbers, table.columns[0]))
    return None if words_apart or not numerals or len(table.kinds) == 1 else [*named, 0][0]


def _value_columns(table: Table, word: int | None, note: Callable[[str], None]) -> list[int]:
    lists = [n for n in table.of_kind("list") if n != word]
    if len(lists) > 1:
        example = f"{(word or 0) + 1},{lists[0] + 1}"
        raise table.unclear("several columns hold vectors", "Name the word, then one", example)
    if lists:
        return lists
    columns = [n for n in table.of_kind("whole", "decimal") if n != word]
    # A whole number before the word, when the others follow it, is an index however it runs.
    columns = [
        n for n in columns if not (n < (word or 0) < columns[-1] and table.kinds[n] == "whole")
    ]
    if "decimal" in table.kinds or any(table.header):
        columns = [n for n in columns if not table.is_counter(n)]
    numbered = {n: re.fullmatch(r"(\D*)(\d{1,9})", table.header[n]) for n in columns}
    places = {n: int(match[2]) for n, match in numbered.items() if match}
    if len(places) > 1 and 2 * len(places) > len(columns):
        in_series = len({match[1] for match in numbered.values() if match}) == 1
        kept = sorted(places, key=places.__getitem__) if in_series else list(places)
    else:
        kept = [n for n in columns if n not in (columns[0], columns[-1]) or not _is_count(table, n)]
    if left := [table.header[n] or str(n + 1) for n in columns if n not in kept]:
        every = f"{'' if word is None else f'{word + 1},'}{columns[0] + 1}-{columns[-1] + 1}"
        note(
            f"{table.name}: column {some(left)} is unlike the other numbers, so it was left out "
            f"of the vectors. To keep it, write {table.name}::{OPTION}{every}"
        )
    return kept


def _is_count(table: Table, column: int) -> bool:
    """Whether a column has whole numbers, mostly large, where all the others have decimals."""
    others = [n for n in table.of_kind("decimal") if n != column]
    cells = table.columns[column]
    is_large = len(cells) > 2 and 2 * sum(len(cell.lstrip("-+")) > 1 for cell in cells) > len(cells)
    named = re.fullmatch(r"(?i)count|freq.*|n|rank|cluster|label|class", table.header[column])
    return table.kinds[column] == "whole" and len(others) > 1 and bool(is_large or named)


def plain_layout(lines: Sequence[Line], dimensions: int) -> Layout:
    """The layout under a word2vec header: a word, and then the numbers."""
    texts = [text for _, text in lines]
    options = [
        Layout(dimensions, range(1, dimensions + 1), dimensions + 1, 0, mark, point, mark != " ")
        for mark in "\t ,;"[not all(text.count("\t") >= dimensions for text in texts) :]
        for point in ".,"
    ]

    def fits(layout: Layout) -> bool:
        for text in texts[:3]:
            with suppress(BadLineError):
                return bool(layout.parse(text))
        return False

    return next(filter(fits, options), options[0])

"""Tables of vectors: which column is the word, and which are its numbers."""

import re
from collections import Counter
from collections.abc import Callable

from wordturn.errors import FileError
from wordturn.support.wording import some
from wordturn.tabular import names
from wordturn.tabular.cells import count_numbers, is_decimal, is_sequence
from wordturn.tabular.layout import Layout
from wordturn.tabular.table import Table


def find_layout(table: Table, has_word_list: bool, note: Callable[[str], None]) -> Layout:
    """Decide what each column is. `note` receives the guesses that the user should check."""
    text, chosen = table.of_kind("text"), table.chosen()
    # Quotation marks are part of GloVe's words. Only R and pandas quote between spaces.
    quotes = table.separator != " " or any(table.header)
    # Between spaces, several cells of text are one phrase, which a layout counts as one column.
    is_phrase = text and not quotes and not chosen and text[-1] - text[0] < len(text)
    phrase = len(text) - 1 if is_phrase else 0
    if chosen:
        word, values = (None, chosen) if has_word_list else (chosen[0], chosen[1:])
    else:
        _refuse_ratings(table)
        word = text[0] if phrase else _word_column(table, has_word_list, note)
        values = _value_columns(table, word, note)
    if not values:
        raise FileError(f"{table.name} has no numbers beside its words, so it holds no vectors.")
    if table.doubt:
        note(table.doubt)
    dimensions, point = len(values), "."
    if dimensions == 1 and table.kinds[values[0]] == "list":
        sizes = Counter(map(count_numbers, table.columns[values[0]]))
        dimensions = max(sizes, key=lambda size: (size > 1, sizes[size]))
    else:
        digits = "".join(cell for n in values for cell in table.columns[n])
        point = max(".,", key=digits.count)
    width = max(*table.filled, *values, word or 0) + 1 - phrase
    if phrase:
        values = [n - phrase if n > text[0] else n for n in values]
    return Layout(dimensions, values, width, word, table.separator, point, quotes)


def _refuse_ratings(table: Table) -> None:
    text = table.of_kind("text")
    has_one_number = len(table.numbers) == 1 and "list" not in table.kinds
    has_two_words = {"1", "2"} <= {names.place(table.header[n]) for n in text}
    if len(text) > 1 and (has_one_number or has_two_words):
        raise FileError(
            f"{table.name} has two words and a rating in each row: it is a word-similarity set, "
            "not vectors. Score vectors on it with `wordturn similarity VECTORS -d FILE`."
        )


def _word_column(table: Table, has_word_list: bool, note: Callable[[str], None]) -> int | None:
    """The column of words, or None for a bare matrix."""
    text, named = table.of_kind("text"), table.named(names.WORD)
    # Words differ from row to row, and labels such as a part of speech do not.
    varied = [n for n in text if len(set(table.columns[n]) - {""}) == len(table.columns[n])]
    called_word = [n for n in named if table.header[n].lower() == "word"]
    for found in (called_word, [n for n in named if n in text], text, varied):
        if len(found) == 1:
            return found[0]
    if text:
        numbers = table.numbers or table.of_kind("list") or [1]
        example = f"{text[0] + 1},{numbers[0] + 1}-{numbers[-1] + 1}"
        raise table.unclear("several columns hold text", "Name the word, then the numbers", example)
    # Graph embeddings have whole numbers for words.
    first = table.columns[0]
    are_values = table.kinds[0] in ("decimal", "list") and all(map(count_numbers, first))
    if has_word_list or are_values or len(table.kinds) == 1:
        return None
    if not named and any(table.header) and is_sequence(first):
        note(
            f"{table.name} has no column of text, so its row numbers were taken for the words. "
            f"If the words are in another file, name it like this: {table.name}::words.txt"
        )
    return named[0] if named else 0


def _value_columns(table: Table, word: int | None, note: Callable[[str], None]) -> list[int]:
    lists = [n for n in table.of_kind("list") if n != word]
    if len(lists) > 1:
        example = f"{(word or 0) + 1},{lists[0] + 1}"
        raise table.unclear("several columns hold vectors", "Name the word, then one", example)
    if lists:
        return lists
    # In a headless table of whole numbers, a dimension could run 0, 1, 2 by chance.
    may_count_rows = "decimal" in table.kinds or any(table.header)
    columns = [
        n for n in (table.numbers if may_count_rows else table.of_kind("whole")) if n != word
    ]
    if word and columns and columns[-1] > word:
        # A whole number before the word is an index, even if the rows were shuffled.
        columns = [n for n in columns if n > word or table.kinds[n] != "whole"]
    kept = _numbered(table, columns, word) or [
        n for n in columns if not _is_statistic(table, columns, n)
    ]
    if left := [table.header[n] or str(n + 1) for n in sorted({*columns} - {*kept})]:
        every = f"{'' if word is None else f'{word + 1},'}{columns[0] + 1}-{columns[-1] + 1}"
        note(
            f"{table.name}: column {some(left)} is unlike the other numbers, so it was left out "
            f"of the vectors. To keep it, write {table.name}::columns={every}"
        )
    return kept


def _numbered(table: Table, columns: list[int], word: int | None) -> list[int]:
    """The columns with names such as `d1` and `d2`, in that order, if most have such names."""
    matches = (re.fullmatch(r"(\D*)(\d{1,9})", name) for name in table.header)
    places = {n: (match[1], int(match[2])) for n, match in enumerate(matches) if match}
    found = [n for n in columns if n in places]
    prefixes = {places[n][0] for n in found}
    if len(found) < 2 or 2 * len(found) <= len(columns):
        return []
    if len(prefixes) > 1:
        return found
    # A column of the series that has no numbers is kept too, so that its rows are reported.
    series = [n for n, (prefix, _) in places.items() if prefix in prefixes and n != word]
    return sorted((n for n in series if n >= found[0] or n > (word or 0)), key=places.__getitem__)


def _is_statistic(table: Table, columns: list[int], n: int) -> bool:
    """Whether the first or the last column of numbers is a count or a label, not a dimension."""
    if n not in (columns[0], columns[-1]) or len(columns) < 3:
        return False
    if names.STATISTIC.fullmatch(table.header[n]):
        return True
    cells, others = table.columns[n], [other for other in columns if other != n]
    if table.kinds[n] != "whole" or any(table.kinds[other] == "whole" for other in others):
        return False
    # In a few rows, small whole numbers can be chance. Among sparse values, so can many.
    is_large = len(cells) > 2 and 2 * sum(len(cell.lstrip("-+")) > 1 for cell in cells) > len(cells)
    is_dense = all(is_decimal(cell) for other in others[:3] for cell in table.columns[other])
    return (
        is_large
        or (len(cells) > 2 and is_sequence(cells))
        or (is_dense and len(cells) >= 10 and len(set(cells)) > 1)
    )

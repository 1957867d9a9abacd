"""Telling a header row from a first row of words, and following the columns that it names."""

import re
from collections.abc import Sequence

from wordturn.errors import warn
from wordturn.support.fields import SEPARATORS, Record, read_records, split, without_remarks
from wordturn.support.text import Line
from wordturn.support.wording import quoted

QUESTION_NAMES = (
    "a b c d",
    "1 2 3 4",
    "a a* b b*",
    "a a' b b'",
    "0 1 2 3",
    "a b c answer",
    "a b c expected",
    "1 2 3 target",
)
DICTIONARY_NAMES = ("source target", "src tgt", "src trg", "word translation", "from to", "1 2")

_CATEGORIES = ("category", "section", "relation", "type", "group")
_NUMBERED = re.compile(r"(?:word|w|term|col|column|field|lang|v|x)[ _.]?([0-9a-d])|(\w+?)[ _]?word")
_LANGUAGE = re.compile(r"en|it|de|es|fr|english|italian|german|spanish|french")


def read_columns(name: str, lines: Sequence[Line], namings: Sequence[str]) -> list[Record]:
    """Each row's fields in their proper order, and its category if a column gives one.

    `namings` are the ways to name the columns. Other columns under such a header are passed over.
    """
    lines, width = without_remarks(lines), len(namings[0].split())
    for separator in SEPARATORS if len(lines) > 1 else "":
        cells, *later = (split(line.text, separator) for line in lines[:4])
        places = _places(cells, namings)
        if not places or _is_like_the_rest(cells, later):
            continue
        if len(cells) == width and not any(_NUMBERED.fullmatch(cell.lower()) for cell in cells):
            # These could be real words.
            warn(
                f"{name}, line {lines[0].number}: {quoted(' '.join(cells))} was taken for a header."
            )
        if places == list(range(len(cells))) and len(cells) == width:
            lines = lines[1:]
            break
        rows = (
            (line.number, split(line.text, separator) + [""] * len(cells)) for line in lines[1:]
        )
        picked = ((number, [row[place] for place in places]) for number, row in rows)
        return [Record(number, row[:width], *row[width:]) for number, row in picked]
    return read_records(name, lines, lambda count: count == width)


def _places(cells: Sequence[str], namings: Sequence[str]) -> list[int]:
    names = [_bare(cell) for cell in cells]
    if len(names) == len(set(names)) == len(namings[0].split()) and all(
        map(_LANGUAGE.fullmatch, names)
    ):
        return list(range(len(names)))
    for naming in map(str.split, namings):
        if all(names.count(name) == 1 for name in naming):
            category = [names.index(name) for name in _CATEGORIES if name in names]
            return [*map(names.index, naming), *category[:1]]
    return []


def _bare(cell: str) -> str:
    """`Word_A` and `source word` as `a` and `source`."""
    match = _NUMBERED.fullmatch(cell.lower())
    return match[1] or match[2] if match else cell.lower()


def _is_like_the_rest(cells: Sequence[str], later: Sequence[Sequence[str]]) -> bool:
    """As in a toy file whose words are w1, w2, w3, or a, b, c."""
    words = [word for row in later for word in row]
    alike = [
        word
        for word in words
        if word in cells or len(_bare(word)) == 1 or re.fullmatch(r"\w?\d+", word)
    ]
    return 2 * len(alike) > len(words)

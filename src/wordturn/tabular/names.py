"""What people call their columns."""

import locale
import re
from collections.abc import Sequence

WORD = re.compile(r"(?i)(word|token|term|label|key|name|text|vocab|vocabulary|lemma)s?")
CATEGORY = re.compile(r"(?i)category|section|relation|type|group")
ASIDE = re.compile(r"(?i)|id|index|unnamed: 0|(note|comment|remark)s?")

_FIRST = re.compile(r"source|src|input|subject|from|word|singular|masculine|country")
_LAST = re.compile(
    r"target|tgt|trg|output|object|to|translation|answer|expected|gold|plural|feminine|capital"
)
_NUMBERED = re.compile(r"(?:word|w|term|col|column|field|lang|v|x)?[ _.]?(\d|[a-d][*']?)")


def rank(name: str) -> str:
    """A key that sorts columns of words into their order; empty if the name gives no place."""
    name = re.sub(r"(?<=.)[ _]?word$", "", name.lower())
    if numbered := _NUMBERED.fullmatch(name):
        return numbered[1]
    return "!" if _FIRST.fullmatch(name) else "~" if _LAST.fullmatch(name) else ""


def is_known(name: str) -> bool:
    known = (pattern.fullmatch(name) for pattern in (WORD, CATEGORY, ASIDE))
    return bool(rank(name) or rank(name.rstrip("12_ ")) or any(known))


def are_headings(row: Sequence[str], separator: str) -> bool:
    """Whether a row of text names columns. Rows split at spaces are held to a higher standard."""
    names = [cell.lower() for cell in row if cell]
    known = sum(is_known(name) and not name.isdigit() for name in names)
    placed = sum(bool(rank(name)) and not name.isdigit() for name in names)
    languages = [name in locale.locale_alias for name in names]
    if len(set(names)) < max(len(names), 2):
        return False
    if all(map(is_known, names)) or all(languages):
        return True
    return separator != " " and (2 * known > len(names) or (placed > 1 and len(names) != 4))

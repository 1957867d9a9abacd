"""What people call their columns. Where every cell is a word, only its name gives a header away."""

import locale
import re
from collections.abc import Sequence

WORD = re.compile(r"(?i)(word|token|term|label|key|name|text|vocab|vocabulary|lemma)s?")
CATEGORY = re.compile(r"(?i)category|section|relation|type|group")
ASIDE = re.compile(r"(?i)|id|index|no\.|unnamed: 0|(note|comment|remark)s?")
RATING = re.compile(r"(?i)(sim|similarity|simlex|score|rating|human|mean|average)(\W.*|_.*|\d*)")
STATISTIC = re.compile(r"(?i)count|freq.*|rank|norm|cluster|label|class")

_FIRST = re.compile(r"source|src|input|subject|from|word|singular|masculine|country")
_LAST = re.compile(
    r"target|tgt|trg|output|object|to|translation|answer|expected|gold|plural|feminine|capital"
)
_NUMBERED = re.compile(r"(?:word|w|term|col|column|field|lang|v|x)?[ _.]?(\d|[a-d][*']?)")
_JARGON = re.compile(
    r"[xy]|first|second|third|fourth|question|query|solution|correct|value|definition|currency"
    r"|synonym|antonym|opposite|base|stem|form|derived|present|past|comparative|superlative"
    r"|[a-z_]+[1-4]"
)


def place(name: str) -> str:
    """A key that sorts columns of words into their order; empty if the name gives no order."""
    name = re.sub(r"(?<=.)[ _]?word$", "", name.lower())
    if numbered := _NUMBERED.fullmatch(re.sub(r"[ _]?(star|prime)$", "*", name)):
        return numbered[1]
    # These two sort before and after every digit and letter.
    return "!" if _FIRST.fullmatch(name) else "~" if _LAST.fullmatch(name) else ""


def is_known(name: str) -> bool:
    """Whether a name says what its column is for."""
    roles = (WORD, CATEGORY, ASIDE, RATING, STATISTIC)
    return bool(place(name)) or any(role.fullmatch(name) for role in roles)


def could_be_name(cell: str) -> bool:
    """Whether a cell has a known name as a part, as `en_word` has, or is a word about words."""
    parts = filter(None, [cell, *re.findall("[a-z]{3,}", cell.lower())])
    return any(map(is_known, parts)) or bool(_JARGON.fullmatch(cell.lower()))


def could_be_header(row: Sequence[str], separator: str) -> bool:
    """Whether a row of text could name columns. Between spaces, every cell must be like a name."""
    cells = [cell.lower() for cell in row if cell]
    if len(cells) < 2 or len(set(cells)) < len(cells):
        return False
    if all(map(str.isdigit, cells)):
        return cells == sorted(cells) and cells[0] in ("0", "1") and separator != " "
    named = sum(map(could_be_name, cells))
    if named == len(cells) or all(cell in locale.locale_alias for cell in cells):
        return True
    named -= sum(len(cell) == 1 and cell.isdigit() for cell in cells)
    # Two names among four cells could be half of a question: singular, plural, cat, cats.
    return separator != " " and (2 * named > len(cells) or (named > 1 and len(cells) != 4))


def is_surely_header(row: Sequence[str], separator: str) -> bool:
    """Whether a row that could be a header is too unlike a question or a pair to be one."""
    cells = [cell.lower() for cell in row]
    if len(cells) > 2 or not "".join(cells).isalpha():
        return True
    # Between spaces, `input output` is as good a pair as it is a header.
    return separator != " " and (all(map(is_known, cells)) or bool({"en", "english"} & {*cells}))

"""The role names that a header may give its columns. Each is matched as a whole cell."""

import re
from collections.abc import Sequence

WORD = re.compile(r"(?i)word|token|term|vocab")
CATEGORY = re.compile(r"(?i)category|section|relation|type|group")
ASIDE = re.compile(r"(?i)|id|index|unnamed: 0|(note|comment|remark)s?")
RATING = re.compile(r"(?i)score|rating|sim|similarity|simlex999|human \(mean\)")

_PLAIN_ORDERS = ("source target", "src tgt", "word1 word2 word3 word4", "worda wordb wordc wordd")
_ORDERS = (*_PLAIN_ORDERS, "input output", "subject object", "a b c d", "a a* b b*")
"""The last four could as well be a pair or a question."""


def in_order(header: Sequence[str], plain: bool = False, least: int = 2) -> list[int]:
    """The columns whose names give their order, in that order, if there are enough of them."""
    keys = [re.sub(r"^# ?|(?<=word)[ _.]", "", x.lower()).replace("_star", "*") for x in header]
    orders = map(str.split, _PLAIN_ORDERS if plain else _ORDERS)
    found = max(([keys.index(name) for name in own if name in keys] for own in orders), key=len)
    return found if len(found) >= least else []


def has_role(row: Sequence[str], *roles: re.Pattern[str]) -> bool:
    """Whether any cell names a column of words, or has one of the further `roles`."""
    named = (role.fullmatch(cell) for cell in row if cell for role in (WORD, *roles))
    return any(named) or bool(in_order(row, plain=True, least=1))

"""The ways in which two spellings can count as one word."""

import re
import string
import unicodedata
from collections.abc import Callable
from typing import Literal

Case = Literal["fold", "exact", "upper", "ascii-upper"]

_TURKISH_LOWER = str.maketrans("Iİ", "ıi")
_PLAIN_I = str.maketrans("ı", "i")
_ASCII_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)


def nfc(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def as_text(word: str) -> str:
    """A phrase as running text has it: word2vec's `New_York` becomes `New York`."""
    return re.sub(r"(?<=[^_\s])_(?=[^_\s])", " ", word)


def spelling(word: str) -> str:
    """What stays when only the form changes: composed accents, or `_` for a space."""
    return nfc(word).replace(" ", "_")


def _fold(word: str) -> str:
    """Unlike `str.casefold`, this changes no letter into another: `aß` is not `ass`."""
    if word.isascii():
        return word.lower().replace(" ", "_")
    return spelling(nfc(word).lower()).replace("ς", "σ")


def _turkish_fold(word: str) -> str:
    return _fold(nfc(word).translate(_TURKISH_LOWER))


def family(word: str) -> str:
    """A key that any two words share if `kinship` relates them. Some others share it too."""
    if word.isascii():
        return word.lower().replace(" ", "_")
    return spelling(nfc(word).casefold().translate(_PLAIN_I).replace("i\u0307", "i"))


def kinship(word: str, key: str) -> int | None:
    """How far a key is from a word, or None if it is another word.

    The same spelling is nearest, then another case, then another case by the Turkish rule for I,
    and last a key that the word spells in capitals, as `STRASSE` does `straße`.
    """
    for step, rule in enumerate((spelling, _fold, _turkish_fold)):
        if rule(word) == rule(key):
            return step
    return 3 if spelling(word) == spelling(key.upper()) else None


def _ascii_upper(word: str) -> str:
    return word.upper() if word.isascii() else word.translate(_ASCII_UPPER)


KEYS: dict[Case, Callable[[str], str]] = {
    "fold": _fold,
    "exact": nfc,
    "upper": str.upper,
    "ascii-upper": _ascii_upper,
}
"""Two words are variants of each other if they have the same key. Under `fold`, a lookup also
finds the further cases that `kinship` allows, which no key could join without joining words."""

"""The ways in which two spellings can count as one word."""

import re
import string
import unicodedata
from collections.abc import Callable
from typing import Literal

Case = Literal["fold", "exact", "upper", "ascii-upper"]

_ASCII_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)


def nfc(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def as_text(word: str) -> str:
    """A phrase as running text has it: word2vec's `New_York` becomes `New York`."""
    return re.sub(r"(?<=[^_\s])_(?=[^_\s])", " ", word)


def _fold(word: str) -> str:
    return (word.lower() if word.isascii() else nfc(nfc(word).casefold())).replace(" ", "_")


def _ascii_upper(word: str) -> str:
    return word.upper() if word.isascii() else word.translate(_ASCII_UPPER)


KEYS: dict[Case, Callable[[str], str]] = {
    "fold": _fold,
    "exact": nfc,
    "upper": str.upper,
    "ascii-upper": _ascii_upper,
}
"""Two words are variants of each other if they have the same key."""

"""The ways in which two spellings can count as one word."""

import string
import unicodedata
from collections.abc import Callable
from typing import Literal

Case = Literal["fold", "exact", "upper", "ascii-upper"]

_ASCII_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)


def nfc(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def _fold(word: str) -> str:
    return word.lower() if word.isascii() else nfc(nfc(word).casefold())


def _ascii_upper(word: str) -> str:
    return word.upper() if word.isascii() else word.translate(_ASCII_UPPER)


KEYS: dict[Case, Callable[[str], str]] = {
    "fold": _fold,
    "exact": nfc,
    "upper": str.upper,
    "ascii-upper": _ascii_upper,
}
"""Two words are variants of each other if they have the same key."""

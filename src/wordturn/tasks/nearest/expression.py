"""Reading `king - man + woman`, when words such as `e-mail` and `c++` hold signs themselves."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from wordturn.errors import ArgumentError, warn
from wordturn.support.wording import quoted

_SPACED_SIGN = re.compile(r"\s+([-+−])\s*(?=\S)")
_INNER_SIGN = re.compile(r"(?<=\S)[-+−](?=\s*\w)")
_LEADING_SIGN = re.compile(r"[-+−]\s*(?=\w)")
_SIGNS = {"+": 1, "-": -1, "−": -1}


class Term(NamedTuple):
    sign: int
    word: str


def parse(text: str, known: Callable[[str], bool], composing: bool = False) -> list[Term]:
    """The signed words of an expression.

    Text that is a known word is never split. Otherwise a sign after a space always starts a new
    term, and any other sign does so only where the vocabulary has no longer word. A part whose only
    signs are hyphens is one word, unless the rest of the text suggests that they are minus signs.

    >>> known = {"e-mail", "e", "mail", "letter"}.__contains__
    >>> spell(parse("e-mail-mail+letter", known))
    'e-mail − mail + letter'
    """
    if known(text):
        return [Term(1, text)]
    if not text.strip():
        raise ArgumentError('The expression is empty. Give a word, or "king - man + woman".')
    first, *rest = [text.strip()] if known(text.strip()) else _SPACED_SIGN.split(text.strip())
    signs, parts = ["+", *rest[::2]], [first, *rest[1::2]]
    # In `king-man + woman` a hyphen must be the minus sign. When composing, it may be a new word's.
    hyphens_subtract = set(signs[1:]) == {"+"} and not composing
    if not known(first) and (leading := _LEADING_SIGN.match(first)):
        signs[0], parts[0] = first[0], first[leading.end() :]
    return [
        term
        for sign, part in zip(signs, parts, strict=True)
        for term in _read_part(Term(_SIGNS[sign], part), known, hyphens_subtract)
    ]


def spell(terms: Iterable[Term]) -> str:
    """The expression as it was understood, with a true minus sign."""
    spelled = " ".join(f"{'+' if sign > 0 else '−'} {word}" for sign, word in terms)
    return spelled.removeprefix("+ ")


def _read_part(whole: Term, known: Callable[[str], bool], hyphens_subtract: bool) -> list[Term]:
    terms = _split_at_inner_signs(whole, known)
    if len(terms) == 1 or set(_INNER_SIGN.findall(whole.word)) != {"-"}:
        return terms
    if not hyphens_subtract or not all(known(term.word) for term in terms):
        return [whole]
    warn(
        f"{quoted(whole.word)} has no vector, so it is read as {spell(terms)}. "
        "Put spaces around a minus sign to say so."
    )
    return terms


def _split_at_inner_signs(whole: Term, known: Callable[[str], bool]) -> list[Term]:
    """Take the longest known word, again and again. An unknown one ends at the next sign."""
    terms = []
    sign, rest = whole
    while True:
        ends = [*(found.start() for found in _INNER_SIGN.finditer(rest)), len(rest)]
        end = next((end for end in reversed(ends) if known(rest[:end])), ends[0])
        terms.append(Term(sign, rest[:end]))
        if end == len(rest):
            return terms
        sign, rest = _SIGNS[rest[end]], rest[end + 1 :].lstrip()

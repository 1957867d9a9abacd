"""Reading `king - man + woman`, when words such as `e-mail` and `c++` hold signs themselves."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from wordturn.errors import ArgumentError, warn
from wordturn.support.wording import quoted

_HYPHENS = "-–"
"""Word processors turn a hyphen into an en dash."""
_SIGNS = dict.fromkeys("+＋", 1) | dict.fromkeys(f"{_HYPHENS}−－", -1)
_SIGN = f"[{re.escape(''.join(_SIGNS))}]"
_SPACED_SIGN = re.compile(rf"\s+({_SIGN})\s*(?=\S)")
_INNER_SIGN = re.compile(rf"(?<=\S){_SIGN}(?=\s*\w)")
_LEADING_SIGN = re.compile(rf"{_SIGN}\s*(?=\w)")
_EQUALS_WHAT = re.compile(rf"(?<=\S)(?<!{_SIGN})\s*[=＝≈]\s*[?？]?$")
_MOST_SIGNS = 12
"""A word with more signs in it needs spaces around it. This keeps the search for words linear."""


class Term(NamedTuple):
    sign: int
    word: str


def parse(text: str, known: Callable[[str], bool], composing: bool = False) -> list[Term]:
    """The signed words of an expression.

    Text that is a known word is never split. Otherwise a sign after a space always starts a new
    term, and any other sign does so only where the vocabulary has no longer word. A part whose only
    signs are hyphens is one word, unless the rest of the text suggests that they are minus signs.
    A final "= ?" is dropped.

    >>> known = {"e-mail", "e", "mail", "letter"}.__contains__
    >>> spell(parse("e-mail-mail+letter", known))
    'e-mail − mail + letter'
    """
    asked = _EQUALS_WHAT.sub("", text.strip())
    for whole in filter(known, (text, text.strip(), asked)):
        return [Term(1, whole)]
    if not asked:
        raise ArgumentError('The expression is empty. Give a word, or "king - man + woman".')
    first, *rest = _SPACED_SIGN.split(asked)
    signs = ["+", *rest[::2]]
    parts = [first, *rest[1::2]]
    # In `king-man + woman` a hyphen must be the minus sign. When composing, it may be a new word's.
    hyphens_subtract = {_SIGNS[sign] for sign in signs[1:]} == {1} and not composing
    if not known(first) and (leading := _LEADING_SIGN.match(first)):
        signs[0] = first[0]
        parts[0] = first[leading.end() :]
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
    terms = [whole] if known(whole.word) else _split_at_inner_signs(whole, known)
    if len(terms) == 1 or not set(_INNER_SIGN.findall(whole.word)) <= set(_HYPHENS):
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
    sign, text = whole
    ends = [*(found.start() for found in _INNER_SIGN.finditer(text)), len(text)]
    terms: list[Term] = []
    start = passed = 0
    while passed < len(ends):
        words = [text[start:end].strip() for end in ends[passed : passed + _MOST_SIGNS + 1]]
        longest = next((n for n in reversed(range(len(words))) if known(words[n])), 0)
        terms.append(Term(_SIGNS[text[start - 1]] if start else sign, words[longest]))
        start = ends[passed + longest] + 1
        passed = passed + longest + 1
    return terms

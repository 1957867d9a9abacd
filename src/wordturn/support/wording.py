"""Helpers for messages."""

import importlib
import re
import unicodedata
from collections.abc import Collection, Sequence
from types import ModuleType

from wordturn.errors import WordturnError

_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def visible(text: str) -> str:
    """Spell out the characters that would steer a terminal or break a line."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1]
        if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in _DIRECTION_OVERRIDES
        else char
        for char in text
    )


def quoted(word: str) -> str:
    return repr(word if len(word) <= 40 else word[:40] + "…")


def shortened(word: str, most: int = 36) -> str:
    """A label for a picture. It is cut in the middle, since forms of one word differ at an end."""
    word, kept = visible(word), most // 3
    return word if len(word) <= most else f"{word[: most - kept - 1]}…{word[-kept:]}"


def some(words: Sequence[str], most: int = 5) -> str:
    """The first few words, quoted."""
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(map(quoted, words[:most])) + more


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def subject(names: Sequence[str], singular: str, plural: str) -> str:
    """Names, and the form of a verb that agrees with them."""
    return f"{listed(names)} {singular if len(names) == 1 else plural}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(word: str, known: Collection[str]) -> str:
    """A sentence that offers tagged forms and close spellings, or nothing if there are none."""
    from rapidfuzz import distance, process

    matches = process.extract(
        word.lower(),
        known,
        scorer=distance.OSA.distance,
        processor=str.lower,
        score_cutoff=1 if len(word) < 5 else 2,
        limit=5,
    )
    # Two edits turn `Athens` into `then`. Someone who slips twice seldom does so at the start.
    close = [one for one, edits, _ in matches if edits < 2 or one[:1].lower() == word[:1].lower()]
    # Some vocabularies add a language or a part of speech: /c/en/man, en:man, man_NOUN, man|NOUN.
    spelled = "[ _]".join(map(re.escape, re.split("[ _]", word)))
    tagged = re.compile(rf"((/c)?/[a-z]+/|[a-z]{{2,3}}:)?(?i:{spelled})([_|/][A-Z$]+)?")
    offers = dict.fromkeys([*filter(tagged.fullmatch, known), *close])
    return f" Did you mean {some(list(offers)[:5])}?" if offers else ""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise WordturnError(
            f"{purpose} needs the '{extra}' extra. "
            f'In the wordturn folder, run: pip install ".[{extra}]"'
        ) from error


def distinct_names(names: Sequence[str]) -> list[str]:
    """Number the repeats: `a`, `a (2)`."""
    taken: list[str] = []
    for name in names:
        numbered = (f"{name} ({number})" for number in range(2, len(names) + 2))
        taken.append(next(option for option in (name, *numbered) if option not in taken))
    return taken

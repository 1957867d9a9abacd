"""Changes of spelling: the rule that a pair of words follows, and what it makes of other words.

Every word here is in lower case, with `_` for a space.
"""

import re
import unicodedata
from collections.abc import Container, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

Pair = tuple[str, str]

LONGEST = 100
"""Aligning two words takes the square of their length, so longer texts have no rules."""
_LAST_LETTER = -1
VOWELS = "aeiouyıäöüáéíóúàèìòùâêîôûãõåæøőűаеёиоуыэюяαεηιουω"  # noqa: RUF001
_BACK_VOWELS = "aouıáóúàòùâôûãõåаоуыαοω"  # noqa: RUF001


class Rule(NamedTuple):
    """A change of spelling: the letters around one or two stems, before and after.

    `Haus` to `Häuser` has the stems `h` and `us`. Its `old` letters are ("", "a", ""), and its
    `new` ones ("", "ä", "er").
    """

    old: tuple[str, ...]
    new: tuple[str, ...]
    order: tuple[int, ...] = (0,)
    """Which stems stand between the new letters. They may be swapped or repeated."""

    @property
    def is_an_ending(self) -> bool:
        """Whether it only adds an ending, or puts one in the place of another."""
        return self.order == (0,) and not (self.old[0] or self.new[0]) and bool(self.new[1])

    def apply(self, word: str, stems: Pair = ("", ""), known: Container[str] = ()) -> str | None:
        """The word that the rule makes, or None if it does not fit.

        Two stems are parted where that makes a `known` word. Failing that, a change of letters is
        made as late as it can be. An insertion is made beside one of the example's own `stems`, as
        in `chairwoman` from `fisherwoman`, or else between two known words.
        """
        beginning, ending = self.old[0], self.old[-1]
        if not (word.startswith(beginning) and word.endswith(ending)):
            return None
        inner = word[len(beginning) : max(len(word) - len(ending), 0)]
        if len(self.old) == 2:
            return self._joined(inner) if inner else None
        middle, choices = self.old[1], []
        for cut in range(1, len(inner) - len(middle)):
            if inner.startswith(middle, cut):
                first, second = inner[:cut], inner[cut + len(middle) :]
                made = self._joined(first, second)
                is_compound = (
                    min(cut, len(second)) > 1 and first in known and second + ending in known
                )
                shares_a_stem = first == stems[0] or second == stems[1]
                if middle:
                    choices.append((made in known, False, cut, made))
                elif made in known or shares_a_stem or is_compound:
                    choices.append((made in known, shares_a_stem, -cut, made))
        return max(choices)[-1] if choices else None

    def _joined(self, *stems: str) -> str:
        pieces = [*stems, stems[-1][-1]]
        after = (
            pieces[stem] + letters for stem, letters in zip(self.order, self.new[1:], strict=True)
        )
        return self.new[0] + "".join(after)


class Precedent(NamedTuple):
    """A source, and how it changes. Precedents sort by their endings."""

    backwards: str
    source: str
    rules: tuple[Rule, ...]
    stems: Pair = ("", "")
    """Its first stem and its last."""


@lru_cache(maxsize=2**17)
def precedent_of(source: str, target: str) -> Precedent:
    """A pair's rules. It has none if the target keeps less than half of the source."""
    stems = _stems(source, target) if max(len(source), len(target)) <= LONGEST else []
    if 2 * sum(size for _, _, size in stems) < len(source):
        return Precedent(source[::-1], source, ())
    own = [source[start : start + size] for start, _, size in stems]
    return Precedent(source[::-1], source, _rules(source, target, stems), (own[0], own[-1]))


def _rules(source: str, target: str, stems: Sequence[tuple[int, int, int]]) -> tuple[Rule, ...]:
    order = sorted(range(len(stems)), key=lambda stem: stems[stem][1])
    old = _around(source, [(start, size) for start, _, size in stems])
    new = _around(target, [stems[stem][1:] for stem in order])
    rule = Rule(old, new, tuple(order))
    if len(stems) > 1:
        return (rule,)
    start, _, size = stems[0]
    stem = source[start : start + size]
    if stem in new[1]:
        between, _, ending = new[1].partition(stem)
        return (Rule(old, (new[0], between, ending), (0, 0)),)
    # The p of `stopped` repeats a letter, but the l of `really` does not, so both are tried.
    if new[1].startswith(stem[-1]):
        return rule, Rule(old, (new[0], "", new[1][1:]), (0, _LAST_LETTER))
    return (rule,)


def _stems(source: str, target: str) -> list[tuple[int, int, int]]:
    """One or two shared stretches, as (start in the source, start in the target, length)."""
    longest = SequenceMatcher(None, source, target, autojunk=False).find_longest_match
    start, new_start, size = first = longest()
    end, new_end = start + size, new_start + size
    before = longest(0, start, 0, new_start)
    after = longest(end, len(source), new_end, len(target))
    moved = longest(0, start, new_end, len(target))
    # A single shared letter is an accident, unless both words begin or end with it.
    are_stems = {
        before: before.size > 1 or before == (0, 0, 1),
        after: after.size > 1 or after == (len(source) - 1, len(target) - 1, 1),
        moved: moved.size == start > 1,
    }
    others = [match for match, is_stem in are_stems.items() if is_stem]
    return sorted([first, max(others, key=lambda match: match.size)]) if others else [first]


def _around(word: str, stems: Sequence[tuple[int, int]]) -> tuple[str, ...]:
    """The letters before, between and after stems, which are given as (start, length)."""
    starts = [0, *(start + size for start, size in stems)]
    stops = [*(start for start, _ in stems), len(word)]
    return tuple(word[start:stop] for start, stop in zip(starts, stops, strict=True))


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


class Sound(NamedTuple):
    """How a word ends. In many languages that decides which form of an ending it takes."""

    vowel: str
    """Its last vowel, if it has one."""
    is_back: bool
    is_open: bool
    """Whether the word ends with that vowel."""


@lru_cache(maxsize=2**17)
def last_sound(word: str) -> Sound:
    vowel = next((letter for letter in reversed(word) if letter in VOWELS), "")
    return Sound(vowel, vowel in _BACK_VOWELS, word[-1:] == vowel)

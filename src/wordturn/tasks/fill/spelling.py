"""Changes of spelling: the rules that pairs of words follow, and the words that those rules make.

A rule comes from an example, or from related words of the vocabulary that change as the examples do
(Soricut and Och 2015). The vocabulary supplies what a few examples lack, such as `y` to `ied`.
Every word here is in lower case, with `_` for a space.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from math import log1p
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from wordturn.casing import KEYS
from wordturn.methods.consensus.survey import Survey, unit_or_zero
from wordturn.support.arrays import Floats

Pair = tuple[str, str]

_LONGEST = 100
"""Aligning two words takes the square of their length, so longer texts have no rules."""
_LAST_LETTER = -1
_NEAREST = 8
"""So many pairs vote on each side of a word, in the order of their endings."""
_SEARCHED_WORDS = 100_000
_SEARCHED_CHANGES = 6
_PAIRS_A_CHANGE = 5000
_VOWELS = "aeiouyıäöüáéíóúàèìòùâêîôûãõåæøőűаеёиоуыэюяαεηιουω"  # noqa: RUF001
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

    def apply(self, word: str, head: str = "", known: Container[str] = ()) -> str | None:
        """The word that the rule makes, or None if it does not fit.

        Two stems are parted where that makes a `known` word. Failing that, a change of letters is
        made as late as it can be, and an insertion follows the example's `head` or a known word.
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
                if middle:
                    choices.append((made in known, False, cut, made))
                elif made in known or first == head or is_compound:
                    choices.append((made in known, first == head, -cut, made))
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
    head: str = ""
    """The first of its stems."""


@lru_cache(maxsize=2**17)
def precedent_of(source: str, target: str) -> Precedent:
    """A pair's rules. It has none if the target keeps less than half of the source."""
    stems = _stems(source, target) if max(len(source), len(target)) <= _LONGEST else []
    if 2 * sum(size for _, _, size in stems) < len(source):
        return Precedent(source[::-1], source, ())
    start, _, size = stems[0]
    return Precedent(source[::-1], source, _rules(source, target, stems), source[start:][:size])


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


class RelatedWords:
    """Finds the pairs of the vocabulary that differ in their endings, and have like vectors."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._by_stem = lru_cache(maxsize=1024)(self._index)
        self._pairs = lru_cache(maxsize=64)(self._find)

    @cached_property
    def _rows(self) -> dict[str, int]:
        words = list(map(KEYS["fold"], self._survey.stored.words[:_SEARCHED_WORDS]))
        return dict(zip(reversed(words), reversed(range(len(words))), strict=True))

    @cached_property
    def _by_last_letter(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in self._rows:
            words[word[-1:]].append(word)
        return words

    @cached_property
    def _accented(self) -> dict[str, str]:
        """The first word with accents for each spelling without them."""
        words = [word for word in self._rows if not word.isascii()]
        words.sort(key=self._rows.__getitem__, reverse=True)
        return {_without_accents(word): word for word in words}

    def with_other_accents(self, word: str) -> str | None:
        """A word that differs from this one only in its accents, as `träger` does from `trager`."""
        other = self._accented.get(_without_accents(word))
        return None if other == word else other

    def __contains__(self, word: object) -> bool:
        return word in self._rows

    def changed_like(self, changes: Counter[Pair], step: Floats) -> list[Precedent]:
        """Pairs with nearly these changes of ending, whose vectors differ as the examples' do.

        `step` is the examples' own step, which is zero if they have no vectors.
        """
        common = changes.most_common(_SEARCHED_CHANGES)
        found = [self._pairs(*change) for change, _ in common]
        if not found:
            return []
        typical_steps = [typical for _, _, typical in found]
        usual = np.average(typical_steps, axis=0, weights=[count for _, count in common])
        if not usual.any():
            return []
        direction = unit_or_zero(unit_or_zero(np.array([usual, step])).sum(axis=0, keepdims=True))[
            0
        ]
        least = max(usual @ direction / 2, 0.1)
        kept = {
            precedents[place]
            for precedents, steps, _ in found
            for place in np.flatnonzero(steps @ direction > least).tolist()
        }
        return sorted(kept)

    def _find(self, old: str, new: str) -> tuple[list[Precedent], Floats, Floats]:
        """Related pairs that have this change, give or take a letter or an accent at the join.

        Also returns their unit steps, and the mean step of those that have exactly this change.
        """
        sources = self._by_stem(old, 2 if len(old) > len(new) else 1)
        targets = self._by_stem(new, 1 if len(old) > len(new) else 2)
        stems = sorted(sources.keys() & targets.keys())
        stems = stems[:: len(stems) // _PAIRS_A_CHANGE + 1]
        pairs = sorted(
            {(s, t) for stem in stems for s in sources[stem] for t in targets[stem] if s != t}
        )
        pairs = pairs[:: len(pairs) // _PAIRS_A_CHANGE + 1]
        rows = np.array([(self._rows[s], self._rows[t]) for s, t in pairs], int).reshape(-1, 2)
        source, target = self._survey.directions(rows.T)
        related = np.flatnonzero(
            np.vecdot(source, target) > min(3 * self._survey.chance_cosine, 0.4)
        )
        precedents = [_with_ending_rule(*pairs[place]) for place in related.tolist()]
        steps = unit_or_zero(target[related] - source[related])
        exact = (Rule(("", old), ("", new)),)
        is_exact = np.array([precedent.rules == exact for precedent in precedents], np.float32)
        return precedents, steps, is_exact @ steps / (is_exact.sum() + 2)

    def _index(self, ending: str, most_cut: int) -> dict[str, list[str]]:
        """The words with this ending, by their stem without accents, and by that stem cut short."""
        index = defaultdict(list)
        for word in self._by_last_letter[ending[-1]] if ending else self._rows:
            if word.endswith(ending):
                stem = _without_accents(word[: len(word) - len(ending)])
                for length in range(max(len(stem) - most_cut, 3), len(stem) + 1):
                    index[stem[:length]].append(word)
        return index


def _with_ending_rule(source: str, target: str) -> Precedent:
    shared = Prefix.similarity(source, target)
    return Precedent(source[::-1], source, (Rule(("", source[shared:]), ("", target[shared:])),))


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


@dataclass(slots=True)
class Evidence:
    """What speaks for a word that rules made. A precedent's vote grows with its likeness."""

    vote: float = 0.0
    """Its share of the votes of the examples whose rules fit."""
    vote_of_all: float = 0.0
    """Its share of the votes of all examples that were consulted."""
    voters: float = 0.0
    """The share of those examples that make it."""
    support: float = 0.0
    """The share of all examples that follow its commonest rule."""
    replaced: float = 0.0
    """The most letters that one of its rules asks the source to have."""
    shared_ending: float = 0.0
    """The most letters that end both the source and an example that makes it."""
    shared_beginning: float = 0.0
    same_sound: float = 0.0
    """How like such an example the source's last vowel is, from 0 to 1."""
    vocabulary_vote: float = 0.0
    vocabulary_voters: float = 0.0
    vocabulary_ending: float = 0.0
    vocabulary_support: float = 0.0
    """The log of the number of related pairs that follow its rule."""


class Speller:
    """Makes a source's possible targets by the rules of one set of examples."""

    def __init__(self, examples: Sequence[Pair], vocabulary: RelatedWords, step: Floats) -> None:
        self._vocabulary = vocabulary
        self._examples = sorted(precedent_of(source, target) for source, target in examples)
        self._by_beginning = sorted(self._examples, key=lambda example: example.source)
        self._support = Counter(rule for example in self._examples for rule in example.rules)
        changes: Counter[Pair] = Counter()
        for rule, count in self._support.items():
            if rule.order in ((0,), (0, 1)) and not (rule.old[0] or rule.new[0]):
                changes[rule.old[-1], rule.new[-1]] += count
        del changes["", ""]
        self._related = vocabulary.changed_like(changes, step)
        self._related_support = Counter(precedent.rules[0] for precedent in self._related)

    def spell(self, word: str, without: str | None = None) -> dict[str, Evidence]:
        """Each word that a rule makes, with its evidence. `without` is an example to leave out."""
        made: dict[str, Evidence] = defaultdict(Evidence)
        if len(word) > _LONGEST:
            return made
        self._ask_examples(word, without, made)
        self._ask_vocabulary(word, made)
        # An ending often brings an accent with it, which no example need have shown.
        for target in list(made):
            other = self._vocabulary.with_other_accents(target)
            if other and other != word and other not in made:
                made[other] = replace(made[target])
        return made

    def _ask_examples(self, word: str, without: str | None, made: dict[str, Evidence]) -> None:
        consulted = self._examples
        if len(consulted) > 3 * _NEAREST:
            by_ending = _nearest(consulted, word[::-1], lambda one: one.backwards, _NEAREST)
            by_beginning = _nearest(self._by_beginning, word, lambda one: one.source, 2)
            consulted = list(dict.fromkeys([*by_ending, *by_beginning]))
        total = fitting = 0.0
        for _, source, rules, head in consulted:
            if source == without:
                continue
            ending = min(Postfix.similarity(word, source), 5)
            beginning = min(Prefix.similarity(word, source), 4)
            sound = _likeness_of_sound(word, source)
            weight = 2.5**ending * 1.3**beginning * 12**sound
            total += weight
            targets = {rule.apply(word, head, self._vocabulary): rule for rule in rules}
            targets.pop(None, None)
            if targets:
                fitting += weight
            for target, rule in targets.items():
                evidence = made[str(target)]
                evidence.vote += weight / len(targets)
                evidence.voters += 1 / len(consulted)
                evidence.support = max(evidence.support, self._support[rule] / len(self._examples))
                evidence.replaced = max(evidence.replaced, min(len("".join(rule.old)), 4))
                evidence.shared_ending = max(evidence.shared_ending, ending)
                evidence.shared_beginning = max(evidence.shared_beginning, beginning)
                evidence.same_sound = max(evidence.same_sound, sound)
        for evidence in made.values():
            evidence.vote_of_all = evidence.vote / total
            evidence.vote /= fitting

    def _ask_vocabulary(self, word: str, made: dict[str, Evidence]) -> None:
        total = 0.0
        for _, source, (rule,), _ in _nearest(
            self._related, word[::-1], lambda one: one.backwards, _NEAREST
        ):
            # A change that only one pair shows may be an accident, and is no rule for others.
            if self._related_support[rule] == 1 and source != word:
                continue
            ending = min(Postfix.similarity(word, source), 5)
            if ending and (target := rule.apply(word)):
                evidence, weight = made[target], 3.0**ending
                total += weight
                evidence.vocabulary_vote += weight
                evidence.vocabulary_voters += 1 / (2 * _NEAREST)
                evidence.vocabulary_ending = max(evidence.vocabulary_ending, ending)
                evidence.vocabulary_support = log1p(self._related_support[rule])
        if total:
            for evidence in made.values():
                evidence.vocabulary_vote /= total


def _nearest(
    precedents: list[Precedent], text: str, key: Callable[[Precedent], str], reach: int
) -> list[Precedent]:
    """The precedents on each side of where `text` would stand in a list that is sorted by `key`."""
    place = bisect_left(precedents, text, key=key)
    return precedents[max(place - reach, 0) : place + reach]


def _likeness_of_sound(word: str, other: str) -> float:
    """From 0 to 1. In many languages an ending depends on the word's last vowel and last sound."""
    vowel, is_back, is_open = _last_sound(word)
    other_vowel, other_is_back, other_is_open = _last_sound(other)
    return sum([vowel == other_vowel, is_back == other_is_back, is_open == other_is_open]) / 3


@lru_cache(maxsize=2**16)
def _last_sound(word: str) -> tuple[str, bool, bool]:
    """A word's last vowel, whether that is a back vowel, and whether the word ends with it."""
    vowel = next((letter for letter in reversed(word) if letter in _VOWELS), "")
    return vowel, vowel in _BACK_VOWELS, word[-1] == vowel

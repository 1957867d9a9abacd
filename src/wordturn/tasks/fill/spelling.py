"""Making possible targets: the examples and the vocabulary vote for what their rules make.

Every word here is in lower case, with `_` for a space.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import log1p
from operator import eq

from rapidfuzz.distance import Postfix, Prefix

from wordturn.support.arrays import Floats
from wordturn.tasks.fill.related_words import RelatedWords
from wordturn.tasks.fill.rules import LONGEST, Pair, Precedent, Sound, last_sound, precedent_of

_NEAREST = 8
"""So many pairs vote on each side of a word, in the order of their endings."""
_UNDONE_RULES = 4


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
    is_reaccented: bool = False
    """Whether the rules made it with other accents, so that the votes are only borrowed."""


class Speller:
    """Makes a source's possible targets by the rules of one set of examples."""

    def __init__(self, examples: Sequence[Pair], vocabulary: RelatedWords, step: Floats) -> None:
        self.vocabulary = vocabulary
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
        commonest = (self._support + self._related_support).most_common(_UNDONE_RULES)
        self._endings = [(rule.old[1], rule.new[1]) for rule, _ in commonest if rule.is_an_ending]

    def is_taken(self, target: str, source: str) -> bool:
        """Whether the commonest rules make a target from another word, as `placed` from `place`."""
        bases = [
            target.removesuffix(new) + old for old, new in self._endings if target.endswith(new)
        ]
        return source not in bases and any(len(x) > 2 and x in self.vocabulary for x in bases)

    def spell(self, word: str, without: str | None = None) -> dict[str, Evidence]:
        """Each word that a rule makes, with its evidence. `without` is an example to leave out."""
        made: dict[str, Evidence] = defaultdict(Evidence)
        if len(word) > LONGEST:
            return made
        self._ask_examples(word, without, made)
        self._ask_vocabulary(word, made)
        # An ending often brings an accent with it, which no example need have shown.
        for target in list(made):
            other = self.vocabulary.with_other_accents(target)
            if other and other != word and other not in made:
                made[other] = replace(made[target], is_reaccented=True)
        return made

    def _ask_examples(self, word: str, without: str | None, made: dict[str, Evidence]) -> None:
        consulted = self._examples
        if len(consulted) > 3 * _NEAREST:
            by_ending = _nearest(consulted, word[::-1], lambda one: one.backwards, _NEAREST)
            by_beginning = _nearest(self._by_beginning, word, lambda one: one.source, 2)
            consulted = list(dict.fromkeys([*by_ending, *by_beginning]))
        total = fitting = 0.0
        for _, source, rules, stems in consulted:
            if source == without:
                continue
            ending = min(Postfix.similarity(word, source), 5)
            beginning = min(Prefix.similarity(word, source), 4)
            sound = _likeness_of_sound(word, source)
            weight = 2.5**ending * 1.3**beginning * 12**sound
            total += weight
            targets = {rule.apply(word, stems, self.vocabulary): rule for rule in rules}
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
    """From 0 to 1."""
    return sum(map(eq, last_sound(word), last_sound(other))) / len(Sound._fields)

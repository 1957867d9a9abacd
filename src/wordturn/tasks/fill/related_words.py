"""What a vocabulary shows about spelling, such as `y` to `ied`, which a few examples may lack.

Pairs of words that differ in their endings and have like vectors follow a rule (Soricut and Och
2015). Every word here is in lower case, with `_` for a space.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from rapidfuzz.distance import Prefix

from wordturn.casing import KEYS
from wordturn.methods.consensus.survey import Survey, unit_or_zero
from wordturn.support.arrays import Floats
from wordturn.tasks.fill.rules import Pair, Precedent, Rule, without_accents

_SEARCHED_WORDS = 100_000
_SEARCHED_CHANGES = 6
_PAIRS_A_CHANGE = 5000
_ENDINGS = 16
"""A word's paradigm shows which of so many of the vocabulary's commonest endings it takes."""


class RelatedWords:
    """Finds the pairs of the vocabulary that differ in their endings, and have like vectors."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._by_stem = lru_cache(maxsize=1024)(self._index)
        self._pairs = lru_cache(maxsize=64)(self._find)
        self._paradigm = lru_cache(maxsize=2**17)(self._forms_of)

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
        return {without_accents(word): word for word in words}

    @cached_property
    def _endings(self) -> list[str]:
        """The letters that most often turn one word into another, such as `s` and `ing`."""
        sample = list(self._rows)[:: len(self._rows) // 20_000 + 1]
        counts = Counter(
            word[cut:]
            for word in sample
            for cut in range(max(len(word) - 4, 3), len(word))
            if word[:cut] in self._rows
        )
        return [ending for ending, _ in counts.most_common(_ENDINGS)]

    def paradigms(self, words: Sequence[str]) -> Floats:
        """For each word, the endings that it takes, and then those that it has, as 0 or 1.

        They hint at its part of speech and its class: `bark` takes `ing`, and `barking` has it.
        """
        flags = np.frombuffer(b"".join(map(self._paradigm, words)), np.uint8)
        return flags.reshape(len(words), 2, _ENDINGS).astype(np.float32)

    def _forms_of(self, word: str) -> bytes:
        takes = bytes(word + ending in self._rows for ending in self._endings)
        has = bytes(
            word.endswith(ending) and word.removesuffix(ending) in self._rows
            for ending in self._endings
        )
        return takes.ljust(_ENDINGS, b"\0") + has.ljust(_ENDINGS, b"\0")

    def with_other_accents(self, word: str) -> str | None:
        """A word that differs from this one only in its accents, as `träger` does from `trager`."""
        other = self._accented.get(without_accents(word))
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
        (direction,) = unit_or_zero(unit_or_zero(np.array([usual, step])).sum(0, keepdims=True))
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
                stem = without_accents(word[: len(word) - len(ending)])
                for length in range(max(len(stem) - most_cut, 3), len(stem) + 1):
                    index[stem[:length]].append(word)
        return index


def _with_ending_rule(source: str, target: str) -> Precedent:
    shared = Prefix.similarity(source, target)
    return Precedent(source[::-1], source, (Rule(("", source[shared:]), ("", target[shared:])),))

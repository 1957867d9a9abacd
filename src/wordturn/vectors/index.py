"""Finding a few words in a long list, without walking it for each query."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
import xxhash
from numpy.typing import NDArray

from wordturn.casing import KEYS, Case, family, kinship

_LOW = np.uint64(2**32 - 1)


class Lexicon:
    """A vocabulary's keys: its words, and the aliases that share their rows.

    The index for a case rule is built on first use. If the words `may_change`, as those of another
    library's model can, every lookup checks that they have not.
    """

    def __init__(
        self, words: list[str], aliases: Mapping[str, str] | None, *, may_change: bool
    ) -> None:
        self.words = words
        self._aliases = aliases or {}
        self._may_change = may_change
        self._indexed = [] if may_change else words
        self._indexes: dict[Case | None, _Index] = {}

    def matches(self, words: Iterable[str], case: Case | None) -> dict[str, dict[str, int]]:
        """For each word that has any, the keys that equal it under the case rule, with their rows.

        With no rule, only the very same spelling is equal.
        """
        if not (wanted := list(words)):
            return {}
        # Lists of the same strings are compared by pointer, which takes under a millisecond
        # for a million words.
        if self._may_change and self._indexed != self.words:
            self._indexed = self.words.copy()
            self._indexes = {}
        index = self._index(case)
        places = index.find(wanted)
        if case == "fold":
            places = {
                word: [place for place in found if kinship(word, index.keys[place]) is not None]
                for word, found in places.items()
            }
        row_of = self._rows(index.keys, {place for found in places.values() for place in found})
        # In reverse, so that a word overrides an alias of the same spelling.
        rows = {
            word: {index.keys[place]: row_of[place] for place in found[::-1] if place in row_of}
            for word, found in places.items()
        }
        return {word: found for word, found in rows.items() if found}

    @cached_property
    def alias_hash(self) -> str:
        listed = "\0".join([*self._aliases, *self._aliases.values()])
        return xxhash.xxh3_128_hexdigest(listed.encode(errors="surrogatepass"))

    def _rows(self, keys: Sequence[str], places: set[int]) -> dict[int, int]:
        """The row for each of some places among the keys, in which aliases follow the words."""
        size = len(self.words)
        row_of = {place: place for place in places if place < size}
        owner_of = {place: self._aliases[keys[place]] for place in places if place >= size}
        if owner_of:
            owners = self._index(None).find(owner_of.values())
            for place, word in owner_of.items():
                # An alias counts only while its word is there, which a limit may have cut off.
                if word in owners and owners[word][0] < size:
                    row_of[place] = owners[word][0]
        return row_of

    def _index(self, case: Case | None) -> "_Index":
        if case not in self._indexes:
            keys = [*self._indexed, *self._aliases] if self._aliases else self._indexed
            spell = None
            if case is not None:
                spell = family if case == "fold" else KEYS[case]
            self._indexes[case] = _Index(keys, spell)
        return self._indexes[case]


class _Index:
    """The places of a list's keys, by their spelling under one case rule.

    Each entry is one number: half of the spelling's hash, then the place. Sorting those takes a
    fraction of the time and memory of a dict, so even a single query can afford it. Python's hashes
    differ between processes, so an index must not be pickled.
    """

    def __init__(self, keys: Sequence[str], spell: Callable[[str], str] | None) -> None:
        self.keys = keys
        self._spell = spell or str
        self._entries = _hashes(map(spell, keys) if spell else keys, len(keys))
        self._entries |= np.arange(len(keys), dtype=np.uint64)
        self._entries.sort()

    def find(self, words: Iterable[str]) -> dict[str, list[int]]:
        """For each word that has any, the places of the keys that are spelled like it, in order."""
        spellings = {word: self._spell(word) for word in words}
        hashes = _hashes(spellings.values(), len(spellings))
        starts = self._entries.searchsorted(hashes).tolist()
        stops = self._entries.searchsorted(hashes | _LOW, "right").tolist()
        found = {}
        for (word, spelling), start, stop in zip(spellings.items(), starts, stops, strict=True):
            places = (self._entries[start:stop] & _LOW).tolist()
            if alike := [place for place in places if self._spell(self.keys[place]) == spelling]:
                found[word] = alike
        return found


def _hashes(spellings: Iterable[str], count: int) -> NDArray[np.uint64]:
    return np.fromiter(map(hash, spellings), np.int64, count).view(np.uint64) & ~_LOW

"""Finding a few words in a long list."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

_LOW = np.uint64(2**32 - 1)


class Index:
    """The places of a list's words, by their keys.

    Each entry is one number: half of the key's hash, then the place. Sorting those takes a fraction
    of the time and memory of a dict, so even a single query can afford it. Python's hashes differ
    between processes, so an index must not be pickled.
    """

    def __init__(self, words: Sequence[str], key: Callable[[str], str] | None) -> None:
        self._words, self._key = words, key or str
        self._entries = _hashes(map(key, words) if key else words, len(words))
        self._entries |= np.arange(len(words), dtype=np.uint64)
        self._entries.sort()

    def find(self, words: Iterable[str]) -> dict[str, list[int]]:
        """For each word that has any, the places of the words with the same key, in order."""
        keys = {word: self._key(word) for word in words}
        hashes = _hashes(keys.values(), len(keys))
        starts = self._entries.searchsorted(hashes).tolist()
        stops = self._entries.searchsorted(hashes | _LOW, "right").tolist()
        found = {}
        for (word, key), start, stop in zip(keys.items(), starts, stops, strict=True):
            places = (self._entries[start:stop] & _LOW).tolist()
            if matches := [place for place in places if self._key(self._words[place]) == key]:
                found[word] = matches
        return found


def _hashes(keys: Iterable[str], count: int) -> NDArray[np.uint64]:
    return np.fromiter(map(hash, keys), np.int64, count).view(np.uint64) & ~_LOW

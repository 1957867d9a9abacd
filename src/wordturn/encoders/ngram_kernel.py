"""fastText's hashing of character n-grams, compiled. Importing this module imports numba."""

import numpy as np

from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import compiled


@compiled
def add_ngrams(
    text: Ints,
    edges: Ints,
    shortest: int,
    longest: int,
    buckets: Floats,
    rows: Floats,
    counts: Floats,
) -> None:
    """Add each word's n-gram rows to its row, and count them.

    The UTF-8 of word i, with its marks < and >, is `text[edges[i] : edges[i + 1]]`.
    """
    for word in range(len(rows)):
        begin, end = edges[word], edges[word + 1]
        for first in range(begin, end):
            if text[first] & 0xC0 == 0x80:  # Inside a UTF-8 character.
                continue
            digest = 2166136261
            characters = 0
            for at in range(first, end):
                # This is 32-bit FNV-1a. fastText hashes signed bytes, so the sign is extended.
                digest = (
                    (digest ^ int(np.int64(np.int8(text[at])))) & 0xFFFFFFFF
                ) * 16777619 & 0xFFFFFFFF
                if at + 1 < end and text[at + 1] & 0xC0 == 0x80:
                    continue
                characters += 1
                if characters > longest:
                    break
                only_a_mark = characters == 1 and (first == begin or at + 1 == end)
                if characters >= shortest and not only_a_mark:
                    bucket = digest % len(buckets)
                    for column in range(rows.shape[1]):
                        rows[word, column] += buckets[bucket, column]
                    counts[word] += 1

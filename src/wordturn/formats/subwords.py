"""fastText's word vectors: the mean of a word's own row and the rows of its character n-grams."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordturn.formats.reading import Block, Reading
from wordturn.support.arrays import Floats, Ints, read_only
from wordturn.support.jit import compiled

_END_OF_SENTENCE = b"</s>"


class Ngrams(NamedTuple):
    buckets: Floats
    shortest: int
    longest: int


def blocks(
    reading: Reading, words: Sequence[bytes], own_rows: Floats, ngrams: Ngrams
) -> Iterator[Block]:
    buckets = read_only(np.ascontiguousarray(ngrams.buckets, np.float32))
    start = 0
    while start < len(words):
        stop = start + reading.block_rows(own_rows.shape[1])
        texts, rows = (
            reading.decode(words[start:stop]),
            np.array(own_rows[start:stop], np.float32, order="C"),
        )
        if len(buckets):
            marked = [b"" if w == _END_OF_SENTENCE else b"<%b>" % w for w in words[start:stop]]
            edges = np.cumsum([0, *map(len, marked)])
            text = np.frombuffer(b"".join(marked), np.uint8)
            _average(text, edges, ngrams.shortest, ngrams.longest, buckets, rows)
        yield texts, rows
        start = stop


@compiled
def _average(
    text: Ints, edges: Ints, shortest: int, longest: int, buckets: Floats, rows: Floats
) -> None:
    for word in range(len(rows)):
        begin, end, parts = edges[word], edges[word + 1], 1
        for first in range(begin, end):
            if text[first] & 0xC0 == 0x80:  # Inside a UTF-8 character.
                continue
            digest, characters = 2166136261, 0
            for at in range(first, end):
                # 32-bit FNV-1a, over bytes that C++ has sign-extended.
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
                    parts += 1
        for column in range(rows.shape[1]):
            rows[word, column] /= parts

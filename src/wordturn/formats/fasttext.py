"""fastText's `.bin`: arguments, dictionary, input matrix, and an output matrix that is not read."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordturn.formats import subwords
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import Source
from wordturn.limits import MAX_DIMENSIONS, MAX_WORD_BYTES

MAGIC = struct.pack("<i", 793712314)
LONGEST_NGRAM = 100

_ARGUMENTS = struct.Struct("<12id3iq")
_SUPERVISED = 3
_ENTRY_TAIL = 10  # The word's NUL, its count and its type.


class _Arguments(NamedTuple):
    dimensions: int
    window: int
    epochs: int
    least_count: int
    negatives: int
    word_ngrams: int
    loss: int
    model: int
    buckets: int
    shortest: int
    longest: int
    update_rate: int
    sampling: float
    entries: int
    words: int
    labels: int
    tokens: int

    @property
    def plausible(self) -> bool:
        return (
            1 <= self.dimensions <= MAX_DIMENSIONS
            and 1 <= self.loss <= 4
            and 1 <= self.model <= 3
            and min(self.buckets, self.shortest, self.longest, self.words - 1, self.labels) >= 0
            and self.longest <= LONGEST_NGRAM
            and self.entries == self.words + self.labels
        )


def recognises(head: bytes) -> bool:
    """Files from before 2017 have no magic number, and start with the arguments."""
    old = len(head) >= _ARGUMENTS.size and _Arguments(*_ARGUMENTS.unpack_from(head)).plausible
    return old or head.startswith(MAGIC)


def read(source: Source, reading: Reading) -> Iterator[Block]:
    reading.format = "fastText binary"
    version = (
        _unpack(source, "<2i", "inside the header")[1] if source.head.startswith(MAGIC) else None
    )
    if version not in (None, 11, 12):
        raise source.fail(f"fastText format version {version} is unknown. Use the .vec file.")
    arguments = _Arguments(*_unpack(source, _ARGUMENTS.format, "inside the header"))
    if not arguments.plausible:
        raise source.fail("the fastText header is damaged. Download the file again.")
    pruned = version is not None and _unpack(source, "<q", "inside the header")[0] >= 0
    words = _read_dictionary(source, reading, arguments.entries)[: arguments.words]
    if pruned or (version is not None and _unpack(source, "<?", "after the vocabulary")[0]):
        raise source.fail("this is a quantised fastText model (.ftz). Use the full .bin or .vec.")
    shape = _unpack(source, "<2q", "after the vocabulary")
    if shape != (arguments.words + arguments.buckets, arguments.dimensions):
        raise source.fail(
            f"the matrix is {shape[0]:,} × {shape[1]:,}, which does not fit the vocabulary. "
            "The file is damaged: download it again."
        )
    matrix = source.array(np.dtype("<f4"), shape)
    # Version 11's supervised models record n-gram lengths that they never used.
    longest = 0 if (version, arguments.model) == (11, _SUPERVISED) else arguments.longest
    ngrams = subwords.Ngrams(matrix[len(words) :], arguments.shortest, longest)
    return subwords.blocks(reading, words, matrix[: len(words)], ngrams)


def _unpack(source: Source, layout: str, where: str) -> tuple[int, ...]:
    return struct.unpack(layout, source.read_exactly(struct.calcsize(layout), where))


def _read_dictionary(source: Source, reading: Reading, entries: int) -> list[bytes]:
    words: list[bytes] = []
    data, position = b"", 0
    while len(words) < entries:
        end = data.find(b"\0", position)
        if 0 <= end <= len(data) - _ENTRY_TAIL:
            words.append(data[position:end])
            position = end + _ENTRY_TAIL
        elif len(data) - position > MAX_WORD_BYTES + _ENTRY_TAIL:
            raise reading.word_too_long(data[position:])
        elif more := source.read(2**16):
            data, position = data[position:] + more, 0
        else:
            raise source.cut_short(f"inside the vocabulary, at word {len(words) + 1:,}")
    source.unread(data[position:])
    return words

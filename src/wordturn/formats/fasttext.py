"""fastText's `.bin`: arguments, dictionary, input matrix, and an output matrix that is not read."""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordturn.encoders.ngrams import Ngrams
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import Source
from wordturn.limits import MAX_DIMENSIONS, MAX_WORD_BYTES
from wordturn.support.arrays import Floats

MAGIC = struct.pack("<i", 793712314)
LONGEST_NGRAM = 100

_ARGUMENTS = struct.Struct("<12id3iq")
_SUPERVISED = 3
_END_OF_SENTENCE = b"</s>"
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
    version = None
    if source.head.startswith(MAGIC):
        _, version = _unpack(source, "<2i", "inside the header")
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
    ngrams = Ngrams(matrix[len(words) :], arguments.shortest, longest)
    return with_subwords(reading, words, matrix[: len(words)], ngrams)


def with_subwords(
    reading: Reading, words: Sequence[bytes], own_rows: Floats, ngrams: Ngrams
) -> Iterator[Block]:
    """Each word as the mean of its own row and its n-grams' rows. gensim's models need this too."""
    reading.attachments.update(ngrams.parts)
    start = 0
    while start < len(words):
        part = slice(start, start + reading.block_rows(own_rows.shape[1]))
        spelled = [None if word == _END_OF_SENTENCE else word for word in words[part]]
        yield reading.decode(words[part]), ngrams.average(spelled, own_rows[part])
        start = part.stop


def _unpack(source: Source, layout: str, where: str) -> tuple[int, ...]:
    return struct.unpack(layout, source.read_exactly(struct.calcsize(layout), where))


def _read_dictionary(source: Source, reading: Reading, entries: int) -> list[bytes]:
    words: list[bytes] = []
    data = b""
    position = 0
    while len(words) < entries:
        end = data.find(b"\0", position)
        if 0 <= end <= len(data) - _ENTRY_TAIL:
            words.append(data[position:end])
            position = end + _ENTRY_TAIL
        elif len(data) - position > MAX_WORD_BYTES + _ENTRY_TAIL:
            raise reading.word_too_long(data[position:])
        elif more := source.read(2**16):
            data = data[position:] + more
            position = 0
        else:
            raise source.cut_short(f"inside the vocabulary, at word {len(words) + 1:,}")
    source.unread(data[position:])
    return words

"""The words of a fastText model, whether Facebook's tool saved it or gensim."""

from collections.abc import Iterator, Sequence

from wordturn.encoders.ngrams import Ngrams
from wordturn.formats.reading import Block, Reading
from wordturn.support.arrays import Floats

__all__ = ["Ngrams", "blocks"]

_END_OF_SENTENCE = b"</s>"


def blocks(
    reading: Reading, words: Sequence[bytes], own_rows: Floats, ngrams: Ngrams
) -> Iterator[Block]:
    reading.attachments.update(ngrams.parts)
    start = 0
    while start < len(words):
        part = slice(start, start + reading.block_rows(own_rows.shape[1]))
        spelled = [None if word == _END_OF_SENTENCE else word for word in words[part]]
        yield reading.decode(words[part]), ngrams.average(spelled, own_rows[part])
        start = part.stop

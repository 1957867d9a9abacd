"""fastText's word vectors: the mean of the rows of a word's character n-grams, and of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordturn.support.arrays import Floats, read_only
from wordturn.vectors import Attachments


@dataclass(frozen=True)
class Ngrams:
    """The rows that n-grams are hashed into, and the lengths of the n-grams in characters."""

    buckets: Floats
    shortest: int
    longest: int
    always = False

    def __call__(self, words: Sequence[str]) -> Floats:
        return self.average([word.encode(errors="replace") for word in words])

    def knows(self, words: Sequence[str]) -> list[bool]:
        return [len(f"<{word}>") >= self.shortest for word in words]

    @property
    def parts(self) -> Attachments:
        """What a store must keep, which is nothing for a model that was trained without n-grams."""
        if not len(self.buckets) or self.longest < max(self.shortest, 1):
            return {}
        return {"ngrams": self.buckets, "ngram lengths": np.array([self.shortest, self.longest])}

    def average(self, words: Sequence[bytes | None], own_rows: Floats | None = None) -> Floats:
        """The mean of each word's n-gram rows and its own row. None stands for no n-grams."""
        from wordturn.encoders.ngram_kernel import add_ngrams

        shape = len(words), self.buckets.shape[1]
        sums = np.zeros(shape, np.float32)
        counts = np.zeros(len(words), np.float32)
        if own_rows is not None:
            sums[:] = own_rows
            counts[:] = 1
        if len(self.buckets):
            marked = [b"" if word is None else b"<%b>" % word for word in words]
            text = np.frombuffer(b"".join(marked), np.uint8)
            edges = [0, *map(len, marked)]
            buckets = read_only(np.ascontiguousarray(self.buckets, np.float32))
            add_ngrams(text, np.cumsum(edges), self.shortest, self.longest, buckets, sums, counts)
        with np.errstate(all="ignore"):
            sums /= counts[:, None]
        return sums

"""A phrase as the mean of its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordturn.casing import Case
from wordturn.support.arrays import Floats
from wordturn.vectors import Vectors, find_phrases


@dataclass(frozen=True)
class PhraseComposer:
    """The mean of the stored vectors of a phrase's words, all of which must be known."""

    vectors: Vectors
    case: Case
    always = False

    def __call__(self, words: Sequence[str]) -> Floats:
        rows_of = find_phrases(self.vectors, words, self.case)
        made = np.full((len(words), self.vectors.dimensions), np.nan, np.float32)
        for vector, word in zip(made, words, strict=True):
            if word in rows_of:
                vector[:] = self.vectors.matrix[rows_of[word]].mean(axis=0)
        return made

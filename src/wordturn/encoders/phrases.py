"""A phrase as the mean of its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordturn.casing import Case, as_text
from wordturn.support.arrays import Floats
from wordturn.vectors import Vectors, find_rows


@dataclass(frozen=True)
class PhraseComposer:
    """The mean of the stored vectors of a phrase's words, all of which must be known."""

    vectors: Vectors
    case: Case
    always = False

    def __call__(self, words: Sequence[str]) -> Floats:
        phrases = [as_text(word).split() for word in words]
        row_of = find_rows(self.vectors, {part for parts in phrases for part in parts}, self.case)
        made = np.full((len(words), self.vectors.dimensions), np.nan, np.float32)
        for vector, parts in zip(made, phrases, strict=True):
            if len(parts) > 1 and all(part in row_of for part in parts):
                vector[:] = self.vectors.matrix[np.array([row_of[p] for p in parts])].mean(axis=0)
        return made

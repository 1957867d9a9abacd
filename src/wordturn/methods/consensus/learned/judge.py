"""The network that turns a shortlist's clues into chances, and its fitted weights."""

from functools import cache
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

from wordturn.errors import WordturnError
from wordturn.methods.consensus.learned.clues import Clues
from wordturn.support.arrays import Floats

WEIGHTS = resources.files(__package__) / "judge.npz"
VERSION = 1
"""Of the weights' file. It rises whenever the clues or the layers change."""


class Judge(NamedTuple):
    """Three hidden layers of rectified units. The later ones see the shortlist's means."""

    word_scale: Floats
    question_shift: Floats
    question_scale: Floats
    from_word: Floats
    from_means: Floats
    from_question: Floats
    first_bias: Floats
    middle: Floats
    from_others: Floats
    second_bias: Floats
    last: Floats
    third_bias: Floats
    output: Floats

    def logits(self, clues: Clues) -> Any:
        """The log odds of each word against "none of these". PyTorch's tensors serve as well."""
        listed = clues.listed[:, None]
        shares = listed / listed.sum(axis=2, keepdims=True).clip(min=1)
        words = clues.words * self.word_scale
        question = ((clues.questions - self.question_shift) * self.question_scale)[:, None]
        shared = shares @ words @ self.from_means + question @ self.from_question + self.first_bias
        first = (words @ self.from_word + shared).clip(min=0)
        shared = shares @ first @ self.from_others + self.second_bias
        second = (first @ self.middle + shared).clip(min=0)
        return (second @ self.last + self.third_bias).clip(min=0) @ self.output

    def chances(self, clues: Clues) -> Floats:
        logits = self.logits(clues).astype(np.float64)
        odds = np.exp(logits.clip(-500, 500)) * clues.listed
        return np.asarray(odds / (1 + odds.sum(axis=1, keepdims=True)))


@cache
def fitted_judge() -> Judge:
    with WEIGHTS.open("rb") as file, np.load(file) as arrays:
        if arrays["version"] != VERSION:
            raise WordturnError(f"{WEIGHTS} is of another version. Install wordturn again.")
        return Judge(*(arrays[name].astype(np.float32) for name in Judge._fields))

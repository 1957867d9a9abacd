"""The network that scores the words of a shortlist, and its fitted weights."""

from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from wordturn.methods.consensus.features import Features
from wordturn.support.arrays import Floats

WEIGHTS = resources.files(__package__) / "weights.npz"


class Network(NamedTuple):
    """Two hidden layers of rectified units, plus a linear score."""

    from_word: Floats
    from_question: Floats
    first_bias: Floats
    middle: Floats
    second_bias: Floats
    output: Floats
    linear: Floats

    def layers(self, features: Features) -> tuple[Floats, Floats, Floats]:
        """Both hidden layers, and the logits, of shape (questions, shortlist)."""
        shared = features.questions[:, None] @ self.from_question + self.first_bias
        first = _rectified(features.words @ self.from_word, shared)
        second = _rectified(first @ self.middle, self.second_bias)
        return first, second, second @ self.output + features.words @ self.linear

    def logits(self, features: Features) -> Floats:
        return self.layers(features)[-1]


def _rectified(sums: Floats, bias: Floats) -> Floats:
    sums += bias
    return np.maximum(sums, 0, out=sums)


@cache
def fitted() -> Network:
    with WEIGHTS.open("rb") as file, np.load(file) as arrays:
        return Network(**{name: array.astype(np.float32) for name, array in arrays.items()})

"""The reranker's network, which turns a shortlist's features into probabilities."""

from functools import cache
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

from wordturn.methods.consensus.features import Features
from wordturn.support.arrays import Floats

WEIGHTS = resources.files(__package__) / "weights.npz"


class Branch(NamedTuple):
    """Three hidden layers of rectified units. The first two also see the shortlist's means.

    The features of the vectors come first, and then those of spelling, which only `fill` gives.
    Features that are not given count as zero, and a branch is fitted both ways.
    """

    from_word: Floats
    from_means: Floats
    from_question: Floats
    first_bias: Floats
    second: Floats
    from_others: Floats
    second_bias: Floats
    third: Floats
    third_bias: Floats
    output: Floats

    def logits(self, features: Features) -> Any:
        """The log odds of each word against "none of these". PyTorch's tensors serve as well."""
        words, questions = features.words, features.questions[:, None]
        listed = features.listed[:, None]
        shares = listed / listed.sum(axis=2, keepdims=True).clip(min=1)
        given = slice(words.shape[2])
        shared = questions @ self.from_question[: questions.shape[2]] + self.first_bias
        shared = shared + shares @ words @ self.from_means[given]
        hidden = (words @ self.from_word[given] + shared).clip(min=0)
        shared = shares @ hidden @ self.from_others + self.second_bias
        hidden = (hidden @ self.second + shared).clip(min=0)
        return (hidden @ self.third + self.third_bias).clip(min=0) @ self.output


class RerankerNetwork(NamedTuple):
    """Branches that were fitted from different seeds, and whose log odds are averaged.

    They agree on questions like those of the fit. On others each has its whims, which cancel.
    """

    branches: list[Branch]

    def probabilities(self, features: Features) -> Floats:
        """The chance that each word is right. What they lack of 1 is the chance that none is."""
        logits = np.mean([one.logits(features) for one in self.branches], axis=0, dtype=np.float64)
        odds = np.exp(logits.clip(-300, 300)) * features.listed
        return np.asarray(odds / (1 + odds.sum(axis=1, keepdims=True)))


@cache
def fitted_network() -> RerankerNetwork:
    with WEIGHTS.open("rb") as file, np.load(file) as arrays:
        stacked = [arrays[name] for name in Branch._fields]
    return RerankerNetwork([Branch(*own) for own in zip(*stacked, strict=True)])

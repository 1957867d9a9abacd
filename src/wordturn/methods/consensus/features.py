"""What the network is told about a question and its shortlist: cosines, and no coordinate.

Every product is taken for one question at a time, in arrays of one shape. BLAS rounds a product
differently as its shape changes, so this keeps an answer the same alone and within a dataset.
"""

from typing import NamedTuple

import numpy as np

from wordturn.methods.consensus.surroundings import Surroundings
from wordturn.methods.similar_pairs import SAME_DIRECTION
from wordturn.search import NO_ROW
from wordturn.support.arrays import Bools, Floats, Ints

_ABOVE_ONE = 1.002
"""Added to a cosine, it gives a number that has a logarithm."""

WORD_FEATURES = (
    "w·a", "w·b", "w·c", "cosmul",
    "w·source", "w·step", "cos(w − c, step)",
    "w·near a", "w·near b", "w·near c",
    "(w − c)·centre",
)  # fmt: skip
QUESTION_FEATURES = (
    "a·b", "a·c", "b·c",
    "|step|", "c·step", "support",
    "a·near a", "b·near b", "c·near c",
    "(b − a)·centre", "(c − a)·centre",
)  # fmt: skip
"""`source` and `step` are means over the found pairs, and `support` is the root of the sum of their
squared scores. `near a` is the mean of a's neighbours, and `centre` that of the vocabulary."""


class Features(NamedTuple):
    words: Floats
    """Shape (questions, shortlist, word features), less each feature's mean over the shortlist."""
    questions: Floats
    """The question features, and then those means."""


def describe(surroundings: Surroundings, inputs: Ints, shortlists: Ints) -> Features:
    """The features of questions with these rows of a, b and c. NO_ROW pads a shortlist."""
    probes, support = _probes(surroundings, inputs)
    rows, places = np.unique(np.maximum(shortlists, 0), return_inverse=True)
    units = surroundings.directions(rows)
    columns = np.ascontiguousarray(probes.swapaxes(1, 2))
    dots = np.stack([units[own] @ probe for own, probe in zip(places, columns, strict=True)])
    wa, wb, wc, w_source, w_step, *w_near, w_centre = np.moveaxis(dots, -1, 0)

    a, b, c, _, step, *near, centre = probes.swapaxes(0, 1)
    length, c_step = np.sqrt(np.vecdot(step, step)), np.vecdot(c, step)
    distance = np.sqrt(np.maximum(2 - 2 * wc, SAME_DIRECTION))
    cosmul = np.log((_ABOVE_ONE + wb) * (_ABOVE_ONE + wc) / (_ABOVE_ONE + wa))
    words = np.stack(
        [
            wa, wb, wc, cosmul,
            w_source, w_step,
            (w_step - c_step[:, None]) / distance / np.maximum(length, 1e-3)[:, None],
            *w_near,
            w_centre - np.vecdot(c, centre)[:, None],
        ],
        axis=-1,
    )  # fmt: skip
    questions = np.column_stack(
        [
            np.vecdot(a, b), np.vecdot(a, c), np.vecdot(b, c),
            length, c_step, support,
            *map(np.vecdot, (a, b, c), near),
            np.vecdot(b - a, centre), np.vecdot(c - a, centre),
        ]
    )  # fmt: skip
    others = (shortlists != NO_ROW) & ~is_input(inputs, shortlists)
    shares = (others / np.maximum(others.sum(axis=1, keepdims=True), 1)).astype(np.float32)
    means = shares[:, None] @ words
    return Features(words - means, np.hstack([questions, means[:, 0]]))


def is_input(inputs: Ints, shortlists: Ints) -> Bools:
    return np.asarray((shortlists[:, :, None] == inputs[:, None]).any(axis=2))


def _probes(surroundings: Surroundings, inputs: Ints) -> tuple[Floats, Floats]:
    """Each question's a, b, c, source, step, three mean neighbours and centre; and its support."""
    words, word_of = np.unique(inputs, return_inverse=True)
    examples, example_of = np.unique(inputs[:, :2], axis=0, return_inverse=True)
    found = [surroundings.similar_pairs(a, b) for a, b in examples]
    means = np.array(
        [(pairs.mean_source, pairs.mean_target - pairs.mean_source) for pairs in found]
    )
    support = np.array([np.sqrt(pairs.scores @ pairs.scores) for pairs in found])
    probes = [
        surroundings.directions(words)[word_of],
        means[example_of.ravel()],
        np.array([surroundings.mean_neighbour(word) for word in words])[word_of],
        np.tile(surroundings.centre, (len(inputs), 1, 1)),
    ]
    return np.concatenate(probes, axis=1), support[example_of.ravel()]

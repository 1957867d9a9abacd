"""What the network is told about a question and its shortlist: cosines, and no coordinate.

Every product is taken for one question at a time, in arrays of one shape. BLAS rounds a product
differently as its shape changes, so this keeps an answer the same alone and within a dataset.
"""

from itertools import accumulate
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
    dots, length, support = _products(surroundings, inputs, shortlists)
    wa, wb, wc, w_source, w_step, *w_near, w_centre = np.moveaxis(dots[:, 3:], -1, 0)
    # Each of these has one input's products with the probes.
    a, b, c = np.moveaxis(dots[:, :3], 0, -1)
    c_step, c_centre = c[4], c[8]
    distance = np.sqrt(np.maximum(2 - 2 * wc, SAME_DIRECTION))
    cosmul = np.log((_ABOVE_ONE + wb) * (_ABOVE_ONE + wc) / (_ABOVE_ONE + wa))
    words = np.stack(
        [
            wa, wb, wc, cosmul,
            w_source, w_step,
            (w_step - c_step[:, None]) / distance / np.maximum(length, 1e-3)[:, None],
            *w_near,
            w_centre - c_centre[:, None],
        ],
        axis=-1,
    )  # fmt: skip
    questions = np.column_stack(
        [a[1], a[2], b[2], length, c_step, support, a[5], b[6], c[7], b[8] - a[8], c_centre - a[8]]
    )
    others = (shortlists != NO_ROW) & ~is_input(inputs, shortlists)
    shares = (others / np.maximum(others.sum(axis=1, keepdims=True), 1)).astype(np.float32)
    means = shares[:, None] @ words
    return Features(words - means, np.hstack([questions, means[:, 0]]))


def is_input(inputs: Ints, shortlists: Ints) -> Bools:
    return np.asarray((shortlists[:, :, None] == inputs[:, None]).any(axis=2))


def _products(
    surroundings: Surroundings, inputs: Ints, shortlists: Ints
) -> tuple[Floats, Floats, Floats]:
    """The products of a, b, c and the shortlist with nine probes; and |step|, and the support.

    The probes are a, b, c, source, step, the three mean neighbours and the centre.
    """
    words, word_of = np.unique(inputs, return_inverse=True)
    _, first, example_of = np.unique(
        word_of[:, 0] * len(words) + word_of[:, 1], return_index=True, return_inverse=True
    )
    rows = np.hstack([inputs, shortlists])
    around = surroundings.narrowed(words, shortlists)
    sources, targets, support = around.similar_pairs(inputs[first, :2])
    steps = targets - sources
    kinds = [
        (around.directions(words), word_of),
        (sources, example_of),
        (steps, example_of),
        (around.mean_neighbours(words), word_of),
        (around.centre[None], np.zeros(len(inputs), np.int64)),
    ]
    probes = np.concatenate([vectors for vectors, _ in kinds])
    starts = accumulate((len(vectors) for vectors, _ in kinds), initial=0)
    slots = np.column_stack([own + start for (_, own), start in zip(kinds, starts, strict=False)])
    dots = np.empty((*rows.shape, slots.shape[1]), np.float32)
    for few in around.in_cache(*rows.shape):
        np.matmul(around.directions(rows[few]), probes[slots[few]].mT, out=dots[few])
    return dots, np.sqrt(np.vecdot(steps, steps))[example_of], support[example_of]

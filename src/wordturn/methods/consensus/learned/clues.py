"""What the network for any number of examples is told about each word w of a shortlist.

Products are stacked, one of a fixed shape for each question. BLAS rounds differently as a shape
changes, so this keeps an answer the same alone and within a batch.
"""

from typing import NamedTuple

import numpy as np

from wordturn.methods.consensus.learned.lessons import FACTS, PROBES, Lesson, Study
from wordturn.search import NO_ROW
from wordturn.support.arrays import Floats, Ints

NEAREST_EXAMPLES = 16
"""So many examples, those whose sources are nearest to c, are consulted one by one."""
_SHARPNESS = 10
_FAR = np.float32(-4)
"""Below any product, for what must not win a maximum."""

_ALONG = [*PROBES, *(f"flat {name}" for name in PROBES)]
_BY_EXAMPLE = (
    "greatest w·a", "greatest w·b", "least w·b", "w·nearby a", "w·nearby b",
    "w·regressed a", "w·regressed b", "mean turn", "greatest turn", "least turn", "nearby turn",
)  # fmt: skip
_BY_RIVAL = (
    "backward margin", "nearest rival", "rival's turn", "onward turn", "own turn",
    "w·local step", "w·pool", "w·near c", "backward share",
)  # fmt: skip
WORD_CLUES = (
    "w·c", "flat w·c", "flat |w|", "from a·b", "is source", "is target", "place of w",
    *(f"w·{name}" for name in _ALONG), *_BY_EXAMPLE, *_BY_RIVAL,
)  # fmt: skip
QUESTION_CLUES = (
    *FACTS, "candidates", "listed", "nearby a·b", "greatest c·a", "greatest c·b", "flat |c|",
    *(f"c·{name}" for name in _ALONG),
)  # fmt: skip


class Clues(NamedTuple):
    words: Floats
    """Shape (questions, shortlist, word clues)."""
    questions: Floats
    listed: Floats
    """1 for a word of the shortlist, and 0 for its padding."""


def nearest_examples(study: Study, lesson: Lesson, c: Floats) -> Ints:
    """For each c, the places in the study of the examples whose sources are nearest."""
    cosines = (c[:, None] @ study.sides[0, lesson.pairs].T)[:, 0]
    return lesson.pairs[np.argsort(-cosines, axis=1, kind="stable")[:, :NEAREST_EXAMPLES]]


def clues(
    study: Study, lesson: Lesson, words: Ints, nearest: Ints, shortlists: Ints, candidates: int
) -> Clues:
    """The clues for questions about these words, which share a lesson. NO_ROW pads a shortlist."""
    listed = shortlists != NO_ROW
    # In each question's stack of vectors c comes first, and stands in for padding too.
    rows = np.column_stack([words, np.where(listed, shortlists, words[:, None])])
    stack = study.around.directions(rows)
    shared = np.vstack([lesson.probes, study.flattened(lesson.probes), study.axes.T])
    along, dominant = np.split(stack @ np.ascontiguousarray(shared.T), [len(_ALONG)], axis=2)
    cosines = stack @ stack.mT
    flat = cosines - dominant @ dominant.mT
    lengths = np.sqrt(np.maximum(flat.diagonal(axis1=1, axis2=2), 1e-4))
    flat /= lengths[:, :, None] * lengths[:, None]

    by_example, about_examples = _by_example(study, nearest, stack, cosines[:, 0, 1:])
    step = lesson.probes[PROBES.index("agreed step")]
    on_step = along[..., _ALONG.index("flat agreed step")] / lengths
    length = np.sqrt(max(step @ study.flattened(step), np.float32(1e-4)))
    by_rival = _by_rival(flat, on_step, length, listed)
    columns = [
        cosines[:, 0, 1:], flat[:, 0, 1:], lengths[:, 1:],
        np.abs(cosines[:, 0, 1:] - lesson.facts[FACTS.index("a·b")]),
        *(np.isin(shortlists, side) for side in study.pairs[lesson.pairs].T),
        _places(np.where(listed, cosines[:, 0, 1:], _FAR)),
        *np.moveaxis(along[:, 1:], 2, 0), *by_example, *by_rival,
    ]  # fmt: skip
    questions = [
        np.tile([*lesson.facts, np.log(min(candidates, 400_000))], (len(words), 1)),
        listed.mean(axis=1), *about_examples, lengths[:, 0], along[:, 0],
    ]  # fmt: skip
    return Clues(
        np.stack(columns, axis=-1, dtype=np.float32),
        np.column_stack(questions).astype(np.float32),
        listed.astype(np.float32),
    )


def _by_example(
    study: Study, nearest: Ints, stack: Floats, wc: Floats
) -> tuple[list[Floats], list[Floats]]:
    """Clues to the words, and to the questions, from the nearest examples one by one."""
    a, b = study.sides[0, nearest], study.sides[1, nearest]
    (ca, wa), (cb, wb) = (np.split(side @ stack.mT, [1], axis=2) for side in (a, b))
    own = np.vecdot(a, b)[..., None]
    # A turn is the cosine between two steps: here w − c and b − a.
    turns = (wb - wa - cb + ca) / _distance(own) / _distance(wc)[:, None]
    nearby = _softmax(_SHARPNESS * ca, axis=1)
    ridge = np.eye(nearest.shape[1], dtype=np.float32) / 2
    regressed = np.linalg.solve(a @ a.mT + ridge, ca)
    means = [(weights.mT @ side)[:, 0] for weights in (nearby, regressed) for side in (wa, wb)]
    words = [
        wa.max(axis=1), wb.max(axis=1), wb.min(axis=1), *means,
        turns.mean(axis=1), turns.max(axis=1), turns.min(axis=1), (nearby.mT @ turns)[:, 0],
    ]  # fmt: skip
    return words, [(nearby.mT @ own)[:, 0], ca.max(axis=1), cb.max(axis=1)]


def _by_rival(cosines: Floats, on_step: Floats, length: float, listed: Floats) -> list[Floats]:
    """Check each word backwards: does another word of the shortlist lead to it better than c?

    The matrices have a row for each source s and a column for each target w.
    """
    size = cosines.shape[1]
    present = np.column_stack([np.ones(len(listed), bool), listed])
    out = np.where(present[:, :, None] & present[:, None] & ~np.eye(size, dtype=bool), 0, _FAR)
    backward = cosines - on_step[:, :, None] + out
    turns = (on_step[:, None] - on_step[:, :, None]) / length / _distance(cosines)
    fits = turns * np.maximum(cosines, 0) + out
    pairs = np.maximum(fits[:, 1:, 1:], 0) ** 2
    pairs *= pairs
    flow = (pairs.sum(axis=1) - pairs.sum(axis=2)) / (pairs.sum(axis=(1, 2))[:, None] + 1e-4)
    shares = listed / np.maximum(listed.sum(axis=1, keepdims=True), 1)
    near = _softmax(_SHARPNESS * (cosines[:, 0, 1:] + out[:, 0, 1:]), axis=1)
    means = np.stack([flow, shares, near], axis=1, dtype=np.float32) @ cosines[:, 1:, 1:]
    return [
        np.minimum(backward[:, 0, 1:] - backward[:, 1:, 1:].max(axis=1), 1),
        np.maximum((cosines + out)[:, 1:, 1:].max(axis=1), 0),
        np.maximum(fits[:, 1:, 1:].max(axis=1), 0),
        np.maximum(fits[:, 1:, 1:].max(axis=2), 0),
        turns[:, 0, 1:],
        *means.swapaxes(0, 1),
        _softmax(_SHARPNESS * backward[:, :, 1:], axis=1)[:, 0],
    ]


def _places(values: Floats) -> Floats:
    """The log of each value's rank in its line, from the highest."""
    return np.asarray(np.log1p((values[:, None] > values[:, :, None]).sum(axis=2)))


def _distance(cosines: Floats) -> Floats:
    return np.sqrt(np.maximum(2 - 2 * cosines, 1e-3))


def _softmax(values: Floats, axis: int) -> Floats:
    """The values are bounded, so they need no shift."""
    odds = np.exp(values)
    return np.asarray(odds / odds.sum(axis=axis, keepdims=True))

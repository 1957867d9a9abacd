"""The second stage of `consensus`: putting the shortlist that a scan found in a better order."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from wordturn.methods.base import MethodRecord
from wordturn.methods.consensus import SHORTLIST
from wordturn.methods.consensus.features import Features, describe
from wordturn.methods.consensus.network import fitted
from wordturn.methods.consensus.surroundings import Surroundings, batches, in_threads, surroundings
from wordturn.methods.similar_pairs import SAME_DIRECTION
from wordturn.search import (
    NO_ROW,
    Found,
    Machine,
    Sets,
    paired_dots,
)
from wordturn.support import progress
from wordturn.support.arrays import Bools, Floats, Ints, unit
from wordturn.vectors import Vectors

Part = TypeVar("Part")

_LEAST_LOGIT = -500.0
"""Keeps every probability above zero, which the rule `positive_only` asks of an answer."""


def depth(methods: Iterable[MethodRecord]) -> int:
    """How many rows the scan must keep for `reranked`; 0 if no method reorders."""
    return SHORTLIST if any(method.reorders for method in methods) else 0


def reranked(
    vectors: Vectors,
    method: MethodRecord,
    inputs: Ints,
    found: Found,
    barred: Sets,
    machine: Machine,
    answers: Sets | None = None,
) -> Found:
    """What the method finds, given what its scan found for these rows of a, b and c.

    A word of the shortlist scores its probability. Past the shortlist, ranks are the scan's, and a
    word scores its cosine times the least probability, so that scores keep falling.
    """
    if not method.reorders:
        return found
    asked = np.flatnonzero((found.top_rows != NO_ROW).any(axis=1) & ~_trivial(vectors, inputs))
    if not asked.size:
        return found
    width = min(SHORTLIST, found.top_rows.shape[1])
    shortlists = np.full((len(asked), SHORTLIST), NO_ROW)
    shortlists[:, :width] = found.top_rows[asked, :width]
    around = surroundings(vectors, inputs[asked], machine)
    logits = in_batches(fitted().logits, around, inputs[asked], shortlists, machine)
    chances = _probabilities(np.concatenate(logits), shortlists)
    least = np.where(shortlists == NO_ROW, 1, chances).min(axis=1)

    rows, scores = found.top_rows.copy(), found.top_scores.copy()
    rank, answer_score = found.rank.copy(), found.answer_score.copy()
    scores[asked] *= least[:, None]
    answer_score[asked] *= least
    order = np.argsort(-chances, axis=1, kind="stable")[:, :width]
    rows[asked, :width] = listed = np.take_along_axis(shortlists, order, axis=1)
    scores[asked, :width] = np.take_along_axis(chances, order, axis=1)
    if answers is not None:
        allowed = (listed != NO_ROW) & ~barred.holds(asked[:, None], listed)
        right = allowed & answers.holds(asked[:, None], listed)
        hits = np.flatnonzero(right.any(axis=1))
        first = right[hits].argmax(axis=1)
        rank[asked[hits]] = allowed.cumsum(axis=1)[hits, first]
        answer_score[asked[hits]] = scores[asked[hits], first]
    return Found(rows, scores, rank, answer_score)


def in_batches(
    use: Callable[[Features], Part],
    around: Surroundings,
    inputs: Ints,
    shortlists: Ints,
    machine: Machine,
) -> list[Part]:
    """Describe consecutive batches of questions, and `use` the features of each."""

    def work(batch: slice) -> Part:
        part = use(describe(around, inputs[batch], shortlists[batch]))
        advance(len(inputs[batch]))
        return part

    with progress.task("Reordering shortlists", len(inputs), shown=len(inputs) > 1) as advance:
        return in_threads(work, batches(len(inputs), len(around.centre)), machine)


def _trivial(vectors: Vectors, inputs: Ints) -> Bools:
    """Whether a has the direction of b or of c, as when "bye bye" is composed from "bye".

    The answer then has the other one's direction. The scan finds it, but the network has learned
    to pass over such words, which are nearly always the inputs themselves.
    """
    rows, slots = np.unique(inputs, return_inverse=True)
    units, (a, b, c) = unit(vectors.matrix[rows]), slots.T
    nearer = np.maximum(paired_dots(units, a, b), paired_dots(units, a, c))
    return np.asarray(2 - 2 * nearer <= SAME_DIRECTION)


def _probabilities(logits: Floats, shortlists: Ints) -> Floats:
    """The softmax of each shortlist, and minus infinity for its padding."""
    listed = shortlists != NO_ROW
    logits = np.where(listed, logits.astype(np.float64), -np.inf)
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), _LEAST_LOGIT))
    return np.where(listed, odds / odds.sum(axis=1, keepdims=True), -np.inf)

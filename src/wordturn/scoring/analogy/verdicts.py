"""Applying a protocol's rules to what the scan found (§4.3)."""

from dataclasses import dataclass

import numpy as np

from wordturn.methods.base import MethodRecord
from wordturn.protocol import Protocol
from wordturn.scoring import barring
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.mistakes import Errors
from wordturn.scoring.analogy.queries import Closeness
from wordturn.search import NO_ROW, Found, Sets
from wordturn.support.arrays import Bools, Floats, Ints

_GENSIM_WINDOW = 5
"""gensim looks for an answer among this many words."""


@dataclass(frozen=True)
class Verdicts:
    """How one method did on each covered question."""

    prediction: Ints
    right: Bools
    rank: Floats
    """Infinite where the right answer is barred or the question is undefined."""
    answer_score: Floats
    input_wins: Bools
    """Whether a, b or c is the best of all rows."""
    unanswerable: Bools
    """Whether every right answer is a barred input."""
    top_rows: Ints
    top_scores: Floats

    def right_at(self, k: int) -> Bools:
        return self.right if k == 1 else self.rank <= k


@dataclass(frozen=True)
class Run:
    """One method on one dataset. Each array has an entry for each covered question."""

    method: MethodRecord
    lookup: Lookup
    closeness: Closeness
    scores: Verdicts
    errors: Errors


def rows_to_keep(lookup: Lookup, protocol: Protocol, top: int) -> int:
    """How long a top list must be to leave `top` rows once the barred ones are taken out."""
    if protocol.like_gensim:
        return max(top, _GENSIM_WINDOW) + 3
    barred = lookup.barred("abc") != NO_ROW
    return top + int(barred.sum(axis=1).max(initial=0))


def answer_rows(lookup: Lookup) -> Sets:
    return lookup.answers.take(lookup.covered_questions[:, 1])


def score(lookup: Lookup, protocol: Protocol, found: Found, top: int) -> Verdicts:
    answers = answer_rows(lookup)
    # gensim's lists keep the variants, and it passes over them afterwards.
    barred = lookup.barred(protocol.bar, variants=not protocol.like_gensim)
    top_rows, top_scores = barring.allowed(found, barred, top)

    barred_first = lookup.barred(protocol.bar_top1 or protocol.bar)
    if protocol.like_gensim:
        first_rows, first_scores = _as_gensim(lookup, protocol, found, barred_first)
    elif protocol.bar_top1 is not None:
        first_rows, first_scores = barring.allowed(found, barred_first, 1)
    else:
        first_rows = top_rows
        first_scores = top_scores
    prediction = first_rows[:, 0].copy()
    rank = found.rank
    if protocol.positive_only:
        prediction = np.where(first_scores[:, 0] > 0, prediction, NO_ROW)
        rank = np.where(found.answer_score > 0, rank, np.inf)
    right = answers.holds(np.arange(len(prediction)), prediction)
    if protocol.bar_top1 is None:
        # Only gensim's window of five can make the first answer and the rank disagree.
        rank = np.where(right, 1, np.maximum(rank, 2))

    best = found.top_rows[:, :1]
    possible = answers - Sets.from_table(barred_first)
    return Verdicts(
        prediction=prediction,
        right=right,
        rank=rank,
        answer_score=found.answer_score,
        input_wins=((best == lookup.rows[:, :3]) & (best != NO_ROW)).any(axis=1),
        unanswerable=~right & (np.bincount(possible.queries, minlength=len(right)) == 0),
        top_rows=top_rows,
        top_scores=top_scores,
    )


def _as_gensim(
    lookup: Lookup, protocol: Protocol, found: Found, barred: Ints
) -> tuple[Ints, Floats]:
    """The first word of a short list that is not barred, or failing that the list's last word."""
    inputs = lookup.barred(protocol.bar_top1 or protocol.bar, variants=False)
    rows, scores = barring.allowed(found, inputs, _GENSIM_WINDOW)
    usable = (rows != NO_ROW) & (rows[:, :, None] != barred[:, None]).all(axis=2)
    last = np.maximum((rows != NO_ROW).sum(axis=1) - 1, 0)
    place = np.where(usable.any(axis=1), usable.argmax(axis=1), last)[:, None]
    return np.take_along_axis(rows, place, 1), np.take_along_axis(scores, place, 1)

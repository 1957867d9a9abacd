"""Applying a protocol's rules to what the scan found (§4.3)."""

from dataclasses import dataclass

import numpy as np

from wordturn.methods.base import MethodRecord
from wordturn.protocol import Protocol, barred_positions
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.mistakes import Errors
from wordturn.scoring.analogy.queries import Closeness
from wordturn.search import NO_ROW, Found, Sets
from wordturn.support.arrays import Bools, Floats, Ints

_GENSIM_WINDOW = 5
"""gensim looks for an answer among this many words."""


@dataclass(frozen=True)
class Scores:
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
    scores: Scores
    errors: Errors


def rows_to_keep(top: int) -> int:
    """How long a top list must be to leave `top` rows once the inputs are taken out."""
    return max(top, _GENSIM_WINDOW) + 3


def answer_rows(lookup: Lookup) -> Sets:
    return lookup.answers.take(lookup.covered_questions[:, 1])


def barred_rows(lookup: Lookup, bar: str, with_variants: bool) -> Sets:
    """The inputs that `bar` names, and if asked their case variants."""
    positions = barred_positions(bar)
    barred = Sets.from_table(lookup.rows[:, positions])
    for position in positions if with_variants else []:
        variants = lookup.target_variants if position == 1 else lookup.source_variants
        if position == 2 or not lookup.per_pair:
            barred |= variants.take(lookup.covered_questions[:, position // 2])
    return barred


def score(lookup: Lookup, protocol: Protocol, found: Found, top: int) -> Scores:
    questions = np.arange(len(lookup.rows))
    rows, scores = first_rows, first_scores = _without_barred(lookup, found, protocol.bar)
    if protocol.bar_top1 is not None:
        first_rows, first_scores = _without_barred(lookup, found, protocol.bar_top1)
    place = _first_answer(lookup, protocol, first_rows)
    prediction, rank = first_rows[questions, place], found.rank
    if protocol.positive_only:
        prediction = np.where(first_scores[questions, place] > 0, prediction, NO_ROW)
        rank = np.where(found.answer_score > 0, rank, np.inf)
    answers = answer_rows(lookup)
    right = answers.holds(questions, prediction)
    if protocol.bar_top1 is None:
        # Only gensim's window of five can make the first answer and the rank disagree.
        rank = np.where(right, 1, np.maximum(rank, 2))
    best = found.top_rows[:, :1]
    input_wins = ((best == lookup.rows[:, :3]) & (best != NO_ROW)).any(axis=1)
    allowed = answers - barred_rows(
        lookup, protocol.bar_top1 or protocol.bar, protocol.skip_variants
    )
    unanswerable = ~right & (np.bincount(allowed.queries, minlength=len(right)) == 0)
    tops = rows[:, :top], scores[:, :top]
    return Scores(prediction, right, rank, found.answer_score, input_wins, unanswerable, *tops)


def _without_barred(lookup: Lookup, found: Found, bar: str) -> tuple[Ints, Floats]:
    """The top lists less the barred inputs. Each loses three rows, the last ones if need be."""
    kept = np.ones(found.top_rows.shape, bool)
    for position in barred_positions(bar):
        kept &= found.top_rows != lookup.rows[:, position, None]
    kept |= found.top_rows == NO_ROW
    width = found.top_rows.shape[1] - 3
    kept &= kept.cumsum(axis=1, dtype=np.int16) <= width
    return found.top_rows[kept].reshape(-1, width), found.top_scores[kept].reshape(-1, width)


def _first_answer(lookup: Lookup, protocol: Protocol, rows: Ints) -> Ints:
    """The place of the answer in each top list: the first, unless variants are skipped."""
    if not protocol.skip_variants:
        return np.zeros(len(rows), np.int64)
    window = rows[:, :_GENSIM_WINDOW]
    variants = barred_rows(lookup, protocol.bar_top1 or protocol.bar, True)
    allowed = (window != NO_ROW) & ~variants.holds(np.arange(len(rows))[:, None], window)
    last = np.maximum((window != NO_ROW).sum(axis=1) - 1, 0)
    places: Ints = np.where(allowed.any(axis=1), allowed.argmax(axis=1), last)
    return places

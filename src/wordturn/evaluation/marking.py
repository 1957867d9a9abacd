"""Applying a protocol's rules to what the scan found (§4.3)."""

from dataclasses import dataclass

import numpy as np

from wordturn.evaluation.lookup import NO_PAIR, Sheet
from wordturn.protocol import Protocol, barred_positions
from wordturn.search import NO_ROW, Found, Sets
from wordturn.support.arrays import Bools, Floats, Ints

_GENSIM_WINDOW = 5


@dataclass(frozen=True)
class Marks:
    """How one method did on each covered question."""

    prediction: Ints
    right: Bools
    rank: Floats
    """Infinite where the right answer is barred or the question is undefined."""
    answer_score: Floats
    input_wins: Bools
    """Whether a, b or c is the best of all rows."""
    top_rows: Ints
    top_scores: Floats


def rows_to_keep(top: int) -> int:
    """How long a top list must be to leave `top` rows once the inputs are taken out."""
    return max(top, _GENSIM_WINDOW) + 3


class Marker:
    """The answers and barred rows of a sheet under a protocol."""

    def __init__(self, sheet: Sheet, protocol: Protocol) -> None:
        self._sheet, self._protocol = sheet, protocol
        self._questions = np.arange(len(sheet.rows))
        self.answers = sheet.lookup.answers.take(sheet.covered_pairs[:, 1])
        self.barred = self._with_variants(protocol.bar)

    def mark(self, found: Found, top: int) -> Marks:
        protocol = self._protocol
        rows, scores = self._allowed(found, protocol.bar)
        first_rows, first_scores = (
            (rows, scores) if protocol.bar_top1 is None else self._allowed(found, protocol.bar_top1)
        )
        place = self._first_answer(first_rows)
        prediction, rank = first_rows[self._questions, place], found.rank
        if protocol.positive_only:
            prediction = np.where(first_scores[self._questions, place] > 0, prediction, NO_ROW)
            rank = np.where(found.answer_score > 0, rank, np.inf)
        right = self.answers.holds(self._questions, prediction)
        if protocol.bar_top1 is None:
            # Only gensim's window of five can make the first answer and the rank disagree.
            rank = np.where(right, 1, np.maximum(rank, 2))
        best = found.top_rows[:, :1]
        input_wins = ((best == self._sheet.rows[:, :3]) & (best != NO_ROW)).any(axis=1)
        return Marks(
            prediction, right, rank, found.answer_score, input_wins, rows[:, :top], scores[:, :top]
        )

    def _allowed(self, found: Found, bar: str) -> tuple[Ints, Floats]:
        """The top lists without the barred rows."""
        dropped = np.zeros(found.top_rows.shape, bool)
        for position in barred_positions(bar):
            dropped |= found.top_rows == self._sheet.rows[:, position, None]
        order = np.argsort(dropped, axis=1, kind="stable")
        rows = np.take_along_axis(np.where(dropped, NO_ROW, found.top_rows), order, axis=1)
        return rows, np.take_along_axis(found.top_scores, order, axis=1)

    def _first_answer(self, rows: Ints) -> Ints:
        """The place of the answer in each allowed list."""
        if not self._protocol.skip_variants:
            return np.zeros(len(rows), np.int64)
        window = rows[:, :_GENSIM_WINDOW]
        variants = self._with_variants(self._protocol.bar_top1 or self._protocol.bar)
        fresh = (window != NO_ROW) & ~variants.holds(self._questions[:, None], window)
        last = np.maximum((window != NO_ROW).sum(axis=1) - 1, 0)
        places: Ints = np.where(fresh.any(axis=1), fresh.argmax(axis=1), last)
        return places

    def _with_variants(self, bar: str) -> Sets:
        """The barred rows, and their case variants if the protocol passes over those."""
        sheet, positions = self._sheet, barred_positions(bar)
        barred = Sets.from_table(sheet.rows[:, positions])
        for position in positions if self._protocol.skip_variants else []:
            pairs = sheet.covered_pairs[:, position // 2]
            variants = (
                sheet.lookup.target_variants if position == 1 else sheet.lookup.source_variants
            )
            if (pairs != NO_PAIR).all():
                barred |= variants.take(pairs)
        return barred

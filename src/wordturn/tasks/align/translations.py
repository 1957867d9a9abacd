"""What `Alignment.translate` returns, and how its rows are made."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

import numpy as np

from wordturn.casing import KEYS, Case
from wordturn.report.base import Report
from wordturn.report.guesses import guesses_table
from wordturn.report.table import Layout
from wordturn.search import NO_ROW
from wordturn.support.wording import counted
from wordturn.tasks.align.fitting import Fit
from wordturn.tasks.align.translator import BUILT_IN, Translator, Weights, confidence_of
from wordturn.vectors import find_rows

_SHOWN = 20


class TranslationRow(TypedDict):
    source: str
    target: str | None
    confidence: float | None
    runner_up: str | None
    note: str


class Translations(Report[TranslationRow]):
    """A row for each word: `source`, `target`, `confidence`, `runner_up` and `note`.

    `Alignment.translate` returns one. A word with no translation has None for its target, and a
    note says why. Saved as `.csv`, the rows can be another alignment's dictionary.
    """

    _row_keys = tuple(TranslationRow.__annotations__)

    def __init__(
        self,
        signature: str,
        inputs: Sequence[Path],
        rows: Sequence[TranslationRow],
        facts: Sequence[tuple[str, str]],
        *,
        words: int,
        calibration: str,
    ) -> None:
        """`words` is how many were asked about, and `calibration` what the confidence rests on."""
        chances = [row["confidence"] or 0.0 for row in rows if row["target"] is not None]
        summary = f"{len(chances):,} of {counted(words, 'word')}"
        if chances:
            summary += f"; about {round(sum(chances)):,} should be right"
        notes = [f"Confidence is the chance that the translation is right. {calibration}"]
        super().__init__(
            signature,
            inputs,
            rows,
            Layout([*facts, ("Translated", summary)], [], notes),
            translated=len(chances),
            expected_right=sum(chances),
            calibration=calibration,
        )

    def _layout(self, most: int | None = None) -> Layout:
        shown = self.rows[:most]
        tables = [guesses_table("Translations", shown, len(self.rows))] if shown else []
        return replace(super()._layout(), tables=tables)

    def _brief(self) -> Layout:
        return self._layout(_SHOWN)


def translate(
    translator: Translator, fit: Fit, words: Sequence[str], case: Case
) -> list[TranslationRow]:
    """`translator` is that of the `fit`, or a copy whose source has composed words too."""
    source, target, _ = translator.sides
    row_of = find_rows(source.vectors, words, case)
    rank_of = {word: int(source.rank_of_row[row]) for word, row in row_of.items()}
    ranks = set(rank_of.values()) - {NO_ROW}
    unlike_held_out: set[int] = set()
    if fit.calibrated_on_shared:
        shared = find_rows(target.vectors, [source.words[rank] for rank in ranks], case)
        unlike_held_out = {rank for rank in ranks if source.words[rank] not in shared}
    answers = _answers(translator, fit.weights, sorted(ranks - unlike_held_out), case)
    answers |= _answers(translator, BUILT_IN, sorted(unlike_held_out), case)
    rows: list[TranslationRow] = []
    for word in words:
        if word not in rank_of:
            rows.append(left_blank(word, "not in the source"))
        elif rank_of[word] == NO_ROW:
            rows.append(left_blank(word, "its vector is zero or not finite"))
        else:
            rows.append({**answers[rank_of[word]], "source": word})
    return rows


def left_blank(word: str, why: str) -> TranslationRow:
    return {"source": word, "target": None, "confidence": None, "runner_up": None, "note": why}


def _answers(
    translator: Translator, weights: Weights, ranks: Sequence[int], case: Case
) -> dict[int, TranslationRow]:
    if not ranks:
        return {}
    source, target, _ = translator.sides
    lists = translator.shortlists(np.array(ranks))
    scores = lists.features @ weights.ranking
    in_order = np.take_along_axis(lists.targets, np.argsort(-scores, axis=1, kind="stable"), axis=1)
    chances = confidence_of(lists, scores, weights)
    # Of a word's several translations in the dictionary, the first is given.
    given = dict(reversed(translator.given.tolist()))
    key = KEYS[case]
    answers: dict[int, TranslationRow] = {}
    for rank, candidates, chance in zip(ranks, in_order.tolist(), chances.tolist(), strict=True):
        best = target.words[given.get(rank, candidates[0])]
        others = (target.words[candidate] for candidate in candidates)
        answers[rank] = {
            "source": source.words[rank],
            "target": best,
            "confidence": 1.0 if rank in given else chance,
            "runner_up": next((word for word in others if key(word) != key(best)), None),
            "note": "from the dictionary" if rank in given else "",
        }
    return answers

"""Answering words from the examples that the vectors have, in the user's own spelling."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from wordturn.casing import KEYS
from wordturn.dialect import option
from wordturn.errors import CoverageError, warn
from wordturn.methods.consensus import learned
from wordturn.scoring.barring import rows_barred_by
from wordturn.scoring.settings import Settings
from wordturn.search import NO_ROW, Sets
from wordturn.support.arrays import Ints, has_direction, lengths
from wordturn.support.wording import counted, some, suggestion
from wordturn.tasks.fill.result import ExampleRow, FillRow
from wordturn.vectors import Vectors, composable, find_rows

_LISTED = 4
"""Enough answers that one after the first is seldom the first in another case."""


class Filler:
    """A vocabulary, and the examples that it has."""

    def __init__(
        self,
        vectors: Vectors,
        examples: Sequence[tuple[str, str]],
        words: Sequence[str],
        settings: Settings,
    ) -> None:
        self._settings, case = settings, settings.protocol.case
        wanted = {*filter(None, words), *(word for pair in examples for word in pair)}
        self.vectors, listed = settings.vocabulary.for_closed_set(vectors, wanted)
        self.candidates = None if listed is None else np.unique(list(listed.values()))
        self._row_of = find_rows(self.vectors, wanted, case)
        self._makeable = composable(self.vectors, wanted - self._row_of.keys(), case)
        self.examples = self._usable(list(dict.fromkeys(examples)))
        self._pairs = np.array([[self._row_of[word] for word in pair] for pair in self.examples])
        targets = {target: self._row_of[target] for _, target in self.examples}
        self._spelling = {row: word for word, row in (targets | (listed or {})).items()}
        # Vectors that have only lower case should not answer `tokyo` under `Paris` and `Lima`.
        self._is_titled = all(
            word != self.vectors.words[row] and word == self.vectors.words[row].title()
            for word, row in targets.items()
        )

    def answers(self, words: Iterable[str]) -> dict[str, FillRow]:
        rows = {word: self._unasked(word) for word in words}
        if asked := [word for word, row in rows.items() if not row["note"]]:
            questions = learned.Questions.sharing(self._rows(asked), self._pairs)
            found = learned.answer(
                *(self.vectors, questions, self._barred(asked), _LISTED, self._settings.machine),
                candidates=self.candidates,
            )
            for word, best, chances in zip(asked, found.top_rows, found.top_scores, strict=True):
                rows[word] = self._row(word, best[best != NO_ROW], float(chances[0]))
        return rows

    def checked(self) -> list[ExampleRow]:
        """Each example as the others answer it, the one that fits least first."""
        if len(self.examples) < 2:
            return []
        barred = self._barred([source for source, _ in self.examples])
        machine = self._settings.machine
        found = learned.cross_check(self.vectors, self._pairs, barred, machine, self.candidates)
        rows = [
            ExampleRow(
                source=source,
                target=target,
                prediction=None if best == NO_ROW else self._spelled(best),
                rank=int(rank) if np.isfinite(rank) else None,
                confidence=float(chance) if np.isfinite(chance) else None,
            )
            for (source, target), best, rank, chance in zip(
                self.examples, found.top_rows[:, 0], found.rank, found.answer_score, strict=True
            )
        ]
        return [rows.pop(learned.least_fitting(found)), *rows]

    def _usable(self, examples: list[tuple[str, str]]) -> list[tuple[str, str]]:
        words = dict.fromkeys(word for pair in examples for word in pair)
        lost = [word for word in words if not self._has_vector(word)]
        kept = [pair for pair in examples if not set(pair).intersection(lost)]
        if lost:
            problem = f"{self.vectors.name} has no vector for {some(lost)}"
            remedy = "" if lost[0] in self._row_of else suggestion(lost[0], self.vectors.words)
            remedy += f" {option('compose')} would build one." * (lost[0] in self._makeable)
            if not kept:
                raise CoverageError(f"{problem}, so no example can be used.{remedy}")
            left_out = counted(len(examples) - len(kept), "example")
            warn(f"{problem}, which leaves out {left_out}.{remedy}")
        return kept

    def _has_vector(self, word: str) -> bool:
        row = self._row_of.get(word)
        return row is not None and bool(has_direction(lengths(self.vectors.matrix[row])))

    def _unasked(self, word: str) -> FillRow:
        """The row of a word that needs no search, or else one with no note."""
        row = FillRow(source=word, target=None, confidence=None, runner_up=None, note="")
        if word not in self._row_of:
            hint = "; it can be composed" * (word in self._makeable)
            return row | {"note": f"not in the vectors{hint}" if word else "no word"}
        given = np.flatnonzero(self._pairs[:, 0] == self._row_of[word])
        if len(given) and (self.candidates is None or self._pairs[given[0], 1] in self.candidates):
            target: str = self.examples[given[0]][1]
            return row | {"target": target, "confidence": 1.0, "note": "given as an example"}
        return row

    def _row(self, word: str, best: Ints, chance: float) -> FillRow:
        if not len(best):
            note = "no word can answer" if self._has_vector(word) else "its vector is zero"
            return FillRow(source=word, target=None, confidence=None, runner_up=None, note=note)
        (first, *others), fold = map(self._spelled, best), KEYS["fold"]
        stored, origin = self.vectors.words[self._row_of[word]], self.vectors.origin
        is_news = stored in origin.composed and not (origin.composer and origin.composer.always)
        return FillRow(
            source=word,
            target=first,
            confidence=chance,
            runner_up=next((other for other in others if fold(other) != fold(first)), None),
            note="composed from parts" if is_news else "",
        )

    def _spelled(self, row: int) -> str:
        """A word as the user spells it, or would."""
        word = self.vectors.words[row]
        return self._spelling.get(row) or (word.title() if self._is_titled else word)

    def _rows(self, words: Sequence[str]) -> Ints:
        return np.array([self._row_of[word] for word in words])

    def _barred(self, words: Sequence[str]) -> Sets:
        rules = replace(self._settings.protocol, skip_variants=True)
        return Sets.from_table(rows_barred_by(self.vectors, words, rules))

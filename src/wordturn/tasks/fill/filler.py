"""From guesses to rows: answers in the user's own spelling, and a check of each example."""

import string
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import OSA

from wordturn.casing import KEYS, as_text
from wordturn.dialect import option
from wordturn.errors import CoverageError, warn
from wordturn.scoring.settings import Settings
from wordturn.support.wording import counted, some, suggestion
from wordturn.tasks.fill.guessing import Candidate, Guesser, find_usable_rows, fold
from wordturn.tasks.fill.result import ExampleRow, FillRow
from wordturn.tasks.fill.rules import Pair, precedent_of
from wordturn.vectors import Vectors, composable

_MOST_FOLDS = 20
_BORNE_OUT = 0.15
"""A first row with this confidence is a pair. Few headers reach it."""
_SURE = 0.8
_UNLIKELY = 0.002
"""An example is doubtful if the others are sure of another answer, and find its own unlikely."""


class Filler:
    """Fills in words from one vocabulary. `words` are all that it may be asked or shown."""

    def __init__(self, vectors: Vectors, words: set[str], settings: Settings) -> None:
        self._case, self._machine = settings.protocol.case, settings.machine
        self.vectors, _ = settings.vocabulary.for_closed_set(vectors, words)
        self._row_of = find_usable_rows(self.vectors, words, self._case)
        self._composable = composable(self.vectors, words - self._row_of.keys(), self._case)
        candidates = settings.vocabulary.candidates
        self._listed = candidates.words if candidates else None

    def bears_out(self, pair: Pair, others: list[Pair]) -> bool:
        """Whether the other examples show this to be one of them, and not a table's header."""
        guesser = Guesser(self.vectors, [others], self._case, self._machine)
        ((_, ranked),) = guesser.rank([pair[0]], np.zeros(1, int))
        own = next((one for one in ranked if one.word == fold(pair[1])), None)
        if own is None:
            return False
        is_alone_in_capitals = pair[0][0].isupper() and not any(x[0].isupper() for x, _ in others)
        return own.is_spelled or (own.confidence >= _BORNE_OUT and not is_alone_in_capitals)

    def require_usable(self, examples: list[Pair], advice: str) -> int:
        """Count the examples that have vectors or a rule of spelling, and speak up about others."""
        unusable = [
            pair
            for pair in examples
            if not (self._row_of.keys() >= set(pair) or precedent_of(*map(fold, pair)).rules)
        ]
        if unusable:
            words = dict.fromkeys(word for pair in unusable for word in pair)
            missing = [word for word in words if word not in self._row_of]
            problem = f"{self.vectors.name} has no vector for {some(missing)}"
            remedy = suggestion(missing[0], self.vectors.words)
            if missing[0] in self._composable:
                remedy += f" {option('compose')} would build one."
            remedy = f"{remedy} {advice}".rstrip()
            if len(unusable) == len(examples):
                raise CoverageError(f"{problem}, so no example can be used.{remedy}")
            warn(f"{problem}, which leaves out {counted(len(unusable), 'example')}.{remedy}")
        return len(examples) - len(unusable)

    def fill(
        self, examples: list[Pair], words: Sequence[str]
    ) -> tuple[dict[str, FillRow], list[ExampleRow]]:
        """Each word's row, and each example as the other examples answer it."""
        # A fixed number of folds keeps the cost of the check in proportion to the examples.
        folds = min(len(examples), _MOST_FOLDS) if len(examples) > 1 else 0
        sets = [[x for n, x in enumerate(examples) if n % folds != held] for held in range(folds)]
        guesser = Guesser(self.vectors, [*sets, examples], self._case, self._machine)
        style = _Style(self.vectors, examples, self._listed)

        key = KEYS[self._case]
        given = {
            key(source): target
            for source, target in reversed(examples)
            if self._listed is None or style.is_listed(target)
        }
        rows = {"": _blank("", "no word")}
        for word in words:
            if key(word) in given:
                known = _blank(word, "given as an example")
                rows[word] = known | {"target": given[key(word)], "confidence": 1.0}
        asked = [word for word in dict.fromkeys(words) if word not in rows]
        for place, ranked in guesser.rank(asked, np.full(len(asked), folds), self._listed):
            rows[asked[place]] = self._row(asked[place], ranked, style)
        return rows, self._checked(guesser, examples, folds, style) if folds else []

    def _row(self, word: str, ranked: list[Candidate], style: "_Style") -> FillRow:
        if word not in self._row_of:
            note = "not in the vectors"
            if ranked and ranked[0].is_spelled:
                note = "by spelling alone"
            elif word in self._composable:
                note += "; it can be composed"
        elif not ranked:
            note = "no word can answer"
        elif not ranked[0].rows:
            note = "by spelling alone"
        else:
            note = "composed from parts" if self._was_composed(word) else ""
        if not ranked:
            return _blank(word, note)
        return FillRow(
            source=word,
            target=style.written(ranked[0], word),
            confidence=ranked[0].confidence,
            runner_up=style.written(ranked[1], word) if len(ranked) > 1 else None,
            note=note,
        )

    def _was_composed(self, word: str) -> bool:
        """An encoder makes every vector, so that is not worth a note."""
        origin = self.vectors.origin
        if origin.composer and origin.composer.always:
            return False
        return self.vectors.words[self._row_of[word]] in origin.composed

    def _checked(
        self, guesser: Guesser, examples: list[Pair], folds: int, style: "_Style"
    ) -> list[ExampleRow]:
        sources, targets = zip(*examples, strict=True)
        listed = None if self._listed is None else [*self._listed, *targets]
        rows = {}
        for place, ranked in guesser.rank(sources, np.arange(len(examples)) % folds, listed):
            source, target = examples[place]
            words = [one.word for one in ranked]
            rank = words.index(fold(target)) + 1 if fold(target) in words else None
            confidence = ranked[rank - 1].confidence if rank else 0.0
            # Two examples that disagree do not show which is wrong, and `cut : cut` is no typo.
            can_judge = len(examples) > 2 and bool(ranked) and fold(source) != fold(target)
            rows[place] = ExampleRow(
                source=source,
                target=target,
                prediction=style.written(ranked[0], source) if ranked else None,
                rank=rank,
                confidence=confidence,
                doubtful=can_judge and self._is_doubtful(target, confidence, ranked[0]),
            )
        return [rows[place] for place in range(len(examples))]

    def _is_doubtful(self, target: str, confidence: float, best: Candidate) -> bool:
        """Whether the others speak against an example. Spelling alone knows of no exceptions."""
        if not best.rows or best.word == fold(target):
            return False
        if target not in self._row_of and OSA.distance(fold(target), best.word) == 1:
            return best.confidence >= 0.5  # A slip of one letter has made it an unknown word.
        return best.confidence >= _SURE and confidence < _UNLIKELY


def _blank(word: str, note: str) -> FillRow:
    return FillRow(source=word, target=None, confidence=None, runner_up=None, note=note)


class _Style:
    """Writes answers as the user writes the examples: `Tokyo` under `Paris` and `Lima`."""

    def __init__(
        self, vectors: Vectors, examples: list[Pair], listed: Sequence[str] | None
    ) -> None:
        self._words = vectors.words
        self._listed = {fold(word): word for word in reversed(listed or ())}
        self._targets = {fold(target): target for _, target in examples}
        self._has_underscores = any("_" in word for pair in examples for word in pair)
        casings = [(_casing(source), _casing(target)) for source, target in examples]
        ((commonest, count),) = Counter(target for _, target in casings).most_common(1)
        follows_source = sum(source == target for source, target in casings) >= count
        self._casing = None if follows_source else commonest

    def is_listed(self, word: str) -> bool:
        return fold(word) in self._listed

    def written(self, candidate: Candidate, source: str) -> str:
        if candidate.word == fold(source) and not self._listed:
            return source
        if own := self._listed.get(candidate.word) or self._targets.get(candidate.word):
            return own
        casing = self._casing or _casing(source)
        stored = [self._words[row] for row in candidate.rows]
        if candidate.is_spelled or not stored:
            word = _with_capitals_of(source, candidate.word, casing)
        elif casing is str.upper or stored[0].islower() or casing(candidate.word) in stored:
            word = casing(candidate.word)
            if casing is str.capitalize:
                word = string.capwords(word, "_")
        else:
            word = stored[0]  # The vectors know better, as with `USA` and `McCartney`.
        return word if self._has_underscores or "_" in source else as_text(word)


def _casing(word: str) -> Callable[[str], str]:
    """The function that gives a word in lower case the capitals of this one."""
    if word.isupper() and len(word) > 1:
        return str.upper
    return str.capitalize if word[0].isupper() else str.lower


def _with_capitals_of(source: str, word: str, casing: Callable[[str], str]) -> str:
    """A made word keeps the source's own letters as far as it can, as `iPhones` does."""
    if casing is not _casing(source):
        return casing(word)
    kept = max(n for n in range(len(source) + 1) if word.startswith(fold(source[:n])))
    if not kept:
        return casing(word)
    rest = word[len(fold(source[:kept])) :]
    return source[:kept] + (rest.upper() if casing is str.upper else rest)

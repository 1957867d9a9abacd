"""Guessing targets: the words that spelling makes join the vectors' shortlist, and are reranked."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wordturn.casing import KEYS, Case
from wordturn.methods.consensus.features import Features, ShortlistBatch, describe
from wordturn.methods.consensus.network import fitted_network
from wordturn.methods.consensus.shortlists import Shortlister
from wordturn.methods.consensus.survey import ExampleSummaries, Survey, has_vector
from wordturn.search import NO_ROW, Machine, Sets, single_threaded_blas
from wordturn.support import progress
from wordturn.support.arrays import Ints
from wordturn.tasks.fill.related_words import RelatedWords
from wordturn.tasks.fill.rules import Pair
from wordturn.tasks.fill.spelling import Evidence, Speller
from wordturn.tasks.fill.spelling_features import WrittenExamples, WrittenShortlists, passed_over
from wordturn.vectors import Vectors, find_rows, find_variants

SHORTLIST = 56
"""A sheet has fewer questions than a dataset, so `fill` can weigh more words than `consensus`."""
WIDTH = SHORTLIST + 8
"""The vectors' shortlist, and room for words that it lacks."""

fold = KEYS["fold"]


class Candidate(NamedTuple):
    """A possible target."""

    word: str
    """Folded: in lower case, with `_` for a space."""
    confidence: float
    rows: list[int]
    """Its rows on the shortlist, one for each case that it has there."""
    is_spelled: bool
    """Whether a rule of spelling made it."""


class Described(NamedTuple):
    """A few questions' shortlists, ready for the network."""

    questions: Ints
    shortlists: WrittenShortlists
    features: Features


class Guesser:
    """Answers words from any of several sets of examples. No word needs to have a vector."""

    def __init__(
        self,
        vectors: Vectors,
        example_sets: Sequence[Sequence[Pair]],
        case: Case,
        machine: Machine,
    ) -> None:
        self._vectors, self._sets, self._case = vectors, example_sets, case
        words = {word for own in example_sets for pair in own for word in pair}
        row_of = find_usable_rows(vectors, words, case)
        self._rows = [
            np.array([[row_of.get(word, NO_ROW) for word in pair] for pair in own])
            for own in example_sets
        ]
        # An unchanged form has no step, so only its spelling can teach anything.
        self.survey = Survey(vectors, [own[own[:, 0] != own[:, 1]] for own in self._rows], machine)
        self._related = RelatedWords(self.survey)

    def rank(
        self, words: Sequence[str], sets: Ints, listed: Sequence[str] | None = None
    ) -> Iterator[tuple[int, list[Candidate]]]:
        """Each word's place and its candidates, the best first. `sets` gives each word's examples.

        With `listed`, only those words can be answers.
        """
        with progress.task("Weighing answers", len(words)) as advance:
            for questions, written, features in self.describe(words, sets, listed):
                chances = fitted_network().probabilities(features).tolist()
                rows = written.rows.tolist()
                lines = zip(written.words, rows, chances, written.made, strict=True)
                for place, line in zip(questions.tolist(), lines, strict=True):
                    yield place, _merged(*line)
                advance(len(chances))

    def describe(
        self, words: Sequence[str], sets: Ints, listed: Sequence[str] | None = None
    ) -> Iterator[Described]:
        """The shortlists of `rank`, with the features of their vectors and their spelling."""
        row_of = find_usable_rows(self._vectors, {*words, *(listed or ())}, self._case)
        rows = np.array([row_of.get(word, NO_ROW) for word in words], int)
        variants = find_variants(self._vectors, words, "fold")
        barred = Sets.from_lists([variants.get(word, []) for word in words])
        barred |= Sets.from_table(rows[:, None])
        if listed is None:
            allowed, candidates = None, np.arange(len(self.survey.stored))
        else:
            allowed = {fold(word): row_of.get(word, NO_ROW) for word in listed}
            candidates = np.setdiff1d(np.array(list(allowed.values()), int), NO_ROW)
        shortlister = Shortlister(self.survey, rows, sets, barred, candidates)

        # A batch may span several sets, and a set several batches.
        examples: dict[int, WrittenExamples] = {}
        with single_threaded_blas():
            for batches, _ in shortlister.scans(np.arange(len(words)), SHORTLIST):
                for batch in batches:
                    for place, own in enumerate(np.unique(sets[batch.questions]).tolist()):
                        if own not in examples:
                            examples = {own: self._examples(own, batch.summaries, place)}
                        part = batch.of_set(place)
                        sources = [words[question] for question in part.questions]
                        yield self._described(part, sources, examples[own], allowed)

    def _examples(
        self, example_set: int, summaries: ExampleSummaries, place: int
    ) -> WrittenExamples:
        step = summaries.probes["agreed step"][place]
        pairs = [(fold(source), fold(target)) for source, target in self._sets[example_set]]
        speller = Speller(pairs, self._related, step)
        leads = passed_over(self.survey, summaries.pairs[place], step)
        return WrittenExamples(self.survey, pairs, self._rows[example_set], speller, leads)

    def _described(
        self,
        batch: ShortlistBatch,
        sources: list[str],
        examples: WrittenExamples,
        allowed: dict[str, int] | None,
    ) -> Described:
        sources = list(map(fold, sources))
        made = [examples.speller.spell(source) for source in sources]
        if allowed is None:
            offered = {word for own in made for word in own}
            row_of = find_usable_rows(self._vectors, offered, "fold")
            # A made word has a composed row only by the accident of what else was asked.
            stored = len(self.survey.stored)
            row_of = {word: row for word, row in row_of.items() if row < stored}
            row_of = dict.fromkeys(offered, NO_ROW) | row_of | examples.likely_targets
        else:
            row_of = allowed

        source_rows = batch.words
        rows = np.full((len(sources), WIDTH), NO_ROW)
        lines = []
        for place, (source, own) in enumerate(zip(sources, made, strict=True)):
            found = batch.rows[place] if source_rows[place] != NO_ROW else batch.rows[place, :0]
            kept = found[found != NO_ROW].tolist()
            line = [fold(self._vectors.words[row]) for row in kept]
            added = _best_made(own, row_of) + [x for x in examples.likely_targets if x != source]
            for word in dict.fromkeys(added):
                if word in row_of and word not in line and len(line) < WIDTH:
                    line.append(word)
                    kept.append(row_of[word])
            rows[place, : len(kept)] = kept
            lines.append(line + [""] * (WIDTH - len(line)))

        by_vectors = describe(self.survey, batch._replace(rows=rows))
        written = WrittenShortlists(sources, source_rows, lines, rows, made, allowed is not None)
        by_spelling = examples.describe(written)
        features = Features(
            np.concatenate([by_vectors.words, by_spelling.words], axis=2),
            np.concatenate([by_vectors.questions, by_spelling.questions], axis=1),
            by_spelling.listed,
        )
        return Described(batch.questions, written, features)


def find_usable_rows(vectors: Vectors, words: set[str], case: Case) -> dict[str, int]:
    """The row of each word whose vector is finite and not zero."""
    row_of = find_rows(vectors, words, case)
    usable = has_vector(vectors, np.array(list(row_of.values()), int))
    return {word: row for (word, row), ok in zip(row_of.items(), usable, strict=True) if ok}


def _best_made(made: Mapping[str, Evidence], row_of: Mapping[str, int]) -> list[str]:
    """The made words that may answer, by a rough order that only decides which are shortlisted."""
    merits = {
        word: evidence.vote + evidence.vocabulary_vote + (0 if row_of[word] == NO_ROW else 0.3)
        for word, evidence in made.items()
        if word in row_of
    }
    return sorted(merits, key=lambda word: (-merits[word], word))


def _merged(
    words: list[str], rows: list[int], chances: list[float], made: Mapping[str, Evidence]
) -> list[Candidate]:
    """One candidate for all the cases of a word, the likeliest first."""
    totals: dict[str, float] = defaultdict(float)
    rows_of = defaultdict(list)
    for word, row, chance in zip(words, rows, chances, strict=True):
        if word:
            totals[word] += chance
            if row != NO_ROW:
                rows_of[word].append(row)
    merged = [
        Candidate(word, total, sorted(rows_of[word]), word in made)
        for word, total in totals.items()
    ]
    return sorted(merged, key=lambda candidate: -candidate.confidence)

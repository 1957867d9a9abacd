"""Guessing targets: the words that spelling makes join the vectors' shortlist, and are reranked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Postfix, Prefix
from rapidfuzz.process import cdist, cpdist

from wordturn.casing import KEYS, Case
from wordturn.methods.consensus.features import Features, ShortlistBatch, describe
from wordturn.methods.consensus.network import fitted_network
from wordturn.methods.consensus.shortlists import SHORTLIST, Shortlister
from wordturn.methods.consensus.survey import Survey, has_vector
from wordturn.search import NO_ROW, Machine, Sets, single_threaded_blas
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints
from wordturn.tasks.fill.spelling import Evidence, Pair, RelatedWords, Speller, precedent_of
from wordturn.vectors import Vectors, find_rows, find_variants

WIDTH = SHORTLIST + 8
"""The vectors' shortlist, and room for words that it lacks."""
_SAMPLED_EXAMPLES = 16
_EVIDENCE = attrgetter(*Evidence.__slots__)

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
    words: list[list[str]]
    """Folded, and padded with empty strings."""
    rows: Ints
    made: list[dict[str, Evidence]]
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
        row_of = usable_rows(vectors, words, case)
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
            for batch in self.describe(words, sets, listed):
                chances = fitted_network().probabilities(batch.features).tolist()
                lines = zip(batch.words, batch.rows.tolist(), chances, batch.made, strict=True)
                for place, line in zip(batch.questions.tolist(), lines, strict=True):
                    yield place, _merged(*line)
                advance(len(chances))

    def describe(
        self, words: Sequence[str], sets: Ints, listed: Sequence[str] | None = None
    ) -> Iterator[Described]:
        """The shortlists of `rank`, with the features of their vectors and their spelling."""
        row_of = usable_rows(self._vectors, {*words, *(listed or ())}, self._case)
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
        examples: dict[int, _Examples] = {}
        with single_threaded_blas():
            for batches, _ in shortlister.scans(np.arange(len(words)), SHORTLIST):
                for batch in batches:
                    steps = batch.summaries.probes["agreed step"]
                    for place, own in enumerate(np.unique(sets[batch.questions]).tolist()):
                        if own not in examples:
                            examples = {own: self._examples(own, steps[place])}
                        part = batch.of_set(place)
                        sources = [words[question] for question in part.questions]
                        yield self._described(part, sources, examples[own], allowed)

    def _examples(self, example_set: int, step: Floats) -> "_Examples":
        pairs = [(fold(source), fold(target)) for source, target in self._sets[example_set]]
        speller = Speller(pairs, self._related, step)
        return _Examples(self.survey, pairs, self._rows[example_set], speller)

    def _described(
        self,
        batch: ShortlistBatch,
        sources: list[str],
        examples: "_Examples",
        allowed: dict[str, int] | None,
    ) -> Described:
        sources = list(map(fold, sources))
        made = [examples.speller.spell(source) for source in sources]
        if allowed is None:
            offered = {word for own in made for word in own}
            row_of = usable_rows(self._vectors, offered, "fold")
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
        by_spelling = examples.describe(
            sources, source_rows, lines, rows, made, allowed is not None
        )
        features = Features(
            np.concatenate([by_vectors.words, by_spelling.words], axis=2),
            np.concatenate([by_vectors.questions, by_spelling.questions], axis=1),
            by_spelling.listed,
        )
        return Described(batch.questions, lines, rows, made, features)


def usable_rows(vectors: Vectors, words: set[str], case: Case) -> dict[str, int]:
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


class _Examples:
    """One set of examples as text, and the features that compare a word's spelling with them."""

    def __init__(self, survey: Survey, pairs: list[Pair], rows: Ints, speller: Speller) -> None:
        self._words, self._stored = survey.vectors.words, len(survey.stored)
        self.speller = speller
        row_of = {target: row for (_, target), row in zip(pairs, rows[:, 1].tolist(), strict=True)}
        self._target_counts = Counter(target for _, target in pairs)
        self._count = len(pairs)
        # The scan offers only stored words, and nothing for a source that has no vector.
        self.likely_targets = {
            target: row_of[target]
            for target, count in sorted(self._target_counts.items(), key=lambda x: (-x[1], x[0]))[
                :5
            ]
            if count > 1 or row_of[target] >= self._stored
        }

        order = sorted(range(len(pairs)), key=pairs.__getitem__)
        sample = order[:: -(-len(order) // _SAMPLED_EXAMPLES)]
        sources = [pairs[place][0] for place in sample]
        self._targets = [pairs[place][1] for place in sample]
        self._own = self._of_pairs(sources, rows[sample, 0], self._targets, rows[sample, 1])
        self._features = {
            "spelling is given": 1,
            "1/examples": 1 / len(pairs),
            "distinct targets": len(self._target_counts) / len(pairs),
            "sources with a stored row": self._is_stored(rows[:, 0]).mean(),
            "sources composed": (rows[:, 0] >= self._stored).mean(),
            "pairs with vectors": (rows != NO_ROW).all(axis=1).mean(),
            **{f"mean {name}": np.mean(values) for name, values in self._own.items()},
            **{f"spread of {name}": np.std(self._own[name]) for name in _COMPARED},
            "least likeness": self._own["likeness"].min(),
            "greatest likeness": self._own["likeness"].max(),
            **self._held_out(sources, self._targets),
        }

    def describe(
        self,
        sources: list[str],
        source_rows: Ints,
        lines: list[list[str]],
        rows: Ints,
        made: list[dict[str, Evidence]],
        is_closed: bool,
    ) -> Features:
        """The features of the shortlists' spelling, and of their places in the vocabulary."""
        words = [word for line in lines for word in line]
        repeated = [source for source in sources for _ in range(WIDTH)]
        own = self._of_pairs(repeated, np.repeat(source_rows, WIDTH), words, rows.ravel())
        flat = {
            **own,
            **{
                f"|{name} − mean|": np.abs(own[name] - self._own[name].mean()) for name in _COMPARED
            },
            "share of targets": np.array([self._target_counts[word] for word in words])
            / self._count,
        }
        for name, scorer in (("ending", Postfix), ("beginning", Prefix)):
            shared = cdist(words, self._targets, scorer=scorer.similarity).clip(max=4)
            flat[f"mean {name} shared with targets"] = shared.mean(axis=1)
            flat[f"longest {name} shared with a target"] = shared.max(axis=1)

        evidence = np.zeros((len(Evidence.__slots__), *rows.shape), np.float32)
        for question, (line, own_made) in enumerate(zip(lines, made, strict=True)):
            for place, word in enumerate(line):
                if word in own_made:
                    evidence[:, question, place] = _EVIDENCE(own_made[word])
        word_features = {name: values.reshape(rows.shape) for name, values in flat.items()}
        word_features |= zip(Evidence.__slots__, evidence, strict=True)
        best_made = {
            f"greatest {name}": word_features[name].max(axis=1)
            for name in ("vote_of_all", "shared_ending", "same_sound", "vocabulary_vote")
        }
        stored_votes = word_features["is stored"] * word_features["vote"]
        question_features = {
            **self._features,
            **best_made,
            "votes for stored words": stored_votes.max(axis=1),
            "answers are listed": is_closed,
            "source is stored": self._is_stored(source_rows),
            "source is composed": source_rows >= self._stored,
            "source is a phrase": ["_" in source for source in sources],
            "source's rarity": self._rarity(source_rows),
            "source's log length": np.log([len(source) for source in sources]),
        }
        listed = np.array([bool(word) for word in words]).reshape(rows.shape)
        return Features.of(word_features, question_features, listed)

    def _of_pairs(
        self, sources: list[str], source_rows: Ints, targets: list[str], rows: Ints
    ) -> dict[str, Any]:
        """Features that an example has as well as a question with one of its shortlisted words."""
        pairs = list(zip(sources, targets, strict=True))
        source_lengths = np.array([len(source) for source in sources])
        lengths = np.array([len(target) for target in targets]).clip(min=1)
        shorter = np.minimum(source_lengths, lengths)
        is_stored = self._is_stored(rows)
        has_capital = [self._words[row][:1].isupper() for row in rows.tolist()]
        return {
            "is stored": is_stored,
            "is composed": rows >= self._stored,
            "is unchanged": np.array([source == target for source, target in pairs]),
            "is in the source": np.array([target in source for source, target in pairs]),
            "holds the source": np.array([source in target for source, target in pairs]),
            "shares a word": np.array([_share_a_word(*pair) for pair in pairs]),
            "is all letters": np.array([target.isalpha() for target in targets]),
            "has a capital": is_stored & np.array(has_capital),
            "likeness": cpdist(sources, targets, scorer=Indel.normalized_similarity),
            "same beginning": cpdist(sources, targets, scorer=Prefix.similarity) / shorter,
            "same ending": cpdist(sources, targets, scorer=Postfix.similarity) / shorter,
            "letters added": (lengths - source_lengths).clip(-10, 10),
            "log length": np.log(lengths),
            "rarity": self._rarity(rows),
            "rarity added": self._rarity(rows) - self._rarity(source_rows),
        }

    def _held_out(self, sources: list[str], targets: list[str]) -> dict[str, float]:
        """How well spelling answers each example from the others."""
        tests = []
        for source, target in zip(sources, targets, strict=True):
            made = self.speller.spell(source, without=source)
            own = made.get(target, Evidence())
            tests.append(
                {
                    "has a rule": bool(precedent_of(source, target).rules),
                    "gets a word": any(evidence.vote for evidence in made.values()),
                    "is made": own.vote > 0,
                    "wins": own.vote > 0 and own.vote == max(x.vote for x in made.values()),
                    "vote": own.vote,
                    "vocabulary vote": own.vocabulary_vote,
                }
            )
        return {f"held out, {name}": sum(x[name] for x in tests) / len(tests) for name in tests[0]}

    def _is_stored(self, rows: Ints) -> Any:
        return (rows != NO_ROW) & (rows < self._stored)

    def _rarity(self, rows: Ints) -> Floats:
        """The log of how far down the vocabulary a row is. Most list their common words first."""
        return np.log(np.where(self._is_stored(rows), (rows + 20) / (self._stored + 20), 1))


_COMPARED = (
    "is stored", "has a capital", "shares a word", "likeness", "same beginning", "same ending",
    "letters added", "log length", "rarity", "rarity added",
)  # fmt: skip
"""The features of a pair that are also given as distances from the examples' mean."""


def _share_a_word(source: str, target: str) -> bool:
    if source.isalpha() and target.isalpha():
        return False
    return not set(re.split("[_-]", source)).isdisjoint(re.split("[_-]", target))

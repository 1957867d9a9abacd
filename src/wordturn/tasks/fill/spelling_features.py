"""What the network is told about the spelling of a shortlist's words, and their frequency.

Every word here is in lower case, with `_` for a space.
"""

import re
from collections import Counter
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cdist, cpdist

from wordturn.casing import KEYS
from wordturn.methods.consensus.features import Features, Named
from wordturn.methods.consensus.survey import Survey
from wordturn.search import NO_ROW
from wordturn.support.arrays import Floats, Ints
from wordturn.tasks.fill.rules import VOWELS, Pair, last_sound, precedent_of
from wordturn.tasks.fill.spelling import Evidence, Speller

_SAMPLED_EXAMPLES = 16
_LIKELY_TARGETS = 5
_STEM = 4
_HEAD_START = 0.25
"""A derived word that comes this close to an example's target counts as its rival."""
_EVIDENCE = attrgetter(*Evidence.__slots__)
_COMPARED = (
    "is stored", "has a capital", "shares a word", "likeness", "same beginning", "same ending",
    "letters added", "log length", "rarity", "rarity added", "endings taken", "has an ending",
    "change of paradigm", "doubles added", "is a phrase", "echoes its vowel", "is in harmony",
)  # fmt: skip
"""The features of a pair that are also given as distances from the examples' mean."""

_OF_THE_FAVOURITE = (
    "is stored", "rarity", "rarity added", "vocabulary_vote", "doubles added", "is unchanged",
    "|is in harmony − mean|",
)  # fmt: skip


class WrittenShortlists(NamedTuple):
    """Some questions with one set of examples, and the words that may answer them."""

    sources: list[str]
    source_rows: Ints
    words: list[list[str]]
    """A line for each question, padded with empty strings."""
    rows: Ints
    made: list[dict[str, Evidence]]
    is_closed: bool
    """Whether only listed words can be answers."""


class WrittenExamples:
    """One set of examples as text, and the features that compare a word's spelling with them."""

    def __init__(
        self, survey: Survey, pairs: list[Pair], rows: Ints, speller: Speller, leads: Floats
    ) -> None:
        self._greatest_lead = leads.max()
        self._words, self._stored = survey.vectors.words, len(survey.stored)
        self.speller, self._paradigms = speller, speller.vocabulary.paradigms
        row_of = {target: row for (_, target), row in zip(pairs, rows[:, 1].tolist(), strict=True)}
        counts = Counter(sorted(target for _, target in pairs))
        self._shares = {target: count / len(pairs) for target, count in counts.items()}
        # The scan offers only stored words, and nothing for a source that has no vector.
        self.likely_targets = {
            target: row_of[target]
            for target, count in counts.most_common(_LIKELY_TARGETS)
            if count > 1 or row_of[target] >= self._stored
        }

        sample = _sampled(sorted(range(len(pairs)), key=pairs.__getitem__))
        self._sources = [pairs[place][0] for place in sample]
        self._targets = [pairs[place][1] for place in sample]
        self._own = self._of_pairs(self._sources, rows[sample, 0], self._targets, rows[sample, 1])
        self._features = {
            "spelling is given": 1,
            "1/examples": 1 / len(pairs),
            "distinct targets": len(counts) / len(pairs),
            "sources with a stored row": self._is_stored(rows[:, 0]).mean(),
            "sources composed": (rows[:, 0] >= self._stored).mean(),
            "pairs with vectors": (rows != NO_ROW).all(axis=1).mean(),
            **{f"mean {name}": np.mean(values) for name, values in self._own.items()},
            **{f"spread of {name}": np.std(self._own[name]) for name in _COMPARED},
            "least likeness": self._own["likeness"].min(),
            "greatest likeness": self._own["likeness"].max(),
            "greatest lead passed over": self._greatest_lead,
            "mean lead passed over": leads.mean(),
            **self._held_out(),
        }

    def describe(self, shortlists: WrittenShortlists) -> Features:
        """The features of every shortlisted word, and of every question."""
        sources, source_rows, lines, rows, _, is_closed = shortlists
        words, width = [word for line in lines for word in line], rows.shape[1]
        repeated = [source for source in sources for _ in range(width)]
        own = self._of_pairs(repeated, np.repeat(source_rows, width), words, rows.ravel())
        flat = {
            **own,
            **{f"|{x} − mean|": np.abs(own[x] - self._own[x].mean()) for x in _COMPARED},
            "like a word passed over": own["same beginning"] * self._greatest_lead,
            "share of targets": np.array([self._shares.get(word, 0) for word in words]),
            **self._likeness(words, self._targets),
        }
        word_features = {name: values.reshape(rows.shape) for name, values in flat.items()}
        word_features |= _evidence(shortlists)
        against_favourite, about_favourite = _against_favourite(lines, word_features)
        best_made = {
            f"greatest {name}": word_features[name].max(axis=1)
            for name in ("vote_of_all", "shared_ending", "same_sound", "vocabulary_vote")
        }
        stored_votes = word_features["is stored"] * word_features["vote"]
        question_features = {
            **self._features,
            **best_made,
            **about_favourite,
            **{f"source's {x}": own for x, own in self._likeness(sources, self._sources).items()},
            "votes for stored words": stored_votes.max(axis=1),
            "answers are listed": is_closed,
            "source is stored": self._is_stored(source_rows),
            "source is composed": source_rows >= self._stored,
            "source is a phrase": ["_" in source for source in sources],
            "source's rarity": self._rarity(source_rows),
            "source's log length": np.log([len(source) for source in sources]),
        }
        listed = np.array([bool(word) for word in words]).reshape(rows.shape)
        return Features.of(word_features | against_favourite, question_features, listed)

    def _of_pairs(
        self, sources: list[str], source_rows: Ints, targets: list[str], rows: Ints
    ) -> Named:
        """Features that an example has as well as a question with one of its shortlisted words."""
        pairs = list(zip(sources, targets, strict=True))
        source_lengths = np.array([len(source) for source in sources])
        lengths = np.array([len(target) for target in targets]).clip(min=1)
        shorter = np.minimum(source_lengths, lengths)
        is_stored = self._is_stored(rows)
        has_capital = [self._words[row][:1].isupper() for row in rows.tolist()]
        paradigms = self._paradigms(targets)
        doubles = np.array(list(map(_doubles, targets))) - list(map(_doubles, sources))
        harmony = np.array([_harmony(*pair) for pair in pairs])
        return {
            "is stored": is_stored,
            "is composed": rows >= self._stored,
            "is unchanged": np.array([source == target for source, target in pairs]),
            "is in the source": np.array([target in source for source, target in pairs]),
            "holds the source": np.array([source in target for source, target in pairs]),
            "shares a word": np.array([_share_a_word(*pair) for pair in pairs]),
            "is another word's": np.array(list(map(self.speller.is_taken, targets, sources))),
            "is all letters": np.array([target.isalpha() for target in targets]),
            "is a phrase": np.array(["_" in target for target in targets]),
            "has a capital": is_stored & np.array(has_capital),
            "likeness": cpdist(sources, targets, scorer=Indel.normalized_similarity),
            "same beginning": cpdist(sources, targets, scorer=Prefix.similarity) / shorter,
            "same ending": cpdist(sources, targets, scorer=Postfix.similarity) / shorter,
            "letters added": (lengths - source_lengths).clip(-10, 10),
            "log length": np.log(lengths),
            "rarity": self._rarity(rows),
            "rarity added": self._rarity(rows) - self._rarity(source_rows),
            "endings taken": paradigms[:, 0].sum(axis=1),
            "has an ending": paradigms[:, 1].max(axis=1),
            "change of paradigm": np.abs(paradigms - self._paradigms(sources)).sum(axis=(1, 2)),
            "doubles added": doubles.clip(-1, 1),
            "echoes its vowel": harmony[:, 0],
            "is in harmony": harmony[:, 1],
        }

    def _likeness(self, words: list[str], examples: list[str]) -> Named:
        """How like one side of the examples each word is, in its letters and its paradigm."""
        differences = np.abs(self._paradigms(words)[:, None] - self._paradigms(examples)).sum(3)
        features = {
            "mean difference in endings taken": differences[..., 0].mean(axis=1),
            "mean difference in own ending": differences[..., 1].mean(axis=1),
            "least difference in paradigm": differences.sum(axis=2).min(axis=1),
        }
        for name, scorer in (("ending", Postfix), ("beginning", Prefix)):
            shared = cdist(words, examples, scorer=scorer.similarity).clip(max=4)
            features[f"mean shared {name}"] = shared.mean(axis=1)
            features[f"longest shared {name}"] = shared.max(axis=1)
        return features

    def _held_out(self) -> dict[str, float]:
        """How well spelling answers each example from the others."""
        tests = []
        for source, target in zip(self._sources, self._targets, strict=True):
            made = self.speller.spell(source, without=source)
            own = made.get(target, Evidence())
            tests.append(
                {
                    "has a rule": bool(precedent_of(source, target).rules),
                    "gets a word": any(evidence.vote for evidence in made.values()),
                    "is made": own.vote > 0,
                    "wins": own.vote > 0 and own.vote == max(x.vote for x in made.values()),
                    "vote": own.vote,
                    "loses to a like sound": any(
                        other.same_sound == 1 and other.vote > own.vote for other in made.values()
                    ),
                    "vocabulary vote": own.vocabulary_vote,
                }
            )
        return {f"held out, {name}": sum(x[name] for x in tests) / len(tests) for name in tests[0]}

    def _is_stored(self, rows: Ints) -> Any:
        return (rows != NO_ROW) & (rows < self._stored)

    def _rarity(self, rows: Ints) -> Floats:
        """The log of how far down the vocabulary a row is. Most list their common words first."""
        return np.log(np.where(self._is_stored(rows), (rows + 20) / (self._stored + 20), 1))


def passed_over(survey: Survey, examples: Ints, step: Floats) -> Floats:
    """For some examples, how far a word that is derived from the source leads the target, or 0.

    Whoever wrote `Brazil : Portuguese` passed over `Brazilian`, and so does not want `Kenyan`.
    `examples` are places in the survey, and `step` is theirs.
    """
    words, fold, leads = survey.vectors.words, KEYS["fold"], []
    for place in _sampled(examples.tolist()):
        own = [fold(words[row]) for row in survey.pairs[place]]
        near = {row: fold(words[row]) for row in survey.neighbours[place, 0] if row != NO_ROW}
        rows = [row for row, x in near.items() if x.startswith(own[0][:_STEM]) and x not in own]
        lead = 0.0
        if rows:
            derived, (a, b) = survey.directions(np.array(rows)), survey.sides[:2, place]
            lead = (derived[(derived @ step).argmax()] - b) @ (a + step) + _HEAD_START
        leads.append(max(lead, 0))
    return np.array(leads)


def _sampled(places: list[int]) -> list[int]:
    """A few of the examples' places, evenly spread, so that a large set costs no more."""
    return places[:: -(-len(places) // _SAMPLED_EXAMPLES)]


def _evidence(shortlists: WrittenShortlists) -> Named:
    """Each kind of evidence for the made words. It is zero for the others."""
    evidence = np.zeros((len(Evidence.__slots__), *shortlists.rows.shape), np.float32)
    for question, (line, made) in enumerate(zip(shortlists.words, shortlists.made, strict=True)):
        for place, word in enumerate(line):
            if word in made:
                evidence[:, question, place] = _EVIDENCE(made[word])
    return dict(zip(Evidence.__slots__, evidence, strict=True))


def _against_favourite(lines: list[list[str]], features: Named) -> tuple[Named, Named]:
    """Features of the words, and of the questions, from the word with most of the examples' votes.

    An exception is often a letter or two from it, and more common: `happiness` for `happyness`.
    """
    votes = features["vote"] * (1 - features["is_reaccented"])
    places, exists = votes.argmax(axis=1), votes.any(axis=1)
    favourites = [line[place] for line, place in zip(lines, places, strict=True) for _ in line]
    words = [word for line in lines for word in line]
    edits = cpdist(favourites, words, scorer=Levenshtein.distance).reshape(votes.shape)
    nearness = exists[:, None] / (1 + edits)
    own = {
        name: features[name][np.arange(len(lines)), places] * exists for name in _OF_THE_FAVOURITE
    }
    word_features = {
        "log vote": np.log1p(50 * votes),
        "is the favourite": nearness == 1,
        "nearness to the favourite": nearness * (edits > 0),
        "rarity past a near favourite": nearness * (features["rarity"] - own["rarity"][:, None]),
    }
    return word_features, {f"favourite {name}": values for name, values in own.items()}


@lru_cache(maxsize=2**17)
def _doubles(word: str) -> int:
    """The letters that repeat the one before. A rule may add one by accident, as in `loveed`."""
    return len(re.findall(r"(.)\1", word))


def _harmony(source: str, target: str) -> tuple[int, int]:
    """Whether an ending's first vowel is the source's last, and whether both are back or front.

    Each is 1 for yes, -1 for no, and 0 without such an ending. Turkish has `evler` but `yollar`.
    """
    if source[:2] != target[:2]:
        return 0, 0
    ending = target[Prefix.similarity(source, target) :]
    vowel = next((letter for letter in ending if letter in VOWELS), None)
    if vowel is None:
        return 0, 0
    own, added = last_sound(source), last_sound(vowel)
    return (1 if own.vowel == added.vowel else -1), (1 if own.is_back == added.is_back else -1)


def _share_a_word(source: str, target: str) -> bool:
    if source.isalpha() and target.isalpha():
        return False
    return not set(re.split("[_-]", source)).isdisjoint(re.split("[_-]", target))

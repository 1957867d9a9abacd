"""Choosing a word's translation from a shortlist, and the chance that it is right.

The shortlist is the word's nearest targets. A linear model then ranks it by CSLS, frequency and
spelling, as Karan et al. (2020) proposed, and a second one gives the confidence. Both start from
built-in weights, which held-out pairs adjust. `python -m benchmarks.align weights` fits those.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from wordturn.search import Machine, Sets
from wordturn.support import progress
from wordturn.support.arrays import Bools, Floats, Ints, unit
from wordturn.tasks.align.self_learning import (
    CSLS_NEIGHBOURS,
    NearestRows,
    Projections,
    nearest,
)
from wordturn.tasks.align.sides import COMMON, Sides
from wordturn.vectors import Vectors

SHORTLIST = 30

RANKING_WEIGHTS = {
    "cosine": 14.25,
    "hubness": -2.22,
    "rival": -8.77,
    "typicality": -4.49,
    "rarity": -0.96,
    "rarity_gap": -0.31,
    "spelling": -1.47,
    "identical": -0.84,
    "length_gap": -1.12,
    "stem": 0.66,
    "compound": -0.42,
    "ending": 0.26,
    "given_ending": 0.74,
    "beginning": 0.37,
    "spelling_if_rare": 0.91,
}
CONFIDENCE_WEIGHTS = {
    "constant": -3.5,
    "odds": 0.55,
    "cosine": 4.14,
    "source_rarity": 0.31,
    "odds_if_rare": 0.07,
    "spelling": -0.71,
    "spelling_if_rare": 0.17,
}

_RANKING_PENALTY = 100.0
_CONFIDENCE_PENALTY = 10.0
"""How firmly the built-in weights hold against held-out pairs: the cost of a squared change."""
_MOST_PULL = 4
"""Even so, the held-out words' confidences add up to within this of how many are right."""
_FOLDS = 5
_WORDS_AT_ONCE = 1024


class Weights(NamedTuple):
    ranking: Floats
    confidence: Floats


BUILT_IN = Weights(
    np.array(list(RANKING_WEIGHTS.values())), np.array(list(CONFIDENCE_WEIGHTS.values()))
)


@dataclass(frozen=True)
class Shortlists:
    """Some source words, and for each the nearest targets, from the greatest cosine down."""

    sources: Ints
    targets: Ints
    """Shape (words, candidates)."""
    features: Floats
    """Shape (words, candidates, features), in the order of `RANKING_WEIGHTS`."""

    def __len__(self) -> int:
        return len(self.sources)

    def feature(self, name: str) -> Floats:
        return self.features[..., list(RANKING_WEIGHTS).index(name)]

    @property
    def csls(self) -> Floats:
        """CSLS, less the source word's own hubness, which is the same for all its candidates."""
        return 2 * self.feature("cosine") - self.feature("hubness")

    def right(self, pairs: Ints) -> Bools:
        """Which of the candidates the pairs give as translations."""
        answers = Sets.of(pairs[:, 0], pairs[:, 1], int(pairs[:, 0].max()) + 1)
        return answers.holds(self.sources[:, None], self.targets)


@dataclass(frozen=True, eq=False)
class Translator:
    """Two sides in one space, and the pairs from which their spelling is learned."""

    sides: Sides
    projections: Projections
    pairs: Ints
    given: Ints
    """Those of the pairs that came from the user's dictionary."""
    machine: Machine

    def shortlists(self, sources: Ints) -> Shortlists:
        with progress.task("Translating", len(sources)) as advance:
            queries = self.sides.source.centred(sources) @ self.projections.source
            forward = nearest(queries, self._targets, SHORTLIST, self.machine)
            # Only the targets on some shortlist need a hubness, which saves most of the work.
            listed, place = np.unique(forward.places, return_inverse=True)
            backward = nearest(self._targets[listed], self._sources, CSLS_NEIGHBOURS, self.machine)
            place = place.reshape(forward.places.shape)
            features = []
            for start in range(0, len(sources), _WORDS_AT_ONCE):
                part = slice(start, start + _WORDS_AT_ONCE)
                near = NearestRows(forward.places[part], forward.cosines[part])
                back = NearestRows(backward.places[place[part]], backward.cosines[place[part]])
                named = self._geometry(sources[part], near, back)
                named |= self._spelling(sources[part], near.places)
                features.append(np.stack([named[name] for name in RANKING_WEIGHTS], axis=-1))
                advance(len(near.places))
        return Shortlists(sources, forward.places, np.concatenate(features))

    def with_source(self, vectors: Vectors) -> "Translator":
        """The same translator for source vectors that may have composed words at the end."""
        if len(vectors) == len(self.sides.source.vectors):
            return self
        return replace(self, sides=self.sides._replace(source=self.sides.source.enlarged(vectors)))

    def __getstate__(self) -> dict[str, Any]:
        """What is cached is large, and quick to make again."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @cached_property
    def _sources(self) -> Floats:
        return self.sides.source.mapped(self.projections.source, COMMON)

    @cached_property
    def _targets(self) -> Floats:
        return self.sides.target.mapped(self.projections.target)

    def _geometry(
        self, sources: Ints, forward: NearestRows, back: NearestRows
    ) -> dict[str, Floats]:
        """`back` has the nearest sources of each candidate."""
        hubness = back.cosines.mean(axis=-1)
        others = np.where(back.places == sources[:, None, None], -1, back.cosines)
        candidates = unit(self._targets[forward.places]).astype(np.float32)
        between = np.nan_to_num(candidates @ candidates.transpose(0, 2, 1))
        chances = np.exp(10 * (2 * forward.cosines - hubness))[:, None, :]
        chances = chances * (1 - np.eye(hubness.shape[1]))
        return {
            "cosine": forward.cosines,
            "hubness": hubness,
            # How much nearer the candidate is to some other source word.
            "rival": (others.max(axis=-1) - forward.cosines).clip(min=0),
            # Its mean cosine with the likely other candidates. One of a crowd is less likely.
            "typicality": (between * chances).sum(axis=-1) / chances.sum(axis=-1).clip(min=1e-30),
            "rarity": _rarity(forward.places),
            "rarity_gap": abs(_rarity(forward.places) - _rarity(sources)[:, None]),
        }

    def _spelling(self, sources: Ints, targets: Ints) -> dict[str, Floats]:
        from rapidfuzz import distance, process

        pairs = np.column_stack([np.repeat(sources, targets.shape[1]), targets.ravel()])
        words = self._plain_words(pairs)
        left, right = zip(*words, strict=True)
        spelling = process.cpdist(left, right, scorer=distance.Levenshtein.normalized_similarity)
        size = targets.shape[1]
        lists = [right[start : start + size] for start in range(0, len(right), size)]
        inside = np.array([_parts_of_each_other(candidates) for candidates in lists])
        known, given = self._plain_pairs, self._plain_given
        features = {
            # Between two scripts this is 0 throughout, and so has no effect.
            "spelling": spelling,
            # A rare word is more often a name or a loan.
            "spelling_if_rare": spelling * _rarity(pairs[:, 0]),
            "identical": self.sides.spelled_alike(pairs),
            "length_gap": abs(_length_ratios(words) - _length_ratios(known).mean()),
            # `strahl` is a better answer than `laserstrahl` or `strahls`.
            "stem": np.log1p(inside.sum(axis=2)),
            "compound": inside.any(axis=1),
            "ending": _association(known, words, slice(-2, None)),
            "given_ending": _association(given, words, slice(-2, None)),
            "beginning": _association(known, words, slice(2)),
        }
        return {name: values.reshape(targets.shape) for name, values in features.items()}

    @cached_property
    def _plain_pairs(self) -> list[tuple[str, str]]:
        return self._plain_words(self.pairs)

    @cached_property
    def _plain_given(self) -> list[tuple[str, str]]:
        return self._plain_words(self.given)

    def _plain_words(self, pairs: Ints) -> list[tuple[str, str]]:
        words = self.sides.words_of(pairs)
        plain = {word: _plain(word) for word in set(chain.from_iterable(words))}
        return [(plain[source], plain[target]) for source, target in words]


def adapt(lists: Shortlists, right: Bools) -> tuple[Weights, Floats]:
    """Weights fitted to held-out words, and each word's scores by weights that never saw it.

    Of the confidence, only the constant is fitted. A dictionary mostly holds common words, and
    slopes that were fitted to those would mislead on the rest.
    """
    from scipy.optimize import brentq
    from scipy.special import expit

    def ranking_from(words: Bools) -> Floats:
        return fit_choice(lists.features[words], right[words], BUILT_IN.ranking, _RANKING_PENALTY)

    scores = np.empty(lists.targets.shape)
    folds = np.arange(len(lists)) % _FOLDS
    for fold in range(_FOLDS):
        scores[folds == fold] = lists.features[folds == fold] @ ranking_from(folds != fold)
    is_right = right[np.arange(len(lists)), scores.argmax(axis=1)]
    log_odds = confidence_features(lists, scores, BUILT_IN.ranking) @ BUILT_IN.confidence

    def slope_of_loss(change: float) -> float:
        pull = np.clip(2 * _CONFIDENCE_PENALTY * change, -_MOST_PULL, _MOST_PULL)
        return float((expit(log_odds + change) - is_right).sum() + pull)

    confidence = BUILT_IN.confidence.copy()
    confidence[0] += brentq(slope_of_loss, -100, 100)
    return Weights(ranking_from(np.ones(len(lists), bool)), confidence), scores


def confidence_of(lists: Shortlists, scores: Floats, weights: Weights) -> Floats:
    """The chance that each word's best candidate is right."""
    from scipy.special import expit

    features = confidence_features(lists, scores, BUILT_IN.ranking)
    chances: Floats = expit(features @ weights.confidence)
    return chances


def fit_choice(features: Floats, right: Bools, prior: Floats, penalty: float) -> Floats:
    """The weights, near the prior, under which a softmax gives most to the right options."""
    from scipy.optimize import minimize
    from scipy.special import logsumexp, softmax

    features, right = features[right.any(axis=1)], right[right.any(axis=1)]
    if not len(features):
        return prior
    # Each weight moves in steps that have the same effect on the scores.
    spread = np.sqrt(features.var(axis=1).mean(axis=0))
    steps = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6)

    def loss(change: Floats) -> tuple[float, Floats]:
        scores = features @ (prior + change * steps)
        of_right = np.where(right, scores, -np.inf)
        surprise = (logsumexp(scores, axis=1) - logsumexp(of_right, axis=1)).sum()
        errors = softmax(scores, axis=1) - softmax(of_right, axis=1)
        gradient = np.tensordot(errors, features) * steps
        return surprise + penalty * change @ change, gradient + 2 * penalty * change

    change = minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B", tol=1e-6).x
    weights: Floats = prior + change * steps
    return weights


def confidence_features(lists: Shortlists, scores: Floats, built_in: Floats) -> Floats:
    """What each word's confidence is computed from, in the order of `CONFIDENCE_WEIGHTS`."""
    words, best = np.arange(len(lists)), scores.argmax(axis=1)
    # Adjusted weights give scores on another scale than the one that the confidence was fitted to.
    scale = (lists.features @ built_in).std(axis=1) / scores.std(axis=1).clip(min=1e-9)
    behind = (scores - scores.max(axis=1, keepdims=True)) * scale[:, None]
    # The log odds of the best candidate against the rest, which stop at 100 to 1.
    odds = -np.log(np.exp(behind).sum(axis=1) - 1 + 0.01)
    features = {
        "constant": np.ones(len(lists)),
        "odds": odds,
        "odds_if_rare": odds * _rarity(lists.sources),
        "source_rarity": _rarity(lists.sources),
    }
    for name in ("cosine", "spelling", "spelling_if_rare"):
        features[name] = lists.feature(name)[words, best]
    return np.column_stack([features[name] for name in CONFIDENCE_WEIGHTS])


def _rarity(ranks: Ints) -> Floats:
    return np.log1p(ranks / 500)


def _plain(word: str) -> str:
    """In lower case and without accents."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _length_ratios(pairs: Sequence[tuple[str, str]]) -> Floats:
    return np.log([(len(target) + 1) / (len(source) + 1) for source, target in pairs])


def _parts_of_each_other(words: Sequence[str]) -> list[list[bool]]:
    """Whether each word, if it has three letters or more, is a part of each other one."""
    return [[part in word and 2 < len(part) < len(word) for word in words] for part in words]


def _association(
    known: Sequence[tuple[str, str]], asked: Sequence[tuple[str, str]], letters: slice
) -> Floats:
    """How much more often than by chance each pair's letters go together in the known pairs.

    This is smoothed pointwise mutual information. It learns that `-ly` goes with `-ch` or `-но`.
    """
    together = Counter((source[letters], target[letters]) for source, target in known)
    of_source = Counter(source[letters] for source, _ in known)
    of_target = Counter(target[letters] for _, target in known)
    parts = [(source[letters], target[letters]) for source, target in asked]
    # A pair that self-learning found must not count as evidence for itself.
    distinct = set(known)
    seen = np.array([together.get(part, 0) for part in parts])
    seen -= np.array([pair in distinct for pair in asked])
    expected = np.array([of_source[x] * of_target[y] for x, y in parts]) / max(len(known), 1)
    ratios: Floats = (seen + 2) / (expected + 2)
    return np.log(ratios)

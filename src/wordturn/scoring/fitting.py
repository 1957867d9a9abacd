"""From a method and example pairs to queries, for any task and any number of examples.

The rule: whatever is fitted for a question, the length of the step included, sees only that
question's examples.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from wordturn.methods.base import MethodRecord, weigh_vectors
from wordturn.methods.learners import BaseLearner, LRCos, MeanOffset
from wordturn.methods.offsets import NEGLIGIBLE
from wordturn.plane import evenly
from wordturn.protocol import Protocol
from wordturn.scoring import barring
from wordturn.search import NO_ROW, Machine, Queries, Sets, nearest_rows, rank_among
from wordturn.support.arrays import Floats, Ints, has_direction, lengths, unit
from wordturn.vectors import Vectors

FRACTIONS = np.array([0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4])
"""The lengths of step among which `fraction=fit` chooses."""
_EXAMPLES_TRIED = 64
"""The most examples on which those are tried."""
_RIVALS = 18
"""How many of the words nearest to an example's source, and to its target, are its rivals."""
_SOFTNESS = 0.1
"""The margin that counts as a clear win, as a share of the examples' mean 1 − cos(a, b)."""
_PULL_TO_ONE = 0.25
"""A length t must win this many more examples, times ln(t)², than the plain step does."""


class Fitted(NamedTuple):
    """A learner that has been fitted, and how far it steps."""

    learner: BaseLearner
    fraction: float

    def predict(self, sources: Floats) -> Floats:
        return self.learner.step(sources, self.learner.predict(sources), self.fraction)


class Fitter:
    """Fits methods to example pairs, which are rows of one vocabulary with shape (pairs, 2)."""

    def __init__(
        self, vectors: Vectors, protocol: Protocol, machine: Machine, candidates: Ints | None = None
    ) -> None:
        """`candidates` are the only rows that may answer, if not all may."""
        self._vectors = vectors
        self._protocol = protocol
        self._machine = machine
        self._candidates = candidates
        self._rivals: dict[tuple[int, int], tuple[Ints, Floats]] = {}
        """The rows near each pair and their lengths, which are NaN for rows that do not compete."""

    def fit(self, method: MethodRecord, pairs: Ints) -> Fitted:
        """Fit a learned method that predicts a vector."""
        learner = method.learner().fit(*self._units(pairs.T))
        return Fitted(learner, self._fraction(method, pairs))

    def queries(self, method: MethodRecord, pairs: Ints, words: Ints) -> Queries:
        """A query for each word, from the same examples. With no example they are undefined."""
        asked = self._units(words)
        if not len(pairs):
            return toward(np.full(asked.shape, np.nan))
        if method.needs_fitting and method.predicts_vector:
            return toward(self.fit(method, pairs).predict(asked))
        sources, targets = self._units(pairs.T)
        if method.needs_fitting:
            classifier: LRCos = method.function
            random_words = self._random_words(pairs, classifier.seed)
            return classifier.fit(sources, targets, random_words).queries(asked)
        if method.kind == "offset" and len(pairs) > 1:
            return toward(MeanOffset().fit(sources, targets).predict(asked))
        return _from_means(method, sources, targets, asked)

    def held_out(self, method: MethodRecord, pairs: Ints, groups: Ints) -> Queries:
        """A query for each pair's source, from the pairs of the other groups."""
        if not (method.needs_fitting and method.predicts_vector):
            return stacked(
                [
                    self.queries(method, pairs[groups != group], pair[:1])
                    for pair, group in zip(pairs, groups, strict=True)
                ]
            )
        learner = method.learner()
        sources, targets = self._units(pairs.T)
        basis = None
        if learner.works_in_span and pairs.size < self._vectors.dimensions:
            basis = np.linalg.qr(np.vstack([sources, targets]).T)[0]
        predictions = _cross_predict(learner, sources, targets, groups, basis)
        if method.fraction != "fit":
            return toward(learner.step(sources, predictions, method.fraction))
        self.find_rivals(pairs)
        for group in np.unique(groups):
            held = groups == group
            fraction = self._fraction(method, pairs[~held], basis)
            predictions[held] = learner.step(sources[held], predictions[held], fraction)
        return toward(predictions)

    def find_rivals(self, pairs: Ints) -> None:
        """Find the words that each pair's target must outrank. One scan serves all later fits."""
        new = [pair for pair in dict.fromkeys(_tuples(pairs)) if pair not in self._rivals]
        if not new:
            return
        rows = np.array(new)
        words, places = np.unique(rows, return_inverse=True)
        rivals = self._nearest(words)[places].reshape(len(rows), -1)
        # A short list is padded with the pair's own target, which is no rival.
        rivals = np.where(rivals == NO_ROW, rows[:, 1:], rivals)
        sources = [self._vectors.words[row] for row in rows[:, 0]]
        barred = barring.barred_as_c(self._vectors, sources, self._protocol)
        harmless = np.column_stack([barred, rows[:, 1]])
        competes = (rivals[:, :, None] != harmless[:, None]).all(axis=2)
        for pair, own, own_competes in zip(new, rivals, competes, strict=True):
            own_lengths = lengths(self._vectors.matrix[own])
            self._rivals[pair] = own, np.where(own_competes, own_lengths, np.nan)

    def _fraction(self, method: MethodRecord, pairs: Ints, basis: Floats | None = None) -> float:
        """How far to step: as told, or so that most examples are answered from the others."""
        if method.fraction != "fit":
            return method.fraction
        # Sorting makes the result independent of the examples' order.
        pairs = pairs[np.lexsort(pairs.T)][evenly(len(pairs), _EXAMPLES_TRIED)]
        if len(pairs) < 2:
            return 1.0
        learner = method.learner()
        sources, targets = self._units(pairs.T)
        folds = np.arange(len(pairs)) % (learner.folds or len(pairs))
        predictions = _cross_predict(learner, sources, targets, folds, basis)
        ends = np.stack([sources, predictions], axis=1)
        weights = learner.step_weights(sources, predictions, FRACTIONS)
        margins = self._margins(pairs, targets, ends, weights)
        # A narrow win counts for less than a clear one, which steadies the choice on few examples.
        clear = max(_SOFTNESS * (1 - np.vecdot(sources, targets).mean()), NEGLIGIBLE)
        wins = np.nansum(np.tanh(margins / (2 * clear)), axis=0) / 2
        return float(FRACTIONS[np.argmax(wins - _PULL_TO_ONE * np.log(FRACTIONS) ** 2)])

    def _margins(self, pairs: Ints, targets: Floats, ends: Floats, weights: Floats) -> Floats:
        """For each example and length of step, its target's cosine minus its best rival's.

        `ends` are each example's source and prediction, which `weights` mix for each length.
        The rivals are the words near its source and its target, and the other examples' targets.
        """
        self.find_rivals(pairs)
        known = [self._rivals[pair] for pair in _tuples(pairs)]
        rows, rival_lengths = map(np.array, zip(*known, strict=True))
        rivals = self._vectors.matrix[rows]
        # The product is most of the cost, so float32 rows are not widened for it.
        precision = np.promote_types(rivals.dtype, np.float32)
        with_rivals = ends.astype(precision) @ rivals.mT / rival_lengths[:, None]
        is_other = (pairs[:, 1] != pairs[:, :, None]).all(axis=1)
        with_others = np.where(is_other[:, None], ends @ targets.T, np.nan)
        best = np.fmax.reduce(weights @ np.concatenate([with_rivals, with_others], axis=2), axis=2)
        own = np.vecdot(weights, np.vecdot(ends, targets[:, None])[:, None])
        squared_lengths = np.vecdot(weights @ (ends @ ends.mT), weights)
        return np.asarray((own - best) / np.sqrt(np.maximum(squared_lengths, NEGLIGIBLE)))

    def _nearest(self, words: Ints) -> Ints:
        queries = Queries.toward(self._units(words))
        k = min(_RIVALS, len(self._vectors))
        if self._candidates is None:
            return nearest_rows(self._vectors, queries, k, self._machine).top_rows
        none = Sets.empty(len(words))
        found = rank_among(self._vectors, self._candidates, queries, none, none, k, self._machine)
        return found.top_rows

    def _random_words(self, pairs: Ints, seed: int) -> Floats:
        """Unit vectors of as many words as there are pairs, from outside them."""
        total = len(self._vectors)
        drawn = np.random.default_rng(seed).choice(total, min(total, 3 * len(pairs)), replace=False)
        vectors = self._vectors.matrix[drawn[~np.isin(drawn, pairs)][: len(pairs)]]
        return unit(vectors[has_direction(lengths(vectors))])

    def _units(self, rows: Ints) -> Floats:
        return unit(self._vectors.matrix[rows])


def toward(predictions: Floats) -> Queries:
    """A query for each prediction. It is undefined if that is zero or not finite."""
    directions = unit(predictions)
    directions[lengths(predictions) ** 2 < NEGLIGIBLE] = np.nan
    return Queries.toward(directions)


def stacked(parts: Sequence[Queries]) -> Queries:
    """The parts' queries in order. Unlike `Queries.join` it seeks no equal probes among many."""
    starts = np.cumsum([0, *(len(part.probes) for part in parts)])
    return Queries(
        np.concatenate([part.probes for part in parts]),
        np.concatenate([part.slots + start for part, start in zip(parts, starts, strict=False)]),
        np.concatenate([part.weights for part in parts]),
        np.concatenate([part.forms for part in parts]),
    )


def _cross_predict(
    learner: BaseLearner, sources: Floats, targets: Floats, groups: Ints, basis: Floats | None
) -> Floats:
    """`basis` spans the pairs in fewer dimensions, which changes only the cost of the fits."""
    if basis is None:
        return learner.cross_predict(sources, targets, groups)
    return learner.cross_predict(sources @ basis, targets @ basis, groups) @ basis.T


def _from_means(method: MethodRecord, sources: Floats, targets: Floats, asked: Floats) -> Queries:
    """A method that is made for one pair takes the mean source for a, and the mean target for b."""
    count = len(asked)
    probes = np.vstack([unit(sources.mean(axis=0)), unit(targets.mean(axis=0)), asked])
    slots = np.column_stack([np.full(count, 0), np.full(count, 1), 2 + np.arange(count)])
    weights = weigh_vectors(method, *probes[slots.T])
    return Queries(probes, slots, weights, np.full(count, method.form))


def _tuples(pairs: Ints) -> Iterable[tuple[int, int]]:
    return zip(pairs[:, 0].tolist(), pairs[:, 1].tolist(), strict=True)

"""Methods that learn a relation from example pairs, by `fit` and `predict` as a user's own do."""

from contextlib import suppress
from copy import deepcopy
from typing import Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import ArgumentError, UndefinedError
from wordturn.geometry import Rotation
from wordturn.methods.maps import fit_orthogonal
from wordturn.methods.offsets import NEGLIGIBLE
from wordturn.plane import evenly
from wordturn.search import Form, Queries
from wordturn.support.arrays import Bools, Floats, Ints, as_array, lengths, unit
from wordturn.support.wording import counted, import_extra

_PENALTIES = 2.0 ** np.arange(10, -6, -1)
"""The ridge penalties that are tried, as multiples of the sources' variance."""
_PAIRS_FOR_PENALTY = 64
"""How many pairs' held-out errors choose the penalty."""
_BLOCK_VALUES = 2**20


@runtime_checkable
class Learner(Protocol):
    """Anything that learns to map sources to targets. Both are unit vectors, of shape (n, d)."""

    def fit(self, sources: Floats, targets: Floats, /) -> object: ...

    def predict(self, sources: Floats, /) -> ArrayLike: ...


class BaseLearner:
    """What the engine asks of a learner beyond `fit` and `predict`, written in terms of those."""

    turns = False
    """Whether it moves a source along the sphere, and not along a straight line."""
    folds: int | None = 5
    """How many fits serve to try it on its own examples. None leaves out each example alone."""
    works_in_span = False
    """Whether its fits are costly, and the same in any orthonormal basis that spans the pairs."""

    def fit(self, sources: Floats, targets: Floats) -> Self:
        raise NotImplementedError

    def predict(self, sources: Floats) -> Floats:
        raise NotImplementedError

    def cross_predict(self, sources: Floats, targets: Floats, groups: Ints) -> Floats:
        """Predict each pair's target by a fit to the other groups. NaN where that fails."""
        predictions = np.full(sources.shape, np.nan)
        for group in np.unique(groups):
            held = groups == group
            if held.all():
                continue
            with suppress(UndefinedError):
                predictions[held] = self.fit(sources[~held], targets[~held]).predict(sources[held])
        return predictions

    def step_weights(self, sources: Floats, predictions: Floats, fractions: Floats) -> Floats:
        """The weights of a source and its prediction that go a fraction of the way between them.

        The result has shape (sources, fractions, 2).
        """
        if not self.turns:
            weights = np.column_stack([1 - fractions, fractions])
            return np.broadcast_to(weights, (len(sources), *weights.shape))
        cosines = np.clip(np.vecdot(unit(sources), unit(predictions)), -1, 1)[:, None]
        angles = np.arccos(cosines)
        # This is sin(tθ) / sin θ, written to stay finite as θ goes to 0.
        ahead = fractions * np.sinc(fractions * angles / np.pi) / np.sinc(angles / np.pi)
        return np.stack([np.cos(fractions * angles) - ahead * cosines, ahead], axis=-1)

    def step(self, sources: Floats, predictions: Floats, fraction: float) -> Floats:
        """Go from each source toward its prediction, by a fraction or a multiple of the way."""
        if fraction == 1:
            return predictions
        weights = self.step_weights(sources, predictions, np.array([fraction]))[:, 0]
        return weights[:, :1] * sources + weights[:, 1:] * predictions


class UserLearner(BaseLearner):
    """A user's object, which is copied for each fit and whose predictions are checked."""

    def __init__(self, name: str, original: Learner) -> None:
        self._name = name
        self._original = original

    def fit(self, sources: Floats, targets: Floats) -> Self:
        try:
            self._copy = deepcopy(self._original)
            self._copy.fit(sources.copy(), targets.copy())
        except Exception as error:
            error.add_note(
                f"wordturn was fitting a copy of {self._name} to {counted(len(sources), 'pair')}."
            )
            raise
        return self

    def predict(self, sources: Floats) -> Floats:
        given = self._copy.predict(sources.copy())
        expected = (
            f"{self._name}.predict must return a vector for each source, "
            f"as an array of shape {sources.shape}"
        )
        if given is None:
            raise ArgumentError(f"{expected}; got None.")
        try:
            predictions = np.asarray(as_array(given), np.float64)
        except (TypeError, ValueError) as error:
            raise ArgumentError(f"{expected}; got something else: {error}.") from error
        if predictions.shape != sources.shape:
            raise ArgumentError(f"{expected}; got shape {predictions.shape}.")
        return predictions


class MeanOffset(BaseLearner):
    """c + mean(b) − mean(a) (Drozd et al. 2016)"""

    folds = None

    def fit(self, sources: Floats, targets: Floats) -> Self:
        self._offset = targets.mean(axis=0) - sources.mean(axis=0)
        return self

    def predict(self, sources: Floats) -> Floats:
        return np.asarray(sources + self._offset)

    def cross_predict(self, sources: Floats, targets: Floats, groups: Ints) -> Floats:
        return sources + _mean_of_other_groups(targets - sources, groups)


class MeanRotation(BaseLearner):
    """The turn, in one plane, from the mean source to the mean target. `power` scales its angle."""

    turns = True

    def __init__(self, power: float = 1.0) -> None:
        self._power = power

    def fit(self, sources: Floats, targets: Floats) -> Self:
        self._map = Rotation.between(sources.mean(axis=0), targets.mean(axis=0)) ** self._power
        return self

    def predict(self, sources: Floats) -> Floats:
        return self._map.apply(sources)

    def cross_predict(self, sources: Floats, targets: Floats, groups: Ints) -> Floats:
        means = _mean_of_other_groups(sources, groups), _mean_of_other_groups(targets, groups)
        try:
            return (Rotation.between(*means) ** self._power).apply(sources)
        except UndefinedError:
            return super().cross_predict(sources, targets, groups)


class Procrustes(BaseLearner):
    """The orthogonal map that fits the pairs best (Ethayarajh 2019).

    `power` scales its angle in each plane.
    """

    turns = True
    works_in_span = True

    def __init__(self, power: float = 1.0) -> None:
        self._power = power

    def fit(self, sources: Floats, targets: Floats) -> Self:
        self._map = fit_orthogonal(sources, targets) ** self._power
        return self

    def predict(self, sources: Floats) -> Floats:
        return self._map.apply(sources)


class Linear(BaseLearner):
    """The mean offset, plus a ridge regression of each pair's own offset on its source.

    The penalty is the one with the least leave-one-out error, which has a closed form. As it
    grows, the map becomes the mean offset.
    """

    works_in_span = True

    def fit(self, sources: Floats, targets: Floats) -> Self:
        offsets = targets - sources
        self._centre = sources.mean(axis=0)
        self._offset = offsets.mean(axis=0)
        residuals = offsets - self._offset
        self._axes, spreads = _principal_axes(sources - self._centre)
        basis = (sources - self._centre) @ self._axes / spreads
        projected = basis.T @ residuals
        penalty = _best_penalty(basis, spreads, residuals, projected)
        self._slopes = (spreads / (spreads**2 + penalty))[:, None] * projected
        return self

    def predict(self, sources: Floats) -> Floats:
        correction = (sources - self._centre) @ self._axes @ self._slopes
        return np.asarray(sources + self._offset + correction)


class Transport(BaseLearner):
    """`three-point` for many pairs: their steps are carried along the sphere to c, and averaged.

    No one great circle joins opposite points, so a pair is left out if its source is opposite its
    target, or opposite c.
    """

    turns = True
    folds = None

    def fit(self, sources: Floats, targets: Floats) -> Self:
        cosines = np.minimum(np.vecdot(sources, targets), 1)
        self._sources = sources
        self._joined = 1 + cosines > NEGLIGIBLE
        # Each tangent points from a to b, and is as long as their angle: sin θ / θ is sinc(θ / π).
        angles = np.arccos(np.where(self._joined, cosines, 1))
        self._tangents = (targets - cosines[:, None] * sources) / np.sinc(angles / np.pi)[:, None]
        return self

    def predict(self, sources: Floats) -> Floats:
        moved = [self._walk(block, self._joined) for block in self._blocks(unit(sources))]
        return np.asarray(np.concatenate(moved) * lengths(sources)[:, None])

    def cross_predict(self, sources: Floats, targets: Floats, groups: Ints) -> Floats:
        self.fit(sources, targets)
        moved = [
            self._walk(sources[block], self._joined & (groups[block, None] != groups))
            for block in self._blocks(np.arange(len(sources)))
        ]
        return np.concatenate(moved)

    def _blocks(self, asked: Floats | Ints) -> list[np.ndarray]:
        return np.array_split(asked, len(asked) * len(self._sources) // _BLOCK_VALUES + 1)

    def _walk(self, starts: Floats, usable: Bools) -> Floats:
        nearness = 1 + starts @ self._sources.T
        used = usable & (nearness > NEGLIGIBLE)
        # R(a→c) takes a tangent t at a to t − (a + c)·(c·t) / (1 + a·c).
        tilts = starts @ self._tangents.T / np.where(used, nearness, np.inf)
        sums = used @ self._tangents - tilts @ self._sources - tilts.sum(axis=1)[:, None] * starts
        counts = used.sum(axis=1, keepdims=True)
        steps = sums / np.where(counts, counts, np.nan)
        angles = lengths(steps)[:, None]
        return np.asarray(np.cos(angles) * starts + np.sinc(angles / np.pi) * steps)


class LRCos:
    """P(w is a target) · cos(w, c), by logistic regression (Drozd et al. 2016).

    It scores words instead of predicting a vector, so it has `queries` in place of `predict`.
    """

    def __init__(self, c: float = 1.0, seed: int = 0) -> None:
        if c <= 0 or seed < 0:
            raise ArgumentError(f"lrcos needs c above 0 and seed 0 or more; got {c} and {seed}.")
        linear_model = import_extra("sklearn.linear_model", "lrcos", "The method lrcos")
        self._model = linear_model.LogisticRegression(class_weight="balanced", max_iter=1000)
        self._c = c
        self.seed = seed

    def fit(self, sources: Floats, targets: Floats, random_words: Floats) -> Self:
        words = np.concatenate([targets, sources, random_words])
        is_target = np.arange(len(words)) < len(targets)
        # Weighing every example by c is the same as C=c, a name that scikit-learn is retiring.
        self._model.fit(words, is_target, sample_weight=np.full(len(words), self._c))
        return self

    def queries(self, sources: Floats) -> Queries:
        normal = self._model.coef_
        count = len(sources)
        first = np.zeros(count, np.int64)
        return Queries(
            probes=np.concatenate([np.nan_to_num(unit(normal)), sources]),
            slots=np.column_stack([first, first, 1 + np.arange(count)]),
            weights=np.tile([lengths(normal)[0], self._model.intercept_[0], 0], (count, 1)),
            forms=np.full(count, Form.GATED),
        )


def _principal_axes(centred: Floats) -> tuple[Floats, Floats]:
    """The directions in which rows vary, as columns, and the singular value of each."""
    is_wide = len(centred) < centred.shape[1]
    squares, axes = np.linalg.eigh(centred @ centred.T if is_wide else centred.T @ centred)
    varies = squares > max(squares[-1] * 1e-10, NEGLIGIBLE)
    axes = axes[:, varies]
    spreads = np.sqrt(squares[varies])
    return (centred.T @ axes / spreads if is_wide else axes), spreads


def _best_penalty(basis: Floats, spreads: Floats, residuals: Floats, projected: Floats) -> float:
    """The ridge penalty with the least leave-one-out error.

    `basis` and `spreads` are the centred sources' left singular vectors and values, and `projected`
    is `basis.T @ residuals`. A held-out error is the error in the fit, over 1 − the leverage.
    """
    count = len(residuals)
    if count < 3 or not spreads.size:
        return np.inf  # With one pair left out, the others give nothing to regress on.
    penalties = _PENALTIES * (spreads @ spreads) / count
    tried = evenly(count, _PAIRS_FOR_PENALTY)
    basis = basis[tried]
    residuals = residuals[tried]
    shrunk = basis * (spreads**2 / (spreads**2 + penalties[:, None, None]))
    # This is |residuals − shrunk @ projected|², without an array of that size for each penalty.
    cross_terms = shrunk @ (projected @ projected.T) - 2 * residuals @ projected.T
    errors = np.vecdot(residuals, residuals) + np.vecdot(shrunk, cross_terms)
    leverages = 1 / count + np.vecdot(shrunk, basis)
    return float(penalties[(errors / (1 - leverages) ** 2).sum(axis=1).argmin()])


def _mean_of_other_groups(values: Floats, groups: Ints) -> Floats:
    """For each row, the mean of the rows outside its group. NaN if there are none."""
    sizes = np.bincount(groups)
    if sizes.max() == 1:
        own = values
    else:
        sums = np.zeros((len(sizes), values.shape[1]))
        np.add.at(sums, groups, values)
        own = sums[groups]
    others = len(values) - sizes[groups, None]
    return np.asarray((values.sum(axis=0) - own) / np.where(others, others, np.nan))

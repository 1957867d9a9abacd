"""A method as a record, and the weights and predictions that follow from one."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Literal, cast

import numpy as np

from wordturn.errors import ArgumentError
from wordturn.methods import consensus, learners, offsets, rotations
from wordturn.methods.learners import BaseLearner, Learner, UserLearner
from wordturn.methods.offsets import Weigh
from wordturn.methods.reranker import Reranker
from wordturn.search import Form
from wordturn.support.arrays import Floats, lengths, unit

Kind = Literal[
    "offset", "rotation", "midpoint", "three-point", "cosmul", "direction", "only-c", "ignore-a",
    "add-opposite", "damped", "average", "linear", "procrustes", "transport", "lrcos", "consensus",
    "custom", "learner",
]  # fmt: skip
"""A built-in method, or a user's weights (`custom`), or a user's object with `fit` (`learner`)."""

FROM_ONE_PAIR: dict[Kind, Callable[..., Weigh]] = {
    "offset": offsets.offset,
    "rotation": rotations.rotation,
    "midpoint": rotations.midpoint,
    "three-point": rotations.three_point,
    "cosmul": offsets.cosmul,
    "direction": offsets.direction,
    "only-c": offsets.only_c,
    "ignore-a": offsets.ignore_a,
    "add-opposite": offsets.add_opposite,
    "damped": offsets.damped,
}
LEARNERS: dict[Kind, Callable[[], BaseLearner]] = {
    "average": learners.MeanOffset,
    "linear": learners.Linear,
    "procrustes": learners.Procrustes,
    "transport": learners.Transport,
}
"""The learned methods that predict a vector. Each takes the parameter `fraction`."""
RERANKERS: dict[Kind, Reranker] = {"consensus": consensus.rerank}
FACTORIES: dict[Kind, Callable[..., Any]] = {**FROM_ONE_PAIR, "lrcos": learners.LRCos}
"""The methods that are made from their own parameters."""
BUILT_IN: tuple[Kind, ...] = (*FROM_ONE_PAIR, *LEARNERS, "lrcos", *RERANKERS)
FORMS: dict[Kind, Form] = {"cosmul": Form.RATIO, "direction": Form.DIRECTION, "lrcos": Form.GATED}

PAPER: tuple[Kind, ...] = ("offset", "rotation", "midpoint", "three-point")
CONTROLS: tuple[Kind, ...] = ("only-c", "ignore-a", "add-opposite", "damped")


@dataclass(frozen=True)
class Method:
    """Your own way to predict d as α·a + β·b + γ·c, from the unit vectors of a, b and c.

    A method that learns from many pairs needs no wrapper: pass any object that has
    ``fit(sources, targets)`` and ``predict(sources)``, such as a scikit-learn regressor.

    Parameters
    ----------
    name : str
        The label in results. No other method of the same run, the baseline included, may have it.
    weights : callable
        Takes three arrays, the cosines a·b, a·c and b·c of every question, and returns α, β and
        γ, each an array or a number. NaN marks a question as undefined.

    Examples
    --------
    >>> trusting = Method("trusting", lambda ab, ac, bc: (-ac, ac, 1))
    """

    name: str
    weights: Weigh


@dataclass(frozen=True)
class MethodRecord:
    """What a method is. Code goes by the kind and parameters; the name is only a label."""

    name: str
    kind: Kind
    parameters: Mapping[str, float] = field(default_factory=dict)
    fraction: float | Literal["fit"] = 1.0
    """How far a learned method steps from c toward its prediction."""
    custom: Weigh | Learner | None = None
    """A user's function or object. Results drop it, so that they pickle."""
    examples: int | None = None
    """How many of a category's other pairs it learns from, where that is set for all methods."""

    @property
    def form(self) -> Form:
        return FORMS.get(self.kind, Form.LINEAR)

    @property
    def needs_fitting(self) -> bool:
        """Whether it is fitted to example pairs, and so needs several."""
        return self.kind in (*LEARNERS, "lrcos", "learner")

    @property
    def is_learned(self) -> bool:
        """Whether it is asked once for each pair of a category, with other pairs as examples."""
        return self.needs_fitting or self.examples is not None

    @property
    def reranker(self) -> Reranker | None:
        """What answers for a method that makes no query of its own."""
        return RERANKERS.get(self.kind)

    @property
    def predicts_vector(self) -> bool:
        """Whether it has a prediction to compare with d, or only scores candidates."""
        return self.form is Form.LINEAR and self.reranker is None

    @property
    def function(self) -> Any:
        """The function that gives its weights or, for `lrcos`, a new classifier."""
        return self.custom or FACTORIES[self.kind](**self.parameters)

    def learner(self) -> BaseLearner:
        """A new learner to fit, for a learned method that predicts a vector."""
        if isinstance(self.custom, BaseLearner):
            return copy(self.custom)
        if self.kind == "learner":
            return UserLearner(self.name, cast(Learner, self.custom))
        return LEARNERS[self.kind]()


def weigh(method: MethodRecord, ab: Floats, ac: Floats, bc: Floats) -> Floats:
    """A method's weights, shape (n, 3), scaled so that a prediction has unit length.

    They are NaN for a question that is undefined.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        given = method.function(ab.copy(), ac.copy(), bc.copy())
    try:
        x, y, z = (np.broadcast_to(np.asarray(part, np.float64), ab.shape) for part in given)
    except (TypeError, ValueError) as error:
        raise ArgumentError(
            f"The method {method.name!r} must return three weights, "
            f"each a number or an array of shape {ab.shape}: {error}"
        ) from error
    weights = np.column_stack([x, y, z])
    weights[~np.isfinite(x + y + z + ab + ac + bc)] = np.nan
    if method.form is not Form.LINEAR:
        return weights
    x, y, z = weights.T
    squared = x * x + y * y + z * z + 2 * (x * y * ab + x * z * ac + y * z * bc)
    # Cancellation is relative to the weights: large ones that sum to nothing leave only noise.
    lost = ~(squared > 1e-12 * (x * x + y * y + z * z))
    scaled: Floats = weights / np.sqrt(np.where(lost, np.nan, squared))[:, None]
    return scaled


def weigh_vectors(method: MethodRecord, a: Floats, b: Floats, c: Floats) -> Floats:
    """`weigh`, from unit vectors of shape (n, d)."""
    return weigh(method, np.vecdot(a, b), np.vecdot(a, c), np.vecdot(b, c))


def predict(method: MethodRecord, a: Floats, b: Floats, c: Floats) -> Floats:
    """Unit predictions from unit vectors of shape (n, d); NaN where undefined."""
    weights = weigh_vectors(method, a, b, c)
    return weights[:, :1] * a + weights[:, 1:2] * b + weights[:, 2:] * c


def predict_raw(method: MethodRecord, a: Floats, b: Floats, c: Floats) -> Floats:
    """Unnormalised predictions from unnormalised vectors (§6).

    `offset` adds the raw vectors. Any other method gives the direction, at length |c|·|b|/|a|.
    """
    if method.kind == "offset":
        return c - a + b
    length = lengths(c) * lengths(b) / lengths(a)
    return predict(method, unit(a), unit(b), unit(c)) * length[:, None]

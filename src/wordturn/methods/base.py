"""The two kinds of method. Each says what to score, and leaves the scanning to `search`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import ArgumentError
from wordturn.search import Form, Queries
from wordturn.support.arrays import Floats, Ints, lengths, unit
from wordturn.vectors import Vectors

Weights = tuple[ArrayLike, ArrayLike, ArrayLike]
Weigh = Callable[[Floats, Floats, Floats], Weights]

NEGLIGIBLE = 1e-9
"""A squared length, computed from cosines, below which a direction is lost to rounding."""


@dataclass(frozen=True)
class Method:
    """A way to predict d as α·a + β·b + γ·c, from the unit vectors of a, b and c.

    `weights` takes three arrays, the cosines a·b, a·c and b·c of every question, and returns
    α, β and γ, each an array or a number. NaN marks a question as undefined.

    >>> trusting = Method("trusting", lambda ab, ac, bc: (-ac, ac, 1))
    """

    name: str
    weights: Weigh
    _form: Form = field(default=Form.LINEAR, repr=False, kw_only=True)


class Examples(NamedTuple):
    """The known pairs of one category."""

    vectors: Vectors
    source_rows: Ints
    target_rows: Ints


@dataclass(frozen=True)
class LearnedMethod:
    """A method that answers each pair of a category from all the others."""

    name: str
    fit: Callable[[Examples], Queries]
    """Gives one query for each pair, learned without that pair."""
    form: Form = Form.LINEAR


AnyMethod = Method | LearnedMethod


def form_of(method: AnyMethod) -> Form:
    return method._form if isinstance(method, Method) else method.form


def predicts_vector(method: AnyMethod) -> bool:
    """Whether the method has a prediction to compare with d, or only scores candidates."""
    return form_of(method) is Form.LINEAR


def weigh(method: Method, ab: Floats, ac: Floats, bc: Floats) -> Floats:
    """A method's weights, shape (n, 3), scaled so that a prediction has unit length.

    They are NaN for a question that is undefined.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        given = method.weights(ab.copy(), ac.copy(), bc.copy())
    try:
        x, y, z = (np.broadcast_to(np.asarray(part, np.float64), ab.shape) for part in given)
    except (TypeError, ValueError) as error:
        raise ArgumentError(
            f"The method {method.name!r} must return three weights, "
            f"each a number or an array of shape {ab.shape}: {error}"
        ) from error
    weights = np.column_stack([x, y, z])
    weights[~np.isfinite(x + y + z + ab + ac + bc)] = np.nan
    if not predicts_vector(method):
        return weights
    x, y, z = weights.T
    squared = x * x + y * y + z * z + 2 * (x * y * ab + x * z * ac + y * z * bc)
    # Cancellation is relative to the weights: large ones that sum to nothing leave only noise.
    lost = ~(squared > 1e-12 * (x * x + y * y + z * z))
    scaled: Floats = weights / np.sqrt(np.where(lost, np.nan, squared))[:, None]
    return scaled


def weigh_vectors(method: Method, a: Floats, b: Floats, c: Floats) -> Floats:
    """`weigh`, from unit vectors of shape (n, d)."""
    return weigh(method, np.vecdot(a, b), np.vecdot(a, c), np.vecdot(b, c))


def predict(method: Method, a: Floats, b: Floats, c: Floats) -> Floats:
    """Unit predictions from unit vectors of shape (n, d); NaN where undefined."""
    weights = weigh_vectors(method, a, b, c)
    return weights[:, :1] * a + weights[:, 1:2] * b + weights[:, 2:] * c


def predict_raw(method: Method, a: Floats, b: Floats, c: Floats) -> Floats:
    """Unnormalised predictions from unnormalised vectors (§6).

    `offset` adds the raw vectors. Any other method gives the direction, at length |c|·|b|/|a|.
    """
    if method.name == "offset":
        return c - a + b
    length = lengths(c) * lengths(b) / lengths(a)
    return predict(method, unit(a), unit(b), unit(c)) * length[:, None]

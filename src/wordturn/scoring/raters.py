"""Ways to rate how well one pair of words shows the relation of another (§5)."""

from collections.abc import Callable

import numpy as np

from wordturn.errors import ArgumentError
from wordturn.geometry import principal_cosines
from wordturn.methods.base import MethodRecord, predict
from wordturn.methods.names import MethodsLike, get_methods, listed, predicting
from wordturn.support.arrays import Floats, unit

Rater = Callable[[Floats, Floats, Floats, Floats], Floats]
"""Scores each a : b :: c : d from unit vectors of shape (n, d)."""


def direction(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    cosines: Floats = np.vecdot(unit(d - c), unit(b - a))
    return cosines


def plane_angle(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """The cosine of the larger principal angle, signed by `direction`.

    The paper does not say how it makes one number of two angles. The smaller is 0 whenever the
    pairs share a word, so the larger is the one that tells planes apart.
    """
    return principal_cosines(a, b, c, d)[..., 1] * np.sign(direction(a, b, c, d))


_RELATIONAL: dict[str, Rater] = {"direction": direction, "plane-angle": plane_angle}


def get_raters(specs: MethodsLike, task: str) -> dict[str, Rater]:
    raters: dict[str, Rater] = {}
    for spec in listed(specs):
        if isinstance(spec, str) and spec.lower() in _RELATIONAL:
            raters[spec.lower()] = _RELATIONAL[spec.lower()]
            continue
        try:
            named = get_methods(spec)
        except ArgumentError as error:
            raise ArgumentError(f"{error} {task} also takes plane-angle.") from None
        for method in named:
            raters[method.name] = _closeness(predicting(method, task))
    if not raters:
        raise ArgumentError("No method was given. Name at least one, such as 'offset'.")
    return raters


def _closeness(method: MethodRecord) -> Rater:
    return lambda a, b, c, d: np.vecdot(predict(method, a, b, c), d)

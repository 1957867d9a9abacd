"""The vector offset, the other scores made from one example pair, and the controls."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import ArgumentError
from wordturn.support.arrays import Floats

Weights = tuple[ArrayLike, ArrayLike, ArrayLike]
Weigh = Callable[[Floats, Floats, Floats], Weights]
"""From the cosines a·b, a·c and b·c of every question to the weights of a, b and c."""

NEGLIGIBLE = 1e-9
"""A squared length, computed from cosines, below which a direction is lost to rounding."""


def _fixed(*weights: float) -> Weigh:
    x, y, z = weights
    return lambda ab, ac, bc: (x, y, z)


def offset() -> Weigh:
    """c − a + b (Mikolov et al. 2013)"""
    return _fixed(-1, 1, 1)


def damped(fraction: float = 0.5) -> Weigh:
    """c + fraction·(b − a): is a rotation's gain only that of a shorter step?"""
    return _fixed(-fraction, fraction, 1)


def only_c() -> Weigh:
    """c (Linzen 2016)"""
    return _fixed(0, 0, 1)


def ignore_a() -> Weigh:
    """b + c (Linzen 2016)"""
    return _fixed(0, 1, 1)


def add_opposite() -> Weigh:
    """c + a − b (Linzen 2016)"""
    return _fixed(1, -1, 1)


def cosmul(epsilon: float = 0.001) -> Weigh:
    """s(w,b) s(w,c) / (s(w,a) + ε), as `Form.RATIO` (Levy and Goldberg 2014)"""
    if not 1e-12 <= epsilon <= 1:
        raise ArgumentError(f"cosmul's epsilon must be from 1e-12 to 1; got {epsilon}.")
    return _fixed(epsilon, 0, 0)


def direction() -> Weigh:
    """cos(w − c, b − a), as `Form.DIRECTION` (Levy and Goldberg 2014)"""

    def weights(ab: Floats, ac: Floats, bc: Floats) -> Weights:
        squared = 2 - 2 * ab
        return np.where(squared > NEGLIGIBLE, squared, np.nan) ** -0.5, bc - ac, 0

    return weights

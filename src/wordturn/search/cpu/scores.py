"""Each score form, twice: as bounds from approximate cosines, and exactly.

This is plain NumPy, which `few` runs as it stands and the kernel compiles, so the two agree.
"""

import math
from typing import Any

import numpy as np

from wordturn.search.queries import Form
from wordturn.support.arrays import Floats

LINEAR, RATIO, DIRECTION, GATED = map(int, Form)

GRID = 2.0**-40
"""Exact scores are multiples of this, so that those equal on paper tie despite float64 noise."""
PARTIAL_SUMS = 16
"""An exact dot product adds column i to partial sum i mod 16, and then adds the sums by halves.

So no score depends on the tile, the thread or the processor's SIMD width.
"""
_ROUNDOFF = 2.0**-24
TINY = 1e-30

Three = tuple[Any, Any, Any]


def float32_error(terms: int) -> float:
    """Bound the error of a float32 dot product of two rounded unit vectors.

    Summing n products in any order errs by at most n·u / (1 − n·u), with u = 2⁻²⁴, and rounding
    the inputs by 2u. The other 30u cover the few float32 operations that lead to `bounds`.
    """
    return 1.01 * (terms + 32) * _ROUNDOFF


FEW_OPERATIONS = float32_error(0)
"""The error of a few float32 operations on whole cosines."""


def bounds(form: int, weights: Three, cosines: Three, errors: Three) -> tuple[Any, Any]:
    """Float32 values below and above the exact scores, if each cosine is within its error."""
    w0, w1, w2 = weights
    a, b, c = cosines
    error_a, error_b, error_c = errors
    if form == LINEAR:
        score = w0 * a + w1 * b + w2 * c
        margin = abs(w0) * error_a + abs(w1) * error_b + abs(w2) * error_c + GRID
        return score - margin, score + margin
    if form == RATIO:
        low = np.maximum(b + (1 - error_b), 0.0) * np.maximum(c + (1 - error_c), 0.0)
        high = (b + (1 + error_b)) * (c + (1 + error_c))
        return (
            0.5 * low / (a + (1 + error_a + 2 * w0)) - GRID,
            0.5 * high / np.maximum(a + (1 - error_a + 2 * w0), TINY) + GRID,
        )
    if form == DIRECTION:
        along = (b - a - w1) * w0
        margin = (error_a + error_b) * w0
        least = 1.0 / np.sqrt(2.0 * (1 + error_c - c))
        most = 1.0 / np.sqrt(np.maximum(2.0 * (1 - error_c - c), TINY))
        low, high = along - margin, along + margin
        return np.minimum(low * least, low * most), np.maximum(high * least, high * most)
    score = c / (1.0 + np.exp(-w0 * a - w1))
    # The sigmoid's slope is at most ¼.
    margin = error_c + (abs(w0) / 4) * error_a + abs(w1) * _ROUNDOFF
    return score - margin, score + margin


def exact(
    form: int | None, weights: Three, dots: Three, scale: float, row: Floats, probes: Three
) -> float:
    """A row's score, from its float64 dot products with the probes and its inverse length.

    A form of None is the linear one. The gated form calls the system's `exp`, whose last bit may
    differ between machines.
    """
    if math.isnan(scale):
        return math.nan
    w0, w1, w2 = weights
    a, b, c = dots[0] * scale, dots[1] * scale, dots[2] * scale
    if form is None or form == LINEAR:
        score = w0 * a + w1 * b + w2 * c
    elif form == RATIO:
        # Rounding can take a cosine just below −1, and a small w0 would magnify that.
        score = max(1 + b, 0.0) * max(1 + c, 0.0) / (2 * max(1 + a, 0.0) + 4 * w0)
    elif form == DIRECTION and c < 0.999:
        score = (b - a - w1) * w0 / math.sqrt(2 - 2 * c)
    elif form == DIRECTION:
        # This near c the cosines cancel, so take the step from c itself.
        along = squares = 0.0
        for column in range(len(row)):
            step = np.float64(row[column]) * scale - probes[2][column]
            along += step * (probes[1][column] - probes[0][column])
            squares += step * step
        score = along * w0 / math.sqrt(squares) if squares > 1e-24 else 0.0
    else:
        score = c / (1 + math.exp(min(-w0 * a - w1, 700.0)))
    return float(np.rint(score / GRID) * GRID)

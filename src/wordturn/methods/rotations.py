"""The three rotations of Pitis (2016), §3.

Every vector that they involve lies in the span of a, b and c. So the work is done on three
weights a question, whatever the dimension.
"""

import numpy as np

from wordturn.methods.offsets import NEGLIGIBLE, Weigh, Weights
from wordturn.support.arrays import Floats

A, B, C = np.eye(3)[:, :, None]


class _Span:
    """Geometry on weights of shape (3, n), given the cosines between a, b and c."""

    def __init__(self, ab: Floats, ac: Floats, bc: Floats) -> None:
        one = np.ones_like(ab)
        self._gram = np.array([[one, ab, ac], [ab, one, bc], [ac, bc, one]])

    def dot(self, x: Floats, y: Floats) -> Floats:
        dots: Floats = ((self._gram * y).sum(axis=1) * x).sum(axis=0)
        return dots

    def unit(self, x: Floats) -> Floats:
        squared = self.dot(x, x)
        return x / np.sqrt(np.where(squared > NEGLIGIBLE, squared, np.nan))

    def turn(self, start: Floats, end: Floats, x: Floats, fraction: float) -> Floats:
        """Rotate x by a fraction of the turn between two unit vectors; NaN if they are opposite."""
        cosine = np.minimum(self.dot(start, end), 1)
        cosine = np.where(1 + cosine > NEGLIGIBLE, cosine, np.nan)
        angle = np.arccos(cosine)
        across = end - cosine * start  # Its length is sin(angle).
        x_along, x_across = self.dot(x, start), self.dot(x, across)
        # sin(tθ) / sin θ and (cos(tθ) − 1) / sin² θ, written to stay finite as θ goes to 0.
        whole = np.sinc(angle / np.pi)
        swing = fraction * np.sinc(fraction * angle / np.pi) / whole
        shrink = -0.5 * (fraction * np.sinc(fraction * angle / (2 * np.pi)) / whole) ** 2
        turned: Floats = (
            x
            + ((np.cos(fraction * angle) - 1) * x_along - swing * x_across) * start
            + (swing * x_along + shrink * x_across) * across
        )
        return turned

    def midpoints(self) -> tuple[Floats, Floats]:
        return self.unit(A + C), self.unit(B + self.turn(A, B, C, 1))


def rotation(fraction: float = 1.0) -> Weigh:
    """R(a→b) c"""

    def weights(ab: Floats, ac: Floats, bc: Floats) -> Weights:
        x, y, z = _Span(ab, ac, bc).turn(A, B, C, fraction)
        return x, y, z

    return weights


def midpoint(fraction: float = 1.0) -> Weigh:
    """R(p→q) c, with p along a + c and q along b + R(a→b) c"""

    def weights(ab: Floats, ac: Floats, bc: Floats) -> Weights:
        span = _Span(ab, ac, bc)
        x, y, z = span.turn(*span.midpoints(), C, fraction)
        return x, y, z

    return weights


def three_point(fraction: float = 1.0) -> Weigh:
    """R(c→a)⁻¹ R(a→b) R(c→a) c"""

    def weights(ab: Floats, ac: Floats, bc: Floats) -> Weights:
        span = _Span(ab, ac, bc)
        # R(c→a) c is a, and the whole turn takes a to b, in whichever plane.
        moved = B if fraction == 1 else span.turn(A, B, A, fraction)
        x, y, z = span.turn(A, C, moved, 1)
        return x, y, z

    return weights

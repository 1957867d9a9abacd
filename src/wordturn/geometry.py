"""Rotations in one plane, the angles between planes, and fitted orthogonal maps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import ArgumentError, UndefinedError
from wordturn.support.arrays import Floats, lengths, unit

# Rounding to float32 alone moves a direction by about this much, so nearer than this to a
# straight line, two vectors' plane is noise.
_COLLINEAR = 2e-7


@dataclass(frozen=True, eq=False, repr=False)
class Rotation:
    """A turn in one plane through the origin, or a batch of them. Build it with `between`.

    Only the plane and the angle are kept, so `apply` takes O(d) time. Leading axes broadcast.

    >>> turn = Rotation.between([1, 0, 0], [0, 2, 0])
    >>> turn.apply([3, 0, 4]).round(12).tolist()
    [0.0, 3.0, 4.0]
    >>> float(np.degrees((turn**0.5).angle))
    45.0
    """

    _first: Floats
    _second: Floats
    _angle: Floats

    @classmethod
    def between(cls, a: ArrayLike, b: ArrayLike) -> "Rotation":
        """The rotation in the plane of `a` and `b` that takes the direction of `a` to `b`'s.

        Raises `UndefinedError` if a vector is zero or not finite, or if the two are opposite.
        """
        start, end = _direction(a, "a"), _direction(b, "b")
        _check_shapes(start.shape, end.shape)
        start, end = np.broadcast_arrays(start, end)
        cosine = np.vecdot(start, end)
        across = _reject(_reject(end, start), start)  # Twice, to stay orthogonal near a = ±b.
        sine = lengths(across)
        opposite = (cosine < 0) & (sine < _COLLINEAR)
        if opposite.any():
            raise UndefinedError(
                f"a and b are opposite{_position(opposite)}, so they span no plane to rotate in."
            )
        parallel = sine < 1e-15
        second = across / np.where(parallel, np.inf, sine)[..., None]
        return cls(start, second, np.where(parallel, 0.0, np.arctan2(sine, cosine)))

    @property
    def angle(self) -> Floats:
        """The size of the turn in radians: a number, or an array for a batch."""
        return np.abs(self._angle)

    def apply(self, vectors: ArrayLike) -> Floats:
        """Rotate vectors of shape (..., d). Their lengths are kept."""
        x = _finite(vectors, "a vector to rotate")
        _check_shapes(self._first.shape, x.shape)
        along, across = np.vecdot(x, self._first), np.vecdot(x, self._second)
        shrink, sine = np.cos(self._angle) - 1, np.sin(self._angle)
        turned: Floats = (
            x
            + (shrink * along - sine * across)[..., None] * self._first
            + (sine * along + shrink * across)[..., None] * self._second
        )
        return turned

    def inv(self) -> "Rotation":
        """The rotation that undoes this one."""
        return self**-1

    def __pow__(self, fraction: float) -> "Rotation":
        """A fraction, or a multiple, of the turn: `turn ** 0.5` goes half way."""
        if not np.isfinite(fraction):
            raise ArgumentError(f"The fraction of a turn must be finite; got {fraction}.")
        return Rotation(self._first, self._second, self._angle * fraction)

    def as_matrix(self) -> Floats:
        """The matrix M, of shape (..., d, d), for which `M @ x` equals `apply(x)`."""
        each = Rotation(
            self._first[..., None, :], self._second[..., None, :], np.expand_dims(self._angle, -1)
        )
        return each.apply(np.eye(self._first.shape[-1])).swapaxes(-1, -2)

    def __repr__(self) -> str:
        degrees = np.array2string(np.degrees(self.angle), precision=1, threshold=6)
        return f"<Rotation by {degrees}° in {self._first.shape[-1]} dimensions>"


def principal_cosines(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """Cosines of the two principal angles between span(a, b) and span(c, d), largest first.

    Takes unit vectors. A pair that spans no plane gives NaN.
    """
    overlap = _plane(a, b) @ _plane(c, d).swapaxes(-1, -2)
    cosines = np.minimum(np.linalg.svd(np.nan_to_num(overlap), compute_uv=False), 1)
    return np.where(np.isnan(overlap.sum(axis=(-1, -2)))[..., None], np.nan, cosines)


def orthogonal_map(correlation: Floats) -> Floats:
    """The orthogonal W that best fits `sources @ W` to `targets`, given `sources.T @ targets`.

    Too few pairs leave part of W free. Of all the best fits, this is the nearest to the identity.
    """
    left, strengths, right = np.linalg.svd(correlation, full_matrices=False)
    rank = int((strengths > strengths[0] * 1e-10).sum())
    if correlation.shape[0] == correlation.shape[1] and rank < len(strengths):
        inner_left, _, inner_right = np.linalg.svd(left[:, rank:].T @ right[rank:].T)
        left[:, rank:] = left[:, rank:] @ inner_left @ inner_right
    fitted: Floats = left @ right
    return fitted


def _plane(a: Floats, b: Floats) -> Floats:
    across = _reject(_reject(b, a), a)
    sine = lengths(across)[..., None]
    second = across / np.where(sine < _COLLINEAR, np.nan, sine)
    return np.stack(np.broadcast_arrays(a, second), axis=-2)


def _reject(x: Floats, axis: Floats) -> Floats:
    remainder: Floats = x - np.vecdot(x, axis)[..., None] * axis
    return remainder


def _finite(values: ArrayLike, name: str) -> Floats:
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"Expected numbers for {name}: {error}.") from error
    if array.ndim == 0 or array.shape[-1] == 0:
        raise ArgumentError(f"Expected shape (..., d) for {name}; got {array.shape}.")
    broken = ~np.isfinite(array).all(axis=-1)
    if broken.any():
        raise UndefinedError(f"There is a NaN or an infinity in {name}{_position(broken)}.")
    return array


def _direction(values: ArrayLike, name: str) -> Floats:
    array = _finite(values, name)
    largest = np.abs(array).max(axis=-1)
    if (largest == 0).any():
        raise UndefinedError(f"{name} is zero{_position(largest == 0)}, so it has no direction.")
    array = array / largest[..., None]  # So that the squares neither overflow nor vanish.
    return unit(array)


def _check_shapes(first: tuple[int, ...], second: tuple[int, ...]) -> None:
    batches = zip(first[-2::-1], second[-2::-1], strict=False)
    if first[-1] != second[-1] or any(m != n and 1 not in (m, n) for m, n in batches):
        raise ArgumentError(
            "Expected vectors of one dimension, in batches that broadcast; "
            f"got shapes {first} and {second}."
        )


def _position(failed: ArrayLike) -> str:
    index = np.argwhere(failed)[0]
    return f" at index {', '.join(map(str, index))}" if index.size else ""

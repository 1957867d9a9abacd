"""Rotations in one plane, the angles between planes, and fitted orthogonal maps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import ArgumentError, UndefinedError
from wordturn.support.arrays import Floats, lengths, unit

# Rounding to float32 turns a vector by up to about this many radians. If two vectors are closer
# than that to lying on one line, the plane through them is determined by rounding error.
COLLINEAR = 2e-7


@dataclass(frozen=True, eq=False, repr=False)
class Rotation:
    """A turn in one plane through the origin, or a batch of them. Build it with `between`.

    Only the plane and the angle are kept, so `apply` takes O(d) time. Leading axes broadcast.
    ``turn ** 0.5`` goes half way.

    Attributes
    ----------
    angle : float or ndarray
        The size of the turn in radians.

    Examples
    --------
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

        Parameters
        ----------
        a, b : array_like of shape (..., d)
            Their lengths do not matter.

        Returns
        -------
        Rotation
            One for each pair of vectors.

        Raises
        ------
        UndefinedError
            If a vector is zero or not finite, or if the two are opposite.

        Examples
        --------
        >>> Rotation.between([1, 0], [[1, 1], [0, 1]])
        <Rotation by [45. 90.]° in 2 dimensions>
        """
        start, end = _direction(a, "a"), _direction(b, "b")
        _check_shapes(start.shape, end.shape)
        start, end = np.broadcast_arrays(start, end)
        cosine = np.vecdot(start, end)
        # When b is close to a or −a, one projection leaves a rounding error along a, so do two.
        across = _reject(_reject(end, start), start)
        sine = lengths(across)
        opposite = (cosine < 0) & (sine < COLLINEAR)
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
        """Rotate vectors. Their lengths are kept, as is their part outside the plane.

        Parameters
        ----------
        vectors : array_like of shape (..., d)

        Returns
        -------
        ndarray of shape (..., d)

        Examples
        --------
        >>> Rotation.between([1, 0], [0, 1]).apply([2, 0]).round(12).tolist()
        [0.0, 2.0]
        """
        x = finite_vectors(vectors, "a vector to rotate")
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
        """The rotation that undoes this one.

        Returns
        -------
        Rotation

        Examples
        --------
        >>> Rotation.between([1, 0], [0, 1]).inv().apply([0, 2]).round(12).tolist()
        [2.0, 0.0]
        """
        return self**-1

    def __pow__(self, fraction: float) -> "Rotation":
        """A fraction, or a multiple, of the turn: `turn ** 0.5` goes half way."""
        if not np.isfinite(fraction):
            raise ArgumentError(f"The fraction of a turn must be finite; got {fraction}.")
        return Rotation(self._first, self._second, self._angle * fraction)

    def as_matrix(self) -> Floats:
        """The matrix M for which ``M @ x`` equals ``apply(x)``.

        Returns
        -------
        ndarray of shape (..., d, d)

        Examples
        --------
        >>> Rotation.between([1, 0], [0, 1]).as_matrix().round(12).tolist()
        [[0.0, -1.0], [1.0, 0.0]]
        """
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
    overlap = plane_basis(a, b) @ plane_basis(c, d).swapaxes(-1, -2)
    cosines = np.minimum(np.linalg.svd(np.nan_to_num(overlap), compute_uv=False), 1)
    return np.where(np.isnan(overlap.sum(axis=(-1, -2)))[..., None], np.nan, cosines)


def plane_basis(a: Floats, b: Floats) -> Floats:
    """Unit vectors along a and across it toward b, shape (..., 2, d). NaN if there is no plane."""
    across = _reject(_reject(b, a), a)
    sine = lengths(across)[..., None]
    second = across / np.where(sine < COLLINEAR, np.nan, sine)
    return np.stack(np.broadcast_arrays(a, second), axis=-2)


def _reject(x: Floats, axis: Floats) -> Floats:
    """The part of x that is orthogonal to a unit vector."""
    remainder: Floats = x - np.vecdot(x, axis)[..., None] * axis
    return remainder


def finite_vectors(values: ArrayLike, name: str) -> Floats:
    """A user's vectors in float64, of shape (..., d). Errors call them `name`."""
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
    array = finite_vectors(values, name)
    largest = np.abs(array).max(axis=-1)
    if (largest == 0).any():
        raise UndefinedError(f"{name} is zero{_position(largest == 0)}, so it has no direction.")
    array = array / largest[..., None]  # Scaling first keeps the squares within float64.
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

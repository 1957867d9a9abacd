"""Orthogonal maps that are fitted to pairs of vectors, and their fractions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import warn
from wordturn.support.arrays import Floats


class Orthogonal(NamedTuple):
    """The orthogonal map nearest to the identity that takes some directions to others.

    What is orthogonal to the starts turns only in the planes of the two spans' principal angles.
    """

    starts: Floats
    ends: Floats
    """Orthonormal columns, shape (d, r)."""
    angles: tuple[Floats, Floats, Floats]
    """The singular value decomposition of `starts.T @ ends`, which gives those angles' cosines."""

    def apply(self, vectors: ArrayLike) -> Floats:
        x = np.asarray(vectors)
        left, cosines, right = self.angles
        inside = x @ self.starts
        turn = (x @ self.ends @ right.T - inside @ left * cosines) / (1 + cosines)
        added = (inside - turn @ right) @ self.ends.T
        moved: Floats = x + added - (inside + turn @ left.T) @ self.starts.T
        return moved

    def __pow__(self, fraction: float) -> "Orthogonal | _InSubspace":
        if fraction == 1:
            return self
        basis = np.linalg.qr(np.hstack([self.starts, self.ends]))[0]
        return _InSubspace(basis, self.apply(basis.T) @ basis) ** fraction


class _InSubspace(NamedTuple):
    """A map that acts inside a subspace, and leaves what is orthogonal to that unchanged."""

    basis: Floats
    """Orthonormal columns, shape (d, m)."""
    matrix: Floats
    """Shape (m, m). It multiplies row vectors of coordinates in that basis."""

    def apply(self, vectors: ArrayLike) -> Floats:
        inside = np.asarray(vectors) @ self.basis
        moved: Floats = np.asarray(vectors) + (inside @ self.matrix - inside) @ self.basis.T
        return moved

    def __pow__(self, fraction: float) -> "_InSubspace":
        """Turn by a fraction of the angle in each of the map's planes."""
        from scipy.linalg import schur

        # An orthogonal matrix is normal, so its complex Schur form is diagonal.
        form, axes = schur(self.matrix, output="complex")
        angles = np.angle(np.diag(form))
        # An axis that the map reverses belongs to no one plane. Giving all such axes the same angle
        # makes the real part below scale them by cos(π · fraction).
        reversed_axes = np.abs(angles) > np.pi - 1e-7
        angles[reversed_axes] = np.pi
        if reversed_axes.any() and fraction % 1:
            warn(
                "This orthogonal map includes a reflection, which has no orthogonal fraction. "
                "The reflected axis is scaled instead, through 0 at one half."
            )
        powered = (axes * np.exp(1j * fraction * angles)) @ axes.conj().T
        return _InSubspace(self.basis, powered.real)


def fit_orthogonal(sources: Floats, targets: Floats) -> Orthogonal:
    """The orthogonal map that fits the pairs best; of several, the nearest to the identity."""
    if len(sources) >= sources.shape[1]:
        left, right, rank = _decomposed(sources.T @ targets)
        return _taking(left[:, :rank], right[:rank].T)
    # Few pairs span few dimensions, so each side is taken in a basis of its own span.
    source_basis, source_coordinates = np.linalg.qr(sources.T)
    target_basis, target_coordinates = np.linalg.qr(targets.T)
    left, right, rank = _decomposed(source_coordinates @ target_coordinates.T)
    return _taking(source_basis @ left[:, :rank], target_basis @ right[:rank].T)


def orthogonal_map(correlation: Floats) -> Floats:
    """The orthogonal W that best fits `sources @ W` to `targets`, given `sources.T @ targets`.

    Too few pairs leave part of W free. Of all the best fits, this is the nearest to the identity.
    """
    left, right, rank = _decomposed(correlation)
    if correlation.shape[0] == correlation.shape[1] and rank < len(right):
        return _taking(left[:, :rank], right[:rank].T).apply(np.eye(len(left)))
    fitted: Floats = left @ right
    return fitted


def _decomposed(correlation: Floats) -> tuple[Floats, Floats, int]:
    """The singular vectors, and how many of them the pairs determine."""
    left, strengths, right = np.linalg.svd(correlation, full_matrices=False)
    return left, right, int((strengths > strengths[0] * 1e-10).sum())


def _taking(starts: Floats, ends: Floats) -> Orthogonal:
    rank = starts.shape[1]
    if rank == len(starts):  # Both spans are the whole space, so every angle is zero.
        return Orthogonal(starts, ends, (starts.T @ ends, np.ones(rank), np.eye(rank)))
    return Orthogonal(starts, ends, np.linalg.svd(starts.T @ ends))

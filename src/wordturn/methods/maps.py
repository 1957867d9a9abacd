"""Three maps from sources to targets, each fitted to pairs of unit vectors."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import warn
from wordturn.geometry import Rotation, orthogonal_map
from wordturn.support.arrays import Floats

Kind = Literal["offset", "rotation", "orthogonal"]


class Map(Protocol):
    def apply(self, vectors: ArrayLike, /) -> Floats: ...

    def __pow__(self, fraction: float, /) -> "Map": ...


class Offset(NamedTuple):
    step: Floats

    def apply(self, vectors: ArrayLike) -> Floats:
        moved: Floats = np.asarray(vectors) + self.step
        return moved

    def __pow__(self, fraction: float) -> "Offset":
        return Offset(fraction * self.step)


class Orthogonal(NamedTuple):
    """A map that acts inside a subspace, and leaves what is orthogonal to that unchanged."""

    basis: Floats
    """Orthonormal columns, shape (d, m)."""
    matrix: Floats
    """Shape (m, m). It multiplies row vectors of coordinates in that basis."""

    def apply(self, vectors: ArrayLike) -> Floats:
        inside = np.asarray(vectors) @ self.basis
        moved: Floats = np.asarray(vectors) + (inside @ self.matrix - inside) @ self.basis.T
        return moved

    def __pow__(self, fraction: float) -> "Orthogonal":
        """Turn by a fraction of the angle in each of the map's planes."""
        if fraction == 1:
            return self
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
        return Orthogonal(self.basis, powered.real)


def _mean_offset(sources: Floats, targets: Floats) -> Offset:
    return Offset((targets - sources).mean(axis=0))


def _mean_rotation(sources: Floats, targets: Floats) -> Rotation:
    return Rotation.between(sources.mean(axis=0), targets.mean(axis=0))


def _procrustes(sources: Floats, targets: Floats) -> Orthogonal:
    # Of the best fits, the one nearest the identity moves nothing outside the pairs' span.
    basis = np.linalg.qr(np.concatenate([sources, targets]).T)[0]
    return Orthogonal(basis, orthogonal_map((sources @ basis).T @ (targets @ basis)))


FITS: dict[Kind, Callable[[Floats, Floats], Map]] = {
    "offset": _mean_offset,
    "rotation": _mean_rotation,
    "orthogonal": _procrustes,
}

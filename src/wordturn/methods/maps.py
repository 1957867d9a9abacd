"""Three maps from sources to targets, each fitted to pairs of unit vectors."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, Protocol, get_args

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import UndefinedError, warn
from wordturn.geometry import Rotation
from wordturn.methods.offsets import NEGLIGIBLE
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints, lengths, unit

Kind = Literal["offset", "rotation", "orthogonal"]
KINDS = get_args(Kind)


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
    """The orthogonal map nearest to the identity that takes some directions to others.

    What is orthogonal to the starts turns only in the planes of the two spans' principal angles.
    """

    starts: Floats
    ends: Floats
    """Orthonormal columns, shape (d, r)."""
    angles: tuple[Floats, Floats, Floats]
    """The singular value decomposition of `starts.T @ ends`, which gives those angles' cosines."""

    def apply(self, vectors: ArrayLike) -> Floats:
        x, (left, cosines, right) = np.asarray(vectors), self.angles
        inside = x @ self.starts
        turn = (x @ self.ends @ right.T - inside @ left * cosines) / (1 + cosines)
        added = (inside - turn @ right) @ self.ends.T
        moved: Floats = x + added - (inside + turn @ left.T) @ self.starts.T
        return moved

    def __pow__(self, fraction: float) -> Map:
        if fraction == 1:
            return self
        if fraction == -1:
            left, cosines, right = self.angles
            return Orthogonal(self.ends, self.starts, (right.T, cosines, left.T))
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


class Fit:
    """One kind of map for some pairs. It keeps their sums, so leaving a few out is cheap."""

    def __init__(self, kind: Kind, sources: Floats, targets: Floats) -> None:
        self._kind, self._sources, self._sides = kind, sources, np.stack([sources, targets])
        if kind == "orthogonal":
            # Each side in a basis of its own span, which may have far fewer dimensions.
            self._bases, coordinates = np.linalg.qr(self._sides.mT)
            self._sides = coordinates.mT
        self._total = self._sum(slice(None))

    def without(self, held: Sequence[int] | Ints = ()) -> Map:
        """The map that fits all the pairs but these."""
        sums = self._total - self._sum(np.asarray(held, np.int64))
        if self._kind == "orthogonal":
            left, right, rank = _decomposed(sums)
            return _taking(self._bases[0] @ left[:, :rank], self._bases[1] @ right[:rank].T)
        source, target = sums / (len(self._sources) - len(held))
        return (
            Offset(target - source) if self._kind == "offset" else Rotation.between(source, target)
        )

    def held_out(self, groups: Sequence[Sequence[int] | Ints], fraction: float = 1) -> Floats:
        """Each group's first source, mapped by a fit to the other pairs. NaN where that fails."""
        predictions = np.full((len(groups), self._sources.shape[1]), np.nan)
        with progress.task("Holding out each pair", len(groups), shown=len(groups) > 1) as advance:
            for held, prediction in zip(groups, predictions, strict=True):
                with suppress(UndefinedError):
                    prediction[:] = (self.without(held) ** fraction).apply(self._sources[held[0]])
                advance(1)
        predictions[lengths(predictions) ** 2 < NEGLIGIBLE] = np.nan
        return unit(predictions)

    def _sum(self, pairs: slice | Ints) -> Floats:
        sources, targets = sides = self._sides[:, pairs]
        return np.asarray(sources.T @ targets if self._kind == "orthogonal" else sides.sum(axis=1))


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

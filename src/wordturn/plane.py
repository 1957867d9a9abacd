"""The plane in which a relation's pairs are drawn as arrows, and what that picture hides."""

from typing import NamedTuple

import numpy as np

from wordturn.support.arrays import Floats, Ints, mean_or_none, unit

_NEGLIGIBLE = 1e-9
"""A squared length below which a direction is lost to rounding."""


class Pairing(NamedTuple):
    """The offsets from each source to one of the targets."""

    partners: Ints
    """Which target each source has."""
    lost: float
    """The share of the offsets' squared length that lies outside the plane."""
    cosines: Floats
    """Between every two offsets, in the whole space. NaN on the diagonal, and for a zero offset."""
    agreement: float | None
    """The mean of those cosines."""


class Plane(NamedTuple):
    starts: Floats
    """Each source's place, as x and y."""
    ends: Floats
    pairings: tuple[Pairing, Pairing]
    """The true pairs, and shuffled ones."""


def flatten(sources: Floats, targets: Floats) -> Plane | None:
    """Place the pairs' unit vectors; None if their offsets cancel out.

    x runs along the mean offset, and y along the first principal component of what is left of the
    words. Neither depends on which target goes with which source, so the plane is as kind to
    shuffled pairs as to the true ones.
    """
    step = (targets - sources).mean(axis=0)
    if not step @ step > _NEGLIGIBLE:
        return None
    words = np.vstack([sources, targets])
    words = words - words.mean(axis=0)
    across = words @ unit(step)
    rest = words - np.outer(across, unit(step))
    variances, components = np.linalg.eigh(rest @ rest.T)
    heights = components[:, -1] * np.copysign(np.sqrt(abs(variances[-1])), components[0, -1])
    starts, ends = np.split(np.column_stack([across, heights]), 2)

    def pairing(shift: int) -> Pairing:
        partners = np.roll(np.arange(len(sources)), -shift)
        offsets = targets[partners] - sources
        kept = np.square(ends[partners] - starts).sum() / np.square(offsets).sum()
        cosines = unit(offsets) @ unit(offsets).T
        np.fill_diagonal(cosines, np.nan)
        return Pairing(partners, max(1 - float(kept), 0), cosines, mean_or_none(cosines))

    # Half a turn of the list parts every pair, needs no seed, and is the same in the explorer.
    return Plane(starts, ends, (pairing(0), pairing(len(sources) // 2)))

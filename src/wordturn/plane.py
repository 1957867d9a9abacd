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


def evenly(count: int, most: int) -> Ints:
    """The places of as many pairs as a picture has room for, at even steps through a list."""
    return np.linspace(0, count - 1, min(count, most), dtype=np.int64)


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

    def pairing(partners: Ints) -> Pairing:
        offsets = targets[partners] - sources
        kept = np.square(ends[partners] - starts).sum() / np.square(offsets).sum()
        cosines = unit(offsets) @ unit(offsets).T
        np.fill_diagonal(cosines, np.nan)
        return Pairing(partners, max(1 - float(kept), 0), cosines, mean_or_none(cosines))

    return Plane(starts, ends, (pairing(np.arange(len(starts))), pairing(_shuffled(len(starts)))))


def _shuffled(count: int) -> Ints:
    """Sattolo's shuffle, which parts every pair, by a generator that the explorer can repeat."""
    partners = np.arange(count)
    state = count
    for last in range(count - 1, 0, -1):
        state = state * 48271 % (2**31 - 1)
        partners[[last, state % last]] = partners[[state % last, last]]
    return partners

"""The steps that make a space: how each is written, and how it is fitted."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from wordturn.errors import ArgumentError, UndefinedError, warn
from wordturn.support.arrays import Floats
from wordturn.support.wording import counted, listed, suggestion

Rows = Callable[[], Iterator[Floats]]
"""Starts a pass over the rows to fit on, in float64 blocks."""
Map = Callable[[Floats], Floats]
"""A fitted step. It must pickle."""

_ROUNDING = 1e-13
"""A variance under this share of the mean square is what rounding to float32 leaves of none."""
_INT8_TOP = 127


@dataclass(frozen=True)
class _Affine:
    mean: Floats
    factor: Floats | None = None
    """A matrix, or the diagonal of one."""

    def __call__(self, rows: Floats) -> Floats:
        centred = rows - self.mean
        if self.factor is None:
            return centred
        return centred @ self.factor if self.factor.ndim == 2 else centred * self.factor


def _mean(rows: Rows, total: Callable[[Floats], Floats] = lambda x: x.sum(axis=0)) -> Floats:
    """What `total` gives for the blocks, summed and divided by the number of rows."""
    whole, count = np.zeros(1), 0
    for block in rows():
        whole, count = whole + total(block), count + len(block)
    return whole / count


def _principal_axes(rows: Rows) -> tuple[Floats, Floats, Floats]:
    """The mean, the variances that are not zero (greatest first), and their axes as columns."""
    mean = _mean(rows)
    variances, axes = np.linalg.eigh(_mean(rows, lambda x: (centred := x - mean).T @ centred))
    kept = np.flatnonzero(variances > _ROUNDING * (variances.sum() + mean @ mean))[::-1]
    return mean, variances[kept], axes[:, kept]


def _centre(rows: Rows) -> Map:
    return _Affine(_mean(rows))


def _standardise(rows: Rows) -> Map:
    mean = _mean(rows)
    variance = _mean(rows, lambda x: np.square(x - mean).sum(axis=0))
    return _Affine(mean, np.where(variance > _ROUNDING * mean**2, variance, np.inf) ** -0.5)


def _all_but_the_top(rows: Rows, count: int) -> Map:
    mean, variances, axes = _principal_axes(rows)
    if count >= len(variances):
        raise UndefinedError(
            f"::abtt={count} would leave nothing, since the words that it is fitted on vary in "
            f"only {counted(len(variances), 'direction')}. Remove fewer, or give more words."
        )
    return partial(_without, mean, axes[:, :count])


def _without(mean: Floats, axes: Floats, rows: Floats) -> Floats:
    centred = rows - mean
    return centred - centred @ axes @ axes.T


def _whiten(rows: Rows) -> Map:
    mean, variances, axes = _principal_axes(rows)
    if all(count <= len(variances) + 1 for count in accumulate(map(len, rows()))):
        warn(
            f"::whiten is fitted on only {counted(len(variances) + 1, 'word')}, which it leaves "
            "all equally far apart, so their cosines mean nothing. Fit it on far more words than "
            "there are dimensions, or use ::standardise."
        )
    return _Affine(mean, axes / np.sqrt(variances) @ axes.T)


def _dimensions(rows: Rows, count: int) -> Map:
    return partial(np.take, indices=np.arange(count), axis=1)


def _int8(rows: Rows) -> Map:
    return partial(_rounded, max(np.abs(block).max() for block in rows()) / _INT8_TOP)


def _rounded(scale: float, rows: Floats) -> Floats:
    # A word that took no part in the fit can lie beyond the last level.
    levels: Floats = np.rint(rows / scale).clip(-_INT8_TOP, _INT8_TOP)
    return levels * scale


def _binary(rows: Rows) -> Map:
    return _signs


def _signs(rows: Floats) -> Floats:
    return np.where(rows > 0, 1.0, -1.0)


_FITS: dict[str, Callable[..., Map]] = {
    "centre": _centre,
    "standardise": _standardise,
    "abtt": _all_but_the_top,
    "whiten": _whiten,
    "dimensions": _dimensions,
    "int8": _int8,
    "binary": _binary,
}
_LEAST_COUNTS = {"abtt": 0, "dimensions": 1}
_AMERICAN = {"center": "centre", "standardize": "standardise"}
NAMES = (*_FITS, *_AMERICAN)


class Step(NamedTuple):
    name: str
    number: int | None = None

    def __str__(self) -> str:
        return self.name if self.number is None else f"{self.name}={self.number}"

    @property
    def is_fitted(self) -> bool:
        """Whether what it does to a row depends on the other rows."""
        return self.name not in ("dimensions", "binary")

    def fit(self, rows: Rows) -> Map:
        return _FITS[self.name](rows, *([] if self.number is None else [self.number]))

    def width(self, dimensions: int) -> int:
        """How many dimensions it leaves of so many."""
        if self.name != "dimensions" or self.number is None:
            return dimensions
        if self.number > dimensions:
            raise ArgumentError(f"::{self} asks for more than the {dimensions} that there are.")
        return self.number


def is_step(text: str) -> bool:
    """Whether the text names a step, even if its number is missing or malformed."""
    return text.partition("=")[0] in NAMES


def parse_step(text: str) -> Step:
    name, equals, number = str(text).partition("=")
    name = _AMERICAN.get(name, name)
    if name not in _FITS:
        forms = [f"{known}=N" if known in _LEAST_COUNTS else known for known in _FITS]
        raise ArgumentError(
            f"There is no step {text!r}.{suggestion(name, NAMES)} The steps are {listed(forms)}."
        )
    if (least := _LEAST_COUNTS.get(name)) is None:
        if equals:
            raise ArgumentError(f"The step {name} takes no value; got {text!r}.")
        return Step(name)
    if not re.fullmatch("[0-9]{1,9}", number) or int(number) < least:
        raise ArgumentError(f"Expected {name}=N, with a whole number from {least}; got {text!r}.")
    return Step(name, int(number))

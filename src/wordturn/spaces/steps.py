"""The steps that make a space: how each is written, and how it is fitted."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from wordturn.errors import ArgumentError, UndefinedError
from wordturn.support.arrays import Floats
from wordturn.support.wording import counted, listed, suggestion

Rows = Callable[[], Iterator[Floats]]
"""Starts a pass over the rows to fit on, in float64 blocks."""
Map = Callable[[Floats], Floats]
"""A fitted step. It must pickle."""

_ROUNDING = 1e-13
"""A variance under this share of the mean square is what rounding to float32 leaves of none."""
_ROWS_PER_DIMENSION = 20
"""With this many, whitening takes the covariance as it is."""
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


class _Moments(NamedTuple):
    rows: int
    mean: Floats
    variances: Floats
    """Along the principal axes, greatest first. What is only rounding error is 0."""
    axes: Floats
    """The principal axes, as columns."""


def _count_and_mean(rows: Rows) -> tuple[int, Floats]:
    count, total = 0, np.zeros(1)
    for block in rows():
        count += len(block)
        total = total + block.sum(axis=0)
    return count, total / count


def _moments(rows: Rows) -> _Moments:
    count, mean = _count_and_mean(rows)
    covariance = np.zeros((len(mean), len(mean)))
    for block in rows():
        centred = block - mean
        covariance += centred.T @ centred / count
    variances, axes = np.linalg.eigh(covariance)
    variances[variances <= _ROUNDING * (variances.sum() + mean @ mean)] = 0
    return _Moments(count, mean, variances[::-1], axes[:, ::-1])


def _centre(rows: Rows) -> Map:
    _, mean = _count_and_mean(rows)
    return _Affine(mean)


def _standardise(rows: Rows) -> Map:
    count, mean = _count_and_mean(rows)
    variance = sum(np.square(block - mean).sum(axis=0) for block in rows()) / count
    # A dimension that does not vary becomes 0.
    return _Affine(mean, np.where(variance > _ROUNDING * mean**2, variance, np.inf) ** -0.5)


def _all_but_the_top(rows: Rows, count: int) -> Map:
    moments = _moments(rows)
    directions = int(np.count_nonzero(moments.variances))
    if count >= directions:
        raise UndefinedError(
            f"::abtt={count} would leave nothing, since the words that it is fitted on vary in "
            f"only {counted(directions, 'direction')}. Remove fewer, or give more words."
        )
    return partial(_without, moments.mean, moments.axes[:, :count])


def _without(mean: Floats, axes: Floats, rows: Floats) -> Floats:
    centred = rows - mean
    return centred - centred @ axes @ axes.T


def _whiten(rows: Rows) -> Map:
    """Plain whitening of few rows would leave them all about equally far apart.

    So their covariance is shrunk toward a multiple of the identity: the fewer, the further.
    """
    count, mean, variances, axes = _moments(rows)
    shrinkage = max(0, 1 - count / (_ROWS_PER_DIMENSION * len(mean)))
    variances = (1 - shrinkage) * variances + shrinkage * variances.mean()
    axes, variances = axes[:, variances > 0], variances[variances > 0]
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
"""The steps that take a number, each with the least that it allows."""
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
        if self.number is None:
            return _FITS[self.name](rows)
        return _FITS[self.name](rows, self.number)

    def width(self, dimensions: int) -> int:
        """How many dimensions its result has, given how many its input has."""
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

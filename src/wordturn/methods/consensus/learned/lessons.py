"""What a set of example pairs teaches, as a few vectors and numbers that its questions share."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordturn.methods.consensus import NEIGHBOURS
from wordturn.methods.consensus.surroundings import (
    Surroundings,
    batches,
    in_threads,
    own_rows,
    surroundings,
    unit_or_zero,
)
from wordturn.search import NO_ROW, Machine, single_threaded_blas
from wordturn.support.arrays import Floats, Ints
from wordturn.vectors import Vectors

_AXES = 32
_SAMPLE = 4096
"""Rows from which the dominant axes are estimated."""
_CLASSIFIED = 64
"""The most pairs that the classifiers learn from. Their cost grows with its cube."""
_RIDGE = 1.0
_STUDIED_VALUES = 2**15

PROBES = (
    "sources", "targets", "found sources", "found targets", "near sources", "near targets",
    "agreed step", "source classifier", "target classifier", "local classifier",
    "centre",
)  # fmt: skip
FACTS = (
    "1/examples", "distinct targets", "a·b", "spread of a·b", "support", "least agreement",
    "a·a'", "b·b'", "a·b'", "step·step'", "agreement", "step·found step", "|step|",
    "a·centre", "b·centre", "a·near a", "b·near b", "place of b", "place of a",
    "chance cosine", "words",
)  # fmt: skip


class Lesson(NamedTuple):
    pairs: Ints
    """Places among the pairs of the `Study`."""
    probes: Floats
    """A vector for each of PROBES."""
    facts: Floats


@dataclass(frozen=True)
class Study:
    """What is known of a vocabulary, and of each pair that serves as an example."""

    around: Surroundings
    axes: Floats
    """Shape (d, axes). The *flat* product of x and y is x·y − (x @ axes)·(y @ axes)."""
    chance: float
    """The typical size of the cosine between unrelated words."""
    size: int
    pairs: Ints
    """The distinct pairs' rows, sorted."""
    sides: Floats
    """Shape (6, pairs, d): a and b, the means of the found pairs, and the mean neighbours."""
    marks: Floats
    """Shape (pairs, 3): the found pairs' support, and how near b is to a, and a to b, by rank."""

    def flattened(self, vectors: Floats) -> Floats:
        """Vectors whose plain product with another is the flat one."""
        return np.asarray(vectors - vectors @ self.axes @ self.axes.T)

    def lesson(self, examples: Ints) -> Lesson:
        """The order of the examples, and any repeats, change nothing."""
        pairs = np.searchsorted(_keys(self.pairs), np.unique(_keys(examples)))
        sides, count = self.sides[:, pairs], len(pairs)
        a, b, _, _, near_a, near_b = sides
        means, steps = sides.mean(axis=1), b - a
        step, own = means[1] - means[0], np.vecdot(a, b)
        # A wrong example disagrees with the others, and so counts for little in the agreed step.
        others = unit_or_zero(steps.sum(axis=0) - steps)
        agreement = np.vecdot(unit_or_zero(steps), others)
        weights = np.maximum(agreement, 0) + 0.02
        probes = [*means, weights @ steps / weights.sum(), *self._classifiers(sides)]
        support, *places = self.marks[pairs].mean(axis=0)
        alike = [_between_pairs(x, y) for x, y in ((a, a), (b, b), (a, b), (steps, steps))]
        facts = [
            1 / count, len(np.unique(self.pairs[pairs, 1])) / count, own.mean(), own.std(),
            support, agreement.min(),
            *alike, agreement.mean(), step @ (means[3] - means[2]), np.sqrt(step @ step),
            *(means[:2] @ self.around.centre),
            np.vecdot(a, near_a).mean(), np.vecdot(b, near_b).mean(),
            *places, self.chance, np.log(min(self.size, 400_000)),
        ]  # fmt: skip
        return Lesson(pairs, np.array([*probes, self.around.centre]), np.array(facts, np.float32))

    def _classifiers(self, sides: Floats) -> list[Floats]:
        """Ridge regressions that pick out the sources, and the targets, among the examples' words.

        A third picks out the targets among all that lies near the sources, as wrong answers do.
        """
        sides = sides[:5, :: -(-sides.shape[1] // _CLASSIFIED)]
        words, count = np.concatenate(sides), sides.shape[1]
        dominant, own = words @ self.axes, slice(2 * count)
        kernel = words @ words.T - dominant @ dominant.T
        kernel += _RIDGE * np.eye(len(words), dtype=np.float32)
        labels = np.repeat(np.eye(5, dtype=np.float32), count, axis=0)
        plain = np.linalg.solve(kernel[own, own], labels[own, :2]).T @ words[own]
        return [*plain, np.linalg.solve(kernel, labels[:, 1] + labels[:, 3] / 2) @ words]


def study(vectors: Vectors, examples: Ints, machine: Machine) -> Study:
    """Look around each of the example pairs, once however many questions it serves."""
    keys, own = np.unique(_keys(examples)), own_rows(vectors)
    pairs = np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
    around = surroundings(vectors, pairs, machine, among=own)
    sides = np.empty((6, len(pairs), vectors.dimensions), np.float32)

    def look(batch: slice) -> Floats:
        (a, b), near = pairs[batch].T, around.narrowed(pairs[batch])
        *found, support = near.similar_pairs(pairs[batch])
        sides[:, batch] = [
            *map(near.directions, (a, b)),
            *found,
            *map(near.mean_neighbours, (a, b)),
        ]
        return np.column_stack([support, _places(near, a, b), _places(near, b, a)])

    parts = batches(len(pairs), vectors.dimensions, _STUDIED_VALUES)
    marks = np.concatenate(in_threads(look, parts, machine))
    sample = around.directions(np.arange(0, len(own), -(-len(own) // _SAMPLE)))
    with single_threaded_blas():
        return Study(around, *_dominant_axes(sample), len(own), pairs, sides, marks)


def _places(around: Surroundings, words: Ints, others: Ints) -> Floats:
    """The log of each other's rank among its word's neighbours. All past them count alike."""
    rows = around.neighbours(words)
    ranks = np.where(rows == others[:, None], (rows != NO_ROW).cumsum(axis=1), NEIGHBOURS + 1)
    return np.asarray(np.log(ranks.min(axis=1)))


def _dominant_axes(sample: Floats) -> tuple[Floats, float]:
    """The axes along which words vary most, each scaled by how far it stands above the rest.

    They hold what many words share, such as frequency and topic, and can drown what sets two apart.
    """
    count, dimensions = sample.shape
    basis = np.random.default_rng(0).standard_normal((dimensions, _AXES), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(sample.T @ (sample @ basis))[0]
    _, lengths, turn = np.linalg.svd(sample @ basis, full_matrices=False)
    # A small sample has large axes by chance alone (Marchenko and Pastur 1967).
    level = (dimensions**-0.5 + count**-0.5) ** 2
    variances = np.maximum(lengths**2 / count, level)
    chance = np.sqrt(1 / dimensions + ((variances - level) ** 2).sum())
    return basis @ turn.T * np.sqrt(1 - level / variances), float(chance)


def _between_pairs(left: Floats, right: Floats) -> float:
    """The mean product of one pair's left with another's right; 0 if there is only one pair."""
    total = left.sum(axis=0) @ right.sum(axis=0) - np.vecdot(left, right).sum()
    return float(total / max(len(left) * (len(left) - 1), 1))


def _keys(pairs: Ints) -> Ints:
    return pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1]

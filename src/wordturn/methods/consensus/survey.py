"""What the vocabulary says about the example pairs, summed up for each set of examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordturn.methods.similar_pairs import match_stacks
from wordturn.search import NO_ROW, Machine, Queries, nearest_rows, single_threaded_blas
from wordturn.support.arrays import Bools, Floats, Ints, has_direction, lengths, unit
from wordturn.vectors import Vectors, head

NEIGHBOURS = 64
"""How many of the words nearest to each word of an example are consulted."""
MAX_EXAMPLES = 1000
"""A larger set is represented by a sample, so that a question's cost has a bound."""
_CLASSIFIER_EXAMPLES = 64
"""The most pairs that the classifiers learn from. Their cost grows with its cube."""
_AXES = 32
_AXES_SAMPLE = 4096
_BLOCK_VALUES = 2**19


class ExampleSummaries(NamedTuple):
    """What the questions with one set of examples share. Each array has an entry for each set."""

    pairs: Ints
    """The examples' places in `Survey.pairs`."""
    probes: dict[str, Floats]
    """Vectors that each shortlisted word is compared with."""
    features: dict[str, Floats]


class Survey:
    """The shape of a vocabulary, and the surroundings of every pair in some sets of examples.

    Each pair is looked at once, however many sets it is in. A pair with a zero or non-finite vector
    is passed over. A set that is left empty gets one pair of NO_ROW, whose vectors are zero.
    """

    def __init__(self, vectors: Vectors, example_sets: Sequence[Ints], machine: Machine) -> None:
        self.vectors, self.machine = vectors, machine
        # Composed rows come last and depend on what is asked, so they must shape nothing.
        self.stored = head(vectors, len(vectors) - len(vectors.origin.composed) or None)
        with single_threaded_blas():
            self.centre = _mean_direction(self.stored)
            stride = -(-len(self.stored) // _AXES_SAMPLE)
            sampled = np.arange(0, len(self.stored), stride)
            sample = self.directions(sampled[has_vector(self.stored, sampled)])
            self.axes, self.chance_cosine = _dominant_axes(sample)
            self._index(example_sets)
            self._look_around()

    def directions(self, rows: Ints) -> Floats:
        """The rows' directions from the centre, as unit vectors in float32. NO_ROW's is zero.

        In some models every word points nearly the same way. Seen from the centre, their cosines
        spread as those of any other model do.
        """
        distinct, places = np.unique(rows, return_inverse=True)
        units = unit_or_zero(unit_or_zero(self.vectors.matrix[distinct]) - self.centre)
        units[distinct == NO_ROW] = 0
        return units.take(places.reshape(rows.shape), axis=0)

    def summaries(self, example_sets: Ints) -> ExampleSummaries:
        """Sum up sets of one size. The order of a set's examples, and repeats, change nothing."""
        pairs = np.array([self._sets[one] for one in example_sets])
        count = pairs.shape[1]
        sides = self.sides[:, pairs]
        a, b, _, _, near_a, near_b = sides
        source, target, found_source, found_target, near_source, near_target = sides.mean(axis=2)
        steps, step, closeness = b - a, target - source, np.vecdot(a, b)
        # A wrong example disagrees with the others, and so counts for little in the agreed step.
        others = steps.sum(axis=1, keepdims=True) - steps
        agreement = np.vecdot(unit_or_zero(steps), unit_or_zero(others))
        weights = np.maximum(agreement, 0) + 0.02
        weights /= weights.sum(axis=1, keepdims=True)
        probes = {
            "sources": source,
            "targets": target,
            "found sources": found_source,
            "found targets": found_target,
            "near sources": near_source,
            "near targets": near_target,
            "agreed step": (weights[:, None] @ steps)[:, 0],
            **self._classifiers(sides),
            "centre": np.broadcast_to(self.centre, step.shape),
        }
        support, rank_of_b, rank_of_a = self._statistics[pairs].mean(axis=1).T
        repeats = (np.diff(np.sort(self.pairs[pairs, 1])) == 0).sum(axis=1)
        features = {
            "1/examples": np.full(len(pairs), 1 / count),
            "distinct targets": 1 - repeats / count,
            "a·b": closeness.mean(axis=1),
            "spread of a·b": closeness.std(axis=1),
            "support of found pairs": support,
            "mean agreement": agreement.mean(axis=1),
            "least agreement": agreement.min(axis=1),
            "a·a'": _between_pairs(a, a),
            "b·b'": _between_pairs(b, b),
            "a·b'": _between_pairs(a, b),
            "step·step'": _between_pairs(steps, steps),
            "step·found step": np.vecdot(step, found_target - found_source),
            "|step|": np.sqrt(np.vecdot(step, step)),
            "a·centre": np.vecdot(source, self.centre),
            "b·centre": np.vecdot(target, self.centre),
            "a·near a": np.vecdot(a, near_a).mean(axis=1),
            "b·near b": np.vecdot(b, near_b).mean(axis=1),
            "log rank of b near a": rank_of_b,
            "log rank of a near b": rank_of_a,
            "chance cosine": np.full(len(pairs), self.chance_cosine),
            "log words": np.full(len(pairs), np.log(min(len(self.stored), 400_000))),
        }
        return ExampleSummaries(pairs, probes, features)

    def _index(self, example_sets: Sequence[Ints]) -> None:
        """List the distinct pairs in `pairs`, and each set's places among them."""
        given = np.concatenate(example_sets).astype(np.int64)
        keys = _pair_keys(given)
        keys[~has_vector(self.vectors, given).all(axis=1)] = 0
        ends = np.cumsum([len(pairs) for pairs in example_sets])
        sets = [_distinct_sample(own) for own in np.split(keys, ends[:-1])]
        distinct = np.unique(np.concatenate(sets))
        self.pairs = np.column_stack([distinct >> 32, distinct & 0xFFFFFFFF]) - 1
        self._sets = [np.searchsorted(distinct, own) for own in sets]
        self.set_sizes = np.array([np.count_nonzero(own) for own in sets])
        """How many pairs of each set are used."""

    def _look_around(self) -> None:
        """Find each word's neighbours, and among them pairs that are related as the example is."""
        words, places = np.unique(self.pairs, return_inverse=True)
        units = unit(self.vectors.matrix[words])
        units[words == NO_ROW] = np.nan
        count = min(NEIGHBOURS, len(self.stored))
        nearest = nearest_rows(self.stored, Queries.toward(units), count, self.machine).top_rows
        nearest = nearest[places.reshape(self.pairs.shape)]
        is_own = nearest == self.pairs[:, :, None]
        is_partner = nearest == self.pairs[:, ::-1, None]
        ranks = np.where(is_partner, (~is_own).cumsum(axis=2), NEIGHBOURS + 1).min(axis=2)

        self.neighbours = np.where(is_own | is_partner, NO_ROW, nearest)
        """Shape (pairs, 2, neighbours): the other words near a and near b, the nearest first."""
        self.sides = np.empty((6, len(self.pairs), self.vectors.dimensions), np.float32)
        """For each pair: a and b, the means of the found pairs, and the mean neighbours."""
        support = np.empty(len(self.pairs))
        for block in blocks(len(self.pairs), 2 * count * self.vectors.dimensions):
            examples = self.directions(self.pairs[block])
            around = self.directions(self.neighbours[block])
            found = match_stacks(examples, around[:, 0], around[:, 1])
            counts = (self.neighbours[block] != NO_ROW).sum(axis=2, keepdims=True)
            self.sides[:2, block] = examples.swapaxes(0, 1)
            self.sides[2:4, block] = found.mean_source, found.mean_target
            self.sides[4:, block] = (around.sum(axis=2) / np.maximum(counts, 1)).swapaxes(0, 1)
            support[block] = np.sqrt(np.vecdot(found.scores, found.scores))
        self._statistics = np.column_stack([support, np.log(np.maximum(ranks, 1))])

    def _classifiers(self, sides: Floats) -> dict[str, Floats]:
        """Ridge regressions that pick out the sources, and the targets, among the examples' words.

        A third picks out the targets among all that lies near the sources, as wrong answers do.
        """
        stride = -(-sides.shape[2] // _CLASSIFIER_EXAMPLES)
        sides = sides[:5, :, ::stride]
        words, count = np.concatenate(sides, axis=1), sides.shape[2]
        dominant = words @ self.axes
        kernel = words @ words.mT - dominant @ dominant.mT + np.eye(5 * count, dtype=np.float32)
        labels = np.repeat(np.eye(5, dtype=np.float32), count, axis=0)
        own = slice(2 * count)
        plain = np.linalg.solve(kernel[:, own, own], labels[own, :2]).mT @ words[:, own]
        local = np.linalg.solve(kernel, labels[:, 1:2] + labels[:, 3:4] / 2).mT @ words
        return {
            "source classifier": plain[:, 0],
            "target classifier": plain[:, 1],
            "local classifier": local[:, 0],
        }


def has_vector(vectors: Vectors, rows: Ints) -> Bools:
    """Whether each entry is a row whose vector is finite and not zero."""
    distinct, places = np.unique(rows, return_inverse=True)
    usable = distinct != NO_ROW
    for block in blocks(len(distinct), vectors.dimensions):
        usable[block] &= has_direction(lengths(vectors.matrix[distinct[block]]))
    return np.asarray(usable[places].reshape(rows.shape))


def blocks(count: int, values_each: int, values: int = _BLOCK_VALUES) -> list[slice]:
    """Slices of `count` items, each of about as many values as stay in the processor's cache."""
    size = max(values // values_each, 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def unit_or_zero(vectors: Floats) -> Floats:
    """Unit vectors in float32, or zero where there is no direction."""
    with np.errstate(all="ignore"):
        length = np.sqrt(np.vecdot(vectors, vectors))
        units: Floats = (vectors * (1 / length[..., None])).astype(np.float32, copy=False)
    # The squares of other lengths are beyond float32.
    unusual = ~((length > 1e-15) & (length < 1e15))
    if unusual.any():
        units[unusual] = np.nan_to_num(unit(vectors[unusual]))
    return units


def _mean_direction(vectors: Vectors) -> Floats:
    total, count = np.zeros(vectors.dimensions), 0
    for block in blocks(len(vectors), vectors.dimensions):
        units = unit_or_zero(np.asarray(vectors.matrix[block]))
        total += np.ones(len(units), np.float32) @ units
        count += int(np.count_nonzero(np.vecdot(units, units)))
    return (total / max(count, 1)).astype(np.float32)


def _dominant_axes(sample: Floats) -> tuple[Floats, float]:
    """The axes along which words vary most, and the typical cosine of two unrelated words.

    The axes hold what many words share, such as frequency and topic, which can drown what sets two
    words apart. Each is scaled by how far it stands above the rest.
    """
    count, dimensions = max(len(sample), 1), sample.shape[1]
    basis = np.random.default_rng(0).standard_normal((dimensions, _AXES), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(sample.T @ (sample @ basis))[0]
    _, singular_values, rotation = np.linalg.svd(sample @ basis, full_matrices=False)
    # A small sample has large axes by chance alone (Marchenko and Pastur 1967).
    level = (dimensions**-0.5 + count**-0.5) ** 2
    variances = np.maximum(singular_values**2 / count, level)
    chance = np.sqrt(1 / dimensions + ((variances - level) ** 2).sum())
    return basis @ rotation.T * np.sqrt(1 - level / variances), float(chance)


def _between_pairs(left: Floats, right: Floats) -> Floats:
    """In each set, the mean product of one pair's left with another's right; 0 for one pair."""
    count = left.shape[1]
    total = np.vecdot(left.sum(axis=1), right.sum(axis=1)) - np.vecdot(left, right).sum(axis=1)
    return np.asarray(total / max(count * (count - 1), 1))


def _pair_keys(pairs: Ints) -> Ints:
    """One number for each pair of rows. That of two NO_ROWs is 0."""
    return (pairs[:, 0] + 1) << 32 | (pairs[:, 1] + 1)


def _distinct_sample(keys: Ints) -> Ints:
    """A set's usable keys. They are sampled by a hash, so that like sets keep the same pairs."""
    keys = np.unique(keys[keys != 0])
    if not len(keys):
        return np.zeros(1, np.int64)
    if len(keys) > MAX_EXAMPLES:
        hashes = keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        return np.sort(keys[np.argpartition(hashes, MAX_EXAMPLES)[:MAX_EXAMPLES]])
    return keys

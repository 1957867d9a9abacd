"""What the vocabulary says about a question's words: its centre, and their neighbours."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from threading import Event
from typing import TypeVar

import numpy as np

from wordturn.methods.consensus import NEIGHBOURS
from wordturn.methods.similar_pairs import match_stacks
from wordturn.search import NO_ROW, Machine, Queries, nearest_rows, single_threaded_blas
from wordturn.support.arrays import Floats, Ints, has_direction, unit
from wordturn.support.stacked import Matrix
from wordturn.vectors import Vectors, head

Item = TypeVar("Item")
Part = TypeVar("Part")

_BATCH_VALUES = 2**19
"""Questions or rows, times dimensions, in a batch, which bounds the memory of each thread."""
_CACHED_VALUES = 2**18
"""So many values, with their temporary copies, stay in the processor's cache."""


@dataclass(frozen=True)
class Surroundings:
    """The parts of a vocabulary that bear on some questions."""

    matrix: Matrix
    words: Ints
    """The rows of every a, b and c, sorted."""
    nearest: Ints
    """The rows nearest to each of those words, padded with NO_ROW."""
    centre: Floats
    ready: tuple[Ints, Floats] | None = None
    """If narrowed, each row's place in a table of directions, and that table."""

    def narrowed(self, words: Ints, *others: Ints) -> "Surroundings":
        """The same for some words, their neighbours and other rows, each direction found once."""
        wanted = np.zeros(len(self.matrix) + 1, bool)
        for rows in (words, self.neighbours(words), *others):
            wanted[rows] = True
        rows = np.append(np.flatnonzero(wanted[:-1]), NO_ROW)
        places = np.empty(len(wanted), np.int32)
        places[rows] = np.arange(len(rows))
        units = np.empty((len(rows), len(self.centre)), np.float32)
        for few in self.in_cache(len(rows), 8):
            units[few] = self.directions(rows[few])
        return replace(self, ready=(places, units))

    def in_cache(self, count: int, vectors_each: int) -> list[slice]:
        return batches(count, len(self.centre), _CACHED_VALUES // vectors_each)

    def directions(self, rows: Ints) -> Floats:
        """The rows' directions from the centre, as unit vectors in float32. NO_ROW's is zero.

        In some models every word points nearly the same way. Seen from the centre, their cosines
        spread as those of any other model do.
        """
        if self.ready:
            places, units = self.ready
            return units.take(places[rows], axis=0)
        units = unit_or_zero(unit_or_zero(self.matrix[rows].astype(np.float64)) - self.centre)
        units[rows == NO_ROW] = 0
        return units

    def neighbours(self, words: Ints, but: Ints | None = None) -> Ints:
        """The rows nearest to each word, with NO_ROW in place of its own and of its `but`."""
        rows = self.nearest[np.searchsorted(self.words, words)]
        but = words if but is None else but
        return np.where((rows == words[..., None]) | (rows == but[..., None]), NO_ROW, rows)

    def mean_neighbours(self, words: Ints) -> Floats:
        rows = self.neighbours(words)
        listed = (rows != NO_ROW)[:, None]
        shares = (listed / np.maximum(listed.sum(axis=2, keepdims=True), 1)).astype(np.float32)
        parts = [shares[few] @ self.directions(rows[few]) for few in self.in_cache(*rows.shape)]
        return np.concatenate(parts)[:, 0]

    def sides(self, examples: Ints) -> list[Floats]:
        """The example pairs, the words that may be sources, and those that may be targets."""
        a, b = examples.T
        return [*map(self.directions, (examples, self.neighbours(a, b), self.neighbours(b, a)))]

    def similar_pairs(self, examples: Ints) -> tuple[Floats, Floats, Floats]:
        """For each example, the mean source and target of the pairs found, and their support."""
        fews = self.in_cache(len(examples), NEIGHBOURS)
        found = [match_stacks(*self.sides(examples[few]))[2:] for few in fews]
        scores, sources, targets = map(np.concatenate, zip(*found, strict=True))
        return sources, targets, np.sqrt(np.vecdot(scores, scores))


def unit_or_zero(vectors: Floats) -> Floats:
    """Unit vectors in float32, or zero where there is no direction."""
    units = np.empty(vectors.shape, np.float32)
    with np.errstate(all="ignore"):
        length = np.sqrt(np.vecdot(vectors, vectors))
        np.multiply(vectors, 1 / length[..., None], out=units)
    units[~has_direction(length)] = 0
    return units


def _sum_of_directions(block: Floats) -> tuple[Floats, int]:
    """The sum of the rows as unit vectors, and how many of them have a direction."""
    block = block.astype(np.result_type(block, np.float32), copy=False)
    with np.errstate(all="ignore"):
        length = np.sqrt(np.vecdot(block, block))
    # The squares of other lengths are beyond float32.
    usual = (length > 1e-15) & (length < 1e15)
    if usual.all():
        return (1 / length) @ block, len(block)
    units = unit_or_zero(block[~usual].astype(np.float64))
    total = (1 / length[usual]) @ block[usual] + units.sum(axis=0)
    return total, int(usual.sum() + units.any(axis=1).sum())


def surroundings(
    vectors: Vectors, inputs: Ints, machine: Machine, among: Vectors | None = None
) -> Surroundings:
    """Scan for the neighbours of every input, `among` the first rows or else among all."""
    words, among = np.unique(inputs), among or vectors
    queries = Queries.toward(unit(vectors.matrix[words]))
    nearest = nearest_rows(among, queries, min(NEIGHBOURS, len(among)), machine).top_rows
    return Surroundings(vectors.matrix, words, nearest, centre_of(vectors, machine))


def own_rows(vectors: Vectors) -> Vectors:
    """The vocabulary without its composed rows, which come last and depend on what is asked."""
    return head(vectors, len(vectors) - len(vectors.origin.composed) or None)


def centre_of(vectors: Vectors, machine: Machine) -> Floats:
    """The mean direction of the vocabulary."""
    parts = in_threads(
        lambda batch: _sum_of_directions(np.asarray(vectors.matrix[batch])),
        batches(len(own_rows(vectors)), vectors.dimensions),
        machine,
    )
    sums, counts = zip(*parts, strict=True)
    return np.asarray(np.sum(sums, axis=0, dtype=np.float64) / max(sum(counts), 1), np.float32)


def batches(count: int, dimensions: int, values: int = _BATCH_VALUES) -> list[slice]:
    size = max(values // max(dimensions, 256), 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def in_threads(work: Callable[[Item], Part], items: Sequence[Item], machine: Machine) -> list[Part]:
    """The work on each item, in order."""
    done: dict[int, Part] = {}

    def run(places: Iterator[int], stop: Event) -> None:
        with single_threaded_blas():
            done.update((place, work(items[place])) for place in places)

    with single_threaded_blas():
        machine.spread(run, range(len(items)))
    return [done[place] for place in range(len(items))]

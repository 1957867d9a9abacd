"""What the vocabulary says about a question's words: its centre, and their neighbours."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from threading import Event
from typing import TypeVar

import numpy as np

from wordturn.methods.consensus import NEIGHBOURS
from wordturn.methods.similar_pairs import Matches, match_pairs
from wordturn.search import NO_ROW, Machine, Queries, nearest_rows, single_threaded_blas
from wordturn.support.arrays import Floats, Ints, has_direction, unit
from wordturn.support.stacked import Matrix
from wordturn.vectors import Vectors, head

Item = TypeVar("Item")
Part = TypeVar("Part")

_BATCH_VALUES = 2**19
"""Questions or rows, times dimensions, in a batch, which bounds the memory of each thread."""


@dataclass(frozen=True)
class Surroundings:
    """The parts of a vocabulary that bear on some questions."""

    matrix: Matrix
    words: Ints
    """The rows of every a, b and c, sorted."""
    nearest: Ints
    """The rows nearest to each of those words, padded with NO_ROW."""
    centre: Floats

    def directions(self, rows: Ints) -> Floats:
        """The rows' directions from the centre, as unit vectors in float32.

        In some models every word points nearly the same way. Seen from the centre, their cosines
        spread as those of any other model do.
        """
        return unit_or_zero(unit_or_zero(self.matrix[rows].astype(np.float64)) - self.centre)

    def neighbours(self, word: int, *but: int) -> Ints:
        rows = self.nearest[np.searchsorted(self.words, word)]
        kept: Ints = rows[(rows[:, None] != [NO_ROW, word, *but]).all(axis=1)]
        return kept

    def mean_neighbour(self, word: int) -> Floats:
        near = self.directions(self.neighbours(word))
        mean: Floats = near.sum(axis=0) / max(len(near), 1)
        return mean

    def sides(self, a: int, b: int) -> list[Floats]:
        """The example pair, the words that may be sources, and those that may be targets."""
        rows = (np.array([a, b]), self.neighbours(a, b), self.neighbours(b, a))
        return [self.directions(side) for side in rows]

    def similar_pairs(self, a: int, b: int) -> Matches:
        example, sources, targets = self.sides(a, b)
        return match_pairs(example, sources, targets)


def unit_or_zero(vectors: Floats) -> Floats:
    """Unit vectors in float32, or zero where there is no direction."""
    units = np.empty(vectors.shape, np.float32)
    with np.errstate(all="ignore"):
        length = np.sqrt(np.vecdot(vectors, vectors))
        np.divide(vectors, length[..., None], out=units)
    units[~has_direction(length)] = 0
    return units


def _sum_of_directions(block: Floats) -> tuple[Floats, int]:
    """The sum of the rows as unit vectors, and how many of them have a direction."""
    block = block.astype(np.result_type(block, np.float32), copy=False)
    with np.errstate(over="ignore", invalid="ignore"):
        length = np.sqrt(np.vecdot(block, block))
    usable = has_direction(length)
    if not usable.all():
        block, length = block[usable], length[usable]
    return (1 / length) @ block, len(block)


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

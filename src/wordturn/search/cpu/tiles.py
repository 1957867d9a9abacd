"""The tiled pass over a matrix, and its spread over threads."""

from collections.abc import Iterable, Iterator, Sequence
from threading import Event

import numpy as np

from wordturn.search.cpu import exact, heaps, kernel, product, thresholds
from wordturn.search.cpu.layout import BLOCK, BLOCKS, as_records, empty_cache, lay_out
from wordturn.search.machine import Machine, single_threaded_blas
from wordturn.search.queries import Partial, Problem, Queries, Sets
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints, read_only
from wordturn.support.stacked import Matrix, blocks_of

_MOST_TILE_BYTES = 32 * 2**20
# One exact score takes about as long as the next finer product adds to this many cosines.
_COSINES_PER_SCORE = 100

_warm: set[np.dtype[np.generic]] = set()


def tile_starts(queries: Queries, rows: int, wanted: int) -> range:
    """Tiles of an even number of blocks, and of fewer if they would take much memory."""
    affordable = _MOST_TILE_BYTES // (4 * max(queries.probes.shape))
    width = min(wanted, max(affordable, 128), BLOCK * BLOCKS)
    return range(0, rows, 2 * BLOCK * max(width // (2 * BLOCK), 1))


class _Scan:
    """What the threads of a pass share."""

    def __init__(self, problem: Problem, matrix: Matrix, starts: range, machine: Machine) -> None:
        self._job, self._matrix, self._width = lay_out(problem), matrix, starts.step
        self._probes = product.Probes(self._job)
        thresholds.seed(problem, self._job, self._probes, matrix, starts, machine)
        self.found = Partial.empty(len(problem.queries), problem.k)

    def run(self, starts: Iterable[int], stop: Event) -> Ints:
        """Add these tiles' best rows to `found`, and return their counts ahead of each target."""
        job, precisions = self._job, product.PRECISIONS
        found = self.found._replace(ahead=np.zeros_like(self.found.ahead))
        buffers, cache = product.Product(self._probes, self._width), empty_cache(14)
        allowance = len(job.probes) * self._width / _COSINES_PER_SCORE
        coarser_errors: list[float] = []  # Those of the precisions that proved too coarse.
        with single_threaded_blas():
            for start in starts:
                rows = read_only(np.asarray(self._matrix[start : start + self._width]))
                tile = buffers.tile(rows, precisions[len(coarser_errors)])
                query = needless = 0
                while query < len(job.queries) and not stop.is_set():
                    if needless > allowance and len(coarser_errors) + 1 < len(precisions):
                        coarser_errors.append(tile.error)
                        tile, needless = buffers.tile(rows, precisions[len(coarser_errors)]), 0
                    query, more = kernel.scan_tile(job, tile, rows, start, query, found, cache)
                    needless += more
                # Needless scores grow in proportion to the error.
                if coarser_errors and needless * coarser_errors[-1] < allowance * tile.error:
                    coarser_errors.pop()
        ahead = np.zeros_like(found.ahead)
        ahead[job.queries["place"]] = found.ahead[: len(job.queries)]
        return ahead


def scan(
    problem: Problem,
    matrix: Matrix,
    starts: range,
    machine: Machine,
    advance: progress.Advance = lambda done: None,
) -> Partial:
    """Scan the tiles that begin at `starts`. The top lists come back as heaps."""
    shared = _Scan(problem, matrix, starts, machine)
    shared.found.ahead[:] = sum(machine.spread(shared.run, starts, advance))
    return shared.found


def sort_top_lists(found: Partial, machine: Machine) -> None:
    step = 1 + 2**18 // found.top_rows.shape[1]

    def sort(firsts: Iterator[int], stop: Event) -> None:
        for first in firsts:
            heaps.sort(found, first, first + step)

    machine.spread(sort, range(0, len(found.ahead), step))


def exact_scores(queries: Queries, matrix: Matrix, all_sets: Sequence[Sets]) -> list[Floats]:
    """The score of each row of the sets, under its own query."""
    records, probes = as_records(queries), np.ascontiguousarray(queries.probes, np.float64)
    all_scores: list[Floats] = [np.empty(len(sets.keys)) for sets in all_sets]
    cache = empty_cache(15)
    for start, block in blocks_of(matrix):
        for sets, scores in zip(all_sets, all_scores, strict=True):
            exact.score_pairs(records, probes, block, start, sets.queries, sets.rows, cache, scores)
    return all_scores


def warm_up(matrix: Matrix) -> None:
    """Compile in the calling thread, where Ctrl-C can interrupt it, by scanning one number."""
    if matrix.dtype not in _warm:
        queries, row = Queries.toward(np.ones((1, 1))), np.zeros(1, np.int64)
        one = read_only(np.ones((1, 1), matrix.dtype))
        exact_scores(queries, one, [Sets.empty(1)])
        found = scan(
            Problem(queries, np.zeros(1), row, row, 1), one, tile_starts(queries, 1, 1), Machine(1)
        )
        sort_top_lists(found, Machine(1))
        _warm.add(matrix.dtype)

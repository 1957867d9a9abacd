"""The tiled pass over a matrix, and its spread over threads."""

import math
from collections.abc import Iterable, Sequence
from threading import Event

import numpy as np

from wordturn.search.cpu import exact, kernel, product
from wordturn.search.cpu.layout import BLOCK, BLOCKS, as_records, empty_cache, lay_out
from wordturn.search.machine import Machine, single_threaded_blas
from wordturn.search.queries import Form, Partial, Problem, Queries, Sets
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints, read_only
from wordturn.support.stacked import Matrix, blocks_of

_MOST_TILE_BYTES = 32 * 2**20
# One exact score takes about as long as the next finer product adds to this many cosines.
_COSINES_PER_SCORE = 100
# From this k on, a first pass over all the rows costs less than the exact scores that it saves.
_LONG_LIST = 200
_CELLS_PER_ENTRY = 3
_QUERIES_AT_ONCE = 2**11
_PAIRS_AT_ONCE = 2**15
# On fewer multiplications than this, int16 saves less time than it takes to load its code.
_WORK_BEFORE_INT16 = 2**33

_work_so_far = 0
_compiled_for: set[tuple[object, ...]] = set()


def tile_starts(queries: Queries, rows: int, wanted: int) -> range:
    """Tiles of an even number of blocks, and of fewer if they would take much memory."""
    affordable = _MOST_TILE_BYTES // (4 * max(queries.probes.shape))
    width = min(wanted, max(affordable, 128), BLOCK * BLOCKS)
    return range(0, rows, 2 * BLOCK * max(width // (2 * BLOCK), 1))


def scan(
    problem: Problem,
    matrix: Matrix,
    starts: range,
    machine: Machine,
    advance: progress.Advance = lambda done: None,
) -> Partial:
    """Scan the tiles that begin at `starts`. The top lists come back in no order."""
    shared = _Scan(problem, matrix, starts.step)
    shared.seed_thresholds(problem, starts, machine)
    found = Partial.empty(len(problem.queries), problem.k)
    counts = machine.spread(lambda own, stop: shared.run(own, stop, found), starts, advance)
    found.ahead[:] = sum(counts)
    return found


def exact_scores(queries: Queries, matrix: Matrix, sets: Sets, machine: Machine) -> Floats:
    """The score of each row of the sets, under its own query."""
    records = as_records(queries)
    probes = read_only(np.ascontiguousarray(queries.probes, np.float64))
    owners = sets.queries
    rows = sets.rows
    scores = np.empty(len(sets.keys))

    def score(firsts: Iterable[int], stop: Event) -> None:
        cache = empty_cache(15)
        for first in firsts:
            span = slice(first, first + _PAIRS_AT_ONCE)
            for start, block in blocks_of(matrix):
                exact.score_pairs(
                    records, probes, block, start, owners[span], rows[span], cache, scores[span]
                )

    machine.spread(score, range(0, len(rows), _PAIRS_AT_ONCE))
    return scores


def warm_up(queries: Queries, matrix: Matrix) -> None:
    """Compile in the calling thread, where Ctrl-C can interrupt it, by scanning one number."""
    global _work_so_far
    _work_so_far += queries.probes.size * len(matrix)
    # One kernel serves linear queries alone, and another serves any mixture of forms.
    form = Form.LINEAR if queries.are_linear else Form.RATIO
    variant = matrix.dtype, form, _precisions()[0]
    if variant in _compiled_for:
        return
    row = np.zeros(1, np.int64)
    query = Queries(np.ones((1, 1)), np.zeros((1, 3), int), np.ones((1, 3)), np.full(1, form))
    one = read_only(np.ones((1, 1), matrix.dtype))
    exact_scores(query, one, Sets.of(row, row, 1), Machine(1))
    scan(Problem(query, np.zeros(1), row, row, 1), one, tile_starts(query, 1, 1), Machine(1))
    _compiled_for.add(variant)


def _precisions() -> list[type[np.generic]]:
    """The product's precisions, the coarsest first. A small job compiles no int16 product."""
    if product.INT16_IS_FASTER and _work_so_far >= _WORK_BEFORE_INT16:
        return [np.int16, np.float32, np.float64]
    return [np.float32, np.float64]


class _Scan:
    """What the threads of a pass share."""

    def __init__(self, problem: Problem, matrix: Matrix, width: int) -> None:
        self._job = lay_out(problem)
        self._probes = product.Probes(self._job)
        self._matrix = matrix
        self._width = width
        self._precisions = _precisions()

    def seed_thresholds(self, problem: Problem, starts: range, machine: Machine) -> None:
        """Start the top-k thresholds high, from lower bounds alone.

        From nothing, a top list changes about k·ln(rows / k) times, each for an exact score.
        """
        k = problem.k
        queries = self._job.queries
        tiles = self._tiles_to_seed_from(problem, starts)
        runs = math.ceil(_CELLS_PER_ENTRY * k / BLOCK)
        groups = min(math.ceil(runs / len(tiles)), BLOCKS)
        best = np.full((len(queries), runs * BLOCK), -np.inf, np.float32)
        firsts = range(0, len(queries), _QUERIES_AT_ONCE)
        spans = [slice(first, first + _QUERIES_AT_ONCE) for first in firsts]
        # Threads share out the tiles or, if there is only one, the queries.
        if len(tiles) > 1:
            steps = [(index, spans) for index in range(len(tiles))]
        else:
            steps = [(0, [span]) for span in spans]

        def note(own_steps: Iterable[tuple[int, list[slice]]], stop: Event) -> None:
            buffers = product.Product(self._probes, self._width)
            held = None
            with single_threaded_blas():
                for index, own_spans in own_steps:
                    if index != held:
                        tile = buffers.tile(self._rows(tiles[index]), self._precisions[0])
                        held = index
                    for span in own_spans:
                        kernel.note_best(queries[span], tile, best[span], index * groups, groups)

        def select(own_spans: Iterable[slice], stop: Event) -> None:
            for span in own_spans:
                best[span].partition(-k)
                queries["threshold"][span] = best[span, -k] + queries["base"][span]

        machine.spread(note, steps)
        machine.spread(select, spans)

    def run(self, starts: Iterable[int], stop: Event, shared: Partial) -> Ints:
        """Add these tiles' best rows to `shared`, and return their counts ahead of each target."""
        job = self._job
        precisions = self._precisions
        found = shared._replace(ahead=np.zeros_like(shared.ahead))
        buffers = product.Product(self._probes, self._width)
        cache = empty_cache(14)
        allowance = len(job.probes) * self._width / _COSINES_PER_SCORE
        coarser_errors: list[float] = []  # Those of the precisions that proved too coarse.
        with single_threaded_blas():
            for start in starts:
                rows = self._rows(slice(start, start + self._width))
                tile = buffers.tile(rows, precisions[len(coarser_errors)])
                query = needless = 0
                while query < len(job.queries) and not stop.is_set():
                    if needless > allowance and len(coarser_errors) + 1 < len(precisions):
                        coarser_errors.append(tile.error)
                        tile = buffers.tile(rows, precisions[len(coarser_errors)])
                        needless = 0
                    query, more = kernel.scan_tile(job, tile, rows, start, query, found, cache)
                    needless += more
                # Needless scores grow in proportion to the error.
                if coarser_errors and needless * coarser_errors[-1] < allowance * tile.error:
                    coarser_errors.pop()
        ahead = np.zeros_like(found.ahead)
        ahead[job.queries["place"]] = found.ahead[: len(job.queries)]
        return ahead

    def _tiles_to_seed_from(self, problem: Problem, starts: range) -> Sequence[slice | Ints]:
        if problem.k >= _LONG_LIST:
            return [slice(start, start + self._width) for start in starts]
        # One tile is enough: the words of the questions, and then the commonest.
        likely = problem.likely_rows[: self._width]
        others = np.setdiff1d(np.arange(min(self._width, len(self._matrix))), likely)
        return [np.concatenate([likely, others])[: self._width]]

    def _rows(self, chosen: slice | Ints) -> Floats:
        return read_only(np.asarray(self._matrix[chosen]))

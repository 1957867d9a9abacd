"""The tiled pass over a range of rows, and its spread over threads."""

import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from wordturn.search.cpu import kernel
from wordturn.search.cpu.layout import Job, Tile, lay_out
from wordturn.search.cpu.simd import WIDTH
from wordturn.search.machine import Machine, single_threaded_blas
from wordturn.search.queries import Partial, Problem, Sets
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints, read_only
from wordturn.support.stacked import Matrix, blocks_of

_MOST_COSINE_BYTES = 32 * 2**20
_MOST_SEEDS = 4096
_WIDEST_TILE = 62 * WIDTH  # The kernel keeps a bit for each block of a tile in one integer.


class _Tiles:
    """One thread's buffers, which turn a tile of the matrix into cosines with every probe."""

    def __init__(self, job: Job, width: int) -> None:
        self._probes = job.probes.astype(np.float32)
        self._units = _aligned(width, job.probes.shape[1], np.float32)
        self._tile = Tile(
            cosines=_aligned(len(job.probes), width, np.float32),
            coarse=_aligned(len(job.probes), width, np.int16),
            candidates=np.empty(width // WIDTH, np.int64),
            unsure=np.empty(width, np.int64),
        )

    def of(self, rows: Floats) -> Tile:
        kernel.normalise(rows, self._units)
        with np.errstate(all="ignore"):  # NaN rows are deliberate.
            np.matmul(self._probes, self._units.T, out=self._tile.cosines)
        return self._tile


def tile_width(probes: int, wanted: int) -> int:
    """A whole number of SIMD blocks, and fewer if there are so many probes that memory suffers."""
    affordable = max(_MOST_COSINE_BYTES // (4 * probes), 2 * WIDTH)
    return max(min(wanted, affordable, _WIDEST_TILE) // WIDTH, 1) * WIDTH


def scan_tiles(job: Job, matrix: Matrix, k: int, width: int, starts: Iterable[int]) -> Partial:
    """Scan the tiles that begin at `starts`. Threads and Dask workers both run this."""
    found = Partial.empty(len(job.forms), k)
    tiles = _Tiles(job, width)
    with single_threaded_blas():
        for start in starts:
            rows = read_only(np.asarray(matrix[start : start + width]))
            kernel.scan_tile(job, tiles.of(rows), rows, start, found)
    return found


def scan_here(problem: Problem, matrix: Matrix, machine: Machine) -> Partial:
    """Scan every row, with threads that take tiles as they come free.

    The threads share `job.thresholds` without a lock. Any value that one writes is a true lower
    bound, so a lost write costs a little time and nothing else.
    """
    job, width = lay_out(problem), tile_width(len(problem.queries.probes), machine.tile)
    starts = range(0, len(matrix), width)
    pending, taking = iter(starts), threading.Lock()
    go, stop = threading.Event(), threading.Event()
    workers = min(machine.workers, len(starts))

    def take(advance: progress.Advance) -> Iterator[int]:
        # The pool cannot join a thread whose start Ctrl-C interrupted, so work waits for all.
        go.wait()
        while not stop.is_set():
            with taking:
                start = next(pending, None)
            if start is None:
                return
            yield start
            advance(1)

    with (
        progress.task("Scanning the vocabulary", len(starts)) as advance,
        single_threaded_blas(),
        ThreadPoolExecutor(workers, "wordturn") as pool,
    ):
        try:
            shares = [
                pool.submit(scan_tiles, job, matrix, problem.k, width, take(advance))
                for _ in range(workers)
            ]
            go.set()
            # Short waits, because Windows delivers Ctrl-C only between them.
            while (state := wait(shares, 0.2, FIRST_EXCEPTION)).not_done:
                for share in state.done:
                    share.result()
        finally:
            stop.set()
            go.set()
    found = shares[0].result()
    for share in shares[1:]:
        kernel.merge(found, share.result())
    return found


def warm_up(problem: Problem, matrix: Matrix) -> None:
    """Compile in the calling thread, where Ctrl-C can interrupt it, by scanning for no query."""
    job = lay_out(problem)
    idle = job._replace(probes=job.probes[:1], forms=job.forms[:0])
    found = scan_tiles(idle, matrix, 1, WIDTH, [0])
    kernel.merge(found, found)


def exact_scores(problem: Problem, matrix: Matrix, sets: Sets) -> Floats:
    """The score of each row of the sets, under its own query."""
    job, scores = lay_out(problem), np.empty(len(sets.keys))
    for start, block in blocks_of(matrix):
        pairs = np.flatnonzero((start <= sets.rows) & (sets.rows < start + len(block)))
        found = np.empty(len(pairs))
        kernel.score_pairs(job, block, sets.queries[pairs], sets.rows[pairs] - start, found)
        scores[pairs] = found
    return scores


def seed_thresholds(problem: Problem, matrix: Matrix, likely_rows: Ints) -> None:
    """Start each top list's threshold from rows that probably score well.

    From nothing, a list changes about k·ln(rows / k) times, and each change costs a float64 score.
    """
    rows, job, k = np.unique(likely_rows), lay_out(problem), problem.k
    if k > min(WIDTH, len(rows)):
        return
    width = tile_width(len(job.probes), len(rows) + WIDTH - 1)
    tiles = _Tiles(job, width)
    for start in range(0, min(len(rows), _MOST_SEEDS), width):
        seeds = read_only(matrix[rows[start : start + width]])
        kernel.seed_thresholds(job, tiles.of(seeds).cosines, k)


def _aligned(rows: int, columns: int, kind: type[np.generic]) -> Any:
    """A matrix that starts on a cache line, so that no load straddles two."""
    size = rows * columns * np.dtype(kind).itemsize
    spare = np.empty(size + 64, np.uint8)
    return spare[-spare.ctypes.data % 64 :][:size].view(kind).reshape(rows, columns)

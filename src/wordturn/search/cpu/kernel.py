"""The compiled inner loops of the scan.

A tile holds approximate cosines of every probe with some candidates. From those come bounds on a
query's scores, first for whole blocks (the screen), and then for each candidate in the blocks that
remain. Only a candidate too near the target to tell, or that may reach the top-k threshold, is
scored in float64. So low precision decides nothing that is close, and no answer depends on tiles,
threads or the BLAS build.
"""

from typing import Any

import numpy as np

from wordturn.search.cpu import exact, heaps, scores, simd
from wordturn.search.cpu.layout import BLOCK, BLOCKS, Job, Record, Records, Tile
from wordturn.search.cpu.scores import GRID, LINEAR
from wordturn.search.queries import Partial
from wordturn.support.arrays import Floats
from wordturn.support.jit import compiled, inlined

_load_block, _load_blocks = simd.loader(BLOCK), simd.loader(BLOCKS)
_bounds = inlined(scores.bounds)

# Compiled code cannot be interrupted, so it returns after about this many multiplications.
_WORK_BETWEEN_PAUSES = 2**23


@compiled
def scan_tile(
    job: Job, tile: Tile, rows: Floats, start: int, first: int, found: Partial, cache: Records
) -> tuple[int, int]:
    """Add `rows`, which begin at row `start`, to `found`, for some queries from `first` on.

    Returns the query to go on from, and how many exact scores narrower bounds might have saved.
    """
    work = needless = 0
    for index in range(first, len(job.queries)):
        if work > _WORK_BETWEEN_PAUSES:
            return index, needless
        query = job.queries[index]
        # Given a constant, the compiler makes a loop for the commonest form alone.
        linear = query.form == LINEAR
        ahead, blocks = _count(LINEAR, query, tile) if linear else _count(query.form, query, tile)
        work += BLOCKS
        while blocks:
            column = simd.lowest_bit(blocks) * BLOCK
            blocks &= blocks - 1
            sure, close = _classify(query, *bounds(query.form, query, tile, column))
            ahead += simd.count_bits(sure)
            while close:
                row = start + column + simd.lowest_bit(close)
                close &= close - 1
                score = exact.score(query, job.probes, rows, start, row, cache)
                work += rows.shape[1] + 256
                ahead += heaps.beats(score, row, query.target_score, query.target_row)
                if score >= query.threshold:
                    worst = heaps.offer(found, query.place, score, row, job.locks)
                    # Whichever thread writes last, its value is a true lower bound.
                    query.threshold = max(query.threshold, worst)
                else:
                    needless += 1
        if ahead:
            found.ahead[query.place] += ahead
    return len(job.queries), needless


@compiled
def note_best(queries: Records, tile: Tile, best: Floats, first: int, groups: int) -> None:
    """Raise each query's cells in `best` to the lower bounds of the tile's candidates.

    The blocks are dealt into groups, which take the runs of `BLOCK` cells from run `first` on. No
    two cells share a candidate, so a query's k-th highest cell is a top-k threshold. That holds
    even if another thread's write is lost.
    """
    for index, query in enumerate(queries):
        for group in range(groups):
            cell = (first + group) * BLOCK % best.shape[1]
            lows = _load_block(best, index, cell)
            for column in range(group * BLOCK, tile.cosines.shape[1], groups * BLOCK):
                lows = np.maximum(lows, bounds(query.form, query, tile, column)[0])
            simd.store(best, index, cell, lows)


@inlined
def _count(form: int, query: Record, tile: Tile) -> tuple[int, int]:
    """Count the candidates ahead of the target, in the blocks where bounds are enough.

    Also returns a mask of the other blocks.
    """
    level = min(query.target_score, query.threshold)
    blocks, ahead, unsure = simd.at_least(screen(form, query, tile), level), 0, 0
    while blocks:
        block = simd.lowest_bit(blocks)
        blocks &= blocks - 1
        low, high = bounds(form, query, tile, block * BLOCK)
        if query.target_score >= query.threshold:
            unsure |= (simd.at_least(high, level) != 0) << block
        else:
            sure, close = _classify(query, low, high)
            ahead += 0 if close else simd.count_bits(sure)
            unsure |= (close != 0) << block
    return ahead, unsure


@inlined
def _classify(query: Record, low: Any, high: Any) -> tuple[int, int]:
    """Masks of the candidates that only need counting, and of those to score exactly."""
    ahead = simd.above(low, query.target_score)
    close = (simd.at_least(high, query.target_score) & ~ahead) | simd.at_least(
        high, query.threshold
    )
    return ahead & ~close, close


@inlined
def screen(form: int, query: Record, tile: Tile) -> Any:
    """For each block of the tile, an upper bound on all of its scores."""
    if form == LINEAR:
        return (
            query.v0 * _load_blocks(tile.extremes, query.e0, 0)
            + query.v1 * _load_blocks(tile.extremes, query.e1, 0)
            + query.v2 * _load_blocks(tile.extremes, query.e2, 0)
            + GRID
        )
    a, error_a = _middles_and_radii(tile, query.a)
    b, error_b = _middles_and_radii(tile, query.b)
    c, error_c = _middles_and_radii(tile, query.c)
    return _bounds(form, (query.w0, query.w1, query.w2), (a, b, c), (error_a, error_b, error_c))[1]


@inlined
def bounds(form: int, query: Record, tile: Tile, column: int) -> tuple[Any, Any]:
    """Bounds on the score of each candidate in the block at `column`."""
    cosines = (
        _load_block(tile.cosines, query.a, column),
        _load_block(tile.cosines, query.b, column),
        _load_block(tile.cosines, query.c, column),
    )
    errors = tile.error, tile.error, tile.error
    return _bounds(form, (query.w0, query.w1, query.w2), cosines, errors)


@inlined
def _middles_and_radii(tile: Tile, probe: int) -> tuple[Any, Any]:
    high = _load_blocks(tile.extremes, 2 * probe, 0)
    low = _load_blocks(tile.extremes, 2 * probe + 1, 0)
    return 0.5 * (high + low), 0.5 * (high - low)

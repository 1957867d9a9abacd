"""The compiled inner loops of the scan.

A tile holds approximate cosines of every probe with some candidates. From those come bounds on a
query's scores, first for whole blocks (the screen), and then for each candidate in the blocks that
remain. Only a candidate too near the target to tell, or that may reach the top-k threshold, is
scored in float64. So low precision decides nothing that is close, and no answer depends on tiles,
threads or the BLAS build.
"""

from typing import Any

import numpy as np

from wordturn.search.cpu import exact, extremes, heaps, scores, simd
from wordturn.search.cpu.layout import BLOCK, BLOCKS, Job, Record, Records, Tile
from wordturn.search.cpu.scores import FEW_OPERATIONS, GRID, LINEAR, RATIO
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

    The counts in `found` are in the job's order, which spares a cache miss for each.
    Returns the query to go on from, and how many exact scores narrower bounds might have saved.
    """
    work = needless = 0
    for index in range(first, len(job.queries)):
        if work > _WORK_BETWEEN_PAUSES:
            return index, needless
        query = job.queries[index]
        if query.needs > tile.known[0]:
            extremes.find(tile, job.sources, query.needs)
        # Given a constant, the compiler makes a loop for that form alone.
        if query.form == LINEAR:
            ahead, blocks = _count(LINEAR, query, tile)
        elif query.form == RATIO:
            ahead, blocks = _count(RATIO, query, tile)
        else:
            ahead, blocks = _count(query.form, query, tile)
        work += BLOCKS
        while blocks:
            column = simd.lowest_bit(blocks) * BLOCK
            blocks &= blocks - 1
            low, high = bounds(query.form, query, tile, column)
            room = margin(query.form, query, tile)
            sure, close = _classify(query, low, high, room)
            contenders = simd.at_least(high, query.threshold - query.base - room)
            ahead += simd.count_bits(sure & ~contenders)
            close |= contenders
            if contenders:
                heaps.prefetch(found, query.place)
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
        found.ahead[index] += ahead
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
            lows, room = _load_block(best, index, cell), margin(query.form, query, tile)
            for column in range(group * BLOCK, tile.cosines.shape[1], groups * BLOCK):
                lows = np.maximum(lows, bounds(query.form, query, tile, column)[0] - room)
            simd.store(best, index, cell, lows)


@inlined
def _count(form: int, query: Record, tile: Tile) -> tuple[int, int]:
    """Count the candidates ahead of the target, in the blocks where bounds are enough.

    Also returns a mask of the other blocks.
    """
    highs, room = screen(form, query, tile), margin(form, query, tile)
    threshold = query.threshold  # Another thread may raise it meanwhile.
    level, ahead, unsure = threshold - query.base - room, 0, 0
    blocks = simd.at_least(highs, level)
    while blocks:
        block = simd.lowest_bit(blocks)
        blocks &= blocks - 1
        unsure |= (simd.at_least(bounds(form, query, tile, block * BLOCK)[1], level) != 0) << block
    if query.target_score >= threshold:
        return 0, unsure
    blocks = simd.at_least(highs, query.target_score - query.base - room) & ~unsure
    while blocks:
        block = simd.lowest_bit(blocks)
        blocks &= blocks - 1
        low, high = bounds(form, query, tile, block * BLOCK)
        sure, close = _classify(query, low, high, room)
        ahead += 0 if close else simd.count_bits(sure)
        unsure |= (close != 0) << block
    return ahead, unsure


@inlined
def _classify(query: Record, low: Any, high: Any, room: float) -> tuple[int, int]:
    """Masks of the candidates that are surely ahead of the target, and of those too near it."""
    ahead = simd.above(low, query.target_score - query.base + room)
    return ahead, simd.at_least(high, query.target_score - query.base - room) & ~ahead


@inlined
def margin(form: int, query: Record, tile: Tile) -> float:
    """How far a score, less the query's base, may lie outside its `bounds` or above its `screen`.

    A linear score has one margin for all candidates. It moves the levels that they are compared
    with, which is cheaper than moving every score.
    """
    size = abs(query.w0) + abs(query.w1) + abs(query.w2)
    return float(GRID + (size * tile.error if form == LINEAR else 0.0))


@inlined
def screen(form: int, query: Record, tile: Tile) -> Any:
    """For each block of the tile, an upper bound on all of its scores."""
    if form == LINEAR:
        return (
            query.v0 * _load_blocks(tile.extremes, query.e0, 0)
            + query.v1 * _load_blocks(tile.extremes, query.e1, 0)
            + query.v2 * _load_blocks(tile.extremes, query.e2, 0)
        )
    if form == RATIO and query.v1:
        c = _load_blocks(tile.extremes, query.e2, 0) + (1 + tile.shift + FEW_OPERATIONS)
        return 0.5 * c * _load_blocks(tile.extremes, query.e1, 0)
    a, error_a = _middles_and_radii(tile, query.a)
    b, error_b = _middles_and_radii(tile, query.b)
    c, error_c = _middles_and_radii(tile, query.c)
    return _bounds(form, (query.w0, query.w1, query.w2), (a, b, c), (error_a, error_b, error_c))[1]


@inlined
def bounds(form: int, query: Record, tile: Tile, column: int) -> tuple[Any, Any]:
    """Bounds on the score of each candidate in the block at `column`."""
    a = _load_block(tile.cosines, query.a, column)
    b = _load_block(tile.cosines, query.b, column)
    c = _load_block(tile.cosines, query.c, column)
    if form == LINEAR:
        score = query.w0 * a + query.w1 * b + query.w2 * c
        return score, score
    cosines, error = (a + tile.shift, b + tile.shift, c + tile.shift), tile.error + FEW_OPERATIONS
    return _bounds(form, (query.w0, query.w1, query.w2), cosines, (error, error, error))


@inlined
def _middles_and_radii(tile: Tile, probe: int) -> tuple[Any, Any]:
    high = _load_blocks(tile.extremes, 2 * probe, 0)
    low = _load_blocks(tile.extremes, 2 * probe + 1, 0)
    return 0.5 * (high + low) + tile.shift, 0.5 * (high - low) + FEW_OPERATIONS

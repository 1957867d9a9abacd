"""Bounds on a query's scores in a tile: for whole blocks (the screen), and for each candidate.

Everywhere here, a form of None is the linear one, as `exact.form_of` explains.
"""

import math
from typing import Any

import numpy as np

from wordturn.search.cpu import scores, simd
from wordturn.search.cpu.layout import BLOCK, BLOCKS, PROBE, Record, Tile
from wordturn.search.cpu.scores import FEW_OPERATIONS, GRID, LINEAR, RATIO, TINY
from wordturn.support.arrays import Ints
from wordturn.support.jit import inlined

_PREFETCH_COLUMNS = 12 * BLOCK

_load_block = simd.loader(BLOCK)
_load_blocks = simd.loader(BLOCKS)
_interval = inlined(scores.bounds)


@inlined
def find_extremes(tile: Tile, sources: Ints, first: int, stop: int) -> None:
    """Fill in each block's highest and lowest cosines, for these of the job's sources.

    The scan asks as late as it can, since this also brings their cosines into a fast cache.
    """
    cosines = tile.cosines
    extremes = tile.extremes
    for source in range(first, stop):
        row = sources[source, 0]
        kind = sources[source, 3]
        probe_a, probe_b = sources[source, 1], sources[source, 2]
        for block in range(cosines.shape[1] // BLOCK):
            column = block * BLOCK
            # A block fills two cache lines.
            simd.prefetch(cosines, probe_b, column + _PREFETCH_COLUMNS)
            simd.prefetch(cosines, probe_b, column + _PREFETCH_COLUMNS + BLOCK // 2)
            a, b = _load_block(cosines, probe_a, column), _load_block(cosines, probe_b, column)
            if kind == PROBE:
                extremes[row, block] = _highest(b) + tile.error
                extremes[row + 1, block] = -_highest(0.0 - b) - tile.error
            elif kind == LINEAR:
                extremes[row, block] = _highest(b - a) + 2 * tile.error
            else:
                one = 1 + tile.shift
                error = tile.error + FEW_OPERATIONS
                ratios = (b + (one + error)) / np.maximum(a + (one - error), TINY)
                extremes[row, block] = _highest(ratios)


@inlined
def block_highs(form: int | None, query: Record, tile: Tile) -> Any:
    """For each block of the tile, an upper bound on all of its scores."""
    if form is None or form == LINEAR:
        return (
            query.v0 * _load_blocks(tile.extremes, query.e0, 0)
            + query.v1 * _load_blocks(tile.extremes, query.e1, 0)
            + query.v2 * _load_blocks(tile.extremes, query.e2, 0)
        )
    if form == RATIO and query.has_step:
        c = _load_blocks(tile.extremes, query.e2, 0) + (1 + tile.shift + FEW_OPERATIONS)
        return 0.5 * c * _load_blocks(tile.extremes, query.e1, 0)
    a, error_a = _middles_and_radii(tile, query.a)
    b, error_b = _middles_and_radii(tile, query.b)
    c, error_c = _middles_and_radii(tile, query.c)
    weights = query.w0, query.w1, query.w2
    return _interval(form, weights, (a, b, c), (error_a, error_b, error_c))[1]


@inlined
def bounds(form: int | None, query: Record, tile: Tile, column: int) -> tuple[Any, Any]:
    """Bounds on the score of each candidate in the block at `column`."""
    a = _load_block(tile.cosines, query.a, column)
    b = _load_block(tile.cosines, query.b, column)
    c = _load_block(tile.cosines, query.c, column)
    if form is None or form == LINEAR:
        score = query.w0 * a + query.w1 * b + query.w2 * c
        return score, score
    cosines = a + tile.shift, b + tile.shift, c + tile.shift
    error = tile.error + FEW_OPERATIONS
    return _interval(form, (query.w0, query.w1, query.w2), cosines, (error, error, error))


@inlined
def margin(query: Record, tile: Tile) -> Any:
    """How far a score, less the query's base, may lie outside its `bounds` or `block_highs`.

    A linear score has one margin for all candidates. It moves the levels that they are compared
    with, which is cheaper than moving every score.
    """
    return GRID + query.size * tile.error


@inlined
def _middles_and_radii(tile: Tile, probe: int) -> tuple[Any, Any]:
    high = _load_blocks(tile.extremes, 2 * probe, 0)
    low = _load_blocks(tile.extremes, 2 * probe + 1, 0)
    return 0.5 * (high + low) + tile.shift, 0.5 * (high - low) + FEW_OPERATIONS


@inlined
def _highest(values: Any) -> Any:
    # The infinity takes the place of NaN, which would otherwise hide the other lanes.
    return simd.highest(np.maximum(-math.inf, values))

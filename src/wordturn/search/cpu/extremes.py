"""Each block's highest and lowest cosines, from which the screen bounds all of its scores."""

import math
from typing import Any

import numpy as np

from wordturn.search.cpu import simd
from wordturn.search.cpu.layout import BLOCK, PROBE, Tile
from wordturn.search.cpu.scores import FEW_OPERATIONS, LINEAR, TINY
from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import compiled, inlined

_BLOCKS_AHEAD = 12
_load_block = simd.loader(BLOCK)


@compiled
def find(tile: Tile, sources: Ints, count: int) -> None:
    """Go on until the extremes of the first `count` sources are known.

    The scan asks as late as it can, since this also brings their cosines into a fast cache.
    """
    for source in range(tile.known[0], count):
        row, first, second, kind = sources[source]
        for block in range(tile.cosines.shape[1] // BLOCK):
            b = _next_block(tile.cosines, second, block)
            if kind == PROBE:
                tile.extremes[row, block] = _highest(b) + tile.error
                tile.extremes[row + 1, block] = -_highest(0.0 - b) - tile.error
            elif kind == LINEAR:
                a = _load_block(tile.cosines, first, block * BLOCK)
                tile.extremes[row, block] = _highest(b - a) + 2 * tile.error
            else:
                a = _load_block(tile.cosines, first, block * BLOCK)
                one, error = 1 + tile.shift, tile.error + FEW_OPERATIONS
                ratios = (b + (one + error)) / np.maximum(a + (one - error), TINY)
                tile.extremes[row, block] = _highest(ratios)
    tile.known[0] = count


@inlined
def _next_block(cosines: Floats, probe: int, block: int) -> Any:
    """Load a block, and prefetch both cache lines of a later one."""
    later = (block + _BLOCKS_AHEAD) * BLOCK
    simd.prefetch(cosines, probe, later)
    simd.prefetch(cosines, probe, later + BLOCK // 2)
    return _load_block(cosines, probe, block * BLOCK)


@inlined
def _highest(values: Any) -> Any:
    # The infinity takes the place of NaN, which would otherwise hide the other lanes.
    return simd.highest(np.maximum(-math.inf, values))

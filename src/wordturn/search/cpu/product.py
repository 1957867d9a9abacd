"""The cosines of every probe with a tile of candidates, in a precision that suits the scores."""

import math
from functools import cached_property

import numpy as np

from wordturn.search.cpu import exact, int16, simd
from wordturn.search.cpu.layout import BLOCK, BLOCKS, Tile, aligned
from wordturn.search.cpu.scores import float32_error
from wordturn.support.arrays import Floats
from wordturn.support.jit import compiled

PRECISIONS = [np.int16] * int16.IS_FASTER + [np.float32, np.float64]
"""Each takes about twice as long as the one before, and has a fraction of its error."""

_load_block = simd.loader(BLOCK)


class Probes:
    """The probes in each precision, which threads share."""

    def __init__(self, doubles: Floats) -> None:
        self.doubles = doubles

    @cached_property
    def singles(self) -> Floats:
        return self.doubles.astype(np.float32)

    @cached_property
    def rounded(self) -> int16.Rounded:
        return int16.Rounded(self.doubles)


class Product:
    """One thread's buffers. A tile lasts until the next is asked for."""

    def __init__(self, probes: Probes, width: int) -> None:
        self._probes, count = probes, len(probes.doubles)
        self._cosines = aligned(count + -count % int16.PROBES_AT_ONCE, width, np.float32)
        self._middles, self._radii = (aligned(count, BLOCKS, np.float32) for _ in range(2))
        self._middles[:] = np.nan

    def tile(self, rows: Floats, precision: type[np.generic]) -> Tile:
        if precision is np.int16:
            error = self._probes.rounded.multiply(rows, self._cosines)
        elif precision is np.float32:
            self._by_blas(self._probes.singles, rows)
            error = float32_error(rows.shape[1])
        else:
            self._by_blas(self._probes.doubles, rows)
            error = float32_error(1)
        tile = Tile(self._cosines, error, self._middles, self._radii)
        _summarise_blocks(tile)
        return tile

    def _by_blas(self, probes: Floats, rows: Floats) -> None:
        units = np.empty((self._cosines.shape[1], rows.shape[1]), probes.dtype)
        _normalise(rows, units)
        with np.errstate(all="ignore"):  # NaN rows are deliberate.
            np.matmul(probes, units.T, out=self._cosines[: len(probes)])


@compiled
def _normalise(rows: Floats, units: Floats) -> None:
    for row in range(len(units)):
        scale, source = exact.inverse_length(rows, row), rows[min(row, len(rows) - 1)]
        for column in range(len(source)):
            units[row, column] = source[column] * scale


@compiled
def _summarise_blocks(tile: Tile) -> None:
    for probe in range(len(tile.middles)):
        for block in range(tile.cosines.shape[1] // BLOCK):
            cosines = _load_block(tile.cosines, probe, block * BLOCK)
            # The infinities take the place of NaN. A block of nothing else gets a middle of NaN.
            high = simd.highest(np.maximum(-math.inf, cosines))
            low = simd.lowest(np.minimum(math.inf, cosines))
            tile.middles[probe, block] = (high + low) / 2
            tile.radii[probe, block] = (high - low) / 2 + tile.error

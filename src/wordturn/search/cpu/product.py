"""The cosines of every probe with a tile of candidates, in a precision that suits the scores."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from wordturn.search.cpu import exact, int16, simd
from wordturn.search.cpu.layout import BLOCK, BLOCKS, Job, Tile, aligned
from wordturn.search.cpu.scores import float32_error
from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import compiled, inlined

PRECISIONS: list[type[Any]] = (
    [np.int16, np.float32, np.float64] if int16.IS_FASTER else [np.float32, np.float64]
)
"""Each takes about twice as long as the one before, and has a fraction of its error."""

_BLOCKS_AHEAD = 12
_load_block = simd.loader(BLOCK)


class Probes:
    """The probes in each precision, which threads share."""

    def __init__(self, job: Job) -> None:
        self.doubles, self.steps = job.probes, job.steps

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
        self._extremes = aligned(2 * (count + len(probes.steps)), BLOCKS, np.float32)
        self._extremes[:] = np.nan

    def tile(self, rows: Floats, precision: type[np.generic]) -> Tile:
        if precision is np.int16:
            error = self._probes.rounded.multiply(rows, self._cosines)
        elif precision is np.float32:
            self._by_blas(self._probes.singles, rows)
            error = float32_error(rows.shape[1])
        else:
            self._by_blas(self._probes.doubles, rows)
            error = float32_error(1)
        tile = Tile(self._cosines, error, self._extremes)
        _find_extremes(tile, self._probes.steps)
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
def _find_extremes(tile: Tile, steps: Ints) -> None:
    cosines, probes, step = tile.cosines, len(tile.extremes) // 2 - len(steps), 0
    for probe in range(probes):
        for block in range(cosines.shape[1] // BLOCK):
            _note(tile, probe, block, _next_block(cosines, probe, block), tile.error)
        # The steps from this probe follow it, while its cosines are in the fastest cache.
        while step < len(steps) and steps[step, 0] == probe:
            for block in range(cosines.shape[1] // BLOCK):
                a = _load_block(cosines, probe, block * BLOCK)
                b = _next_block(cosines, steps[step, 1], block)
                _note(tile, probes + step, block, b - a, 2 * tile.error)
            step += 1


@inlined
def _next_block(cosines: Floats, probe: int, block: int) -> Any:
    """Load a block, and prefetch both cache lines of a later one."""
    later = (block + _BLOCKS_AHEAD) * BLOCK
    simd.prefetch(cosines, probe, later)
    simd.prefetch(cosines, probe, later + BLOCK // 2)
    return _load_block(cosines, probe, block * BLOCK)


@inlined
def _note(tile: Tile, slot: int, block: int, values: Any, error: float) -> None:
    # The infinities take the place of NaN, which would otherwise hide the other lanes.
    tile.extremes[2 * slot, block] = simd.highest(np.maximum(-math.inf, values)) + error
    tile.extremes[2 * slot + 1, block] = simd.lowest(np.minimum(math.inf, values)) - error

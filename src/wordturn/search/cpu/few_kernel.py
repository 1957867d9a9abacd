"""The two readings of a matrix for a few queries that NumPy cannot do at the speed of memory."""

from numba import types

from wordturn.search.cpu import simd
from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import compiled, inlined

_LANES = 16
_STREAMS = 4  # A core fetches several distant streams of memory faster than it fetches one.
_AHEAD = 512  # The numbers between a prefetch and the load that it is for.

_load = simd.loader(_LANES)
_load_padded = simd.padded_loader(_LANES)
_singles = simd.filled(types.float32, _LANES)
_to_float32 = simd.converter(types.float32)


@compiled
def dots_and_squares(rows: Floats, probes: Floats, dots: Floats, squares: Floats) -> None:
    """Each row's dot products with the probes and with itself, in one reading."""
    length = -(-len(rows) // _STREAMS)
    for first in range(length):
        for row in range(first, len(rows), length):
            for probe in range(len(probes)):
                dots[row, probe], squares[row] = _dot_and_square(rows, row, probes, probe)


@compiled
def int8_cosines(rows: Ints, scales: Floats, probes: Floats, cosines: Floats) -> None:
    """Each probe's dot product with each scaled row. The width is a multiple of 16."""
    for row in range(len(rows)):
        for probe in range(len(probes)):
            sums = _singles(0.0)
            for column in range(0, rows.shape[1], _LANES):
                simd.prefetch(rows, row, column + 4 * _AHEAD)
                sums = sums + _to_float32(_load(rows, row, column)) * _load(probes, probe, column)
            cosines[probe, row] = simd.total(sums) * scales[row]


@inlined
def _dot_and_square(rows: Floats, row: int, probes: Floats, probe: int) -> tuple[float, float]:
    whole = rows.shape[1] - rows.shape[1] % _LANES
    simd.prefetch(rows, row, whole + _AHEAD)
    values = _load_padded(rows, row, whole)
    dot = values * _load_padded(probes, probe, whole)
    square = values * values
    for column in range(0, whole, _LANES):
        simd.prefetch(rows, row, column + _AHEAD)
        values = _load(rows, row, column)
        dot = dot + values * _load(probes, probe, column)
        square = square + values * values
    return simd.total(dot), simd.total(square)

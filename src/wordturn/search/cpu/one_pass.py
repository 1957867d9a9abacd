"""Dot products and lengths in one reading of the rows, which NumPy cannot do."""

from wordturn.search.cpu import simd
from wordturn.support.arrays import Floats
from wordturn.support.jit import compiled, inlined

_LANES = 16
_STREAMS = 4  # A core fetches several distant streams of memory faster than it fetches one.
_AHEAD = 512  # The numbers between a prefetch and the load that it is for.
_load, _load_padded = simd.loader(_LANES), simd.padded_loader(_LANES)


@compiled
def measure(rows: Floats, probes: Floats, dots: Floats, squares: Floats) -> None:
    length = -(-len(rows) // _STREAMS)
    for first in range(length):
        for row in range(first, len(rows), length):
            for probe in range(len(probes)):
                dots[row, probe], squares[row] = _dot_and_square(rows, row, probes, probe)


@inlined
def _dot_and_square(rows: Floats, row: int, probes: Floats, probe: int) -> tuple[float, float]:
    whole = rows.shape[1] - rows.shape[1] % _LANES
    simd.prefetch(rows, row, whole + _AHEAD)
    values = _load_padded(rows, row, whole)
    dot, square = values * _load_padded(probes, probe, whole), values * values
    for column in range(0, whole, _LANES):
        simd.prefetch(rows, row, column + _AHEAD)
        values = _load(rows, row, column)
        dot, square = dot + values * _load(probes, probe, column), square + values * values
    return simd.total(dot), simd.total(square)

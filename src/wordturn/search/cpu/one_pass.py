"""Dot products and lengths in one reading of the rows, which NumPy cannot do."""

from wordturn.search.cpu import simd
from wordturn.support.arrays import Floats
from wordturn.support.jit import compiled

_LANES = 16
_load, _load_padded = simd.loader(_LANES), simd.padded_loader(_LANES)


@compiled
def measure(rows: Floats, probes: Floats, dots: Floats, squares: Floats) -> None:
    whole = rows.shape[1] - rows.shape[1] % _LANES
    for row in range(len(rows)):
        for probe in range(len(probes)):
            values = _load_padded(rows, row, whole)
            dot, square = values * _load_padded(probes, probe, whole), values * values
            for column in range(0, whole, _LANES):
                values = _load(rows, row, column)
                dot, square = dot + values * _load(probes, probe, column), square + values * values
            dots[row, probe], squares[row] = simd.total(dot), simd.total(square)

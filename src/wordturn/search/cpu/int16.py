"""The product of probes and candidates in 16-bit integers, twice as many to an instruction."""

import math
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from wordturn.search.cpu import centring, simd
from wordturn.search.cpu.layout import aligned
from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import compiled, inlined

IS_FASTER = "+avx2" in simd.FEATURES
"""Whether this product beats float32 here. It is right on any processor."""
PROBES_AT_ONCE = 6
PANEL = 64 if "+avx512bw" in simd.FEATURES else 16
"""The candidates taken at once: four 512-bit registers of int32 sums, or two of 256 bits."""

_LONGEST, _HIGHEST = 46000.0, 32767.0
"""The greatest length and coordinate of a rounded vector. A dot product then fits an int32."""
_LANES = 16

_load, _singles = simd.loader(_LANES), simd.filled(types.float32, _LANES)
_load_panel, _sums = simd.loader(PANEL), simd.filled(types.int32, PANEL)
_to_int16, _to_float32 = simd.converter(types.int16), simd.converter(types.float32)


class Rounded:
    """The probes' remainders in int16."""

    def __init__(self, remainders: Floats, leans: Floats, longest: float) -> None:
        rows, self._dimensions = len(leans) + -len(leans) % PROBES_AT_ONCE, remainders.shape[1]
        singles, self._whole = self._padded(rows, np.float32), self._padded(rows, np.int16)
        self._leans, self._longest = np.zeros(rows, np.float32), longest
        singles[: len(leans), : self._dimensions], self._leans[: len(leans)] = remainders, leans
        self._unit, self._moved = _round(singles, longest, self._whole)

    def multiply(self, rows: Floats, centre: Floats, cosines: Floats) -> tuple[float, float]:
        """Fill `cosines`, whose sides are multiples of the two sizes above.

        Returns the error from rounding to int16, and the length of the rows' longest remainder.
        """
        panel = aligned(-(-self._dimensions // 2), PANEL, np.int32)
        room = self._padded(PANEL, np.float32), self._padded(PANEL, np.int16), panel
        probes, leans = (self._whole, self._leans, self._unit), np.empty((1, PANEL), np.float32)
        moved, longest = _multiply(*probes, rows, centre, leans, *room, cosines)
        # The integer product is exact. By the Cauchy–Schwarz inequality, moving vectors of lengths
        # p and x by s and t changes their dot product by at most s·x + t·p + s·t.
        return self._moved * (longest + moved) + moved * self._longest, longest

    def _padded(self, rows: int, kind: type[np.generic]) -> Any:
        return aligned(rows, self._dimensions + -self._dimensions % _LANES, kind)


@compiled
def _round(rows: Floats, longest: float, whole: Ints) -> tuple[float, float]:
    """Fill `whole` with the rows in int16, at the largest scale that fits, and NaN as zero.

    Returns what 1 stands for there, and the farthest that rounding moved a row.
    """
    peaks, worst = _singles(longest * _HIGHEST / _LONGEST), 0.0
    for row in range(len(rows)):
        for column in range(0, rows.shape[1], _LANES):
            peaks = np.maximum(peaks, np.abs(_load(rows, row, column)))
    scale = np.float32(_HIGHEST / simd.highest(peaks))
    for row in range(len(rows)):
        squares = _singles(0.0)
        for column in range(0, rows.shape[1], _LANES):
            values = _singles(0.0) if math.isnan(rows[row, 0]) else _load(rows, row, column) * scale
            rounded = np.rint(values)
            simd.store(whole, row, column, _to_int16(rounded))
            squares = squares + (values - rounded) * (values - rounded)
        worst = max(worst, simd.total(squares))
    # The hundredth covers float32's error in the squares.
    return 1 / np.float64(scale), 1.01 * math.sqrt(worst) / np.float64(scale)


@compiled
def _multiply(
    probes: Ints,
    probe_leans: Floats,
    probe_unit: float,
    rows: Floats,
    centre: Floats,
    leans: Floats,
    remainders: Floats,
    whole: Ints,
    panel: Ints,
    cosines: Floats,
) -> tuple[float, float]:
    # The instruction takes two neighbouring coordinates at once, so they travel as one int32.
    probe_pairs, row_pairs = probes.view(np.int32), whole.view(np.int32)
    farthest = longest = 0.0
    for column in range(0, cosines.shape[1], PANEL):
        length = centring.subtract(rows, column, centre, remainders, leans)
        unit, moved = _round(remainders, length, whole)
        farthest, longest = max(farthest, moved), max(longest, length)
        for pair in range(len(panel)):
            for row in range(PANEL):
                panel[pair, row] = row_pairs[row, pair]
        for probe in range(0, len(probes), PROBES_AT_ONCE):
            for at, sums in enumerate(_six_products(probe_pairs[probe:], panel), probe):
                both_leans = _load_panel(leans, 0, 0) + probe_leans[at]
                simd.store(
                    cosines, at, column, _to_float32(sums) * (unit * probe_unit) + both_leans
                )
    return farthest, longest


@inlined
def _six_products(probes: Ints, panel: Ints) -> Any:
    """Six sums and one line of the panel are as much as the registers hold."""
    s0 = s1 = s2 = s3 = s4 = s5 = _sums(0)
    for pair in range(len(panel)):
        line = _load_panel(panel, pair, 0)
        s0 = _add_pair_products(s0, line, probes[0, pair])
        s1 = _add_pair_products(s1, line, probes[1, pair])
        s2 = _add_pair_products(s2, line, probes[2, pair])
        s3 = _add_pair_products(s3, line, probes[3, pair])
        s4 = _add_pair_products(s4, line, probes[4, pair])
        s5 = _add_pair_products(s5, line, probes[5, pair])
    return s0, s1, s2, s3, s4, s5


@simd.intrinsic
def _add_pair_products(_: Any, sums: Any, x: Any, y: Any) -> Any:
    """Add to each int32 lane the dot product of two pairs of int16."""
    has_vnni = "+avx512vnni" in simd.FEATURES and PANEL == 64
    return x(sums, x, y), simd.lanewise(_emit_vnni if has_vnni else _emit_portable)


def _emit_portable(builder: Any, start: Any, *pairs: Any) -> Any:
    """With AVX2, LLVM knows this pattern as `vpmaddwd` and an addition."""
    narrow, wide = (ir.VectorType(ir.IntType(bits), 2 * PANEL) for bits in (16, 32))
    product = builder.mul(*(builder.sext(builder.bitcast(v, narrow), wide) for v in pairs))
    even, odd = (simd.shuffle(builder, product, range(at, 2 * PANEL, 2)) for at in (0, 1))
    return builder.add(start, builder.add(even, odd))


def _emit_vnni(builder: Any, *operands: Any) -> Any:
    """One instruction for each register. It is the saturating one, though no sum is that large.

    For Intel's processors LLVM splits the plain `vpdpwssd` in two, which nearly halves the speed.
    """
    registers = (
        [simd.shuffle(builder, x, range(at, at + 16)) for x in operands]
        for at in range(0, PANEL, 16)
    )
    first, second, third, fourth = (
        simd.call_llvm(builder, "x86.avx512.vpdpwssds.512", own[0].type, own) for own in registers
    )
    join = partial(simd.joined, builder)
    return join(join(first, second), join(third, fourth))

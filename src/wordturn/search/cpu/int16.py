"""The product of probes and candidates in 16-bit integers, twice as many to an instruction."""

import math
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target

from wordturn.search.cpu import exact, simd
from wordturn.search.cpu.layout import aligned
from wordturn.search.cpu.scores import PARTIAL_SUMS, float32_error
from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import compiled, inlined

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")

IS_FASTER = "+avx2" in _FEATURES
"""Whether this product beats float32 here. It is right on any processor."""
PROBES_AT_ONCE = 6
PANEL = 64 if "+avx512bw" in _FEATURES else 16
"""The candidates taken at once: four 512-bit registers of int32 sums, or two of 256 bits."""

_UNIT = 32767.0
"""A coordinate of 1. The dot product of two unit vectors then fits an int32."""

_load_panel, _sums = simd.loader(PANEL), simd.filled(types.int32, PANEL)
_to_int16, _to_float32 = simd.converter(types.int16), simd.converter(types.float32)


class Rounded:
    """The probes in int16."""

    def __init__(self, probes: Floats) -> None:
        count, dimensions = probes.shape
        self._whole = _padded(count + -count % PROBES_AT_ONCE, dimensions)
        self._moved = _round_rows(probes, self._whole, np.empty((1, len(self._whole)), np.float32))

    def multiply(self, rows: Floats, cosines: Floats) -> float:
        """Fill `cosines`, whose sides are multiples of the two sizes above. Return their error."""
        whole, panel = (
            _padded(PANEL, rows.shape[1]),
            aligned(-(-rows.shape[1] // 2), PANEL, np.int32),
        )
        factors = np.empty((1, PANEL), np.float32)
        moved = _multiply(self._whole, rows, whole, panel, factors, cosines)
        # The integer product is exact. By the Cauchy–Schwarz inequality, moving two unit vectors
        # by s and t changes their dot product by at most s + t + s·t.
        return self._moved + moved + self._moved * moved + float32_error(1)


def _padded(rows: int, dimensions: int) -> Any:
    return aligned(rows, dimensions + -dimensions % PARTIAL_SUMS, np.int16)


@compiled
def _round_rows(rows: Floats, whole: Ints, factors: Floats) -> float:
    """Fill `whole` with unit rows in int16, and return the farthest that rounding moved one.

    `factors` gets what turns a row's products into cosines, which is NaN if it is no candidate.
    """
    worst = 0.0
    for row in range(len(whole)):
        scale = _UNIT * exact.inverse_length(rows, row)
        if math.isnan(scale):
            factors[0, row] = math.nan
            continue
        squares = exact.doubles(0.0)
        for column in range(0, rows.shape[1], PARTIAL_SUMS):
            values = exact.piece(rows, row, column) * scale
            rounded = np.rint(values)
            simd.store(whole, row, column, _to_int16(rounded))
            squares = squares + (values - rounded) * (values - rounded)
        factors[0, row], worst = _UNIT**-2, max(worst, simd.total(squares))
    return math.sqrt(worst) / _UNIT


@compiled
def _multiply(
    probes: Ints, rows: Floats, whole: Ints, panel: Ints, factors: Floats, cosines: Floats
) -> float:
    # The instruction takes two neighbouring coordinates at once, so they travel as one int32.
    probe_pairs, row_pairs, moved = probes.view(np.int32), whole.view(np.int32), 0.0
    for column in range(0, cosines.shape[1], PANEL):
        moved = max(moved, _round_rows(rows[column:], whole, factors))
        for pair in range(len(panel)):
            for row in range(PANEL):
                panel[pair, row] = row_pairs[row, pair]
        for probe in range(0, len(probes), PROBES_AT_ONCE):
            for offset, sums in enumerate(_six_products(probe_pairs[probe:], panel)):
                scaled = _to_float32(sums) * _load_panel(factors, 0, 0)
                simd.store(cosines, probe + offset, column, scaled)
    return moved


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
    has_vnni = "+avx512vnni" in _FEATURES and PANEL == 64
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

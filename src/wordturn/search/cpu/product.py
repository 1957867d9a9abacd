"""The cosines of every probe with a tile of candidates, in a precision that suits the scores.

The vectors are first made unit, and a common centre is taken from them. For a probe p, a candidate
x and any centre m,

    p·x − m·m = (p − m)·(x − m) + m·(p − m) + m·(x − m).

The first term is the product of two *remainders*, and the other two are their *leans*. Where all
the vectors lie in a narrow cone around m, all three are small, and so are their rounding errors.
"""

import math
from functools import cached_property, partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from wordturn.search.cpu import exact, simd
from wordturn.search.cpu.layout import BATCH, BLOCKS, Job, Tile, aligned
from wordturn.search.cpu.scores import float32_error
from wordturn.support.arrays import Floats, Ints, lengths
from wordturn.support.jit import compiled, inlined

INT16_IS_FASTER = "+avx2" in simd.FEATURES
"""Whether the int16 product beats float32 here. It is right on any processor."""

_PROBES_AT_ONCE = 6
# The candidates taken at once: four 512-bit registers of int32 sums, or two of 256 bits.
_PANEL = 64 if "+avx512bw" in simd.FEATURES else 16
# The greatest length and coordinate of a vector in int16. A dot product then fits an int32.
_LONGEST = 46000.0
_HIGHEST = 32767.0
_LANES = 16

_load = simd.loader(_LANES)
_singles = simd.filled(types.float32, _LANES)
_load_panel = simd.loader(_PANEL)
_sums = simd.filled(types.int32, _PANEL)
_to_int16 = simd.converter(types.int16)
_to_float32 = simd.converter(types.float32)


class Probes:
    """The probes' remainders and leans in each precision, which threads share."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.count, self.dimensions = job.probes.shape
        remainders = job.probes - job.centre
        leans = remainders @ job.centre[0]
        self.longest = float(lengths(remainders).max())
        self.largest_lean = float(abs(leans).max())
        # With two more columns on each side, one product by BLAS adds the leans as well.
        self.doubles = np.column_stack([remainders, np.ones(self.count), leans])

    @cached_property
    def singles(self) -> Floats:
        return self.doubles.astype(np.float32)

    @cached_property
    def rounded(self) -> tuple[Ints, Floats, float, float]:
        """The remainders in int16, the leans, and the two results of `_round`."""
        rows = _round_up(self.count, _PROBES_AT_ONCE)
        singles = aligned(rows, _round_up(self.dimensions, _LANES), np.float32)
        singles[: self.count, : self.dimensions] = self.doubles[:, :-2]
        leans = np.zeros(rows, np.float32)
        leans[: self.count] = self.doubles[:, -1]
        shorts = aligned(rows, singles.shape[1], np.int16)
        unit, moved = _round(singles, self.longest + 1e-6, shorts)
        return shorts, leans, unit, moved


class Product:
    """One thread's buffers. A tile lasts until the next is asked for."""

    def __init__(self, probes: Probes, width: int) -> None:
        self._probes = probes
        self._cosines = aligned(_round_up(probes.count, _PROBES_AT_ONCE), width, np.float32)
        self._scales = np.empty(width)
        self._extremes = aligned(probes.count + len(probes.job.sources), BLOCKS, np.float32)
        self._extremes[:] = np.nan

    def tile(self, rows: Floats, precision: type[np.generic]) -> Tile:
        """Each of int16, float32 and float64 takes about twice as long as the one before."""
        probes = self._probes
        shift = self._probes.job.shift
        if precision is np.int16:
            error, longest = self._in_int16(rows)
        else:
            matrix = probes.singles if precision is np.float32 else probes.doubles
            error = 0.0
            longest = self._by_blas(matrix, rows)
        # A unit vector's lean is (1 − shift − its remainder's squared length) / 2.
        lean = min(max(longest**2, 1 - shift) / 2, longest * math.sqrt(shift))
        terms = probes.doubles.shape[1] if precision is np.float32 else 1
        error += float32_error(terms) * (probes.longest * longest + probes.largest_lean + lean)
        # What is left is float64's error, here and in the exact scores.
        error += float32_error(probes.dimensions) * 2.0**-26
        known = np.zeros(1, np.int64)
        passed = np.empty((BATCH, 2), np.int64)
        return Tile(self._cosines, shift, error, self._scales, self._extremes, known, passed)

    def _by_blas(self, probes: Floats, rows: Floats) -> float:
        """Fill the cosines, and return the length of the rows' longest remainder."""
        remainders = np.empty((self._cosines.shape[1], probes.shape[1]), probes.dtype)
        leans = np.empty((1, len(remainders)), probes.dtype)
        job = self._probes.job
        longest = _subtract_centre(rows, 0, job.centre, job.shift, remainders, leans, self._scales)
        remainders[:, -2] = leans[0]
        remainders[:, -1] = 1
        with np.errstate(all="ignore"):  # NaN rows are deliberate.
            np.matmul(probes, remainders.T, out=self._cosines[: len(probes)])
        return longest

    def _in_int16(self, rows: Floats) -> tuple[float, float]:
        """Fill the cosines. Returns the error from rounding, and what `_by_blas` does."""
        probes, probe_leans, probe_unit, probes_moved = self._probes.rounded
        shorts = aligned(_PANEL, probes.shape[1], np.int16)
        # The instruction takes two neighbouring coordinates at once, so they travel as one int32.
        moved, longest = _multiply(
            probes.view(np.int32),
            probe_leans,
            probe_unit,
            rows,
            self._probes.job.centre,
            self._probes.job.shift,
            leans=np.empty((1, _PANEL), np.float32),
            remainders=aligned(_PANEL, probes.shape[1], np.float32),
            shorts=shorts,
            pairs=shorts.view(np.int32),
            panel=aligned(math.ceil(rows.shape[1] / 2), _PANEL, np.int32),
            scales=self._scales,
            cosines=self._cosines,
        )
        # The integer product is exact. By the Cauchy–Schwarz inequality, moving vectors of lengths
        # p and x by s and t changes their dot product by at most s·x + t·p + s·t.
        return probes_moved * (longest + moved) + moved * (self._probes.longest + 1e-6), longest


def _round_up(number: int, multiple: int) -> int:
    return math.ceil(number / multiple) * multiple


@compiled
def _subtract_centre(
    rows: Floats,
    first: int,
    centre: Floats,
    shift: float,
    remainders: Floats,
    leans: Floats,
    scales: Floats,
) -> float:
    """Fill in the remainder, lean and inverse length of each row from `first` on.

    All are NaN for what is no candidate. Returns the length of the longest remainder.
    """
    longest = 0.0
    for row in range(len(remainders)):
        at = first + row
        if at < len(rows):
            scale = exact.inverse_length(rows, at)
        else:
            at = len(rows) - 1
            scale = math.nan
        for column in range(rows.shape[1]):
            remainders[row, column] = rows[np.uint64(at), column] * scale - centre[0, column]
        lean = (exact.dot(rows, at, centre, np.int64(0)) if shift else 0.0) * scale - shift
        leans[0, row] = lean
        scales[first + row] = scale
        if 1 - shift - 2 * lean > longest:
            longest = 1 - shift - 2 * lean
    return math.sqrt(longest + 1e-11)  # That is more than float64's error in the squares.


@compiled
def _round(rows: Floats, longest: float, shorts: Ints) -> tuple[float, float]:
    """Fill `shorts` with the rows in int16, at the largest scale that fits, and NaN as zero.

    Returns what 1 stands for there, and the farthest that rounding moved a row.
    """
    peaks = _singles(longest * _HIGHEST / _LONGEST)
    worst = 0.0
    for row in range(len(rows)):
        for column in range(0, rows.shape[1], _LANES):
            peaks = np.maximum(peaks, np.abs(_load(rows, row, column)))
    scale = np.float32(_HIGHEST / simd.highest(peaks))
    for row in range(len(rows)):
        squares = _singles(0.0)
        for column in range(0, rows.shape[1], _LANES):
            values = _singles(0.0) if math.isnan(rows[row, 0]) else _load(rows, row, column) * scale
            rounded = np.rint(values)
            simd.store(shorts, row, column, _to_int16(rounded))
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
    shift: float,
    leans: Floats,
    remainders: Floats,
    shorts: Ints,
    pairs: Ints,
    panel: Ints,
    scales: Floats,
    cosines: Floats,
) -> tuple[float, float]:
    """Fill `cosines`, a panel of rows at a time. The arrays from `leans` to `panel` are for one.

    Returns the farthest that rounding moved a row, and the length of the longest remainder.
    """
    farthest = longest = 0.0
    for column in range(0, cosines.shape[1], _PANEL):
        length = _subtract_centre(rows, column, centre, shift, remainders, leans, scales)
        unit, moved = _round(remainders, length, shorts)
        farthest = max(farthest, moved)
        longest = max(longest, length)
        for pair in range(len(panel)):
            for row in range(_PANEL):
                panel[pair, row] = pairs[row, pair]
        for first in range(0, len(probes), _PROBES_AT_ONCE):
            for probe, sums in enumerate(_six_products(probes[first:], panel), first):
                products = _to_float32(sums) * (unit * probe_unit)
                both_leans = _load_panel(leans, 0, 0) + probe_leans[probe]
                simd.store(cosines, probe, column, products + both_leans)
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
    has_vnni = "+avx512vnni" in simd.FEATURES and _PANEL == 64
    return x(sums, x, y), simd.lanewise(_emit_vnni if has_vnni else _emit_portable)


def _emit_portable(builder: Any, start: Any, *pairs: Any) -> Any:
    """With AVX2, LLVM knows this pattern as `vpmaddwd` and an addition."""
    narrow, wide = (ir.VectorType(ir.IntType(bits), 2 * _PANEL) for bits in (16, 32))
    product = builder.mul(*(builder.sext(builder.bitcast(v, narrow), wide) for v in pairs))
    even, odd = (simd.shuffle(builder, product, range(at, 2 * _PANEL, 2)) for at in (0, 1))
    return builder.add(start, builder.add(even, odd))


def _emit_vnni(builder: Any, *operands: Any) -> Any:
    """One instruction for each register. It is the saturating one, though no sum is that large.

    For Intel's processors LLVM splits the plain `vpdpwssd` in two, which nearly halves the speed.
    """
    registers = (
        [simd.shuffle(builder, x, range(at, at + 16)) for x in operands]
        for at in range(0, _PANEL, 16)
    )
    first, second, third, fourth = (
        simd.call_llvm(builder, "x86.avx512.vpdpwssds.512", own[0].type, own) for own in registers
    )
    join = partial(simd.joined, builder)
    return join(join(first, second), join(third, fourth))

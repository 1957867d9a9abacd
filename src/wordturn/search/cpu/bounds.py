"""Cheap scores with proven error bounds, which screen a tile for the few candidates that matter.

Each `screen` function counts the candidates surely ahead of a query's target. It lists in
`tile.unsure` those too near the target to tell, and those that may reach its top-k threshold.
It returns the count and the length of the list.
"""

import math
from typing import Any

from wordturn.search.cpu import simd
from wordturn.search.cpu.layout import COARSE_UNIT, Job, Tile
from wordturn.search.cpu.simd import WIDTH, larger, multiply_add
from wordturn.search.queries import Form
from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import inlined

LINEAR, RATIO, DIRECTION, GATED = map(int, Form)

GRID = 2.0**-40
"""Exact scores are multiples of this, so that those equal on paper tie despite float64 noise."""
_TINY = 1e-30


@inlined
def screen_linear(job: Job, query: int, tile: Tile) -> tuple[int, int]:
    """Screen in 16-bit integers, which fit twice as many scores in an instruction as float32."""
    slots, weights = job.slots, job.coarse_weights
    terms = (
        (slots[query, 0], slots[query, 1], slots[query, 2]),
        (weights[query, 0], weights[query, 1], weights[query, 2]),
    )
    scale = job.coarse_scales[query]
    target, threshold = job.target_scores[query] * scale, job.thresholds[query] * scale
    # The weights' sizes sum to at most 1 here, so the cosines' own error and their truncation add
    # COARSE_UNIT·error + 1. Rounding each weight adds under ¼. Each product is rounded down.
    over = COARSE_UNIT * job.error + 1.75 + GRID * scale
    under = over + 3

    # Most of the scan's time is in this loop, which has no branch to mispredict.
    blocks, of_interest = 0, _as_int16(min(threshold, target) - under)
    for block in range(len(tile.candidates)):
        blocks |= simd.any_above(_coarse(terms, tile.coarse, block * WIDTH), of_interest) << block

    ahead = listed = 0
    while blocks:
        block = simd.lowest_bit(blocks)
        blocks &= blocks - 1
        scores = _coarse(terms, tile.coarse, block * WIDTH)
        sure = simd.above(scores, _as_int16(target + over))
        close = simd.above(scores, _as_int16(target - under)) & ~sure
        close |= simd.above(scores, _as_int16(threshold - under))
        ahead += simd.count_bits(sure & ~close & tile.candidates[block])
        listed = _list(close & tile.candidates[block], block * WIDTH, tile.unsure, listed)
    return ahead, listed


@inlined
def screen_any_form(job: Job, query: int, tile: Tile) -> tuple[int, int]:
    values, target, threshold = unpack(job, query), job.target_scores[query], job.thresholds[query]
    ahead = listed = 0
    for column in range(0, tile.cosines.shape[1], WIDTH):
        low, high = bounds(values, tile.cosines, column)
        if simd.at_least(high, min(threshold, target)):
            sure = simd.above(low, target)
            close = (simd.at_least(high, target) & ~sure) | simd.at_least(high, threshold)
            ahead += simd.count_bits(sure & ~close)
            listed = _list(close, column, tile.unsure, listed)
    return ahead, listed


@inlined
def unpack(job: Job, query: int) -> Any:
    """A query as plain values, which the compiler can then hold in registers."""
    slots, weights = job.slots, job.weights
    return (
        job.forms[query],
        (slots[query, 0], slots[query, 1], slots[query, 2]),
        (weights[query, 0], weights[query, 1], weights[query, 2]),
        job.error,
    )


@inlined
def bounds(query: Any, cosines: Floats, column: int) -> tuple[Any, Any]:
    """Float32 bounds below and above the exact scores of a block of candidates."""
    form, (i, j, k), (w0, w1, w2), error = query
    a = simd.load(cosines, i, column)
    b = simd.load(cosines, j, column)
    c = simd.load(cosines, k, column)
    if form == RATIO:
        low = larger(b + (1 - error), 0.0) * larger(c + (1 - error), 0.0)
        high = (b + (1 + error)) * (c + (1 + error))
        return (
            low / multiply_add(2.0, a, 2 + 2 * error + 4 * w0) - GRID,
            high / larger(multiply_add(2.0, a, 2 - 2 * error + 4 * w0), _TINY) + GRID,
        )
    if form == DIRECTION:
        along, margin = (b - a - w1) * w0, 4 * error * w0
        least = larger(multiply_add(-2.0, c, 2 - 3 * error), _TINY)
        most = multiply_add(-2.0, c, 2 + 3 * error)
        low, high = along - margin, along + margin
        return (
            low / simd.sqrt(simd.by_sign(low, least, most)),
            high / simd.sqrt(simd.by_sign(high, most, least)),
        )
    if form == LINEAR:
        score = multiply_add(w2, c, multiply_add(w1, b, w0 * a))
        margin = error * (abs(w0) + abs(w1) + abs(w2)) + GRID
    else:
        score = c / (1.0 + simd.exp(multiply_add(-w0, a, -w1)))
        margin = error * (2 + abs(w0) + abs(w1))
    return score - margin, score + margin


@inlined
def _coarse(terms: Any, coarse: Ints, column: int) -> Any:
    (i, j, k), (w0, w1, w2) = terms
    scores = simd.add_high_product(0, simd.load_coarse(coarse, i, column), w0)
    scores = simd.add_high_product(scores, simd.load_coarse(coarse, j, column), w1)
    return simd.add_high_product(scores, simd.load_coarse(coarse, k, column), w2)


@inlined
def _as_int16(level: float) -> int:
    """Rounded down, so that an integer is above the result exactly if it is above `level`."""
    return math.floor(min(max(level, -32768.0), 32767.0))


@inlined
def _list(mask: int, column: int, unsure: Ints, listed: int) -> int:
    while mask:
        unsure[listed] = column + simd.lowest_bit(mask)
        listed += 1
        mask &= mask - 1
    return listed

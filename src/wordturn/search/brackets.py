"""Cheap scores with proven error bounds, which sift a tile for the few candidates that matter.

Each `sift` function counts the candidates surely ahead of a query's target. It lists in
`tile.unsure` those too near the target to tell, and those that may reach the query's floor.
It returns the count and the length of the list.
"""

import math
from typing import Any

import numpy as np

from wordturn.search import lanes
from wordturn.search.job import Form, Job, Tile
from wordturn.search.lanes import WIDTH, larger, multiply_add
from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import inlined

LINEAR, RATIO, DIRECTION, GATED = map(int, Form)

COARSE_UNIT = 32000.0
"""A cosine of 1 as an int16, with room left for its error."""
_TINY = 1e-30


def cosine_error(dimensions: int) -> float:
    """Bound the error of a float32 dot product of two rounded unit vectors.

    Summing d products in any order errs by at most d·u / (1 − d·u), with u = 2⁻²⁴, and rounding
    the inputs by 2u. The other 14u cover the few float32 operations in `bounds`.
    """
    return 1.01 * (dimensions + 16) * 2.0**-24


def coarsen_weights(weights: Floats) -> tuple[Ints, Floats]:
    """Int16 weights as large as cannot overflow a sum, and what a score of 1 then comes to."""
    sizes = np.abs(weights)
    factors = 32767 / np.maximum(sizes.max(axis=1), sizes.sum(axis=1) / 2).clip(_TINY)
    return np.rint(weights * factors[:, None]).astype(np.int16), factors * COARSE_UNIT / 2**16


@inlined
def sift_linear(job: Job, query: int, tile: Tile) -> tuple[int, int]:
    """Sift in 16-bit integers, which fit twice as many scores in an instruction as float32."""
    slots, weights = job.slots, job.coarse_weights
    terms = (
        (slots[query, 0], slots[query, 1], slots[query, 2]),
        (weights[query, 0], weights[query, 1], weights[query, 2]),
    )
    scale = job.coarse_scales[query]
    target, floor = job.target_scores[query] * scale, job.floors[query] * scale
    # The weights' sizes sum to at most 1 here, so the cosines' own error and their truncation add
    # COARSE_UNIT·error + 1. Rounding each weight adds under ¼. Each product is rounded down.
    over = COARSE_UNIT * job.error + 1.75
    under = over + 3

    # Most of the scan's time is in this loop, which has no branch to mispredict.
    blocks, of_interest = 0, _as_int16(min(floor, target) - under)
    for block in range(len(tile.candidates)):
        blocks |= lanes.any_above(_coarse(terms, tile.coarse, block * WIDTH), of_interest) << block

    ahead = listed = 0
    while blocks:
        block = lanes.lowest_bit(blocks)
        blocks &= blocks - 1
        scores = _coarse(terms, tile.coarse, block * WIDTH)
        sure = lanes.above(scores, _as_int16(target + over))
        close = lanes.above(scores, _as_int16(target - under)) & ~sure
        close |= lanes.above(scores, _as_int16(floor - under))
        ahead += lanes.count_bits(sure & ~close & tile.candidates[block])
        listed = _list(close & tile.candidates[block], block * WIDTH, tile.unsure, listed)
    return ahead, listed


@inlined
def sift_any_form(job: Job, query: int, tile: Tile) -> tuple[int, int]:
    values, target, floor = unpack(job, query), job.target_scores[query], job.floors[query]
    ahead = listed = 0
    for column in range(0, tile.cosines.shape[1], WIDTH):
        low, high = bounds(values, tile.cosines, column)
        if lanes.at_least(high, min(floor, target)):
            sure = lanes.at_least(low, target)
            close = (lanes.at_least(high, target) & ~sure) | lanes.at_least(high, floor)
            ahead += lanes.count_bits(sure & ~close)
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
    """Float32 lanes below and above the true scores of a block of candidates."""
    form, (i, j, k), (w0, w1, w2), error = query
    a = lanes.load(cosines, i, column)
    b = lanes.load(cosines, j, column)
    c = lanes.load(cosines, k, column)
    if form == RATIO:
        low = larger(b + (1 - error), 0.0) * larger(c + (1 - error), 0.0)
        high = (b + (1 + error)) * (c + (1 + error))
        return (
            low / multiply_add(2.0, a, 2 + 2 * error + 4 * w0),
            high / larger(multiply_add(2.0, a, 2 - 2 * error + 4 * w0), _TINY),
        )
    if form == DIRECTION:
        along, margin = (b - a - w1) * w0, 4 * error * w0
        least = larger(multiply_add(-2.0, c, 2 - 3 * error), _TINY)
        most = multiply_add(-2.0, c, 2 + 3 * error)
        low, high = along - margin, along + margin
        return (
            low / lanes.sqrt(lanes.by_sign(low, least, most)),
            high / lanes.sqrt(lanes.by_sign(high, most, least)),
        )
    if form == LINEAR:
        score = multiply_add(w2, c, multiply_add(w1, b, w0 * a))
        margin = error * (abs(w0) + abs(w1) + abs(w2))
    else:
        score = c / (1.0 + lanes.exp(multiply_add(-w0, a, -w1)))
        margin = error * (2 + abs(w0) + abs(w1))
    return score - margin, score + margin


@inlined
def _coarse(terms: Any, coarse: Ints, column: int) -> Any:
    (i, j, k), (w0, w1, w2) = terms
    scores = lanes.add_high_product(0, lanes.load_coarse(coarse, i, column), w0)
    scores = lanes.add_high_product(scores, lanes.load_coarse(coarse, j, column), w1)
    return lanes.add_high_product(scores, lanes.load_coarse(coarse, k, column), w2)


@inlined
def _as_int16(level: float) -> int:
    """Rounded down, so that an integer is above the result exactly if it is above `level`."""
    return math.floor(min(max(level, -32768.0), 32767.0))


@inlined
def _list(mask: int, column: int, unsure: Ints, listed: int) -> int:
    while mask:
        unsure[listed] = column + lanes.lowest_bit(mask)
        listed += 1
        mask &= mask - 1
    return listed

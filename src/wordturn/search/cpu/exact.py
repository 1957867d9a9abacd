"""Float64 scores, which settle whatever the bounds cannot.

Sums run in a fixed order, so a score does not depend on the tile, the thread or the SIMD width.
The gated form calls the system's `exp`, whose last bit may differ between machines.
"""

import math
from typing import Any

import numpy as np

from wordturn.search.cpu import simd
from wordturn.search.cpu.bounds import DIRECTION, GRID, LINEAR, RATIO
from wordturn.search.cpu.layout import Job
from wordturn.search.cpu.simd import EXACT_WIDTH
from wordturn.support.arrays import Floats
from wordturn.support.jit import inlined


@inlined
def exact_score(job: Job, query: int, matrix: Floats, row: int) -> float:
    """A candidate's score, or NaN if its vector has no direction."""
    probes = job.probes
    i, j, k = job.slots[query, 0], job.slots[query, 1], job.slots[query, 2]
    whole = matrix.shape[1] - matrix.shape[1] % EXACT_WIDTH
    sum_a = sum_b = sum_c = sum_squares = simd.doubles(0.0)
    for column in range(0, whole, EXACT_WIDTH):
        x = simd.load_exact(matrix, row, column)
        sum_a = sum_a + x * simd.load_exact(probes, i, column)
        sum_b = sum_b + x * simd.load_exact(probes, j, column)
        sum_c = sum_c + x * simd.load_exact(probes, k, column)
        sum_squares = sum_squares + x * x
    a, b, c, squares = _total(sum_a), _total(sum_b), _total(sum_c), _total(sum_squares)
    for column in range(whole, matrix.shape[1]):
        value = np.float64(matrix[row, column])
        a += value * probes[i, column]
        b += value * probes[j, column]
        c += value * probes[k, column]
        squares += value * value
    if not 0 < squares < math.inf:
        return math.nan
    scale = 1 / math.sqrt(squares)
    a, b, c = a * scale, b * scale, c * scale

    form = job.forms[query]
    w0, w1, w2 = job.weights[query, 0], job.weights[query, 1], job.weights[query, 2]
    if form == LINEAR:
        score = w0 * a + w1 * b + w2 * c
    elif form == RATIO:
        # Rounding can take a cosine just below −1, and a small w0 would magnify that.
        score = max(1 + b, 0.0) * max(1 + c, 0.0) / (2 * max(1 + a, 0.0) + 4 * w0)
    elif form == DIRECTION and c < 0.999:
        score = (b - a - w1) * w0 / math.sqrt(2 - 2 * c)
    elif form == DIRECTION:
        # This near c the cosines cancel, so take the step from c itself.
        along = squares = 0.0
        for column in range(matrix.shape[1]):
            step = matrix[row, column] * scale - probes[k, column]
            along += step * (probes[j, column] - probes[i, column])
            squares += step * step
        score = along * w0 / math.sqrt(squares) if squares > 1e-24 else 0.0
    else:
        score = c / (1 + math.exp(-w0 * a - w1))
    return float(np.rint(score / GRID) * GRID)


@inlined
def dot(matrix: Floats, i: int, j: int) -> float:
    whole = matrix.shape[1] - matrix.shape[1] % EXACT_WIDTH
    sums = simd.doubles(0.0)
    for column in range(0, whole, EXACT_WIDTH):
        sums = sums + simd.load_exact(matrix, i, column) * simd.load_exact(matrix, j, column)
    total = _total(sums)
    for column in range(whole, matrix.shape[1]):
        total += np.float64(matrix[i, column]) * np.float64(matrix[j, column])
    return total


@inlined
def _total(x: Any) -> float:
    total = 0.0
    for index in range(EXACT_WIDTH):
        total += simd.lane(x, index)
    return total

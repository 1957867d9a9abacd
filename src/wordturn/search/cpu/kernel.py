"""The compiled inner loops of the scan.

BLAS gives float32 cosines of every probe with a tile of candidates. From those come bounds on each
query's scores. A candidate whose bounds are clear of the query's target and below its top-k
threshold needs nothing more; the rare rest are scored again in float64. So low precision decides
nothing that is close, and no answer depends on tiles, threads or the BLAS build.
"""

import math

from wordturn.search.cpu import simd
from wordturn.search.cpu.bounds import LINEAR, bounds, screen_any_form, screen_linear, unpack
from wordturn.search.cpu.exact import dot, exact_score
from wordturn.search.cpu.layout import COARSE_UNIT, Job, Tile
from wordturn.search.cpu.simd import WIDTH
from wordturn.search.queries import NO_ROW, Partial
from wordturn.support.arrays import Floats, Ints
from wordturn.support.jit import compiled, inlined


@compiled
def scan_tile(job: Job, tile: Tile, rows: Floats, start: int, found: Partial) -> None:
    """Add `rows`, which begin at row `start`, to `found`, and raise the top-k thresholds."""
    _coarsen(tile)
    last = found.top_scores.shape[1] - 1
    for query in range(len(job.forms)):
        if job.forms[query] == LINEAR:
            ahead, listed = screen_linear(job, query, tile)
        else:
            ahead, listed = screen_any_form(job, query, tile)
        for index in range(listed):
            row = start + tile.unsure[index]
            score = exact_score(job, query, rows, row - start)
            ahead += _beats(score, row, job.target_scores[query], job.target_rows[query])
            threshold = job.thresholds[query]
            if score >= threshold:
                _offer(found, query, score, row)
                job.thresholds[query] = max(threshold, found.top_scores[query, last])
        found.ahead[query] += ahead


@compiled
def seed_thresholds(job: Job, cosines: Floats, k: int) -> None:
    """Raise each threshold to a score that k candidates of this tile surely reach."""
    for query in range(len(job.forms)):
        best, values = simd.singles(-math.inf), unpack(job, query)
        for column in range(0, cosines.shape[1], WIDTH):
            best = simd.larger(best, bounds(values, cosines, column)[0])
        threshold = job.thresholds[query]
        for index in range(WIDTH):
            score = simd.lane(best, index)
            if score > threshold and simd.count_bits(simd.at_least(best, score)) >= k:
                threshold = score
        job.thresholds[query] = threshold


@compiled
def normalise(matrix: Floats, units: Floats) -> None:
    """Fill `units` with the unit rows of the matrix. NaN marks what is no candidate."""
    for offset in range(len(units)):
        row = min(offset, len(matrix) - 1)
        squares = dot(matrix, row, row)
        usable = row == offset and 0 < squares < math.inf
        scale = 1 / math.sqrt(squares) if usable else math.nan
        for column in range(matrix.shape[1]):
            units[offset, column] = matrix[row, column] * scale


@compiled
def merge(into: Partial, other: Partial) -> None:
    for query in range(len(into.ahead)):
        into.ahead[query] += other.ahead[query]
        for place in range(other.top_rows.shape[1]):
            if other.top_rows[query, place] != NO_ROW:
                _offer(into, query, other.top_scores[query, place], other.top_rows[query, place])


@compiled
def score_pairs(job: Job, matrix: Floats, queries: Ints, rows: Ints, scores: Floats) -> None:
    for index in range(len(queries)):
        scores[index] = exact_score(job, queries[index], matrix, rows[index])


@compiled
def dot_pairs(vectors: Floats, left: Ints, right: Ints, dots: Floats) -> None:
    for index in range(len(dots)):
        dots[index] = dot(vectors, left[index], right[index])


@inlined
def _coarsen(tile: Tile) -> None:
    cosines = tile.cosines
    for probe in range(len(cosines)):
        for column in range(0, cosines.shape[1], WIDTH):
            scaled = simd.load(cosines, probe, column) * COARSE_UNIT
            simd.store_coarse(tile.coarse, probe, column, scaled)
    for block in range(len(tile.candidates)):
        tile.candidates[block] = simd.at_least(simd.load(cosines, 0, block * WIDTH), -math.inf)


@inlined
def _beats(score: float, row: int, other_score: float, other_row: int) -> bool:
    return score > other_score or (score == other_score and row < other_row)


@inlined
def _offer(found: Partial, query: int, score: float, row: int) -> None:
    """Insert a candidate into a query's sorted top list, if it belongs there."""
    scores, rows = found.top_scores, found.top_rows
    place = last = scores.shape[1] - 1
    if not _beats(score, row, scores[query, last], rows[query, last]):
        return
    while place > 0 and _beats(score, row, scores[query, place - 1], rows[query, place - 1]):
        scores[query, place], rows[query, place] = scores[query, place - 1], rows[query, place - 1]
        place -= 1
    scores[query, place], rows[query, place] = score, row

"""The compiled inner loops of the scan.

A tile holds approximate cosines of every probe with some candidates. From those come bounds on a
query's scores, first for whole blocks (the screen), and then for each candidate in the blocks that
remain. Only a candidate too near the target to tell, or that may reach the top-k threshold, is
scored in float64. So low precision decides nothing that is close, and no answer depends on tiles,
threads or the BLAS build.

A set of blocks, of candidates in a block, or of queries in a batch is the bits of an integer.
"""

from typing import Any

import numpy as np

from wordturn.search.cpu import exact, screen, simd
from wordturn.search.cpu.exact import form_of
from wordturn.search.cpu.layout import BATCH, BLOCK, BLOCKS, Job, Record, Records, Tile
from wordturn.search.cpu.scores import LINEAR, RATIO
from wordturn.search.queries import Partial
from wordturn.support.arrays import Floats
from wordturn.support.jit import compiled, inlined

_load_block = simd.loader(BLOCK)

# Compiled code cannot be interrupted, so it returns after about this many multiplications.
_WORK_BETWEEN_PAUSES = 2**23


@compiled
def scan_tile(
    job: Job, tile: Tile, rows: Floats, start: int, first: int, found: Partial, cache: Records
) -> tuple[int, int]:
    """Add `rows`, which begin at row `start`, to `found`, for some queries from `first` on.

    The counts in `found` are in the job's order, which spares a cache miss for each.
    Returns the query to go on from, and how many exact scores narrower bounds might have saved.
    """
    work = needless = 0
    for batch in range(first, len(job.queries), BATCH):
        remaining = _screen_batch(job, tile, batch)
        work += BATCH * BLOCKS
        while remaining and work <= _WORK_BETWEEN_PAUSES:
            member = simd.lowest_bit(remaining)
            remaining &= remaining - 1
            query = job.queries[batch + member]
            ahead, blocks = _count_by_form(form_of(query), query, tile, member)
            _prefetch_top_list(query, found, 64 * simd.count_bits(blocks))
            while blocks:
                column = simd.lowest_bit(blocks) * BLOCK
                blocks &= blocks - 1
                low, high = screen.bounds(form_of(query), query, tile, column)
                room = screen.margin(query, tile)
                sure, close = _classify(query, low, high, room)
                contenders = simd.at_least(high, query.threshold - query.base - room)
                ahead += simd.count_bits(sure & ~contenders)
                close |= contenders
                while close:
                    at = column + simd.lowest_bit(close)
                    close &= close - 1
                    row = start + at
                    score = exact.score(query, job.probes, rows, start, row, tile.scales[at], cache)
                    work += rows.shape[1] + 256
                    ahead += _beats(score, row, query.target_score, query.target_row)
                    if score >= query.threshold:
                        _offer(job, query, found, score, row)
                    else:
                        needless += 1
            found.ahead[batch + member] += ahead
        if work > _WORK_BETWEEN_PAUSES:
            return batch + (simd.lowest_bit(remaining) if remaining else BATCH), needless
    return len(job.queries), needless


@compiled
def note_best(queries: Records, tile: Tile, best: Floats, first: int, groups: int) -> None:
    """Raise each query's cells in `best` to the lower bounds of the tile's candidates.

    The blocks are dealt into groups, which take the runs of `BLOCK` cells from run `first` on. No
    two cells share a candidate, so a query's k-th highest cell is a top-k threshold. That holds
    even if another thread's write is lost.
    """
    for index in range(len(queries)):
        query = queries[index]
        room = screen.margin(query, tile)
        for group in range(groups):
            cell = (first + group) * BLOCK % best.shape[1]
            lows = _load_block(best, index, cell)
            for column in range(group * BLOCK, tile.cosines.shape[1], groups * BLOCK):
                low, _ = screen.bounds(form_of(query), query, tile, column)
                lows = np.maximum(lows, low - room)
            simd.store(best, index, cell, lows)


@inlined
def _screen_batch(job: Job, tile: Tile, first: int) -> int:
    """Note in `tile.passed` which blocks may reach each query's threshold, and its target.

    Returns the queries that have any. No branch here depends on a score, so the processor can work
    on several queries at once.
    """
    stop = first + BATCH if first + BATCH < len(job.queries) else len(job.queries)
    needed = job.queries[stop - 1].needs
    screen.find_extremes(tile, job.sources, tile.known[0], needed)
    tile.known[0] = needed
    remaining = 0
    for member in range(stop - first):
        query = job.queries[first + member]
        highs = screen.block_highs(form_of(query), query, tile)
        offset = query.base + screen.margin(query, tile)
        for_threshold = simd.at_least(highs, query.threshold - offset)
        for_target = simd.at_least(highs, query.target_score - offset)
        tile.passed[member, 0] = for_threshold
        tile.passed[member, 1] = for_target
        remaining |= ((for_threshold | for_target) != 0) << member
    return remaining


@inlined
def _count_by_form(form: int | None, query: Record, tile: Tile, member: int) -> tuple[int, int]:
    """`_count`. Given a constant, the compiler makes a loop for that form alone."""
    if form is None or form == LINEAR:
        return _count(None, query, tile, member)
    if form == RATIO:
        return _count(np.int32(RATIO), query, tile, member)
    return _count(form, query, tile, member)


@inlined
def _count(form: Any, query: Record, tile: Tile, member: int) -> tuple[int, int]:
    """Count the candidates ahead of the target, in the blocks where bounds are enough.

    Also returns the other blocks, which need exact scores.
    """
    room = screen.margin(query, tile)
    threshold = query.threshold  # Another thread may raise it meanwhile.
    level = threshold - query.base - room
    ahead = unsure = 0
    blocks = tile.passed[member, 0]
    while blocks:
        block = simd.lowest_bit(blocks)
        blocks &= blocks - 1
        _, high = screen.bounds(form, query, tile, block * BLOCK)
        unsure |= (simd.at_least(high, level) != 0) << block
    if query.target_score >= threshold:
        return ahead, unsure
    blocks = tile.passed[member, 1] & ~unsure
    while blocks:
        block = simd.lowest_bit(blocks)
        blocks &= blocks - 1
        low, high = screen.bounds(form, query, tile, block * BLOCK)
        sure, close = _classify(query, low, high, room)
        ahead += 0 if close else simd.count_bits(sure)
        unsure |= (close != 0) << block
    return ahead, unsure


@inlined
def _classify(query: Record, low: Any, high: Any, room: float) -> tuple[int, int]:
    """The candidates that are surely ahead of the target, and those that are too near it."""
    ahead = simd.above(low, query.target_score - query.base + room)
    return ahead, simd.at_least(high, query.target_score - query.base - room) & ~ahead


@inlined
def _beats(score: float, row: int, other_score: float, other_row: int) -> bool:
    return (score > other_score) | ((score == other_score) & (row < other_row))


@inlined
def _prefetch_top_list(query: Record, found: Partial, entries: int) -> None:
    """Start to fetch so many entries of a top list, from the place where the next one goes in."""
    place = np.int64(query.vacancies)
    stop = query.vacancies + entries
    while place < stop and place < found.top_rows.shape[1]:
        simd.prefetch(found.top_scores, query.place, place)
        simd.prefetch(found.top_rows, query.place, place)
        place += 8


@inlined
def _offer(job: Job, query: Record, found: Partial, score: float, row: int) -> None:
    """Put a candidate in the query's top list if it belongs there, and raise the threshold.

    A top list is a binary heap with its worst entry first, which all threads share. It fills from
    the end, where an entry has only a step or two to sink.
    """
    scores, rows = found.top_scores[query.place], found.top_rows[query.place]
    while simd.exchange(job.locks, query.place, 1):
        pass
    if query.vacancies or _beats(score, row, scores[0], rows[0]):
        if query.vacancies:
            query.vacancies -= 1
        # Unsigned places spare numba's test for a negative index.
        place = query.vacancies
        while 2 * place + 1 < len(rows):
            left = np.uint32(2 * place + 1)
            right = np.uint32(left + (left + 1 < len(rows)))
            child = right if _beats(scores[left], rows[left], scores[right], rows[right]) else left
            if not _beats(score, row, scores[child], rows[child]):
                break
            scores[place] = scores[child]
            rows[place] = rows[child]
            place = child
        scores[place] = score
        rows[place] = row
        if not query.vacancies and scores[0] > query.threshold:
            query.threshold = scores[0]
    simd.exchange(job.locks, query.place, 0)

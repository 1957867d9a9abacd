"""Starting the top-k thresholds high, from lower bounds alone.

From nothing, a top list changes about k·ln(rows / k) times, each at the cost of an exact score.
"""

from collections.abc import Iterable, Sequence
from threading import Event

import numpy as np

from wordturn.search.cpu import kernel, product
from wordturn.search.cpu.layout import BLOCK, BLOCKS, Job
from wordturn.search.machine import Machine, single_threaded_blas
from wordturn.search.queries import Problem
from wordturn.support.arrays import Ints, read_only
from wordturn.support.stacked import Matrix

_LONG_LIST = 200
"""From this k on, a first pass over all the rows costs less than the exact scores that it saves."""
_CELLS_PER_ENTRY = 2
_QUERIES_AT_ONCE = 2**13


def seed(
    problem: Problem,
    job: Job,
    probes: product.Probes,
    matrix: Matrix,
    starts: range,
    machine: Machine,
) -> None:
    k, width, queries = problem.k, starts.step, job.queries
    sources: Sequence[slice | Ints] = [slice(start, start + width) for start in starts]
    if k < _LONG_LIST:
        # One tile is enough: the words of the questions, and then the commonest.
        likely = problem.likely_rows[:width]
        others = np.setdiff1d(np.arange(min(width, len(matrix))), likely)
        sources = [np.concatenate([likely, others])[:width]]
    runs = -(-_CELLS_PER_ENTRY * k // BLOCK)
    groups = min(-(-runs // len(sources)), BLOCKS)
    best = np.full((len(queries), runs * BLOCK), -np.inf, np.float32)
    spans = [slice(at, at + _QUERIES_AT_ONCE) for at in range(0, len(queries), _QUERIES_AT_ONCE)]

    def note(steps: Iterable[int], stop: Event) -> None:
        buffers, held = product.Product(probes, width), None
        with single_threaded_blas():
            for step in steps:
                # Threads share out the tiles or, if there is only one, the queries.
                source, own = (step, spans) if len(sources) > 1 else (0, [spans[step]])
                if source != held:
                    rows = read_only(np.asarray(matrix[sources[source]]))
                    tile, held = buffers.tile(rows, product.PRECISIONS[0]), source
                for span in own:
                    kernel.note_best(queries[span], tile, best[span], source * groups, groups)

    def select(steps: Iterable[int], stop: Event) -> None:
        for span in map(spans.__getitem__, steps):
            best[span].partition(-k)
            queries["threshold"][span] = best[span, -k] + queries["base"][span]

    machine.spread(note, range(len(sources) if len(sources) > 1 else len(spans)))
    machine.spread(select, range(len(spans)))

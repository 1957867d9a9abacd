"""From queries, answers and barred rows to exact ranks and top lists."""

from contextlib import AbstractContextManager

import numpy as np

from wordturn.search.machine import Machine, single_threaded_blas
from wordturn.search.queries import NO_ROW, Found, Problem, Queries, Sets
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints
from wordturn.vectors import Vectors


def rank_answers(
    vectors: Vectors, queries: Queries, answers: Sets, barred: Sets, k: int, machine: Machine
) -> Found:
    """Find each query's k best rows, and the rank of its best answer that is not barred.

    Equal scores go to the lower row. A row that is zero or not finite is no candidate.
    """
    count = len(queries)
    found = Found(
        np.full((count, k), NO_ROW, np.int32),
        np.full((count, k), -np.inf),
        np.full(count, np.inf),
        np.full(count, np.nan),
    )
    order = _cache_friendly_order(queries)
    order = order[queries.defined[order]]
    if not order.size:
        return found
    answers, barred = (answers - barred).take(order), barred.take(order)

    matrix, lowest = vectors.matrix, np.full(len(order), -np.inf)
    problem = Problem(queries.take(order), -lowest, np.full(len(order), NO_ROW), lowest, k)
    with _compiling(), single_threaded_blas():
        from wordturn.search import dask
        from wordturn.search.cpu import tiles

        _aim_at_best(problem, answers, tiles.exact_scores(problem, matrix, answers))
        tiles.seed_thresholds(problem, matrix, np.concatenate([answers.rows, barred.rows]))
        tiles.warm_up(problem, matrix)
    if machine.client is None:
        partial = tiles.scan_here(problem, matrix, machine)
    else:
        partial = dask.scan_there(problem, vectors, machine)

    barred_ahead = _count_ahead(problem, barred, tiles.exact_scores(problem, matrix, barred))
    aimed = problem.target_rows != NO_ROW
    found.top_rows[order], found.top_scores[order] = partial.top_rows, partial.top_scores
    found.rank[order[aimed]] = (partial.ahead - barred_ahead)[aimed] + 1
    found.answer_score[order[aimed]] = problem.target_scores[aimed]
    return found


def nearest_rows(vectors: Vectors, queries: Queries, k: int, machine: Machine) -> Found:
    """Each query's k best rows."""
    nothing = Sets.empty(len(queries))
    return rank_answers(vectors, queries, nothing, nothing, k, machine)


def paired_dots(vectors: Floats, left: Ints, right: Ints) -> Floats:
    """`vectors[left[i]] · vectors[right[i]]` for each i, without gathering the rows."""
    with _compiling():
        from wordturn.search.cpu import kernel

        dots = np.empty(len(left))
        kernel.dot_pairs(vectors, np.array(left, np.int64), np.array(right, np.int64), dots)
        return dots


def _compiling() -> AbstractContextManager[progress.Advance]:
    return progress.task("Preparing the scan (compiled once, then cached)")


def _cache_friendly_order(queries: Queries) -> Ints:
    """Bring together queries with the same probes, and otherwise keep the categories together."""
    # If the key overflows, unrelated queries meet, which is harmless.
    keys = queries.slots.astype(np.int64) @ np.array([2**42, 2**21, 1])
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(first[group], kind="stable")


def _aim_at_best(problem: Problem, answers: Sets, scores: Floats) -> None:
    """Make each query's best answer its target."""
    owners, best = answers.queries, np.full(answers.count, -np.inf)
    np.fmax.at(best, owners, scores)
    winners = np.flatnonzero(scores == best[owners])
    winners = winners[np.diff(owners[winners], prepend=-1) != 0]  # The lowest row of a tie.
    problem.target_scores[owners[winners]] = scores[winners]
    problem.target_rows[owners[winners]] = answers.rows[winners]


def _count_ahead(problem: Problem, sets: Sets, scores: Floats) -> Ints:
    owners = sets.queries
    target, lower = problem.target_scores[owners], sets.rows < problem.target_rows[owners]
    ahead = (scores > target) | ((scores == target) & lower)
    return np.bincount(owners[ahead], minlength=sets.count)

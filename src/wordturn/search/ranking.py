"""From queries, answers and barred rows to exact ranks and top lists."""

from contextlib import AbstractContextManager

import numpy as np

from wordturn.search.job import NO_ROW, Found, Job, Partial, Queries, Sets
from wordturn.search.machine import Machine, single_threaded_blas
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

    with _compiling(), single_threaded_blas():
        from wordturn.search import scan

        matrix = vectors.matrix
        job = _job(queries, order)
        _aim_at_best(job, matrix, answers)
        scan.seed_floors(job, matrix, np.concatenate([answers.rows, barred.rows]), k)
    partial = _scan(vectors, job, k, machine)

    ahead = partial.ahead - _count_ahead(job, matrix, barred)
    aimed = job.target_rows != NO_ROW
    found.top_rows[order], found.top_scores[order] = partial.top_rows, partial.top_scores
    found.rank[order[aimed]] = ahead[aimed] + 1
    found.answer_score[order[aimed]] = job.target_scores[aimed]
    return found


def nearest_rows(vectors: Vectors, queries: Queries, k: int, machine: Machine) -> Found:
    """Each query's k best rows."""
    nothing = Sets.empty(len(queries))
    return rank_answers(vectors, queries, nothing, nothing, k, machine)


def paired_dots(vectors: Floats, left: Ints, right: Ints) -> Floats:
    """`vectors[left[i]] · vectors[right[i]]` for each i, without gathering the rows."""
    with _compiling():
        from wordturn.search import kernel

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


def _job(queries: Queries, order: Ints) -> Job:
    from wordturn.search import brackets

    used, slots = np.unique(queries.slots[order], return_inverse=True)
    weights = np.ascontiguousarray(queries.weights[order], np.float64)
    coarse_weights, coarse_scales = brackets.coarsen_weights(weights)
    return Job(
        probes=np.ascontiguousarray(queries.probes[used], np.float64),
        slots=slots.reshape(-1, 3).astype(np.uint32),
        weights=weights,
        forms=queries.forms[order].astype(np.int8),
        coarse_weights=coarse_weights,
        coarse_scales=coarse_scales,
        target_scores=np.full(len(order), np.inf),
        target_rows=np.full(len(order), NO_ROW, np.int64),
        floors=np.full(len(order), -np.inf),
        error=brackets.cosine_error(queries.probes.shape[1]),
    )


def _scores(job: Job, matrix: Floats, sets: Sets) -> Floats:
    from wordturn.search import kernel

    scores = np.empty(len(sets.keys))
    kernel.score_pairs(job, matrix, sets.queries, sets.rows, scores)
    return scores


def _aim_at_best(job: Job, matrix: Floats, answers: Sets) -> None:
    """Make each query's best answer its target."""
    owners, scores = answers.queries, _scores(job, matrix, answers)
    best = np.full(answers.count, -np.inf)
    np.fmax.at(best, owners, scores)
    winners = np.flatnonzero(scores == best[owners])
    winners = winners[np.diff(owners[winners], prepend=-1) != 0]  # The lowest row of a tie.
    job.target_scores[owners[winners]] = scores[winners]
    job.target_rows[owners[winners]] = answers.rows[winners]


def _count_ahead(job: Job, matrix: Floats, sets: Sets) -> Ints:
    owners, scores = sets.queries, _scores(job, matrix, sets)
    target, lower = job.target_scores[owners], sets.rows < job.target_rows[owners]
    ahead = (scores > target) | ((scores == target) & lower)
    return np.bincount(owners[ahead], minlength=sets.count)


def _scan(vectors: Vectors, job: Job, k: int, machine: Machine) -> Partial:
    from wordturn.search import cluster, scan

    with _compiling():
        scan.warm_up(job, vectors.matrix)
    if machine.client is None:
        return scan.scan_here(job, vectors.matrix, k, machine)
    return cluster.scan_there(job, vectors, k, machine)

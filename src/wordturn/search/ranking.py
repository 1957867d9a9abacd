"""From queries, answers and barred rows to exact ranks and top lists."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Event

import numpy as np

from wordturn.search.cpu import few
from wordturn.search.machine import Machine, no_fork
from wordturn.search.queries import NO_ROW, Found, Partial, Problem, Queries, Sets, sort_lists
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints, read_only
from wordturn.vectors import Vectors, subset

_FEW = 16
_ENTRIES_SORTED_AT_ONCE = 2**16


def rank_answers(
    vectors: Vectors,
    queries: Queries,
    answers: Sets,
    barred: Sets,
    k: int,
    machine: Machine,
    *,
    deep_ranks: bool = True,
) -> Found:
    """Find each query's k best rows, and the rank of its best answer that is not barred.

    Equal scores go to the lower row. A row that is zero or not finite is no candidate.

    Most of a scan's time can go in ranking the answers that lie far down. Without `deep_ranks`, an
    answer that is not among the k best rows gets an infinite rank, and nothing else changes.
    """
    count = len(queries)
    matrix = vectors.matrix
    likely = np.flatnonzero(np.bincount(np.concatenate([answers.rows, barred.rows])))
    problem = Problem(queries, np.full(count, np.inf), np.full(count, NO_ROW), likely, k)
    if not queries.defined.any():
        return _found(problem, Partial.empty(count, k), np.zeros(count))
    with _compiling():
        from wordturn.search import dask
        from wordturn.search.cpu import tiles

        tiles.warm_up(queries, matrix)
    answers -= barred
    _aim_at_best(problem, answers, tiles.exact_scores(queries, matrix, answers, machine))
    barred_scores = tiles.exact_scores(queries, matrix, barred, machine)
    scanned = problem if deep_ranks else replace(problem, target_scores=np.full(count, np.inf))
    starts = tiles.tile_starts(queries, len(matrix), machine.tile)
    if machine.client is None:
        with progress.task("Scanning the vocabulary", len(starts)) as advance:
            partial = tiles.scan(scanned, matrix, starts, machine, advance)
    else:
        partial = dask.scan(scanned, vectors, starts, machine.client)
    _sort_top_lists(partial, machine)
    ahead = partial.ahead if deep_ranks else _places(partial.top_rows, problem.target_rows)
    return _found(problem, partial, ahead - _count_ahead(problem, barred, barred_scores))


def rank_among(
    vectors: Vectors,
    rows: Ints | None,
    queries: Queries,
    answers: Sets,
    barred: Sets,
    k: int,
    machine: Machine,
) -> Found:
    """`rank_answers`, where only these ascending rows are candidates. None stands for all."""
    if rows is None:
        return rank_answers(vectors, queries, answers, barred, k, machine)
    place = np.full(len(vectors), NO_ROW)
    place[rows] = np.arange(len(rows))
    answers = Sets.of(answers.queries, place[answers.rows], answers.count)
    barred = Sets.of(barred.queries, place[barred.rows], barred.count)
    found = rank_answers(subset(vectors, rows), queries, answers, barred, k, machine)
    found.top_rows[:] = np.append(rows, NO_ROW)[found.top_rows]
    return found


def nearest_rows(vectors: Vectors, queries: Queries, k: int, machine: Machine) -> Found:
    """Each query's k best rows. A few queries need no compiled code."""
    count = len(queries)
    if count <= _FEW and queries.defined.any() and machine.client is None:
        _, scores, rows = few.nearest(vectors, queries, k, machine)
        return Found(rows, scores, np.full(count, np.inf), np.full(count, np.nan))
    return rank_answers(vectors, queries, Sets.empty(count), Sets.empty(count), k, machine)


def paired_dots(vectors: Floats, left: Ints, right: Ints) -> Floats:
    """`vectors[left[i]] · vectors[right[i]]` for each i, without gathering the rows."""
    with _compiling():
        from wordturn.search.cpu import exact

        dots = np.empty(len(left))
        exact.dot_pairs(
            read_only(vectors), np.array(left, np.int64), np.array(right, np.int64), dots
        )
        return dots


@contextmanager
def _compiling() -> Iterator[None]:
    with progress.task("Preparing the scan (compiled once, then cached)"), no_fork:
        yield


def _sort_top_lists(partial: Partial, machine: Machine) -> None:
    step = 1 + _ENTRIES_SORTED_AT_ONCE // partial.top_rows.shape[1]

    def sort(firsts: Iterable[int], stop: Event) -> None:
        for first in firsts:
            lists = slice(first, first + step)
            sort_lists(partial.top_scores[lists], partial.top_rows[lists])

    machine.spread(sort, range(0, len(partial.ahead), step))


def _found(problem: Problem, partial: Partial, ahead: Ints | Floats) -> Found:
    aimed = problem.target_rows != NO_ROW
    rank = np.where(aimed, ahead + 1, np.inf)
    answer_score = np.where(aimed, problem.target_scores, np.nan)
    return Found(partial.top_rows, partial.top_scores, rank, answer_score)


def _places(top_rows: Ints, rows: Ints) -> Floats:
    """Each row's place in its top list, from 0. Infinite if it is not there."""
    matches = top_rows == rows[:, None]
    return np.where(matches.any(axis=1), matches.argmax(axis=1), np.inf)


def _aim_at_best(problem: Problem, answers: Sets, scores: Floats) -> None:
    """Make each query's best answer its target."""
    owners = answers.queries
    best = np.full(answers.count, -np.inf)
    np.fmax.at(best, owners, scores)
    winners = np.flatnonzero(scores == best[owners])
    winners = winners[np.diff(owners[winners], prepend=-1) != 0]  # The lowest row of a tie.
    problem.target_scores[owners[winners]] = scores[winners]
    problem.target_rows[owners[winners]] = answers.rows[winners]


def _count_ahead(problem: Problem, sets: Sets, scores: Floats) -> Ints:
    owners = sets.queries
    target = problem.target_scores[owners]
    lower = sets.rows < problem.target_rows[owners]
    ahead = (scores > target) | ((scores == target) & lower)
    return np.bincount(owners[ahead], minlength=sets.count)

"""Putting the shortlists in order, and checking the examples against one another."""

import numpy as np

from wordturn.methods.consensus.learned.judge import fitted_judge
from wordturn.methods.consensus.learned.lessons import study
from wordturn.methods.consensus.learned.shortlists import Questions, Search, first_kept
from wordturn.methods.consensus.surroundings import batches
from wordturn.search import NO_ROW, Found, Machine, Queries, Sets, rank_answers
from wordturn.support import progress
from wordturn.support.arrays import Bools, Floats, Ints, has_direction, lengths
from wordturn.vectors import Vectors

_FOLDS = 50


def answer(
    vectors: Vectors,
    questions: Questions,
    barred: Sets,
    k: int,
    machine: Machine,
    answers: Sets | None = None,
    candidates: Ints | None = None,
) -> Found:
    """Each question's k best rows, without the barred ones or its own word.

    A score is the chance that the row is right, allowing that none may be. Past the shortlist it is
    0, and the order is the scan's. `candidates` are the only rows that may be answers. By default
    they are the rows that were not composed, and the targets of the question's nearest examples.

    An example with a zero or non-finite vector is passed over. A question about such a vector, or
    with no other example, finds nothing.
    """
    count = len(questions.words)
    found = Found(
        np.full((count, k), NO_ROW), np.full((count, k), -np.inf),
        np.full(count, np.inf), np.full(count, np.nan),
    )  # fmt: skip
    examples = [pairs[_usable(vectors, pairs).all(axis=1)] for pairs in questions.examples]
    taught = np.array([len(pairs) > 0 for pairs in examples], bool)
    asked = np.flatnonzero(_usable(vectors, questions.words) & taught[questions.sets])
    if not asked.size or (candidates is not None and not len(candidates)):
        return found
    questions = questions._replace(examples=examples)
    studied = study(vectors, np.concatenate(examples), machine)
    search = Search.of(vectors, studied, questions, barred, machine, candidates)
    answers = (answers or Sets.empty(count)) - search.barred
    with progress.task("Weighing answers", len(asked), shown=count > 1) as advance:
        for chosen in search.chunks(asked):
            queries, rows, chances = search.shortlists(chosen, fitted_judge().chances)
            part = _ranked(search, chosen, queries, rows, np.concatenate(chances), answers, k)
            for name, values in vars(part).items():
                getattr(found, name)[chosen] = values
            advance(len(chosen))
    return found


def cross_check(
    vectors: Vectors,
    examples: Ints,
    barred: Sets,
    machine: Machine,
    candidates: Ints | None = None,
) -> Found:
    """Answer each of two or more examples from the others, with its own target as the answer.

    `barred` has a set for each example. The examples' targets join the candidates.
    """
    folds = np.arange(len(examples)) % _FOLDS
    others = [examples[folds != fold] for fold in np.unique(folds)]
    questions, answers = Questions(examples[:, 0], others, folds), Sets.from_table(examples[:, 1:])
    rows = np.arange(len(vectors)) if candidates is None else np.append(candidates, examples[:, 1])
    return answer(vectors, questions, barred, 1, machine, answers, rows)


def least_fitting(checked: Found) -> int:
    """The place of the example whose target the others rank lowest in a `cross_check`."""
    return int(np.lexsort([checked.answer_score, -checked.rank])[0])


def _usable(vectors: Vectors, rows: Ints) -> Bools:
    usable = np.empty(rows.shape, bool)
    for batch in batches(len(rows), vectors.dimensions):
        usable[batch] = has_direction(lengths(vectors.matrix[rows[batch]]))
    return usable


def _ranked(
    search: Search,
    chosen: Ints,
    queries: Queries,
    rows: Ints,
    chances: Floats,
    answers: Sets,
    k: int,
) -> Found:
    """Put the shortlists in order. A second scan serves those that need more than a shortlist."""
    chances = np.where(rows == NO_ROW, -np.inf, chances)
    order = np.argsort(-chances, axis=1, kind="stable")
    rows, chances = np.take_along_axis(rows, order, 1), np.take_along_axis(chances, order, 1)
    answers, listed = answers.take(chosen), (rows != NO_ROW).sum(axis=1)
    right = answers.holds(np.arange(len(rows))[:, None], rows)
    hit = right.any(axis=1)
    rank = np.where(hit, right.argmax(axis=1) + 1, np.inf)
    score = np.where(hit, chances[np.arange(len(rows)), right.argmax(axis=1)], np.nan)

    missed = ~hit & (np.bincount(answers.queries, minlength=len(rows)) > 0)
    rest = np.full((len(rows), k), NO_ROW)
    if (more := np.flatnonzero(missed | (listed < k))).size:
        passed = (search.barred.take(chosen) | Sets.from_table(rows)).take(more)
        sought, passed = (
            Sets.of(sets.queries, search.places(sets.rows), len(more))
            for sets in (answers.take(more), passed)
        )
        depth = k + np.bincount(passed.queries, minlength=1).max() if (listed < k).any() else 1
        found = rank_answers(
            search.searched, queries.take(more), sought, passed, int(depth), search.machine
        )
        rank[more] = np.minimum(rank[more], listed[more] + found.rank)
        score[~hit & np.isfinite(rank)] = 0
        new = (found.top_rows != NO_ROW) & ~passed.holds(np.c_[: len(more)], found.top_rows)
        rest[more] = first_kept(search.rows[found.top_rows], new, k)
    rows, chances = np.hstack([rows, rest]), np.hstack([chances, np.zeros(rest.shape)])
    kept = rows != NO_ROW
    return Found(first_kept(rows, kept, k), first_kept(chances, kept, k, -np.inf), rank, score)

"""Answering questions in as few scans as memory allows, which is nearly always one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from wordturn.methods.base import MethodRecord
from wordturn.methods.consensus.either import by_consensus
from wordturn.methods.consensus.learned import Questions
from wordturn.methods.consensus.reranking import depth, reranked
from wordturn.scoring.analogy import verdicts
from wordturn.scoring.analogy.candidates import category_rows
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.mistakes import NEIGHBOURS, Errors, classify
from wordturn.scoring.analogy.plan import Plan
from wordturn.scoring.analogy.queries import ask
from wordturn.scoring.analogy.verdicts import Run
from wordturn.search import Found, Machine, Queries, Sets, rank_among, single_threaded_blas
from wordturn.support import progress
from wordturn.support.arrays import Ints
from wordturn.vectors import Vectors

ENTRIES_PER_SCAN = 2**23
"""Places in the top lists of one scan, which then needs a few hundred megabytes."""

Arrays = TypeVar("Arrays", bound=Any)


class _Part(NamedTuple):
    """A span of one dataset's covered questions, for methods that are asked the same ones."""

    lookup: Lookup
    methods: Sequence[MethodRecord]
    span: slice
    among: Ints | None
    """The only rows that may answer, if not all."""


def answer(
    vectors: Vectors, lookups: Sequence[Lookup], plan: Plan, top: int, machine: Machine
) -> list[Run]:
    """A run for each dataset and method, with `top` rows in each top list."""
    room = max(ENTRIES_PER_SCAN // _list_length(lookups, plan, top), 1)
    parts = (part for lookup in lookups for part in _parts(vectors, lookup, plan, room))
    batches = list(_batches(parts, room))
    runs: dict[tuple[str, str], Run] = {}
    with progress.task("Answering in batches", len(batches), shown=len(batches) > 1) as advance:
        for batch in batches:
            for part, run in _scan(vectors, batch, plan, top, machine):
                key = part.lookup.dataset.name, run.method.name
                runs[key] = _gathered(runs.get(key), run, part)
            advance(1)
    return [runs[one.dataset.name, method.name] for one in lookups for method in plan.methods]


def _list_length(lookups: Sequence[Lookup], plan: Plan, top: int) -> int:
    kept = (verdicts.rows_to_keep(lookup, plan.protocol, top) for lookup in lookups)
    return max(*kept, depth(plan.methods), NEIGHBOURS + 1)


def _batches(parts: Iterable[_Part], room: int) -> Iterator[list[_Part]]:
    """Groups of parts that have the same candidates, and at most `room` queries together."""
    batch: list[_Part] = []
    used = 0
    for part in parts:
        queries = (part.span.stop - part.span.start) * len(part.methods)
        if batch and (used + queries > room or part.among is not batch[0].among):
            yield batch
            batch, used = [], 0
        batch.append(part)
        used += queries
    yield batch


def _parts(vectors: Vectors, lookup: Lookup, plan: Plan, room: int) -> Iterator[_Part]:
    among = category_rows(vectors, lookup.dataset, plan)

    def cut(asked: Lookup, methods: Sequence[MethodRecord], step: int) -> Iterator[_Part]:
        categories = asked.covered_categories
        changes = (np.flatnonzero(np.diff(categories)) + 1).tolist() if among else []
        ends = {*range(0, len(categories), step), *changes, len(categories)}
        for start, stop in pairwise(sorted(ends)):
            rows = among[categories[start]] if among else None
            yield _Part(asked, methods, slice(start, stop), rows)

    if plain := [method for method in plan.methods if not method.is_learned]:
        yield from cut(lookup, plain, max(room // len(plain), 1))
    # A learned method needs its whole category at once, and has only a question for each pair.
    if learned := [method for method in plan.methods if method.is_learned]:
        pairs = lookup.one_per_pair()
        yield from cut(pairs, learned, len(pairs.questions))


def _scan(
    vectors: Vectors, batch: Sequence[_Part], plan: Plan, top: int, machine: Machine
) -> Iterator[tuple[_Part, Run]]:
    protocol = plan.protocol
    lookups = [part.lookup.part(part.span) for part in batch]
    asked, searches = [], []
    with single_threaded_blas():
        for part, lookup in zip(batch, lookups, strict=True):
            own = ask(vectors, lookup, part.methods, plan.baseline, plan.raw)
            answers = verdicts.answer_rows(lookup)
            barred = Sets.from_table(lookup.barred(protocol.bar))
            asked.append((own, answers, barred))
            nothing = Sets.empty(len(own.around_c))
            searches.append((own.around_c, nothing, nothing))
            searches += [(queries, answers, barred) for queries, _ in own.by_method]
    length = _list_length(lookups, plan, top)
    found = _search_together(vectors, batch[0].among, searches, length, machine)
    for part, lookup, (own, answers, barred) in zip(batch, lookups, asked, strict=True):
        # The nearest word to c is c itself.
        neighbours = next(found).top_rows[own.c_of, : NEIGHBOURS + 1]
        inputs, others = lookup.rows[:, :3], part.lookup.category_answers
        for method, (_, closeness) in zip(part.methods, own.by_method, strict=True):
            best = next(found)
            if method.reorders and method.examples:
                examples = list(map(lookup.rows_of, lookup.examples(method.examples)))
                taught = Questions(inputs[:, 2], examples, np.arange(len(examples)))
                best = by_consensus(vectors, taught, barred, length, machine, answers, part.among)
            else:
                best = reranked(vectors, method, inputs, best, barred, machine, answers)
            scores = verdicts.score(lookup, protocol, best, top)
            outcome = scores.prediction, scores.right
            errors = Errors.unexplained(scores.right)
            if plan.explains:
                errors = classify(vectors, lookup, protocol, *outcome, neighbours, others)
            yield part, Run(replace(method, custom=None), part.lookup, closeness, scores, errors)


def _search_together(
    vectors: Vectors,
    among: Ints | None,
    searches: Sequence[tuple[Queries, Sets, Sets]],
    length: int,
    machine: Machine,
) -> Iterator[Found]:
    """What each search finds, from one pass. A search is queries, answers and barred rows."""
    queries, answers, barred = zip(*searches, strict=True)
    joined = Queries.join(queries), Sets.join(answers), Sets.join(barred)
    found = rank_among(vectors, among, *joined, length, machine)
    return (found[a:b] for a, b in pairwise(accumulate(map(len, queries), initial=0)))


def _gathered(whole: Run | None, run: Run, part: _Part) -> Run:
    """Copy one part's results into the arrays for all the questions, which the first part makes."""
    size = len(part.lookup.covered_questions)
    if part.span == slice(0, size):
        return run
    whole = whole or replace(
        run,
        closeness=_room_for(run.closeness, size),
        scores=_room_for(run.scores, size),
        errors=_room_for(run.errors, size),
    )
    for group in ("closeness", "scores", "errors"):
        for name, values in _arrays(getattr(run, group)).items():
            getattr(getattr(whole, group), name)[part.span] = values
    return whole


def _room_for(arrays: Arrays, size: int) -> Arrays:
    empty = {name: np.empty((size, *x.shape[1:]), x.dtype) for name, x in _arrays(arrays).items()}
    return replace(arrays, **empty)


def _arrays(group: object) -> dict[str, Any]:
    return {name: values for name, values in vars(group).items() if values is not None}

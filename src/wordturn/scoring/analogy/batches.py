"""Answering questions in as few scans as memory allows, which is nearly always one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from wordturn.methods.base import MethodRecord
from wordturn.scoring.analogy import verdicts
from wordturn.scoring.analogy.candidates import category_rows
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.mistakes import NEIGHBOURS, Errors, classify
from wordturn.scoring.analogy.plan import Plan
from wordturn.scoring.analogy.queries import Closeness, QueryMaker
from wordturn.scoring.analogy.verdicts import Run
from wordturn.scoring.fitting import Fitter
from wordturn.search import NO_ROW, Found, Machine, Queries, Sets, rank_among, single_threaded_blas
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
    candidates: Ints | None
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
            for part, run in _answer_batch(vectors, batch, plan, top, machine):
                key = part.lookup.dataset.name, run.method.name
                runs[key] = _gathered(runs.get(key), run, part)
            advance(1)
    return [runs[one.dataset.name, method.name] for one in lookups for method in plan.methods]


def _list_length(lookups: Sequence[Lookup], plan: Plan, top: int) -> int:
    kept = (verdicts.rows_to_keep(lookup, plan.protocol, top) for lookup in lookups)
    return max(*kept, NEIGHBOURS + 1)


def _batches(parts: Iterable[_Part], room: int) -> Iterator[list[_Part]]:
    """Groups of parts that have the same candidates, and at most `room` queries together."""
    batch: list[_Part] = []
    used = 0
    for part in parts:
        queries = (part.span.stop - part.span.start) * len(part.methods)
        if batch and (used + queries > room or part.candidates is not batch[0].candidates):
            yield batch
            batch = []
            used = 0
        batch.append(part)
        used += queries
    yield batch


def _parts(vectors: Vectors, lookup: Lookup, plan: Plan, room: int) -> Iterator[_Part]:
    candidates = category_rows(vectors, lookup.dataset, plan)
    for methods in plan.families:
        asked = lookup.as_asked_of(methods[0])
        categories = asked.covered_categories
        ends = {0, len(categories)}
        # A learned method needs its whole category at once, and has only a question for each pair.
        if not asked.per_pair:
            ends.update(range(0, len(categories), max(room // len(methods), 1)))
        if candidates:
            ends.update((np.flatnonzero(np.diff(categories)) + 1).tolist())
        for start, stop in pairwise(sorted(ends)):
            rows = candidates[categories[start]] if candidates else None
            yield _Part(asked, methods, slice(start, stop), rows)


class _SharedScan:
    """Gathers searches, so that one pass over the vocabulary serves them all."""

    def __init__(self, vectors: Vectors, candidates: Ints | None, k: int, machine: Machine) -> None:
        self.vectors = vectors
        self.candidates = candidates
        self.k = k
        self.machine = machine
        self._queries: list[Queries] = []
        self._answers: list[Sets] = []
        self._barred: list[Sets] = []

    def add(self, queries: Queries, answers: Sets, barred: Sets) -> slice:
        """Returns where the search's results will lie in `found`."""
        start = sum(map(len, self._queries))
        self._queries.append(queries)
        self._answers.append(answers)
        self._barred.append(barred)
        return slice(start, start + len(queries))

    @cached_property
    def found(self) -> Found:
        return rank_among(
            self.vectors,
            self.candidates,
            Queries.join(self._queries),
            Sets.join(self._answers),
            Sets.join(self._barred),
            self.k,
            self.machine,
        )


class _AskedPart:
    """A part whose searches have joined a scan, and which makes its runs from what that finds."""

    def __init__(self, part: _Part, plan: Plan, scan: _SharedScan, fitter: Fitter) -> None:
        self._part = part
        self._plan = plan
        self._scan = scan
        self._lookup = lookup = part.lookup.part(part.span)
        self._answers = verdicts.answer_rows(lookup)
        self._barred = Sets.from_table(lookup.barred(plan.protocol.bar))
        maker = QueryMaker(scan.vectors, lookup, plan, fitter)
        self._searches: dict[str, tuple[slice, Closeness]] = {}
        for method in part.methods:
            if method.reranker is None:
                queries, closeness = maker.for_method(method)
                span = scan.add(queries, self._answers, self._barred)
                self._searches[method.name] = span, closeness
        if plan.explains:
            queries, self._place_of_c = maker.around_c()
            self._around_c = scan.add(queries, Sets.empty(len(queries)), Sets.empty(len(queries)))

    def run(self, method: MethodRecord, top: int) -> Run:
        found, closeness = self._found_by(method)
        scores = verdicts.score(self._lookup, self._plan.protocol, found, top)
        errors = Errors.unexplained(scores.right)
        if self._plan.explains:
            # The nearest word to c is c itself.
            nearest = self._scan.found[self._around_c].top_rows[:, : NEIGHBOURS + 1]
            errors = classify(
                self._scan.vectors,
                self._lookup,
                self._plan.protocol,
                prediction=scores.prediction,
                right=scores.right,
                neighbours=nearest[self._place_of_c],
                category_answers=self._part.lookup.category_answers,
            )
        return Run(replace(method, custom=None), self._part.lookup, closeness, scores, errors)

    def _found_by(self, method: MethodRecord) -> tuple[Found, Closeness]:
        if method.reranker is None:
            span, closeness = self._searches[method.name]
            return self._scan.found[span], closeness
        found = method.reranker(
            self._scan.vectors,
            self._lookup.analogies(method.examples),
            barred=self._barred,
            k=self._scan.k,
            machine=self._scan.machine,
            answers=self._answers,
            candidates=self._scan.candidates,
        )
        return found, Closeness.without_prediction(found.top_rows[:, 0] != NO_ROW, self._plan.raw)


def _answer_batch(
    vectors: Vectors, batch: Sequence[_Part], plan: Plan, top: int, machine: Machine
) -> Iterator[tuple[_Part, Run]]:
    candidates = batch[0].candidates
    k = _list_length([part.lookup for part in batch], plan, top)
    scan = _SharedScan(vectors, candidates, k, machine)
    fitter = Fitter(vectors, plan.protocol, machine, candidates)
    with single_threaded_blas():
        asked = [_AskedPart(part, plan, scan, fitter) for part in batch]
    for part, searches in zip(batch, asked, strict=True):
        for method in part.methods:
            yield part, searches.run(method, top)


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

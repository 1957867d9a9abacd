"""`compare`: several sets of vectors on the questions and candidates that they share."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from wordturn.casing import KEYS, Case
from wordturn.datasets import DatasetLike
from wordturn.errors import ArgumentError, CoverageError
from wordturn.formats import VectorsLike, as_vectors
from wordturn.methods.names import MethodLike, MethodsLike
from wordturn.protocol import Protocol
from wordturn.report.table import Layout
from wordturn.search import Machine, single_threaded_blas
from wordturn.statistics import Estimate
from wordturn.support.wording import distinct_names
from wordturn.tasks.analogy import summary
from wordturn.tasks.analogy.evaluation import Evaluation, look_up_all, run
from wordturn.tasks.analogy.lookup import Lookup, look_up
from wordturn.tasks.analogy.plan import make_plan
from wordturn.tasks.analogy.results import Results
from wordturn.tasks.analogy.summary import ScoreRow
from wordturn.tasks.compare import tables
from wordturn.vectors import Vectors, origin_of, subset, trusted


def compare(
    vectors: Iterable[VectorsLike] | Mapping[str, VectorsLike],
    datasets: DatasetLike | Iterable[DatasetLike] = "google",
    methods: MethodsLike = "offset",
    *,
    protocol: str | Protocol = "standard",
    baseline: MethodLike = "offset",
    limit: int | None = None,
    k: int = 10,
    common_candidates: bool = True,
    threads: int | None = None,
) -> Results:
    """Score several sets of vectors on the questions that all of them cover.

    Parameters
    ----------
    vectors : list or mapping
        Two or more of anything that `load` takes. A mapping's keys name them.
    datasets, methods, protocol, baseline, limit, k, threads
        As for `evaluate`.
    common_candidates : bool
        Whether only words that all of them have can be answers.

    Returns
    -------
    Results
        `evaluate`'s rows for each set of vectors, with paired differences from the first.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> questions = {"family": [("man", "woman", "king", "queen")]}
    >>> compare({"old": toy, "new": toy}, questions).accuracy(vectors="new")
    1.0
    """
    plan, machine = make_plan(datasets, methods, protocol, baseline, limit, k), Machine(threads)
    systems = _named_systems(vectors, plan.protocol.limit)
    sizes = [len(system) for system in systems]
    found = own = [look_up_all(system, plan) for system in systems]
    if common_candidates:
        systems = _common_words(systems, plan.protocol.case)
        found = [[look_up(one, data, plan.protocol) for data in plan.datasets] for one in systems]
    shared = zip(*(_common_pairs(lookups) for lookups in zip(*found, strict=True)), strict=True)
    evaluations = [run(*each, plan, machine) for each in zip(systems, shared, strict=True)]
    return Comparison(evaluations, own, sizes, common_candidates)


class Comparison(Results):
    """Each set of vectors' rows, with its own coverage and paired differences from the first."""

    def __init__(
        self,
        evaluations: Sequence[Evaluation],
        own: Sequence[Sequence[Lookup]],
        sizes: Sequence[int],
        common_candidates: bool,
    ) -> None:
        super().__init__(evaluations, own, candidates="common" if common_candidates else "own")
        self._facts = [
            ("Vectors", f"{one.name}, {size:,} words × {one.dimensions}{shared}")
            for one, size in zip(evaluations, sizes, strict=True)
            for shared in [f", {len(one.words):,} in common" if common_candidates else ""]
        ]

    @cached_property
    def _summary(self) -> list[ScoreRow]:
        rows = []
        first = self._evaluations[0]
        rivals = {(one.lookup.dataset.name, one.method.name): one for one in first.runs}
        with single_threaded_blas():
            for evaluation, own in zip(self._evaluations, self._own_lookups, strict=True):
                known = {lookup.dataset.name: lookup.known for lookup in own}
                for scope, one, selection in summary.selections(evaluation):
                    alone = replace(one.lookup, known=known[scope.dataset.name]).covered
                    count = int((alone & np.isin(one.lookup.category_of, scope.members)).sum())
                    row: ScoreRow = {"vectors": evaluation.name, "own_covered": count}
                    row |= summary.summary_row(evaluation, scope, one, selection)
                    theirs = summary.credits(rivals[scope.dataset.name, one.method.name])
                    for name, credit in summary.credits(one).items():
                        lead = Estimate()
                        if evaluation.name != first.name:
                            lead = selection.accuracy(credit - theirs[name])
                        row |= summary.with_interval(f"{name}_difference", lead, 1)
                    rows.append(row)
        return rows

    def _layout(self) -> Layout:
        return tables.comparison_layout(self._facts, self._evaluations[0], self._summary)


def _named_systems(
    vectors: Iterable[VectorsLike] | Mapping[str, VectorsLike], limit: int | None
) -> list[Vectors]:
    given = [vectors] if isinstance(vectors, str | os.PathLike | Vectors) else vectors
    sources = list(given.values() if isinstance(given, Mapping) else given)
    if len(sources) < 2:
        raise ArgumentError(f"A comparison needs two sets of vectors or more; got {len(sources)}.")
    systems = [as_vectors(source, limit) for source in sources]
    names = list(map(str, given)) if isinstance(given, Mapping) else _names(systems)
    return [
        trusted(system.words, system.matrix, name, origin_of(system))
        for system, name in zip(systems, distinct_names(names), strict=True)
    ]


def _names(systems: list[Vectors]) -> list[str]:
    """A file's or model's own name; where two are alike, with the folder or owner before it."""
    short = [system.name.rpartition("/")[2] for system in systems]
    full = [
        f"{files[0].parent.name}/{system.name}"
        if files and files[0].name == system.name
        else system.name
        for system in systems
        for files in [origin_of(system).files]
    ]
    return [
        name if short.count(name) == full.count(long) else long
        for name, long in zip(short, full, strict=True)
    ]


def _common_words(systems: Sequence[Vectors], case: Case) -> list[Vectors]:
    keys = [list(map(KEYS[case], vectors.words)) for vectors in systems]
    common = set(keys[0]).intersection(*keys[1:])
    return [
        subset(vectors, np.flatnonzero([key in common for key in own]))
        for vectors, own in zip(systems, keys, strict=True)
    ]


def _common_pairs(lookups: Sequence[Lookup]) -> list[Lookup]:
    known = np.all([lookup.known for lookup in lookups], axis=0)
    shared = [replace(lookup, known=known) for lookup in lookups]
    if not shared[0].covered.any():
        raise CoverageError(
            f"No question of {lookups[0].dataset.name} is covered by all of the vectors, so they "
            "cannot be compared on it. Evaluate each alone, or choose another dataset."
        )
    return shared

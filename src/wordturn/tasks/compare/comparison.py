"""`compare`: scoring several sets of vectors on the questions and candidates that they share."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wordturn.datasets import DatasetLike, Ratings, is_ratings, load_datasets
from wordturn.errors import ArgumentError, CoverageError, warn
from wordturn.formats import VectorsLike
from wordturn.methods.names import MethodLike, MethodsLike
from wordturn.protocol import Protocol
from wordturn.questions import Dataset
from wordturn.scoring.analogy.evaluation import look_up_all, run, vocabulary_for
from wordturn.scoring.analogy.lookup import Lookup, look_up
from wordturn.scoring.analogy.plan import make_plan
from wordturn.scoring.similarity.cosines import measure
from wordturn.scoring.systems import common_words, load_systems
from wordturn.scoring.vocabulary import CandidatesLike
from wordturn.search import Machine
from wordturn.support.arrays import Bools
from wordturn.support.wording import counted, distinct_names
from wordturn.tasks.compare.result import Comparison
from wordturn.tasks.similarity import load_sets

DatasetsLike = DatasetLike | Ratings | Iterable[DatasetLike | Ratings]


def compare(
    vectors: Iterable[VectorsLike] | Mapping[str, VectorsLike],
    datasets: DatasetsLike = "google",
    methods: MethodsLike = "offset",
    *,
    protocol: str | Protocol = "standard",
    baseline: MethodLike = "offset",
    limit: int | None = None,
    k: int = 10,
    common_candidates: bool = True,
    compose: bool = False,
    candidates: CandidatesLike = None,
    sample: int | None = None,
    skip_bad_lines: bool = False,
    threads: int | None = None,
    client: Any = None,
    **rules: Any,
) -> Comparison:
    """Score several sets of vectors on the questions and rated pairs that all of them cover.

    Parameters
    ----------
    vectors : list or mapping
        Two or more of anything that `load` takes. A mapping's keys name them.
    datasets : str, path, Dataset or mapping, or a list of them
        Sets of analogies, as for `evaluate`, and similarity sets, as for `similarity`.
    common_candidates : bool
        Whether only words that all of them have can be answers.
    methods, protocol, baseline, limit, k, compose, candidates, sample, skip_bad_lines
        As for `evaluate`.
    threads, client, **rules
        As for `evaluate`.

    Returns
    -------
    Comparison
        Rows for each set of vectors, with paired differences from the first. Its `summary` is the
        table for a paper, and its `pairwise` holds the tests between every two.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> questions = {"family": [("man", "woman", "king", "queen")]}
    >>> compare({"old": toy, "new": toy}, questions).accuracy(vectors="new")
    1.0
    """
    machine = Machine(threads, client)
    analogies, sets = load_both_kinds(datasets, sample, skip_bad_lines)
    # A plan must be made with some questions, even if none will be asked.
    plan = make_plan(
        analogies or "google", methods, protocol, baseline, limit, k,
        compose=compose, candidates=candidates, **rules,
    )  # fmt: skip
    plan = replace(plan, datasets=analogies)
    if not analogies and (sample or candidates):
        raise ArgumentError("A sample and candidates are for analogies, and none were given.")
    systems = load_systems(vectors, plan.protocol.limit, skip_bad_lines, mapped=client is not None)
    if len(systems) < 2:
        raise ArgumentError(f"A comparison needs two sets of vectors or more; got {len(systems)}.")
    sizes = [len(system) for system in systems]

    measured = [measure(system, sets, plan.protocol, compose) for system in systems if sets]
    cosines = list(zip(*measured, strict=True))
    for rivals in cosines:
        _check_shared(rivals[0].data.name, "pair", [one.covered for one in rivals])

    systems = [vocabulary_for(system, plan) for system in systems]
    found = own = [look_up_all(system, plan) for system in systems]
    for lookups in zip(*own, strict=True):
        _check_shared(lookups[0].dataset.name, "question", [one.covered for one in lookups])
    common = added = None
    if common_candidates and analogies:
        # A word that one had to compose is common only for the sake of its dataset.
        added = frozenset().union(*(system.origin.composed for system in systems))
        systems, common = common_words(systems, plan.protocol.case)
        found = [[look_up(one, data, plan.protocol) for data in analogies] for one in systems]
    evaluations = [
        run(system, lookups, plan, machine, added)
        for system, lookups in zip(systems, _on_shared_questions(found), strict=True)
    ]
    return Comparison(evaluations, own, cosines, sizes, common)


def load_both_kinds(
    given: DatasetsLike, sample: int | None, skip_bad_lines: bool
) -> tuple[list[Dataset], list[Ratings]]:
    """The sets of analogies and the similarity sets, under names that all differ."""
    one = isinstance(given, str | os.PathLike | Dataset | Mapping | Ratings)
    listed: list[Any] = [given] if one else list(given)  # type: ignore[arg-type]
    rated = [source for source in listed if _is_rated(source)]
    others = [source for source in listed if not any(source is own for own in rated)]
    sets = load_sets(rated, skip_bad_lines)
    if sets and not others:
        return [], sets
    analogies = load_datasets(others, sample=sample, skip_bad_lines=skip_bad_lines)
    names = distinct_names([*(data.name for data in analogies), *(data.name for data in sets)])
    renamed = zip(sets, names[len(analogies) :], strict=True)
    return analogies, [replace(data, name=name) for data, name in renamed]


def _is_rated(source: object) -> bool:
    """A list can only be one of rated pairs, since questions come in a mapping."""
    return isinstance(source, list) or is_ratings(source)


def _check_shared(name: str, noun: str, covered: Sequence[Bools]) -> None:
    shared, total = int(np.all(covered, axis=0).sum()), len(covered[0])
    if not shared:
        raise CoverageError(_nothing_shared(name, noun))
    # Vectors that cover under half by themselves have had their own warning.
    if 2 * shared < total <= 2 * min(map(np.count_nonzero, covered)):
        warn(
            f"Only {shared:,} of the {counted(total, noun)} in {name} are covered by all of the "
            "vectors, so the comparison says little about the whole set."
        )


def _nothing_shared(name: str, noun: str) -> str:
    return (
        f"No {noun} of {name} is covered by all of the vectors, so they cannot be compared on it. "
        "Score each alone, compose missing words with --compose, or choose another dataset."
    )


def _on_shared_questions(found: Sequence[Sequence[Lookup]]) -> list[list[Lookup]]:
    """Each set of vectors' lookups, with only the pairs known that all of them know."""
    known = [np.all([one.known for one in lookups], axis=0) for lookups in zip(*found, strict=True)]
    shared = [
        [replace(one, known=pairs) for one, pairs in zip(lookups, known, strict=True)]
        for lookups in found
    ]
    for lookup in shared[0]:
        # Two vocabularies can know a pair by different ones of its answers, and share neither.
        if not lookup.covered.any():
            raise CoverageError(_nothing_shared(lookup.dataset.name, "question"))
    return shared

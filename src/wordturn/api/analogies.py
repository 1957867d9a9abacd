"""Evaluating and comparing vectors on analogy datasets."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from wordturn.datasets import DatasetLike, load_datasets
from wordturn.errors import ArgumentError
from wordturn.evaluation import analogies, comparison
from wordturn.formats import VectorsLike, as_vectors
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods import PAPER, MethodLike, get_method, get_methods
from wordturn.protocol import Protocol
from wordturn.report.results import Results
from wordturn.search import Machine
from wordturn.support.wording import distinct_names
from wordturn.vectors import Vectors, origin_of, trusted


def evaluate(
    vectors: VectorsLike,
    datasets: DatasetLike | Iterable[DatasetLike] = "google",
    methods: MethodLike | Iterable[MethodLike] = PAPER,
    *,
    protocol: str | Protocol = "standard",
    baseline: MethodLike = "offset",
    limit: int | None = None,
    k: int = 10,
    raw: bool = False,
    threads: int | None = None,
    client: Any = None,
) -> Results:
    """Score analogy methods on datasets, exactly, in one pass over the vocabulary.

    `limit` makes the first rows the whole vocabulary. `k` is how many best words to keep for each
    question. `raw` adds predictions of the unnormalised vector. `client` is a Dask client.

    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> questions = {"family": [("man", "woman", "king", "queen")]}
    >>> evaluate(toy, questions, ["offset", "rotation"]).accuracy(method="rotation")
    1.0
    """
    plan = _plan(datasets, methods, protocol, baseline, limit, k, Machine(threads, client))
    return Results(
        analogies.evaluate(as_vectors(vectors, plan.protocol.limit), replace(plan, raw=raw))
    )


def compare(
    vectors: Iterable[VectorsLike] | Mapping[str, VectorsLike],
    datasets: DatasetLike | Iterable[DatasetLike] = "google",
    methods: MethodLike | Iterable[MethodLike] = "offset",
    *,
    protocol: str | Protocol = "standard",
    baseline: MethodLike = "offset",
    limit: int | None = None,
    k: int = 10,
    common_candidates: bool = True,
    threads: int | None = None,
) -> Results:
    """Score several sets of vectors on the questions that all of them cover.

    Give a list, or a mapping from names. Differences are paired, and from the first. Unless
    `common_candidates` is false, only words that all of them have can be answers.
    """
    plan = _plan(datasets, methods, protocol, baseline, limit, k, Machine(threads))
    given = [vectors] if isinstance(vectors, str | os.PathLike | Vectors) else vectors
    sources = list(given.values() if isinstance(given, Mapping) else given)
    if len(sources) < 2:
        raise ArgumentError(f"A comparison needs two sets of vectors or more; got {len(sources)}.")
    systems = [as_vectors(source, plan.protocol.limit) for source in sources]
    names = list(map(str, given)) if isinstance(given, Mapping) else _names(systems)
    named = [
        trusted(system.words, system.matrix, name, origin_of(system))
        for system, name in zip(systems, distinct_names(names), strict=True)
    ]
    return Results(comparison.compare(named, plan, common_candidates))


def _plan(
    datasets: DatasetLike | Iterable[DatasetLike],
    methods: MethodLike | Iterable[MethodLike],
    protocol: str | Protocol,
    baseline: MethodLike,
    limit: int | None,
    k: int,
    machine: Machine,
) -> analogies.Plan:
    check_count("k", k, MAX_TOP)
    rules = protocol if isinstance(protocol, Protocol) else Protocol.named(protocol)
    if limit is not None:
        rules = replace(rules, limit=limit)
    chosen = get_methods(methods)
    against = next((method for method in chosen if method.name == baseline), None) or get_method(
        baseline
    )
    return analogies.Plan(load_datasets(datasets), chosen, against, rules, k, machine=machine)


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

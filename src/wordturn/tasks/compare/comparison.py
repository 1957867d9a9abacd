"""`compare`: scoring several sets of vectors on the questions and candidates that they share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from wordturn.dialect import option
from wordturn.errors import ArgumentError, CoverageError, warn
from wordturn.formats import VectorsLike
from wordturn.methods.names import MethodsLike
from wordturn.scoring.analogy.evaluation import look_up_all, run, vocabulary_for
from wordturn.scoring.analogy.lookup import Lookup, look_up
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import AnalogyOptions
from wordturn.scoring.settings import resolve_options
from wordturn.scoring.suite import USUAL, AnyDatasets, kind_of, read_suite
from wordturn.scoring.systems import common_words, load_systems
from wordturn.support.arrays import Bools
from wordturn.support.wording import counted
from wordturn.tasks.compare.result import Comparison
from wordturn.tasks.compare.rows import by_dataset


@explicit
def compare(
    vectors: Iterable[VectorsLike] | Mapping[str, VectorsLike],
    datasets: AnyDatasets = "google",
    methods: MethodsLike = USUAL,
    *,
    common_candidates: bool = True,
    **rules: Unpack[AnalogyOptions],
) -> Comparison:
    """Score several sets of vectors on the questions and rated pairs that all of them cover.

    Parameters
    ----------
    vectors : list or mapping
        Two or more of anything that `load` takes. A mapping's keys name them.
    datasets : str, path, Dataset or mapping, or a list of them
        Analogies, as for `evaluate`; multiple choice, as for `choose`; and similarity sets.
    methods : str or Method, or a list of them
        As for `evaluate`. Unless methods are named, multiple choice is answered by `direction`.
    common_candidates : bool
        Whether only words that all of them have can be answers.

    Returns
    -------
    Comparison
        Rows for each set of vectors, with paired differences from the first. Its `summary` is the
        table for a paper, and its `pairwise` holds the tests between every two. `changes` lists
        the questions that later vectors broke and fixed, and `regressions` where they are worse.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> questions = {"family": [("man", "woman", "king", "queen")]}
    >>> compare({"old": toy, "new": toy}, questions).accuracy(vectors="new")
    1.0
    """
    settings = resolve_options(rules)
    suite = read_suite(datasets, methods, settings)
    plan, analogies = suite.plan, suite.plan.datasets
    systems = load_systems(vectors, settings.loading)
    if len(systems) < 2:
        raise ArgumentError(f"A comparison needs two sets of vectors or more; got {len(systems)}.")
    suite.check_candidates(systems)
    sizes = [len(system) for system in systems]

    measured = list(zip(*map(suite.measure, systems), strict=True))
    for rivals in by_dataset(measured):
        _check_shared(rivals[0].data.name, kind_of(rivals[0]).noun, [x.covered for x in rivals])

    systems = [vocabulary_for(system, plan) if analogies else system for system in systems]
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
        run(system, lookups, plan, settings.machine, added)
        for system, lookups in zip(systems, _on_shared_questions(found), strict=True)
    ]
    return Comparison(evaluations, own, measured, sizes, common)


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
        f"Score each alone, compose missing words with {option('compose')}, "
        "or choose another dataset."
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

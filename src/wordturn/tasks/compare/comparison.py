"""`compare`: putting several sets of vectors on the same questions, and scoring them there.

There are two ways to do that. To judge unlike models, each is cut down to the words that all
have. To judge a change, each keeps its own vocabulary, and a word that it lost is a wrong answer.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np

from wordturn.dialect import option
from wordturn.errors import ArgumentError, CoverageError, muted, warn
from wordturn.formats import VectorsLike
from wordturn.methods.names import MethodsLike
from wordturn.report.analogy.pictures import sample_pairs
from wordturn.scoring.analogy.lookup import look_up
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import AnalogyOptions
from wordturn.scoring.settings import resolve_options
from wordturn.scoring.suite import AnyDatasets, Prepared, Suite, by_dataset, prepare, read_suite
from wordturn.scoring.systems import common_words, load_systems
from wordturn.signature import describe_vectors
from wordturn.support.arrays import Bools
from wordturn.support.wording import counted
from wordturn.tasks.compare.lineup import Lineup, Rival
from wordturn.tasks.compare.result import Comparison
from wordturn.vectors import Vectors, refuse_bare_model


@explicit
def compare(
    vectors: Iterable[VectorsLike] | Mapping[str, VectorsLike],
    datasets: AnyDatasets = "google",
    methods: MethodsLike | None = None,
    *,
    common_candidates: bool = True,
    gate: bool = False,
    **options: Unpack[AnalogyOptions],
) -> Comparison:
    """Score several sets of vectors on the questions and rated pairs that all of them cover.

    With `unknown_wrong`, each is scored on every question from its own vocabulary, and gets the
    score that `evaluate` gives it.

    Parameters
    ----------
    vectors : list or mapping
        Two or more of anything that `load` takes. A mapping's keys name them.
    datasets : str, path, Dataset or mapping, or a list of them
        Analogies, as for `evaluate`; multiple choice, as for `choose`; and similarity sets.
    methods : str or Method, or a list of them
        As for `evaluate`. By default `offset` answers analogies, and `direction` multiple choice.
    common_candidates : bool
        Whether only words that all of them have can be answers.
    gate : bool
        Show the scores that `regressions` goes by. Each set answers from its own vocabulary, on
        the questions that the first covers, and a question with a word that it lacks is wrong.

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
    settings = resolve_options(options)
    suite = read_suite(datasets, methods, settings)
    systems = load_systems(vectors, settings.loading)
    if len(systems) < 2:
        raise ArgumentError(f"A comparison needs two sets of vectors or more; got {len(systems)}.")
    for system in systems:
        refuse_bare_model(system, gate=gate)
    suite.check_candidates(systems)
    own = [prepare(system, suite) for system in systems]
    sizes = [len(system) for system in systems]
    refusal = _why_no_gate(systems)
    if gate or settings.protocol.unknown_wrong:
        return Comparison(_each_alone(own, sizes, suite), refusal)
    lineup = _on_shared_words(own, sizes, suite, common_candidates)
    if _have_same_words(own):
        return Comparison(lineup, refusal)
    # A gate needs a second search, which waits until `regressions` or `changes` is asked for.
    identities = [describe_vectors(one.vectors) for one in own]
    return Comparison(lineup, refusal, partial(_each_alone_later, own, sizes, suite, identities))


def _why_no_gate(systems: Sequence[Vectors]) -> ArgumentError | None:
    try:
        for system in systems:
            refuse_bare_model(system, gate=True)
    except ArgumentError as refusal:
        return refusal.with_traceback(None)
    return None


def _have_same_words(own: Sequence[Prepared]) -> bool:
    first, *others = ((one.vectors.words, one.vectors.origin.aliases) for one in own)
    return all(other == first for other in others)


def _each_alone(own: Sequence[Prepared], sizes: Sequence[int], suite: Suite) -> Lineup:
    rivals = [
        Rival(one.search(suite), size, one.lookups, one.measured)
        for one, size in zip(own, sizes, strict=True)
    ]
    samples = [sample_pairs(one.vectors, one.lookups) for one in own]
    return Lineup(rivals, suite.contests, samples, shared=False)


def _each_alone_later(
    own: Sequence[Prepared], sizes: Sequence[int], suite: Suite, identities: Sequence[str]
) -> Lineup:
    for one, identity in zip(own, identities, strict=True):
        if describe_vectors(one.vectors) != identity:
            raise ArgumentError(
                f"{one.vectors.name} has changed since it was compared. Call compare again."
            )
    # A cluster may have been closed since, and the first search has given every warning.
    here = replace(suite, machine=replace(suite.machine, client=None))
    with muted():
        return _each_alone(own, sizes, here)


def _on_shared_words(
    own: Sequence[Prepared], sizes: Sequence[int], suite: Suite, common_candidates: bool
) -> Lineup:
    for lookups in zip(*(one.lookups for one in own), strict=True):
        _check_shared(lookups[0].dataset.name, "question", [one.covered for one in lookups])
    for measured in by_dataset(one.measured for one in own):
        _check_shared(measured[0].data.name, measured[0].noun, [one.covered for one in measured])

    cut, common, composed = own, None, None
    if common_candidates and suite.plan.datasets:
        cut, common = _with_common_words(own, suite)
        # A word that one had to compose is common only for the sake of its dataset.
        composed = frozenset().union(*(one.vectors.origin.composed for one in own))
    shared = _on_shared_items(cut)
    rivals = [
        Rival(narrowed.search(suite, composed), size, one.lookups, one.measured)
        for one, narrowed, size in zip(own, shared, sizes, strict=True)
    ]
    samples = [sample_pairs(one.vectors, one.lookups) for one in shared]
    return Lineup(rivals, suite.contests, samples, shared=True, common_words=common)


def _with_common_words(own: Sequence[Prepared], suite: Suite) -> tuple[list[Prepared], int]:
    plan = suite.plan
    tables, common = common_words([one.vectors for one in own], plan.protocol.case)
    cut = []
    for table, one in zip(tables, own, strict=True):
        lookups = [look_up(table, data, plan.protocol) for data in plan.datasets]
        asked = [lookup.as_asked_of(plan.families[0][0]) for lookup in lookups]
        cut.append(Prepared(table, asked, one.measured))
    return cut, common


def _on_shared_items(rivals: Sequence[Prepared]) -> list[Prepared]:
    """Each rival, knowing only the word pairs and covering only the items that all of them do."""
    known = [
        np.all([lookup.known for lookup in lookups], axis=0)
        for lookups in zip(*(rival.lookups for rival in rivals), strict=True)
    ]
    covered = [
        np.all([one.covered for one in measured], axis=0)
        for measured in zip(*(rival.measured for rival in rivals), strict=True)
    ]
    shared = [
        Prepared(
            rival.vectors,
            [replace(one, known=pairs) for one, pairs in zip(rival.lookups, known, strict=True)],
            [
                replace(one, covered=items)
                for one, items in zip(rival.measured, covered, strict=True)
            ],
        )
        for rival in rivals
    ]
    for lookup in shared[0].lookups:
        # Two vocabularies can know a pair by different ones of its answers, and share neither.
        if not lookup.covered.any():
            raise _nothing_shared(lookup.dataset.name, "question")
    return shared


def _check_shared(dataset: str, noun: str, covered: Sequence[Bools]) -> None:
    shared = int(np.all(covered, axis=0).sum())
    total = len(covered[0])
    if not shared:
        raise _nothing_shared(dataset, noun)
    # Vectors that cover under half by themselves have had their own warning.
    if 2 * shared < total <= 2 * min(map(np.count_nonzero, covered)):
        warn(
            f"Only {shared:,} of the {counted(total, noun)} in {dataset} are covered by all of the "
            "vectors, so the comparison says little about the whole set."
        )


def _nothing_shared(dataset: str, noun: str) -> CoverageError:
    return CoverageError(
        f"No {noun} of {dataset} is covered by all of the vectors, so they cannot be compared on "
        f"it. Score each alone, compose missing words with {option('compose')}, "
        "or choose another dataset."
    )

"""Which rows may answer a dataset's questions, when one vocabulary serves several datasets.

The rule: a dataset scores the same beside others as it does alone.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import cast

import numpy as np

from wordturn.protocol import as_asked
from wordturn.questions import Dataset, category_words
from wordturn.scoring.analogy.lookup import Lookup, asked_words
from wordturn.scoring.analogy.plan import Plan
from wordturn.support.arrays import Floats, Ints, unit
from wordturn.support.stacked import Stacked
from wordturn.vectors import Vectors, find_rows, find_variants, subset, trusted


def own_words(dataset: Dataset, plan: Plan) -> set[str]:
    """The words that a dataset brings into the vocabulary.

    Under `within` a sample brings those of the whole, so that it estimates the whole's score.
    """
    if not plan.vocabulary.within:
        return asked_words([dataset], plan.protocol)
    return {as_asked(plan.protocol, word) for own in category_words(dataset) for word in own}


def category_rows(vectors: Vectors, dataset: Dataset, plan: Plan) -> list[Ints] | None:
    """The rows that may answer in each category, unless all may."""
    if plan.vocabulary.within != "category":
        return None
    return [
        _rows(vectors, [as_asked(plan.protocol, word) for word in own], plan)
        for own in category_words(dataset)
    ]


def as_if_alone(
    vectors: Vectors, lookups: Sequence[Lookup], plan: Plan, added: Collection[str]
) -> Iterator[tuple[Vectors, list[Lookup]]]:
    """Runs of datasets that have the same candidates, each with the vectors to search."""
    for rows, run in groupby(lookups, lambda one: _foreign_rows(vectors, one.dataset, plan, added)):
        own = list(run)
        table = vectors
        if rows and plan.vocabulary.within and (space := vectors.origin.space):
            basis = subset(space.basis, _rows(space.basis, own_words(own[0].dataset, plan), plan))
            table = space.refitted(space.untransformed(vectors), basis)
            own = [_remeasured(lookup, table.matrix) for lookup in own]
        yield _blanked(table, rows), own


def _rows(vectors: Vectors, words: Iterable[str], plan: Plan) -> Ints:
    return np.unique(np.fromiter(find_rows(vectors, words, plan.protocol.case).values(), np.int64))


def _remeasured(lookup: Lookup, matrix: Floats) -> Lookup:
    sources, targets = unit(matrix[lookup.source_rows]), unit(matrix[lookup.target_rows])
    return replace(lookup, pair_similarity=np.vecdot(sources, targets))


def _foreign_rows(
    vectors: Vectors, dataset: Dataset, plan: Plan, added: Collection[str]
) -> list[int]:
    """The rows that are in the vocabulary only for other datasets."""
    own = own_words(dataset, plan)
    listed = plan.vocabulary.candidates
    if listed or plan.vocabulary.within:
        wanted = _rows(vectors, own.union(listed.words if listed else ()), plan)
        return sorted(set(range(len(vectors))).difference(wanted.tolist()))
    if not added:
        return []
    foreign, native = (
        {row for rows in find_variants(vectors, words, plan.protocol.case).values() for row in rows}
        for words in (added, own)
    )
    return sorted(foreign - native)


def _blanked(vectors: Vectors, rows: list[int]) -> Vectors:
    """The vectors with some rows at zero, which a scan passes over. Earlier rows are not copied."""
    if not rows:
        return vectors
    rest = np.array(vectors.matrix[rows[0] :])
    rest[np.subtract(rows, rows[0])] = 0
    matrix = cast(Floats, Stacked([vectors.matrix[: rows[0]], rest]))
    return trusted(vectors.words, matrix, vectors.name, vectors.origin)

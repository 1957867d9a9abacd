"""From a dataset's categories to a row of measures for each."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple, TypedDict

import numpy as np

from wordturn.encoders import are_composed
from wordturn.errors import CoverageError
from wordturn.protocol import Protocol, as_asked
from wordturn.questions import Dataset
from wordturn.scoring.coverage import Coverage
from wordturn.scoring.regularity import measures
from wordturn.support import progress
from wordturn.support.arrays import has_direction, lengths
from wordturn.support.wording import quoted
from wordturn.vectors import Vectors, composable, find_rows

MOST_PAIRS = 2000
"""Every two pairs are compared, 51 times over, so a larger category is sampled."""

Pairs = list[tuple[str, str]]


class RegularityRow(TypedDict):
    dataset: str
    category: str
    pairs: int
    covered: int
    """The pairs of two known words with different vectors."""
    composed: int
    """The covered pairs that have a composed word."""
    ocs: float | None
    pcs: float | None
    plane_ocs: float | None
    plane_pcs: float | None
    note: str | None
    """Why a measure is missing or misleads, or that the pairs were sampled."""


class Regularities(NamedTuple):
    rows: list[RegularityRow]
    missing: list[str]
    composable: int
    """How many of the missing words could be composed."""


def paired_words(datasets: Sequence[Dataset]) -> set[str]:
    """The words that `measure` needs."""
    return {w for d in datasets for pairs in _pairs_of(d).values() for pair in pairs for w in pair}


def measure(vectors: Vectors, datasets: Sequence[Dataset], rules: Protocol) -> Regularities:
    categories = {
        (data.name, name): [(as_asked(rules, a), as_asked(rules, b)) for a, b in pairs]
        for data in datasets
        for name, pairs in _pairs_of(data).items()
    }
    words = {word for pairs in categories.values() for pair in pairs for word in pair}
    row_of = find_rows(vectors, words, rules.case)
    rows = []
    with progress.task("Measuring categories", len(categories)) as advance:
        for (dataset, category), pairs in categories.items():
            rows.append(_measure(vectors, row_of, dataset, category, pairs))
            advance(1)
    missing = sorted(words - row_of.keys())
    composable_words = composable(vectors, missing, rules.case)
    for data in datasets:
        own = [
            pair for (name, _), pairs in categories.items() if name == data.name for pair in pairs
        ]
        _coverage(data.name, own, row_of.keys(), composable_words).check(vectors, rules)
    if all(row["ocs"] is None for row in rows):
        raise CoverageError(f"{vectors.name} covers two pairs in no category: nothing to compare.")
    return Regularities(rows, missing, len(composable_words))


def _pairs_of(dataset: Dataset) -> dict[str, Pairs]:
    """Each category's distinct pairs, with their first answers."""
    return {
        name: list(
            dict.fromkeys(
                (dataset.pairs[pair].source, dataset.pairs[pair].targets[0])
                for pair in np.unique(dataset.questions[dataset.category_of == category])
            )
        )
        for category, name in enumerate(dataset.categories)
    }


def _measure(
    vectors: Vectors, row_of: Mapping[str, int], dataset: str, category: str, pairs: Pairs
) -> RegularityRow:
    known = [(row_of[a], row_of[b]) for a, b in pairs if a in row_of and b in row_of]
    rows = np.array(known, np.int64).reshape(-1, 2)
    sources, targets = vectors.matrix[rows.T].astype(np.float64)
    usable = has_direction(lengths(sources)) & has_direction(lengths(targets))
    kept = np.flatnonzero(usable & (sources != targets).any(axis=1))
    covered = len(kept)
    notes = []
    composed = int(are_composed(vectors, rows[kept]).any(axis=1).sum())
    if 2 * len(set(known) & {(b, a) for a, b in known if a != b}) > len(known):
        notes.append("Most pairs are also listed backwards, so their offsets cancel out.")
    if covered > MOST_PAIRS:
        kept = np.random.default_rng(measures.SEED).choice(kept, MOST_PAIRS, replace=False)
        notes.append(f"A seeded sample of {MOST_PAIRS:,} pairs was measured.")
    rows, sources, targets = rows[kept], sources[kept], targets[kept]

    # A source gets neither its own target's word nor itself, which would leave it no offset.
    forbidden = (rows[:, 1:] == rows[:, 1]) | (rows[:, :1] == rows[:, 1])
    orders = measures.shuffles(forbidden) if covered > 1 else []
    offsets = measures.score(measures.OFFSETS, sources, targets, orders)
    planes = measures.score(measures.PLANES, sources, targets, orders)
    if covered < 2:
        notes.append("Fewer than two pairs are covered, so there is nothing to compare.")
    elif not orders:
        notes.append(_why_no_shuffle([vectors.words[row] for row in rows[:, 1]]))
    elif None in (*offsets, *planes):
        notes.append("Too many of the pairs are parallel vectors, which span no plane.")
    return RegularityRow(
        dataset=dataset,
        category=category,
        pairs=len(pairs),
        covered=covered,
        composed=composed,
        ocs=offsets.ocs,
        pcs=offsets.pcs,
        plane_ocs=planes.ocs,
        plane_pcs=planes.pcs,
        note=" ".join(notes) or None,
    )


def _why_no_shuffle(targets: Sequence[str]) -> str:
    ((word, count),) = Counter(targets).most_common(1)
    cause = (
        f"{quoted(word)} is the target of {count} of the {len(targets)} pairs"
        if 2 * count > len(targets)
        else "the sources are also the targets"
    )
    return f"No PCS: {cause}, so no shuffle gives every source another word."


def _coverage(name: str, pairs: Pairs, known: Set[str], composable_words: Set[str]) -> Coverage:
    def count(words: Set[str]) -> int:
        return sum(a in words and b in words for a, b in pairs)

    missing = dict.fromkeys(word for pair in pairs for word in pair if word not in known)
    return Coverage(
        name, "pair", count(known), len(pairs), count(known | composable_words), list(missing)
    )

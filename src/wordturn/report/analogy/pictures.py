"""The page's picture of each category: a few of its pairs, as arrows in a plane."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from wordturn.plane import Plane, evenly, flatten
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.support.arrays import Floats, unit
from wordturn.vectors import Vectors

_MOST_PAIRS = 16
"""More would crowd the picture."""


class PairSample(NamedTuple):
    """Some pairs of one category, with a copy of their rows.

    A result does not hold the vectors, which may be large or still in training. With these rows it
    can draw its pictures later, in another process too.
    """

    dataset: str
    category: str
    covered: int
    """How many pairs these were taken from, at even steps."""
    words: list[tuple[str, str]]
    sources: Floats
    targets: Floats


def sample_pairs(vectors: Vectors, lookups: Sequence[Lookup]) -> list[PairSample]:
    """A sample of each category that has two covered pairs or more."""
    samples = []
    for lookup in lookups:
        dataset = lookup.dataset
        owners, members = lookup.members(lookup.questions)
        has_offset = lookup.known[members] & np.isfinite(lookup.pair_similarity[members])
        for place, category in enumerate(dataset.categories):
            usable = members[has_offset & (owners == place)]
            if len(usable) < 2:
                continue
            chosen = usable[evenly(len(usable), _MOST_PAIRS)]
            words = [
                (dataset.pairs[n].source, dataset.pairs[n].targets[lookup.target_choice[n]])
                for n in chosen
            ]
            sources = vectors.matrix[lookup.source_rows[chosen]]
            targets = vectors.matrix[lookup.target_rows[chosen]]
            samples.append(PairSample(dataset.name, category, len(usable), words, sources, targets))
    return samples


def pictures_of(vectors: str, samples: Sequence[PairSample]) -> Iterator[dict[str, Any]]:
    """What the page's script draws. A category whose offsets cancel out has no picture."""
    for sample in samples:
        if plane := flatten(unit(sample.sources), unit(sample.targets)):
            yield {
                "vectors": vectors,
                "dataset": sample.dataset,
                "category": sample.category,
                "pairs": sample.words,
                "covered": sample.covered,
                "plane": _as_json(plane),
            }


def _as_json(plane: Plane) -> dict[str, Any]:
    def rounded(values: Floats, digits: int) -> Any:
        return np.where(np.isnan(values), np.array(None), values.round(digits)).tolist()

    pairings = [
        one._asdict() | {"partners": one.partners.tolist(), "cosines": rounded(one.cosines, 2)}
        for one in plane.pairings
    ]
    return {
        "starts": rounded(plane.starts, 4),
        "ends": rounded(plane.ends, 4),
        "pairings": pairings,
    }

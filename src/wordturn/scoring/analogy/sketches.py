"""What a picture of each category needs, taken while the vectors are at hand."""

from typing import NamedTuple

import numpy as np

from wordturn.plane import Plane, evenly, flatten
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.support.arrays import Ints, unit
from wordturn.vectors import Vectors

MOST_PAIRS = 16
"""More would crowd the picture."""


class Sketch(NamedTuple):
    pairs: Ints
    """The places in the dataset of the pairs that are drawn."""
    covered: int
    """How many pairs these were taken from, at even steps."""
    plane: Plane


def sketch_categories(vectors: Vectors, lookup: Lookup) -> dict[str, Sketch]:
    """Each category that has two covered pairs or more, whose offsets do not cancel out."""
    owners, members = lookup.members(lookup.questions)
    has_offset = lookup.known[members] & np.isfinite(lookup.pair_similarity[members])
    sketches = {}
    for place, category in enumerate(lookup.dataset.categories):
        usable = members[has_offset & (owners == place)]
        if len(usable) < 2:
            continue
        pairs = usable[evenly(len(usable), MOST_PAIRS)]
        ends = (vectors.matrix[rows[pairs]] for rows in (lookup.source_rows, lookup.target_rows))
        if plane := flatten(*map(unit, ends)):
            sketches[category] = Sketch(pairs, len(usable), plane)
    return sketches

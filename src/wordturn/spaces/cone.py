"""Noticing that all words point nearly the same way, so that their cosines say little."""

import numpy as np

from wordturn.support.arrays import unit
from wordturn.vectors import Vectors

NARROW = 0.9
REMEDY = "Such cosines say little. Add ::standardise to the name (in Python, wt.transform)."

_SAMPLE = 128
_FEWEST = 20
"""Fewer words are chosen, not random: a handful of names of colours may well be this alike."""


def narrow_cosine(vectors: Vectors) -> float | None:
    """The mean cosine of two words, if it is over `NARROW`. Rows are taken at even steps."""
    count = min(len(vectors), _SAMPLE)
    rows = unit(vectors.matrix[np.arange(count) * len(vectors) // max(count, 1)])
    rows = rows[~np.isnan(rows[:, 0])]
    if len(rows) < _FEWEST:
        return None
    total = rows.sum(axis=0)
    mean = float(total @ total - len(rows)) / (len(rows) * (len(rows) - 1))
    return mean if mean > NARROW else None


def notice(vectors: Vectors) -> str | None:
    if (cosine := narrow_cosine(vectors)) is None:
        return None
    return (
        f"The words of {vectors.name} lie in a narrow cone: two random ones have a cosine of "
        f"{cosine:.4f}. {REMEDY}"
    )

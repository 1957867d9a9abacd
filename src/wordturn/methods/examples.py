"""Any method's query for one word, from any number of example pairs."""

from collections.abc import Sequence

import numpy as np

from wordturn.methods import learned
from wordturn.methods.base import LEARNED, MethodRecord, weigh_vectors
from wordturn.search import Queries
from wordturn.support.arrays import Ints, unit
from wordturn.vectors import Vectors


def query(vectors: Vectors, method: MethodRecord, pairs: Ints, c: int) -> Queries:
    """`pairs` are rows, of shape (n, 2).

    Of several pairs, `offset` takes the mean offset. The other methods that are made for one pair
    take the mean source for a, and the mean target for b.
    """
    is_mean_offset = method.kind == "offset" and len(pairs) > 1
    if is_mean_offset or method.kind in LEARNED:
        fit: learned.Fit = learned.average() if is_mean_offset else method.function
        # c joins as a last pair, which is held out of its own fit, so its target is never read.
        sources, targets = np.vstack([pairs, [c, c]]).T
        return fit(learned.Examples(vectors, sources, targets, slice(-1, None)))
    probes = unit(np.array([unit(vectors.matrix[rows]).mean(axis=0) for rows in (*pairs.T, [c])]))
    weights = weigh_vectors(method, *probes[:, None])
    return Queries(probes, np.array([[0, 1, 2]]), weights, np.array([method.form]))


def stacked(parts: Sequence[Queries]) -> Queries:
    """The parts' queries in order. Unlike `Queries.join` it seeks no equal probes among many."""
    starts = np.cumsum([0, *(len(part.probes) for part in parts)])
    return Queries(
        np.concatenate([part.probes for part in parts]),
        np.concatenate([part.slots + start for part, start in zip(parts, starts, strict=False)]),
        np.concatenate([part.weights for part in parts]),
        np.concatenate([part.forms for part in parts]),
    )

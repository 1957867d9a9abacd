"""`three-point` over many examples: their steps are carried along the sphere, then averaged."""

import numpy as np

from wordturn.methods.offsets import NEGLIGIBLE
from wordturn.support.arrays import Floats, Ints, lengths

_BLOCK_VALUES = 2**20


def transported(sources: Floats, targets: Floats, asked: Ints, fraction: float = 1.0) -> Floats:
    """Where the other pairs' mean step leads from each asked pair's source. All are unit vectors.

    No one great circle joins opposite points, so an example is left out if its source is opposite
    its target, or the asked source. With no example left, the prediction is NaN.
    """
    cosines = np.minimum(np.vecdot(sources, targets), 1)
    joined = 1 + cosines > NEGLIGIBLE
    # Each tangent points from a to b, and is as long as their angle: sin θ / θ is sinc(θ / π).
    tangents = targets - cosines[:, None] * sources
    tangents /= np.sinc(np.arccos(np.where(joined, cosines, 1)) / np.pi)[:, None]
    predictions = []
    for places in np.array_split(asked, len(asked) * len(sources) // _BLOCK_VALUES + 1):
        starts = sources[places]
        nearness = 1 + starts @ sources.T
        used = joined & (nearness > NEGLIGIBLE) & (places[:, None] != np.arange(len(sources)))
        # R(a→c) takes a tangent t at a to t − (a + c)·(c·t) / (1 + a·c).
        tilts = starts @ tangents.T / np.where(used, nearness, np.inf)
        sums = used @ tangents - tilts @ sources - tilts.sum(axis=1, keepdims=True) * starts
        counts = used.sum(axis=1, keepdims=True)
        steps = fraction * sums / np.where(counts, counts, np.nan)
        angles = lengths(steps)[:, None]
        predictions.append(np.cos(angles) * starts + np.sinc(angles / np.pi) * steps)
    return np.concatenate(predictions)

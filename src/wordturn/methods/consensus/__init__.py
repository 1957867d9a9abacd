"""`consensus`: a damped offset makes a shortlist, and a small network puts it in order.

`features.py` describes each word of the shortlist, and `network.py` scores the descriptions. The
settings here were chosen on held-out relations. After changing one, fit the network again with
`python -m scripts.consensus.fit`.
"""

from wordturn.methods.offsets import Weigh

SHORTLIST = 32
"""The words that are reordered. Barred ones count, so that no score depends on what is barred."""
NEIGHBOURS = 64
"""The words nearest to each of a, b and c that are consulted."""


def shortlist() -> Weigh:
    """c + 0.75·b − 0.65·a, whose best words hold the answer more often than the offset's do"""
    return lambda ab, ac, bc: (-0.65, 0.75, 1)

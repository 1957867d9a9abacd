"""Which rows of some vectors come from a store, and so can be mapped again and never change."""

from wordturn.support.stacked import blocks_of
from wordturn.vectors import Vectors


def stored_rows(vectors: Vectors) -> int:
    """How many of the first rows are a store's. Any later block of a stacked matrix is not."""
    mapped = vectors.origin.mapped
    if mapped is None:
        return 0
    available = mapped.shape[0] if mapped.rows is None else len(mapped.rows)
    return min(len(blocks_of(vectors.matrix)[0][1]), available)

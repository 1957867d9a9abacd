"""`transform`."""

from wordturn.errors import keeps_warnings
from wordturn.formats import Loading, VectorsLike, as_vectors
from wordturn.spaces import parse_step, transformed
from wordturn.vectors import Vectors


@keeps_warnings
def transform(vectors: VectorsLike, *steps: str) -> Vectors:
    """Put vectors in another space, as the same steps do after a path's `::`.

    The steps are fitted on the rows as they are. A task that is given a `limit`, `candidates` or
    `within` fits them again on those words alone. Composed words get the same map.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes. It is not changed.
    *steps : str
        Applied in order: `centre`, `standardise`, `abtt=N` (centre, and remove the first N
        principal components), `whiten`, `dimensions=N` (keep the first N), `int8` or `binary`.

    Returns
    -------
    Vectors
        Their matrix is computed when it is first needed.

    Examples
    --------
    >>> transform({"up": [1, 4, 7], "down": [3, 0, 7]}, "centre", "dimensions=2")["up"].tolist()
    [-1.0, 2.0]
    """
    parsed = [parse_step(step) for step in steps]
    return transformed(as_vectors(vectors, Loading()), parsed)

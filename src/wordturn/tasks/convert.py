"""`save`, and the command `convert`: writing vectors in another format."""

from wordturn.formats import VectorsLike, as_vectors, writing
from wordturn.support.files import PathLike


def save(
    vectors: VectorsLike, path: PathLike, *, format: str | None = None, underscores: bool = False
) -> None:
    """Write word2vec `text`, word2vec `binary`, or a memory-mappable `store`.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    path : path
        A name that ends in ``.gz`` is compressed.
    format : {"text", "binary", "store"}, optional
        By default the name decides: ``.bin`` for binary, ``.wt`` for a store, else text.
    underscores : bool
        Replace the spaces inside words, which word2vec's formats cannot hold.

    Examples
    --------
    >>> save({"up": [0, 1], "right": [1, 0]}, "arrows.vec")  # doctest: +SKIP
    """
    form, table = writing.choose_format(path, format), as_vectors(vectors)
    writing.write(path, [writing.with_underscores(table) if underscores else table], form)

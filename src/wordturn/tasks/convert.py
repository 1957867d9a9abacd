"""`save`, and the command `convert`: writing vectors in another format."""

from typing import Unpack

from wordturn.formats import VectorsLike, writing
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import VocabularyOptions
from wordturn.scoring.settings import resolve_options
from wordturn.support.files import PathLike


@explicit
def save(
    vectors: VectorsLike,
    path: PathLike,
    *,
    format: str | None = None,
    underscores: bool = False,
    **options: Unpack[VocabularyOptions],
) -> None:
    """Write word2vec `text`, word2vec `binary`, or a memory-mappable `store`.

    With `candidates`, only those words are written: the ones with a row, in the rows' order, then
    any that are composed.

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
    form = writing.choose_format(path, format)
    table = resolve_options(options).listed(vectors)
    writing.write(path, [writing.with_underscores(table) if underscores else table], form)

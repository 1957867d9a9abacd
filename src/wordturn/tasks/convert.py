"""`save`, and the command `convert`: writing vectors in another format."""

from wordturn.errors import ArgumentError
from wordturn.formats import Loading, VectorsLike, as_vectors, writing
from wordturn.scoring.vocabulary import CandidatesLike, vocabulary
from wordturn.support.files import PathLike
from wordturn.vectors import Vectors


def save(
    vectors: VectorsLike,
    path: PathLike,
    *,
    format: str | None = None,
    underscores: bool = False,
    compose: bool = False,
    candidates: CandidatesLike = None,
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
    compose : bool
        Make vectors for the candidates that have no row.
    candidates : path or iterable of str, optional
        Write only these words: those with a row, in the rows' order, then the composed ones.

    Examples
    --------
    >>> save({"up": [0, 1], "right": [1, 0]}, "arrows.vec")  # doctest: +SKIP
    """
    form = writing.choose_format(path, format)
    table = selected(as_vectors(vectors, Loading()), compose, candidates)
    writing.write(path, [writing.with_underscores(table) if underscores else table], form)


def selected(vectors: Vectors, compose: bool, candidates: CandidatesLike) -> Vectors:
    """The words that are to be written."""
    if compose and candidates is None:
        raise ArgumentError(
            "There are no words to compose. List them with --candidates FILE (candidates=)."
        )
    return vocabulary(vectors, (), compose=compose, candidates=candidates)

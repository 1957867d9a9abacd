"""`load`."""

from wordturn.formats import Loading, VectorsLike, as_vectors
from wordturn.vectors import Vectors


def load(
    source: VectorsLike,
    *,
    limit: int | None = None,
    cache: bool = True,
    device: str | None = None,
    skip_bad_lines: bool = False,
) -> Vectors:
    """Read word vectors, or adopt those that another library holds.

    Parameters
    ----------
    source : path, str or object
        A file of any format, which is told by its content; a model's folder; a well-known name
        such as `glove-6b-300d`; `hf:OWNER/MODEL`; or `spacy:NAME`. `archive.zip::member` picks
        from a zip, and `matrix.npy::words.txt` names a word list. A transformer gives its token
        table, unless `::layer=N`, `::sentence` or `::output` follows.
        An object may be a gensim model or `KeyedVectors`, a spaCy pipeline or vocabulary, a
        model2vec `StaticModel`, a mapping from words to vectors, or a (words, matrix) tuple.
    limit : int, optional
        Keep, and read, only the first rows.
    cache : bool
        Convert a large file once, and memory-map it from then on.
    device : str, optional
        Where an encoder runs, such as `cpu` or `cuda`. By default, on a GPU if there is one.
    skip_bad_lines : bool
        Leave out the malformed lines of a text file, with a warning, instead of refusing it.

    Returns
    -------
    Vectors

    Examples
    --------
    >>> load({"king": [1, 0], "queen": [3, 4]}, limit=1).words
    ['king']
    """
    return as_vectors(source, Loading(limit, cache, device, skip_bad_lines))

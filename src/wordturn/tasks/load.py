"""`load`."""

from typing import Unpack

from wordturn.formats import VectorsLike
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import LoadingOptions
from wordturn.scoring.settings import resolve_options
from wordturn.vectors import Vectors


@explicit
def load(source: VectorsLike, **options: Unpack[LoadingOptions]) -> Vectors:
    """Read word vectors, or adopt those that another library holds.

    Parameters
    ----------
    source : path, str or object
        A file of any format, which is told by its content; a model's folder; a well-known name
        such as `glove-6b-300d`; `hf:OWNER/MODEL`; or `spacy:NAME`. `archive.zip::member` picks
        from a zip, and `matrix.npy::words.txt` names a word list. A transformer gives its token
        table, unless `::layer=N`, `::sentence` or `::output` follows.
        An object may be a gensim model or `KeyedVectors`, a spaCy pipeline or vocabulary, a
        model2vec `StaticModel`, a mapping from words to vectors, a data frame indexed by word, or
        a (words, matrix) tuple.

    Returns
    -------
    Vectors

    Examples
    --------
    >>> load({"king": [1, 0], "queen": [3, 4]}, limit=1).words
    ['king']
    """
    return resolve_options(options).load(source)

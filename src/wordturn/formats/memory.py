"""Vectors that another library already holds, recognised by shape so that none is imported."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wordturn.encoders import tokenizers
from wordturn.encoders.embed import embed, is_sentence_transformer, up_to_date
from wordturn.encoders.ngrams import Ngrams
from wordturn.encoders.tokens import (
    NORMALISE,
    TokenComposer,
    composer_settings,
    finished,
    token_rows,
)
from wordturn.errors import ArgumentError, warn
from wordturn.formats import integrity, npz, spacy
from wordturn.support.arrays import as_array
from wordturn.vectors import Vectors, adopted, amended

_ROWS_CHECKED = 64


def adapt(given: Any) -> Vectors:
    name = type(given).__name__
    if isinstance(given, Vectors):
        integrity.check_held(given)
        return up_to_date(given)
    if is_sentence_transformer(given):
        return embed(given)
    if isinstance(given, np.lib.npyio.NpzFile) and any(x.ndim == 2 for x in given.values()):
        return Vectors(*npz.words_and_matrix(given, name), name=name)
    if hasattr(given, "itertuples"):
        return _from_frame(given, name)
    if isinstance(given, Mapping):
        return Vectors(given, [as_array(vector) for vector in given.values()], name=name)
    if isinstance(given, tuple) and len(given) == 2:
        return adopted(given[1], _listed(given[0]), as_array(given[1]), "vectors")
    keyed = getattr(given, "wv", given)
    if hasattr(keyed, "index_to_key"):
        return _from_gensim(keyed, name)
    if all(hasattr(given, part) for part in ("embedding", "tokenizer", "normalize")):
        return _from_model2vec(given, name)
    vocabulary = getattr(given, "vocab", given)
    table = getattr(vocabulary, "vectors", vocabulary)
    if hasattr(table, "key2row"):
        return _from_spacy(table, getattr(vocabulary, "strings", None))
    raise ArgumentError(
        f"Cannot use {name} as vectors. Give a path, wt.Vectors(words, matrix), a mapping from "
        "words to vectors, a data frame, gensim's KeyedVectors, a spaCy vocabulary, model2vec's "
        "StaticModel or a SentenceTransformer. For another encoder, use wt.embed(encoder)."
    )


def _listed(words: Any) -> list[Any]:
    return words if type(words) is list else list(words)


def _from_frame(frame: Any, name: str) -> Vectors:
    # A sparse column keeps its numbers' type in `subtype`.
    dtypes = [getattr(dtype, "subtype", dtype) for dtype in frame.dtypes]
    texts = [title for title, dtype in zip(frame, dtypes, strict=True) if dtype.kind not in "fiub"]
    words = list(frame.index)
    if texts or not all(isinstance(word, str) for word in words):
        remedy = (
            f"Use frame.set_index({texts[0]!r}) if that column holds the words, or else drop it."
            if texts
            else "Its index is not all text. pandas reads words such as 'null' as missing, unless "
            "keep_default_na=False."
        )
        raise ArgumentError(f"Expected a data frame of numbers, indexed by word. {remedy}")
    is_single = all(dtype.itemsize <= 4 for dtype in dtypes)
    return Vectors(words, frame.to_numpy(np.float32 if is_single else np.float64), name=name)


def _from_gensim(keyed: Any, name: str) -> Vectors:
    keys = keyed.index_to_key
    ngrams = None
    if getattr(keyed, "vectors_ngrams", None) is not None:
        ngrams = Ngrams(keyed.vectors_ngrams, keyed.min_n, keyed.max_n)
    matrix = keyed.vectors if ngrams is None else _live_rows(keyed, ngrams)
    if keys and keys[-1] is None:  # gensim can reserve rows at the end, which have no key yet.
        keys = [key for key in keys if key is not None]
    vectors = adopted(keyed, _listed(keys), matrix[: len(keys)], name)
    return amended(vectors, composer=ngrams if ngrams and ngrams.parts else None)


def _live_rows(keyed: Any, ngrams: Ngrams) -> Any:
    """A FastText model's word vectors. gensim updates its own copy only when training ends."""
    keys = keyed.index_to_key
    own = keyed.vectors_vocab
    if own is None or len(own) != len(keys) or not keys:  # Vectors were added after training.
        return keyed.vectors
    # If gensim's copy is up to date, it is shared. Training changes so many n-gram rows that a
    # sample of the words shows whether it is.
    if len(keyed.vectors) == len(keys):
        rows = np.linspace(0, len(keys) - 1, _ROWS_CHECKED).astype(np.int64)
        sample = ngrams.average([str(keys[row]).encode() for row in rows], own[rows])
        if np.array_equal(sample, keyed.vectors[rows]):
            return keyed.vectors
    return ngrams.average([str(key).encode() for key in keys], own)


def _from_model2vec(model: Any, name: str) -> Vectors:
    tokenizer = tokenizers.from_json(model.tokenizer.to_str())
    arrays = {
        "tokens": model.embedding,
        "mapping": getattr(model, "token_mapping", None),
        "weights": getattr(model, "weights", None),
    }
    parts = {part: np.asarray(array) for part, array in arrays.items() if array is not None}
    size = len(parts.get("mapping", parts["tokens"]))
    steps = [NORMALISE] if model.normalize else []
    settings = composer_settings(tokenizer, size, static=True, steps=steps)
    rows = finished(token_rows(parts, np.array(list(tokenizer.words), np.int64)), steps, parts)
    composer = TokenComposer({**settings, **parts}) if tokenizer.attachments else None
    return amended(Vectors(tokenizer.words.values(), rows, name=name), composer=composer)


def _from_spacy(vectors: Any, strings: Any) -> Vectors:
    if not vectors.key2row or strings is None:
        raise ArgumentError(f"This spaCy vocabulary {spacy.NO_TABLE}")
    try:
        row_of = {strings[key]: row for key, row in vectors.key2row.items()}
    except KeyError as error:
        raise ArgumentError(
            "This spaCy table lacks the words for some of its keys. Pass nlp.vocab, which has them."
        ) from error
    matrix = as_array(vectors.data)
    table = spacy.DistinctRows.of(row_of, matrix)
    if warning := table.describe_pruning("The spaCy table"):
        warn(warning)
    return amended(Vectors(table.words, matrix[table.rows], name="spaCy"), aliases=table.aliases)

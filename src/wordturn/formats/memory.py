"""Vectors that another library already holds, recognised by shape so that none is imported."""

import os
from collections.abc import Mapping
from typing import Any

from wordturn.errors import ArgumentError
from wordturn.formats.loading import load
from wordturn.support.arrays import as_array
from wordturn.vectors import Vectors, head

VectorsLike = Any
"""`Vectors`, anything that `load` takes, a gensim model or `KeyedVectors`, a spaCy pipeline or
vocabulary, a mapping from words to vectors, or a (words, matrix) tuple."""


def as_vectors(given: VectorsLike, limit: int | None = None) -> Vectors:
    if isinstance(given, str | os.PathLike):
        return load(given, limit=limit)
    return head(given if isinstance(given, Vectors) else _adapt(given), limit)


def _adapt(given: Any) -> Vectors:
    name = type(given).__name__
    if isinstance(given, Mapping):
        return Vectors(given, [as_array(vector) for vector in given.values()], name=name)
    if isinstance(given, tuple) and len(given) == 2:
        return Vectors(given[0], as_array(given[1]))
    keyed = getattr(given, "wv", given)
    if hasattr(keyed, "index_to_key"):
        words = [key for key in keyed.index_to_key if key is not None]
        return Vectors(words, keyed.vectors[: len(words)], name=name)
    vocabulary = getattr(given, "vocab", given)
    table = getattr(vocabulary, "vectors", vocabulary)
    if hasattr(table, "key2row"):
        return _from_spacy(table, getattr(vocabulary, "strings", None))
    raise ArgumentError(
        f"Cannot use {name} as vectors. Give a path, wt.Vectors(words, matrix), a mapping from "
        "words to vectors, gensim's KeyedVectors or a spaCy vocabulary."
    )


def _from_spacy(table: Any, strings: Any) -> Vectors:
    if not table.key2row or strings is None:
        raise ArgumentError(
            "This spaCy vocabulary has no table of word vectors. "
            "Pass nlp.vocab from a pipeline that has one, such as en_core_web_lg."
        )
    # Several keys can share a row. Each becomes a word, and a tie goes to the one added first.
    keys = sorted(table.key2row, key=table.key2row.__getitem__)
    rows = [table.key2row[key] for key in keys]
    return Vectors([strings[key] for key in keys], as_array(table.data)[rows], name="spaCy")

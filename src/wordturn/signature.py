"""The string that says what a result was computed from."""

import hashlib
import json
from collections.abc import Iterable, Sequence

import numpy as np
import xxhash

from wordturn._version import __version__
from wordturn.questions import Dataset, fingerprint
from wordturn.support.arrays import Floats
from wordturn.vectors import Vectors

_BLOCK_VALUES = 2**18


def sign(**parts: object) -> str:
    return "|".join(f"{key}:{value}" for key, value in {"wordturn": __version__, **parts}.items())


def describe_vectors(vectors: Vectors) -> str:
    """Name, shape and hash, followed by anything else that decides which words have a vector."""
    origin = vectors.origin
    words = vectors.words
    stored = len(words) - len(origin.composed)
    # The last digits of a fitted space differ between machines, so its source is hashed.
    source = origin.space.untransformed(vectors) if origin.space else vectors
    # An encoder learns its digest when it computes its matrix, so the matrix is asked for first.
    matrix = source.matrix
    digest = source.origin.digest or content_hash(words[:stored], matrix)
    parts = [f"{vectors.name}[{stored}x{vectors.dimensions}]#{digest[:8]}"]
    if origin.pooling:
        parts.append(f"pooling[{origin.pooling}]")
    if origin.aliases:
        parts.append(f"aliases[{len(origin.aliases)}]#{vectors.lexicon.alias_hash[:8]}")
    if origin.composed:
        composed = content_hash(words[stored:], vectors.matrix[stored:])
        parts.append(f"composed[{len(origin.composed)}]#{composed[:8]}")
    if origin.candidates is not None:
        parts.append(f"candidates[{origin.candidates}]")
    if origin.space:
        parts.append(str(origin.space))
    return "&".join(parts)


def content_hash(words: Sequence[str], matrix: Floats) -> str:
    """XXH3-128 of the words' rows and then of the words, in the bytes that a store holds."""
    digest = xxhash.xxh3_128()
    step = _BLOCK_VALUES // matrix.shape[1] + 1
    for start in range(0, len(words), step):
        rows = np.ascontiguousarray(matrix[start : min(start + step, len(words))])
        with np.errstate(all="ignore"):
            narrow = rows.astype("<f4", copy=False)
        # Numbers hash alike in either width, unless float32 cannot hold them.
        fits = narrow is rows or np.array_equal(narrow, rows, equal_nan=True)
        digest.update((narrow if fits else rows).data)
    digest.update(encode_words(words))
    return digest.hexdigest()


def encode_words(words: Sequence[str]) -> bytes:
    return json.dumps(words, separators=(",", ":")).encode()


def describe_datasets(datasets: Iterable[Dataset]) -> str:
    return "+".join(f"{dataset.name}#{fingerprint(dataset)}" for dataset in datasets)


def describe_data(name: str, content: object) -> str:
    """A name, and a hash of lists and tuples of words and numbers."""
    return f"{name}#{hashlib.sha256(ascii(content).encode()).hexdigest()[:8]}"

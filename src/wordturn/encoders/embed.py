"""Vectors from an encoder that the caller already holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wordturn.errors import ArgumentError
from wordturn.support import progress
from wordturn.support.arrays import Floats, as_array
from wordturn.support.wording import counted
from wordturn.vectors import Vectors, amended

BATCH_WORDS = 256


def embed(encoder: Any, words: Iterable[str], *, name: str | None = None) -> Vectors:
    """Make vectors with any encoder.

    The vectors keep the encoder, and a task encodes any other words that it needs.

    Parameters
    ----------
    encoder : callable, or object with an `encode` method
        Takes a list of words, and returns an array, tensor or list with a row for each. A row of
        NaN means that the word has no vector. `encode` is preferred where there are both.
    words : iterable of str
        The vocabulary, which is also the candidate answers. Repeats are dropped.
    name : str, optional
        What tables and signatures call the vectors. By default, the encoder's name.

    Returns
    -------
    Vectors
        The words in the order given, with float32 rows.

    Examples
    --------
    >>> def letters(words):
    ...     return [[len(word), word.count("e")] for word in words]
    >>> embed(letters, ["king", "queen"])["queen"].tolist()
    [5.0, 2.0]
    """
    encode = getattr(encoder, "encode", encoder)
    if isinstance(encoder, str) or not callable(encode):
        raise ArgumentError(
            "Expected a function or an object with an encode method; "
            f"got {type(encoder).__name__}. To open a model by its name, use wt.load."
        )
    if isinstance(words, str):
        raise ArgumentError("Expected a list of words; got one string.")
    listed = list(dict.fromkeys(map(str, words)))
    if not listed:
        raise ArgumentError("Expected at least one word; got none.")
    composer = _Batched(encode)
    name = name or str(getattr(encoder, "__name__", type(encoder).__name__))
    return amended(Vectors(listed, composer(listed), name=name), composer=composer)


@dataclass(frozen=True)
class _Batched:
    """A `Composer` that gives the encoder words of similar length, which need little padding."""

    encode: Callable[[list[str]], Any]
    always: bool = True

    def __call__(self, words: Sequence[str]) -> Floats:
        order = np.argsort([len(word) for word in words], kind="stable")
        matrix: Floats = np.empty((0, 0), np.float32)
        with progress.task(f"Encoding {counted(len(words), 'word')}", len(words)) as advance:
            for start in range(0, len(words), BATCH_WORDS):
                rows = order[start : start + BATCH_WORDS]
                block = _as_rows(self.encode([words[row] for row in rows]), len(rows))
                if not start:
                    matrix = np.empty((len(words), block.shape[1]), np.float32)
                if block.shape[1] != matrix.shape[1]:
                    raise ArgumentError(
                        f"The encoder gave rows of {matrix.shape[1]} numbers, and then of "
                        f"{block.shape[1]}. It must give vectors of one size, not token ids."
                    )
                matrix[rows] = block
                advance(len(rows))
        return matrix


def _as_rows(output: Any, words: int) -> Floats:
    expected = (
        f"Given a list of {counted(words, 'word')}, the encoder must return a matrix of numbers "
        "with a row for each"
    )
    try:
        rows = [as_array(row) for row in output] if isinstance(output, list) else as_array(output)
        block = np.asarray(rows, np.float32)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"{expected}; got {type(output).__name__} ({error}).") from error
    if block.ndim != 2 or len(block) != words:
        raise ArgumentError(f"{expected}; got shape {block.shape}.")
    return block

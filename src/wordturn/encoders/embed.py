"""Vectors from an encoder that the caller already holds, and may still be training."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from wordturn.encoders import tokenizers
from wordturn.encoders.live import FOLLOW, State, backend_tokenizer, is_sentence_transformer
from wordturn.errors import ArgumentError, warn
from wordturn.vectors import Origin, Vectors, amended, lazy


def embed(encoder: Any, words: Iterable[str] | None = None, *, name: str | None = None) -> Vectors:
    """Make vectors with any encoder.

    The vectors keep the encoder, and a task encodes any other words that it needs. They never mix
    two states of a model. A PyTorch model's mode, device and random state are left as they were.

    Parameters
    ----------
    encoder : callable, or object with an `encode` method
        Takes a list of words, and returns an array, tensor or list with a row for each. A row of
        NaN means that the word has no vector. `encode` is preferred where there are both.
    words : iterable of str, optional
        The vocabulary, which is also the candidate answers. Repeats are dropped. These words are
        encoded now, and keep their rows: once the model has changed, a new word is refused.
        Without a list, each task uses the model as it then is. The vocabulary is the whole words
        of a `SentenceTransformer`'s tokenizer; for another encoder, only the task's own words.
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
    if isinstance(encoder, str) or not callable(getattr(encoder, "encode", encoder)):
        raise ArgumentError(
            "Expected a function or an object with an encode method; "
            f"got {type(encoder).__name__}. To open a model by its name, use wt.load."
        )
    name = name or str(getattr(encoder, "__name__", type(encoder).__name__))
    if words is None:
        tokenizer = backend_tokenizer(encoder)
        return _following(
            encoder, list(_whole_words(tokenizer.to_str())) if tokenizer else [], name
        )
    if isinstance(words, str):
        raise ArgumentError("Expected a list of words; got one string.")
    listed = list(dict.fromkeys(map(str, words)))
    if not listed:
        raise ArgumentError("Expected at least one word; got none.")
    state = State(encoder, name, follows=False)
    return amended(Vectors(listed, state(listed), name=name), composer=state)


def up_to_date(vectors: Vectors) -> Vectors:
    """The vectors for a task that starts now, if their model may have changed."""
    if space := vectors.origin.space:
        source = space.untransformed(vectors)
        return vectors if (now := up_to_date(source)) is source else space.refitted(now, now)
    state = vectors.origin.composer
    if not isinstance(state, State) or not state.has_passed():
        return vectors
    if state.follows:
        words = [word for word in vectors.words if word not in vectors.origin.composed]
        return _following(state.encoder, words, vectors.name)
    warn(f"{state.name} has changed since wt.embed, and these are its earlier vectors. {FOLLOW}")
    return vectors


def _following(encoder: Any, words: list[str], name: str) -> Vectors:
    state = State(encoder, name, follows=True)
    dimensions = encoder.get_embedding_dimension() if is_sentence_transformer(encoder) else 0
    return lazy(words, dimensions or 0, state.stored, name, Origin(composer=state))


@lru_cache(maxsize=1)
def _whole_words(tokenizer: str) -> Iterable[str]:
    return tokenizers.from_json(tokenizer).words.values()

"""Vectors from an encoder that the caller holds, and may still be training.

The encoder is not disturbed, and rows from two of its states are never mixed.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
import xxhash

from wordturn.encoders import tokenizers
from wordturn.encoders.encodings import Batch
from wordturn.encoders.running import Sentences, batches, pooling_of
from wordturn.encoders.texts import partly_unknown_words, warn_of_partly_unknown
from wordturn.errors import ArgumentError, keeps_warnings, warn
from wordturn.support import progress
from wordturn.support.arrays import Floats, as_array
from wordturn.support.wording import counted
from wordturn.vectors import Origin, Vectors, amended, lazy, trusted

BATCH_WORDS = 256
_FOLLOW = "Pass the model itself, or wt.embed(model) with no words, to follow its training."
_SAMPLE_WORDS = 32


@keeps_warnings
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
    if is_sentence_transformer(encoder) and hasattr(encoder[0], "sub_modules"):
        raise ArgumentError(
            f"{name} begins with a Router, so its queries and documents have separate encoders. "
            "Choose one: wt.embed(model.encode_document) or wt.embed(model.encode_query)."
        )
    if words is None:
        return _following(encoder, _whole_words(encoder), name)
    if isinstance(words, str):
        raise ArgumentError("Expected a list of words; got one string.")
    listed = list(dict.fromkeys(map(str, words)))
    if not listed:
        raise ArgumentError("Expected at least one word; got none.")
    live = LiveEncoder(encoder, name, follows=False)
    vectors = Vectors(listed, live(listed), name=name)
    return amended(vectors, composer=live, pooling=_pooling(encoder))


def up_to_date(vectors: Vectors) -> Vectors:
    """The vectors for a task that starts now, if their model may have changed."""
    if space := vectors.origin.space:
        source = space.untransformed(vectors)
        current = up_to_date(source)
        return vectors if current is source else space.refitted(current, current)
    live = vectors.origin.composer
    if not isinstance(live, LiveEncoder) or not live.has_changed():
        return vectors
    if live.follows:
        words = [word for word in vectors.words if word not in vectors.origin.composed]
        return _following(live.encoder, words, vectors.name)
    warn(f"{live.name} has changed since wt.embed, and these are its earlier vectors. {_FOLLOW}")
    return vectors


def _following(encoder: Any, words: list[str], name: str) -> Vectors:
    live = LiveEncoder(encoder, name, follows=True)
    dimensions = encoder.get_embedding_dimension() if is_sentence_transformer(encoder) else 0
    origin = Origin(composer=live, pooling=_pooling(encoder))
    return lazy(words, dimensions or 0, live.stored, name, origin)


def _pooling(encoder: Any) -> str | None:
    return pooling_of(encoder) if is_sentence_transformer(encoder) else None


def _whole_words(encoder: Any) -> list[str]:
    """The words of a `SentenceTransformer`'s tokenizer. Any other encoder has none."""
    tokenizer = _tokenizer(encoder)
    if tokenizer is None:
        return []
    backend = getattr(tokenizer, "backend_tokenizer", tokenizer)
    if hasattr(backend, "to_str"):
        return list(_words_in_json(backend.to_str()))
    return list(tokenizers.from_transformers(tokenizer, files={}).words.values())


@lru_cache(maxsize=1)
def _words_in_json(tokenizer: str) -> Iterable[str]:
    return tokenizers.from_json(tokenizer).words.values()


class LiveEncoder:
    """A `Composer` that holds to the state in which it first met the encoder.

    PyTorch's weights show a change. So does a sample of the words, which is encoded again.
    """

    always = True

    def __init__(self, encoder: Any, name: str, follows: bool) -> None:
        self.encoder = encoder
        self.name = name
        self.follows = follows
        self._weights = b""
        self._sample: list[str] = []
        self._rows: Floats = np.empty((0, 0), np.float32)

    def __call__(self, words: Sequence[str]) -> Floats:
        if self.has_changed():
            raise ArgumentError(
                f"{self.name} has changed since these vectors were made, so new words would not "
                f"fit them. Make them again. {_FOLLOW}"
            )
        with _undisturbed(self.encoder):
            matrix = _gathered(_batches(self.encoder, words), len(words))
        if not self._sample and (made := np.flatnonzero(np.isfinite(matrix[:, 0]))).size:
            self._sample = [words[row] for row in made[:: len(made) // _SAMPLE_WORDS + 1]]
            self._weights = _hash_weights(self.encoder)
            self._rows = self._encode_sample()
        return matrix

    def has_changed(self) -> bool:
        if not self._sample:
            return False
        if _hash_weights(self.encoder) != self._weights:
            return True
        now = self._encode_sample()
        if now.shape != self._rows.shape:
            return True
        # An encoder with dropout, or behind a server, also differs from itself.
        shift = np.linalg.norm(now - self._rows)
        return bool(shift != 0 and not shift <= 3 * np.linalg.norm(now - self._encode_sample()))

    def stored(self, words: list[str]) -> Vectors:
        if not words:
            raise ArgumentError(f"{self.name} has no vector yet. Give wt.embed a list of words.")
        return trusted(words, self(words), self.name, Origin())

    def _encode_sample(self) -> Floats:
        with _undisturbed(self.encoder):
            return _call(self.encoder, self._sample)


def is_sentence_transformer(given: Any) -> bool:
    library = sys.modules.get("sentence_transformers")
    return library is not None and isinstance(given, library.SentenceTransformer)


def _tokenizer(encoder: Any) -> Any:
    """A `SentenceTransformer`'s tokenizer, if it is one of transformers' or of `tokenizers`."""
    tokenizer = getattr(encoder, "tokenizer", None) if is_sentence_transformer(encoder) else None
    return tokenizer if hasattr(tokenizer, "is_fast") or hasattr(tokenizer, "to_str") else None


def _module(encoder: Any) -> Any:
    """The PyTorch module behind an encoder or its bound method, if there is one."""
    torch = sys.modules.get("torch")
    owner = getattr(encoder, "__self__", encoder)
    return owner if torch and isinstance(owner, torch.nn.Module) else None


def _hash_weights(encoder: Any) -> bytes:
    digest = xxhash.xxh3_128()
    if (module := _module(encoder)) is not None:
        for weights in module.parameters():
            digest.update(weights.detach().cpu().flatten().view(sys.modules["torch"].uint8).numpy())
    return digest.digest()


@contextmanager
def _undisturbed(encoder: Any) -> Iterator[None]:
    """Run a PyTorch module without dropout or gradients, and let its training go on as before."""
    with ExitStack() as restore:
        if (module := _module(encoder)) is not None:
            torch = sys.modules["torch"]
            for part in module.modules():
                restore.callback(setattr, part, "training", part.training)
            gpus = {each.device for each in module.parameters() if each.device.type == "cuda"}
            restore.enter_context(torch.random.fork_rng(list(gpus)))
            restore.enter_context(torch.no_grad())
            module.eval()
        yield


def _batches(encoder: Any, words: Sequence[str]) -> Iterator[Batch]:
    if _tokenizer(encoder) is not None:  # The rows are then those of `::sentence`.
        runner = Sentences(encoder)
        filled = runner.fill(words)
        warn_of_partly_unknown(partly_unknown_words(words, filled))
        yield from batches(runner, filled)
        return
    # Words of similar length need little padding.
    order = np.argsort([len(word) for word in words], kind="stable")
    with progress.task(f"Encoding {counted(len(words), 'word')}", len(words)) as advance:
        for start in range(0, len(words), BATCH_WORDS):
            rows = order[start : start + BATCH_WORDS]
            yield rows, [_call(encoder, [words[row] for row in rows])]
            advance(len(rows))


def _gathered(made: Iterable[Batch], words: int) -> Floats:
    matrix: Floats = np.empty((0, 1), np.float32)
    for rows, (block,) in made:
        if not len(matrix):
            matrix = np.empty((words, block.shape[1]), np.float32)
        if block.shape[1] != matrix.shape[1]:
            raise ArgumentError(
                f"The encoder gave rows of {matrix.shape[1]} numbers, and then of "
                f"{block.shape[1]}. It must give vectors of one size, not token ids."
            )
        matrix[rows] = block
    return matrix


def _call(encoder: Any, words: list[str]) -> Floats:
    options = {"show_progress_bar": False} if is_sentence_transformer(encoder) else {}
    output = getattr(encoder, "encode", encoder)(words, **options)
    if getattr(output, "is_sparse", False):  # A `SparseEncoder` returns a sparse tensor.
        output = output.to_dense()
    expected = (
        f"Given a list of {counted(len(words), 'word')}, the encoder must return a matrix of "
        "numbers with a row for each"
    )
    try:
        rows = [as_array(row) for row in output] if isinstance(output, list) else as_array(output)
        block = np.array(rows, np.float32)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"{expected}; got {type(output).__name__} ({error}).") from error
    if block.ndim != 2 or len(block) != len(words) or not block.size:
        raise ArgumentError(f"{expected}; got shape {block.shape}.")
    return block

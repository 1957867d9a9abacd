"""Calling a model that the caller holds, without disturbing it or mixing two of its states."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import xxhash

from wordturn.encoders.encodings import Batch
from wordturn.encoders.running import Sentences, batches
from wordturn.encoders.texts import vague_words, warn_of_vague
from wordturn.errors import ArgumentError
from wordturn.support import progress
from wordturn.support.arrays import Floats, as_array
from wordturn.support.wording import counted
from wordturn.vectors import Origin, Vectors, trusted

BATCH_WORDS = 256
FOLLOW = "Pass the model itself, or wt.embed(model) with no words, to follow its training."
_WITNESSES = 32


class State:
    """A `Composer` that holds to the state in which it first met the encoder.

    PyTorch's weights show a change. So do the *witnesses*, a few words that are encoded again.
    """

    always = True

    def __init__(self, encoder: Any, name: str, follows: bool) -> None:
        self.encoder, self.name, self.follows = encoder, name, follows
        self._weights = b""
        self._witnesses: list[str] = []
        self._rows: Floats = np.empty((0, 0), np.float32)

    def __call__(self, words: Sequence[str]) -> Floats:
        if self.has_passed():
            raise ArgumentError(
                f"{self.name} has changed since these vectors were made, so new words would not "
                f"fit them. Make them again. {FOLLOW}"
            )
        with _undisturbed(self.encoder):
            matrix = _gathered(_batches(self.encoder, words), len(words))
        if not self._witnesses and (made := np.flatnonzero(np.isfinite(matrix[:, 0]))).size:
            self._witnesses = [words[row] for row in made[:: len(made) // _WITNESSES + 1]]
            self._weights, self._rows = _hash_weights(self.encoder), self._ask_witnesses()
        return matrix

    def has_passed(self) -> bool:
        if not self._witnesses:
            return False
        if _hash_weights(self.encoder) != self._weights:
            return True
        now = self._ask_witnesses()
        if now.shape != self._rows.shape:
            return True
        # An encoder with dropout, or behind a server, also differs from itself.
        shift = np.linalg.norm(now - self._rows)
        return bool(shift != 0 and not shift <= 3 * np.linalg.norm(now - self._ask_witnesses()))

    def stored(self, words: list[str]) -> Vectors:
        if not words:
            raise ArgumentError(f"{self.name} has no vector yet. Give wt.embed a list of words.")
        return trusted(words, self(words), self.name, Origin())

    def _ask_witnesses(self) -> Floats:
        with _undisturbed(self.encoder):
            return _call(self.encoder, self._witnesses)


def is_sentence_transformer(given: Any) -> bool:
    library = sys.modules.get("sentence_transformers")
    return library is not None and isinstance(given, library.SentenceTransformer)


def backend_tokenizer(encoder: Any) -> Any:
    """The `tokenizers` library's tokenizer in a `SentenceTransformer`, if there is one."""
    tokenizer = getattr(encoder, "tokenizer", None) if is_sentence_transformer(encoder) else None
    tokenizer = getattr(tokenizer, "backend_tokenizer", tokenizer)
    return tokenizer if hasattr(tokenizer, "to_str") else None


def _module(encoder: Any) -> Any:
    """The PyTorch module behind an encoder or its bound method, if there is one."""
    torch, owner = sys.modules.get("torch"), getattr(encoder, "__self__", encoder)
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
    if backend_tokenizer(encoder) is not None:  # The rows are then those of `::sentence`.
        runner = Sentences(encoder)
        filled = runner.fill(words)
        warn_of_vague(vague_words(words, filled))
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

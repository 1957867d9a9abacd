"""A word as the mean of its tokens' rows."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from wordturn.encoders.tokenizers import WORD_MARKS, Splitter, Tokenizer, kept_in
from wordturn.errors import FileError, warn
from wordturn.support.arrays import Floats, Ints, lengths
from wordturn.support.wording import counted, some
from wordturn.vectors import Attachments

NORMALISE = "normalise"
ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {"Identity": np.asarray, "Tanh": np.tanh}
"""What may follow a static model's dense layer, by PyTorch's name."""


def token_rows(parts: Attachments, ids: Ints) -> Floats:
    """Some tokens' vectors. A model2vec model can map tokens to shared rows, and weight them."""
    rows = np.asarray(parts["mapping"])[ids] if "mapping" in parts else ids
    vectors = _widen(np.asarray(parts["tokens"])[rows])
    if "weights" in parts:
        with np.errstate(all="ignore"):
            vectors *= _widen(np.asarray(parts["weights"])[ids, None])
    return vectors


def finished(rows: Floats, steps: Sequence[str], parts: Attachments) -> Floats:
    """Means of tokens, after a static model's dense layers and normalising."""
    with np.errstate(all="ignore"):
        for number, step in enumerate(steps):
            if step == NORMALISE:
                rows = rows / np.maximum(lengths(rows), 1e-32)[:, None]
            else:
                weight = _widen(np.asarray(parts[f"linear.weight {number}"]))
                bias = _widen(np.asarray(parts.get(f"linear.bias {number}", 0)))
                rows = ACTIVATIONS[step](rows @ weight.T + bias)
        return rows.astype(np.float32, copy=False)


def head_hash(table: NDArray[Any], rows: int) -> list[int | str]:
    """What shows that a table which is read later begins as this one does."""
    return [rows, xxhash.xxh3_128_hexdigest(np.ascontiguousarray(table[:rows]).data)]


def composer_settings(
    tokenizer: Tokenizer, size: int, static: bool, steps: Sequence[str], head: object = None
) -> Attachments:
    """What a `TokenComposer` needs besides the table, in which `size` tokens have a vector."""
    settings = {
        "unknown": tokenizer.unknown,
        "size": size,
        "static": static,
        "steps": steps,
        "head": head,
    }
    return {**tokenizer.attachments, "pooling": json.dumps(settings).encode()}


@dataclass
class TokenComposer:
    """Composes from a token table.

    `parts` has the `composer_settings` and the table of `tokens`. Where a limit
    left the table unread, `fetch` gives the parts in full.
    """

    parts: Attachments
    fetch: Callable[[], Attachments] | None = None
    always = False

    def __call__(self, words: Sequence[str]) -> Floats:
        parts = self.whole_parts()
        made = np.full((len(words), np.shape(parts["tokens"])[1]), np.nan, np.float32)
        partly_unknown = []
        for word, vector, ids in zip(words, made, self._tokenise(words), strict=True):
            if ids:
                vector[:] = token_rows(parts, np.array(ids)).mean(axis=0)
            if self._pooling["unknown"] in ids:
                partly_unknown.append(word)
        if partly_unknown:
            warn(
                "The tokenizer cannot spell part of "
                f"{counted(len(partly_unknown), 'composed word')} ({some(partly_unknown)}). "
                "That part has the unknown token's vector, as in the model."
            )
        return finished(made, self._pooling.get("steps", ()), parts)

    def knows(self, words: Sequence[str]) -> list[bool]:
        return [bool(ids) for ids in self._tokenise(words)]

    def whole_parts(self) -> Attachments:
        if self.fetch and "tokens" not in self.parts:
            whole, head = self.fetch(), self._pooling["head"]
            if (
                kept_in(whole) != kept_in(self.parts)
                or head_hash(np.asarray(whole["tokens"]), head[0]) != head
            ):
                raise FileError(
                    "The model has changed since the first rows of its token table were read, and "
                    "composed words would not fit them. Load it again."
                )
            self.parts = whole
        return self.parts

    def _tokenise(self, words: Sequence[str]) -> list[list[int]]:
        texts = self._splitter.texts(words)
        unknown = self._pooling["unknown"]
        size = self._pooling["size"]
        if self._pooling["static"]:
            # This is model2vec's `encode`: the text as it is, less its unknown tokens.
            every = self._splitter.ids(texts)
            return [[index for index in ids if index != unknown and index < size] for ids in every]

        def is_usable(ids: list[int]) -> bool:
            # A word needs some token that says more than "unknown" or "a word starts here".
            known = [self._splitter.token(index) for index in ids if index != unknown]
            return any(token not in WORD_MARKS for token in known) and max(ids) < size

        return [ids if is_usable(ids) else [] for ids in self._splitter.in_running_text(texts)]

    @cached_property
    def _pooling(self) -> dict[str, Any]:
        return dict(json.loads(bytes(self.parts["pooling"])))

    @cached_property
    def _splitter(self) -> Splitter:
        return Splitter.restored(self.parts)


def _widen(values: NDArray[Any]) -> NDArray[np.float32]:
    if values.dtype == np.uint16:  # BF16 is the upper half of a float32.
        return (values.astype(np.uint32) << 16).view(np.float32)
    with np.errstate(all="ignore"):
        return values.astype(np.float32)

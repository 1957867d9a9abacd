"""A word as the mean of its tokens' rows."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordturn.casing import as_text
from wordturn.errors import warn
from wordturn.support.arrays import Floats, Ints, unit
from wordturn.support.wording import counted, some
from wordturn.vectors import Attachments


def token_rows(parts: Attachments, ids: Ints) -> Floats:
    """Some tokens' vectors. A model2vec model can map tokens to shared rows, and weight them."""
    rows = np.asarray(parts["mapping"])[ids] if "mapping" in parts else ids
    vectors = _widen(np.asarray(parts["tokens"])[rows])
    if "weights" in parts:
        with np.errstate(all="ignore"):
            vectors *= _widen(np.asarray(parts["weights"])[ids, None])
    return vectors


def in_running_text(tokenizer: Any, words: Sequence[str]) -> list[list[int]]:
    """Each word's token ids as they are after another word, with no special tokens around them."""
    # Some tokenizers add a space to the start of a text and some do not, so a word is put first.
    first, *encodings = tokenizer.encode_batch(
        ["a", *(f"a {word}" for word in words)], add_special_tokens=False
    )
    return [encoding.ids[len(first.ids) :] for encoding in encodings]


@dataclass
class TokenComposer:
    """Composes from a token table.

    `parts` has the `tokenizer`, its `pooling` settings and the table of `tokens`. Where a limit
    left the table unread, `fetch` gives the parts in full.
    """

    parts: Attachments
    fetch: Callable[[], Attachments] | None = None
    always = False

    def __call__(self, words: Sequence[str]) -> Floats:
        parts = self.whole_parts()
        made = np.full((len(words), np.shape(parts["tokens"])[1]), np.nan, np.float32)
        unknown, vague = self._pooling["unknown"], []
        for word, vector, ids in zip(words, made, self._tokenise(words), strict=True):
            if ids:
                vector[:] = token_rows(parts, np.array(ids)).mean(axis=0)
            if unknown in ids:
                vague.append(word)
        if vague:
            warn(
                f"The tokenizer cannot spell part of {counted(len(vague), 'composed word')} "
                f"({some(vague)}). That part has the unknown token's vector, as in the model."
            )
        return unit(made).astype(np.float32) if self._pooling["normalise"] else made

    def knows(self, words: Sequence[str]) -> list[bool]:
        return [bool(ids) for ids in self._tokenise(words)]

    def whole_parts(self) -> Attachments:
        if self.fetch and "tokens" not in self.parts:
            self.parts = self.fetch()
        return self.parts

    def _tokenise(self, words: Sequence[str]) -> list[list[int]]:
        # The library refuses a lone surrogate, which a damaged word can hold.
        texts = [as_text(word).encode(errors="replace").decode() for word in words]
        unknown, size = self._pooling["unknown"], self._pooling["size"]
        if self._pooling["static"]:
            # This is model2vec's `encode`: the text as it is, less its unknown tokens.
            encodings = self._tokenizer.encode_batch(texts, add_special_tokens=False)
            return [[i for i in each.ids if i != unknown and i < size] for each in encodings]
        # A word needs some token that says more than "unknown" or "a word starts here".
        empty = {unknown, *map(self._tokenizer.token_to_id, "▁Ġ")}
        return [
            [] if empty.issuperset(ids) or max(ids) >= size else ids
            for ids in in_running_text(self._tokenizer, texts)
        ]

    @cached_property
    def _pooling(self) -> dict[str, Any]:
        return dict(json.loads(bytes(self.parts["pooling"])))

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_buffer(bytes(self.parts["tokenizer"]))


def _widen(values: NDArray[Any]) -> NDArray[np.float32]:
    if values.dtype == np.uint16:  # BF16 is the upper half of a float32.
        return (values.astype(np.uint32) << 16).view(np.float32)
    with np.errstate(all="ignore"):
        return values.astype(np.float32)

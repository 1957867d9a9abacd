"""A word as the mean of its tokens' rows."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from wordturn.casing import as_text
from wordturn.errors import FileError, warn
from wordturn.support.arrays import Floats, Ints, lengths
from wordturn.support.wording import counted, some
from wordturn.vectors import Attachments

UNSPACED = re.compile(
    r"(?=\w)[\u0e00-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff"
    r"\U00020000-\U000323af]+"
)
"""Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han are written without spaces between words."""
WORD_MARKS = ["▁", "Ġ"]
"""The tokens that are only a space, in SentencePiece and in byte-level BPE."""
NORMALISE = "normalise"
ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {"Identity": np.asarray, "Tanh": np.tanh}
"""What may follow a static model's dense layer, by PyTorch's name."""


def readable_text(word: str) -> str:
    """A word as running text has it. Tokenizers refuse a lone surrogate, which damage can leave."""
    return as_text(word).encode(errors="replace").decode()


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
                weight, bias = (parts.get(f"linear.{n} {number}", 0) for n in ("weight", "bias"))
                rows = ACTIVATIONS[step](
                    rows @ _widen(np.asarray(weight)).T + _widen(np.asarray(bias))
                )
        return rows.astype(np.float32, copy=False)


def head_hash(table: NDArray[Any], rows: int) -> list[int | str]:
    """What shows that a table which is read later begins as this one does."""
    return [rows, xxhash.xxh3_128_hexdigest(np.ascontiguousarray(table[:rows]).data)]


def in_running_text(tokenizer: Any, words: Sequence[str]) -> list[list[int]]:
    """Each word's token ids as they are after another word, with no special tokens around them."""
    # Some tokenizers add a space to the start of a text and some do not, so a word is put first.
    texts = [word if UNSPACED.match(word) else f"a {word}" for word in words]
    first, *encodings = tokenizer.encode_batch(["a", *texts], add_special_tokens=False)
    return [
        # SentencePiece puts a space before any text, even one of a script that has none.
        each.ids[int(each.tokens[:1] == ["▁"]) if UNSPACED.match(word) else len(first.ids) :]
        for word, each in zip(words, encodings, strict=True)
    ]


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
        return finished(made, self._pooling.get("steps", ()), parts)

    def knows(self, words: Sequence[str]) -> list[bool]:
        return [bool(ids) for ids in self._tokenise(words)]

    def whole_parts(self) -> Attachments:
        if self.fetch and "tokens" not in self.parts:
            whole, head = self.fetch(), self._pooling["head"]
            if (
                whole.get("tokenizer") != self.parts["tokenizer"]
                or head_hash(np.asarray(whole["tokens"]), head[0]) != head
            ):
                raise FileError(
                    "The model has changed since the first rows of its token table were read, and "
                    "composed words would not fit them. Load it again."
                )
            self.parts = whole
        return self.parts

    def _tokenise(self, words: Sequence[str]) -> list[list[int]]:
        texts = list(map(readable_text, words))
        unknown, size = self._pooling["unknown"], self._pooling["size"]
        if self._pooling["static"]:
            # This is model2vec's `encode`: the text as it is, less its unknown tokens.
            encodings = self._tokenizer.encode_batch(texts, add_special_tokens=False)
            return [[i for i in each.ids if i != unknown and i < size] for each in encodings]
        # A word needs some token that says more than "unknown" or "a word starts here".
        empty = {unknown, *map(self._tokenizer.token_to_id, WORD_MARKS)}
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

"""Word vectors from a transformer's hidden layers, or from its sentence embedding."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from wordturn.casing import as_text
from wordturn.encoders.checkpoint import Checkpoint
from wordturn.encoders.encodings import Batch, Encodings
from wordturn.errors import ArgumentError, warn
from wordturn.support import progress
from wordturn.support.arrays import Bools, Floats, Ints
from wordturn.support.wording import counted, some
from wordturn.vectors import Origin, Vectors, lazy, subset

BATCH_TOKENS = 2048
STAND_IN = "a"
"""A word that any model takes. It is run in place of those that the model cannot read."""
_VAGUE = "vague"
"""A further output, which marks the partly unknown words so that a cached result warns too."""

Tokens = dict[str, list[list[int]]]
"""Each of the model's inputs, for each word."""


@dataclass(frozen=True)
class Encoder:
    """A `Composer` for one output of a transformer. It encodes each list of words only once."""

    checkpoint: Checkpoint
    encodings: Encodings
    layer: int | None
    """None stands for the sentence embedding."""
    together: Sequence[int | None]
    """The outputs that are kept from a forward pass, this one among them."""
    always: bool = True

    def __call__(self, words: Sequence[str]) -> Floats:
        return self._stored(list(words)).matrix

    def vectors(self, words: list[str], name: str) -> Vectors:
        """Vectors whose words are encoded when their matrix is first needed."""
        # One word brings out any fault of the model now. Once it is cached, nothing is loaded.
        dimensions = self([STAND_IN]).shape[1]
        kind = "sentence embedding" if self.layer is None else f"hidden state {self.layer}"
        origin = Origin(f"transformer ({kind})", self.checkpoint.files, composer=self)
        return lazy(words, dimensions, self._stored, name, origin)

    def _stored(self, words: list[str]) -> Vectors:
        if not words:
            return subset(self._stored([STAND_IN]), np.arange(0))
        with suppress(OSError, ValueError, EOFError):  # The file is absent or damaged.
            return self._open(words)
        # The tokenizer refuses a lone surrogate, which a damaged word can hold.
        texts = [as_text(word).encode(errors="replace").decode() for word in words]
        outputs = [*map(_output_name, self.together), _VAGUE]
        self.encodings.write(words, outputs, partial(self._encode, texts))
        return self._open(words)

    def _open(self, words: list[str]) -> Vectors:
        vectors = self.encodings.open(words, _output_name(self.layer))
        if vague := list(compress(words, self.encodings.open(words, _VAGUE).matrix[:, 0])):
            warn(
                f"The tokenizer cannot spell part of {counted(len(vague), 'word')} "
                f"({some(vague)}). The model reads that part as its unknown token."
            )
        return vectors

    def _encode(self, words: Sequence[str]) -> Iterator[Batch]:
        checkpoint = self.checkpoint
        if self.layer is not None and not 0 <= self.layer <= checkpoint.depth:
            raise ArgumentError(
                f"{checkpoint.name} has no such layer. Choose from 0, its input embeddings, "
                f"to {checkpoint.depth}."
            )
        with checkpoint.guarded("run"):
            tokens, readable, vague = _tokenize(checkpoint.tokenizer, words)
        with progress.task(f"Encoding {counted(len(words), 'word')}", len(words)) as advance:
            for rows in _batches([len(ids) for ids in tokens["input_ids"]]):
                with checkpoint.guarded("run"):
                    if self.layer is None:
                        texts = [words[row] if readable[row] else STAND_IN for row in rows]
                        blocks = [self._sentence_embeddings(texts)]
                    else:
                        blocks = self._mean_hidden_states(tokens, rows)
                for block in blocks:
                    block[~readable[rows]] = np.nan
                yield rows, [*blocks, vague[rows, None].astype(np.float32)]
                advance(len(rows))

    def _mean_hidden_states(self, tokens: Tokens, rows: Ints) -> list[Floats]:
        import torch

        network, device = self.checkpoint.network, self.checkpoint.device
        inputs = {
            key: torch.tensor([column[row] for row in rows], device=device)
            for key, column in tokens.items()
        }
        own = 1.0 - inputs.pop("special_tokens_mask")[:, None, :]
        weights = own / own.sum(dim=2, keepdim=True)
        with torch.inference_mode():
            states = network(**inputs, output_hidden_states=True).hidden_states
            return [(weights @ states[layer])[:, 0].cpu().numpy() for layer in self.together]

    def _sentence_embeddings(self, words: list[str]) -> Floats:
        model = self.checkpoint.sentence_model
        return np.array(model.encode(words, batch_size=len(words), show_progress_bar=False))


def is_choice(choice: str) -> bool:
    """Whether the text after a model's `::` asks for an encoder, even if it is malformed."""
    return choice.startswith("layer") or choice == "sentence"


def open_vectors(
    model: str, choice: str, words: list[str], name: str, *, device: str | None, cache: bool
) -> Vectors:
    """The output that `layer=N` or `sentence` names, of a model on the hub or in a folder."""
    if not re.fullmatch(r"layer=-?[0-9]{1,9}|sentence", choice):
        raise ArgumentError(
            f"Cannot understand '::{choice}'. Write ::layer=N, such as ::layer=2, or ::sentence."
        )
    checkpoint = Checkpoint(model, device)
    layer = None if choice == "sentence" else int(choice.removeprefix("layer="))
    if layer is not None and layer < 0:
        layer += checkpoint.depth + 1
    encoder = Encoder(checkpoint, Encodings(checkpoint.label, cache), layer, [layer])
    return encoder.vectors(words, name)


def depth(vectors: Vectors) -> int:
    """The number of the last hidden state of the model behind what `open_vectors` returned."""
    return _encoder_of(vectors).checkpoint.depth


def every_layer(vectors: Vectors, name: str) -> Iterator[Vectors]:
    """The words of what `open_vectors` returned, in each hidden state in turn.

    The first layer to meet a list of words encodes it for them all, in one forward pass.
    """
    encoder, layers = _encoder_of(vectors), range(depth(vectors) + 1)
    for layer in layers:
        yield replace(encoder, layer=layer, together=layers).vectors(vectors.words, name)


def _encoder_of(vectors: Vectors) -> Encoder:
    encoder = vectors.origin.composer
    assert isinstance(encoder, Encoder)
    return encoder


def _output_name(layer: int | None) -> str:
    return "sentence" if layer is None else f"layer{layer}"


def _tokenize(tokenizer: Any, words: Sequence[str]) -> tuple[Tokens, Bools, Bools]:
    """The model's inputs, the words that it can read, and those of them that are partly unknown."""
    # Byte-level BPE spells a word of running text with the space before it. Others add their own.
    bare = partial(tokenizer.encode, add_special_tokens=False)
    space = "" if bare("a a") == 2 * bare("a") else " "
    texts = [space + word for word in (*words, STAND_IN)]
    tokens = tokenizer(texts, return_special_tokens_mask=True)
    # A word needs some token that says more than "unknown" or "a word starts here".
    empty = {tokenizer.unk_token_id, *tokenizer.convert_tokens_to_ids(["▁", "Ġ"])}
    readable, vague = np.zeros((2, len(words)), bool)
    for row, word in enumerate(words):
        ids, special = tokens["input_ids"][row], tokens["special_tokens_mask"][row]
        own = {token for token, added in zip(ids, special, strict=True) if not added}
        readable[row] = (
            bool(word.strip() and own - empty) and len(ids) <= tokenizer.model_max_length
        )
        vague[row] = readable[row] and tokenizer.unk_token_id in own
    chosen = np.where(readable, np.arange(len(words)), -1)
    return {key: [column[row] for row in chosen] for key, column in tokens.items()}, readable, vague


def _batches(lengths: Sequence[int]) -> Iterator[Ints]:
    """Positions of words with equally many tokens, so that no batch needs padding."""
    for length in np.unique(lengths):
        rows = np.flatnonzero(np.equal(lengths, length))
        size = max(BATCH_TOKENS // length, 1)
        yield from (rows[start : start + size] for start in range(0, len(rows), size))

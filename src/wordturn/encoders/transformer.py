"""Word vectors from a transformer's hidden layers, or from its sentence embedding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from wordturn.dialect import option
from wordturn.encoders.checkpoint import Checkpoint
from wordturn.encoders.context import Context
from wordturn.encoders.encodings import EncodedFile, Encodings
from wordturn.encoders.running import HiddenStates, Runner, Sentences, batches, pooling_of
from wordturn.encoders.texts import partly_unknown_words, warn_of_partly_unknown
from wordturn.errors import ArgumentError, FileError
from wordturn.support.arrays import Floats
from wordturn.vectors import Origin, Vectors, lazy, trusted

Output = tuple[int, int] | None
"""The first and last hidden state to be averaged. None stands for the sentence embedding."""


@dataclass(frozen=True)
class Encoder:
    """A `Composer` for one output of a transformer. It encodes each word only once."""

    checkpoint: Checkpoint
    encodings: Encodings
    context: Context
    output: Output
    """The context's layers, counted from the first."""
    together: Sequence[Output]
    """The outputs that are kept from a forward pass, this one among them."""
    widths: Sequence[int]
    """The dimensions of every hidden state, or of the sentence embedding alone."""
    pooling: str | None
    always: bool = True

    def __call__(self, words: Sequence[str]) -> Floats:
        matrix = np.empty((len(words), self._dimensions), np.float32)
        for file in self._files_with_warning(words):
            matrix[file.places] = file.matrix[file.rows]
        return matrix

    def vectors(self, words: list[str], name: str) -> Vectors:
        """Vectors whose words are encoded when their matrix is first needed."""
        files = self.checkpoint.files
        if self.context.file:
            files += (self.context.file,)
        kind = f"transformer ({_describe(self.output)})"
        origin = Origin(kind, files, composer=self, pooling=self.pooling)
        return lazy(words, self._dimensions, self._stored, f"{name}::{self.context}", origin)

    @property
    def _dimensions(self) -> int:
        return self.widths[self.output[0] if self.output else 0]

    def _stored(self, words: list[str]) -> Vectors:
        """The words' rows from one file, which a cluster's workers can map."""
        files = self._files_with_warning(words)
        if len(files) > 1:
            self.encodings.merge(_describe(self.output), words, files)
            files = self._files(words)
        if len(files) == 1:
            return files[0].vectors(words)
        return trusted(words, self(words), "", Origin())

    def _files_with_warning(self, words: Sequence[str]) -> list[EncodedFile]:
        files = self._files(words)
        partly_unknown = {word for file in files for word in file.partly_unknown}
        warn_of_partly_unknown([word for word in words if word in partly_unknown])
        return files

    def _files(self, words: Sequence[str]) -> list[EncodedFile]:
        """The files that hold the words, after encoding those that none had."""
        files, missing = self.encodings.find(_describe(self.output), words)
        if missing:
            self._encode(missing)
            files, missing = self.encodings.find(_describe(self.output), words)
        if missing:
            raise FileError(
                f"Another program removed the encoded words of {self.checkpoint.name} from the "
                f"cache. Try again, or use {option('cache', False)}."
            )
        return files

    def _encode(self, words: list[str]) -> None:
        guard = partial(self.checkpoint.guarded, "run")
        with guard():
            runner = self._runner()
            filled = runner.fill(words)
        outputs = [_describe(output) for output in self.together]
        encode = partial(batches, runner, filled, guard)
        self.encodings.write(outputs, words, partly_unknown_words(words, filled), encode)

    def _runner(self) -> Runner:
        checkpoint = self.checkpoint
        if self.output is None:
            return Sentences(checkpoint.sentence_model, self.context.templates)
        outputs = [range(first, last + 1) for first, last in filter(None, self.together)]
        return HiddenStates(checkpoint.text_model, checkpoint.tokenizer, self.context, outputs)


def open_vectors(
    checkpoint: Checkpoint, context: Context, words: list[str], name: str, cache: bool
) -> Vectors:
    """The output that the context names. `name` is the model's alone."""
    # The layer is in each file's name, and templates count by their text, wherever they were read.
    # An offline copy may lack the model's modules, and is then pooled in another way.
    key = (
        replace(context, layers=None, file=None),
        context.layers is None and checkpoint.has_modules,
    )
    encodings = Encodings(checkpoint.label, key, cache, checkpoint.earlier_labels)
    output = None
    if context.layers is None:
        facts = encodings.facts("sentence", partial(_sentence_facts, checkpoint))
    else:
        facts = encodings.facts("layers", lambda: {"widths": checkpoint.text_model.widths})
        output = _counted_from_first(context.layers, len(facts["widths"]) - 1, checkpoint.name)
    encoder = Encoder(
        checkpoint, encodings, context, output, [output], facts["widths"], facts.get("pooling")
    )
    return encoder.vectors(words, name)


def _sentence_facts(checkpoint: Checkpoint) -> dict[str, Any]:
    model = checkpoint.sentence_model
    with checkpoint.guarded("run"):
        return {"widths": Sentences(model).widths, "pooling": pooling_of(model)}


def _counted_from_first(layers: tuple[int, int], last_layer: int, name: str) -> tuple[int, int]:
    first, last = (layer if layer >= 0 else layer + last_layer + 1 for layer in layers)
    if not 0 <= first <= last <= last_layer:
        raise ArgumentError(
            f"{name} has no such layer. Choose from 0, its input embeddings, to {last_layer}, "
            "and give the lower end of a range first."
        )
    return first, last


def depth(vectors: Vectors) -> int:
    """The number of the last hidden state of the model behind what `open_vectors` returned."""
    return len(_encoder_of(vectors).widths) - 1


def every_layer(vectors: Vectors, name: str) -> Iterator[Vectors]:
    """The words of what `open_vectors` returned, in each hidden state in turn.

    The first layer to meet a word encodes it for them all, in one forward pass.
    """
    encoder = _encoder_of(vectors)
    outputs = [(layer, layer) for layer in range(depth(vectors) + 1)]
    for output in outputs:
        context = replace(encoder.context, layers=output)
        layer = replace(encoder, context=context, output=output, together=outputs)
        yield layer.vectors(vectors.words, name)


def _encoder_of(vectors: Vectors) -> Encoder:
    encoder = vectors.origin.composer
    assert isinstance(encoder, Encoder)
    return encoder


def _describe(output: Output) -> str:
    if output is None:
        return "sentence embedding"
    first, last = output
    return f"hidden state {first}" if first == last else f"hidden states {first} to {last}"

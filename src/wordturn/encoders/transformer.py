"""Word vectors from a transformer's hidden layers, or from its sentence embedding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from wordturn.dialect import option
from wordturn.encoders.checkpoint import Checkpoint
from wordturn.encoders.context import Context
from wordturn.encoders.encodings import Batch, Encodings, Part
from wordturn.encoders.running import HiddenStates, Runner, Sentences, batches
from wordturn.encoders.texts import vague_words, warn_of_vague
from wordturn.errors import ArgumentError, FileError
from wordturn.support.arrays import Floats
from wordturn.vectors import Origin, Vectors, lazy, trusted

Output = tuple[int, int] | None
"""The first and last hidden state to be averaged. None stands for the sentence embedding."""

_WIDTH = "width of "
"""A further output of one empty row, from which a cached model's dimensions are known."""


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
    always: bool = True

    def __call__(self, words: Sequence[str]) -> Floats:
        matrix = np.empty((len(words), self._dimensions), np.float32)
        for part in self._parts(words):
            matrix[part.places] = part.matrix[part.rows]
        return matrix

    def vectors(self, words: list[str], name: str) -> Vectors:
        """Vectors whose words are encoded when their matrix is first needed."""
        files = (*self.checkpoint.files, *filter(None, [self.context.file]))
        origin = Origin(f"transformer ({_describe(self.output)})", files, composer=self)
        return lazy(words, self._dimensions, self._stored, f"{name}::{self.context}", origin)

    @cached_property
    def _dimensions(self) -> int:
        """Asking brings out any fault of the model. Once this is cached, nothing is loaded."""

        def write(blank: list[str]) -> None:
            with self.checkpoint.guarded("run"):
                blocks = [np.zeros((1, width)) for width in self._runner().widths]
            self._write(_WIDTH, blank, [], lambda: [(np.arange(1), blocks)])

        return self._found(_WIDTH, [""], write)[0].mapped.shape[1]

    def _stored(self, words: list[str]) -> Vectors:
        """The words' rows from one file, which a cluster's workers can map."""
        if not words:
            return trusted(words, self(words), "", Origin())
        parts = self._parts(words)
        if len(parts) > 1:
            self.encodings.merge(_describe(self.output), words, parts)
            parts = self._found("", words, self._encode)
        return (
            parts[0].vectors(words)
            if len(parts) == 1
            else trusted(words, self(words), "", Origin())
        )

    def _parts(self, words: Sequence[str]) -> list[Part]:
        parts = self._found("", words, self._encode)
        vague = {word for part in parts for word in part.vague}
        warn_of_vague([word for word in words if word in vague])
        return parts

    def _found(
        self, kind: str, words: Sequence[str], write: Callable[[list[str]], None]
    ) -> list[Part]:
        find = partial(self.encodings.find, kind + _describe(self.output), words)
        parts, missing = find()
        if missing:
            write(missing)
            parts, missing = find()
        if missing:
            raise FileError(
                f"Another program removed the encoded words of {self.checkpoint.name} from the "
                f"cache. Try again, or use {option('cache', False)}."
            )
        return parts

    def _write(
        self, kind: str, words: list[str], vague: list[str], made: Callable[[], Iterable[Batch]]
    ) -> None:
        self.encodings.write([kind + _describe(one) for one in self.together], words, vague, made)

    def _encode(self, words: list[str]) -> None:
        guard = partial(self.checkpoint.guarded, "run")
        with guard():
            runner = self._runner()
            filled = runner.fill(words)
        self._write("", words, vague_words(words, filled), partial(batches, runner, filled, guard))

    def _runner(self) -> Runner:
        checkpoint = self.checkpoint
        if self.output is None:
            return Sentences(checkpoint.sentence_model, self.context.templates)
        if not 0 <= self.output[0] <= self.output[1] <= checkpoint.depth:
            raise ArgumentError(
                f"{checkpoint.name} has no such layer. Choose from 0, its input embeddings, "
                f"to {checkpoint.depth}, and give the lower end of a range first."
            )
        outputs = [range(first, last + 1) for first, last in filter(None, self.together)]
        return HiddenStates(checkpoint.network, checkpoint.tokenizer, self.context, outputs)


def open_vectors(
    checkpoint: Checkpoint, context: Context, words: list[str], name: str, cache: bool
) -> Vectors:
    """The output that the context names. `name` is the model's alone."""
    output = None
    if context.layers:
        first, last = (n if n >= 0 else n + checkpoint.depth + 1 for n in context.layers)
        output = first, last
    # The layer is in each file's name, and templates count by their text, wherever they were read.
    key = replace(context, layers=None, file=None)
    encodings = Encodings(checkpoint.label, key, cache, checkpoint.earlier_labels)
    return Encoder(checkpoint, encodings, context, output, [output]).vectors(words, name)


def depth(vectors: Vectors) -> int:
    """The number of the last hidden state of the model behind what `open_vectors` returned."""
    return _encoder_of(vectors).checkpoint.depth


def every_layer(vectors: Vectors, name: str) -> Iterator[Vectors]:
    """The words of what `open_vectors` returned, in each hidden state in turn.

    The first layer to meet a word encodes it for them all, in one forward pass.
    """
    encoder, outputs = _encoder_of(vectors), [(n, n) for n in range(depth(vectors) + 1)]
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

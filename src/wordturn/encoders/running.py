"""From filled templates to the words' vectors, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wordturn.encoders.context import SLOT, Context
from wordturn.encoders.encodings import Batch
from wordturn.encoders.network import TextModel, is_out_of_memory
from wordturn.encoders.texts import Texts, fill_template
from wordturn.errors import WordturnError
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints, as_array
from wordturn.support.wording import counted, quoted

BATCH_TOKENS = 2048


@dataclass
class HiddenStates:
    """Gives each word a mean of hidden states for each of several ranges of layers."""

    model: TextModel
    tokenizer: Any
    context: Context
    outputs: Sequence[range]

    def __post_init__(self) -> None:
        self._beginnings: dict[tuple[int, ...], Any] = {}

    @property
    def widths(self) -> list[int]:
        return [self.model.widths[layers[0]] for layers in self.outputs]

    def fill(self, words: Sequence[str]) -> list[Texts]:
        filled = [
            fill_template(self.tokenizer, each, words, running=True)
            for each in self.context.templates
        ]
        for texts in filled:
            ids = texts.inputs["input_ids"]
            # A token that was added to the tokenizer alone has no row in the model.
            texts.own[[max(row, default=0) >= self.model.tokens for row in ids]] = 0
            texts.own[texts.lengths + len(self._start) > self.tokenizer.model_max_length] = 0
        return filled

    def __call__(self, texts: Texts, rows: Ints) -> list[Floats]:
        inputs = {key: np.array([each[row] for row in rows]) for key, each in texts.inputs.items()}
        own = texts.own[rows]
        past = None
        if self.model.is_causal:
            # What follows a word cannot change its states.
            ids = np.insert(inputs["input_ids"][:, : own.max()], 0, np.c_[self._start], axis=1)
            own = own + len(self._start)
            shared = _shared_length(ids[:, : own.min()])
            if shared and self.model.can_resume:
                past = self._beginning(ids[0, :shared])
                ids = ids[:, shared:]
                own = own - shared
            inputs = {"input_ids": ids}
        states = self.model.states(inputs, max(layers.stop for layers in self.outputs), past)
        places = np.arange(states[0].shape[1])
        first, stop = own[:, :1], own[:, 1:]
        chosen = {
            "mean": (first <= places) & (places < stop),
            "first": places == first,
            "last": places == stop - 1,
        }[self.context.pool]
        weights = states[0].float().new_tensor(chosen / chosen.sum(axis=1, keepdims=True))[:, None]
        pooled = [[weights @ states[layer].float() for layer in layers] for layers in self.outputs]
        return [as_array(sum(each) / len(each))[:, 0] for each in pooled]

    def _beginning(self, ids: Ints) -> Any:
        """The keys and values of the tokens that many texts begin with, computed once."""
        key = tuple(ids.tolist())
        if key not in self._beginnings:
            self._beginnings[key] = self.model.beginning(ids)
        return self._beginnings[key]

    @cached_property
    def _start(self) -> Ints:
        """A newline, for a causal model that would otherwise meet a word at position 0.

        The states there are huge, and alike for all words. The model's own BOS token is no remedy:
        in an instruction-tuned model it announces a role.
        """
        specials = self.tokenizer("a", return_special_tokens_mask=True)["special_tokens_mask"]
        if self.context.start == "auto" and self.model.is_causal and not specials[0]:
            return np.array(self.tokenizer.encode("\n", add_special_tokens=False), np.int64)
        return np.empty(0, np.int64)


def _shared_length(ids: Ints) -> int:
    """How many tokens at the start are the same in every row."""
    differing = np.flatnonzero((ids != ids[0]).any(axis=0))
    return int(differing[0] if len(differing) else ids.shape[1])


def pooling_of(model: Any) -> str:
    """How a `SentenceTransformer` reads a text and makes one vector of it, for a signature."""
    modes: list[str] = []
    for module in model:
        mode = getattr(module, "pooling_mode", ())
        modes += [mode] if isinstance(mode, str) else mode
    if "message" in getattr(model[0], "modality_config", ()):
        modes.append("chat template")
    return ",".join(modes)


@dataclass
class Sentences:
    """Gives each word what a `SentenceTransformer` makes of the whole filled template."""

    model: Any
    templates: Sequence[str] = (SLOT,)

    @cached_property
    def widths(self) -> list[int]:
        return [len(self.model.encode("a", show_progress_bar=False))]

    def fill(self, words: Sequence[str]) -> list[Texts]:
        return [
            fill_template(self._tokenizer, each, words, running=False) for each in self.templates
        ]

    def __call__(self, texts: Texts, rows: Ints) -> list[Floats]:
        batch = [texts.texts[row] for row in rows]
        made = self.model.encode(batch, batch_size=len(batch), show_progress_bar=False)
        return [np.array(made, np.float32)]

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import PreTrainedTokenizerFast

        tokenizer = self.model.tokenizer
        if callable(tokenizer):
            return tokenizer
        # A static model has the bare tokenizer of the `tokenizers` library.
        unknown = getattr(tokenizer.model, "unk_token", None)
        return PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token=unknown)


Runner = HiddenStates | Sentences


def batches(
    runner: Runner,
    filled: Sequence[Texts],
    guard: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Iterator[Batch]:
    """Each word's mean over the templates, or NaN if the model cannot read it.

    Words of equally many tokens go together, so that no batch needs padding.
    """
    readable = np.all([texts.readable for texts in filled], axis=0)
    lengths = np.stack([texts.lengths for texts in filled], axis=1)
    budget = BATCH_TOKENS
    with progress.task(f"Encoding {counted(len(readable), 'word')}", len(readable)) as advance:
        for kind in np.unique(lengths[readable], axis=0):
            waiting = np.flatnonzero(readable & (lengths == kind).all(axis=1))
            while len(rows := waiting[: max(budget // kind.max(), 1)]):
                with guard():
                    blocks = _mean_unless_too_large(runner, filled, rows)
                if blocks is None:
                    budget = len(rows) * kind.max() // 2
                    continue
                yield rows, blocks
                waiting = waiting[len(rows) :]
                advance(len(rows))
        if len(rows := np.flatnonzero(~readable)):
            with guard():
                blocks = [np.full((len(rows), width), np.nan, "f4") for width in runner.widths]
            yield rows, blocks
            advance(len(rows))


def _mean_unless_too_large(
    runner: Runner, filled: Sequence[Texts], rows: Ints
) -> list[Floats] | None:
    """Some words' vectors; None if the GPU has no room for so many at once."""
    try:
        sums = runner(filled[0], rows)
        for texts in filled[1:]:
            sums = list(map(np.add, sums, runner(texts, rows)))
    except RuntimeError as error:
        if len(rows) == 1 or not is_out_of_memory(error):
            raise
        return None
    if not (finite := np.all([np.isfinite(block).all(axis=1) for block in sums], axis=0)).all():
        text = filled[0].texts[rows[finite.argmin()]]
        raise WordturnError(
            f"The model gives NaN or infinity for {quoted(text)}. "
            "If it runs in float16, use bfloat16. Otherwise its weights are damaged or diverged."
        )
    return [block / len(filled) for block in sums]

"""A transformer's hidden states, for no more work than they need.

Architectures differ, so a few trial texts show what this one allows: stopping before its last
block, and going on from the keys and values of a beginning that many texts share. A short cut is
taken only if it gave the plain pass's states in the trial.
"""

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import Any

import numpy as np

from wordturn.support.arrays import Ints

Tensor = Any
Call = tuple[Any, int]
"""A block, and how often it has run before in this pass: ALBERT runs one again and again."""

_TRIAL = np.array([[0, 1, 2, 3, 4], [0, 1, 5, 6, 7]])
_TRIAL_SHARED = 2
_ROUNDING, _HALF_ROUNDING = 5e-5, 5e-2
"""How far a state may move, as a share of its length, when only the order of a sum changes."""


class _Enough(Exception):
    """Ends a forward pass."""


class TextModel:
    """The part of a model that reads text."""

    def __init__(self, module: Any, ordinary_ids: Ints) -> None:
        import torch

        # The trial's tokens lie far apart, since neighbours can be untrained and alike.
        self._trial = ordinary_ids[_TRIAL * len(ordinary_ids) // (_TRIAL.max() + 1)]
        self._module = module
        self._tolerance = _ROUNDING if module.dtype == torch.float32 else _HALF_ROUNDING
        self.tokens: int = module.get_input_embeddings().num_embeddings
        lists = [part for part in module.modules() if isinstance(part, torch.nn.ModuleList)]
        given: dict[Call, Tensor] = {}
        with _watching(
            {block for blocks in lists for block in blocks},
            lambda call, state: given.update({call: self._active(state).clone()}),
        ):
            self._expected = self._plain({"input_ids": self._trial})
        self._calls = _calls_given(self._expected[:-1], given)
        """For each state but the last, the call that is given it. Without these, all blocks run."""
        self.widths = [int(state.shape[-1]) for state in self._expected]
        first, second = self._expected[-1][:, :_TRIAL_SHARED]
        # Half precision's rounding could hide what an encoder takes from later tokens.
        claimed = any(getattr(part, "is_causal", False) for part in module.modules())
        self.is_causal = _agree(first, second, self._tolerance if claimed else _ROUNDING)
        """Whether a token's states are the same whatever follows it."""

    @cached_property
    def can_resume(self) -> bool:
        """Whether `states` can go on from a `beginning`, by one token and by several."""
        with suppress(Exception):  # A model without keys and values fails in a way of its own.
            past = self.beginning(self._trial[0, :_TRIAL_SHARED])
            return self.is_causal and all(
                _agree(found, expected[:, part], self._tolerance)
                for part in (slice(_TRIAL_SHARED, _TRIAL_SHARED + 1), slice(_TRIAL_SHARED, None))
                for found, expected in zip(
                    self.states({"input_ids": self._trial[:, part]}, len(self._expected), past),
                    self._expected,
                    strict=True,
                )
            )
        return False

    def beginning(self, ids: Ints) -> Any:
        """The keys and values of some tokens."""
        return self._run({"input_ids": ids[None]}, use_cache=True).past_key_values

    def states(self, inputs: Mapping[str, Ints], count: int, past: Any = None) -> list[Tensor]:
        """The first `count` hidden states of equally long texts, which follow any `beginning`."""
        import torch

        options: dict[str, Any] = {}
        if past is not None:
            # The pass adds to the keys and values, so each text gets a copy.
            options = {"past_key_values": copy.deepcopy(past), "use_cache": True}
            options["past_key_values"].reorder_cache(torch.zeros(len(inputs["input_ids"])).long())
        if count > len(self._calls):
            return self._plain(inputs, **options)[:count]
        calls = self._calls[:count]
        states = []

        def keep(call: Call, state: Tensor) -> None:
            if call in calls:
                states.append(self._active(state).clone())
            if call == calls[-1]:
                raise _Enough

        with _watching({block for block, _ in calls}, keep), suppress(_Enough):
            self._run(inputs, **options)
        return states

    def _plain(self, inputs: Mapping[str, Ints], **options: Any) -> list[Tensor]:
        output = self._run(inputs, output_hidden_states=True, **options)
        return list(map(self._active, output.hidden_states))

    def _run(self, inputs: Mapping[str, Ints], **options: Any) -> Any:
        import torch

        tensors = {
            key: torch.tensor(ids, device=self._module.device) for key, ids in inputs.items()
        }
        with torch.inference_mode():
            return self._module(**tensors, **options)

    def _active(self, state: Tensor) -> Tensor:
        """Gemma 3n carries several streams, of which attention reads one."""
        stream = getattr(self._module.config, "altup_active_idx", None)
        return state[stream] if stream is not None and state.ndim == 4 else state


def is_out_of_memory(error: Exception) -> bool:
    """CUDA's error has a class of its own, but Apple's GPUs raise a plain one."""
    return isinstance(error, RuntimeError) and "out of memory" in str(error)


def _agree(found: Tensor, expected: Tensor, tolerance: float) -> bool:
    error = (found.float() - expected.float()).norm(dim=-1)
    return bool((error <= tolerance * expected.float().norm(dim=-1)).all())


def _calls_given(states: Iterable[Tensor], given: Mapping[Call, Tensor]) -> list[Call]:
    """The call that was given each state, in order, for as long as there is one."""
    calls = []
    later = iter(given.items())
    for state in states:
        call = next((call for call, tensor in later if state.equal(tensor.to(state.dtype))), None)
        if call is None:
            break
        calls.append(call)
    return calls


@contextmanager
def _watching(blocks: Iterable[Any], see: Callable[[Call, Tensor], None]) -> Iterator[None]:
    """Show the state that each of these blocks is given, before the block runs."""
    runs: Counter[Any] = Counter()

    def hook(block: Any, arguments: tuple[Any, ...], named: dict[str, Any]) -> None:
        state = arguments[0] if arguments else named.get("hidden_states")
        runs[block] += 1
        if hasattr(state, "clone"):
            see((block, runs[block] - 1), state)

    with ExitStack() as hooks:
        for block in blocks:
            hooks.enter_context(block.register_forward_pre_hook(hook, with_kwargs=True))
        yield

"""Short cuts through the forward pass, half precision and a GPU's memory."""

import numpy as np
import pytest
import tiny_transformers as tiny
import torch
import transformers
from numpy.testing import assert_allclose
from tiny_transformers import encode
from transformers.models.gpt2.modeling_gpt2 import GPT2Block

import wordturn as wt
from wordturn.encoders import running

WORDS = ["kings", "man", "queen", "new york", "girls"]


@pytest.mark.parametrize(
    ("kind", "start", "before", "after", "stops", "resumes"),
    [
        ("albert", "", 3, 2, True, False),
        ("xlnet", "", 2, 2, False, False),
        ("mamba", "\n", 3, 1, False, False),
        ("mixtral", "", 3, 1, True, True),
        ("clip", "", 3, 2, True, False),
        ("siglip", "", 3, 2, True, False),
        ("gemma3", "", 3, 1, True, True),
        ("gemma3n", "", 3, 1, True, True),
        ("qwen3_5", "", 3, 1, True, True),
        ("mistral3", "", 3, 1, True, True),
        ("t5gemma", "", 3, 1, True, False),
    ],
)
def test_every_architecture_gives_the_plain_passs_states(
    tmp_path, kind, start, before, after, stops, resumes
):
    folder = (tiny.save if kind in tiny.KINDS else tiny.save_nested)(kind, tmp_path)
    texts = [f"{start}a new {word} boy" for word in WORDS]
    expected = tiny.hidden_states(folder, texts, before, after)
    for layer in (1, -1):
        encoder = wt.load(f"{folder}::layer={layer}::template=a new {{}} boy").origin.composer
        assert_allclose(encoder(WORDS), expected[layer], atol=2e-5)
    network = encoder.checkpoint.text_model
    assert (len(network._calls) == tiny.DEPTH, network.can_resume) == (stops, resumes)


@pytest.mark.parametrize("layer", [0, 1, 2])
def test_no_later_block_runs_and_a_shared_beginning_runs_once(gpt2, cache, monkeypatch, layer):
    encoder = wt.load(f"{gpt2}::layer={layer}::template=a new {{}} boy").origin.composer
    encoder(["kings"])
    tokens, forward = [], GPT2Block.forward

    def counting(self, state, *arguments, **options):
        tokens.append(state.shape[:2].numel())
        return forward(self, state, *arguments, **options)

    monkeypatch.setattr(GPT2Block, "forward", counting)
    encoder(tiny.WORDS)
    beginning = ["\n", "a", " new"]
    assert sum(tokens) == tiny.DEPTH * len(beginning) + layer * len(tiny.WORDS)


@pytest.mark.parametrize(
    ("kind", "choice", "dtype"),
    [
        ("bert", "layer=2", "bfloat16"),
        ("gpt2", "layer=2", "float16"),
        ("bert", "sentence", "bfloat16"),
    ],
)
def test_half_precision_never_loads_float32(request, cache, monkeypatch, kind, choice, dtype):
    source = f"{request.getfixturevalue(kind)}::{choice}"
    exact, loaded = encode(source, WORDS), []
    load = transformers.PreTrainedModel.from_pretrained.__func__

    def recording(*arguments, **options):
        result = load(*arguments, **options)
        loaded.append((result[0] if isinstance(result, tuple) else result).dtype)
        return result

    monkeypatch.setattr(transformers.PreTrainedModel, "from_pretrained", classmethod(recording))
    found = encode(f"{source}::dtype={dtype}", WORDS)
    assert set(loaded) == {getattr(torch, dtype)}
    assert found.dtype == np.float32
    assert 0 < np.abs(found - exact).max() < 0.05


def test_half_precision_does_not_make_an_encoder_look_causal(bert, cache):
    encoder = wt.load(f"{bert}::layer=1::dtype=bfloat16").origin.composer
    assert not encoder.checkpoint.text_model.is_causal


@pytest.mark.parametrize(
    "error",
    [torch.OutOfMemoryError("CUDA out of memory."), RuntimeError("MPS backend out of memory")],
)
def test_a_batch_that_does_not_fit_is_halved(bert, cache, monkeypatch, error):
    sizes, room, run = [], [2], running.HiddenStates.__call__

    def crowded(self, texts, rows):
        sizes.append(len(rows))
        if len(rows) > room[0]:
            raise error
        return run(self, texts, rows)

    monkeypatch.setattr(running.HiddenStates, "__call__", crowded)
    expected = tiny.hidden_states(bert, tiny.WORDS, 1, 1)[1]
    assert_allclose(encode(f"{bert}::layer=1", tiny.WORDS), expected, atol=1e-5)
    assert sizes == [9, 4, 2, 2, 2, 2, 1]
    room[0] = 0
    with pytest.raises(wt.WordturnError, match="does not fit in the GPU's memory"):
        encode(f"{bert}::layer=1", ["kings"])

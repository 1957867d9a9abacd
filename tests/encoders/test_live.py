"""A model that the caller holds, and goes on training."""

import numpy as np
import pytest
import tiny_transformers as tiny
import torch
from numpy.testing import assert_allclose, assert_array_equal
from sentence_transformers import SentenceTransformer

import wordturn as wt

QUESTION = "man", "woman", "kings"


@pytest.fixture
def model(bert):
    return SentenceTransformer(str(bert), device="cpu")


def train(model, token=None):
    """Move every token's row, or one token's."""
    rows = model[0].auto_model.get_input_embeddings().weight.data
    rows = rows if token is None else rows[model.tokenizer.vocab[token]]
    rows += torch.randn(rows.shape, generator=torch.Generator().manual_seed(0))


def answers(vectors, **options):
    rows = wt.solve(vectors, *QUESTION, methods="offset", **options).rows
    return {row["word"]: row["score"] for row in rows}


def fresh(model):
    words = [*tiny.WORDS, "kings"]
    return wt.Vectors(words, model.encode(words))


def test_a_task_uses_the_present_weights(model):
    following = wt.embed(model)
    centred = wt.transform(following, "centre")
    assert (following.words, following.dimensions) == (tiny.WORDS, tiny.WIDTH)
    for _ in range(2):
        now = fresh(model)
        assert answers(model) == answers(following) == pytest.approx(answers(now), abs=1e-4)
        moved = wt.Vectors(now.words, now.matrix - now.matrix[:-1].mean(axis=0))
        assert answers(centred) == pytest.approx(answers(moved), abs=1e-4)
        train(model)


@pytest.mark.parametrize("token", [None, "##s"])
def test_listed_words_keep_their_rows_and_are_never_mixed_with_new_ones(model, token):
    vectors = wt.embed(model, tiny.WORDS)
    assert_allclose(vectors.matrix, fresh(model).matrix[:-1], atol=1e-5)
    before = np.array(vectors.matrix)
    assert answers(vectors)
    train(model, token)
    with pytest.warns(wt.WordturnWarning, match="these are its earlier vectors"):
        assert_array_equal(wt.load(vectors).matrix, before)
    with pytest.warns(wt.WordturnWarning), pytest.raises(wt.ArgumentError, match="would not fit"):
        answers(vectors)


def test_a_function_is_followed_too():
    table = dict(
        zip([*tiny.WORDS, "kings"], np.random.default_rng(0).normal(size=(10, 4)), strict=True)
    )
    following = wt.embed(lambda words: [table[word] for word in words])
    listed = wt.embed(lambda words: [table[word] for word in words], tiny.WORDS)
    for _ in range(2):
        assert answers(following, candidates=tiny.WORDS) == pytest.approx(answers(table), abs=1e-5)
        table.update({word: row + 1 for word, row in table.items()})
    with pytest.warns(wt.WordturnWarning), pytest.raises(wt.ArgumentError, match="would not fit"):
        answers(listed)


def test_an_encoder_that_never_repeats_itself_has_not_changed():
    random = np.random.default_rng(0)
    vectors = wt.embed(lambda words: random.normal(1, 1e-3, (len(words), 8)), tiny.WORDS)
    assert answers(vectors)


def test_the_model_is_left_as_it_was(model):
    model.train()
    model[0].auto_model.embeddings.eval()

    def state():
        modes = [part.training for part in model.modules()]
        return modes, model.device, torch.get_rng_state().tolist(), torch.is_grad_enabled()

    before = state()
    assert answers(model) == answers(model)
    assert state() == before


def test_only_the_words_in_use_are_encoded(model, monkeypatch):
    seen, encode = set(), model.encode
    monkeypatch.setattr(
        model, "encode", lambda words, **how: seen.update(words) or encode(words, **how)
    )
    answers(model, candidates=["queen", "boy"])
    assert seen == {*QUESTION, "queen", "boy"}


def test_the_device_is_the_callers_to_choose(model):
    with pytest.warns(wt.WordturnWarning, match="device is not used"):
        wt.load(model, device="cpu")

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import wordturn as wt
from wordturn.encoders import embed

MEANINGS = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}


def spell(words):
    return [[len(word), sum(map(ord, word)) % 1000] for word in words]


@settings(max_examples=25)
@given(st.lists(st.text(max_size=8), min_size=1, max_size=20), st.integers(1, 5))
def test_each_word_gets_its_own_row_whatever_the_batches(words, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(embed, "BATCH_WORDS", size)
        vectors = wt.embed(spell, iter(words))
    assert vectors.words == list(dict.fromkeys(words))
    assert_array_equal(vectors.matrix, spell(vectors.words))


@pytest.mark.parametrize(
    "convert",
    [
        np.array,
        lambda rows: torch.tensor(rows, dtype=torch.bfloat16, requires_grad=True),
        lambda rows: [torch.tensor(row) for row in rows],
    ],
)
def test_an_encode_method_may_return_arrays_or_tensors(convert):
    class Model:
        def __call__(self, features):
            raise AssertionError("A PyTorch module's call takes tensors, not words.")

        def encode(self, words):
            return convert([MEANINGS[word] for word in words])

    vectors = wt.embed(Model(), MEANINGS)
    assert (vectors.name, vectors.matrix.dtype) == ("Model", np.float32)
    assert vectors.matrix.tolist() == list(MEANINGS.values())


def test_a_task_encodes_the_words_that_it_lacks():
    def encoder(words):
        return [MEANINGS.get(word, [np.nan] * 3) for word in words]

    questions = [("man", "woman", "king", "queen"), ("man", "woman", "king", "unheard")]
    row = wt.evaluate(wt.embed(encoder, ["man", "king"]), {"q": questions}, "offset").rows[0]
    assert (row["questions"], row["covered"], row["correct_at_1"]) == (2, 1, 1)


@pytest.mark.parametrize(
    ("encoder", "words", "message"),
    [
        ("hf:some/model", ["a"], "use wt.load"),
        (None, ["a"], "got NoneType"),
        (spell, "king", "one string"),
        (spell, [], "at least one word"),
        (lambda words: np.ones(3), ["a", "b", "c"], r"a row for each; got shape \(3,\)"),
        (lambda words: np.ones((1, 3)), ["a", "b"], r"got shape \(1, 3\)"),
        (lambda words: np.ones((2, 4, 3)), ["a", "b"], r"got shape \(2, 4, 3\)"),
        (lambda words: [[1] * len(word) for word in words], ["a", "bb"], "got list"),
        (lambda words: {"vectors": 1}, ["a"], "got dict"),
        (lambda words: np.eye(len(words)), list(map(str, range(300))), "one size"),
    ],
)
def test_bad_arguments_are_refused(encoder, words, message):
    with pytest.raises(wt.ArgumentError, match=message):
        wt.embed(encoder, words)

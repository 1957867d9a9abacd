"""The script that fits the reranker."""

import numpy as np
import pytest
from plain_consensus import planted

from scripts.consensus import describing, episodes, sources, training
from wordturn.methods.consensus.features import Features
from wordturn.methods.consensus.network import fitted_network


def made_up(count, features, decisive):
    """Shortlists of 8, whose right word is highest in one feature. No feature is standardised."""
    random = np.random.default_rng(features)
    words = 0.1 * random.standard_normal((count, 8, features), np.float32)
    questions = 3 + random.random((count, features), np.float32)
    right = words[..., decisive] == words[..., decisive].max(axis=1, keepdims=True)
    return describing.Drawn(words, questions, np.ones(right.shape, np.float32), right)


def test_one_seeded_network_learns_to_answer_with_spelling_and_without():
    spelled, plain = made_up(1500, 5, decisive=4), made_up(1500, 3, decisive=0)
    network = training.train(spelled, plain, epochs=10)
    assert all(map(np.array_equal, network, training.train(spelled, plain, epochs=10)))
    for drawn in (spelled, plain):
        best = network.probabilities(Features(*drawn[:3])).argmax(axis=1)
        assert drawn.right[np.arange(1500), best].mean() > 0.85


def test_the_second_stage_learns_spelling_and_changes_no_answer_without_it():
    spelled, plain = made_up(1500, 5, decisive=4), made_up(1500, 3, decisive=0)
    first = training.train(made_up(1500, 5, decisive=3), plain, epochs=5)
    second = training.refine(first, spelled, plain, epochs=60)
    assert np.array_equal(*(one.logits(Features(*plain[:3])) for one in (first, second)))
    for network, is_learned in ((first, False), (second, True)):
        best = network.probabilities(Features(*spelled[:3])).argmax(axis=1)
        assert (spelled.right[np.arange(1500), best].mean() > 0.5) == is_learned


def test_the_episodes_have_the_features_that_the_shipped_weights_expect(monkeypatch):
    pairs = {f"s{n}": [f"t{n}"] for n in range(12)}
    monkeypatch.setattr(sources, "load_vectors", lambda name: planted(0))
    monkeypatch.setattr(sources, "banned_pairs", set)
    run = episodes.Run("planted", None, {"en": 1}, with_spelling=15, without_spelling=15)
    spelled, plain = episodes.draw(run, [sources.Relation("en", "wordnet", "", pairs)], seed=0)
    network = fitted_network()
    assert spelled.words.shape[2] == len(network.from_word)
    assert spelled.questions.shape[1] == len(network.from_question)
    for drawn in (spelled, plain):
        best = network.probabilities(Features(*drawn[:3])).argmax(axis=1)
        assert drawn.right[np.arange(len(best)), best].mean() > 0.5


@pytest.mark.filterwarnings("ignore::wordturn.WordturnWarning")
def test_no_pair_of_a_test_set_is_learned_from(data):
    pairs = [
        ("Greece", "Athens"),  # Google has it the other way round.
        ("big", "bigger"),
        ("car", "cars"),
        ("agentur", "agenturen"),
        ("亮度", "亮"),
        ("deve", "develeri"),
        ("wallet", "wallets"),
    ]
    assert sources.without_test_pairs(pairs, sources.banned_pairs()) == {"wallet": ["wallets"]}

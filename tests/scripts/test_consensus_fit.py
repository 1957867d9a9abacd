"""The script that fits `consensus`."""

import numpy as np
import pytest

from scripts.consensus import examples, sources, training
from scripts.consensus.shortlists import Shortlists
from wordturn.methods.consensus.features import QUESTION_FEATURES, WORD_FEATURES, Features
from wordturn.methods.consensus.network import Network


def made_up(count):
    """Shortlists of 8, whose right word has the highest first feature. No feature is standard."""
    random = np.random.default_rng(0)
    words = 0.1 * random.standard_normal((count, 8, len(WORD_FEATURES)), np.float32)
    questions = 3 + random.random((count, len(WORD_FEATURES + QUESTION_FEATURES)), np.float32)
    right = words[..., 0] == words[..., 0].max(axis=1, keepdims=True)
    rows = np.zeros(right.shape, int)
    return Shortlists(words, questions, rows, rows == 0, right, right[:, :2])


def test_gradients_equal_finite_differences():
    data, random = made_up(5), np.random.default_rng(1)
    features = Features(*(x.astype(float) for x in data.features))
    network = Network(*(x.astype(float) for x in training.initial(random, 11, 22)))
    listed = data.right | (random.random(data.right.shape) < 0.7)

    def loss():
        odds = np.exp(network.logits(features)) * listed
        return -np.log(odds[data.right] / odds.sum(axis=1)).mean()

    slopes = training.gradients(network, features, listed, data.right)
    for weights, slope in zip(network, slopes, strict=True):
        nudge, before = 1e-8 * random.normal(size=weights.shape), loss()
        weights += nudge
        assert loss() - before == pytest.approx((slope * nudge).sum(), rel=1e-3, abs=1e-14)


def test_training_is_seeded_and_learns_only_from_the_features_it_is_given():
    data = made_up(1500)
    network = training.train(data)
    assert all(map(np.array_equal, network, training.train(data)))
    assert data.hits(network.logits(data.features)).mean() > 0.9
    blind = training.train(data, without=WORD_FEATURES[:1])
    assert data.hits(blind.logits(data.features)).mean() < 0.3


def test_no_pair_of_a_benchmark_is_learned_from(data):
    relations = sources.read_relations(sources.benchmark_pairs())
    everything = sources.read_relations(set())
    for relation, pair in [
        ("country-capital", ("Greece", "Athens")),  # Google has it the other way round.
        ("adj_comparative", ("big", "bigger")),
        ("singular-plural", ("car", "cars")),
    ]:
        assert pair in everything[relation]
        assert pair not in relations[relation]
    assert ("wallet", "wallets") in relations["singular-plural"]


def test_questions_run_both_ways_and_never_ask_about_the_example():
    questions = examples._questions(np.array([[1, 2], [2, 3], [4, 5]])).tolist()
    assert [1, 2, 4, 5] in questions
    assert [2, 1, 5, 4] in questions
    assert [1, 2, 2, 3] not in questions

"""Fitting the network by AdamW, to the cross-entropy of a softmax over each shortlist."""

import numpy as np

from wordturn.methods.consensus.features import QUESTION_FEATURES, WORD_FEATURES
from wordturn.methods.consensus.network import Network
from wordturn.search import NO_ROW, single_threaded_blas

HIDDEN = 32
EPOCHS = 10
BATCH = 128
RATE = 0.01
DECAY = 0.5


def train(shortlists, without=(), seed=0):
    """A network for unscaled features, rounded as it is stored. `without` names some to ignore."""
    data = shortlists.take(shortlists.right.any(axis=1))
    word_scale = ~np.isin(WORD_FEATURES, without) / data.words[data.allowed].std(
        axis=0, dtype=float
    )
    shift = data.questions.mean(axis=0, dtype=float)
    scale = ~np.isin(QUESTION_FEATURES + WORD_FEATURES, without) / data.questions.std(axis=0)
    scaled = data._replace(
        words=data.words * word_scale.astype(np.float32),
        questions=((data.questions - shift) * scale).astype(np.float32),
    )
    with single_threaded_blas():
        network = _descend(scaled, np.random.default_rng(seed))
    from_question = (scale[:, None] * network.from_question).astype(np.float16)
    network = network._replace(
        from_word=word_scale[:, None] * network.from_word,
        from_question=from_question,
        first_bias=network.first_bias - shift @ from_question,
        linear=word_scale * network.linear,
    )
    return Network(*(array.astype(np.float16).astype(np.float32) for array in network))


def gradients(network, features, listed, right):
    """The gradient of the mean cross-entropy. Each shortlist has one right word."""
    first, second, logits = network.layers(features)
    odds = np.exp(np.where(listed, logits - logits.max(axis=1, keepdims=True), -np.inf))
    error = ((odds / odds.sum(axis=1, keepdims=True) - right) / len(right)).ravel()
    words, first, second = (x.reshape(len(error), -1) for x in (features.words, first, second))
    at_second = error[:, None] * network.output * (second > 0)
    at_first = at_second @ network.middle.T * (first > 0)
    at_question = at_first.reshape(*right.shape, -1).sum(axis=1)
    return Network(
        from_word=words.T @ at_first,
        from_question=features.questions.T @ at_question,
        first_bias=at_question.sum(axis=0),
        middle=first.T @ at_second,
        second_bias=at_second.sum(axis=0),
        output=error @ second,
        linear=error @ words,
    )


def initial(random, words, questions):
    def normal(deviation, *shape):
        return random.normal(0, deviation, shape).astype(np.float32)

    return Network(
        from_word=normal(words**-0.5, words, HIDDEN),
        from_question=normal(0.3 * questions**-0.5, questions, HIDDEN),
        first_bias=normal(0, HIDDEN),
        middle=normal(HIDDEN**-0.5, HIDDEN, HIDDEN),
        second_bias=normal(0, HIDDEN),
        output=normal(0.03, HIDDEN),
        linear=normal(0, words),
    )


def _descend(data, random):
    count, columns = data.questions.shape
    network = initial(random, data.words.shape[-1], columns)
    moments = [(np.zeros_like(weights), np.zeros_like(weights)) for weights in network]
    orders = [random.permutation(count)[: count // BATCH * BATCH] for _ in range(EPOCHS)]
    batches = np.concatenate(orders).reshape(-1, BATCH)
    for step, chosen in enumerate(batches, 1):
        batch = data.take(chosen)
        slopes = gradients(network, batch.features, batch.rows != NO_ROW, batch.right)
        rate = RATE * min(step / 20, 1) * (1 - step / len(batches))
        for weights, slope, (mean, square) in zip(network, slopes, moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            decay = 0 if weights is network.linear else DECAY
            weights -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + decay * weights)
    return network

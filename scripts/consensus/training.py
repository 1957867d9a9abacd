"""Fitting a branch, to the cross-entropy of a softmax over a shortlist and "none of these"."""

import numpy as np
import torch

from wordturn.methods.consensus.features import Features
from wordturn.methods.consensus.network import Branch

HIDDEN = (64, 48, 24)
EPOCHS = 9
BATCH = 128
RATE = 0.003
DECAY = 0.06


def train(spelled, plain, seed, epochs=EPOCHS):
    """A branch, from the questions with spelling and those without. A batch is of one kind."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    random = np.random.default_rng(seed)
    scaling = _scaling(spelled, plain, random)
    weights = _initial(spelled.words.shape[2], spelled.questions.shape[1])
    optimiser = torch.optim.AdamW(weights, betas=(0.9, 0.99), weight_decay=DECAY, fused=True)
    batches = [
        (drawn, chosen)
        for _ in range(epochs)
        for drawn in (spelled, plain)
        for chosen in _batches(drawn, random)
    ]
    for step, place in enumerate(random.permutation(len(batches)), 1):
        branch = _for_raw_features(weights, *scaling)
        _descend(optimiser, RATE * _pace(step, len(batches)), branch, *batches[place])
    return Branch(*(x.detach().numpy() for x in _for_raw_features(weights, *scaling)))


def _batches(drawn, random):
    return np.array_split(random.permutation(len(drawn.right)), len(drawn.right) // BATCH)


def _pace(step, steps):
    """The share of the full rate: it rises quickly, and then falls evenly to nothing."""
    return min(step / 100, 1) * (1 - step / steps)


def _descend(optimiser, rate, branch, drawn, chosen):
    """Take one step on the chosen questions."""
    *features, right = (torch.from_numpy(array[chosen]) for array in drawn)
    features = Features(*(array.float() for array in features))
    optimiser.param_groups[0]["lr"] = rate
    optimiser.zero_grad()
    loss(branch.logits(features), features.listed > 0, right).backward()
    optimiser.step()


def loss(logits, listed, right):
    """Minus the log of the chance of any right word, or of "none" where no word is right."""
    logits = torch.nn.functional.pad(logits.masked_fill(~listed, -1e4), (0, 1))
    right = torch.column_stack([right, ~right.any(dim=1)])
    return (logits.logsumexp(dim=1) - logits.masked_fill(~right, -1e4).logsumexp(dim=1)).mean()


def _scaling(spelled, plain, random):
    """What standardises the features: the words' scale, and the questions' scale and mean."""
    sample = random.permutation(len(spelled.right))[:5000]
    words = spelled.words[sample][spelled.listed[sample] > 0].astype(np.float32)
    questions = spelled.questions[sample].astype(np.float32)
    means = questions.mean(axis=0)
    # The features of spelling are zero where they are not given, so they cannot be shifted.
    means[plain.questions.shape[1] :] = 0
    spreads = np.sqrt(((questions - means) ** 2).mean(axis=0))
    # A feature that is nearly always zero would be huge elsewhere, but for the floor.
    word_scale = 1 / np.maximum(words.std(axis=0), np.abs(words).max(axis=0) / 8 + 1e-3)
    return [torch.from_numpy(x) for x in (word_scale, 1 / (spreads + 1e-3), means)]


def _for_raw_features(weights, word_scale, question_scale, question_means):
    """The branch with the standardising folded into its first layer."""
    from_question = weights.from_question * question_scale[:, None]
    return weights._replace(
        from_word=weights.from_word * word_scale[:, None],
        from_means=weights.from_means * word_scale[:, None],
        from_question=from_question,
        first_bias=weights.first_bias - question_means @ from_question,
    )


def _initial(word_features, question_features):
    def normal(rows, columns, gain=1.0):
        return torch.randn(rows, columns) * gain / rows**0.5

    first, second, third = HIDDEN
    from_word = normal(word_features, first)
    weights = Branch(
        from_word=from_word,
        # At first each feature counts by how far it is from its mean over the shortlist.
        from_means=-from_word,
        from_question=normal(question_features, first, 0.3),
        first_bias=torch.zeros(first),
        second=normal(first, second),
        from_others=normal(first, second, 0.3),
        second_bias=torch.zeros(second),
        third=normal(second, third),
        third_bias=torch.zeros(third),
        output=normal(third, 1, 0.3)[:, 0].clone(),
    )
    return Branch(*(array.requires_grad_() for array in weights))

"""Fitting the judge, to the cross-entropy of a softmax over a shortlist and "none of these"."""

import numpy as np
import torch

from wordturn.methods.consensus.learned.clues import QUESTION_CLUES, WORD_CLUES, Clues
from wordturn.methods.consensus.learned.judge import Judge

HIDDEN = 64
EPOCHS = 6
BATCH = 128
RATE = 0.006
DECAY = 0.1
_FIXED = 3
"""The judge's first arrays only standardise the clues."""


def train(drawn, without=(), epochs=EPOCHS, seed=0):
    """A judge, rounded as it is stored. `without` names clues to ignore."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    random = np.random.default_rng(seed)
    judge = _initial(drawn.take(random.permutation(len(drawn.right))[:4000]).clues, without)
    orders = [random.permutation(len(drawn.right)) for _ in range(epochs)]
    batches = np.array_split(np.concatenate(orders), epochs * len(drawn.right) // BATCH)
    learned = [weights.requires_grad_() for weights in judge[_FIXED:]]
    optimiser = torch.optim.AdamW(learned, betas=(0.9, 0.99), weight_decay=DECAY, fused=True)
    *clues, right = map(torch.from_numpy, drawn[: len(Clues._fields) + 1])
    for step, chosen in enumerate(map(torch.from_numpy, batches), 1):
        optimiser.param_groups[0]["lr"] = RATE * min(step / 50, 1) * (1 - step / len(batches))
        batch = Clues(*(array.index_select(0, chosen).float() for array in clues))
        optimiser.zero_grad()
        loss(judge.logits(batch), batch.listed > 0, right[chosen]).backward()
        optimiser.step()
    return Judge(*(x.detach().half().float().numpy() for x in judge))


def loss(logits, listed, right):
    """Minus the log of the chance of any right word, or of "none" where no word is right."""
    logits = torch.nn.functional.pad(logits.masked_fill(~listed, -1e4), (0, 1))
    right = torch.column_stack([right, ~right.any(dim=1)])
    return (logits.logsumexp(dim=1) - logits.masked_fill(~right, -1e4).logsumexp(dim=1)).mean()


def _initial(sample, without):
    def normal(rows, columns, gain=1.0):
        return torch.randn(rows, columns) * gain / rows**0.5

    def scale(values, names):
        return ~np.isin(names, without) / (values.std(axis=0, dtype=float) + 1e-3)

    words, questions, last = len(WORD_CLUES), len(QUESTION_CLUES), HIDDEN // 2
    fixed = (
        scale(sample.words[sample.listed > 0], WORD_CLUES),
        sample.questions.mean(axis=0),
        scale(sample.questions, QUESTION_CLUES),
    )
    from_word = normal(words, HIDDEN)
    return Judge(
        *(torch.tensor(array).half().float() for array in fixed),
        from_word=from_word,
        # At first each clue counts by how far it is from its mean over the shortlist.
        from_means=-from_word,
        from_question=normal(questions, HIDDEN, 0.3),
        first_bias=torch.zeros(HIDDEN),
        middle=normal(HIDDEN, HIDDEN),
        from_others=normal(HIDDEN, HIDDEN, 0.3),
        second_bias=torch.zeros(HIDDEN),
        last=normal(HIDDEN, last),
        third_bias=torch.zeros(last),
        output=normal(last, 1, 0.3)[:, 0].clone(),
    )

"""Score the design on held-out families of relations: python -m scripts.consensus.learned.validate

This is the only evidence by which a setting may be chosen. Each row is a judge that was fitted
without some clues, and tested on the families that it was not fitted on.
"""

import zlib

import numpy as np

from scripts.consensus.learned.episodes import draw
from scripts.consensus.learned.relations import all_relations
from scripts.consensus.learned.training import train
from wordturn.methods.consensus.learned.clues import QUESTION_CLUES, WORD_CLUES

FOLDS = 3
BINS = 10


def naming(*parts):
    return [name for name in WORD_CLUES + QUESTION_CLUES if any(part in name for part in parts)]


ABLATIONS = {
    "Nothing": [],
    "The found pairs and mean neighbours": naming("found", "near s", "near t", "·near", "support"),
    "The classifiers": naming("classifier"),
    "The flat products": naming("flat"),
    "The backward check": naming("backward", "rival", "onward", "local step"),
}


def calibration_error(confidence, right):
    """The mean gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def held_out(relations, drawn, without=(), folds=range(FOLDS), **settings):
    """The questions of these folds, and each one's first answer: its chance, and if it is right."""
    fold_of = np.array([zlib.crc32(one.family.encode()) % FOLDS for one in relations])
    tested, chances = [], []
    for fold in folds:
        held = fold_of[drawn.relation] == fold
        judge = train(drawn.take(~held), without, **settings)
        for part in np.array_split(np.flatnonzero(held), 1 + held.sum() // 500):
            tested.append(part)
            chances.append(judge.chances(drawn.take(part).clues))
    tested, chances = np.concatenate(tested), np.concatenate(chances)
    return tested, chances.max(axis=1), drawn.right[tested, chances.argmax(axis=1)]


def report(title, drawn, tested, confidence, right):
    plain, count = drawn.setting[tested] == "plain", drawn.examples[tested]
    parts = [plain & (count == 1), plain & (count == 5), plain & (count >= 20), plain]
    figures = [*(right[part].mean() for part in parts), calibration_error(confidence, right)]
    print(f"| {title} | " + " | ".join(f"{100 * x:.1f}" for x in figures) + " |", flush=True)


if __name__ == "__main__":
    relations = all_relations()
    drawn = draw(relations)
    print("| Without | 1 example | 5 | 20 or more | Any number | Calibration error |")
    for title, without in ABLATIONS.items():
        report(title, drawn, *held_out(relations, drawn, without))

"""Score the design on held-out families of relations: python -m scripts.consensus.learned.validate

This is the only evidence by which a setting may be chosen. Each row is a judge that was fitted
without some clues, and tested on the families that it was not fitted on.
"""

import warnings
import zlib
from collections import defaultdict
from itertools import compress, product
from unittest import mock

import numpy as np

import wordturn as wt
from scripts.consensus import sources
from scripts.consensus.learned.episodes import LIMIT, ORIGINS, draw
from scripts.consensus.learned.relations import all_relations
from scripts.consensus.learned.training import train
from wordturn.methods.consensus.learned import answering
from wordturn.methods.consensus.learned.clues import QUESTION_CLUES, WORD_CLUES

FOLDS = 3
BINS = 10
EPOCHS = 2
METHODS = ("average", "lrcos", "consensus")


def naming(*parts):
    return [name for name in WORD_CLUES + QUESTION_CLUES if any(part in name for part in parts)]


ABLATIONS = {
    "The found pairs and mean neighbours": naming("found", "near s", "near t", "·near", "support"),
    "The classifiers": naming("classifier"),
    "The flat products": naming("flat"),
    "The backward check": naming("backward", "rival", "onward", "local step"),
}


def calibration_error(confidence, right):
    """The mean gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def fitted_without(relations, drawn, without=()):
    """For each fold, which relations are in it, and a judge that was fitted on the others."""
    fold_of = np.array([zlib.crc32(one.family.encode()) % FOLDS for one in relations])
    for held in fold_of == np.arange(FOLDS)[:, None]:
        yield held, train(drawn.take(~held[drawn.relation]), without, EPOCHS)


def report(title, drawn, judges):
    tested, chances = [], []
    for held, judge in judges:
        for part in np.array_split(np.flatnonzero(held[drawn.relation]), 200):
            tested.append(part)
            chances.append(judge.chances(drawn.take(part).clues))
    tested, chances = np.concatenate(tested), np.concatenate(chances)
    confidence, right = chances.max(axis=1), drawn.right[tested, chances.argmax(axis=1)]
    plain, count = drawn.setting[tested] == "plain", drawn.examples[tested]
    parts = [plain & (count == 2), plain & (count == 5), plain & (count >= 20), plain]
    figures = [*(right[part].mean() for part in parts), calibration_error(confidence, right)]
    print(f"| {title} | " + " | ".join(f"{100 * x:.1f}" for x in figures) + " |", flush=True)


def against_baselines(relations, judges):
    """Top-1 from five examples, on relations of a kind that the answering judge never saw."""
    random, rates = np.random.default_rng(0), defaultdict(list)
    for name in sources.VECTORS:
        vectors = wt.load(sources.load_vectors(name), limit=LIMIT)
        for (held, judge), origin in product(judges, ORIGINS):
            own = [one for one in compress(relations, held) if one.origin == origin]
            known = [[x for x in one.targets.items() if x[0] in vectors] for one in own]
            chosen = [n for n in random.permutation(len(own)) if len(known[n]) >= 20][:10]
            data = {
                str(n): [known[n][place] for place in random.permutation(len(known[n]))[:30]]
                for n in chosen
            }
            with mock.patch.object(answering, "fitted_judge", lambda judge=judge: judge):
                results = wt.evaluate(vectors, data, METHODS, examples=5, skip_variants=True)
            rates[origin].append([100 * results.accuracy(method=method) for method in METHODS])
    print(f"| Relations | {' | '.join(METHODS)} |")
    for origin, own in rates.items():
        print(f"| {origin} | " + " | ".join(f"{x:.1f}" for x in np.mean(own, axis=0)) + " |")


def main(relations, drawn):
    warnings.simplefilter("ignore", wt.WordturnWarning)
    judges = list(fitted_without(relations, drawn))
    against_baselines(relations, judges)
    print("| Without | 2 examples | 5 | 20 or more | Any number | Calibration error |")
    report("Nothing", drawn, judges)
    for title, without in ABLATIONS.items():
        report(title, drawn, fitted_without(relations, drawn, without))


if __name__ == "__main__":
    main(relations := all_relations(), draw(relations))

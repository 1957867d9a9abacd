"""Score the design on held-out relations: python -m scripts.consensus.validate

This is the only evidence by which a setting may be chosen. It prints points of top-1 gained over
the better of `offset` and `cosmul`, as a mean over the families and the sets of vectors.
"""

import numpy as np

from scripts.consensus.examples import draw_examples
from scripts.consensus.training import train
from wordturn.methods.consensus.features import QUESTION_FEATURES, WORD_FEATURES

FOLDS = (
    ("past", "synonym", "place"),
    ("plural", "sequence", "property"),
    ("degree", "antonym", "translation"),
)
FEWEST_QUESTIONS = 50


def _naming(*parts):
    return [name for name in WORD_FEATURES + QUESTION_FEATURES if any(p in name for p in parts)]


FOUND_PAIRS = _naming("source", "step", "support")
ABLATIONS = {
    "nothing": [],
    "the found pairs": FOUND_PAIRS,
    "the mean neighbours": _naming("near"),
    "the centre": _naming("centre"),
    "all three": FOUND_PAIRS + _naming("near", "centre"),
    "the cosmul score": ["cosmul"],
}
"""The features that each ablation leaves out."""


def held_out_hits(examples, splits, without=()):
    """For each question that a split tests, whether it is answered rightly; NaN for the others."""
    hits = np.full(len(examples.family), np.nan)
    for fitted, tested in splits:
        network = train(examples.shortlists.take(fitted), without)
        asked = examples.shortlists.take(tested)
        hits[tested] = asked.hits(network.logits(asked.features))
    return hits


def by_family(examples):
    return [(~held, held) for fold in FOLDS for held in [np.isin(examples.family, fold)]]


def by_pair(examples):
    return [(examples.held_pairs == 0, examples.held_pairs == 2)]


def gain(examples, hits, chosen):
    cells = []
    for vectors in np.unique(examples.vectors):
        own = chosen & (examples.vectors == vectors) & ~np.isnan(hits)
        for family in np.unique(examples.family):
            if (cell := own & (examples.family == family)).sum() >= FEWEST_QUESTIONS:
                best = examples.shortlists.baselines[cell].mean(axis=0).max()
                cells.append(hits[cell].mean() - best)
    return f"{100 * np.mean(cells):+.1f}" if cells else "n/a"


def report(examples, ablations=ABLATIONS):
    plain = examples.setting == "plain"
    for name, without in ablations.items():
        for split in (by_family, by_pair):
            hits = held_out_hits(examples, split(examples), without)
            print(f"Without {name}, {split.__name__}: {gain(examples, hits, plain)}", flush=True)
            if not without:
                parts = {one: examples.setting == one for one in ("exchanged", "small")}
                for labels in (examples.family, examples.vectors):
                    parts |= {one: plain & (labels == one) for one in np.unique(labels)}
                print("  " + ", ".join(f"{k} {gain(examples, hits, v)}" for k, v in parts.items()))


if __name__ == "__main__":
    report(draw_examples())

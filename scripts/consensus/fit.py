"""Rebuild the reranker's weights: python -m scripts.consensus.fit [FOLDER]

It needs the `fit` extra, Debian's `lttoolbox-dev`, the package `apertium-PAIR` for each pair in
`forms.ANALYSERS`, and three folders named in the environment:

    WORDTURN_DATA  `relations/` to learn from, and the test sets, whose pairs are left out
    NLTK_DATA      NLTK's `corpora/wordnet` and `corpora/omw`, unpacked
    SPACY_MODELS   a folder for each spaCy model in `runs.RUNS`, under its name

Every draw is seeded. The described questions are kept in FOLDER, if one is given, so that a change
to the training alone is quick to try. Empty it after any other change.
"""

import gc
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import wordturn as wt
from scripts.consensus.describing import Drawn
from scripts.consensus.episodes import draw
from scripts.consensus.runs import RUNS
from scripts.consensus.sources import all_relations
from scripts.consensus.training import train
from wordturn.methods.consensus.network import WEIGHTS, Branch

WORKERS = 2
"""Each takes up to 6 GB."""
SEEDS = (2, 3)
"""One for each branch. On near ties in the tests seeds differ, so a new fit may need others."""

relations = cache(all_relations)


def in_workers(function, *arguments):
    """Like `map`, in processes that inherit what this one has cached."""
    with ProcessPoolExecutor(WORKERS, get_context("fork")) as workers:
        return list(workers.map(function, *arguments))


def save_questions(seed, path):
    print(f"Drawing questions for {RUNS[seed].vectors}", flush=True)
    spelled, plain = draw(RUNS[seed], relations(), seed)
    np.savez(path.with_suffix(".part.npz"), *spelled, *plain)
    path.with_suffix(".part.npz").replace(path)


@cache
def questions(folder):
    """The questions of all the runs: those with spelling, and those without."""
    paths = [Path(folder, f"{seed}.npz") for seed in range(len(RUNS))]
    if missing := {seed: path for seed, path in enumerate(paths) if not path.exists()}:
        # The relations are millions of objects, which no collection should walk.
        gc.disable()
        relations()
        gc.freeze()
        gc.enable()
        in_workers(save_questions, missing, missing.values())
    runs, half = [list(np.load(path).values()) for path in paths], len(Drawn._fields)
    return Drawn.join(run[:half] for run in runs), Drawn.join(run[half:] for run in runs)


def fit_branch(folder, seed):
    return train(*questions(folder), seed)


def main(folder):
    warnings.simplefilter("ignore", wt.WordturnWarning)
    spelled, plain = questions(folder)
    print(f"Fitting: {len(spelled.right):,} questions with spelling, {len(plain.right):,} without")
    branches = in_workers(fit_branch, [folder] * len(SEEDS), SEEDS)
    stacked = Branch(*map(np.stack, zip(*branches, strict=True)))
    np.savez(WEIGHTS, **stacked._asdict())
    print(f"Wrote {sum(array.size for array in stacked):,} numbers to {WEIGHTS}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(sys.argv[1] if sys.argv[1:] else temporary)

"""Rebuild the reranker's weights: python -m scripts.consensus.fit [FOLDER]

It needs the `fit` extra, and three folders named in the environment:

    WORDTURN_DATA  `relations/` to learn from, and the test sets, whose pairs are left out
    NLTK_DATA      NLTK's `corpora/wordnet` and `corpora/omw`, unpacked
    SPACY_MODELS   a folder for each spaCy model in `episodes.RUNS`, unless they are installed

Every draw is seeded. The described questions are kept in FOLDER, if one is given, so that a change
to the training alone is quick to try. Empty it after any other change.
"""

import gc
import sys
import warnings
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import wordturn as wt
from scripts.consensus.describing import Drawn
from scripts.consensus.episodes import RUNS, SPELLING_RUNS, draw
from scripts.consensus.sources import all_relations
from scripts.consensus.training import refine, train
from wordturn.methods.consensus.network import WEIGHTS

relations = cache(all_relations)


def questions(folder, runs, first_seed=0):
    """Each run's questions with spelling, and any that it has without."""
    spelled, plain = [], []
    for seed, run in enumerate(runs, first_seed):
        path = Path(folder, f"{seed}.npz")
        if not path.exists():
            print(f"Drawing questions for {run.vectors}", flush=True)
            every = relations()
            gc.freeze()  # Each collection would otherwise walk their millions of objects.
            np.savez(path, *(array for drawn in draw(run, every, seed) for array in drawn))
        with np.load(path) as file:
            arrays = list(file.values())
        spelled.append(Drawn(*arrays[: len(Drawn._fields)]))
        if run.without_spelling:
            plain.append(Drawn(*arrays[len(Drawn._fields) :]))
    return spelled, plain


def main(folder):
    warnings.simplefilter("ignore", wt.WordturnWarning)
    spelled, plain = map(Drawn.join, questions(folder, RUNS))
    print(
        f"Fitting on {len(spelled.right):,} questions with spelling, {len(plain.right):,} without"
    )
    network = train(spelled, plain)
    further, _ = questions(folder, SPELLING_RUNS, first_seed=len(RUNS))
    network = refine(network, Drawn.join([spelled, *further]), plain)
    np.savez(WEIGHTS, **network._asdict())
    print(f"Wrote {sum(array.size for array in network):,} numbers to {WEIGHTS}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(sys.argv[1] if sys.argv[1:] else temporary)

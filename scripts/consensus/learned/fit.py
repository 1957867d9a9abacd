"""Rebuild the judge's weights: python -m scripts.consensus.learned.fit

WORDTURN_DATA must name a folder with `relations/`, and WORDNET one with WordNet 3.0's database. The
benchmarks are read only to leave out their pairs. Every draw is seeded.
"""

import numpy as np

from scripts.consensus.learned.episodes import draw
from scripts.consensus.learned.relations import all_relations
from scripts.consensus.learned.training import train
from wordturn.methods.consensus.learned.judge import VERSION, WEIGHTS


def save(judge):
    arrays = {name: array.astype(np.float16) for name, array in judge._asdict().items()}
    np.savez(WEIGHTS, version=VERSION, **arrays)
    print(f"Wrote {sum(array.size for array in judge):,} numbers to {WEIGHTS}")


if __name__ == "__main__":
    save(train(draw(all_relations())))

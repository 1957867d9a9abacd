"""Rebuild the weights of `consensus`: python -m scripts.consensus.fit

WORDTURN_DATA must name a folder with `relations/`. The benchmarks are read only to leave out their
pairs. Every draw is seeded.
"""

import numpy as np

from scripts.consensus.examples import draw_examples
from scripts.consensus.training import train
from wordturn.methods.consensus.network import WEIGHTS


def save(network):
    np.savez(WEIGHTS, **{name: x.astype(np.float16) for name, x in network._asdict().items()})
    print(f"Wrote {sum(x.size for x in network):,} numbers to {WEIGHTS}")


if __name__ == "__main__":
    save(train(draw_examples().shortlists))

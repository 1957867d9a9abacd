"""The accuracy of `consensus` from one pair, for docs/findings/consensus.md.

    python -m benchmarks.consensus
    python -m benchmarks.consensus --vectors spacy:de_core_news_md --dataset FILE

By default it takes the five sets of vectors that the network was fitted on, and Google, MSR and
BATS. SPACY_LG may name the folder of en_core_web_lg.
"""

import argparse
import warnings

import numpy as np

import wordturn as wt
from scripts.consensus import sources
from wordturn.scoring.analogy.evaluation import look_up_all, run, vocabulary_for
from wordturn.scoring.analogy.plan import make_plan
from wordturn.scoring.settings import resolve_options
from wordturn.search import Machine
from wordturn.statistics import Resampler


def accuracy(name, vectors, plan):
    """Print a row for each dataset, and yield its gains in top-1 and top-10."""
    vectors = vocabulary_for(vectors, plan)
    evaluation = run(vectors, look_up_all(vectors, plan), plan, Machine())
    for dataset in plan.datasets:
        runs = evaluation.runs_on(dataset)
        first, ten = (100.0 * np.array([one.scores.right_at(k) for one in runs]) for k in (1, 10))
        better = first[:2].mean(axis=1).argmax()
        gain = Resampler(runs[0].lookup.covered_questions).estimate(first[2] - first[better])
        best_ten = ten[:2].mean(axis=1).max()
        cells = [
            name,
            dataset.name,
            f"{first.shape[1]:,}",
            *(f"{rate:.1f}" for rate in first.mean(axis=1)),
            f"{gain.value:+.1f} ({gain.low:+.1f} to {gain.high:+.1f})",
            f"{best_ten:.1f} → {ten[2].mean():.1f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
        yield gain.value, ten[2].mean() - best_ten


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--vectors", action="append")
    parser.add_argument("--dataset", action="append")
    parser.add_argument("--protocol", default="standard")
    parser.add_argument("--compose", action="store_true")
    parser.add_argument("--sample", type=int)
    given = parser.parse_args()
    # The rows state their coverage, and warnings about it would break up the table.
    warnings.simplefilter("ignore", wt.WordturnWarning)
    load = wt.load if given.vectors else sources.load_vectors
    named = ((name, load(name)) for name in given.vectors or sources.VECTORS)
    datasets, methods = given.dataset or sources.BENCHMARKS, ["offset", "cosmul", "consensus"]
    settings = resolve_options(
        {name: getattr(given, name) for name in ("protocol", "compose", "sample")}
    )
    plan = make_plan(settings.datasets(datasets), methods, settings)
    gains = [gain for name, vectors in named for gain in accuracy(name, vectors, plan)]
    print("Mean gain: {:+.2f} in top-1, {:+.2f} in top-10".format(*np.mean(gains, axis=0)))


if __name__ == "__main__":
    main()

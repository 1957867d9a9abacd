"""The accuracy of `consensus`, for docs/findings/consensus.md.

    python -m benchmarks.consensus one-pair
    python -m benchmarks.consensus examples --vectors spacy:de_core_news_lg --dataset FILE

By default it takes the five sets of English vectors that the network was fitted on. SPACY_MODELS
may name a folder that holds `en_core_web_lg`.
"""

import argparse
import warnings

import numpy as np

import wordturn as wt
from scripts.consensus import sources

FITTED = ("en_core_web_lg", "GloVe 50d", "bert-base-cased", "MiniLM-L6", "GPT-2")
LIMIT = 50_000
SAMPLES = {"google": 150, "msr": 2000, "bats": 60}
"""How many questions of each category are asked from one pair."""
LEARNED = ("average", "average:fraction=fit", "linear:fraction=fit", "procrustes", "lrcos")


def hits(vectors, dataset, methods, **options):
    """For each method, 100 for each covered question that it answered rightly and 0 for another."""
    rows = wt.evaluate(vectors, dataset, methods, **options).questions.rows
    covered = [row for row in rows if row["covered"]]
    return 100.0 * np.array([[x["correct"] for x in covered if x["method"] == m] for m in methods])


def one_pair(name, vectors, datasets):
    """Print a row for each dataset, and yield its gain over the better baseline."""
    for dataset in datasets or SAMPLES:
        methods = ["offset", "cosmul", "consensus"]
        right = hits(vectors, dataset, methods, sample=SAMPLES.get(dataset, 150))
        rates = right.mean(axis=1)
        gain = rates[2] - rates[:2].max()
        print_row(
            name, dataset, f"{right.shape[1]:,}", *(f"{x:.1f}" for x in rates), f"{gain:+.1f}"
        )
        yield gain


def examples(name, vectors, datasets):
    """The same from five examples, with `consensus` from 1 and from 49 as well."""
    for dataset in datasets or ["bats"]:
        right = hits(vectors, dataset, [*LEARNED, "consensus"], examples=5)
        rates = right.mean(axis=1)
        gains = right[-1] - right[rates[:-1].argmax()]
        margin = 1.96 * gains.std() / len(gains) ** 0.5
        others = [
            hits(vectors, dataset, ["consensus"], examples=count, baseline="consensus").mean()
            for count in (1, 49)
        ]
        cells = [f"{rate:.1f}" for rate in (*rates, *others)]
        cells.insert(len(rates), f"{gains.mean():+.1f} ± {margin:.1f}")
        print_row(name, f"{len(gains):,}", *cells)
        yield gains.mean()


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    tables = {"one-pair": one_pair, "examples": examples}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", choices=tables)
    parser.add_argument("--vectors", action="append")
    parser.add_argument("--dataset", action="append")
    given = parser.parse_args()
    # The rows state their coverage, and warnings about it would break up the table.
    warnings.simplefilter("ignore", wt.WordturnWarning)
    gains = []
    for name in given.vectors or FITTED:
        vectors = wt.load(sources.load_vectors(name) if name in FITTED else name, limit=LIMIT)
        gains += tables[given.table](name, vectors, given.dataset)
    print(f"Mean gain: {np.mean(gains):+.2f}")


if __name__ == "__main__":
    main()

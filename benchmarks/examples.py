"""How `consensus` does with several examples, for docs/findings/examples.md.

    python -m benchmarks.examples accuracy
    python -m benchmarks.examples accuracy --vectors spacy:de_core_news_lg --dataset german
    python -m benchmarks.examples confidence --vectors hf:FacebookAI/roberta-base --plot FILE

By default it takes BATS, and the five sets of vectors that the judge was fitted on.
"""

import argparse
import warnings

import numpy as np
from matplotlib.figure import Figure

import wordturn as wt
from scripts.consensus import sources
from scripts.consensus.learned.validate import BINS, calibration_error
from wordturn.vectors import find_rows

LIMIT = 50_000
METHODS = ("average", "lrcos", "consensus")
DRAWS = 3


def hits(vectors, dataset, count, methods=METHODS):
    """For each method, whether each covered pair was answered rightly."""
    rows = wt.evaluate(vectors, dataset, methods, examples=count, skip_variants=True).questions.rows
    covered = [row for row in rows if row["covered"]]
    return np.array([[row["correct"] for row in covered if row["method"] == m] for m in methods])


def accuracy(name, vectors, dataset):
    few, many = (100.0 * hits(vectors, dataset, count) for count in (5, 49))
    curve = [100 * hits(vectors, dataset, count, ["consensus"]).mean() for count in (1, 2, 10)]
    curve[2:] = few[2].mean(), curve[2], many[2].mean()
    gains = few[2] - few[few[:2].mean(axis=1).argmax()]
    rates = [*few[:2].mean(axis=1), many[1].mean(), *curve]
    margin = 1.96 * gains.std() / len(gains) ** 0.5
    cells = [name, f"{len(gains):,}", *(f"{rate:.1f}" for rate in rates)]
    print(f"| {' | '.join(cells)} | {gains.mean():+.1f} ± {margin:.1f} |", flush=True)


def filled(vectors, dataset, random):
    """The confidence of each answer that `fill` gives from five examples, and if it is right."""
    row_of = find_rows(vectors, {x for pair in dataset.pairs for x in (pair.source, *pair.targets)})
    for category in range(len(dataset.categories)):
        pairs = np.unique(dataset.questions[dataset.category_of == category])
        pairs = [dataset.pairs[place] for place in pairs if dataset.pairs[place].source in row_of]
        known = {pair.source: [x for x in pair.targets if x in row_of] for pair in pairs}
        usable = [source for source, targets in known.items() if targets]
        for _ in range(DRAWS * (len(usable) > 5)):
            examples = {x: known[x][0] for x in random.choice(usable, 5, replace=False).tolist()}
            # A word whose answer is not in the vectors is asked too, as a user would ask it.
            for row in wt.fill(vectors, examples, [x for x in known if x not in examples]).rows:
                right = str(row["target"]).lower() in map(str.lower, known[row["source"]])
                yield row["confidence"], right


def confidence(name, vectors, dataset, axes):
    random = np.random.default_rng(0)
    chances, right = np.array(list(filled(vectors, dataset, random)), float).T
    drawn = (random.choice(vectors.words, 60, replace=False).tolist() for _ in range(40))
    strays = (wt.fill(vectors, list(zip(x[:5], x[5:10], strict=True)), x[10:]).rows for x in drawn)
    bold = np.mean([row["confidence"] >= 0.5 for rows in strays for row in rows])
    sure = chances >= 0.8
    figures = right.mean(), chances.mean(), calibration_error(chances, right), sure.mean()
    figures += right[sure].mean(), bold
    print(f"| {name} | " + " | ".join(f"{100 * x:.1f}" for x in figures) + " |", flush=True)
    bins = np.minimum(chances * BINS, BINS - 1).astype(int)
    points = [(chances[bins == n].mean(), right[bins == n].mean()) for n in np.unique(bins)]
    axes.plot(*np.transpose(points), marker="o", label=name)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["accuracy", "confidence"])
    parser.add_argument("--vectors", action="append", metavar="[NAME=]VECTORS")
    parser.add_argument("--dataset", default="bats")
    parser.add_argument("--plot", metavar="FILE", help="draw the reliability curves")
    given = parser.parse_args()
    warnings.simplefilter("ignore", wt.WordturnWarning)
    dataset, figure = wt.load_dataset(given.dataset), Figure((5.2, 4.6), layout="constrained")
    axes = figure.add_subplot(xlabel="confidence", ylabel="share of answers that are right")
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for entry in given.vectors or sources.VECTORS:
        name, _, source = entry.partition("=")  # So a source with `=` needs a name.
        whole = sources.load_vectors(name) if entry in sources.VECTORS else source or name
        vectors = wt.load(whole, limit=LIMIT)
        if given.what == "accuracy":
            accuracy(name, vectors, dataset)
        else:
            confidence(name, vectors, dataset, axes)
    if given.plot:
        axes.legend(frameon=False)
        figure.savefig(given.plot, dpi=130)


if __name__ == "__main__":
    main()

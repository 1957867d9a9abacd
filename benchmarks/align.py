"""`align` from English to German, for docs/reference/align.md.

    python -m benchmarks.align speed en.bin de.bin DICTIONARIES
    python -m benchmarks.align accuracy en.bin de.bin DICTIONARIES
    python -m benchmarks.align weights en.bin de.bin DICTIONARIES
    python -m benchmarks.align swaps CORPUS.txt

DICTIONARIES is the folder `bli_datasets/en-de` of github.com/codogogo/xling-eval. `weights` fits
the built-in weights, and reads only the training files. CORPUS.txt has a sentence on each line.
"""

import argparse
import tracemalloc
from pathlib import Path

import numpy as np

import wordturn as wt
from benchmarks import measure
from wordturn.tasks.align import translator

PRODUCT_ROWS = 20_000
BINS = 10
LINES_IN_A_PART = 500


def dictionary(folder, name):
    lines = Path(folder, f"yacle.{name}.en-de.tsv").read_text("utf-8").lower().splitlines()
    return [tuple(line.split("\t")) for line in lines]


def covered(pairs, source, target):
    """Each source word with its translations, where the vectors have both."""
    known = {}
    for word, translation in pairs:
        if word in source and translation in target:
            known.setdefault(word, set()).add(translation)
    return known


def calibration_error(chances, right):
    bins = np.minimum((chances * BINS).astype(int), BINS - 1)
    return abs(np.bincount(bins, chances - right)).sum() / len(chances)


def accuracy(source, target, folder):
    test = covered(dictionary(folder, "test.freq.2k"), source, target)
    test_pairs = [(word, translation) for word in test for translation in test[word]]
    starts = {
        "5,000 pairs": dictionary(folder, "train.freq.5k"),
        "1,000 pairs": dictionary(folder, "train.freq.1k"),
        "No dictionary": None,
    }

    def rows():
        for name, pairs in starts.items():
            alignment = wt.align(source, target, pairs, test=test_pairs)
            found = alignment.translate(list(test)).rows
            right = np.array([row["target"] in test[row["source"]] for row in found])
            chances = np.array([row["confidence"] for row in found])
            sure = chances >= 0.8
            rates = [row["precision_at_1"] for row in alignment.rows[:2]]
            rates += [right.mean(), calibration_error(chances, right)]
            rates += [sure.mean(), right[sure].mean()]
            yield [name, *(f"{100 * rate:.1f}" for rate in rates)]

    print(f"{len(test):,} test words")
    headings = [
        "Start",
        "cosine",
        "csls",
        "translate",
        "Calibration error",
        "Sure",
        "Sure and right",
    ]
    measure.table(headings, rows())


def speed(source, target, folder):
    pairs = dictionary(folder, "train.freq.1k")
    words = list(covered(dictionary(folder, "test.freq.2k"), source, target))
    left, right = (np.array(side.matrix[:PRODUCT_ROWS]) for side in (source, target))
    out = np.zeros((PRODUCT_ROWS, PRODUCT_ROWS), np.float32)
    product = min(measure.seconds(lambda: np.matmul(left, right.T, out=out)) for _ in range(3))
    out = None

    def work():
        wt.align(source, target, pairs).translate(words)

    # The first run also compiles the scan. Tracing slows it, so only the second is timed.
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    taken = measure.seconds(work)
    cells = [measure.duration(product), measure.duration(taken), f"{taken / product:.1f}"]
    measure.table(
        ["Work", "One product", "Time", "Products", "Peak memory"],
        [[f"Align, and translate {len(words):,} words", *cells, f"{peak / 1e6:,.0f} MB"]],
    )


def weights(source, target, folder):
    """Each start is scored on training pairs that it was not given, of every frequency."""
    pairs = dictionary(folder, "train.freq.5k")
    runs = [(pairs[:1000], pairs[1000::2]), (pairs[1::2], pairs[::2]), (None, pairs[1::2])]
    lists, right = zip(*(shortlists(source, target, *run) for run in runs), strict=True)
    lists = translator.Shortlists(
        np.concatenate([part.sources for part in lists]),
        np.concatenate([part.targets for part in lists]),
        np.concatenate([part.features for part in lists]),
    )
    line_of = {word: line for line, (word, _) in enumerate(pairs)}
    lines = np.array([line_of[source.words[rank]] for rank in lists.sources])
    fit_weights(lists, np.concatenate(right), lines)


def shortlists(source, target, given, held):
    """The held-out words' shortlists, and which of their candidates are right."""
    own = wt.align(source, target, given)._fit.translator
    source_rank, target_rank = (
        {word: rank for rank, word in enumerate(side.words)} for side in own.sides[:2]
    )
    known = {word for word, _ in given or ()}
    ranks = np.array(
        [
            (source_rank[word], target_rank[translation])
            for word, translation in held
            if word in source_rank and translation in target_rank and word not in known
        ]
    )
    lists = own.shortlists(np.unique(ranks[:, 0]))
    return lists, lists.right(ranks)


def fit_weights(lists, right, lines):
    ranking = translator.fit_choice(lists.features, right, 0 * translator.BUILT_IN.ranking, 0.5)
    scores = lists.features @ ranking
    is_right = right[np.arange(len(lists)), scores.argmax(axis=1)]
    answer = translator.confidence_features(lists, scores, ranking)
    # The confidence must carry over from a dictionary's common words to rarer ones. A word's rank
    # is a noisy measure of its rarity, which would flatten that slope. So each word is given the
    # mean of its part of the file, which is in order of frequency in another corpus.
    rarity = answer[:, list(translator.CONFIDENCE_WEIGHTS).index("source_rarity")]
    parts = lines // LINES_IN_A_PART
    rarity[:] = (np.bincount(parts, rarity) / np.bincount(parts))[parts]
    # The confidence is a choice too: between the answer, and "wrong", whose features are zero.
    confidence = translator.fit_choice(
        np.stack([answer, np.zeros_like(answer)], axis=1),
        np.column_stack([is_right, ~is_right]),
        0 * translator.BUILT_IN.confidence,
        0.01,
    )
    print(dict(zip(translator.RANKING_WEIGHTS, ranking.round(2).tolist(), strict=True)))
    print(dict(zip(translator.CONFIDENCE_WEIGHTS, confidence.round(2).tolist(), strict=True)))


def swaps(corpus, trials=3):
    """Train Word2Vec twice with other seeds, with ten words swapped in pairs the second time."""
    from gensim.models import Word2Vec

    sentences = [line.lower().split() for line in Path(corpus).read_text("utf-8").splitlines()]
    first = Word2Vec(sentences, seed=0, workers=1).wv

    def rows():
        for trial in range(1, trials + 1):
            # The words are drawn from those that occur twenty times or more.
            common = [word for word in first.index_to_key if first.get_vecattr(word, "count") >= 20]
            chosen = np.random.default_rng(trial).choice(common, 10, replace=False).tolist()
            swapped = dict(zip(chosen, reversed(chosen), strict=True))
            changed = [[swapped.get(word, word) for word in sentence] for sentence in sentences]
            second = Word2Vec(changed, seed=trial, workers=1).wv
            order = [row["word"] for row in wt.align(first, second).moved().rows]
            places = sorted(order.index(word) + 1 for word in chosen)
            yield [str(trial), str(sum(place <= 20 for place in places)), str(places)]

    measure.table(["Trial", "In the first twenty", "Places"], rows())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("what", choices=["speed", "accuracy", "weights", "swaps"])
    parser.add_argument("paths", nargs="+")
    arguments = parser.parse_args()
    if arguments.what == "swaps":
        swaps(*arguments.paths)
    else:
        english, german, folder = arguments.paths
        work = {"speed": speed, "accuracy": accuracy, "weights": weights}[arguments.what]
        work(wt.load(english), wt.load(german), folder)

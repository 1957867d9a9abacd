"""How `fill` does from five examples, for docs/findings/examples.md.

    python -m benchmarks.fill VECTORS DATASET [--compose] [--baselines] [--corrections] [--slips]

DATASET is anything that `evaluate` takes, or a file of the CoNLL-SIGMORPHON 2017 task, whose pairs
are grouped by their tags. Each category gives five random examples, and every other word is asked,
whether or not the vectors have it or its answer.
"""

import argparse
import json
import warnings
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

import wordturn as wt
from wordturn.casing import KEYS
from wordturn.encoders import with_words
from wordturn.errors import CoverageError
from wordturn.methods.consensus.survey import Survey
from wordturn.search import NO_ROW, Machine
from wordturn.tasks.fill.related_words import RelatedWords
from wordturn.tasks.fill.spelling import Speller
from wordturn.vectors import find_rows

EXAMPLES = 5
CORRECTED = 15
BINS = 10
BASELINES = ("average", "average:fraction=fit", "linear:fraction=fit", "procrustes")

fold = KEYS["fold"]


def categories_of(dataset):
    """Each category's sources, with their targets. A category needs ten sources."""
    categories = defaultdict(dict)
    if "-train-" in Path(dataset).name:
        for line in Path(dataset).read_text(encoding="utf-8").splitlines():
            lemma, form, tags = line.split("\t")
            categories[tags][lemma] = [form]
    else:
        loaded = wt.load_dataset(dataset)
        for place, name in enumerate(loaded.categories):
            for pair in np.unique(loaded.questions[loaded.category_of == place]):
                categories[name][loaded.pairs[pair].source] = list(loaded.pairs[pair].targets)
    return {name: own for name, own in categories.items() if len(own) >= 2 * EXAMPLES}


def episodes(categories, draws, most_asked=100):
    """Each draw's category, its examples, and the other sources with their answers."""
    random = np.random.default_rng(0)
    for _ in range(draws):
        for name, targets in categories.items():
            sources = random.permutation(list(targets)).tolist()
            examples = [(source, targets[source][0]) for source in sources[:EXAMPLES]]
            yield name, examples, {x: targets[x] for x in sources[EXAMPLES:][:most_asked]}


def by_fill(vectors, examples, words, compose):
    """Each word's answer and its confidence."""
    try:
        rows = wt.fill(vectors, examples, words, compose=compose).rows
    except CoverageError:
        return [(None, None)] * len(words)
    return [(row["target"], row["confidence"]) for row in rows]


def by_spelling_alone(examples, words):
    """The word with most of the examples' votes, where there is no vocabulary to consult."""
    nothing = Survey(wt.Vectors(["-"], [[1.0]]), [np.full((1, 2), NO_ROW)], Machine(1))
    pairs = [(fold(source), fold(target)) for source, target in examples]
    speller = Speller(pairs, RelatedWords(nothing), np.zeros(1))
    made = [speller.spell(fold(word)) for word in words]
    return [max(own, key=lambda word: own[word].vote, default=None) for own in made]


def by_baseline(vectors, examples, words, method):
    """A relation learned from the examples that have vectors, for the words that have one."""
    known = find_rows(vectors, {*words, *(word for pair in examples for word in pair)})
    usable = [
        pair for pair in examples if known.keys() >= set(pair) and len({*map(known.get, pair)}) > 1
    ]
    asked = [word for word in words if word in known]
    try:
        found = wt.Relation(vectors, usable, method).solve(asked, k=1)
    except wt.WordturnError:
        return [None] * len(words)
    answers = {word: best[0].word for word, best in zip(asked, found, strict=True) if best}
    return [answers.get(word) for word in words]


def calibration_error(confidence, right):
    """The mean gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def measure(vectors, dataset, draws=1, compose=False, baselines=False):
    """For each question: its category, `fill`'s confidence, and whether each method was right."""
    records = []
    for name, examples, asked in episodes(categories_of(dataset), draws):
        words = list(asked)
        answers, confidences = zip(*by_fill(vectors, examples, words, compose), strict=True)
        methods = {"fill": answers, "spelling alone": by_spelling_alone(examples, words)}
        if baselines:
            every = {*words, *(word for pair in examples for word in pair)}
            table = with_words(vectors, every, compose=compose)
            methods |= {m: by_baseline(table, examples, words, m) for m in BASELINES}
        for place, word in enumerate(words):
            sought = set(map(fold, asked[word]))
            right = {method: fold(own[place] or "") in sought for method, own in methods.items()}
            records.append((name, confidences[place], right))
    return records


def answered(records):
    """The confidence of each answer that `fill` gave, and whether it was right."""
    pairs = [
        (confidence, right["fill"]) for _, confidence, right in records if confidence is not None
    ]
    return np.array(pairs, float).T


def report(records):
    hits = Counter()
    parts = defaultdict(list)
    for name, _, right in records:
        hits.update(right)
        parts[name[0]].append(right["fill"])
    print("Top-1:", ", ".join(f"{m} {100 * n / len(records):.1f}" for m, n in hits.items()))
    print(
        "By first letter:", ", ".join(f"{x} {100 * np.mean(own):.1f}" for x, own in parts.items())
    )
    confidence, right = answered(records)
    sure = confidence >= 0.5
    error = 100 * calibration_error(confidence, right)
    print(
        f"{len(right):,} of {len(records):,} answered: {right.mean():.1%} right, mean confidence "
        f"{confidence.mean():.1%}, calibration error {error:.1f}"
    )
    print(f"At 0.5 or more: {sure.sum() / len(records):.1%} of all, {right[sure].mean():.1%} right")


def corrections(vectors, dataset, draws):
    """Correct the wrong answers, and then the least sure, and ask about the other words again."""
    counts = np.zeros((2, 3), int)
    for _, examples, asked in episodes(categories_of(dataset), draws):

        def judged(examples, words, asked=asked):
            answers = zip(words, by_fill(vectors, examples, words, False), strict=True)
            return {
                word: (fold(answer or "") in map(fold, asked[word]), confidence or 0)
                for word, (answer, confidence) in answers
            }

        before = judged(examples, list(asked))
        order = sorted(before, key=before.get)
        corrected, rest = order[:CORRECTED], order[CORRECTED:]
        after = judged(examples + [(word, asked[word][0]) for word in corrected], rest)
        for total, results in zip(counts, (before, after), strict=True):
            for right, confidence in map(results.get, rest):
                total += right, confidence >= 0.5, right and confidence >= 0.5
    for when, (right, sure, both) in zip(("Before", "After"), counts, strict=True):
        print(f"{when}: {right:,} right; {sure:,} at 0.5 or more, of which {both:,} right")


def slips(vectors, dataset, draws):
    """Count the examples that are named as doubtful: true ones, and ones with a planted slip."""
    named = defaultdict(list)
    for _, examples, asked in episodes(categories_of(dataset), draws):
        (source, target), others = examples[0], examples[1:]
        middle = len(target) // 2
        planted = {
            "true": target,
            "a letter dropped": target[:middle] + target[middle + 1 :],
            "another row's answer": next(x[0] for x in asked.values() if target not in x),
        }
        for kind, written in planted.items():
            try:
                filled = wt.fill(vectors, [(source, written), *others], list(asked)[:1])
            except CoverageError:
                continue
            doubts = [row["doubtful"] for row in json.loads(filled.to_json())["examples"]]
            named[kind] += doubts if kind == "true" else doubts[:1]
    for kind, doubts in named.items():
        print(f"{kind.capitalize()}: {sum(doubts):,} of {len(doubts):,} named")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("vectors")
    parser.add_argument("dataset")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--compose", action="store_true")
    parser.add_argument("--baselines", action="store_true", help="also try other learned methods")
    parser.add_argument("--corrections", action="store_true", help="try one round of them")
    parser.add_argument("--slips", action="store_true", help="plant some among the examples")
    given = parser.parse_args()
    warnings.simplefilter("ignore", wt.WordturnWarning)
    vectors = wt.load(given.vectors, limit=given.limit)
    if given.corrections:
        corrections(vectors, given.dataset, given.draws)
    elif given.slips:
        slips(vectors, given.dataset, given.draws)
    else:
        report(measure(vectors, given.dataset, given.draws, given.compose, given.baselines))


if __name__ == "__main__":
    main()

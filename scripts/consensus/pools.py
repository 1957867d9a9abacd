"""Choosing relations, and from each the pairs that one person's sheets might hold."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from scripts.consensus.runs import KINDS
from scripts.consensus.sources import Relation
from wordturn.support.arrays import unit
from wordturn.tasks.fill.rules import precedent_of
from wordturn.vectors import find_rows

TASTES = {"any words": 0.3, "common words": 0.35, "one topic": 0.35}
IRREGULAR = 0.35
"""The share of sheets of inflections that favour the exceptions, as a teacher's do."""
SIZES = {40: 0.7, 130: 0.3}
REPEATS = {1: 0.2, 3: 0.25, 10: 0.35, 130: 0.2}
"""How many sources may have the same usual target. In WordNet, far more do than on most sheets."""
COMPOUNDS = {0: 0.25, 0.15: 0.4, 0.5: 0.35}
"""The share of inflected words that come after another, as in `ice cream` or `icewalk`.

Large vectors have nearly all of the dictionaries' words, so these are most of the unknown ones.
"""
SAMPLED = 4000


class Chooser:
    """Seeded choices among Python's objects, which NumPy would turn into arrays."""

    def __init__(self, seed):
        self.numbers = np.random.default_rng(seed)

    def happens(self, chance):
        return self.numbers.random() < chance

    def by_weight(self, weights):
        chances = np.array(list(weights.values())) / sum(weights.values())
        return list(weights)[self.numbers.choice(len(weights), p=chances)]

    def one_of(self, items):
        return items[self.numbers.integers(len(items))]

    def shuffled(self, items):
        return [items[place] for place in self.numbers.permutation(len(items))]

    def up_to(self, most):
        """A count that is as often in the tens as in the hundreds."""
        return int(np.exp(self.numbers.uniform(0, np.log(most))))


class Pool(NamedTuple):
    """Samples of one relation. An entry is a source with its targets."""

    relation: Relation
    samples: dict
    """The entries with `both` words stored in the vectors, with the `source` stored, and `any`."""
    unchanged: list
    """Entries such as `cut : cut`, if they are the relation's exceptions."""


def draw_pools(vectors, relations, languages, count, choose):
    """Pools of one relation stand together, since they search the vocabulary alike."""
    places = choose.numbers.choice(len(relations), count, p=_chances(relations, languages))
    return [_pool(vectors, relations[place], choose) for place in np.sort(places)]


def _chances(relations, languages):
    """Each language and kind has its share. Within it, larger relations are drawn more often."""
    sizes = np.array([min(one.size, 300) for one in relations]) ** 0.5
    groups = np.array([f"{one.language} {one.kind}" for one in relations])
    chances = np.zeros(len(relations))
    for language, share in languages.items():
        kinds = {kind: groups == f"{language} {kind}" for kind in KINDS}
        total = sum(KINDS[kind] for kind, own in kinds.items() if own.any())
        for kind, own in kinds.items():
            chances[own] = share * KINDS[kind] / total * sizes[own] / sizes[own].sum()
    return chances / chances.sum()


def _pool(vectors, relation, choose):
    sources = list(relation.targets)
    ranks = choose.numbers.permutation(len(sources))[:SAMPLED]
    sampled = [sources[rank] for rank in ranks]
    entries = [(source, relation.targets[source]) for source in sampled]
    if relation.kind in ("inflection", "invented"):
        share, joint = choose.by_weight(COMPOUNDS), choose.by_weight({" ": 0.35, "": 0.65})
        entries = [
            _after(choose.one_of(sampled) + joint, *entry) if choose.happens(share) else entry
            for entry in entries
        ]
    favours_exceptions = relation.kind == "inflection" and choose.happens(IRREGULAR)
    if favours_exceptions:
        entries = [entries[place] for place in _exceptions_first(entries, ranks, choose)]
    row_of = find_rows(vectors, {word for source, own in entries for word in (source, own[0])})
    known = [(source, targets) for source, targets in entries if source in row_of]
    if known and not favours_exceptions:
        rows = np.array([row_of[source] for source, _ in known])
        known = [known[place] for place in _by_taste(vectors, rows, choose)]
    both = [(source, targets) for source, targets in known if targets[0] in row_of]

    size = choose.by_weight(SIZES)
    repeats = size if relation.kind == "published" else choose.by_weight(REPEATS)
    samples = {
        name: choose.shuffled(_varied(own, repeats)[:size])
        for name, own in (("both", both), ("source", known), ("any", entries))
    }
    unchanged = [(source, targets) for source, targets in known if source == targets[0]]
    return Pool(relation, samples, unchanged[:20] if 3 * len(unchanged) < len(known) else [])


def _after(start, source, targets):
    return start + source, [start + target for target in targets]


def _by_taste(vectors, rows, choose):
    """An order of these rows, whose first ones a person might have put on one sheet."""
    taste = choose.by_weight(TASTES)
    if taste == "one topic":
        units = np.nan_to_num(unit(vectors.matrix[rows]))
        return np.argsort(-units @ choose.one_of(units))
    if taste == "common words":
        return np.argsort(np.log(rows + 100) + choose.numbers.normal(0, 1, len(rows)))
    return range(len(rows))


def _exceptions_first(entries, ranks, choose):
    """An order that starts with common words, and among them with those whose rule is rare.

    `ranks` are the entries' places in their relation, since inflections list common words first.
    """
    rules = [precedent_of(source, targets[0]).rules[-1:] for source, targets in entries]
    counts = Counter(rules)
    is_rare = np.array([not rule or counts[rule] < len(entries) / 40 for rule in rules])
    lead = choose.numbers.uniform(1, 3) * is_rare
    return np.argsort(np.log(ranks + 10) - lead + choose.numbers.normal(0, 1, len(ranks)))


def _varied(entries, most_repeats):
    counts, kept = Counter(), []
    for source, targets in entries:
        counts[targets[0]] += 1
        if counts[targets[0]] <= most_repeats:
            kept.append((source, targets))
    return kept

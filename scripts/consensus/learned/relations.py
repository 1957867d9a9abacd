"""The relations that the judge learns from. Each maps a source to its targets, the usual one first.

Besides the published ones, there are the commonest changes of spelling between words, and WordNet's
links. Both are taken by rule, and not picked to resemble a benchmark.
"""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from scripts.consensus import sources

SPELLED_WORDS = 40_000
AFFIXES = 120
LEAST_STEM = 4
LEAST_PAIRS = 12
LINKS = {
    "@": "hypernym", "@i": "instance", "#m": "member", "#p": "part", "#s": "substance",
    "!": "antonym", "&": "similar", "=": "attribute", "\\": "pertainym", "+": "derivation",
    "*": "entailment", ">": "cause", ";c": "topic",
}  # fmt: skip


class Relation(NamedTuple):
    origin: str
    """`published`, `spelling` or `wordnet`."""
    family: str
    """Relations of one kind make a family, which validation holds out as a whole."""
    targets: dict


def all_relations():
    """Every relation in both directions, less each source that has a benchmark's pair."""
    banned, relations = sources.benchmark_pairs(), []
    for origin, found in [("published", _published), ("spelling", _spelled), ("wordnet", _linked)]:
        for family, pairs in found():
            for directed in (pairs, [pair[::-1] for pair in pairs]):
                targets = defaultdict(list)
                for source, target in dict.fromkeys(directed):
                    if source.casefold() != target.casefold():
                        targets[source].append(target)
                free = {
                    source: own
                    for source, own in targets.items()
                    if banned.isdisjoint(sources.pair_key(source, target) for target in own)
                }
                if len(free) >= LEAST_PAIRS:
                    relations.append(Relation(origin, family, free))
    return relations


def _published():
    relations = sources.read_relations(banned=set())
    for family, (_, members) in sources.FAMILIES.items():
        yield from ((family, relations[member]) for member in members)


def _spelled():
    """Pairs of frequent words that differ by a prefix, or by one ending for another."""
    words = sources.load_vectors("GloVe 50d").words[:SPELLED_WORDS]
    words = [word for word in words if re.fullmatch("[a-z]+", word)]
    known, endings, changes = set(words), defaultdict(list), defaultdict(list)
    for word in words:
        for cut in range(max(LEAST_STEM, len(word) - 5), len(word) + 1):
            endings[word[:cut]].append(word[cut:])
        for cut in range(2, min(len(word) - LEAST_STEM, 5) + 1):
            if word[cut:] in known:
                changes["", f"{word[:cut]}-"].append((word[cut:], word))
    for stem, own in endings.items():
        for old, new in ((old, new) for old in own for new in own if old[:1] < new[:1]):
            # Words that differ in one last letter other than s are mostly unrelated names.
            if max(len(old), len(new)) > 1 or (old, new) in (("", "s"), ("", "d")):
                changes[old, new].append((stem + old, stem + new))
    for change in sorted(changes, key=lambda change: -len(changes[change]))[:AFFIXES]:
        yield max(change, key=len)[-3:], changes[change]


def _linked():
    """WordNet's links from each word's first sense, by kind of link and by field of meaning."""
    folder, synsets, first = Path(os.environ["WORDNET"]), {}, {}
    for part, letter in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r")):
        for cells in _records(folder / f"data.{part}"):
            end = 4 + 2 * int(cells[3], 16)
            links = [cells[end + 1 + 4 * i :][:4] for i in range(int(cells[end]))]
            words = [word.partition("(")[0] for word in cells[4:end:2]]
            synsets[cells[0], letter] = cells[1], words, links
        for cells in _records(folder / f"index.{part}"):
            first[cells[0], letter] = cells[-int(cells[2])]

    def above(synset):
        """A poodle is a dog, and so it is an animal too."""
        parents = [tuple(link[1:3]) for link in synsets[synset][2] if link[0] == "@"]
        return [word for parent in parents for word in synsets[parent][1] + above(parent)]

    relations = defaultdict(list)
    for (offset, letter), (field, words, links) in synsets.items():
        for place, word in enumerate(words, 1):
            if "_" in word or first[word.lower(), letter] != offset:
                continue
            relations["synonym", letter] += [(word, other) for other in words]
            for symbol, *synset, ends in links:
                start, end = int(ends[:2], 16), int(ends[2:], 16)
                if symbol in LINKS and start in (0, place):
                    others = synsets[tuple(synset)][1]
                    others = others[end - 1 : end] if end else others
                    if symbol[0] == "@":
                        others = others + above(tuple(synset))
                    relations[LINKS[symbol], field] += [(word, other) for other in others]
    for (family, _), pairs in relations.items():
        yield family, [pair for pair in pairs if "_" not in pair[1]]


def _records(path):
    return [
        line.split() for line in path.read_text(encoding="utf-8").splitlines() if line[0] != " "
    ]

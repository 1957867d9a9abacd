"""Drawing the questions that the network learns from."""

import zlib
from typing import NamedTuple

import numpy as np

from scripts.consensus import sources
from scripts.consensus.shortlists import Shortlists, shortlists_of
from wordturn.search import Sets
from wordturn.vectors import find_rows, subset

SEED = 0
PAIRS_A_RELATION = 200
EXCHANGED = 0.1
"""The share of questions asked as a : c :: b : d, as people often ask them."""
SMALL_VOCABULARIES = (0, 0, 20, 100, 1000, 5000)
"""Each family is also asked in vocabularies of a few of its pairs and this many random words."""
SMALL_PAIRS = 6


class Examples(NamedTuple):
    shortlists: Shortlists
    vectors: np.ndarray
    """For each question, the name of its vectors."""
    family: np.ndarray
    setting: np.ndarray
    """`plain`, `exchanged` or `small`."""
    held_pairs: np.ndarray
    """How many of its two pairs are among the 40% that validation holds out."""


def draw_examples():
    banned = sources.benchmark_pairs()
    relations = sources.read_relations(banned)
    parts = []
    for name in sources.VECTORS:
        print(f"Drawing questions for {name}", flush=True)
        parts += _examples_for(name, relations, banned)
    shortlists, *labels = zip(*parts, strict=True)
    return Examples(Shortlists.join(shortlists), *map(np.concatenate, labels))


def _examples_for(name, relations, banned):
    vectors, random = sources.load_vectors(name), np.random.default_rng(SEED)
    row_of = find_rows(vectors, {word for pairs in relations.values() for p in pairs for word in p})
    drawn, families = [], []
    for family, (count, members) in sources.FAMILIES.items():
        known = [_known_pairs(relations[one], row_of, vectors, banned) for one in members]
        known = [random.permutation(pairs)[:PAIRS_A_RELATION] for pairs in known]
        possible = [random.permutation(_questions(pairs))[:count] for pairs in known]
        drawn.append(random.permutation(np.concatenate(possible))[:count])
        families += [family] * len(drawn[-1])
        sizes = np.array([len(questions) for questions in possible])
        for extra in SMALL_VOCABULARIES if sizes.any() else ():
            pairs = random.permutation(known[random.choice(len(known), p=sizes / sizes.sum())])
            if len(questions := _questions(pairs[:SMALL_PAIRS])):
                rows = np.union1d(questions, random.integers(len(vectors), size=extra))
                small, questions = subset(vectors, rows), np.searchsorted(rows, questions)
                yield _asked(small, questions, questions, name, family, "small")

    questions = np.concatenate(drawn)
    order = np.lexsort((*questions.T[::-1], families))
    questions, families = questions[order], np.array(families)[order]
    exchanged = questions[:, [0, 2, 1, 3]]
    free = [banned.isdisjoint(_keys(vectors, question)) for question in exchanged]
    chosen = (random.random(len(questions)) < EXCHANGED) & free
    asked = np.where(chosen[:, None], exchanged, questions)
    yield _asked(vectors, asked, questions, name, families, np.where(chosen, "exchanged", "plain"))


def _known_pairs(pairs, row_of, vectors, banned):
    rows = [(row_of[s], row_of[t]) for s, t in pairs if s in row_of and t in row_of]
    # Two spellings may share a row, so the rows' own words are checked against the benchmarks too.
    rows = [(s, t) for s, t in rows if s != t and banned.isdisjoint(_keys(vectors, (s, t)))]
    return np.array(rows, np.int64).reshape(-1, 2)


def _questions(pairs):
    """Every question from two of the pairs, in both directions."""
    first, second = np.nonzero(~np.eye(len(pairs), dtype=bool))
    forward = np.hstack([pairs[first], pairs[second]])
    both = np.concatenate([forward, forward[:, [1, 0, 3, 2]]])
    a, b, c, d = both.T
    return both[(c != a) & (c != b) & (d != a)]


def _keys(vectors, rows):
    words = [vectors.words[row] for row in rows]
    return list(map(sources.pair_key, words[::2], words[1::2]))


def _asked(vectors, asked, drawn, *labels):
    """`drawn` are the same questions before any exchange, so they show the relation's pairs."""
    held = [
        sum(zlib.crc32(" ".join(key).encode()) % 5 < 2 for key in _keys(vectors, question))
        for question in drawn
    ]
    shortlists = shortlists_of(vectors, asked[:, :3], Sets.from_table(asked[:, 3:]))
    return shortlists, *(np.broadcast_to(label, len(asked)) for label in labels), np.array(held)

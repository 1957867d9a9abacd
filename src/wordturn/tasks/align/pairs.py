"""The pairs that an alignment starts from, and those that it is tested on, as pairs of rows."""

from collections.abc import Sequence

import numpy as np

from wordturn.casing import Case
from wordturn.datasets import Dictionary
from wordturn.dialect import option
from wordturn.errors import CoverageError, warn
from wordturn.support.arrays import Ints, has_direction, lengths
from wordturn.support.wording import counted
from wordturn.vectors import Vectors, describe_missing, find_rows, rows_if_composed

NO_PAIRS: Ints = np.empty((0, 2), np.int64)

_BLOCK = 4096

WordPairs = Sequence[tuple[str, str]]


def dictionary_rows(source: Vectors, target: Vectors, dictionary: Dictionary, case: Case) -> Ints:
    """The distinct pairs whose words are both usable, in the dictionary's order."""
    rows = _usable(source, target, _known_pairs(source, target, dictionary.pairs, case))
    if len(rows):
        return rows
    sentences = [
        f"None of the {counted(len(dictionary.pairs), 'pair')} in {dictionary.name} has its "
        f"first word in {source.name} and its second in {target.name}."
    ]
    for vectors, words in zip((source, target), columns(dictionary.pairs), strict=True):
        if not find_rows(vectors, words, case):
            sentences.append(describe_missing(vectors, words))
    sentences += ["Check the order of the columns.", dictionary.encoding_advice.strip()]
    if gained := gained_by_composing(source, target, dictionary.pairs, case):
        sentences.append(f"{option('compose')} would make {gained:,} usable.")
    raise CoverageError(" ".join(filter(None, sentences)))


def shared_rows(source: Vectors, target: Vectors, case: Case) -> Ints:
    """The words that both have. A target word is paired once, by preference as it is spelled."""
    row_of = find_rows(target, source.words, case)
    partners: dict[int, int] = {}
    for source_row, word in enumerate(source.words):
        if (row := row_of.get(word)) is None:
            continue
        if row not in partners or word == target.words[row]:
            partners[row] = source_row
    rows = np.array([list(partners.values()), list(partners)], np.int64).T
    return _usable(source, target, rows)


def columns(pairs: WordPairs) -> tuple[list[str], list[str]]:
    """The distinct source words, and the distinct target words."""
    return list(dict.fromkeys(x for x, _ in pairs)), list(dict.fromkeys(y for _, y in pairs))


def gained_by_composing(source: Vectors, target: Vectors, pairs: WordPairs, case: Case) -> int:
    """How many more distinct pairs would have both words with `compose=True`."""
    possible = _known_pairs(source, target, pairs, case, if_composed=True)
    return len(possible) - len(_known_pairs(source, target, pairs, case))


def split(pairs: Ints, share: float, most: int | None = None) -> tuple[Ints, Ints]:
    """Pairs to train on and pairs held out. All of a source word's translations stay together."""
    words = np.unique(pairs[:, 0])
    count = min(max(round(share * len(words)), 1), len(words) - 1, most or len(words))
    is_held = np.isin(pairs[:, 0], np.random.default_rng(0).permutation(words)[:count])
    return pairs[~is_held], pairs[is_held]


def without_test_words(pairs: Ints, test: Ints) -> Ints:
    """A dictionary's pairs that may train a map which is then tested on `test`."""
    training = without_sources(pairs, test)
    if not len(training):
        raise CoverageError(
            "Every word of the dictionary is also a test word. Use two that differ."
        )
    if left_out := len(pairs) - len(training):
        warn(f"{counted(left_out, 'pair')} left out of training: they hold test words.")
    return training


def without_sources(pairs: Ints, others: Ints) -> Ints:
    """The pairs whose source word is in none of the others."""
    return pairs[~np.isin(pairs[:, 0], others[:, 0])]


def _known_pairs(
    source: Vectors, target: Vectors, pairs: WordPairs, case: Case, *, if_composed: bool = False
) -> Ints:
    sources, targets = columns(pairs)
    left, right = find_rows(source, sources, case), find_rows(target, targets, case)
    if if_composed:
        left |= rows_if_composed(source, sources, case)
        right |= rows_if_composed(target, targets, case)
    known = dict.fromkeys((left[x], right[y]) for x, y in pairs if x in left and y in right)
    return np.array(list(known), np.int64).reshape(-1, 2)


def _usable(source: Vectors, target: Vectors, pairs: Ints) -> Ints:
    """The pairs in which neither vector is zero or not finite."""
    kept = [NO_PAIRS]
    for start in range(0, len(pairs), _BLOCK):
        block = pairs[start : start + _BLOCK]
        source_lengths = lengths(source.matrix[block[:, 0]])
        target_lengths = lengths(target.matrix[block[:, 1]])
        kept.append(block[has_direction(source_lengths) & has_direction(target_lengths)])
    return np.concatenate(kept)

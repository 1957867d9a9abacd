"""The cosine of every rated pair, for one set of vectors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordturn.datasets import Ratings
from wordturn.encoders import composable
from wordturn.protocol import Protocol, as_asked
from wordturn.scoring.coverage import Coverage
from wordturn.scoring.vocabulary import Vocabulary
from wordturn.search import NO_ROW
from wordturn.signature import describe_vectors
from wordturn.support.arrays import Bools, Floats, Ints, unit
from wordturn.vectors import Vectors, describe_respelled, find_rows

_BLOCK = 4096


@dataclass(frozen=True)
class Cosines:
    """One set of vectors on one similarity set. Each array has an entry for each pair."""

    vectors: str
    data: Ratings
    words: Ints
    """Shape (pairs, 2): a number for each distinct word."""
    values: Floats
    """0 where the pair is not covered or is undefined, as in gensim."""
    covered: Bools
    undefined: Bools
    composed: Bools
    composable: Bools
    """Whether the pair would be covered if missing words were composed."""
    missing: dict[str, int]
    """Each missing word with the number of pairs that it is in, the most first."""
    identity: str
    """The vectors' part of the signature."""
    files: tuple[Path, ...]
    respelled: str
    method: None = None


def measure(
    vectors: Vectors, sets: Sequence[Ratings], protocol: Protocol, vocabulary: Vocabulary
) -> list[Cosines]:
    if vocabulary.within and len(sets) > 1:  # A space is fitted on each set's own words.
        return [one for data in sets for one in measure(vectors, [data], protocol, vocabulary)]
    words = {as_asked(protocol, word) for data in sets for pair in data.pairs for word in pair}
    vectors = vocabulary.for_pairs(vectors, words)
    identity = describe_vectors(vectors)
    measured = [_measure(vectors, data, protocol, identity) for data in sets]
    for one in measured:
        counts = int(one.covered.sum()), len(one.covered), int(one.composable.sum())
        Coverage(one.data.name, "pair", *counts, list(one.missing)).check(vectors, protocol)
    return measured


def _measure(vectors: Vectors, data: Ratings, protocol: Protocol, identity: str) -> Cosines:
    given = [word for pair in data.pairs for word in pair]
    asked = [as_asked(protocol, word) for word in given]
    row_of = find_rows(vectors, asked, protocol.case)
    rows = np.array([row_of.get(word, NO_ROW) for word in asked])
    made, possible = vectors.origin.composed, composable(vectors, asked, protocol.case)
    covered = _both([word in row_of for word in asked])
    values = np.zeros(len(data.pairs))
    values[covered] = _cosines(vectors, rows.reshape(-1, 2)[covered], protocol)
    stored = _both([row == NO_ROW or vectors.words[row] not in made for row in rows])
    number_of = {word: number for number, word in enumerate(dict.fromkeys(asked))}
    missing = Counter(
        word
        for pair in data.pairs
        for word in dict.fromkeys(pair)
        if as_asked(protocol, word) not in row_of
    )
    return Cosines(
        vectors=vectors.name,
        data=data,
        words=np.reshape([number_of[word] for word in asked], (-1, 2)),
        values=np.nan_to_num(values),
        covered=covered,
        undefined=np.isnan(values),
        composed=covered & ~stored,
        composable=_both([word in row_of or word in possible for word in asked]),
        missing=dict(missing.most_common()),
        identity=identity,
        files=(*vectors.origin.files, *data.files),
        respelled=describe_respelled(vectors),
    )


def _both(by_word: list[bool]) -> Bools:
    return np.asarray(np.reshape(by_word, (-1, 2)).all(axis=1))


def _cosines(vectors: Vectors, rows: Ints, protocol: Protocol) -> Floats:
    cosines = np.empty(len(rows))
    # gensim multiplies in float32. That can swap two near ties, which shows in the sixth decimal.
    precision = np.float32 if protocol.like_gensim else np.float64
    for start in range(0, len(rows), _BLOCK):
        sides = rows[start : start + _BLOCK].T
        first, second = (unit(vectors.matrix[side]).astype(precision) for side in sides)
        cosines[start : start + _BLOCK] = np.vecdot(first, second)
    # Pairs of identical vectors tie at 1, instead of being ranked by their rounding errors.
    return cosines.round(14)

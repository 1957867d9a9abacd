"""Why an answer was wrong."""

import unicodedata
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from wordturn.casing import KEYS
from wordturn.protocol import Protocol, barred_positions
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.search import NO_ROW, Sets
from wordturn.support.arrays import Bools, Ints
from wordturn.vectors import Vectors

ErrorKind = Literal["variant", "neighbour", "other_answer", "other"]
KINDS: tuple[ErrorKind, ...] = get_args(ErrorKind)
"""An error is of the first kind that fits."""
NO_ERROR = -1

NEIGHBOURS = 5
"""How many of the words nearest to c count as its plain neighbours."""
_SHORTEST_RESPELLED = 5


@dataclass(frozen=True)
class Errors:
    """What went wrong with each covered question."""

    kind: Ints
    """A place in `KINDS`, or `NO_ERROR`."""
    case_variant: Bools
    """The answer is a barred input in another case."""
    copy: Bools
    """The answer has the very vector of a barred input."""

    @staticmethod
    def unexplained(right: Bools) -> "Errors":
        kind = np.where(right, NO_ERROR, KINDS.index("other")).astype(np.int8)
        return Errors(kind, np.zeros_like(right), np.zeros_like(right))


def classify(
    vectors: Vectors,
    lookup: Lookup,
    protocol: Protocol,
    prediction: Ints,
    right: Bools,
    neighbours: Ints,
    category_answers: Sets,
) -> Errors:
    """`neighbours` holds, for each question, the rows nearest to c."""
    wrong = np.flatnonzero(~right & (prediction != NO_ROW))
    # The answer is column 0, and the inputs follow. A question with no example has c thrice.
    involved = np.column_stack([prediction[wrong], lookup.rows[wrong, :3]])
    involved = np.where(involved == NO_ROW, involved[:, 3:], involved)
    rows, places = np.unique(involved, return_inverse=True)
    words = [vectors.words[row] for row in rows.tolist()]
    answer = places[:, :1]
    inputs = places[:, 1:]
    barred = inputs[:, barred_positions(protocol.bar_top1 or protocol.bar)]

    def among_barred(keys: list[str] | list[bytes]) -> Bools:
        numbers = _numbered(keys)
        marked = np.zeros(len(right), bool)
        marked[wrong] = (numbers[answer] == numbers[barred]).any(axis=1)
        return marked

    tests = [
        _respelled(words, answer, inputs).any(axis=1),
        (neighbours[wrong] == involved[:, :1]).any(axis=1),
        category_answers.holds(lookup.covered_categories[wrong], involved[:, 0]),
    ]
    kind = Errors.unexplained(right).kind
    kind[wrong] = np.select(tests, range(len(tests)), KINDS.index("other"))
    return Errors(
        kind,
        among_barred(list(map(KEYS["fold"], words))),
        among_barred([vector.tobytes() for vector in vectors.matrix[rows]]),
    )


def _respelled(words: list[str], these: Ints, those: Ints) -> Bools:
    """Whether words differ only in case, accents and punctuation, and at most one inner letter.

    That takes in `colour` for `color`, and leaves out inflections such as `walks` for `walk`.
    """
    from rapidfuzz import distance, process

    letters = list(map(_letters, words))
    spelling = _numbered(letters)
    ends = _numbered([own[:1] + own[-1:] for own in letters])
    long = np.array([len(own) >= _SHORTEST_RESPELLED for own in letters], bool)
    these, those = np.broadcast_arrays(these, those)
    alike: Bools = spelling[these] == spelling[those]
    maybe = ~alike & (ends[these] == ends[those]) & long[these] & long[those]
    left, right = ([letters[place] for place in side[maybe].tolist()] for side in (these, those))
    alike[maybe] = process.cpdist(left, right, scorer=distance.OSA.distance).ravel() <= 1
    return alike


def _letters(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word.lower()
    # Only the accents of Latin, Greek and Cyrillic go. In other scripts, marks spell the vowels.
    kept = (
        char
        for char in unicodedata.normalize("NFKD", word.casefold())
        if unicodedata.category(char)[0] in "LMN" and not "\u0300" <= char <= "\u036f"
    )
    return "".join(kept) or word


def _numbered(keys: list[str] | list[bytes]) -> Ints:
    """Equal keys get equal numbers."""
    numbers: dict[str | bytes, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)

"""A vocabulary and its matrix."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count, islice
from operator import not_
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from wordturn.casing import KEYS, Case, nfc
from wordturn.errors import ArgumentError, UndefinedError, UnknownWordError, warn
from wordturn.limits import MAX_DIMENSIONS, check_count
from wordturn.support.arrays import Floats, Ints, has_direction, lengths, read_only
from wordturn.support.wording import counted, quoted, some, suggestion


@dataclass(frozen=True)
class MappedMatrix:
    """A float32 matrix in a file, described well enough for another machine to map it."""

    path: Path
    offset: int
    shape: tuple[int, int]
    header: bytes
    """The file's first bytes, which differ between any two conversions."""


@dataclass(frozen=True)
class Origin:
    """Where vectors came from, and what reading them turned up."""

    format: str = "memory"
    files: tuple[Path, ...] = ()
    duplicates: int = 0
    mapped: MappedMatrix | None = None


class Vectors:
    """Distinct words, and a matrix with one row for each, as stored (not normalised).

    A float32 or float64 matrix in C order is shared, not copied.

    >>> vectors = Vectors(["king", "queen"], [[1, 0], [3, 4]])
    >>> vectors["queen"].tolist(), len(vectors), "king" in vectors
    ([3.0, 4.0], 2, True)
    """

    def __init__(self, words: Iterable[str], matrix: ArrayLike, *, name: str = "vectors") -> None:
        listed = [word if type(word) is str else str(word) for word in words]
        array = _as_matrix(matrix, len(listed))
        repeated: list[str] = []
        if len(set(listed)) < len(listed):
            first: dict[str, int] = {}
            repeated = [w for row, w in enumerate(listed) if first.setdefault(w, row) != row]
            warn(describe_duplicates(name, repeated))
            listed, array = list(first), array[list(first.values())]
        self._adopt(listed, array, name, Origin(duplicates=len(repeated)))

    def _adopt(self, words: list[str], matrix: Floats, name: str, origin: Origin) -> None:
        self._words, self._name, self._origin = words, name, origin
        self._matrix = read_only(matrix)

    @property
    def words(self) -> list[str]:
        """The words in row order. Do not change the list."""
        return self._words

    @property
    def matrix(self) -> Floats:
        """The read-only matrix, which may be memory-mapped."""
        return self._matrix

    @property
    def name(self) -> str:
        return self._name

    @property
    def dimensions(self) -> int:
        return int(self._matrix.shape[1])

    def __len__(self) -> int:
        return len(self._words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __contains__(self, word: object) -> bool:
        return word in self._rows

    def __getitem__(self, word: str) -> Floats:
        """The vector of exactly this spelling, as stored."""
        if word not in self._rows:
            raise _unknown(self, word)
        vector: Floats = self._matrix[self._rows[word]]
        return vector

    def __repr__(self) -> str:
        return f"<Vectors {self._name!r}: {len(self):,} words × {self.dimensions}>"

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self._words, count()))


# What follows serves the rest of the package, and is kept off the class to keep that small.


def trusted(words: list[str], matrix: Floats, name: str, origin: Origin) -> Vectors:
    """Vectors from parts that are already checked."""
    vectors = Vectors.__new__(Vectors)
    vectors._adopt(words, matrix, name, origin)
    return vectors


def origin_of(vectors: Vectors) -> Origin:
    return vectors._origin


def head(vectors: Vectors, limit: int | None) -> Vectors:
    """The first `limit` rows, with no copy of the matrix."""
    check_count("limit", limit)
    if limit is None or limit >= len(vectors):
        return vectors
    return trusted(vectors.words[:limit], vectors.matrix[:limit], vectors.name, vectors._origin)


def subset(vectors: Vectors, rows: Ints) -> Vectors:
    """The given rows, which must be distinct and ascending."""
    if len(rows) == len(vectors):
        return vectors
    words = [vectors.words[row] for row in rows.tolist()]
    return trusted(words, vectors.matrix[rows], vectors.name, replace(vectors._origin, mapped=None))


def find_variants(vectors: Vectors, words: Iterable[str], case: Case) -> dict[str, list[int]]:
    """For each word that has any, the rows that equal it under the case rule, in order."""
    key = KEYS[case]
    wanted = set(words)
    rows: dict[str, list[int]] = {key(word): [] for word in wanted}
    if rows:
        # An ASCII word can match only if its lower case does. That sieve needs no Python call.
        lowered = {wanted_key.lower() for wanted_key in rows}
        similar = compress(count(), map(lowered.__contains__, map(str.lower, vectors.words)))
        foreign = compress(count(), map(not_, map(str.isascii, vectors.words)))
        for row in sorted({*similar, *foreign}):
            rows.get(key(vectors.words[row]), []).append(row)
    return {word: rows[key(word)] for word in wanted if rows[key(word)]}


def find_rows(vectors: Vectors, words: Iterable[str], case: Case = "fold") -> dict[str, int]:
    """The row of each word that has one.

    It takes a pass or two over the vocabulary, which is several times cheaper than indexing it.
    """
    wanted = set(words)
    if case in ("upper", "ascii-upper"):
        return {word: rows[0] for word, rows in find_variants(vectors, wanted, case).items()}
    exact = islice(compress(count(), map(wanted.__contains__, vectors.words)), len(wanted))
    found = {vectors.words[row]: row for row in exact}
    for word, rows in find_variants(vectors, wanted - found.keys(), case).items():
        found[word] = next((row for row in rows if nfc(vectors.words[row]) == nfc(word)), rows[0])
    return found


def require_rows(vectors: Vectors, words: Sequence[str]) -> Ints:
    """The rows of words that must all be known, and have a direction."""
    found = find_rows(vectors, words)
    for word in words:
        if word not in found:
            raise _unknown(vectors, word)
        if not has_direction(lengths(vectors.matrix[found[word]])):
            raise UndefinedError(
                f"The vector of {quoted(word)} in {vectors.name} is zero or not finite, "
                "so it has no direction. Choose another word."
            )
    return np.array([found[word] for word in words])


def describe_duplicates(name: str, repeated: Sequence[str]) -> str:
    return (
        f"{name}: {counted(len(repeated), 'duplicate row')} left out ({some(repeated)}). "
        "The first vector of each word is used."
    )


def _unknown(vectors: Vectors, word: str) -> UnknownWordError:
    advice = suggestion(str(word), vectors.words) or " No word there is spelled like it."
    return UnknownWordError(f"{quoted(str(word))} is not in {vectors.name}.{advice}")


def _as_matrix(matrix: ArrayLike, rows: int) -> Floats:
    try:
        array = np.asarray(matrix)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"Expected a matrix of numbers, with equal rows: {error}") from error
    if array.dtype.kind not in "fiub":
        raise ArgumentError(f"Expected a matrix of real numbers; got dtype {array.dtype}.")
    if rows == 0:
        raise ArgumentError("Expected at least one word; got none.")
    if array.ndim != 2 or len(array) != rows or not 1 <= array.shape[1] <= MAX_DIMENSIONS:
        raise ArgumentError(
            f"Expected a matrix of shape ({rows}, d), a row for each word, "
            f"with d from 1 to {MAX_DIMENSIONS:,}; got shape {array.shape}."
        )
    wide = array.dtype.kind == "f" and array.dtype.itemsize > 4
    return np.ascontiguousarray(array, dtype=np.float64 if wide else np.float32)

"""`Vectors`, a vocabulary with its matrix, and the `Origin` that says where they came from."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol
from weakref import finalize

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordturn.dialect import option
from wordturn.errors import ArgumentError, KeepsWarnings, UnknownWordError, warn, warnings_kept_by
from wordturn.limits import MAX_DIMENSIONS, check_count
from wordturn.support.arrays import Floats, Ints, read_only, unit
from wordturn.support.stacked import blocks_of
from wordturn.support.wording import counted, quoted, some, suggestion
from wordturn.vectors.index import Lexicon

Attachments = Mapping[str, bytes | NDArray[Any]]
Compute = Callable[[list[str]], "Vectors"]

NOT_UTF8 = "not-utf8"
"""The attachment that lists in JSON the words that were read as Windows-1252 instead of UTF-8."""

_lexicons: dict[int, Lexicon] = {}
"""The words that other libraries' objects had when they were last adopted, by the objects' ids."""


class Composer(Protocol):
    """Makes vectors for words that have no row. A composer must pickle."""

    @property
    def always(self) -> bool:
        """Whether it is used without being asked for, as an encoder is."""

    def __call__(self, words: Sequence[str]) -> Floats:
        """A float32 row for each word, of NaN where no vector can be made."""


class OptionalComposer(Composer, Protocol):
    """What every composer is that is not `always` used."""

    def knows(self, words: Sequence[str]) -> list[bool]:
        """Whether each word would get a vector. This is cheap, as it makes none."""


class Space(Protocol):
    """The steps, such as centring, that vectors went through. `str` gives it for a signature."""

    @property
    def basis(self) -> "Vectors":
        """The untransformed words on which the steps are fitted."""

    @property
    def is_fitted(self) -> bool:
        """Whether any step depends on those words."""

    def untransformed(self, vectors: "Vectors") -> "Vectors":
        """These vectors' words as they were before the steps, less any composed since."""

    def refitted(self, source: "Vectors", basis: "Vectors") -> "Vectors":
        """`source` after the same steps, fitted on `basis`. Both are untransformed."""

    def composing(self, composer: Composer) -> Composer:
        """A composer of untransformed rows, followed by the fitted steps."""


@dataclass(frozen=True, eq=False)
class MappedMatrix:
    """A float32 matrix in a file, described well enough for another machine to map it."""

    path: Path
    offset: int
    shape: tuple[int, int]
    header: bytes
    """The file's first bytes, which differ between any two conversions."""
    rows: Ints | None = None
    """The file's rows that a subset keeps, if not all."""


@dataclass(frozen=True)
class BareModel:
    """A transformer that was named with nothing after it, and so gave its token table."""

    source: str
    """The name or path as the user wrote it."""
    is_sentence_model: bool


@dataclass(frozen=True)
class Origin:
    """Where vectors came from, and what else their source knows."""

    format: str = "memory"
    files: tuple[Path, ...] = ()
    duplicates: int = 0
    mapped: MappedMatrix | None = None
    """The file that holds every row that was not composed, at its start or at `mapped.rows`."""
    digest: str | None = None
    """A store's hash of exactly the words and rows before the composed ones. A change drops it."""
    attachments: Attachments = field(default_factory=dict, repr=False, compare=False)
    """What a store keeps besides the rows, from which the composer and aliases are rebuilt."""
    composer: Composer | None = None
    aliases: Mapping[str, str] | None = field(default=None, repr=False)
    """Further keys, each with the word whose row it shares. They are never candidates."""
    composed: frozenset[str] = field(default=frozenset(), repr=False)
    """The words whose rows a composer made."""
    respelled: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """The words of a task that have a row only in another spelling, each with that spelling."""
    candidates: int | None = None
    """The length of the word list to which the vocabulary was restricted, if it was."""
    skipped_lines: int = 0
    space: Space | None = field(default=None, repr=False)
    bare_model: BareModel | None = None
    pooling: str | None = None
    """How a sentence model makes one vector from a text's tokens."""


class Vectors(KeepsWarnings):
    """Distinct words, and a matrix with one row for each, as stored (not normalised).

    Parameters
    ----------
    words : iterable of str
        The words, in row order. Of a repeated word the first row is kept, with a warning.
    matrix : array_like, shape (words, dimensions)
        A float32 or float64 matrix in C order is shared, not copied.
    name : str
        What tables and signatures call these vectors.

    Attributes
    ----------
    words : list of str
    matrix : ndarray, shape (words, dimensions)
    dimensions : int
    name : str

    Examples
    --------
    >>> vectors = Vectors(["king", "queen"], [[1, 0], [3, 4]])
    >>> vectors["queen"].tolist(), len(vectors), "king" in vectors
    ([3.0, 4.0], 2, True)
    >>> vectors[["queen", "king"]].shape, vectors.similarity("king", "queen")
    ((2, 2), 0.6)
    """

    _compute: Compute | None = None
    """What will make the matrix, until it is first needed."""

    def __init__(self, words: Iterable[str], matrix: ArrayLike, *, name: str = "vectors") -> None:
        listed = [word if type(word) is str else str(word) for word in words]
        array = _as_matrix(matrix, listed)
        repeated: list[str] = []
        if len(set(listed)) < len(listed):
            first_row: dict[str, int] = {}
            for row, word in enumerate(listed):
                if first_row.setdefault(word, row) != row:
                    repeated.append(word)
            with warnings_kept_by(self):
                warn(describe_duplicates(name, repeated))
            listed = list(first_row)
            array = array[list(first_row.values())]
        self._adopt(listed, array, name, Origin(duplicates=len(repeated)))

    def _adopt(self, words: list[str], matrix: Floats, name: str, origin: Origin) -> None:
        # `origin` and `lexicon` serve the rest of the package, and are not public.
        self._words = words
        self._name = name
        self.origin = origin
        self._matrix = read_only(matrix) if isinstance(matrix, np.ndarray) else matrix
        self.lexicon = Lexicon(words, origin.aliases, may_change=origin.mapped is None)

    @property
    def words(self) -> list[str]:
        """The words in row order. Do not change the list."""
        return self._words

    @property
    def matrix(self) -> Floats:
        """The read-only matrix, which may be memory-mapped. An encoder computes it on first use."""
        if self._compute is not None:
            made = self._compute(self._words)
            self._matrix = made.matrix
            self.origin = replace(self.origin, mapped=made.origin.mapped, digest=made.origin.digest)
            self._compute = None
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
        return self._row(word) is not None

    def __getitem__(self, words: str | Iterable[str]) -> Floats:
        """The vector of exactly this spelling, as stored. A list of words gives a matrix."""
        if isinstance(words, str) or not isinstance(words, Iterable):
            return self.matrix[self._known_row(words)]  # type: ignore[no-any-return]
        return self.matrix[np.fromiter(map(self._known_row, words), np.int64)]

    def similarity(self, a: str, b: str) -> float:
        """The cosine of two words, spelled exactly. It is NaN if either vector is zero."""
        return float(np.vecdot(*unit(self[[a, b]])).clip(-1, 1))

    def __repr__(self) -> str:
        return f"<Vectors {self._name!r}: {len(self):,} words × {self.dimensions}>"

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = (self._words, self._matrix, self._name, self.origin, self._compute)
        return trusted, arguments, {"_warnings": self._warnings}

    def _row(self, word: Any) -> int | None:
        if word not in self._rows and self.origin.aliases:
            word = self.origin.aliases.get(word)
        return self._rows.get(word)

    def _known_row(self, word: str) -> int:
        if (row := self._row(word)) is None:
            raise unknown_word(self, word)
        return row

    @cached_property
    def _rows(self) -> dict[str, int]:
        """For lookups one word at a time, at which a dict beats a `Lexicon`."""
        return {word: row for row, word in enumerate(self._words)}


# What follows serves the rest of the package, and is kept off the class to keep that small.


def trusted(
    words: list[str], matrix: Floats, name: str, origin: Origin, compute: Compute | None = None
) -> Vectors:
    """Vectors from parts that are already checked."""
    vectors = Vectors.__new__(Vectors)
    vectors._adopt(words, matrix, name, origin)
    vectors._compute = compute
    return vectors


def adopted(owner: object, words: list[Any], matrix: ArrayLike, name: str) -> Vectors:
    """`Vectors` of another library's object. While its words stay the same, so does their index."""
    last = _lexicons.get(id(owner))
    if last and last.words == words:
        vectors = trusted(last.words, _as_matrix(matrix, words), name, Origin())
        vectors.lexicon = last
        return vectors
    vectors = Vectors(words, matrix, name=name)
    with suppress(TypeError):  # A list or a dict has no weak references, so its end is not seen.
        if last is None:
            finalize(owner, _lexicons.pop, id(owner), None)
        _lexicons[id(owner)] = vectors.lexicon
    return vectors


def is_held(vectors: Vectors, source: object) -> bool:
    """Whether these are the very words and rows that the caller holds in `source`, not a copy."""
    return vectors is source or vectors.lexicon in _lexicons.values()


def lazy(words: list[str], dimensions: int, compute: Compute, name: str, origin: Origin) -> Vectors:
    """Vectors whose matrix is that of `compute(words)`, which is called when it is first needed.

    `head` and `subset` leave them lazy, so `compute` is asked only for the words that remain.
    """
    return trusted(words, np.empty((0, dimensions), np.float32), name, origin, compute)


def amended(vectors: Vectors, *, name: str | None = None, **origin: Any) -> Vectors:
    """The same words and rows, under another name or with some fields of the origin changed."""
    changed = replace(vectors.origin, **origin)
    same = trusted(vectors.words, vectors._matrix, name or vectors.name, changed, vectors._compute)
    if changed.aliases is vectors.origin.aliases:
        same.lexicon = vectors.lexicon
    return same


def head(vectors: Vectors, limit: int | None) -> Vectors:
    """The first `limit` rows, with no copy of the matrix."""
    check_count("limit", limit)
    if limit is None or limit >= len(vectors):
        return vectors
    words = vectors.words[:limit]
    origin = replace(vectors.origin, digest=None)
    return trusted(words, vectors._matrix[:limit], vectors.name, origin, vectors._compute)


def subset(vectors: Vectors, rows: Ints) -> Vectors:
    """The given rows, which must be distinct and ascending."""
    if len(rows) == len(vectors):
        return vectors
    words = [vectors.words[row] for row in rows.tolist()]
    composed = vectors.origin.composed.intersection(words)
    if mapped := vectors.origin.mapped:
        kept = rows[: len(rows) - len(composed)]
        mapped = replace(mapped, rows=kept if mapped.rows is None else mapped.rows[kept])
    origin = replace(vectors.origin, mapped=mapped, digest=None, composed=composed)
    matrix = vectors._matrix if vectors._compute else vectors._matrix[rows]
    return trusted(words, matrix, vectors.name, origin, vectors._compute)


def stored_rows(vectors: Vectors) -> int:
    """How many of the first rows are a store's, and so can be mapped again and never change."""
    mapped = vectors.origin.mapped
    if mapped is None:
        return 0
    available = mapped.shape[0] if mapped.rows is None else len(mapped.rows)
    _, first_block = blocks_of(vectors.matrix)[0]
    return min(len(first_block), available)


def describe_duplicates(name: str, repeated: Sequence[str]) -> str:
    return (
        f"{name}: {counted(len(repeated), 'duplicate row')} left out ({some(repeated)}). "
        "The first vector of each word is used."
    )


def unknown_word(vectors: Vectors, word: str, composable: bool = False) -> UnknownWordError:
    advice = suggestion(str(word), vectors.words) or " No word there is spelled like it."
    if composable:
        advice += f" {option('compose')} would make a vector for it."
    advice += encoding_advice(vectors, [str(word)])
    return UnknownWordError(f"{quoted(str(word))} is not in {vectors.name}.{advice}")


def words_not_utf8(vectors: Vectors) -> set[str]:
    """The words whose bytes were not UTF-8, and so may be misspelled."""
    return set(json.loads(bytes(vectors.origin.attachments.get(NOT_UTF8, b"[]"))))


def encoding_advice(vectors: Vectors, missing: Sequence[str]) -> str:
    """A sentence after a space, if the file's encoding could be why the words are missing."""
    if all(map(str.isascii, missing)) or not (misread := words_not_utf8(vectors)):
        return ""
    # In a UTF-8 file, only a few words that were cut inside a character are misread.
    if 2 * len(misread) < sum(not word.isascii() for word in vectors.words):
        return ""
    return (
        f" The cause may be the encoding: {vectors.name} is not UTF-8, and was read as "
        "Windows-1252. If it has another, add ::encoding=NAME to its path, as in ::encoding=cp1251."
    )


def describe_extreme(words: Sequence[str], matrix: Floats, most: float) -> str:
    """A message if a row is so long or short that it would overflow, or be rounded away."""
    with np.errstate(all="ignore"):
        length = np.sqrt(np.vecdot(matrix, matrix))
    for row in np.flatnonzero(~((1 / most <= length) & (length <= most))).tolist():
        if 0 < (peak := np.abs(matrix[row]).max()) < np.inf:
            return (
                f"The vector of {quoted(words[row])} has values of about {peak:.0e}. Lengths must "
                f"be from {1 / most:.0e} to {most:.0e}, or answers would change. Scale the vectors."
            )
    return ""


def _as_matrix(matrix: ArrayLike, words: Sequence[str]) -> Floats:
    rows = len(words)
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
    if array.dtype.kind != "f" or array.dtype.itemsize <= 4:
        return np.ascontiguousarray(array, np.float32)
    if extreme := describe_extreme(words, array, 1e150):
        raise ArgumentError(extreme)
    return np.ascontiguousarray(array, np.float64)

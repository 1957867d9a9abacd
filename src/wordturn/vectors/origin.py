"""What a set of vectors carries besides its words and its matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from numpy.typing import NDArray

from wordturn.support.arrays import Floats, Ints

if TYPE_CHECKING:
    from wordturn.vectors.table import Vectors

Attachments = Mapping[str, bytes | NDArray[Any]]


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

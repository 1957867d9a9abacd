"""`explore`: one page, needing no server or network, on which to try analogies by hand."""

import base64
import html
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from wordturn.dialect import option
from wordturn.errors import ArgumentError, CoverageError, KeepsWarnings, warn
from wordturn.formats import VectorsLike
from wordturn.report.markup import render, script_of
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import VocabularyOptions
from wordturn.scoring.settings import resolve_options
from wordturn.signature import describe_vectors, sign
from wordturn.support.arrays import Floats, has_direction, lengths
from wordturn.support.files import PathLike, atomic_write, check_destination
from wordturn.support.wording import counted, some, visible
from wordturn.tasks.explore.examples import choose_examples
from wordturn.vectors import Vectors, subset

DEFAULT_WORDS = 30_000
_MOST_VALUES = 250_000_000
"""A value takes two characters, and a string in Chrome holds at most 2²⁹."""


@dataclass(frozen=True, repr=False)
class Explorer(KeepsWarnings):
    """The page that `explore` makes. Show it in a notebook, or `save` it."""

    _contents: dict[str, Any]
    """What the template needs, apart from the warnings."""
    _inputs: tuple[Path, ...]

    @cached_property
    def _html(self) -> str:
        script = script_of(__name__)
        return render(
            "explorer.html", __name__, script=script, warnings=self._warnings, **self._contents
        )

    def to_html(self) -> str:
        """The whole page."""
        return self._html

    def save(self, path: PathLike) -> None:
        """Write the page, which opens in any browser."""
        check_destination(path, self._inputs)
        with atomic_write(path) as file:
            file.write(self._html.encode())

    def __str__(self) -> str:
        return f"{self._contents['holds']}, {len(self._html) / 1e6:.1f} MB"

    def __repr__(self) -> str:
        return f"<Explorer: {self}>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's names, styles and address apart from the notebook's.
        return (
            '<iframe title="Word analogy explorer" style="width:100%;height:820px;border:0" '
            f'srcdoc="{html.escape(self._html)}"></iframe>'
        )


@explicit
def explore(vectors: VectorsLike, **options: Unpack[VocabularyOptions]) -> Explorer:
    """Make a page on which to type analogies and watch the methods answer them.

    It holds the `candidates`, or else the first 30,000 words unless `limit` gives another number.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.

    Returns
    -------
    Explorer
        It shows in a notebook, and `save` writes it to a file.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> explore(toy)
    <Explorer: 4 words of dict, 0.1 MB>
    """
    whole = options.get("candidates") is None
    settings = resolve_options(
        {**options, "limit": DEFAULT_WORDS} if whole and options.get("limit") is None else options
    )
    table = settings.listed(vectors)
    _check_size(table)
    usable = _with_direction(table)
    holds = counted(len(usable), "word" if whole else "chosen word")
    first = "the first " if whole and len(usable) == settings.loading.limit else ""
    holds = f"{first}{holds} of {table.name}"
    return Explorer(_contents(usable, holds), table.origin.files)


def _with_direction(vectors: Vectors) -> Vectors:
    usable = has_direction(lengths(np.asarray(vectors.matrix)))
    if not usable.any():
        raise CoverageError(f"Every vector of {vectors.name} is zero or not finite.")
    if lost := [vectors.words[row] for row in np.flatnonzero(~usable)]:
        warn(
            f"{vectors.name}: the page leaves out {counted(len(lost), 'word')} whose vector is "
            f"zero or not finite ({some(lost)})."
        )
    return subset(vectors, np.flatnonzero(usable))


def _check_size(vectors: Vectors) -> None:
    """Refuse vectors whose page no browser could open."""
    if len(vectors) * vectors.dimensions > _MOST_VALUES:
        raise ArgumentError(
            f"A browser cannot open a page of {len(vectors):,} words × {vectors.dimensions:,}. "
            f"Keep at most {_MOST_VALUES // vectors.dimensions:,} words, "
            f"with {option('limit', 'N')}."
        )


def _contents(vectors: Vectors, holds: str) -> dict[str, Any]:
    """For vectors that all have a direction. `holds` tells the page's reader which they are."""
    row_of = {word: row for row, word in enumerate(vectors.words)}
    aliases = vectors.origin.aliases or {}
    data = {
        "words": list(map(visible, vectors.words)),
        "aliases": [(visible(key), row_of[to]) for key, to in aliases.items() if to in row_of],
        "dimensions": vectors.dimensions,
        "examples": choose_examples(vectors),
    }
    return {
        "name": vectors.name,
        "holds": holds,
        "signature": sign(vectors=describe_vectors(vectors)),
        "data": data,
        "matrix": _pack(np.asarray(vectors.matrix)),
    }


def _pack(matrix: Floats) -> str:
    """Each row, scaled so that its largest value is ±2047 and rounded, in base64.

    Twelve bits are exactly two characters. Eight would change more than one answer in a hundred,
    and sixteen would add a third to the size for no visible gain.
    """
    scaled = matrix / np.abs(matrix).max(axis=1, keepdims=True)
    values = (np.rint(2047 * scaled) + 2048).astype(np.uint16).ravel()
    first, second = np.pad(values, (0, values.size % 2)).reshape(-1, 2).T
    packed = np.column_stack([first >> 4, first << 4 | second >> 8, second]).astype(np.uint8)
    return base64.b64encode(packed.tobytes()).decode()

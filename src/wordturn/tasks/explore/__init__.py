"""`explore`: one page, needing no server or network, on which to try analogies by hand."""

import html
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import numpy as np

from wordturn.errors import CoverageError, warn
from wordturn.formats import VectorsLike
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import VocabularyOptions
from wordturn.scoring.settings import resolve_options
from wordturn.support.arrays import has_direction, lengths
from wordturn.support.files import PathLike, atomic_write, check_destination
from wordturn.support.wording import counted, some
from wordturn.tasks.explore.page import check_size, write_page
from wordturn.vectors import Vectors, subset

DEFAULT_WORDS = 30_000


@dataclass(frozen=True, repr=False)
class Explorer:
    """The page that `explore` makes. Show it in a notebook, or `save` it."""

    _html: str
    _holds: str
    _inputs: tuple[Path, ...]

    def to_html(self) -> str:
        """The whole page."""
        return self._html

    def save(self, path: PathLike) -> None:
        """Write the page, which opens in any browser."""
        check_destination(path, self._inputs)
        with atomic_write(path) as file:
            file.write(self._html.encode())

    def __str__(self) -> str:
        return f"{self._holds}, {len(self._html) / 1e6:.1f} MB"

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
    check_size(table)
    usable = _with_direction(table)
    holds = counted(len(usable), "word" if whole else "chosen word")
    first = "the first " if whole and len(usable) == settings.loading.limit else ""
    holds = f"{first}{holds} of {table.name}"
    return Explorer(write_page(usable, holds), holds, table.origin.files)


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

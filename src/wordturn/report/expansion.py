"""The result of a task that enlarges a vocabulary."""

from functools import cached_property
from typing import Any

import numpy as np

from wordturn.errors import keeps_warnings
from wordturn.formats import writing
from wordturn.report.base import Report, RowType
from wordturn.support.files import PathLike, check_destination
from wordturn.vectors import Origin, Vectors, amended, trusted


class Expansion(Report[RowType]):
    """A vocabulary with words added, and a report on how they were made. `expand` returns one.

    Attributes
    ----------
    vectors : Vectors
        The original words, unchanged, and then the new ones.
    added : Vectors
        The new words alone.
    """

    def __init__(self, original: Vectors, added: Vectors, *report: Any, **extra: Any) -> None:
        super().__init__(*report, **extra)
        self._original = original
        self.added = added

    @cached_property
    @keeps_warnings
    def vectors(self) -> Vectors:
        """The original words, unchanged, and then the new ones."""
        old, new = self._original, self.added
        matrix = np.concatenate([old.matrix, new.matrix])
        # The origin is new, since the old one's hash and mapped file describe another matrix.
        origin = Origin(
            files=tuple(self._inputs),
            composer=old.origin.composer,
            aliases={**(old.origin.aliases or {}), **(new.origin.aliases or {})},
        )
        return trusted(old.words + new.words, matrix, old.name, origin)

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name != "vectors"}
        return state | {"_original": picklable(self._original)}

    def save_vectors(self, path: PathLike) -> None:
        """Write `vectors` as `wt.save` would, without holding them all in memory."""
        check_destination(path, self._inputs)
        writing.write(path, [self._original, self.added], writing.choose_format(path))


def picklable(vectors: Vectors) -> Vectors:
    """Without an encoder: one that a caller gave to `embed` may not pickle, and results must."""
    composer = vectors.origin.composer
    return amended(vectors, composer=None) if composer and composer.always else vectors

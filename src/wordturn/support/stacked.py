"""A matrix made of consecutive blocks of rows, which stay where they are."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from wordturn.support.arrays import Floats, Ints, read_only


class Stacked:
    """A read-only matrix whose rows are those of several matrices, such as a mapped one and more.

    The later parts take the first one's dtype. An int or an integer array picks rows as it does
    from an array. A slice copies nothing: it gives an array if it lies in one part, and otherwise
    another `Stacked`. `np.asarray` copies every row.

    >>> matrix = Stacked([np.eye(2), np.ones((1, 2))])
    >>> matrix.shape, matrix[[2, 0]].tolist()
    ((3, 2), [[1.0, 1.0], [1.0, 0.0]])
    """

    def __init__(self, parts: Sequence["Floats | Stacked"]) -> None:
        blocks = [block for part in parts for _, block in blocks_of(part)]
        self.dtype = blocks[0].dtype
        if any(block.ndim != 2 or block.shape[1] != blocks[0].shape[1] for block in blocks):
            raise ValueError(f"Expected matrices of one width; got {[x.shape for x in blocks]}.")
        self.parts = [read_only(np.ascontiguousarray(block, self.dtype)) for block in blocks]
        self.shape = (sum(map(len, blocks)), blocks[0].shape[1])

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        if copy is False:
            raise ValueError("A stacked matrix cannot become one array without a copy.")
        return np.concatenate(self.parts, dtype=dtype)

    def __getitem__(self, rows: int | slice | Ints | Sequence[int]) -> Any:
        if isinstance(rows, slice):
            return self._slice(*rows.indices(len(self)))
        wanted = np.asarray(rows)
        if isinstance(rows, tuple) or (wanted.size and wanted.dtype.kind not in "iu"):
            raise IndexError("A stacked matrix is indexed by row numbers alone.")
        wanted = wanted.astype(np.int64)
        if ((wanted < -len(self)) | (wanted >= len(self))).any():
            raise IndexError(f"A row is out of bounds for a matrix of {len(self)} rows.")
        wanted = np.where(wanted < 0, wanted + len(self), wanted)
        picked = np.empty((*wanted.shape, self.shape[1]), self.dtype)
        for start, part in blocks_of(self):
            inside = (start <= wanted) & (wanted < start + len(part))
            picked[inside] = part[wanted[inside] - start]
        return picked

    def _slice(self, first: int, stop: int, step: int) -> Any:
        if step != 1:
            return self[np.arange(first, stop, step)]
        cuts = [part[max(first - at, 0) : max(stop - at, 0)] for at, part in blocks_of(self)]
        filled = [cut for cut in cuts if len(cut)] or cuts[:1]
        return Stacked(filled) if len(filled) > 1 else filled[0]


Matrix = Floats | Stacked


def blocks_of(matrix: Matrix) -> list[tuple[int, Floats]]:
    """Each block of a matrix, stacked or not, with the row at which it starts."""
    parts = matrix.parts if isinstance(matrix, Stacked) else [matrix]
    return list(zip(accumulate(map(len, parts), initial=0), parts, strict=False))

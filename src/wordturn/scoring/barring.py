"""Which rows cannot answer a question.

The rule: each input that `bar` names bars its own row. With `skip_variants`, which is the
default under `fold`, it also bars the words that differ from it only in case. The answer is the
best row that is left.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordturn.protocol import Protocol, barred_positions
from wordturn.search import NO_ROW, Found
from wordturn.support.arrays import Floats, Ints
from wordturn.vectors import Vectors, find_rows, find_variants


def rows_barred_by(vectors: Vectors, words: Sequence[str], protocol: Protocol) -> Ints:
    """A line for each word, padded with NO_ROW. Its own row comes first."""
    row_of = find_rows(vectors, words, protocol.case)
    # Under `exact` no two words are variants, which would leave the option without an effect.
    case = "fold" if protocol.case == "exact" else protocol.case
    variants = find_variants(vectors, words, case) if protocol.skip_variants else {}
    lines = [list(dict.fromkeys([row_of.get(w, NO_ROW), *variants.get(w, ())])) for w in words]
    table = np.full((len(lines), max(map(len, lines), default=1)), NO_ROW)
    for line, rows in zip(table, lines, strict=True):
        line[: len(rows)] = rows
    return table


def barred(bar: str, a: Ints, b: Ints, c: Ints) -> Ints:
    """Each question's barred rows, from a line for each of its three inputs."""
    return np.hstack([c[:, :0], *((a, b, c)[position] for position in barred_positions(bar))])


def barred_as_c(vectors: Vectors, words: Sequence[str], protocol: Protocol) -> Ints:
    """The rows that each word bars when it is the one asked about, and no a or b is barred."""
    rows = rows_barred_by(vectors, words, protocol)
    return rows if "c" in protocol.bar else rows[:, :0]


def allowed(found: Found, barred_rows: Ints, k: int) -> tuple[Ints, Floats]:
    """The first `k` rows of each top list that are not barred, and their scores."""
    kept = found.top_rows != NO_ROW
    for column in barred_rows.T:
        kept &= found.top_rows != column[:, None]
    # Masks take an eighth of the memory of indices, and long lists are large.
    kept &= kept.cumsum(axis=1, dtype=np.int32) <= k
    filled = np.arange(min(k, kept.shape[1])) < kept.sum(axis=1, keepdims=True)

    def packed(table: NDArray[Any], padding: float) -> NDArray[Any]:
        if filled.all():
            return np.reshape(table[kept], filled.shape)
        lines = np.full(filled.shape, padding, table.dtype)
        lines[filled] = table[kept]
        return lines

    return packed(found.top_rows, NO_ROW), packed(found.top_scores, -np.inf)

"""Unit vectors less a common centre, so that a product's error shrinks with their spread.

For a probe p, a candidate x and any centre m,

    p·x − m·m = (p − m)·(x − m) + m·(p − m) + m·(x − m).

The first term is the product of two *remainders*, and the other two are their *leans*. Where all
the vectors lie in a narrow cone around m, all three are small, and so are their rounding errors.
"""

import math

from wordturn.search.cpu import exact
from wordturn.support.arrays import Floats
from wordturn.support.jit import compiled


@compiled
def subtract(rows: Floats, first: int, centre: Floats, remainders: Floats, leans: Floats) -> float:
    """Fill in the remainder and lean of each row from `first` on, and return the longest's length.

    Both are NaN for what is no candidate.
    """
    shift, longest = exact.dot(centre, 0, centre, 0), 0.0
    for row in range(len(remainders)):
        scale, at = exact.inverse_length(rows, first + row), min(first + row, len(rows) - 1)
        source, target = rows[at], remainders[row]
        for column in range(len(source)):
            target[column] = source[column] * scale - centre[0, column]
        lean = (exact.dot(rows, at, centre, 0) if shift else 0.0) * scale - shift
        leans[0, row] = lean
        if 1 - shift - 2 * lean > longest:
            longest = 1 - shift - 2 * lean
    return math.sqrt(longest + 1e-11)  # That is more than float64's error in the squares.

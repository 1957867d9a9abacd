"""What `wordturn info` reports about a set of vectors."""

from typing import Any

import numpy as np

from wordturn.casing import KEYS
from wordturn.formats.reading import BLOCK_VALUES
from wordturn.support.arrays import has_direction, lengths
from wordturn.vectors import Vectors, origin_of


def describe(vectors: Vectors) -> dict[str, Any]:
    origin, words = origin_of(vectors), vectors.words
    step = BLOCK_VALUES // vectors.dimensions + 1
    norms = np.concatenate(
        [lengths(vectors.matrix[s : s + step]) for s in range(0, len(words), step)]
    )
    usable = norms[has_direction(norms)]
    return {
        "name": vectors.name,
        "format": origin.format,
        "words": len(words),
        "dimensions": vectors.dimensions,
        "matrix_bytes": vectors.matrix.nbytes,
        "duplicates": origin.duplicates,
        "zero_vectors": int((norms == 0).sum()),
        "non_finite_vectors": int((~np.isfinite(norms)).sum()),
        "least_norm": float(usable.min()) if usable.size else None,
        "median_norm": float(np.median(usable)) if usable.size else None,
        "greatest_norm": float(usable.max()) if usable.size else None,
        "words_with_capitals": sum(word != word.lower() for word in words),
        "case_variants": len(words) - len(set(map(KEYS["fold"], words))),
        "first_words": words[:8],
    }

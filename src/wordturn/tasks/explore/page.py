"""Puts the rounded vectors, the styles and the scripts into one HTML file."""

import base64

import numpy as np

from wordturn.dialect import option
from wordturn.errors import ArgumentError
from wordturn.report.markup import render, script_of
from wordturn.signature import describe_vectors, sign
from wordturn.support.arrays import Floats
from wordturn.support.wording import visible
from wordturn.tasks.explore.examples import choose_examples
from wordturn.vectors import Vectors

_MOST_VALUES = 250_000_000
"""A value takes two characters, and a string in Chrome holds at most 2²⁹."""


def check_size(vectors: Vectors) -> None:
    """Refuse vectors whose page no browser could open."""
    if len(vectors) * vectors.dimensions > _MOST_VALUES:
        raise ArgumentError(
            f"A browser cannot open a page of {len(vectors):,} words × {vectors.dimensions:,}. "
            f"Keep at most {_MOST_VALUES // vectors.dimensions:,} words, "
            f"with {option('limit', 'N')}."
        )


def write_page(vectors: Vectors, holds: str) -> str:
    """The page, for vectors that all have a direction. `holds` tells its reader which they are."""
    row_of = {word: row for row, word in enumerate(vectors.words)}
    aliases = vectors.origin.aliases or {}
    data = {
        "words": list(map(visible, vectors.words)),
        "aliases": [(visible(key), row_of[to]) for key, to in aliases.items() if to in row_of],
        "dimensions": vectors.dimensions,
        "examples": choose_examples(vectors),
    }
    return render(
        "explorer.html",
        __package__,
        name=vectors.name,
        holds=holds,
        signature=sign(vectors=describe_vectors(vectors)),
        data=data,
        matrix=_pack(np.asarray(vectors.matrix)),
        script=script_of(__package__),
    )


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

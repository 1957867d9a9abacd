"""A vocabulary with its matrix, where it came from, and how a word finds its row."""

from wordturn.vectors.lookup import composable, find_phrases, find_rows, find_variants, require_rows
from wordturn.vectors.origin import Attachments, Composer, MappedMatrix, Origin
from wordturn.vectors.table import (
    Vectors,
    amended,
    describe_duplicates,
    head,
    lazy,
    origin_of,
    subset,
    trusted,
)

__all__ = [
    "Attachments",
    "Composer",
    "MappedMatrix",
    "Origin",
    "Vectors",
    "amended",
    "composable",
    "describe_duplicates",
    "find_phrases",
    "find_rows",
    "find_variants",
    "head",
    "lazy",
    "origin_of",
    "require_rows",
    "subset",
    "trusted",
]

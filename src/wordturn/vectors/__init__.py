"""A vocabulary with its matrix, where it came from, and how a word finds its row."""

from wordturn.vectors.lookup import (
    composable,
    describe_missing,
    describe_respelled,
    find_phrases,
    find_respelled,
    find_rows,
    find_variants,
    require_rows,
    rows_if_composed,
)
from wordturn.vectors.naming import refuse_bare_model, short_name, token_table_name
from wordturn.vectors.origin import Attachments, BareModel, Composer, MappedMatrix, Origin
from wordturn.vectors.table import (
    Vectors,
    adopted,
    amended,
    describe_duplicates,
    describe_extreme,
    head,
    is_held,
    lazy,
    subset,
    trusted,
)

__all__ = [
    "Attachments",
    "BareModel",
    "Composer",
    "MappedMatrix",
    "Origin",
    "Vectors",
    "adopted",
    "amended",
    "composable",
    "describe_duplicates",
    "describe_extreme",
    "describe_missing",
    "describe_respelled",
    "find_phrases",
    "find_respelled",
    "find_rows",
    "find_variants",
    "head",
    "is_held",
    "lazy",
    "refuse_bare_model",
    "require_rows",
    "rows_if_composed",
    "short_name",
    "subset",
    "token_table_name",
    "trusted",
]

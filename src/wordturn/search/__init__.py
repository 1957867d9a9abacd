"""One exact pass over a vocabulary, for any number of queries.

Importing this package is cheap: numba loads when a search runs.
"""

from wordturn.search.machine import Machine, single_threaded_blas
from wordturn.search.queries import NO_ROW, Form, Found, Queries, Sets
from wordturn.search.ranking import nearest_rows, paired_dots, rank_among, rank_answers

__all__ = [
    "NO_ROW",
    "Form",
    "Found",
    "Machine",
    "Queries",
    "Sets",
    "nearest_rows",
    "paired_dots",
    "rank_among",
    "rank_answers",
    "single_threaded_blas",
]

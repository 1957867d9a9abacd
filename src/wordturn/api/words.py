"""Asking about single words, and describing and saving vectors."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import ArgumentError, UndefinedError
from wordturn.evaluation import solving
from wordturn.evaluation.solving import Neighbour
from wordturn.formats import VectorsLike, as_vectors, facts, writing
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods import MethodLike, from_one_pair, get_method, get_methods
from wordturn.protocol import Protocol
from wordturn.report import word_tables
from wordturn.report.base import Content, Report
from wordturn.search import Machine
from wordturn.signature import describe_vectors, sign
from wordturn.support.arrays import has_direction, lengths
from wordturn.support.files import PathLike
from wordturn.vectors import Vectors, find_rows, origin_of, require_rows


def solve(
    vectors: VectorsLike,
    a: str,
    b: str,
    c: str,
    method: MethodLike = "offset",
    k: int = 10,
    *,
    bar: str = "abc",
    threads: int | None = None,
) -> list[Neighbour]:
    """The best `k` answers to a : b :: c : ?. `bar` names the inputs that cannot be answers.

    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> solve(toy, "man", "woman", "king", method="midpoint")[0].word
    'queen'
    """
    get_method(method)  # A bundle such as "paper" has no single list of answers.
    report = solve_side_by_side(as_vectors(vectors), (a, b, c), [method], k, bar, threads)
    return [Neighbour(row["word"], row["score"]) for row in report.rows]


def solve_side_by_side(
    vectors: Vectors,
    words: Sequence[str],
    methods: Iterable[MethodLike],
    k: int,
    bar: str,
    threads: int | None,
) -> Report:
    check_count("k", k, MAX_TOP)
    chosen = [from_one_pair(method, "a single question") for method in get_methods(methods)]
    rules = Protocol(bar=bar)
    answers = solving.solve(vectors, words, chosen, k, rules.bar, Machine(threads))
    rows = [
        {"method": name, "rank": rank, "word": word, "score": score}
        for name, found in answers.items()
        for rank, (word, score) in enumerate(found or [], 1)
    ]
    undefined = [name for name, found in answers.items() if found is None]
    return Report(
        Content(
            sign(vectors=describe_vectors(vectors), rules=rules),
            lambda: rows,
            lambda: word_tables.solution_layout(words, answers),
            lambda: {"question": list(words), "undefined": undefined},
            origin_of(vectors).files,
        )
    )


def nearest(
    vectors: VectorsLike,
    query: str | ArrayLike,
    k: int = 10,
    *,
    exclude: Iterable[str] = (),
    threads: int | None = None,
) -> list[Neighbour]:
    """The `k` words with the highest cosine to a vector, or to a word, which is then left out.

    >>> nearest({"up": [0, 1], "right": [1, 0]}, [3, 4], k=1)[0].word
    'up'
    """
    check_count("k", k, MAX_TOP)
    table = as_vectors(vectors)
    barred = set(find_rows(table, [exclude] if isinstance(exclude, str) else exclude).values())
    if isinstance(query, str):
        row = int(require_rows(table, [query])[0])
        query, barred = table.matrix[row], barred | {row}
    expected = f"Expected a word, or a vector of shape ({table.dimensions},)"
    try:
        direction = np.asarray(query, np.float64)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"{expected}: {error}.") from error
    if direction.shape != (table.dimensions,):
        raise ArgumentError(f"{expected}; got shape {direction.shape}.")
    if not has_direction(lengths(direction)):
        raise UndefinedError("The query vector is zero or not finite, so no word is nearest to it.")
    return solving.nearest(table, direction, k, barred, Machine(threads))


def info(vectors: VectorsLike) -> Report:
    """Format, size, duplicates, zero vectors and casing, as a report of one row."""
    table = as_vectors(vectors)
    row, signature = facts.describe(table), sign(vectors=describe_vectors(table))
    return Report(
        Content(
            signature,
            lambda: [row],
            lambda: word_tables.info_layout(row),
            inputs=origin_of(table).files,
        )
    )


def save(
    vectors: VectorsLike, path: PathLike, *, format: str | None = None, underscores: bool = False
) -> None:
    """Write word2vec `text`, word2vec `binary`, or a memory-mappable `store`.

    Without `format` the name decides: `.bin`, `.wt` for a store, else text; `.gz` compresses.
    word2vec's formats cannot hold a word with a space, unless `underscores` may replace it.
    """
    form, table = writing.choose_format(path, format), as_vectors(vectors)
    writing.write(path, [writing.with_underscores(table) if underscores else table], form)

"""`solve` and `nearest`: the best words for one question, or near one vector."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from wordturn.errors import ArgumentError, UndefinedError
from wordturn.formats import VectorsLike, as_vectors
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.base import MethodRecord, weigh_vectors
from wordturn.methods.names import MethodLike, MethodsLike, from_one_pair, get_method, get_methods
from wordturn.protocol import Protocol, barred_positions
from wordturn.report.base import Report
from wordturn.report.table import Column, Layout, Table, decimal
from wordturn.search import NO_ROW, Machine, Queries, nearest_rows
from wordturn.signature import describe_vectors, sign
from wordturn.support.arrays import has_direction, lengths, unit
from wordturn.support.wording import some
from wordturn.vectors import Vectors, find_rows, origin_of, require_rows


class Neighbour(NamedTuple):
    """A word and its score: the cosine with the prediction, for a method that makes one."""

    word: str
    score: float


class AnswerRow(TypedDict):
    method: str
    rank: int
    word: str
    score: float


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
    """Answer a : b :: c : ?.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    a, b, c : str
        The example pair, and the word to apply it to.
    method : str or Method
        A method that works from one example pair.
    k : int
        How many answers to give.
    bar : str
        The inputs that cannot be answers: some of the letters abc, or ``"none"``.
    threads : int, optional
        The default is every core.

    Returns
    -------
    list of Neighbour
        The best first.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> solve(toy, "man", "woman", "king", method="midpoint")[0].word
    'queen'
    """
    chosen = get_method(method)
    found = answer(as_vectors(vectors), (a, b, c), [chosen], k, bar, Machine(threads))
    return found[chosen.name] or []


def solve_side_by_side(
    vectors: Vectors,
    words: Sequence[str],
    methods: MethodsLike,
    k: int,
    bar: str,
    threads: int | None,
) -> Report[AnswerRow]:
    answers = answer(vectors, words, get_methods(methods), k, bar, Machine(threads))
    rows = [
        AnswerRow(method=name, rank=rank, word=word, score=score)
        for name, found in answers.items()
        for rank, (word, score) in enumerate(found or [], 1)
    ]
    return Report(
        sign(vectors=describe_vectors(vectors), rules=Protocol(bar=bar)),
        origin_of(vectors).files,
        rows,
        _layout(words, answers),
        question=list(words),
        undefined=[name for name, found in answers.items() if found is None],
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

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    query : str or array_like of shape (d,)
        A word or a vector.
    k : int
        How many words to give.
    exclude : iterable of str
        Words to leave out.
    threads : int, optional
        The default is every core.

    Returns
    -------
    list of Neighbour
        The nearest first.

    Examples
    --------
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
    return best_words(table, Queries.toward(unit(direction[None])), k, barred, Machine(threads))[0]


def answer(
    vectors: Vectors,
    words: Sequence[str],
    methods: Sequence[MethodRecord],
    k: int,
    bar: str,
    machine: Machine,
) -> dict[str, list[Neighbour] | None]:
    """Each method's answers to a : b :: c : ?, or None for a method that is undefined there."""
    check_count("k", k, MAX_TOP)
    forms = np.array([from_one_pair(method, "a single question").form for method in methods])
    barred, rows = barred_positions(Protocol(bar=bar).bar), require_rows(vectors, words)
    probes = unit(vectors.matrix[rows])
    queries = Queries(
        probes,
        np.tile([0, 1, 2], (len(methods), 1)),
        np.concatenate([weigh_vectors(method, *probes[:, None]) for method in methods]),
        forms,
    )
    if not queries.defined.any():
        raise UndefinedError(
            f"{' and '.join(method.name for method in methods)} cannot answer for {some(words)}: "
            "two of the vectors are opposite or cancel out. Try another method."
        )
    answers = best_words(vectors, queries, k, rows[barred].tolist(), machine)
    return {
        method.name: found if defined else None
        for method, found, defined in zip(methods, answers, queries.defined, strict=True)
    }


def best_words(
    vectors: Vectors, queries: Queries, k: int, barred: Collection[int], machine: Machine
) -> list[list[Neighbour]]:
    found = nearest_rows(vectors, queries, min(k + len(barred), len(vectors)), machine)
    return [
        [
            Neighbour(vectors.words[row], score)
            for row, score in zip(rows, scores, strict=True)
            if row != NO_ROW and row not in barred
        ][:k]
        for rows, scores in zip(found.top_rows.tolist(), found.top_scores.tolist(), strict=True)
    ]


def _layout(words: Sequence[str], answers: Mapping[str, Sequence[Neighbour] | None]) -> Layout:
    # The headings are the methods' alone, so each pair of columns is as narrow as its words.
    columns = [
        c for name in answers for c in (Column("word", name, numeric=False), Column("score", name))
    ]
    ranked = zip_longest(*(found or [] for found in answers.values()))
    rows = [
        [
            str(place),
            *(cell for n in line for cell in ((n.word, decimal(n.score)) if n else ("", ""))),
        ]
        for place, line in enumerate(ranked, 1)
    ]
    notes = [
        f"{name} is undefined here: two of the vectors are opposite or cancel out."
        for name, found in answers.items()
        if found is None
    ]
    return Layout(
        [], [Table("{} : {} :: {} : ?".format(*words), [Column(""), *columns], rows)], notes
    )

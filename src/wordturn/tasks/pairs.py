"""`pairs`: other pairs of words that are related as one example pair is."""

from dataclasses import replace
from typing import TypedDict, Unpack

import numpy as np

from wordturn.casing import KEYS
from wordturn.errors import UndefinedError
from wordturn.formats import VectorsLike
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.similar_pairs import SAME_DIRECTION, match_pairs
from wordturn.report.base import Report
from wordturn.report.table import Column, Layout, Table, decimal, label
from wordturn.scoring.barring import rows_barred_by
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import SearchOptions
from wordturn.scoring.settings import Settings, resolve_options
from wordturn.search import NO_ROW, Queries, nearest_rows, single_threaded_blas
from wordturn.signature import describe_vectors, sign
from wordturn.support.arrays import unit
from wordturn.support.wording import counted, quoted
from wordturn.vectors import Vectors, require_rows

NEIGHBOURS = 4000
"""How many words near a may be sources, and how many near b may be targets."""


class FoundPair(TypedDict):
    source: str
    target: str
    score: float


@explicit
def pairs(
    vectors: VectorsLike, a: str, b: str, k: int = 30, **options: Unpack[SearchOptions]
) -> Report[FoundPair]:
    """Find other pairs of words that are related as `a` is to `b`.

    Words near a are matched one to one with words near b. A pair's score is the cosine between
    its step and the mean step of the pairs, lowered if its words are less alike than a and b are.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    a, b : str
        The example pair. Neither word, nor a case variant of it, is in a pair that is found.
    k : int
        The most pairs to give.

    Returns
    -------
    Report
        Rows with `source`, `target` and `score`, the best first. A score is above 0 and at most 1.

    Examples
    --------
    >>> toy = {"man": [2, 0, 0], "woman": [2, 1, 0], "king": [1, 0, 2], "queen": [1, 1, 2]}
    >>> [(row["source"], row["target"]) for row in pairs(toy, "man", "woman").rows]
    [('king', 'queen')]
    """
    check_count("k", k, MAX_TOP)
    settings = resolve_options(options)
    table = settings.vectors_for(vectors, [a, b])
    rows = _distinct(_find(table, a, b, settings), a, b)[:k]
    signature = sign(vectors=describe_vectors(table), **settings.signed)
    return _Pairs(signature, table.origin.files, rows, _layout(a, b, rows, k), pair=[a, b])


class _Pairs(Report[FoundPair]):
    _row_keys = tuple(FoundPair.__annotations__)


def _find(vectors: Vectors, a: str, b: str, settings: Settings) -> list[FoundPair]:
    example = require_rows(vectors, [a, b], settings.protocol.case)
    machine = settings.machine
    start, end = probes = unit(vectors.matrix[example])
    if (end - start) @ (end - start) <= SAME_DIRECTION:
        raise UndefinedError(
            f"{quoted(a)} and {quoted(b)} point the same way in {vectors.name}, so they show no "
            "relation. Choose two words with different vectors."
        )
    barred = rows_barred_by(vectors, [a, b], replace(settings.protocol, skip_variants=True))
    near = nearest_rows(vectors, Queries.toward(probes), min(NEIGHBOURS, len(vectors)), machine)
    sources, targets = (rows[~np.isin(rows, [NO_ROW, *barred.flat])] for rows in near.top_rows)
    sides = (unit(vectors.matrix[rows]).astype(np.float32) for rows in (example, sources, targets))
    with single_threaded_blas():
        found = match_pairs(*sides)
    matched = zip(sources[found.sources], targets[found.targets], found.scores, strict=True)
    return [
        FoundPair(source=vectors.words[source], target=vectors.words[target], score=float(score))
        for source, target, score in matched
    ]


def _distinct(rows: list[FoundPair], a: str, b: str) -> list[FoundPair]:
    """Of pairs that differ only in case, keep the best that is in lower case if the example is."""

    def unlike(row: FoundPair) -> bool:
        return (row["source"] + row["target"]).islower() != (a + b).islower()

    kept: dict[tuple[str, str], FoundPair] = {}
    for row in sorted(rows, key=unlike):
        kept.setdefault((KEYS["fold"](row["source"]), KEYS["fold"](row["target"])), row)
    return sorted(kept.values(), key=lambda row: -row["score"])


def _layout(a: str, b: str, rows: list[FoundPair], k: int) -> Layout:
    if not rows:
        return Layout([], [], [f"No other pair is related as {quoted(a)} is to {quoted(b)}."])
    cells = [
        [str(place), row["source"], row["target"], decimal(row["score"])]
        for place, row in enumerate(rows, 1)
    ]
    columns = [Column(""), label("source"), label("target"), Column("score")]
    notes = [f"The search found only {counted(len(rows), 'pair')}."] if len(rows) < k else []
    return Layout([], [Table(f"Pairs like {a} : {b}", columns, cells)], notes)

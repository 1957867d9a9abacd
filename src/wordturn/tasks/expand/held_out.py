"""`holdout`: how well known words are rebuilt from analogies."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

import numpy as np

from wordturn.datasets import DatasetsLike
from wordturn.encoders import are_composed
from wordturn.formats import VectorsLike
from wordturn.methods.base import PAPER, MethodRecord
from wordturn.methods.names import MethodsLike, get_methods, predicting
from wordturn.questions import words_of
from wordturn.report.base import Report
from wordturn.report.table import Column, Layout, Table, decimal, label, percent, size
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import SampleOptions
from wordturn.scoring.settings import Settings, resolve_options
from wordturn.search import Queries, Sets, rank_answers
from wordturn.support.arrays import has_direction, lengths, mean_or_none, unit
from wordturn.support.wording import counted
from wordturn.tasks.expand.clues import Clues, build, collect, provenance
from wordturn.vectors import Vectors, find_rows

HELD_OUT = (*PAPER, "damped", "only-c")


class HoldoutRow(TypedDict):
    method: str
    words: int
    composed: int
    """How many of the words have a composed vector as their true one."""
    undefined: int
    mean_similarity: float | None
    relative_error: float | None
    accuracy_at_1: float
    accuracy_at_10: float
    mrr: float


@explicit
def holdout(
    vectors: VectorsLike,
    analogies: DatasetsLike = "google",
    methods: MethodsLike = HELD_OUT,
    **options: Unpack[SampleOptions],
) -> Report[HoldoutRow]:
    """Test `expand`: rebuild each known fourth word, and report how near each method lands.

    Parameters
    ----------
    vectors, analogies
        As for `expand`.
    methods : str or Method, or a list of them
        The default is the paper's four and two controls.

    Returns
    -------
    Report
        A row for each method.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> holdout(toy, {"family": [("man", "woman", "king", "queen")]}).rows[0]["accuracy_at_1"]
    1.0
    """
    chosen = [predicting(method, "expand") for method in get_methods(methods)]
    settings = resolve_options(options)
    datasets = settings.datasets(analogies)
    table = settings.vocabulary.for_search(
        settings.load(vectors), set().union(*map(words_of, datasets))
    )
    clues = collect(table, datasets, settings.protocol.case, held_out=True)
    rows = _hold_out(table, clues, chosen, settings)
    layout = Layout([("Vectors", size(table)), *clues.facts], [_holdout_table(rows)])
    return Report(*provenance(table, datasets, settings), rows, layout, skipped=dict(clues.skipped))


def _hold_out(
    vectors: Vectors, clues: Clues, methods: Sequence[MethodRecord], settings: Settings
) -> list[HoldoutRow]:
    """Rebuild each known word without its own vector, and see how near each method lands."""
    row_of = find_rows(vectors, clues.words, settings.protocol.case)
    rows = np.array([row_of[word] for word in clues.words])
    truth = vectors.matrix[rows].astype(np.float64)
    truth[~has_direction(lengths(truth))] = np.nan
    rebuilt = [build(vectors, clues, method).vectors for method in methods]
    # A prediction stays near the c that it started from, so that word is barred.
    barred = Sets.of(clues.word_of, clues.rows[:, 2], len(rows))
    found = rank_answers(
        vectors,
        Queries.toward(unit(np.concatenate(rebuilt))),
        Sets.join([Sets.from_table(rows[:, None])] * len(methods)),
        Sets.join([barred] * len(methods)),
        1,
        settings.machine,
    )
    return [
        {
            "method": method.name,
            "words": len(rows),
            "composed": int(are_composed(vectors, rows).sum()),
            "undefined": int(np.isnan(guess + truth)[:, 0].sum()),
            "mean_similarity": mean_or_none(np.vecdot(unit(guess), unit(truth))),
            "relative_error": mean_or_none(lengths(guess - truth) / lengths(truth)),
            "accuracy_at_1": float((ranks <= 1).mean()),
            "accuracy_at_10": float((ranks <= 10).mean()),
            "mrr": float((1 / ranks).mean()),
        }
        for method, guess, ranks in zip(
            methods, rebuilt, found.rank.reshape(len(methods), -1), strict=True
        )
    ]


def _holdout_table(rows: Sequence[HoldoutRow]) -> Table:
    lines = [
        [
            row["method"],
            decimal(row["mean_similarity"]),
            decimal(row["relative_error"]),
            percent(row["accuracy_at_1"]),
            percent(row["accuracy_at_10"]),
            decimal(row["mrr"]),
            f"{row['undefined']:,}",
        ]
        for row in rows
    ]
    titles = ["cosine", "relative error", "top-1", "top-10", "MRR", "undefined"]
    note = (
        "Each word is rebuilt from analogies that do not use its vector. Top-k is how often the "
        "true vector is among the k nearest to the rebuilt one, the analogies' third words aside."
    )
    title = f"{counted(rows[0]['words'], 'known word')}, removed and rebuilt"
    return Table(title, [label("method"), *map(Column, titles)], lines, note)

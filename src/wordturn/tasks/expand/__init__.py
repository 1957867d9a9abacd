"""`expand` adds new words to a vocabulary, and `holdout` tests how well that works (§6)."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

import numpy as np

from wordturn.datasets import DatasetsLike
from wordturn.errors import UndefinedError, warn
from wordturn.formats import VectorsLike
from wordturn.methods.names import MethodsLike, one_method, predicting
from wordturn.report.expansion import Expansion
from wordturn.report.table import Column, Layout, Table, decimal, label, size
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import SampleOptions
from wordturn.scoring.settings import resolve_options
from wordturn.search import Queries, nearest_rows
from wordturn.support.arrays import unit
from wordturn.support.wording import counted, some
from wordturn.tasks.expand.clues import build, collect, given_words, provenance
from wordturn.tasks.expand.held_out import HELD_OUT, holdout
from wordturn.vectors import Vectors

__all__ = ["HELD_OUT", "expand", "holdout"]

_MOST_WORDS_SHOWN = 20


class NewWordRow(TypedDict):
    word: str
    method: str
    analogies: int
    composed: int
    """How many of those analogies have a composed word."""
    agreement: float
    nearest: str


@explicit
def expand(
    vectors: VectorsLike,
    analogies: DatasetsLike,
    method: MethodsLike = "offset",
    **options: Unpack[SampleOptions],
) -> Expansion[NewWordRow]:
    """Add the words that come fourth in `analogies` and that the vectors lack.

    `compose` makes vectors for an analogy's first three words, but never for one to be built.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    analogies : str, path, Dataset or mapping, or a list of them
        Questions with three known words and then a new one.
    method : str or Method
        A method that predicts a vector from one example pair.

    Returns
    -------
    Expansion
        The enlarged `vectors`, and a row for each new word.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1]}
    >>> expand(toy, {"family": [("man", "woman", "king", "queen")]}).vectors.words
    ['man', 'woman', 'king', 'queen']
    """
    chosen, settings = predicting(one_method(method, "expand"), "expand"), resolve_options(options)
    datasets, table, case = (
        settings.datasets(analogies),
        settings.load(vectors),
        settings.protocol.case,
    )
    table = settings.vocabulary.for_search(table, given_words(table, datasets, case))
    clues = collect(table, datasets, case, held_out=False)
    built = build(table, clues, chosen)
    made = ~np.isnan(built.vectors[:, 0])
    if not made.all():
        lost = some([word for word, ok in zip(clues.words, made, strict=True) if not ok])
        problem = (
            f"{chosen.name} gives no vector for {lost}: the inputs are zero, opposite or cancel."
        )
        if not made.any():
            raise UndefinedError(f"{problem} Give other analogies.")
        warn(problem)
    kept = np.flatnonzero(made)
    added = Vectors(
        [clues.words[n] for n in kept], built.vectors[kept].astype(np.float32), name="new words"
    )
    closest = nearest_rows(table, Queries.toward(unit(added.matrix)), 1, settings.machine).top_rows
    rows: list[NewWordRow] = [
        {
            "word": clues.words[index],
            "method": chosen.name,
            "analogies": int(built.analogies[index]),
            "composed": int(built.composed[index]),
            "agreement": float(built.agreement[index]),
            "nearest": table.words[row],
        }
        for index, row in zip(kept, closest[:, 0], strict=True)
    ]
    layout = Layout([("Vectors", size(table)), *clues.facts], [_new_words_table(rows)])
    return Expansion(
        table,
        added,
        *provenance(table, datasets, settings),
        rows,
        layout,
        skipped=dict(clues.skipped),
    )


def _new_words_table(rows: Sequence[NewWordRow]) -> Table:
    lines = [
        [r["word"], f"{r['analogies']:,}", decimal(r["agreement"]), r["nearest"]]
        for r in rows[:_MOST_WORDS_SHOWN]
    ]
    note = "Agreement is 1 when all of a word's predictions point the same way."
    if len(rows) > len(lines):
        note += f" These are the first {len(lines)}; the JSON has all."
    columns = [label("word"), Column("analogies"), Column("agreement"), label("nearest known word")]
    title = f"{counted(len(rows), 'new word')}, by {rows[0]['method']}"
    return Table(title, columns, lines, note)

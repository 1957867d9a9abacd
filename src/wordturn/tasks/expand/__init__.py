"""`expand` adds new words to a vocabulary, and `holdout` tests how well that works (§6)."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

import numpy as np

from wordturn.datasets import DatasetLike, load_datasets
from wordturn.errors import UndefinedError, warn
from wordturn.formats import Loading, VectorsLike, as_vectors
from wordturn.methods.names import MethodLike, get_method, predicting
from wordturn.report.expansion import Expansion
from wordturn.report.table import Column, Layout, Table, decimal, label, size
from wordturn.scoring.vocabulary import CandidatesLike, vocabulary
from wordturn.search import Machine, Queries, nearest_rows
from wordturn.support.arrays import unit
from wordturn.support.wording import counted, some
from wordturn.tasks.expand.clues import build, gather, given_words, provenance
from wordturn.tasks.expand.held_out import HELD_OUT, holdout
from wordturn.vectors import Vectors

__all__ = ["HELD_OUT", "Expansion", "expand", "holdout"]

_MOST_WORDS_SHOWN = 20


class NewWordRow(TypedDict):
    word: str
    method: str
    analogies: int
    composed: int
    """How many of those analogies have a composed word."""
    agreement: float
    nearest: str


def expand(
    vectors: VectorsLike,
    analogies: DatasetLike | Iterable[DatasetLike],
    method: MethodLike = "offset",
    *,
    compose: bool = False,
    candidates: CandidatesLike = None,
    sample: int | None = None,
    skip_bad_lines: bool = False,
    threads: int | None = None,
) -> Expansion[NewWordRow]:
    """Add the words that come fourth in `analogies` and that the vectors lack.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    analogies : str, path, Dataset or mapping, or a list of them
        Questions with three known words and then a new one.
    method : str or Method
        A method that predicts a vector from one example pair.
    compose : bool
        Make vectors for the first three words where they have no row. These join the vocabulary.
        A word that is to be built is never composed.
    candidates : path or iterable of str, optional
        The vocabulary to enlarge is only these words and the analogies' own.
    sample : int, optional
        Take a seeded `sample` analogies from each category.
    skip_bad_lines : bool
        Go on past the lines of an analogy file that cannot be read.
    threads : int, optional
        The default is every core.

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
    chosen, machine = predicting(get_method(method), "expand"), Machine(threads)
    datasets = load_datasets(analogies, sample=sample, skip_bad_lines=skip_bad_lines)
    table = as_vectors(vectors, Loading())
    table = vocabulary(table, given_words(table, datasets), compose=compose, candidates=candidates)
    clues = gather(table, datasets, held_out=False)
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
    closest = nearest_rows(table, Queries.toward(unit(added.matrix)), 1, machine).top_rows[:, 0]
    rows: list[NewWordRow] = [
        {
            "word": clues.words[index],
            "method": chosen.name,
            "analogies": int(built.analogies[index]),
            "composed": int(built.composed[index]),
            "agreement": float(built.agreement[index]),
            "nearest": table.words[row],
        }
        for index, row in zip(kept, closest, strict=True)
    ]
    layout = Layout([("Vectors", size(table)), *clues.facts], [_new_words_table(rows)])
    return Expansion(
        table, added, *provenance(table, datasets), rows, layout, skipped=dict(clues.skipped)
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

"""`expand` adds new words to a vocabulary, and `holdout` tests how well that works (§6)."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, TypedDict

import numpy as np

from wordturn.datasets import DatasetLike, load_datasets
from wordturn.errors import UndefinedError, warn
from wordturn.formats import VectorsLike, as_vectors, writing
from wordturn.methods.base import PAPER, MethodRecord
from wordturn.methods.names import MethodLike, MethodsLike, get_method, get_methods, predicting
from wordturn.report.base import Report, RowType
from wordturn.report.table import Column, Layout, Table, decimal, label, percent, size
from wordturn.search import Machine, Queries, Sets, nearest_rows, rank_answers
from wordturn.support.arrays import has_direction, lengths, mean_or_none, unit
from wordturn.support.files import PathLike, check_destination
from wordturn.support.wording import counted, some
from wordturn.tasks.expand.clues import Clues, build, gather, provenance
from wordturn.vectors import Origin, Vectors, find_rows, trusted

HELD_OUT = (*PAPER, "damped", "only-c")
_MOST_WORDS_SHOWN = 20


class NewWordRow(TypedDict):
    word: str
    method: str
    analogies: int
    agreement: float
    nearest: str


class HoldoutRow(TypedDict):
    method: str
    words: int
    undefined: int
    mean_similarity: float | None
    relative_error: float | None
    accuracy_at_1: float
    accuracy_at_10: float
    mrr: float


class Expansion(Report[RowType]):
    """A vocabulary with words added, and a report on how they were made. `expand` returns one."""

    def __init__(self, original: Vectors, added: Vectors, *report: Any, **extra: Any) -> None:
        super().__init__(*report, **extra)
        self._original = original
        self.added = added
        """The new words alone."""

    @cached_property
    def vectors(self) -> Vectors:
        """The original words, unchanged, and then the new ones."""
        old, new = self._original, self.added
        matrix = np.concatenate([old.matrix, new.matrix])
        return trusted(old.words + new.words, matrix, old.name, Origin(files=tuple(self._inputs)))

    def save_vectors(self, path: PathLike) -> None:
        """Write `vectors` as `wt.save` would, without holding them all in memory."""
        check_destination(path, self._inputs)
        writing.write(path, [self._original, self.added], writing.choose_format(path))


def expand(
    vectors: VectorsLike,
    analogies: DatasetLike | Iterable[DatasetLike],
    method: MethodLike = "offset",
    *,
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
    datasets, table = load_datasets(analogies), as_vectors(vectors)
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
            "agreement": float(built.agreement[index]),
            "nearest": table.words[row],
        }
        for index, row in zip(kept, closest, strict=True)
    ]
    layout = Layout([("Vectors", size(table)), *clues.facts], [_new_words_table(rows)])
    return Expansion(
        table, added, *provenance(table, datasets), rows, layout, skipped=dict(clues.skipped)
    )


def holdout(
    vectors: VectorsLike,
    analogies: DatasetLike | Iterable[DatasetLike] = "google",
    methods: MethodsLike = HELD_OUT,
    *,
    threads: int | None = None,
) -> Report[HoldoutRow]:
    """Test `expand`: rebuild each known fourth word, and report how near each method lands.

    Parameters
    ----------
    vectors, analogies, threads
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
    datasets, table = load_datasets(analogies), as_vectors(vectors)
    clues = gather(table, datasets, held_out=True)
    rows = _hold_out(table, clues, chosen, Machine(threads))
    layout = Layout([("Vectors", size(table)), *clues.facts], [_holdout_table(rows)])
    return Report(*provenance(table, datasets), rows, layout, skipped=dict(clues.skipped))


def _hold_out(
    vectors: Vectors, clues: Clues, methods: Sequence[MethodRecord], machine: Machine
) -> list[HoldoutRow]:
    """Rebuild each known word without its own vector, and see how near each method lands."""
    row_of = find_rows(vectors, clues.words)
    rows = np.array([row_of[word] for word in clues.words])
    truth = vectors.matrix[rows].astype(np.float64)
    truth[~has_direction(lengths(truth))] = np.nan
    rebuilt = [build(vectors, clues, method).vectors for method in methods]
    # A prediction stays near the c that it started from, so that word is no rival.
    barred = Sets.of(clues.word_of, clues.rows[:, 2], len(rows))
    found = rank_answers(
        vectors,
        Queries.toward(unit(np.concatenate(rebuilt))),
        Sets.join([Sets.from_table(rows[:, None])] * len(methods)),
        Sets.join([barred] * len(methods)),
        1,
        machine,
    )
    return [
        {
            "method": method.name,
            "words": len(rows),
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

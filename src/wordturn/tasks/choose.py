"""`choose` answers multiple-choice analogies, and `score` rates one analogy."""

from collections.abc import Iterator, Sequence
from typing import Unpack

import numpy as np

from wordturn.datasets.several import ChoiceSetsLike, describe_choices, load_choice_sets
from wordturn.dialect import option
from wordturn.errors import ArgumentError, UndefinedError
from wordturn.formats import VectorsLike
from wordturn.methods.names import MethodLike, MethodsLike
from wordturn.report.base import Report
from wordturn.report.table import Column, Layout, Table, interval, label, percent, share, size
from wordturn.scoring.choices import ChoiceRow, Picks
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import ProtocolOptions, VocabularyOptions
from wordturn.scoring.raters import get_raters
from wordturn.scoring.settings import resolve_options
from wordturn.scoring.suite import prepare, suite_of_pairs
from wordturn.signature import sign
from wordturn.support.arrays import unit
from wordturn.support.wording import counted, some
from wordturn.vectors import require_rows


@explicit
def choose(
    vectors: VectorsLike,
    datasets: ChoiceSetsLike,
    methods: MethodsLike = "direction",
    **options: Unpack[ProtocolOptions],
) -> Report[ChoiceRow]:
    """Answer SAT-style questions: which of several pairs is related as the stem's words are?

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    datasets : path, list of dict or data frame, or a list of them
        JSON Lines, a table or a workbook. A question has a `stem`, which is a pair of words;
        `choice`, a list of pairs; and `answer`, a letter or the place of the right one, counted
        from 0. For a file that counts from 1, add `::answers-from=1` to its path.
    methods : str or Method, or a list of them
        As for `score`.

    Returns
    -------
    Report
        A row for each dataset and method, with the accuracy and that of guessing.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> pairs = [("queen", "king"), ("king", "queen")]
    >>> row = choose(toy, [{"stem": ("man", "woman"), "choice": pairs, "answer": 1}]).rows[0]
    >>> row["accuracy"], row["chance"]
    (1.0, 0.5)
    """
    raters = get_raters(methods, "choose")
    settings = resolve_options(options)
    rules = settings.protocol
    sets = load_choice_sets(datasets, settings.loading.skip_bad_lines)
    if not sets:
        raise ArgumentError("No dataset was given. Name a file of questions.")
    table = settings.load(vectors)
    settings.vocabulary.warn_if_listed("choose", table)
    suite = suite_of_pairs(settings, choice_sets=sets, raters=raters)
    measured = [one for one in prepare(table, suite).measured if isinstance(one, Picks)]
    rows = [one.row(rules) for one in measured]
    by_set = measured[:: len(raters)]
    unknown = "counts as wrong" if rules.unknown_wrong else "is skipped"
    notes = [f"A question with an unknown word {unknown}.", *_notes(by_set, rows)]
    return Report(
        sign(vectors=measured[0].identity, data=describe_choices(sets), rules=rules),
        [file for one in by_set for file in one.files],
        rows,
        Layout([("Vectors", size(table))], [_table(rows)], notes),
        missing_words=[
            {"dataset": one.data.name, "word": word, "questions": count}
            for one in by_set
            for word, count in one.missing.items()
        ],
    )


@explicit
def score(
    vectors: VectorsLike,
    a: str,
    b: str,
    c: str,
    d: str,
    method: MethodLike = "direction",
    **options: Unpack[VocabularyOptions],
) -> float:
    """Rate the analogy a : b :: c : d.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    a, b, c, d : str
        The two pairs.
    method : str or Method
        `direction` is the cosine between b − a and d − c, and `plane-angle` that between the two
        pairs' planes. A method that predicts a vector, such as `offset`, gives its cosine with d.

    Returns
    -------
    float
        From −1 to 1. It ranks analogies, but is no probability.

    Examples
    --------
    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1], "queen": [1, 1, 1]}
    >>> round(score(toy, "man", "woman", "king", "queen"), 2)
    0.96
    """
    (name, rater), *others = get_raters(method, "score").items()
    if others:
        raise ArgumentError(f"score takes one method; got {len(others) + 1}.")
    settings = resolve_options(options)
    words = [a, b, c, d]
    table = settings.load(vectors)
    settings.vocabulary.warn_if_listed("score", table)
    table = settings.vocabulary.for_pairs(table, words, typed=True)
    rows = require_rows(table, words, settings.protocol.case)
    (rating,) = rater(*unit(table.matrix[rows])[:, None])
    if np.isnan(rating):
        raise UndefinedError(
            f"{name} cannot rate {some(words)}: two of the vectors are equal, opposite or cancel "
            "out. Try another method."
        )
    return float(rating)


def _table(rows: Sequence[ChoiceRow]) -> Table:
    titles = ["covered", "right", "accuracy", "95% interval", "chance"]
    lines = [
        [
            row["dataset"],
            row["method"],
            share(row),
            f"{row['correct']:,}",
            percent(row["accuracy"]),
            interval(row, "accuracy"),
            percent(row["chance"]),
        ]
        for row in rows
    ]
    columns = [label("dataset"), label("method"), *map(Column, titles)]
    return Table("Multiple choice", columns, lines, keys=2, label="choose")


def _notes(by_set: Sequence[Picks], rows: Sequence[ChoiceRow]) -> Iterator[str]:
    for one in by_set:
        name = one.data.name
        if one.data.skipped_lines:
            yield f"{name}: {counted(one.data.skipped_lines, 'bad line')} skipped."
        if count := int((one.composed & one.covered).sum()):
            yield f"{name}: a word was composed in {counted(count, 'question')}."
        if count := int((one.composable & ~one.covered).sum()):
            yield f"{name}: {option('compose')} would cover {counted(count, 'more question')}."
    for row in rows:
        if row["undecided"]:
            yield (
                f"{row['dataset']}: {row['method']} rates no one choice highest in "
                f"{counted(row['undecided'], 'question')}. That counts as wrong."
            )

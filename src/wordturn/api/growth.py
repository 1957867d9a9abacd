"""Adding new words and foreign words to a vocabulary."""

import os
from collections.abc import Iterable, Sequence, Sized
from pathlib import Path

import numpy as np

from wordturn.datasets import DatasetLike, load_datasets
from wordturn.datasets.columns import read_dictionary
from wordturn.errors import ArgumentError, UndefinedError, warn
from wordturn.expansion import alignment, new_words
from wordturn.formats import VectorsLike, as_vectors
from wordturn.methods import PAPER, MethodLike, get_method, get_methods, predicting
from wordturn.questions import Dataset
from wordturn.report import word_tables
from wordturn.report.base import Content, Report
from wordturn.report.word_tables import Alignment, Expansion
from wordturn.search import Machine, Queries, nearest_rows, single_threaded_blas
from wordturn.signature import describe_data, describe_datasets, describe_vectors, sign
from wordturn.support.arrays import unit
from wordturn.support.files import PathLike
from wordturn.support.wording import some
from wordturn.vectors import Vectors, origin_of

DictionaryLike = PathLike | Iterable[tuple[str, str]]

HELD_OUT = (*PAPER, "damped", "only-c")


def expand(
    vectors: VectorsLike,
    analogies: DatasetLike | Iterable[DatasetLike],
    method: MethodLike = "offset",
    *,
    threads: int | None = None,
) -> Expansion:
    """Add the words that come fourth in `analogies` and that the vectors lack.

    >>> toy = {"man": [1, 0, 0], "woman": [1, 1, 0], "king": [1, 0, 1]}
    >>> expand(toy, {"family": [("man", "woman", "king", "queen")]}).vectors.words
    ['man', 'woman', 'king', 'queen']
    """
    chosen, machine = predicting(get_method(method), "expand"), Machine(threads)
    datasets, table = load_datasets(analogies), as_vectors(vectors)
    clues = new_words.gather(table, datasets, held_out=False)
    built = new_words.build(table, clues, chosen)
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
    rows = [
        {
            "word": clues.words[index],
            "method": chosen.name,
            "analogies": int(built.analogies[index]),
            "agreement": float(built.agreement[index]),
            "nearest": table.words[row],
        }
        for index, row in zip(kept, closest, strict=True)
    ]
    content = Content(
        _signature(table, datasets),
        lambda: rows,
        lambda: word_tables.expansion_layout(table, rows, clues.skipped),
        lambda: {"skipped": dict(clues.skipped)},
        _inputs(table, datasets),
    )
    return Expansion(content, table, added)


def holdout(
    vectors: VectorsLike,
    analogies: DatasetLike | Iterable[DatasetLike] = "google",
    methods: MethodLike | Iterable[MethodLike] = HELD_OUT,
    *,
    threads: int | None = None,
) -> Report:
    """Test `expand`: rebuild each known fourth word, and report how near each method lands."""
    chosen = [predicting(method, "expand") for method in get_methods(methods)]
    datasets, table = load_datasets(analogies), as_vectors(vectors)
    clues = new_words.gather(table, datasets, held_out=True)
    rows = new_words.hold_out(table, clues, chosen, Machine(threads))
    return Report(
        Content(
            _signature(table, datasets),
            lambda: rows,
            lambda: word_tables.holdout_layout(table, rows, clues.skipped),
            lambda: {"skipped": dict(clues.skipped)},
            _inputs(table, datasets),
        )
    )


def align(
    source: VectorsLike,
    target: VectorsLike,
    dictionary: DictionaryLike,
    *,
    test: DictionaryLike | float = 0.2,
    prefix: str = "src:",
    threads: int | None = None,
) -> Alignment:
    """Rotate `source` into `target`'s space, by the orthogonal map that fits a dictionary.

    `dictionary` is a MUSE-style file or (source, target) pairs. `test` is the share of its source
    words to hold out, or a second dictionary. Source words are added as `prefix + word`.
    """
    machine = Machine(threads)
    if isinstance(test, int | float) and not 0 < test < 1:
        raise ArgumentError(f"The share to hold out must be between 0 and 1; got {test}.")
    name, pairs, files = _dictionary(dictionary)
    left, right = as_vectors(source), as_vectors(target)
    alignment.check_prefix(left, right, prefix)
    rows = alignment.pair_rows(left, right, pairs, name)
    if isinstance(test, int | float):
        training, held, split = *alignment.split(rows, test), f"{test:g}"
    else:
        test_name, test_pairs, test_files = _dictionary(test)
        held, split = (
            alignment.pair_rows(left, right, test_pairs, test_name),
            describe_data(test_name, test_pairs),
        )
        training = alignment.without_sources(rows, held)
        pairs, files = pairs + test_pairs, files + test_files
    usable = np.concatenate([training, held])
    with single_threaded_blas():
        trial = alignment.carry_over(left, alignment.fit(left, right, training))
        scores = alignment.precision(trial, right, held, machine)
        del trial
        mapping = alignment.fit(left, right, usable)
        added = alignment.carry_over(left, mapping, prefix)
    counts: dict[str, Sized] = {
        "pairs": pairs,
        "usable_pairs": usable,
        "training_pairs": training,
        "test_pairs": held,
    }
    about = {key: len(value) for key, value in counts.items()} | {"prefix": prefix}
    content = Content(
        sign(
            source=describe_vectors(left),
            target=describe_vectors(right),
            data=describe_data(name, pairs),
            test=split,
        ),
        lambda: scores,
        lambda: word_tables.alignment_layout(left, right, scores, about),
        lambda: about,
        [*origin_of(left).files, *origin_of(right).files, *files],
    )
    return Alignment(content, right, added, mapping)


def _dictionary(given: DictionaryLike) -> tuple[str, list[tuple[str, str]], list[Path]]:
    if isinstance(given, str | os.PathLike):
        path = Path(given)
        return path.name, read_dictionary(path), [path]
    pairs = list(given.items() if isinstance(given, dict) else given)
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2:
            raise ArgumentError(f"Expected (source, target) pairs in the dictionary; got {pair!r}.")
    return "dictionary", [(str(first), str(second)) for first, second in pairs], []


def _signature(vectors: Vectors, datasets: Sequence[Dataset]) -> str:
    return sign(vectors=describe_vectors(vectors), data=describe_datasets(datasets))


def _inputs(vectors: Vectors, datasets: Sequence[Dataset]) -> list[Path]:
    return [*origin_of(vectors).files, *(file for dataset in datasets for file in dataset.files)]

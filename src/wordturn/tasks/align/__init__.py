"""`align`: mapping one vocabulary into another's space (§6)."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wordturn.datasets import load_dictionary
from wordturn.errors import ArgumentError
from wordturn.formats import VectorsLike, as_vectors
from wordturn.report.table import Column, Layout, Table, label, percent, size
from wordturn.search import Machine, single_threaded_blas
from wordturn.signature import describe_data, describe_vectors, sign
from wordturn.support.arrays import Floats
from wordturn.support.files import PathLike
from wordturn.support.wording import counted
from wordturn.tasks.align import mapping
from wordturn.tasks.align.mapping import PrecisionRow
from wordturn.tasks.expand import Expansion
from wordturn.vectors import Vectors, origin_of

DictionaryLike = PathLike | Iterable[tuple[str, str]]


class Alignment(Expansion[PrecisionRow]):
    """The target vocabulary with the source's words mapped in. `align` returns one."""

    def __init__(self, matrix: Floats, *expansion: Any, **extra: Any) -> None:
        super().__init__(*expansion, **extra)
        self.matrix = matrix
        """The orthogonal W for which `source[word] @ W` lies in the target's space."""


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

    Parameters
    ----------
    source, target : Vectors, path or model
        Anything that `load` takes.
    dictionary : path or iterable of (str, str)
        Source words and their translations, as in MUSE's files.
    test : float, path or iterable of (str, str)
        The share of the dictionary's source words to hold out, or a second dictionary.
    prefix : str
        Source words are added as ``prefix + word``.
    threads : int, optional
        The default is every core.

    Returns
    -------
    Alignment
        The joined `vectors`, the map as `matrix`, and rows with its precision on the test words.

    Examples
    --------
    >>> german = {"oben": [1, 0], "links": [0, 1], "unten": [-1, 0]}
    >>> english = {"up": [0, 1], "left": [-1, 0], "down": [0, -1]}
    >>> result = align(german, english, zip(german, english))
    >>> float(result.vectors["src:oben"][1].round(6))
    1.0
    """
    machine = Machine(threads)
    if isinstance(test, int | float) and not 0 < test < 1:
        raise ArgumentError(f"The share to hold out must be between 0 and 1; got {test}.")
    name, pairs, files = _dictionary(dictionary)
    left, right = as_vectors(source), as_vectors(target)
    mapping.check_prefix(left, right, prefix)
    rows = mapping.pair_rows(left, right, pairs, name)
    if isinstance(test, int | float):
        training, held, split = *mapping.split(rows, test), f"{test:g}"
    else:
        test_name, test_pairs, test_files = _dictionary(test)
        held = mapping.pair_rows(left, right, test_pairs, test_name)
        split = describe_data(test_name, test_pairs)
        training = mapping.without_sources(rows, held)
        pairs, files = pairs + test_pairs, files + test_files
    usable = np.concatenate([training, held])
    with single_threaded_blas():
        trial = mapping.carry_over(left, mapping.fit(left, right, training))
        scores = mapping.precision(trial, right, held, machine)
        del trial
        matrix = mapping.fit(left, right, usable)
        added = mapping.carry_over(left, matrix, prefix)
    counts = {"pairs": len(pairs), "usable_pairs": len(usable), "training_pairs": len(training)}
    about = {**counts, "test_pairs": len(held), "prefix": prefix}
    data = describe_data(name, pairs)
    signature = sign(
        source=describe_vectors(left), target=describe_vectors(right), data=data, test=split
    )
    files = [*origin_of(left).files, *origin_of(right).files, *files]
    layout = _layout(left, right, scores, about)
    return Alignment(matrix, right, added, signature, files, scores, layout, **about)


def _dictionary(given: DictionaryLike) -> tuple[str, list[tuple[str, str]], list[Path]]:
    if isinstance(given, str | os.PathLike):
        path = Path(given)
        return path.name, list(load_dictionary(path).pairs), [path]
    pairs = list(given.items() if isinstance(given, dict) else given)
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2:
            raise ArgumentError(f"Expected (source, target) pairs in the dictionary; got {pair!r}.")
    return "dictionary", [(str(first), str(second)) for first, second in pairs], []


def _layout(
    source: Vectors, target: Vectors, rows: Sequence[PrecisionRow], about: Mapping[str, Any]
) -> Layout:
    facts = [
        ("Source", size(source)),
        ("Target", size(target)),
        (
            "Pairs",
            f"{about['usable_pairs']:,} usable of {about['pairs']:,}: {about['training_pairs']:,} "
            f"to fit the map, and {about['test_pairs']:,} held out",
        ),
    ]
    lines = [
        [r["retrieval"], percent(r["precision_at_1"]), percent(r["precision_at_10"])] for r in rows
    ]
    title = f"Finding the translations of {counted(rows[0]['words'], 'held-out word')}"
    table = Table(title, [label("by"), Column("precision at 1"), Column("precision at 10")], lines)
    notes = [
        f"Source words are mapped in as {about['prefix']}WORD, by a map refitted to every usable "
        "pair."
    ]
    if about["training_pairs"] < min(source.dimensions, target.dimensions):
        notes.append(
            "With fewer pairs than dimensions the best map is not unique; between spaces of one "
            "dimension, this is the one nearest the identity."
        )
    if source.dimensions > target.dimensions:
        notes.append(
            "The source has more dimensions than the target, so the map also shortens vectors."
        )
    return Layout(facts, [table], notes)

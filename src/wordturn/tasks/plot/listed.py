"""The picture of a relation whose pairs are in a file, or are a category of a dataset."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wordturn.dialect import option
from wordturn.errors import ArgumentError, CoverageError, keeps_warnings, warn
from wordturn.formats import VectorsLike
from wordturn.questions import Dataset, Pair
from wordturn.report import arrows, figures
from wordturn.scoring.settings import resolve_options
from wordturn.support.arrays import has_direction, lengths
from wordturn.support.files import PathLike, check_destination
from wordturn.support.wording import some, suggestion
from wordturn.vectors import composable, describe_missing, find_rows


@keeps_warnings
def plot_pairs(
    vectors: VectorsLike,
    source: PathLike,
    category: str | None,
    shuffled: bool,
    path: PathLike,
    options: Mapping[str, Any],
) -> None:
    """A pair with a missing word is left out, and one with several targets has its first known."""
    figures.format_of(path)
    settings = resolve_options(options)
    (dataset,) = settings.datasets(source)
    check_destination(path, dataset.files)
    pairs = _pairs_of(dataset, category)
    case = settings.protocol.case
    words = list(dict.fromkeys(word for pair in pairs for word in (pair.source, *pair.targets)))
    table = settings.vocabulary.for_pairs(settings.load(vectors), words)
    found = find_rows(table, words, case)
    found = {w: row for w, row in found.items() if has_direction(lengths(table.matrix[row]))}
    rows, missing = [], []
    for word, targets in pairs:
        ends = word, next(filter(found.__contains__, targets), targets[0])
        if lacking := [end for end in ends if end not in found]:
            missing += lacking
        else:
            rows.append([found[end] for end in ends])
    if missing:
        why = describe_missing(table, list(dict.fromkeys(missing)))
        if composable(table, missing, case):
            why += f" {option('compose')} would build them."
        if len(rows) < 2:
            raise CoverageError(f"Too few of the {len(pairs):,} pairs are left to draw. {why}")
        warn(f"Only {len(rows):,} of the {len(pairs):,} pairs can be drawn. {why}")
    arrows.draw(table, np.array(rows), shuffled, path)


def _pairs_of(dataset: Dataset, category: str | None) -> list[Pair]:
    names = dataset.categories
    if category is None and len(names) == 1:
        category = names[0]
    if category not in names:
        offer = suggestion(category, names) if category else ""
        raise ArgumentError(
            f"Choose one of {dataset.name}'s categories with {option('category', 'NAME')}: "
            f"{some(names, 50)}.{offer}"
        )
    members = np.unique(dataset.questions[dataset.category_of == names.index(category)])
    return [dataset.pairs[member] for member in members]

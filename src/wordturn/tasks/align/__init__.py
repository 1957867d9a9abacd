"""`align`: mapping one vocabulary into another's space (§6)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from wordturn.datasets import DictionaryLike, load_dictionary
from wordturn.datasets.memory import rows_of
from wordturn.dialect import option
from wordturn.errors import ArgumentError
from wordturn.formats import VectorsLike
from wordturn.report.expansion import Expansion
from wordturn.report.table import Column, Layout, Table, label, percent, size
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import SearchOptions
from wordturn.scoring.settings import resolve_options
from wordturn.search import single_threaded_blas
from wordturn.signature import describe_data, describe_vectors, sign
from wordturn.support.arrays import Floats
from wordturn.support.wording import counted
from wordturn.tasks.align import mapping
from wordturn.tasks.align.mapping import PrecisionRow
from wordturn.vectors import Vectors


class Alignment(Expansion[PrecisionRow]):
    """The target vocabulary with the source's words mapped in. `align` returns one.

    Attributes
    ----------
    matrix : ndarray, shape (source dimensions, target dimensions)
        The orthogonal W for which ``source[word] @ W`` lies in the target's space.
    vectors, added : Vectors
        Both vocabularies, and the mapped source words alone.
    """

    def __init__(self, matrix: Floats, *expansion: Any, **extra: Any) -> None:
        super().__init__(*expansion, **extra)
        self.matrix = matrix


@explicit
def align(
    source: VectorsLike,
    target: VectorsLike,
    dictionary: DictionaryLike,
    *,
    test: DictionaryLike | float = 0.2,
    prefix: str = "src:",
    csls: bool = True,
    **options: Unpack[SearchOptions],
) -> Alignment:
    """Rotate `source` into `target`'s space, by the orthogonal map that fits a dictionary.

    `candidates` limits the target's vocabulary. The other options apply to both sides.

    Parameters
    ----------
    source, target : Vectors, path or model
        Anything that `load` takes.
    dictionary : path, mapping or iterable of (str, str)
        Source words and their translations, as in MUSE's files.
    test : float, path or iterable of (str, str)
        The share of the dictionary's source words to hold out, or a second dictionary.
    prefix : str
        Source words are added as ``prefix + word``.
    csls : bool
        Also retrieve by CSLS, which takes time in the product of the two vocabularies' sizes.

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
    settings = resolve_options(options)
    case, skip = settings.protocol.case, settings.loading.skip_bad_lines
    if isinstance(test, int | float) and not 0 < test < 1:
        raise ArgumentError(f"The share to hold out must be between 0 and 1; got {test}.")
    named = [dictionary] if isinstance(test, int | float) else [dictionary, test]
    dictionaries = [load_dictionary(rows_of(one), skip_bad_lines=skip) for one in named]
    pairs = [pair for one in dictionaries for pair in one.pairs]
    sources, targets = mapping.sides(pairs)
    left = replace(settings.vocabulary, candidates=None).for_search(settings.load(source), sources)
    right = settings.vocabulary.for_search(settings.load(target), targets)
    mapping.check_prefix(left, right, prefix)
    rows = mapping.pair_rows(left, right, dictionaries[0], case)
    if isinstance(test, int | float):
        training, held, split = *mapping.split(rows, test), f"{test:g}"
    else:
        held = mapping.pair_rows(left, right, dictionaries[1], case)
        split = describe_data(dictionaries[1].name, list(dictionaries[1].pairs))
        training = mapping.without_sources(rows, held)
    usable = np.concatenate([training, held])
    with single_threaded_blas():
        trial = mapping.fit(left, right, training)
        scores = mapping.precision(left, right, trial, held, csls, settings.machine)
        matrix = mapping.fit(left, right, usable)
        added = mapping.carry_over(left, matrix, prefix)
    counts = {"pairs": len(pairs), "usable_pairs": len(usable), "training_pairs": len(training)}
    skipped = sum(one.skipped_lines for one in dictionaries)
    about = {**counts, "test_pairs": len(held), "skipped_lines": skipped, "prefix": prefix}
    data = describe_data(dictionaries[0].name, pairs)
    signature = sign(
        source=describe_vectors(left),
        target=describe_vectors(right),
        data=data,
        test=split,
        **settings.signed,
    )
    files = [*left.origin.files, *right.origin.files]
    files += [file for one in dictionaries for file in one.files]
    layout = _layout(
        left, right, scores, about, mapping.gained_by_composing(left, right, pairs, case)
    )
    return Alignment(matrix, right, added, signature, files, scores, layout, **about)


def _layout(
    source: Vectors,
    target: Vectors,
    rows: Sequence[PrecisionRow],
    about: Mapping[str, Any],
    gained: int,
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
    if about["skipped_lines"]:
        facts.append(("Skipped", counted(about["skipped_lines"], "bad line")))
    if any(made := [len(side.origin.composed) for side in (source, target)]):
        facts.append(("Composed", f"{made[0]:,} source and {made[1]:,} target words"))
    if gained:
        facts.append(
            ("Missing", f"{option('compose')} would make {counted(gained, 'more pair')} usable")
        )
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

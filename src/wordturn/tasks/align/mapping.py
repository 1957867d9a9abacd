"""Fitting the orthogonal map to a dictionary, and measuring its precision."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from wordturn.casing import Case
from wordturn.datasets import Dictionary
from wordturn.dialect import option
from wordturn.encoders import are_composed
from wordturn.errors import ArgumentError, CoverageError, warn
from wordturn.methods.maps import orthogonal_map
from wordturn.search import Machine, Queries, Sets, nearest_rows, rank_answers
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints, has_direction, lengths, unit
from wordturn.support.wording import counted, some
from wordturn.vectors import (
    Origin,
    Vectors,
    describe_missing,
    find_rows,
    rows_if_composed,
    trusted,
)

CSLS_NEIGHBOURS = 10
SEED = 0
_BLOCK = 4096

Pairs = Sequence[tuple[str, str]]


class PrecisionRow(TypedDict):
    retrieval: str
    words: int
    composed: int
    """How many of the words were composed, or have a translation that was."""
    precision_at_1: float
    precision_at_10: float


def pair_rows(source: Vectors, target: Vectors, dictionary: Dictionary, case: Case) -> Ints:
    """The distinct (source row, target row) of the pairs whose words are both usable."""
    rows = _known_pairs(source, target, dictionary.pairs, case, if_composed=False)
    usable = has_direction(lengths(source.matrix[rows[:, 0]])) & has_direction(
        lengths(target.matrix[rows[:, 1]])
    )
    if not usable.any():
        gained = gained_by_composing(source, target, dictionary.pairs, case)
        remedy = f" {option('compose')} would make {gained:,} usable." if gained else ""
        lacking = [
            describe_missing(vectors, words)
            for vectors, words in zip((source, target), sides(dictionary.pairs), strict=True)
            if not find_rows(vectors, words, case)
        ]
        raise CoverageError(
            f"None of the {counted(len(dictionary.pairs), 'pair')} in {dictionary.name} has its "
            f"first word in {source.name} and its second in {target.name}. "
            f"{' '.join([*lacking, 'Check the order of the columns.'])}{remedy}"
        )
    return rows[usable]


def sides(pairs: Pairs) -> tuple[list[str], list[str]]:
    """The distinct source words, and the distinct target words."""
    return list(dict.fromkeys(x for x, _ in pairs)), list(dict.fromkeys(y for _, y in pairs))


def gained_by_composing(source: Vectors, target: Vectors, pairs: Pairs, case: Case) -> int:
    """How many more distinct pairs would have both words with `compose=True`."""
    now, then = (len(_known_pairs(source, target, pairs, case, way)) for way in (False, True))
    return then - now


def _known_pairs(
    source: Vectors, target: Vectors, pairs: Pairs, case: Case, if_composed: bool
) -> Ints:
    left, right = (
        find_rows(vectors, words, case)
        | (rows_if_composed(vectors, words, case) if if_composed else {})
        for vectors, words in zip((source, target), sides(pairs), strict=True)
    )
    known = [(left[x], right[y]) for x, y in pairs if x in left and y in right]
    return np.unique(np.array(known, np.int64).reshape(-1, 2), axis=0)


def split(rows: Ints, share: float) -> tuple[Ints, Ints]:
    """Training and test pairs. All of a source word's translations fall on one side."""
    words = np.unique(rows[:, 0])
    if len(words) < 2:
        raise CoverageError(
            "Only one word of the dictionary is usable, so none can be held out. Add more."
        )
    count = min(max(round(share * len(words)), 1), len(words) - 1)
    held = np.isin(rows[:, 0], np.random.default_rng(SEED).permutation(words)[:count])
    return rows[~held], rows[held]


def without_sources(rows: Ints, held: Ints) -> Ints:
    """The pairs that may train a map which is then tested on `held`."""
    training = rows[~np.isin(rows[:, 0], held[:, 0])]
    if not len(training):
        raise CoverageError(
            "Every word of the dictionary is also a test word. Use two that differ."
        )
    if len(training) < len(rows):
        warn(
            f"{counted(len(rows) - len(training), 'pair')} left out of training: they hold test "
            "words."
        )
    return training


def fit(source: Vectors, target: Vectors, rows: Ints) -> Floats:
    """The orthogonal W that brings `x @ W` nearest to its translations, on unit vectors."""
    return orthogonal_map(unit(source.matrix[rows[:, 0]]).T @ unit(target.matrix[rows[:, 1]]))


def carry_over(source: Vectors, mapping: Floats, prefix: str = "") -> Vectors:
    matrix = np.empty((len(source), mapping.shape[1]), np.float32)
    with np.errstate(invalid="ignore", over="ignore"):
        for start in range(0, len(source), _BLOCK):
            matrix[start : start + _BLOCK] = np.dot(source.matrix[start : start + _BLOCK], mapping)
    aliases = source.origin.aliases or {}
    shared = {prefix + key: prefix + word for key, word in aliases.items()}
    origin = Origin(files=source.origin.files, aliases=shared)
    return trusted([prefix + word for word in source.words], matrix, source.name, origin)


def check_prefix(source: Vectors, target: Vectors, prefix: str) -> None:
    keys = [*target.words, *(target.origin.aliases or ())]
    marked = {key.removeprefix(prefix) for key in keys if key.startswith(prefix)}
    if clashes := [prefix + word for word in source.words if word in marked]:
        raise ArgumentError(
            f"With the prefix {prefix!r}, {counted(len(clashes), 'source word')} would be spelled "
            f"like target words ({some(clashes, 3)}). Choose another prefix."
        )


def precision(
    source: Vectors, target: Vectors, mapping: Floats, test: Ints, csls: bool, machine: Machine
) -> list[PrecisionRow]:
    """How often a held-out word's best 1 and 10 targets hold a translation, by cosine and CSLS."""
    asked, owners = np.unique(test[:, 0], return_inverse=True)
    answers, nothing = Sets.of(owners, test[:, 1], len(asked)), Sets.empty(len(asked))
    composed = are_composed(source, test[:, 0]) | are_composed(target, test[:, 1])
    probes = unit(source.matrix[asked] @ mapping)
    spaces = {"cosine": (target, probes)}
    if csls:
        # CSLS ranks y by 2·cos(x, y) − r(y). With two more coordinates that is a plain cosine.
        lifted = np.column_stack([2 * probes, np.full(len(asked), -1), np.zeros(len(asked))])
        spaces["csls"] = _with_hubness(carry_over(source, mapping), target, machine), unit(lifted)
    rows: list[PrecisionRow] = []
    for name, (space, directions) in spaces.items():
        ranks = rank_answers(space, Queries.toward(directions), answers, nothing, 1, machine).rank
        rows.append(
            {
                "retrieval": name,
                "words": len(asked),
                "composed": len(np.unique(owners[composed])),
                "precision_at_1": float((ranks <= 1).mean()),
                "precision_at_10": float((ranks <= 10).mean()),
            }
        )
    return rows


def _with_hubness(mapped: Vectors, target: Vectors, machine: Machine) -> Vectors:
    """Each unit target y, then r(y), its mean cosine with its nearest sources, then √(1 − r²)."""
    lifted = np.empty((len(target), target.dimensions + 2), np.float32)
    with progress.task("Finding hubs for CSLS", len(target)) as advance:
        for start in range(0, len(target), _BLOCK):
            units = unit(np.asarray(target.matrix[start : start + _BLOCK]))
            scores = nearest_rows(
                mapped, Queries.toward(units), CSLS_NEIGHBOURS, machine
            ).top_scores
            hubness = np.ma.masked_invalid(scores).mean(axis=1).filled(0).clip(-1, 1)
            lifted[start : start + _BLOCK] = np.column_stack(
                [units, hubness, np.sqrt(1 - hubness**2)]
            )
            advance(len(units))
    return trusted(target.words, lifted, target.name, Origin())

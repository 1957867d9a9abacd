"""From the starting pairs to a checked alignment: hold some out, grow the rest, test, refit."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from wordturn.dialect import option
from wordturn.encoders import are_composed
from wordturn.errors import WordturnError
from wordturn.methods.maps import orthogonal_map
from wordturn.search import Machine, Queries, Sets, rank_answers
from wordturn.support.arrays import Bools, Floats, Ints, unit
from wordturn.support.wording import counted
from wordturn.tasks.align.pairs import NO_PAIRS, split, without_sources
from wordturn.tasks.align.self_learning import Grown, fit_projections, grow
from wordturn.tasks.align.sides import COMMON, Sides
from wordturn.tasks.align.translator import BUILT_IN, Shortlists, Translator, Weights, adapt

ENOUGH_WORDS = 50
"""With this many held-out words, their precision tells a failed alignment from a good one."""

_LEAST_PRECISION = 0.15
"""At 10, beyond chance."""
_LEAST_STABILITY = 0.25
"""From English, runs to German that failed gave up to 0.17, and the weakest to Russian 0.29."""
_MOST_HELD_OUT = 1000
_USUAL_SHARE = 0.2


class AlignmentError(WordturnError):
    """Two models could not be aligned, or nothing shows that they were."""


class PrecisionRow(TypedDict):
    retrieval: str
    words: int
    composed: int
    """How many of the words were composed, or have a translation that was."""
    precision_at_1: float
    precision_at_10: float


@dataclass(frozen=True)
class Fit:
    translator: Translator
    weights: Weights
    matrix: Floats
    rows: list[PrecisionRow]
    training_pairs: int
    """How many of the starting pairs were used before the precision was measured."""
    test_pairs: int
    learned_pairs: int
    calibration_words: int
    calibrated_on_shared: bool
    """Whether those words were their own translations, and so say nothing of words that are not."""
    stability: float | None
    used_shared_words: bool


def fit(
    sides: Sides, given: Ints, shared: Ints, test: Ints | float, machine: Machine, *, csls: bool
) -> Fit:
    """`given` and `shared` are pairs of ranks, and so is `test` unless it is a share."""
    shared = shared[np.argsort(shared.max(axis=1), kind="stable")[:COMMON]]
    if len(given):
        starting = given
    elif sides.are_one_language:
        starting, shared = shared, NO_PAIRS
    else:
        # Words that two languages share are good enough to start from, but not to keep or test on.
        starting = NO_PAIRS
    if not isinstance(test, float):
        training, held = split(starting, _USUAL_SHARE, _MOST_HELD_OUT)
    else:
        training, held = split(starting, test, None if len(given) else _MOST_HELD_OUT)

    grown = grow(sides, training, without_sources(shared, held), machine)
    weights = BUILT_IN
    rows: list[PrecisionRow] = []
    evidence: Floats = np.empty(0)
    if len(held):
        trial = _translator(sides, grown.pairs, without_sources(given, held), machine)
        lists = trial.shortlists(np.unique(held[:, 0]))
        right = lists.right(held)
        scores: Floats = lists.features @ weights.ranking
        # Between two languages, finding words that are spelled alike shows nothing about the rest.
        if sides.are_one_language or not _are_mostly_alike(sides, held):
            weights, scores = adapt(lists, right)
            evidence = _places(lists.csls, right)
        if isinstance(test, float):
            rows = _precision(trial, held, lists, scores)
        del trial  # It holds a mapped copy of the target, and the next one makes its own.
    _check(sides, grown, evidence, len(given))

    pairs = np.concatenate([held, without_sources(grown.pairs, held)])
    translator = _translator(sides, pairs, given, machine)
    if not isinstance(test, float):
        lists = translator.shortlists(np.unique(test[:, 0]))
        rows = _precision(translator, test, lists, lists.features @ weights.ranking)
    return Fit(
        translator,
        weights,
        _orthogonal(sides, pairs),
        [row for row in rows if csls or row["retrieval"] != "csls"],
        training_pairs=len(training if isinstance(test, float) else starting),
        test_pairs=len(held if isinstance(test, float) else test),
        learned_pairs=len(pairs) - len(starting),
        calibration_words=len(evidence),
        calibrated_on_shared=len(evidence) > 0 and _are_mostly_alike(sides, held),
        stability=grown.stability,
        used_shared_words=grown.used_shared_words,
    )


def _are_mostly_alike(sides: Sides, pairs: Ints) -> bool:
    return bool(sides.spelled_alike(pairs).mean() > 0.5)


def _translator(sides: Sides, pairs: Ints, given: Ints, machine: Machine) -> Translator:
    return Translator(sides, fit_projections(sides, pairs), pairs, given, machine)


def _orthogonal(sides: Sides, pairs: Ints) -> Floats:
    """The orthogonal W that brings `x @ W` nearest to its translations, on unit vectors."""
    sources, targets = sides.rows_of(pairs).T
    x, y = sides.source.vectors.matrix[sources], sides.target.vectors.matrix[targets]
    return orthogonal_map(unit(x).T @ unit(y))


def _check(sides: Sides, grown: Grown, places: Floats, given: int) -> None:
    """Raise unless there is evidence of success.

    `places` has the place by CSLS of each held-out word's translation, the commonest word first.
    """
    if len(places) < ENOUGH_WORDS and grown.stability is not None:
        if grown.stability >= _LEAST_STABILITY:
            return
        problem = (
            f"the pairs that it learned do not fit one map (their stability is "
            f"{grown.stability:.2f}, and must reach {_LEAST_STABILITY})"
        )
    elif len(places):
        # Rare words can be noise in a small model whose common words line up well.
        places = places[:ENOUGH_WORDS]
        chance = min(10 / len(sides.target), 1)
        if np.mean(places <= 10) >= chance + _LEAST_PRECISION * (1 - chance):
            return
        problem = (
            f"of {counted(len(places), 'held-out word')}, {np.count_nonzero(places <= 10)} had "
            "their translation among the ten nearest"
        )
    else:
        problem = "there are too few words to check its map on"
    if not given:
        remedy = f"Give a few hundred translations with {option('dictionary', 'FILE')}."
    elif given < 5 * ENOUGH_WORDS:
        remedy = f"It had {counted(given, 'usable pair')}. Give a few hundred, of common words."
    else:
        remedy = "Check that the dictionary's pairs are translations, the source's word first."
    if sides.are_one_language:
        remedy += (
            " A model that is barely trained, or whose words and rows are mixed up, fails too."
        )
    names = f"{sides.source.vectors.name} with {sides.target.vectors.name}"
    raise AlignmentError(f"Could not align {names}: {problem}. {remedy}")


def _places(scores: Floats, right: Bools) -> Floats:
    """The place of each word's best right candidate, from 1. It is infinite if there is none."""
    in_order = np.take_along_axis(right, np.argsort(-scores, axis=1, kind="stable"), axis=1)
    return np.where(right.any(axis=1), in_order.argmax(axis=1) + 1, np.inf)


def _precision(
    translator: Translator, test: Ints, lists: Shortlists, scores: Floats
) -> list[PrecisionRow]:
    """A row for each way to find the `test` pairs. `scores` are the ones that `translate` uses."""
    sides = translator.sides
    source, target = sides.source.vectors, sides.target.vectors
    sources, targets = sides.rows_of(test).T
    asked, owners = np.unique(sources, return_inverse=True)
    answers = Sets.of(owners, targets, len(asked))

    def by_cosine(vectors: Floats) -> Floats:
        queries = Queries.toward(unit(vectors))
        barred = Sets.empty(len(asked))
        machine = translator.machine
        return rank_answers(target, queries, answers, barred, 10, machine, deep_ranks=False).rank

    places = {
        "cosine": by_cosine(source.matrix[asked] @ _orthogonal(sides, translator.pairs)),
        "csls": _places(lists.csls, lists.right(test)),
    }
    # A word that is its own translation is found by its spelling, whatever the map.
    if not _are_mostly_alike(sides, test):
        places["translate"] = _places(scores, lists.right(test))
    if source.dimensions == target.dimensions:
        places["no map"] = by_cosine(source.matrix[asked])
    composed = are_composed(source, sources) | are_composed(target, targets)
    return [
        {
            "retrieval": name,
            "words": len(asked),
            "composed": len(np.unique(owners[composed])),
            "precision_at_1": float(np.mean(place <= 1)),
            "precision_at_10": float(np.mean(place <= 10)),
        }
        for name, place in places.items()
    ]

"""Growing a dictionary from a few pairs: fit a map, match words by it, and fit again.

The method follows Artetxe, Labaka and Agirre (ACL 2017 and AAAI 2018). Words are matched by the
CSLS of Conneau et al. (2018). Throughout, a pair is a source rank and a target rank.
"""

from typing import NamedTuple

import numpy as np

from wordturn.methods.maps import orthogonal_map
from wordturn.search import Machine, Queries, nearest_rows
from wordturn.support import progress
from wordturn.support.arrays import Floats, Ints, unit
from wordturn.tasks.align.sides import Sides
from wordturn.vectors import Origin, Vectors, trusted

CSLS_NEIGHBOURS = 10

_FIRST_WORDS = 3000
_MOST_FIRST_ROUNDS = 20
_SETTLED = 0.05
"""The first rounds end when no more than this share of the matches is new."""
_LATER_WORDS = (6000, 10_000, 15_000)
"""How many of the commonest words each later round matches."""
_PAIRS_PER_DIMENSION = 3
"""With fewer, any map but a rotation would overfit."""
_RIDGE = 0.1
_QUERIES_AT_ONCE = 2048


class Projections(NamedTuple):
    """Two matrices that take each side's centred vectors into one space."""

    source: Floats
    target: Floats


class NearestRows(NamedTuple):
    places: Ints
    """The nearest rows of the matrix that was searched, best first."""
    cosines: Floats


class Grown(NamedTuple):
    pairs: Ints
    stability: float | None
    """See `stability`. It is measured after the first rounds."""
    used_shared_words: bool


def grow(sides: Sides, given: Ints, shared: Ints, machine: Machine) -> Grown:
    """The `given` pairs, which always stay, and those that self-learning adds.

    The `shared` words are a second start, which is taken if it leads to a more stable map.
    """
    if not _needs_more(sides, given):
        return Grown(given, None, used_shared_words=False)
    starts = [given] if len(given) else []
    if len(shared):
        starts.append(np.concatenate([given, shared]))
    with progress.task("Growing the dictionary", len(starts) + len(_LATER_WORDS)) as advance:
        trials = []
        for start in starts:
            matches = _first_matches(sides, given, start, machine)
            stable = stability(sides, matches, machine)
            trials.append(Grown(_joined(given, matches), stable, start is not given))
            advance(1)
        best = max(trials, key=lambda trial: trial.stability or 0)
        pairs = best.pairs
        for count in _LATER_WORDS:
            matches = mutual_matches(sides, fit_projections(sides, pairs), count, machine)
            pairs = _joined(given, matches)
            advance(1)
    return best._replace(pairs=pairs)


def _first_matches(sides: Sides, given: Ints, start: Ints, machine: Machine) -> Ints:
    """Match the commonest words by a rotation, again and again until few matches change."""
    pairs = matches = start
    for _ in range(_MOST_FIRST_ROUNDS):
        earlier = set(map(tuple, matches.tolist()))
        matches = mutual_matches(sides, fit_rotation(sides, pairs), _FIRST_WORDS, machine)
        new = set(map(tuple, matches.tolist())) - earlier
        pairs = _joined(given, matches)
        if len(new) <= _SETTLED * len(matches):
            break
    return matches


def _needs_more(sides: Sides, pairs: Ints) -> bool:
    """Whether the pairs leave out most of the words that self-learning would match."""
    count = min(len(sides.source), len(sides.target), max(_LATER_WORDS))
    return len(np.unique(pairs[:, 0])) < count / 2


def are_few(source: Vectors, target: Vectors, pairs: Ints) -> bool:
    """Whether there are too few pairs to determine a rotation well."""
    return len(pairs) < _PAIRS_PER_DIMENSION * min(source.dimensions, target.dimensions)


def fit_rotation(sides: Sides, pairs: Ints) -> Projections:
    correlation = sides.source.centred(pairs[:, 0]).T @ sides.target.centred(pairs[:, 1])
    rotation = orthogonal_map(correlation.astype(np.float64))
    # The side with fewer dimensions stays as it is, so that the search is among short rows.
    if rotation.shape[0] < rotation.shape[1]:
        return _in_float32(np.eye(len(rotation)), rotation.T)
    return _in_float32(rotation, np.eye(rotation.shape[1]))


def fit_projections(sides: Sides, pairs: Ints) -> Projections:
    """Canonical correlation analysis, with each axis scaled by the root of its correlation.

    The axes on which the two models disagree thus count for little.
    """
    if len(pairs) < _PAIRS_PER_DIMENSION * max(_dimensions(sides)):
        return fit_rotation(sides, pairs)
    x, y = sides.source.centred(pairs[:, 0]), sides.target.centred(pairs[:, 1])
    whiten_x, whiten_y = _whitening(x), _whitening(y)
    left, correlations, right = np.linalg.svd(whiten_x @ (x.T @ y) @ whiten_y, full_matrices=False)
    scales = np.sqrt(correlations)
    return _in_float32(whiten_x @ left * scales, whiten_y @ right.T * scales)


def mutual_matches(sides: Sides, projections: Projections, count: int, machine: Machine) -> Ints:
    """Of each side's `count` commonest words, the pairs that are each other's best by CSLS.

    CSLS is twice the cosine, less each word's *hubness*: its mean cosine with its nearest words
    on the other side. A word's best is sought among those nearest words.
    """
    x = sides.source.mapped(projections.source, count)
    y = sides.target.mapped(projections.target, count)
    forward = nearest(x, y, CSLS_NEIGHBOURS, machine)
    backward = nearest(y, x, CSLS_NEIGHBOURS, machine)
    best_target = _best_by_csls(forward, hubness=backward.cosines.mean(axis=1))
    best_source = _best_by_csls(backward, hubness=forward.cosines.mean(axis=1))
    mutual = np.flatnonzero(best_source[best_target] == np.arange(len(x)))
    return np.column_stack([mutual, best_target[mutual]])


def stability(sides: Sides, matches: Ints, machine: Machine) -> float | None:
    """The share of the matches that a rotation finds when it is fitted only to the others.

    Self-learning yields about as many matches when it fails, but those do not predict each other.
    Between two languages, matches that are spelled alike prove nothing and are not counted.
    With too few matches to fit a rotation to half of them, this is None.
    """
    dimensions = min(_dimensions(sides))
    if len(matches) < max(2 * dimensions, 100):
        return None
    matches = np.random.default_rng(0).permutation(matches)
    count = min(len(matches) // 2, _PAIRS_PER_DIMENSION * dimensions)
    fitted, checked = matches[:count], matches[count:]
    if not sides.are_one_language:
        checked = checked[~sides.spelled_alike(checked)]
    if not len(checked):
        return 0.0
    rotation = fit_rotation(sides, fitted)
    queries = sides.source.centred(checked[:, 0]) @ rotation.source
    found = nearest(queries, sides.target.mapped(rotation.target, _FIRST_WORDS), 1, machine)
    return float(np.mean(found.places[:, 0] == checked[:, 1]))


def nearest(queries: Floats, matrix: Floats, k: int, machine: Machine) -> NearestRows:
    """Each query's k nearest rows of the matrix, or all of them if there are fewer."""
    k = min(k, len(matrix))
    rows = trusted([""] * len(matrix), matrix, "mapped words", Origin())
    parts = [
        nearest_rows(rows, Queries.toward(unit(part)), k, machine)
        for part in np.array_split(queries, len(queries) // _QUERIES_AT_ONCE + 1)
    ]
    places = np.concatenate([part.top_rows for part in parts])
    cosines = np.concatenate([part.top_scores for part in parts])
    # A map between spaces of two sizes can take a word to zero, and so leave a list short.
    return NearestRows(places.clip(min=0), cosines.clip(min=-1))


def _best_by_csls(neighbours: NearestRows, hubness: Floats) -> Ints:
    best = (2 * neighbours.cosines - hubness[neighbours.places]).argmax(axis=1)
    return np.take_along_axis(neighbours.places, best[:, None], axis=1)[:, 0]


def _joined(given: Ints, matches: Ints) -> Ints:
    return np.concatenate([given, matches[~np.isin(matches[:, 0], given[:, 0])]])


def _dimensions(sides: Sides) -> tuple[int, int]:
    return sides.source.vectors.dimensions, sides.target.vectors.dimensions


def _whitening(rows: Floats) -> Floats:
    variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    whitening: Floats = axes / np.sqrt(variances + _RIDGE * variances.mean()) @ axes.T
    return whitening


def _in_float32(source: Floats, target: Floats) -> Projections:
    return Projections(source.astype(np.float32), target.astype(np.float32))

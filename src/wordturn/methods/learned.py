"""Methods that learn a relation from a category's other pairs."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from wordturn.errors import ArgumentError
from wordturn.methods import maps
from wordturn.methods.transport import transported
from wordturn.search import Form, Queries
from wordturn.support.arrays import Floats, Ints, has_direction, lengths, unit
from wordturn.support.wording import import_extra
from wordturn.vectors import Vectors


class Examples(NamedTuple):
    """The known pairs of one category."""

    vectors: Vectors
    source_rows: Ints
    target_rows: Ints
    asked: slice = slice(None)
    """The pairs whose targets are sought. By default, all are."""


Fit = Callable[[Examples], Queries]
"""Gives one query for each asked pair, learned without that pair."""


def average(fraction: float = 1.0) -> Fit:
    """c + mean(b) − mean(a) (Drozd et al. 2016)"""
    return partial(_mapped, "offset", fraction)


def transport(fraction: float = 1.0) -> Fit:
    """`three-point`, with the mean of the other pairs' steps"""

    def fit(examples: Examples) -> Queries:
        asked = np.arange(len(examples.source_rows))[examples.asked]
        return Queries.toward(transported(*_unit_pairs(examples), asked, fraction))

    return fit


def procrustes() -> Fit:
    """The orthogonal map that fits the other pairs best (Ethayarajh 2019)"""
    return partial(_mapped, "orthogonal", 1)


def _mapped(kind: maps.Kind, fraction: float, examples: Examples) -> Queries:
    asked = [[pair] for pair in range(len(examples.source_rows))[examples.asked]]
    return Queries.toward(maps.Fit(kind, *_unit_pairs(examples)).held_out(asked, fraction))


def lrcos(c: float = 1.0, seed: int = 0) -> Fit:
    """P(w is a target) · cos(w, c), by logistic regression (Drozd et al. 2016)"""
    if c <= 0 or seed < 0:
        raise ArgumentError(f"lrcos needs c above 0 and seed 0 or more; got {c} and {seed}.")
    linear_model = import_extra("sklearn.linear_model", "lrcos", "The method lrcos")

    def fit(examples: Examples) -> Queries:
        sources, targets = _unit_pairs(examples)
        count, noise = len(sources), random_words(examples, seed)
        labels = np.arange(2 * (count - 1) + len(noise)) < count - 1
        asked = sources[examples.asked]
        normals, intercepts = np.empty_like(asked), np.empty(len(asked))
        for place, held in enumerate(range(count)[examples.asked]):
            others = np.arange(count) != held
            model = linear_model.LogisticRegression(class_weight="balanced", max_iter=1000)
            # Weighing every example by c is the same as C=c, a name that scikit-learn is retiring.
            seen = np.concatenate([targets[others], sources[others], noise])
            model.fit(seen, labels, sample_weight=np.full(len(labels), c))
            normals[place], intercepts[place] = model.coef_[0], model.intercept_[0]
        pair = np.arange(len(asked))
        return Queries(
            probes=np.concatenate([np.nan_to_num(unit(normals)), asked]),
            slots=np.column_stack([pair, pair, len(asked) + pair]),
            weights=np.column_stack([lengths(normals), intercepts, np.zeros(len(asked))]),
            forms=np.full(len(asked), Form.GATED),
        )

    return fit


def random_words(examples: Examples, seed: int) -> Floats:
    """Unit vectors of as many words as there are pairs, from outside the category."""
    own = np.concatenate([examples.source_rows, examples.target_rows])
    total, wanted = len(examples.vectors), len(examples.source_rows)
    drawn = np.random.default_rng(seed).choice(total, min(total, wanted + len(own)), replace=False)
    vectors = examples.vectors.matrix[drawn[~np.isin(drawn, own)][:wanted]]
    return unit(vectors[has_direction(lengths(vectors))])


def _unit_pairs(examples: Examples) -> tuple[Floats, Floats]:
    matrix = examples.vectors.matrix
    return unit(matrix[examples.source_rows]), unit(matrix[examples.target_rows])

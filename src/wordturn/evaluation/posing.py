"""Turning a method and a sheet of questions into queries, and measuring closeness (§4.1)."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordturn import methods
from wordturn.evaluation.lookup import Lookup, Sheet
from wordturn.methods import AnyMethod, Examples, LearnedMethod, Method
from wordturn.search import Queries, paired_dots
from wordturn.support import progress
from wordturn.support.arrays import Floats, has_direction, lengths, unit
from wordturn.vectors import Vectors


@dataclass(frozen=True)
class Posed:
    """A query for each covered question of a sheet."""

    sheet: Sheet
    queries: Queries
    similarity: Floats
    """The cosine of the prediction with d; NaN if there is no prediction."""
    cd_similarity: Floats


class Poser:
    """Poses one dataset's questions to any method, sharing the work that they have in common."""

    def __init__(self, vectors: Vectors, lookup: Lookup) -> None:
        self._vectors = vectors
        self._lookup = lookup
        self._sheet = Sheet.of_questions(lookup)
        rows, slots = np.unique(self._sheet.rows, return_inverse=True)
        self._probes, self._slots = unit(vectors.matrix[rows]), slots.reshape(-1, 4)
        a, b, c, d = self._slots.T
        self._among_inputs = [paired_dots(self._probes, *two) for two in ((a, b), (a, c), (b, c))]
        self._with_d = np.column_stack([paired_dots(self._probes, one, d) for one in (a, b, c)])

    def pose(self, method: AnyMethod) -> Posed:
        posed = self._from_one_pair(method) if isinstance(method, Method) else self._learned(method)
        if methods.predicts_vector(method):
            return posed
        return replace(posed, similarity=np.full(len(posed.queries), np.nan))

    def _from_one_pair(self, method: Method) -> Posed:
        weights = methods.weigh(method, *self._among_inputs)
        weights[np.isnan(self._with_d[:, 2])] = np.nan
        forms = np.full(len(weights), methods.form_of(method))
        queries = Queries(self._probes, self._slots[:, :3], weights, forms)
        return Posed(self._sheet, queries, np.vecdot(weights, self._with_d), self._with_d[:, 2])

    @cached_property
    def _pair_sheet(self) -> Sheet:
        return Sheet.of_pairs(self._lookup)

    def _learned(self, method: LearnedMethod) -> Posed:
        sheet, matrix = self._pair_sheet, self._vectors.matrix
        sources, targets = sheet.rows[:, 2], sheet.rows[:, 3]
        usable = has_direction(lengths(matrix[sources])) & has_direction(lengths(matrix[targets]))
        category_of = sheet.category_of[sheet.covered]
        # Query 0 is an undefined one, for the pairs that have nothing to learn from.
        parts = [Queries.toward(np.full((1, matrix.shape[1]), np.nan))]
        place = np.zeros(len(sources), np.int64)
        with progress.task(f"Fitting {method.name}", len(sheet.dataset.categories)) as advance:
            for category in range(len(sheet.dataset.categories)):
                members = np.flatnonzero(usable & (category_of == category))
                if len(members) > 1:
                    place[members] = place.max() + 1 + np.arange(len(members))
                    examples = Examples(self._vectors, sources[members], targets[members])
                    parts.append(method.fit(examples))
                advance(1)
        joined = Queries.join(parts)
        queries = Queries(
            joined.probes, joined.slots[place], joined.weights[place], joined.forms[place]
        )
        c, d = unit(matrix[sources]), unit(matrix[targets])
        return Posed(sheet, queries, np.vecdot(_predictions(queries), d), np.vecdot(c, d))


def raw_closeness(vectors: Vectors, posed: Posed, method: AnyMethod) -> tuple[Floats, Floats]:
    """The cosine and relative Euclidean error of predictions of the unnormalised d (§6)."""
    cosine, error = np.full((2, len(posed.queries)), np.nan)
    if not isinstance(method, Method) or not methods.predicts_vector(method):
        return cosine, error
    for part in np.array_split(np.flatnonzero(posed.queries.defined), len(cosine) // 4096 + 1):
        a, b, c, d = vectors.matrix[posed.sheet.rows[part].T].astype(np.float64)
        prediction = methods.predict_raw(method, a, b, c)
        cosine[part] = np.vecdot(unit(prediction), unit(d))
        error[part] = lengths(prediction - d) / lengths(d)
    return cosine, error


def _predictions(queries: Queries) -> Floats:
    predictions: Floats = np.einsum("qs,qsd->qd", queries.weights, queries.probes[queries.slots])
    return predictions

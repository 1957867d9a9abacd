"""From methods and questions to queries, and how near each prediction lies to d (§4.1)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordturn.methods.base import MethodRecord, predict_raw, weigh
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.plan import Plan
from wordturn.scoring.fitting import Fitter, stacked
from wordturn.search import Form, Queries, paired_dots
from wordturn.support import progress
from wordturn.support.arrays import Bools, Floats, Ints, lengths, unit
from wordturn.vectors import Vectors


@dataclass(frozen=True)
class Closeness:
    """How near one method's prediction lies to d, for each covered question."""

    defined: Bools
    similarity: Floats
    """The cosine with d; NaN where there is no prediction."""
    gain: Floats | None
    """Similarity minus the baseline's; None for a learned method whose baseline is not run."""
    raw: Floats | None
    """Two columns: the cosine and relative error of predictions of the unnormalised d (§6)."""

    @staticmethod
    def without_prediction(defined: Bools, raw: bool) -> "Closeness":
        """For a method that only puts words in order."""
        unknown = np.full(len(defined), np.nan)
        return Closeness(defined, unknown, None, np.column_stack([unknown] * 2) if raw else None)


class QueryMaker:
    """Makes the queries for some covered questions. Methods of one pair share their probes."""

    def __init__(self, vectors: Vectors, lookup: Lookup, plan: Plan, fitter: Fitter) -> None:
        self._vectors = vectors
        self._lookup = lookup
        self._plan = plan
        self._fitter = fitter
        rows, slots = np.unique(lookup.rows, return_inverse=True)
        self._probes = unit(vectors.matrix[rows])
        self._slots = slots.reshape(-1, 4)
        self._made: dict[str, tuple[Queries, Floats]] = {}

    def for_method(self, method: MethodRecord) -> tuple[Queries, Closeness]:
        """The queries of a method that has no reranker."""
        queries, similarity = self._queries_and_similarity(method)
        baseline = self._plan.baseline_for(method)
        gain = None
        if baseline.reranker is None and (baseline in self._plan.methods or not method.is_learned):
            gain = similarity - self._queries_and_similarity(baseline)[1]
        raw = None
        if self._plan.raw:
            raw = _raw_closeness(self._vectors, self._lookup, method, queries)
        return queries, Closeness(queries.defined, similarity, gain, raw)

    def around_c(self) -> tuple[Queries, Ints]:
        """A query for the neighbours of each distinct c, and each question's place among those."""
        centres, places = np.unique(self._slots[:, 2], return_inverse=True)
        weights = np.where(np.isnan(self._probes[centres, :1]), np.nan, [0.0, 0.0, 1.0])
        forms = np.full(len(centres), Form.LINEAR)
        return Queries(self._probes, np.tile(centres[:, None], 3), weights, forms), places

    def _queries_and_similarity(self, method: MethodRecord) -> tuple[Queries, Floats]:
        if method.name not in self._made:
            make = self._learned if method.is_learned else self._from_one_pair
            queries, similarity = make(method)
            self._made[method.name] = queries, np.where(method.predicts_vector, similarity, np.nan)
        return self._made[method.name]

    @cached_property
    def _cosines(self) -> tuple[list[Floats], Floats]:
        """Each question's a·b, a·c and b·c, and a table of the three inputs' cosines with d."""
        a, b, c, d = self._slots.T
        among_inputs = [paired_dots(self._probes, x, y) for x, y in ((a, b), (a, c), (b, c))]
        return among_inputs, np.column_stack([paired_dots(self._probes, x, d) for x in (a, b, c)])

    def _from_one_pair(self, method: MethodRecord) -> tuple[Queries, Floats]:
        among_inputs, with_d = self._cosines
        weights = weigh(method, *among_inputs)
        weights[np.isnan(with_d[:, 2])] = np.nan
        forms = np.full(len(weights), method.form)
        return Queries(self._probes, self._slots[:, :3], weights, forms), np.vecdot(weights, with_d)

    def _learned(self, method: MethodRecord) -> tuple[Queries, Floats]:
        # Query 0 is an undefined one, for the pairs that have nothing to learn from.
        parts = [Queries.toward(np.full((1, self._vectors.dimensions), np.nan))]
        places = np.zeros(len(self._slots), np.int64)
        for members, queries in self._fit_by_category(method):
            places[members] = places.max() + 1 + np.arange(len(members))
            parts.append(queries)
        queries = stacked(parts).take(places)
        predictions = np.einsum("qs,qsd->qd", queries.weights, queries.probes[queries.slots])
        return queries, np.vecdot(predictions, self._probes[self._slots[:, 3]])

    def _fit_by_category(self, method: MethodRecord) -> Iterator[tuple[Ints, Queries]]:
        """The places of the questions that can be asked in each category, and their queries."""
        lookup = self._lookup
        fitter = self._fitter
        asked = lookup.covered_questions[:, 1]
        pairs = lookup.rows[:, 2:]
        usable = ~np.isnan(lookup.pair_similarity[asked])
        drawn = lookup.examples(method.examples) if method.examples else []
        if method.fraction == "fit" and method.examples != 1:
            fitter.find_rivals(pairs[usable])
        categories = np.unique(lookup.covered_categories)
        with progress.task(f"Fitting {method.name}", len(categories)) as advance:
            for category in categories:
                members = np.flatnonzero(usable & (lookup.covered_categories == category))
                takes_all = method.examples is None or method.examples >= len(members) - 1
                if len(members) > 1 and method.needs_fitting and takes_all:
                    groups = np.unique(lookup.row_groups[asked[members]], return_inverse=True)[1]
                    yield members, fitter.held_out(method, pairs[members], groups)
                elif len(members) > 1:
                    each = [
                        fitter.queries(method, lookup.rows_of(drawn[place]), pairs[place, :1])
                        for place in members
                    ]
                    yield members, stacked(each)
                advance(1)


def _raw_closeness(
    vectors: Vectors, lookup: Lookup, method: MethodRecord, queries: Queries
) -> Floats:
    closeness = np.full((len(queries), 2), np.nan)
    if method.is_learned or not method.predicts_vector:
        return closeness
    for part in np.array_split(np.flatnonzero(queries.defined), len(queries) // 4096 + 1):
        a, b, c, d = vectors.matrix[lookup.rows[part].T].astype(np.float64)
        prediction = predict_raw(method, a, b, c)
        closeness[part, 0] = np.vecdot(unit(prediction), unit(d))
        closeness[part, 1] = lengths(prediction - d) / lengths(d)
    return closeness

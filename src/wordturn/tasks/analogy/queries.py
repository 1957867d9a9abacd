"""From methods and questions to queries, and how near each prediction lies to d (§4.1)."""

from collections.abc import Iterator, Sequence

import numpy as np

from wordturn.methods.base import MethodRecord, predict_raw, weigh
from wordturn.methods.learned import Examples
from wordturn.search import Queries, paired_dots
from wordturn.support import progress
from wordturn.support.arrays import Floats, has_direction, lengths, unit
from wordturn.tasks.analogy.lookup import Lookup
from wordturn.vectors import Vectors


def build_queries(
    vectors: Vectors, lookup: Lookup, methods: Sequence[MethodRecord]
) -> Iterator[tuple[Queries, Floats]]:
    """For each method, a query for each covered question, and its prediction's cosine with d.

    The cosine is NaN where there is no prediction.
    """
    if lookup.per_pair:
        yield from (_learn(vectors, lookup, method) for method in methods)
        return
    rows, slots = np.unique(lookup.rows, return_inverse=True)
    probes, slots = unit(vectors.matrix[rows]), slots.reshape(-1, 4)
    a, b, c, d = slots.T
    among_inputs = [paired_dots(probes, *two) for two in ((a, b), (a, c), (b, c))]
    with_d = np.column_stack([paired_dots(probes, one, d) for one in (a, b, c)])
    for method in methods:
        weights = weigh(method, *among_inputs)
        weights[np.isnan(with_d[:, 2])] = np.nan
        queries = Queries(probes, slots[:, :3], weights, np.full(len(weights), method.form))
        yield queries, np.where(method.predicts_vector, np.vecdot(weights, with_d), np.nan)


def _learn(vectors: Vectors, lookup: Lookup, method: MethodRecord) -> tuple[Queries, Floats]:
    matrix, sources, targets = vectors.matrix, lookup.rows[:, 2], lookup.rows[:, 3]
    usable = has_direction(lengths(matrix[sources])) & has_direction(lengths(matrix[targets]))
    category_of = lookup.category_of[lookup.covered]
    # Query 0 is an undefined one, for the pairs that have nothing to learn from.
    parts = [Queries.toward(np.full((1, vectors.dimensions), np.nan))]
    place = np.zeros(len(sources), np.int64)
    with progress.task(f"Fitting {method.name}", len(lookup.dataset.categories)) as advance:
        for category in range(len(lookup.dataset.categories)):
            members = np.flatnonzero(usable & (category_of == category))
            if len(members) > 1:
                place[members] = place.max() + 1 + np.arange(len(members))
                parts.append(method.function(Examples(vectors, sources[members], targets[members])))
            advance(1)
    joined = Queries.join(parts)
    queries = Queries(
        joined.probes, joined.slots[place], joined.weights[place], joined.forms[place]
    )
    predictions = np.einsum("qs,qsd->qd", queries.weights, queries.probes[queries.slots])
    similarity = np.vecdot(predictions, unit(matrix[targets]))
    return queries, np.where(method.predicts_vector, similarity, np.nan)


def raw_closeness(
    vectors: Vectors, lookup: Lookup, method: MethodRecord, queries: Queries
) -> Floats:
    """Two columns: the cosine and relative error of predictions of the unnormalised d (§6)."""
    closeness = np.full((len(queries), 2), np.nan)
    if method.is_learned or not method.predicts_vector:
        return closeness
    for part in np.array_split(np.flatnonzero(queries.defined), len(queries) // 4096 + 1):
        a, b, c, d = vectors.matrix[lookup.rows[part].T].astype(np.float64)
        prediction = predict_raw(method, a, b, c)
        closeness[part, 0] = np.vecdot(unit(prediction), unit(d))
        closeness[part, 1] = lengths(prediction - d) / lengths(d)
    return closeness

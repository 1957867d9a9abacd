"""From methods and questions to queries, and how near each prediction lies to d (§4.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordturn.methods.base import LEARNED, MethodRecord, predict_raw, weigh
from wordturn.methods.examples import query, stacked
from wordturn.methods.learned import Examples
from wordturn.scoring.analogy.lookup import Lookup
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
    """Similarity minus the baseline's; None if the baseline answers other questions."""
    raw: Floats | None
    """Two columns: the cosine and relative error of predictions of the unnormalised d (§6)."""


class Asked(NamedTuple):
    """The queries for some covered questions."""

    by_method: list[tuple[Queries, Closeness]]
    around_c: Queries
    """A query for the nearest words to each distinct c, which explain some errors."""
    c_of: Ints
    """Each question's place among those."""


def ask(
    vectors: Vectors,
    lookup: Lookup,
    methods: Sequence[MethodRecord],
    baseline: MethodRecord,
    raw: bool,
) -> Asked:
    rows, slots = np.unique(lookup.rows, return_inverse=True)
    probes, slots = unit(vectors.matrix[rows]), slots.reshape(-1, 4)
    comparable = baseline.is_learned == lookup.per_pair
    wanted = [*methods, baseline] if comparable and baseline not in methods else methods
    if lookup.per_pair:
        built = [_learn(vectors, lookup, method) for method in wanted]
    else:
        built = _from_one_pair(probes, slots, wanted)
    by_method = []
    for method, (queries, similarity) in zip(methods, built, strict=False):
        gain = similarity - built[wanted.index(baseline)][1] if comparable else None
        unnormalised = _raw_closeness(vectors, lookup, method, queries) if raw else None
        by_method.append((queries, Closeness(queries.defined, similarity, gain, unnormalised)))
    centres, c_of = np.unique(slots[:, 2], return_inverse=True)
    weights = np.where(np.isnan(probes[centres, :1]), np.nan, [0.0, 0.0, 1.0])
    forms = np.full(len(centres), Form.LINEAR)
    return Asked(by_method, Queries(probes, np.tile(centres[:, None], 3), weights, forms), c_of)


def _from_one_pair(
    probes: Floats, slots: Ints, methods: Sequence[MethodRecord]
) -> list[tuple[Queries, Floats]]:
    a, b, c, d = slots.T
    among_inputs = [paired_dots(probes, *two) for two in ((a, b), (a, c), (b, c))]
    with_d = np.column_stack([paired_dots(probes, one, d) for one in (a, b, c)])
    built = []
    for method in methods:
        weights = weigh(method, *among_inputs)
        weights[np.isnan(with_d[:, 2])] = np.nan
        queries = Queries(probes, slots[:, :3], weights, np.full(len(weights), method.form))
        similarity = np.where(method.predicts_vector, np.vecdot(weights, with_d), np.nan)
        built.append((queries, similarity))
    return built


def _learn(vectors: Vectors, lookup: Lookup, method: MethodRecord) -> tuple[Queries, Floats]:
    sources, targets = lookup.rows[:, 2:].T
    usable = ~np.isnan(lookup.pair_similarity[lookup.covered_questions[:, 1]])
    drawn = lookup.examples(method.examples) if method.examples else []
    # Query 0 is an undefined one, for the pairs that have nothing to learn from.
    parts = [Queries.toward(np.full((1, vectors.dimensions), np.nan))]
    place = np.zeros(len(sources), np.int64)
    with progress.task(f"Fitting {method.name}", len(lookup.dataset.categories)) as advance:
        for category in range(len(lookup.dataset.categories)):
            members = np.flatnonzero(usable & (lookup.covered_categories == category))
            if len(members) > 1:
                place[members] = place.max() + 1 + np.arange(len(members))
                if method.kind in LEARNED and (method.examples or np.inf) >= len(members) - 1:
                    examples = Examples(vectors, sources[members], targets[members])
                    parts.append(method.function(examples))
                else:
                    own = ((lookup.rows_of(drawn[n]), sources[n]) for n in members)
                    parts += [query(vectors, method, *one) for one in own]
            advance(1)
    joined = stacked(parts)
    queries = Queries(
        joined.probes, joined.slots[place], joined.weights[place], joined.forms[place]
    )
    predictions = np.einsum("qs,qsd->qd", queries.weights, queries.probes[queries.slots])
    similarity = np.vecdot(predictions, unit(vectors.matrix[targets]))
    return queries, np.where(method.predicts_vector, similarity, np.nan)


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

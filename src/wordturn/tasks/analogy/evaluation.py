"""Every method on every dataset, in one scan of the vocabulary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from wordturn.datasets import DatasetLike, load_datasets
from wordturn.limits import MAX_TOP, check_count
from wordturn.methods.base import MethodRecord
from wordturn.methods.names import MethodLike, MethodsLike, get_baseline, get_methods
from wordturn.protocol import Protocol
from wordturn.questions import Dataset
from wordturn.search import Machine, Queries, Sets, rank_answers, single_threaded_blas
from wordturn.signature import describe_datasets, describe_vectors, sign
from wordturn.support.arrays import Bools, Floats
from wordturn.tasks.analogy import scoring
from wordturn.tasks.analogy.lookup import Lookup, look_up, require_coverage
from wordturn.tasks.analogy.queries import build_queries, raw_closeness
from wordturn.vectors import Vectors, origin_of


@dataclass(frozen=True)
class Plan:
    """What to measure, whichever the vectors."""

    datasets: Sequence[Dataset]
    methods: Sequence[MethodRecord]
    baseline: MethodRecord
    protocol: Protocol
    top: int = 10
    raw: bool = False

    @property
    def ks(self) -> list[int]:
        """The k for which top-k is reported, from 1 up."""
        return sorted({1, 10, self.top})


@dataclass(frozen=True)
class Run:
    """One method on one dataset. Each array has an entry for each covered question."""

    method: MethodRecord
    lookup: Lookup
    scores: scoring.Scores
    defined: Bools
    similarity: Floats
    gain: Floats | None
    """Similarity minus the baseline's; None if the baseline answers other questions."""
    raw: Floats | None


@dataclass(frozen=True)
class Evaluation:
    """Per-question results, from which every table is derived. It keeps no hold on the matrix."""

    name: str
    words: list[str]
    dimensions: int
    identity: str
    """The vectors' part of the signature."""
    files: tuple[Path, ...]
    plan: Plan
    lookups: Sequence[Lookup]
    runs: Sequence[Run]

    def runs_on(self, dataset: Dataset) -> list[Run]:
        return [run for run in self.runs if run.lookup.dataset.name == dataset.name]

    def baseline_of(self, run: Run) -> Run | None:
        """The baseline's run on the same questions, if it was among the methods."""
        baseline = self.plan.baseline
        alike = (
            self.runs_on(run.lookup.dataset) if baseline.is_learned == run.lookup.per_pair else []
        )
        return next((other for other in alike if other.method == baseline), None)


def make_plan(
    datasets: DatasetLike | Iterable[DatasetLike],
    methods: MethodsLike,
    protocol: str | Protocol,
    baseline: MethodLike = "offset",
    limit: int | None = None,
    k: int = 10,
    raw: bool = False,
) -> Plan:
    check_count("k", k, MAX_TOP)
    rules = protocol if isinstance(protocol, Protocol) else Protocol.named(protocol)
    if limit is not None:
        rules = replace(rules, limit=limit)
    chosen = get_methods(methods)
    against = get_baseline(baseline, chosen)
    return Plan(load_datasets(datasets), chosen, against, rules, k, raw)


def signature(evaluations: Sequence[Evaluation], **more: str) -> str:
    plan = evaluations[0].plan
    return sign(
        vectors="+".join(evaluation.identity for evaluation in evaluations),
        data=describe_datasets(plan.datasets),
        rules=str(plan.protocol),
        baseline=plan.baseline.name,
        **more,
    )


def look_up_all(vectors: Vectors, plan: Plan) -> list[Lookup]:
    lookups = [look_up(vectors, dataset, plan.protocol) for dataset in plan.datasets]
    for lookup in lookups:
        require_coverage(vectors, lookup, plan.protocol)
    return lookups


def run(vectors: Vectors, lookups: Sequence[Lookup], plan: Plan, machine: Machine) -> Evaluation:
    protocol = plan.protocol
    with single_threaded_blas():
        asked = [ask for lookup in lookups for ask in _ask(vectors, lookup, plan)]
    _, their_lookups, queries, *_ = zip(*asked, strict=True)
    barred = [
        scoring.barred_rows(one, protocol.bar, protocol.skip_variants) for one in their_lookups
    ]
    found = rank_answers(
        vectors,
        Queries.join(queries),
        Sets.join(list(map(scoring.answer_rows, their_lookups))),
        Sets.join(barred),
        scoring.rows_to_keep(min(plan.top, len(vectors))),
        machine,
    )
    runs, stop = [], 0
    for method, lookup, own, similarity, gain in asked:
        start, stop = stop, stop + len(own)
        scores = scoring.score(lookup, protocol, found[start:stop], plan.top)
        raw = raw_closeness(vectors, lookup, method, own) if plan.raw else None
        runs.append(Run(_as_data(method), lookup, scores, own.defined, similarity, gain, raw))
    plan = replace(
        plan, methods=list(map(_as_data, plan.methods)), baseline=_as_data(plan.baseline)
    )
    identity = describe_vectors(vectors)
    files = (*origin_of(vectors).files, *(file for data in plan.datasets for file in data.files))
    return Evaluation(
        vectors.name, vectors.words, vectors.dimensions, identity, files, plan, lookups, runs
    )


def _ask(
    vectors: Vectors, lookup: Lookup, plan: Plan
) -> list[tuple[MethodRecord, Lookup, Queries, Floats, Floats | None]]:
    """Each method with its questions, queries, similarity and gain."""
    wanted = {method.name: method for method in (*plan.methods, plan.baseline)}.values()
    built = {}
    for learned in {method.is_learned for method in wanted}:
        own = lookup.one_per_pair() if learned else lookup
        methods = [method for method in wanted if method.is_learned == learned]
        for method, made in zip(methods, build_queries(vectors, own, methods), strict=True):
            built[method.name] = (own, *made)
    base = built[plan.baseline.name][2]
    return [
        (method, own, queries, similarity, similarity - base if comparable else None)
        for method in plan.methods
        for own, queries, similarity in [built[method.name]]
        for comparable in [method.is_learned == plan.baseline.is_learned]
    ]


def _as_data(method: MethodRecord) -> MethodRecord:
    return replace(method, custom=None)

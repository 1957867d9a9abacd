"""Every method on every dataset, in one scan of the vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wordturn.evaluation.lookup import Lookup, Sheet, look_up, require_coverage
from wordturn.evaluation.marking import Marker, Marks, rows_to_keep
from wordturn.evaluation.posing import Posed, Poser, raw_closeness
from wordturn.methods import AnyMethod
from wordturn.protocol import Protocol
from wordturn.questions import Dataset
from wordturn.search import Machine, Queries, Sets, rank_answers, single_threaded_blas
from wordturn.signature import describe_datasets, describe_vectors, sign
from wordturn.support.arrays import Bools, Floats
from wordturn.vectors import Vectors, head, origin_of


@dataclass(frozen=True)
class Plan:
    """What to measure, whichever the vectors."""

    datasets: Sequence[Dataset]
    methods: Sequence[AnyMethod]
    baseline: AnyMethod
    protocol: Protocol
    top: int = 10
    raw: bool = False
    machine: Machine = field(default_factory=Machine)

    @property
    def ks(self) -> list[int]:
        """The k for which top-k is reported, from 1 up."""
        return sorted({1, 10, self.top})


@dataclass(frozen=True)
class Run:
    """One method on one dataset. Each array has an entry for each covered question."""

    method: str
    sheet: Sheet
    marks: Marks
    defined: Bools
    similarity: Floats
    cd_similarity: Floats
    gain: Floats | None
    """Similarity minus the baseline's; None if the baseline answers other questions."""
    raw: tuple[Floats, Floats] | None


@dataclass(frozen=True)
class Evaluation:
    """Per-question results, from which every table is derived. It keeps no hold on the matrix."""

    name: str
    words: list[str]
    dimensions: int
    identity: str
    files: tuple[Path, ...]
    plan: Plan
    lookups: Sequence[Lookup]
    runs: Sequence[Run]

    @property
    def signature(self) -> str:
        return signature([self], self.plan)

    def runs_on(self, dataset: Dataset) -> list[Run]:
        return [run for run in self.runs if run.sheet.dataset is dataset]

    def baseline_of(self, run: Run) -> Run | None:
        """The baseline's run on the same questions, if it was among the methods."""
        name = self.plan.baseline.name
        return next((r for r in self.runs if r.sheet is run.sheet and r.method == name), None)


def signature(evaluations: Sequence[Evaluation], plan: Plan, **more: str) -> str:
    return sign(
        vectors="+".join(evaluation.identity for evaluation in evaluations),
        data=describe_datasets(plan.datasets),
        rules=str(plan.protocol),
        baseline=plan.baseline.name,
        **more,
    )


def evaluate(vectors: Vectors, plan: Plan) -> Evaluation:
    vectors = head(vectors, plan.protocol.limit)
    lookups = [look_up(vectors, dataset, plan.protocol) for dataset in plan.datasets]
    for lookup in lookups:
        require_coverage(vectors, lookup, plan.protocol)
    return evaluate_found(vectors, lookups, plan)


def evaluate_found(vectors: Vectors, lookups: Sequence[Lookup], plan: Plan) -> Evaluation:
    """`evaluate`, once the words are looked up."""
    with single_threaded_blas():
        tasks = [task for lookup in lookups for task in _tasks(vectors, lookup, plan)]
    found = rank_answers(
        vectors,
        Queries.join([task.posed.queries for task in tasks]),
        Sets.join([task.marker.answers for task in tasks]),
        Sets.join([task.marker.barred for task in tasks]),
        rows_to_keep(min(plan.top, len(vectors))),
        plan.machine,
    )
    runs, start = [], 0
    for task in tasks:
        posed, stop = task.posed, start + len(task.posed.queries)
        runs.append(
            Run(
                method=task.method.name,
                sheet=posed.sheet,
                marks=task.marker.mark(found[start:stop], plan.top),
                defined=posed.queries.defined,
                similarity=posed.similarity,
                cd_similarity=posed.cd_similarity,
                gain=task.gain,
                raw=raw_closeness(vectors, posed, task.method) if plan.raw else None,
            )
        )
        start = stop
    identity = describe_vectors(vectors)
    files = (*origin_of(vectors).files, *(file for data in plan.datasets for file in data.files))
    return Evaluation(
        vectors.name, vectors.words, vectors.dimensions, identity, files, plan, lookups, runs
    )


@dataclass(frozen=True)
class _Task:
    method: AnyMethod
    posed: Posed
    marker: Marker
    gain: Floats | None


def _tasks(vectors: Vectors, lookup: Lookup, plan: Plan) -> list[_Task]:
    poser = Poser(vectors, lookup)
    baseline = poser.pose(plan.baseline)
    markers: dict[int, Marker] = {}
    tasks = []
    for method in plan.methods:
        posed = baseline if method.name == plan.baseline.name else poser.pose(method)
        if id(posed.sheet) not in markers:
            markers[id(posed.sheet)] = Marker(posed.sheet, plan.protocol)
        gain = posed.similarity - baseline.similarity if posed.sheet is baseline.sheet else None
        tasks.append(_Task(method, posed, markers[id(posed.sheet)], gain))
    return tasks

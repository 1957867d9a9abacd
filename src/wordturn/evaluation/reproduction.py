"""The paper's tables under the paper's rules, with its figures beside ours."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordturn.datasets import load_dataset, load_semeval
from wordturn.errors import CoverageError, WordturnError
from wordturn.evaluation import published, semeval
from wordturn.evaluation.analogies import Evaluation, Plan, evaluate_found
from wordturn.evaluation.lookup import Lookup, look_up, require_coverage
from wordturn.evaluation.summary import Row, summarise
from wordturn.methods import PAPER, get_method, get_methods
from wordturn.protocol import PROTOCOLS
from wordturn.search import Machine
from wordturn.signature import describe_datasets, describe_vectors, sign
from wordturn.vectors import Vectors, origin_of

_PROTOCOL = PROTOCOLS["pitis2016"]
_CLOSENESS = ("mean_gain", "win_rate")


@dataclass
class Reproduction:
    signature: str = ""
    rows: list[Row] = field(default_factory=list)
    """One for each cell: table, dataset, category, method, measure, value and paper."""
    differences: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)


def reproduce(vectors: Vectors, machine: Machine) -> Reproduction:
    result = Reproduction(files=list(origin_of(vectors).files))
    if vectors.matrix.shape != published.SHAPE:
        result.differences.append(
            "These are not the paper's vectors: it used Google News, 3,000,000 words × 300, and "
            f"{vectors.name} has {len(vectors):,} × {vectors.dimensions}. Figures will differ; "
            "accuracy, above all, depends on the size of the vocabulary."
        )
    lookups = list(_analogy_sets(vectors, result.differences))
    data = [describe_datasets([lookup.dataset]) for lookup in lookups]
    if lookups:
        datasets = [lookup.dataset for lookup in lookups]
        plan = Plan(datasets, get_methods(PAPER), get_method("offset"), _PROTOCOL, machine=machine)
        evaluation = evaluate_found(vectors, lookups, plan)
        result.rows += _analogy_cells(evaluation)
        result.files += evaluation.files
    try:
        relations = load_semeval(None, "all")
        rated = semeval.evaluate(vectors, relations, semeval.get_raters(semeval.METHODS))
    except WordturnError as error:
        result.differences.append(f"SemEval is left out. {error}")
    else:
        data.append(semeval.describe(relations, "all"))
        result.files += [file for relation in relations for file in relation.files]
        for row in rated[: len(semeval.METHODS)]:
            row |= {"dataset": "semeval", "questions": row["pairs"]}
            result.rows.append(
                _cell("semeval", row, "maxdiff", published.SEMEVAL.get(row["method"]))
            )
    if not result.rows:
        raise CoverageError(
            f"{vectors.name} covers no question of the paper's datasets, so there is no score. "
            "They need English words."
        )
    result.signature = sign(vectors=describe_vectors(vectors), data="+".join(data), rules=_PROTOCOL)
    return result


def _analogy_sets(vectors: Vectors, differences: list[str]) -> Iterator[Lookup]:
    for name, theirs in published.COVERED.items():
        try:
            lookup = look_up(vectors, load_dataset(name), _PROTOCOL)
            require_coverage(vectors, lookup, _PROTOCOL)
        except WordturnError as error:
            differences.append(f"The {name} dataset is left out. {error}")
            continue
        if (ours := int(lookup.covered.sum())) != theirs:
            differences.append(
                f"Coverage differs: {ours:,} {name} questions here, and {theirs:,} in the paper."
            )
        yield lookup


def _analogy_cells(evaluation: Evaluation) -> Iterator[Row]:
    rows = [row for row in summarise(evaluation) if "group" not in row]
    for row in rows:
        if row["category"] is None and row["method"] != "offset":
            yield from (_cell("1", row, measure, None) for measure in _CLOSENESS)
    for row in summarise(_midpoint_against_rotation(evaluation)):
        if row["category"] is None and "group" not in row:
            yield from (_cell("2", row, measure, None) for measure in _CLOSENESS)
    rows.sort(key=lambda row: row["category"] is not None)
    yield from _beside("3", rows, published.TABLE_3, published.TABLE_3_COLUMNS)
    yield from _beside("4", rows, published.TABLE_4, published.TABLE_4_COLUMNS)


def _midpoint_against_rotation(evaluation: Evaluation) -> Evaluation:
    rotations, midpoints = (
        [run for run in evaluation.runs if run.method == name] for name in ("rotation", "midpoint")
    )
    runs = [
        replace(midpoint, gain=midpoint.similarity - rotation.similarity)
        for rotation, midpoint in zip(rotations, midpoints, strict=True)
    ]
    return replace(evaluation, runs=runs)


def _beside(
    table: str,
    rows: Sequence[Row],
    figures: Mapping[str, Sequence[float]],
    columns: Sequence[tuple[str, str]],
) -> Iterator[Row]:
    for row in rows:
        theirs = figures.get(row["category"] or row["dataset"])
        if theirs and (row["dataset"] == "google" or row["category"] is None):
            for (method, measure), figure in zip(columns, theirs, strict=True):
                if method == row["method"]:
                    yield _cell(table, row, measure, figure)


def _cell(table: str, row: Row, measure: str, paper: float | None) -> Row:
    labels = {key: row[key] for key in ("dataset", "category", "method", "questions", "covered")}
    return {"table": table, **labels, "measure": measure, "value": row[measure], "paper": paper}

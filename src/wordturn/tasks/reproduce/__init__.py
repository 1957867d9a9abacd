"""`reproduce`: the paper's experiments under the paper's rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from wordturn.datasets import load_dataset, load_semeval
from wordturn.errors import CoverageError, WordturnError
from wordturn.formats import VectorsLike, as_vectors
from wordturn.methods.base import PAPER
from wordturn.protocol import PROTOCOLS
from wordturn.report.base import Report
from wordturn.report.table import Row, size
from wordturn.search import Machine
from wordturn.signature import describe_datasets, describe_vectors, sign
from wordturn.tasks.analogy.evaluation import Evaluation, run
from wordturn.tasks.analogy.lookup import Lookup, look_up
from wordturn.tasks.analogy.plan import make_plan
from wordturn.tasks.analogy.summary import summarise
from wordturn.tasks.reproduce import tables
from wordturn.tasks.reproduce.tables import Cell
from wordturn.tasks.semeval import rating
from wordturn.vectors import Vectors, origin_of

_PROTOCOL = PROTOCOLS["pitis2016"]
_CLOSENESS = ("mean_gain", "win_rate")


def reproduce(vectors: VectorsLike, *, threads: int | None = None) -> Report[Cell]:
    """Tables 1 to 4 and the SemEval table of Pitis (2016), with its figures beside ours.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes. The paper used ``"google-news"``.
    threads : int, optional
        The default is every core.

    Returns
    -------
    Report
        A row for each cell of the tables.

    Examples
    --------
    >>> print(reproduce("google-news"))  # doctest: +SKIP
    """
    machine, table = Machine(threads), as_vectors(vectors)
    cells: list[Cell] = []
    differences, files = [], list(origin_of(table).files)
    if table.matrix.shape != tables.SHAPE:
        differences.append(
            "These are not the paper's vectors: it used Google News, 3,000,000 words × 300, and "
            f"{table.name} has {len(table):,} × {table.dimensions}. Figures will differ; "
            "accuracy, above all, depends on the size of the vocabulary."
        )
    lookups = list(_analogy_sets(table, differences))
    data = [describe_datasets([lookup.dataset]) for lookup in lookups]
    if lookups:
        plan = make_plan([lookup.dataset for lookup in lookups], PAPER, _PROTOCOL)
        evaluation = run(table, lookups, plan, machine)
        cells += _analogy_cells(evaluation)
        files += evaluation.files
    try:
        relations = load_semeval(None, "all")
        rated = rating.evaluate(table, relations, rating.get_raters(rating.METHODS))
    except WordturnError as error:
        differences.append(f"SemEval is left out. {error}")
    else:
        data.append(rating.describe(relations, "all"))
        files += [file for relation in relations for file in relation.files]
        for row in rated[: len(rating.METHODS)]:
            mean = {**row, "dataset": "semeval", "questions": row["pairs"]}
            cells.append(_cell("semeval", mean, "maxdiff", tables.SEMEVAL.get(row["method"])))
    if not cells:
        raise CoverageError(
            f"{table.name} covers no question of the paper's datasets, so there is no score. "
            "They need English words."
        )
    signature = sign(vectors=describe_vectors(table), data="+".join(data), rules=_PROTOCOL)
    layout = tables.layout(size(table), cells, differences)
    return Report(signature, files, cells, layout, differences=differences)


def _analogy_sets(vectors: Vectors, differences: list[str]) -> Iterator[Lookup]:
    for name, theirs in tables.COVERED.items():
        try:
            lookup = look_up(vectors, load_dataset(name), _PROTOCOL)
            lookup.coverage().require(vectors, _PROTOCOL)
        except WordturnError as error:
            differences.append(f"The {name} dataset is left out. {error}")
            continue
        if (ours := int(lookup.covered.sum())) != theirs:
            differences.append(
                f"Coverage differs: {ours:,} {name} questions here, and {theirs:,} in the paper."
            )
        yield lookup


def _analogy_cells(evaluation: Evaluation) -> Iterator[Cell]:
    rows = [row for row in summarise(evaluation) if "group" not in row]
    for row in rows:
        if row["category"] is None and row["method"] != "offset":
            yield from (_cell("1", row, measure, None) for measure in _CLOSENESS)
    for row in summarise(_midpoint_against_rotation(evaluation)):
        if row["category"] is None and "group" not in row:
            yield from (_cell("2", row, measure, None) for measure in _CLOSENESS)
    rows.sort(key=lambda row: row["category"] is not None)
    yield from _beside("3", rows, tables.TABLE_3, tables.TABLE_3_COLUMNS)
    yield from _beside("4", rows, tables.TABLE_4, tables.TABLE_4_COLUMNS)


def _midpoint_against_rotation(evaluation: Evaluation) -> Evaluation:
    rotations, midpoints = (
        [one for one in evaluation.runs if one.method.kind == kind]
        for kind in ("rotation", "midpoint")
    )
    runs = [
        replace(midpoint, closeness=replace(midpoint.closeness, gain=gain))
        for rotation, midpoint in zip(rotations, midpoints, strict=True)
        for gain in [midpoint.closeness.similarity - rotation.closeness.similarity]
    ]
    return replace(evaluation, runs=runs)


def _beside(
    table: str,
    rows: Sequence[Row],
    figures: Mapping[str, Sequence[float]],
    columns: Sequence[tuple[str, str]],
) -> Iterator[Cell]:
    for row in rows:
        theirs = figures.get(row["category"] or row["dataset"])
        if theirs and (row["dataset"] == "google" or row["category"] is None):
            for (method, measure), figure in zip(columns, theirs, strict=True):
                if method == row["method"]:
                    yield _cell(table, row, measure, figure)


def _cell(table: str, row: Row, measure: str, paper: float | None) -> Cell:
    return Cell(
        table=table, dataset=row["dataset"], category=row["category"], method=row["method"],
        questions=row["questions"], covered=row["covered"],
        measure=measure, value=row[measure], paper=paper,
    )  # fmt: skip

"""`reproduce`: the paper's experiments under the paper's rules."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

from wordturn.datasets import load_dataset, load_semeval
from wordturn.dialect import option
from wordturn.errors import CoverageError, WordturnError
from wordturn.formats import VectorsLike
from wordturn.methods.base import PAPER
from wordturn.report.base import Report
from wordturn.report.table import Row, size
from wordturn.scoring import semeval as rating
from wordturn.scoring.analogy.evaluation import Evaluation, run, vocabulary_for
from wordturn.scoring.analogy.lookup import Lookup, look_up
from wordturn.scoring.analogy.plan import make_plan
from wordturn.scoring.analogy.summary import summarise
from wordturn.scoring.coverage import Coverage
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import SearchOptions
from wordturn.scoring.raters import get_raters
from wordturn.scoring.settings import Settings, resolve_options
from wordturn.signature import describe_datasets, describe_vectors, sign
from wordturn.support.wording import counted
from wordturn.tasks.reproduce import tables
from wordturn.tasks.reproduce.tables import PaperRow
from wordturn.vectors import Vectors

_CLOSENESS = ("mean_gain", "win_rate")


@explicit
def reproduce(vectors: VectorsLike, **options: Unpack[SearchOptions]) -> Report[PaperRow]:
    """Tables 1 to 4 and the SemEval table of Pitis (2016), with its figures beside ours.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes. The paper used ``"google-news"``.

    Returns
    -------
    Report
        A row for each cell of the tables.

    Examples
    --------
    >>> print(reproduce("google-news"))  # doctest: +SKIP
    """
    settings = resolve_options({**options, "protocol": "pitis2016"})
    table = settings.load(vectors)
    differences = []
    if (len(table), table.dimensions) != tables.SHAPE:
        differences.append(
            "These are not the paper's vectors: it used Google News, 3,000,000 words × 300, and "
            f"{table.name} has {len(table):,} × {table.dimensions}. Figures will differ; "
            "accuracy, above all, depends on the size of the vocabulary."
        )
    if listed := settings.vocabulary.candidates:
        differences.append(
            f"Answers come from {counted(len(listed.words), 'candidate')} and the questions' "
            "words. The paper searched its whole vocabulary."
        )
    experiments = [
        *_analogies(table, settings, differences),
        *_semeval(table, settings, differences),
    ]
    if not experiments:
        raise CoverageError(
            f"{table.name} covers no question of the paper's datasets, so there is no score. "
            f"They need English words, or {option('compose')} where words have parts."
        )
    cells = [cell for one in experiments for cell in one.cells]
    signature = sign(
        vectors="+".join(dict.fromkeys(one.vectors for one in experiments)),
        data="+".join(one.data for one in experiments),
        rules=settings.protocol,
    )
    files = [*table.origin.files, *(file for one in experiments for file in one.files)]
    layout = tables.layout(size(table), cells, differences)
    return Report(signature, files, cells, layout, differences=differences)


class _Experiment(NamedTuple):
    """One experiment's cells, and what it adds to the signature and to the input files."""

    cells: list[PaperRow]
    vectors: str
    data: str
    files: Sequence[Path]


def _analogies(
    vectors: Vectors, settings: Settings, differences: list[str]
) -> Iterator[_Experiment]:
    datasets = []
    lookups = []
    for name in tables.COVERED:
        with _or_left_out(f"The {name} dataset", differences):
            datasets.append(load_dataset(name))
    plan = make_plan(datasets, PAPER, settings)
    vectors = vocabulary_for(vectors, plan)
    for dataset in datasets:
        with _or_left_out(f"The {dataset.name} dataset", differences):
            lookup = look_up(vectors, dataset, settings.protocol)
            lookup.coverage().require(vectors, settings.protocol)
            differences += _coverage_notes(lookup)
            lookups.append(lookup)
    if lookups:
        plan = replace(plan, datasets=[lookup.dataset for lookup in lookups])
        done = run(vectors, lookups, plan, settings.machine)
        cells = list(_analogy_cells(done))
        yield _Experiment(cells, done.identity, describe_datasets(plan.datasets), done.files)


def _semeval(vectors: Vectors, settings: Settings, differences: list[str]) -> Iterator[_Experiment]:
    with _or_left_out("SemEval", differences):
        relations = load_semeval(None, "all")
        vectors = settings.vocabulary.for_pairs(vectors, rating.words_of(relations))
        coverage = rating.coverage(vectors, relations, settings.protocol.case)
        coverage.require(vectors, settings.protocol)
        rated = rating.evaluate(
            vectors, relations, get_raters(rating.METHODS, "SemEval"), settings.protocol.case
        )
        differences += _if_composed(coverage)
        cells = []
        for row in rated[: len(rating.METHODS)]:
            mean = {**row, "dataset": "semeval", "questions": row["pairs"]}
            cells.append(_cell("semeval", mean, "maxdiff", tables.SEMEVAL.get(row["method"])))
        files = [file for relation in relations for file in relation.files]
        yield _Experiment(
            cells, describe_vectors(vectors), rating.describe(relations, "all"), files
        )


@contextmanager
def _or_left_out(what: str, differences: list[str]) -> Iterator[None]:
    try:
        yield
    except WordturnError as error:
        differences.append(f"{what} is left out. {error}")


def _coverage_notes(lookup: Lookup) -> Iterator[str]:
    name = lookup.dataset.name
    ours = int(lookup.covered.sum())
    if ours != (theirs := tables.COVERED[name]):
        yield f"Coverage differs: {ours:,} {name} questions here, and {theirs:,} in the paper."
    if composed := int((lookup.covered & ~lookup.all_of(~lookup.composed)).sum()):
        yield f"Composed words are in {composed:,} {name} questions. The paper composed none."
    yield from _if_composed(lookup.coverage())


def _if_composed(coverage: Coverage) -> Iterator[str]:
    if coverage.composable > coverage.covered:
        possible = f"{coverage.composable:,} {coverage.dataset} {coverage.noun}s"
        yield f"{option('compose')} would cover {possible}."


def _analogy_cells(evaluation: Evaluation) -> Iterator[PaperRow]:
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
    runs = []
    for rotation, midpoint in zip(rotations, midpoints, strict=True):
        gain = midpoint.closeness.similarity - rotation.closeness.similarity
        runs.append(replace(midpoint, closeness=replace(midpoint.closeness, gain=gain)))
    return replace(evaluation, runs=runs)


def _beside(
    table: str,
    rows: Sequence[Row],
    figures: Mapping[str, Sequence[float]],
    columns: Sequence[tuple[str, str]],
) -> Iterator[PaperRow]:
    for row in rows:
        theirs = figures.get(row["category"] or row["dataset"])
        if theirs and (row["dataset"] == "google" or row["category"] is None):
            for (method, measure), figure in zip(columns, theirs, strict=True):
                if method == row["method"]:
                    yield _cell(table, row, measure, figure)


def _cell(table: str, row: Row, measure: str, paper: float | None) -> PaperRow:
    return PaperRow(
        table=table,
        dataset=row["dataset"],
        category=row["category"],
        method=row["method"],
        questions=row["questions"],
        covered=row["covered"],
        composed=row["composed"],
        measure=measure,
        value=row[measure],
        paper=paper,
    )

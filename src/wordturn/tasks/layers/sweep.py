"""Measuring one model, a layer at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import NamedTuple

from wordturn.datasets import Ratings
from wordturn.errors import Site, new_warnings_only
from wordturn.formats.spec import Spec
from wordturn.protocol import Protocol, as_asked
from wordturn.report.table import Row
from wordturn.scoring.analogy.candidates import own_words
from wordturn.scoring.analogy.evaluation import Evaluation, look_up_all, run, vocabulary_for
from wordturn.scoring.analogy.plan import Plan
from wordturn.scoring.analogy.summary import Scope, Selection, summarise
from wordturn.scoring.regularity import categories
from wordturn.scoring.settings import Settings
from wordturn.scoring.similarity import cosines
from wordturn.scoring.similarity.scores import pair_rows, score_row
from wordturn.search import single_threaded_blas
from wordturn.signature import describe_data
from wordturn.spaces.cone import narrow_cosine
from wordturn.support.arrays import Bools
from wordturn.tasks.layers.curves import Curve, with_ties
from wordturn.tasks.layers.models import every_layer, without_layer
from wordturn.vectors import Vectors

_REGULARITIES = ("ocs", "pcs", "plane_ocs", "plane_pcs")
_BETWEEN_SYSTEMS = ("vectors", "shared", "spearman_difference", "pearson_difference")


class Tests(NamedTuple):
    plan: Plan
    sets: Sequence[Ratings]
    regularity: bool
    keep_questions: bool


class Layer(NamedTuple):
    evaluation: Evaluation
    """Its runs, which hold the result of each question, may have been dropped."""
    analogies: Sequence[Row]
    right: dict[tuple[str, str], Bools]
    """By dataset and method. The paired tests between layers need no more of the runs."""
    rated: Sequence[cosines.Cosines]
    correlations: Sequence[Row]
    regularities: Sequence[Row]
    cone: float | None
    """The cosine of two random words, if it is too high."""


class Sweep(NamedTuple):
    name: str
    layers: Sequence[Layer]
    curves: Sequence[Curve]

    @property
    def source(self) -> str:
        return without_layer(self.layers[0].evaluation.name)

    @property
    def folded(self) -> Evaluation:
        """The first layer, with one hash for them all, to keep the signature on a line or two."""
        first, rated = self.layers[0].evaluation, self.layers[0].rated
        hashes = [layer.evaluation.identity for layer in self.layers]
        hashes += [one.identity for layer in self.layers for one in layer.rated]
        shape = f"{len(self.layers)}x{len(first.words)}x{first.dimensions}"
        identity = describe_data(f"{self.source}[{shape}]", hashes)
        files = (*first.files, *(file for one in rated for file in one.files))
        return replace(first, name=self.source, identity=identity, files=files)


def sweep(name: str, spec: Spec, tests: Tests, settings: Settings) -> Sweep:
    layers: list[Layer] = []
    warned: set[Site] = set()
    for vectors in every_layer(spec, settings.loading):
        with new_warnings_only(warned):
            if not (layers or tests.plan.datasets):
                settings.vocabulary.warn_if_listed("With ratings alone, layers", vectors)
            layers.append(_measure(vectors, tests, settings))
    with single_threaded_blas():
        return Sweep(name, layers, list(_curves(name, layers, tests)))


def _measure(vectors: Vectors, tests: Tests, settings: Settings) -> Layer:
    plan, rules = tests.plan, settings.protocol
    if plan.datasets:
        table = vocabulary_for(vectors, plan)
    else:
        words = {as_asked(rules, w) for data in tests.sets for pair in data.pairs for w in pair}
        table = plan.vocabulary.for_pairs(vectors, words)
    evaluation = run(table, look_up_all(table, plan), plan, settings.machine)
    rated = cosines.measure(vectors, tests.sets, rules, plan.vocabulary) if tests.sets else []
    with single_threaded_blas():
        correlations = [_correlation(one, rules) for one in rated]
    return Layer(
        evaluation if tests.keep_questions else replace(evaluation, runs=()),
        summarise(evaluation),
        {(one.lookup.dataset.name, one.method.name): one.scores.right for one in evaluation.runs},
        rated,
        correlations,
        list(_regularities(vectors, plan)) if tests.regularity else [],
        narrow_cosine(table),
    )


def _correlation(one: cosines.Cosines, rules: Protocol) -> Row:
    row = score_row(one, one, rules)
    return {key: value for key, value in row.items() if not key.startswith(_BETWEEN_SYSTEMS)}


def _regularities(vectors: Vectors, plan: Plan) -> Iterator[Row]:
    """For each dataset, the mean over its categories, and then each of them."""
    for dataset in plan.datasets:
        table = plan.vocabulary.for_pairs(vectors, own_words(dataset, plan))
        rows: Sequence[Row] = categories.measure(table, [dataset], plan.protocol).rows
        known = {key: [row[key] for row in rows if row[key] is not None] for key in _REGULARITIES}
        yield {
            "dataset": dataset.name,
            "category": None,
            **{key: sum(row[key] for row in rows) for key in ("pairs", "covered", "composed")},
            **{key: fmean(values) if values else None for key, values in known.items()},
        }
        yield from rows


def _curves(model: str, layers: Sequence[Layer], tests: Tests) -> Iterator[Curve]:
    def wholes(kind: str, dataset: str, method: str | None = None) -> list[Row]:
        return [
            row
            for layer in layers
            for row in getattr(layer, kind)
            if (row["dataset"], row.get("method")) == (dataset, method)
            and row.get("category") is None
            and "group" not in row
        ]

    rules = tests.plan.protocol
    for lookup in layers[0].evaluation.lookups:
        name, whole = (
            lookup.dataset.name,
            Scope(lookup.dataset, range(len(lookup.dataset.categories))),
        )
        for method in tests.plan.methods:
            asked = lookup.one_per_pair() if method.is_learned else lookup
            selection = Selection(asked, whole, rules.unknown_wrong)
            rows = wholes("analogies", name, method.name)
            right = [layer.right[name, method.name] for layer in layers]
            curve = Curve(model, name, method.name, "accuracy_at_1", rows)
            yield with_ties(curve, right, partial(_accuracy_p, selection))
        for measure in _REGULARITIES[:2] if tests.regularity else ():
            yield Curve(model, name, None, measure, wholes("regularities", name))
    for place, data in enumerate(tests.sets):
        curve = Curve(model, data.name, None, "spearman", wholes("correlations", data.name))
        rated = [layer.rated[place] for layer in layers]
        yield with_ties(curve, rated, partial(_spearman_p, rules))


def _accuracy_p(selection: Selection, one: Bools, other: Bools) -> float | None:
    return selection.accuracy(1.0 * one - other).student_p


def _spearman_p(rules: Protocol, *two: cosines.Cosines) -> float | None:
    return next(pair_rows(two, "spearman", rules))["p"]

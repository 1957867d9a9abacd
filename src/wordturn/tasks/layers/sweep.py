"""Scoring one model a layer at a time, and testing its layers and methods against each other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from wordturn.errors import Site, new_warnings_only
from wordturn.formats import Loading
from wordturn.formats.spec import Spec
from wordturn.report.table import Row
from wordturn.scoring.analogy.candidates import own_words
from wordturn.scoring.analogy.evaluation import Evaluation
from wordturn.scoring.analogy.plan import Plan
from wordturn.scoring.analogy.summary import summarise
from wordturn.scoring.regularity import categories
from wordturn.scoring.scoreboard import (
    TOP_1,
    Contest,
    ItemScores,
    Scoreboard,
    Standing,
    rank_against_best,
    rank_every_two,
)
from wordturn.scoring.suite import LookupCache, Scored, Suite, prepare
from wordturn.search import single_threaded_blas
from wordturn.signature import describe_data
from wordturn.spaces.cone import narrow_cosine
from wordturn.tasks.layers.models import every_layer, without_layer
from wordturn.vectors import Vectors

_REGULARITIES = ("ocs", "pcs")
"""These have a column in the leading table, but no test."""
_AVERAGED = (*_REGULARITIES, "plane_ocs", "plane_pcs")


class Layer(NamedTuple):
    scored: Scored
    """Its runs, which hold every detail of each question, are dropped unless they are asked for."""
    items: Mapping[Contest, ItemScores]
    """All that the tests need of the runs, for whole datasets."""
    analogies: Sequence[Row]
    correlations: Sequence[Row]
    regularities: Sequence[Row]
    cone: float | None
    """The cosine of two random words, if it is too high."""


class Match(NamedTuple):
    """Where methods meet: in one layer, on the same questions of one dataset."""

    dataset: str
    layer: int
    learned: bool


class Sweep(NamedTuple):
    name: str
    layers: Sequence[Layer]
    board: Scoreboard[int]
    """For each score, its layers against each other."""
    matches: Mapping[Match, Standing[str]]
    """In each layer, its methods against each other, where there are several."""

    @property
    def first(self) -> Evaluation:
        return self.layers[0].scored.evaluation

    @property
    def source(self) -> str:
        return without_layer(self.first.name)

    @property
    def folded(self) -> Evaluation:
        """The first layer, with one hash for them all, to keep the signature on a line or two."""
        hashes = [layer.scored.evaluation.identity for layer in self.layers]
        hashes += [one.identity for layer in self.layers for one in layer.scored.cosines]
        shape = f"{len(self.layers)}x{len(self.first.words)}x{self.first.dimensions}"
        identity = describe_data(f"{self.source}[{shape}]", hashes)
        files = tuple(self.layers[0].scored.files)
        return replace(self.first, name=self.source, identity=identity, files=files)

    def match_of(self, contest: Contest, layer: int) -> Standing[str] | None:
        """The methods that this score's method was tested against in a layer."""
        for match, standing in self.matches.items():
            if match[:2] == (contest.dataset, layer) and contest.method in standing.scores:
                return standing
        return None


def sweep_layers(
    name: str, spec: Spec, suite: Suite, loading: Loading, *, regularity: bool, keep_runs: bool
) -> Sweep:
    layers: list[Layer] = []
    warned: set[Site] = set()
    lookups = LookupCache()
    for vectors in every_layer(spec, loading):
        with new_warnings_only(warned):
            if not suite.plan.datasets:
                suite.plan.vocabulary.warn_if_listed("With ratings alone, layers", vectors)
            layers.append(_score(vectors, suite, lookups, regularity, keep_runs))
    return Sweep(name, layers, _rank_layers(layers), _rank_methods(layers, suite.plan))


def _score(
    vectors: Vectors, suite: Suite, lookups: LookupCache, regularity: bool, keep_runs: bool
) -> Layer:
    prepared = prepare(vectors, suite, lookups)
    scored = prepared.search(suite)
    with single_threaded_blas():
        correlations = [one.row(scored.protocol) for one in scored.cosines]
    without_runs = replace(scored, evaluation=replace(scored.evaluation, runs=()))
    return Layer(
        scored=scored if keep_runs else without_runs,
        items={one: scored.item_scores(one) for one in suite.contests if one.group is None},
        analogies=summarise(scored.evaluation),
        correlations=correlations,
        regularities=list(_regularities(vectors, suite.plan)) if regularity else [],
        cone=narrow_cosine(prepared.vectors),
    )


def _regularities(vectors: Vectors, plan: Plan) -> Iterator[Row]:
    """For each dataset, the mean over its categories, and then each of them."""
    for dataset in plan.datasets:
        table = plan.vocabulary.for_pairs(vectors, own_words(dataset, plan))
        rows: Sequence[Row] = categories.measure(table, [dataset], plan.protocol).rows
        known = {key: [row[key] for row in rows if row[key] is not None] for key in _AVERAGED}
        yield {
            "dataset": dataset.name,
            "category": None,
            **{key: sum(row[key] for row in rows) for key in ("pairs", "covered", "composed")},
            **{key: fmean(values) if values else None for key, values in known.items()},
        }
        yield from rows


def _rank_layers(layers: Sequence[Layer]) -> Scoreboard[int]:
    board = {
        contest: rank_against_best({n: layer.items[contest] for n, layer in enumerate(layers)})
        for contest in layers[0].items
    }
    means = ([row for row in layer.regularities if row["category"] is None] for layer in layers)
    for by_layer in zip(*means, strict=True):
        for measure in _REGULARITIES:
            scores = {number: row[measure] for number, row in enumerate(by_layer)}
            board[Contest(by_layer[0]["dataset"], None, None, measure)] = Standing(scores)
    # Each dataset's columns stand together.
    datasets = [contest.dataset for contest in board]
    return {one: board[one] for one in sorted(board, key=lambda one: datasets.index(one.dataset))}


def _rank_methods(layers: Sequence[Layer], plan: Plan) -> dict[Match, Standing[str]]:
    """A learned method is asked other questions, so it meets only its like."""
    matches: dict[Match, dict[str, ItemScores]] = {}
    for dataset in plan.datasets:
        for number, layer in enumerate(layers):
            for method in plan.methods:
                rivals = matches.setdefault(Match(dataset.name, number, method.is_learned), {})
                rivals[method.name] = layer.items[Contest(dataset.name, None, method.name, TOP_1)]
    return rank_every_two({match: rivals for match, rivals in matches.items() if len(rivals) > 1})

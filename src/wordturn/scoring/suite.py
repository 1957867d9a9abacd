"""Datasets of every kind, read once, to score one set of vectors after another.

Analogies need a search, and have their own engine. The other kinds only compare given words, and
give records with the same fields. A new one of those needs an entry in `KINDS`, and lines in
`Suite` and `read_suite`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from wordturn.datasets import DatasetsLike, Ratings
from wordturn.datasets.choices import Choices
from wordturn.datasets.several import (
    ChoiceSetsLike,
    RatingSetsLike,
    describe_choices,
    describe_ratings,
    load_every_kind,
)
from wordturn.errors import ArgumentError
from wordturn.methods.base import Method
from wordturn.methods.names import MethodsLike
from wordturn.protocol import Protocol
from wordturn.questions import Dataset
from wordturn.scoring import choices
from wordturn.scoring.analogy.plan import Plan, make_plan
from wordturn.scoring.choices import Picks
from wordturn.scoring.raters import Rater, get_raters
from wordturn.scoring.settings import Settings
from wordturn.scoring.similarity import cosines, scores
from wordturn.scoring.similarity.cosines import Cosines
from wordturn.statistics import Estimate
from wordturn.vectors import Vectors

AnyDatasets = DatasetsLike | RatingSetsLike | ChoiceSetsLike
Measured = Cosines | Picks
"""One set of vectors, with one method or none, on one dataset that needs no search."""


class _Unasked(str):
    """A default that can be told from the same name given by a user."""


USUAL = _Unasked("offset")
"""As the first method, it leaves multiple choice to `direction`, as `choose` does."""


class Kind(NamedTuple):
    name: str
    noun: str
    measure: str
    """The key of the leading score."""
    describe: Callable[[Iterable[Any]], str]
    row: Callable[[Any, Any, Protocol], Mapping[str, Any]]
    """The scores of one record, with its differences from another of the same items."""
    lead: Callable[[Any, Any, Protocol], Estimate]


KINDS: dict[type, Kind] = {
    Choices: Kind(
        "choices", "question", "accuracy", describe_choices, choices.compared_row, choices.lead
    ),
    Ratings: Kind("ratings", "pair", "spearman", describe_ratings, scores.score_row, scores.lead),
}
TOP_1 = "accuracy_at_1"


def kind_of(one: Measured) -> Kind:
    return KINDS[type(one.data)]


def measure_of(row: Mapping[str, Any]) -> str:
    """The key of a row's leading score, whatever its kind of dataset."""
    return next((kind.measure for kind in KINDS.values() if kind.measure in row), TOP_1)


@dataclass(frozen=True)
class Suite:
    plan: Plan
    """For the analogies, of which there may be none."""
    choices: Sequence[Choices]
    raters: Mapping[str, Rater]
    ratings: Sequence[Ratings]
    first: Dataset | Choices | Ratings
    """The dataset that was named first."""

    def measure(self, vectors: Vectors) -> list[Measured]:
        """Everything but the analogies."""
        protocol, words, measured = self.plan.protocol, self.plan.vocabulary, list[Measured]()
        # The first kind of dataset has warned of a narrow cone for all.
        words = replace(words, warns_of_cone=words.warns_of_cone and not self.plan.datasets)
        if self.choices:
            measured += choices.measure(vectors, self.choices, self.raters, protocol, words)
            words = replace(words, warns_of_cone=False)
        if self.ratings:
            measured += cosines.measure(vectors, self.ratings, protocol, words)
        return measured

    def row(self, one: Measured) -> Mapping[str, Any]:
        return kind_of(one).row(one, one, self.plan.protocol)

    def check_candidates(self, systems: Iterable[Vectors]) -> None:
        if not self.plan.datasets and self.plan.vocabulary.is_idle(systems):
            raise ArgumentError("Candidates are for analogies, and none were given.")


def read_suite(datasets: AnyDatasets, methods: MethodsLike, settings: Settings) -> Suite:
    loaded = load_every_kind(datasets, settings.sample, settings.loading.skip_bad_lines)
    analogies = [data for data in loaded if isinstance(data, Dataset)]
    if settings.sample and not analogies:
        raise ArgumentError("A sample is for analogies, and none were given.")
    sets = [data for data in loaded if isinstance(data, Choices)]
    named = [methods] if isinstance(methods, str | Method) else list(methods)
    unasked = bool(named) and isinstance(named[0], _Unasked)
    raters = get_raters("direction" if unasked else named, "multiple choice") if sets else {}
    plan = make_plan(analogies, named if analogies or not sets else USUAL, settings)
    ratings = [data for data in loaded if isinstance(data, Ratings)]
    return Suite(plan, sets, raters, ratings, loaded[0])

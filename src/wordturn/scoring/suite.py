"""`score(vectors, suite)`: from one set of vectors to its result on every question.

A suite holds datasets of every kind, and is read once. `compare`, `layers`, `Monitor` and
`similarity` score one set of vectors after another on it, and put the results on a scoreboard.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from wordturn.datasets import DatasetsLike, Ratings
from wordturn.datasets.choices import Choices
from wordturn.datasets.several import (
    ChoiceSetsLike,
    RatingSetsLike,
    describe_choices,
    describe_ratings,
    load_every_kind,
)
from wordturn.datasets.similarity import without_unknown_tags
from wordturn.errors import ArgumentError
from wordturn.methods.names import MethodsLike, listed
from wordturn.protocol import Protocol
from wordturn.questions import Dataset
from wordturn.scoring import choices, similarity
from wordturn.scoring.analogy.evaluation import Evaluation, look_up_all, run, vocabulary_for
from wordturn.scoring.analogy.lookup import Lookup
from wordturn.scoring.analogy.plan import Plan, make_plan
from wordturn.scoring.analogy.summary import scopes
from wordturn.scoring.analogy.verdicts import Run
from wordturn.scoring.choices import Picks
from wordturn.scoring.raters import Rater, get_raters
from wordturn.scoring.scoreboard import TOP_1, Contest, ItemScores
from wordturn.scoring.settings import Settings
from wordturn.scoring.similarity import Cosines
from wordturn.search import Machine
from wordturn.support.arrays import unit
from wordturn.vectors import Vectors

AnyDatasets = DatasetsLike | RatingSetsLike | ChoiceSetsLike
Measured = Picks | Cosines
"""The result on a dataset that only compares given words, and so needs no search."""
Data = TypeVar("Data", Choices, Ratings)


@dataclass(frozen=True)
class Suite:
    plan: Plan
    """The analogies, of which there may be none, and the rules for every kind of dataset."""
    machine: Machine
    first_dataset: str
    ratings: Sequence[Ratings]
    choices: Sequence[Choices]
    raters: Mapping[str, Rater]
    """The methods that answer multiple choice."""

    @property
    def contests(self) -> list[Contest]:
        """The leading score of each dataset and method: on the whole, and then on each group."""
        contests = [
            Contest(data.name, group, method.name, TOP_1)
            for data in self.plan.datasets
            for method in self.plan.methods
            for group in (None, *data.groups)
        ]
        for data in self.choices:
            contests += [Contest(data.name, None, method, "accuracy") for method in self.raters]
        return contests + [Contest(data.name, None, None, "spearman") for data in self.ratings]

    def check_candidates(self, systems: Iterable[Vectors]) -> None:
        if not self.plan.datasets and self.plan.vocabulary.is_idle(systems):
            raise ArgumentError("Candidates are for analogies, and none were given.")


def read_suite(datasets: AnyDatasets, methods: MethodsLike | None, settings: Settings) -> Suite:
    """With no methods, `offset` answers analogies and `direction` answers multiple choice."""
    loaded = load_every_kind(datasets, settings.sample, settings.loading.skip_bad_lines)
    analogies = [data for data in loaded if isinstance(data, Dataset)]
    choice_sets = [data for data in loaded if isinstance(data, Choices)]
    rating_sets = [data for data in loaded if isinstance(data, Ratings)]
    if settings.sample and not analogies:
        raise ArgumentError("A sample is for analogies, and none were given.")
    if methods is not None:
        methods = listed(methods)
    raters = {}
    if choice_sets:
        raters = get_raters("direction" if methods is None else methods, "multiple choice")
        if not analogies:  # `plane-angle` rates choices, but is no method that a plan can have.
            methods = None
    plan = make_plan(analogies, "offset" if methods is None else methods, settings)
    return Suite(plan, settings.machine, loaded[0].name, rating_sets, choice_sets, raters)


def suite_of_pairs(
    settings: Settings,
    *,
    rating_sets: Sequence[Ratings] = (),
    choice_sets: Sequence[Choices] = (),
    raters: Mapping[str, Rater] | None = None,
) -> Suite:
    """For a task that has read its own datasets, none of which needs a search."""
    first = (rating_sets or choice_sets)[0].name
    plan = make_plan([], "offset", settings)
    return Suite(plan, settings.machine, first, rating_sets, choice_sets, raters or {})


@dataclass(frozen=True)
class Scored:
    """One set of vectors on a suite, question by question. It keeps no hold on the matrix."""

    evaluation: Evaluation
    """It describes the vectors, and has no runs if the suite has no analogies."""
    measured: Sequence[Measured]

    @property
    def name(self) -> str:
        return self.evaluation.name

    @property
    def protocol(self) -> Protocol:
        return self.evaluation.plan.protocol

    @property
    def files(self) -> list[Path]:
        """Everything that was read, which a saved result must not overwrite."""
        return [file for part in (self.evaluation, *self.measured) for file in part.files]

    @property
    def cosines(self) -> list[Cosines]:
        return [one for one in self.measured if isinstance(one, Cosines)]

    def item_scores(self, contest: Contest) -> ItemScores:
        """What each question or rated pair earned toward one score."""
        wanted = contest.dataset, contest.method
        for one in self.measured:
            if (one.data.name, one.method) == wanted:
                return one.item_scores(contest.measure, self.protocol)
        (answers,) = (
            one
            for one in self.evaluation.runs
            if (one.lookup.dataset.name, one.method.name) == wanted
        )
        items = _analogy_scores(answers, contest.measure, self.protocol)
        if contest.group is None:
            return items
        (group,) = (one for one in scopes(answers.lookup.dataset) if one.group == contest.group)
        return items.among(np.isin(answers.lookup.category_of, group.members))


@dataclass(frozen=True)
class Prepared:
    """All that comes before the search. `compare` narrows it to what its rivals share."""

    vectors: Vectors
    """With composed words, and cut down to the candidates: for the analogies, if there are any."""
    lookups: Sequence[Lookup]
    measured: Sequence[Measured]

    def search(self, suite: Suite, composed: Collection[str] | None = None) -> Scored:
        """`composed` are the words that only the datasets brought in, if not the vectors' own."""
        evaluation = run(self.vectors, self.lookups, suite.plan, suite.machine, composed)
        return Scored(evaluation, self.measured)


class LookupCache:
    """For one model at many steps or layers, whose vectors change but whose words seldom do."""

    def __init__(self) -> None:
        self._vocabulary: object = None
        self._lookups: list[Lookup] = []

    def look_up(self, vectors: Vectors, plan: Plan) -> list[Lookup]:
        # gensim adds to its list of words in place, so this keeps a copy.
        vocabulary = list(vectors.words), vectors.origin.aliases
        if vocabulary != self._vocabulary:
            self._lookups = look_up_all(vectors, plan)
            self._vocabulary = vocabulary
            return self._lookups
        return [_with_new_cosines(lookup, vectors) for lookup in self._lookups]


def score(vectors: Vectors, suite: Suite, cache: LookupCache | None = None) -> Scored:
    """Score the vectors as `evaluate`, `choose` and `similarity` would."""
    return prepare(vectors, suite, cache).search(suite)


def prepare(vectors: Vectors, suite: Suite, cache: LookupCache | None = None) -> Prepared:
    """Look every word up, which raises if a dataset has no covered question."""
    plan, protocol = suite.plan, suite.plan.protocol
    vocabulary = plan.vocabulary
    tables: list[Vectors] = []
    lookups: list[Lookup] = []
    measured: list[Measured] = []

    def table_for(words: set[str]) -> Vectors:
        # One warning of a narrow cone does for all of the datasets.
        quiet = replace(vocabulary, warns_of_cone=vocabulary.warns_of_cone and not tables)
        tables.append(quiet.for_pairs(vectors, words))
        return tables[-1]

    if plan.datasets:
        tables.append(vocabulary_for(vectors, plan))
        lookups = cache.look_up(tables[0], plan) if cache else look_up_all(tables[0], plan)
    for choice_sets in _together(suite.choices, plan):
        table = table_for(choices.choice_words(choice_sets, protocol))
        measured += choices.measure(table, choice_sets, suite.raters, protocol)
    ratings = [without_unknown_tags(data, vectors) for data in suite.ratings]
    for rating_sets in _together(ratings, plan):
        table = table_for(similarity.rated_words(rating_sets, protocol))
        measured += similarity.measure(table, rating_sets, protocol)
    return Prepared(tables[0], lookups, measured)


def by_dataset(rivals: Iterable[Sequence[Measured]]) -> list[Sequence[Measured]]:
    """Every rival's result on each dataset, by one method, since all methods cover the same."""
    return list({same[0].data.name: same for same in zip(*rivals, strict=True)}.values())


def describe_measured(measured: Sequence[Measured]) -> dict[str, str]:
    """The datasets' parts of a signature, by their kind."""
    datasets = [one.data for (one,) in by_dataset([measured])]
    parts = {
        Picks.kind: describe_choices(data for data in datasets if isinstance(data, Choices)),
        Cosines.kind: describe_ratings(data for data in datasets if isinstance(data, Ratings)),
    }
    return {kind: part for kind, part in parts.items() if part}


def _together(sets: Sequence[Data], plan: Plan) -> list[Sequence[Data]]:
    """The datasets that can share vectors. Under `within`, each has its own space."""
    if plan.vocabulary.within:
        return [[data] for data in sets]
    return [sets] if sets else []


def _with_new_cosines(lookup: Lookup, vectors: Vectors) -> Lookup:
    sources, targets = vectors.matrix[lookup.source_rows], vectors.matrix[lookup.target_rows]
    return replace(lookup, pair_similarity=np.vecdot(unit(sources), unit(targets)))


def _analogy_scores(answers: Run, measure: str, protocol: Protocol) -> ItemScores:
    earned: NDArray[Any]
    if measure == "mrr":
        earned = 1 / answers.scores.rank
    elif measure == "mean_similarity":
        earned = answers.closeness.similarity
    else:
        earned = answers.scores.right_at(int(measure.removeprefix("accuracy_at_")))
    covered = answers.lookup.covered
    values: NDArray[Any] = np.zeros(len(covered), earned.dtype)
    values[covered] = earned
    return ItemScores(values, covered, covered | protocol.unknown_wrong, answers.lookup.questions)

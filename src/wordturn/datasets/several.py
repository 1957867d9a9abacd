"""An argument that names one dataset or several, of either kind."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from wordturn.datasets import memory
from wordturn.datasets.choices import Choices, ChoicesLike, load_choices
from wordturn.datasets.loading import DatasetsLike, load_dataset
from wordturn.datasets.similarity import Ratings, RatingsLike, is_ratings, load_ratings
from wordturn.errors import ArgumentError
from wordturn.questions import Dataset, fingerprint
from wordturn.signature import describe_data
from wordturn.support.wording import distinct_names

RatingSetsLike = RatingsLike | Iterable[RatingsLike]
ChoiceSetsLike = ChoicesLike | Iterable[ChoicesLike]

Data = TypeVar("Data", Dataset, Ratings, Choices)


def load_datasets(
    given: DatasetsLike, *, sample: int | None = None, skip_bad_lines: bool = False
) -> list[Dataset]:
    """Each distinct set of analogies once, under names that differ."""
    loaded = [
        load_dataset(source, sample=sample, skip_bad_lines=skip_bad_lines)
        for source in memory.each_source(given)
    ]
    if not loaded:
        raise ArgumentError("No dataset was given. Name at least one, such as 'google'.")
    return _named_apart({(data.name, fingerprint(data)): data for data in loaded}.values())


def load_rating_sets(given: RatingSetsLike, skip_bad_lines: bool) -> list[Ratings]:
    """Each distinct similarity set once, under names that differ."""
    loaded = [
        load_ratings(memory.rows_of(source), skip_bad_lines=skip_bad_lines)
        for source in memory.each_source(given)
    ]
    return _named_apart({describe_ratings([data]): data for data in loaded}.values())


def load_choice_sets(given: ChoiceSetsLike, skip_bad_lines: bool) -> list[Choices]:
    """Each distinct set of multiple-choice questions once, under names that differ."""
    loaded = [load_choices(one, skip_bad_lines=skip_bad_lines) for one in memory.each_source(given)]
    return _named_apart({describe_choices([data]): data for data in loaded}.values())


def load_both_kinds(
    given: DatasetsLike | RatingSetsLike, sample: int | None, skip_bad_lines: bool
) -> tuple[list[Dataset], list[Ratings]]:
    """The sets of analogies and the similarity sets, under names that all differ."""
    rated: list[Any] = []
    others: list[Any] = []
    for source in memory.each_source(given):
        (rated if memory.holds_ratings(source) or is_ratings(source) else others).append(source)
    sets = load_rating_sets(rated, skip_bad_lines)
    if sets and not others:
        return [], sets
    analogies = load_datasets(others, sample=sample, skip_bad_lines=skip_bad_lines)
    return analogies, _named_apart(sets, [data.name for data in analogies])


def describe_ratings(sets: Iterable[Ratings]) -> str:
    """Their part of a signature."""
    return "+".join(describe_data(data.name, (data.pairs, data.ratings.tolist())) for data in sets)


def describe_choices(sets: Iterable[Choices]) -> str:
    """Their part of a signature."""
    return "+".join(describe_data(data.name, list(map(tuple, data.questions))) for data in sets)


def _named_apart(sets: Collection[Data], taken: Sequence[str] = ()) -> list[Data]:
    names = distinct_names([*taken, *(data.name for data in sets)])[len(taken) :]
    return [replace(data, name=name) for data, name in zip(sets, names, strict=True)]

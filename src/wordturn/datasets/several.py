"""An argument that names one dataset or several, of any kind."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from wordturn.datasets import memory
from wordturn.datasets.choices import Choices, ChoicesLike, is_choices, load_choices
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


def load_every_kind(
    given: DatasetsLike | RatingSetsLike | ChoiceSetsLike, sample: int | None, skip_bad_lines: bool
) -> list[Dataset | Ratings | Choices]:
    """The datasets under names that all differ. Those of the kind named first come first."""
    sources: dict[type, list[Any]] = {}
    for source in memory.each_source(given):
        sources.setdefault(kind_of_source(source), []).append(source)
    loaded: dict[type, list[Any]] = {}
    if Dataset in sources or not sources:
        own = sources.get(Dataset, [])
        loaded[Dataset] = load_datasets(own, sample=sample, skip_bad_lines=skip_bad_lines)
    for kind, load in ((Ratings, load_rating_sets), (Choices, load_choice_sets)):
        taken = [data.name for own in loaded.values() for data in own]
        loaded[kind] = _named_apart(load(sources.get(kind, []), skip_bad_lines), taken)
    return [data for kind in sources for data in loaded[kind]]


def kind_of_source(source: Any) -> type:
    if is_choices(source):
        return Choices
    return Ratings if memory.holds_ratings(source) or is_ratings(source) else Dataset


def describe_ratings(sets: Iterable[Ratings]) -> str:
    """Their part of a signature."""
    return "+".join(describe_data(data.name, (data.pairs, data.ratings.tolist())) for data in sets)


def describe_choices(sets: Iterable[Choices]) -> str:
    """Their part of a signature."""
    return "+".join(describe_data(data.name, list(map(tuple, data.questions))) for data in sets)


def _named_apart(sets: Collection[Data], taken: Sequence[str] = ()) -> list[Data]:
    names = distinct_names([*taken, *(data.name for data in sets)])[len(taken) :]
    return [replace(data, name=name) for data, name in zip(sets, names, strict=True)]

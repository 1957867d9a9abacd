"""From what a user names to a dataset."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from wordturn.datasets import bats, catalogue, columns, semeval
from wordturn.errors import ArgumentError, FileError
from wordturn.questions import Dataset, fingerprint
from wordturn.support.files import PathLike
from wordturn.support.wording import distinct_names, suggestion

DatasetLike = PathLike | Dataset | Mapping[str, Iterable[Sequence[str]]]

_NAMES = ("google", "msr", "bats")
_GOOGLE_SEMANTIC = 5


def load_dataset(source: DatasetLike) -> Dataset:
    """Read analogy questions: `google`, `msr`, `bats`, or the path of a file, folder or zip.

    >>> load_dataset("google")
    <Dataset 'google': 19,544 questions in 14 categories>
    """
    if isinstance(source, Dataset):
        return source
    if isinstance(source, Mapping):
        return Dataset.from_questions(source)
    if not isinstance(source, str | os.PathLike):
        raise ArgumentError(
            "Expected a dataset's name or path, or a mapping from each category to its "
            f"(a, b, c, d) tuples; got {type(source).__name__}."
        )
    if source == "google":
        return _google()
    if source in ("msr", "bats"):
        return replace(_read(catalogue.locate(str(source))), name=str(source))
    path = Path(os.path.expanduser(source))
    if not os.fspath(source) or not os.path.exists(path):
        if source == "semeval":
            raise ArgumentError("SemEval has ratings, not analogies. Use `wordturn semeval`.")
        raise FileError(
            f"There is no file or dataset {os.fspath(source)!r}.{suggestion(str(source), _NAMES)} "
            f"Give a path, or one of {', '.join(_NAMES)}."
        )
    return _read(path)


def load_datasets(sources: DatasetLike | Iterable[DatasetLike]) -> list[Dataset]:
    """Each distinct dataset once, under names that differ."""
    listed: Any = (
        [sources] if isinstance(sources, str | os.PathLike | Dataset | Mapping) else sources
    )
    loaded = [load_dataset(source) for source in listed]
    if not loaded:
        raise ArgumentError("No dataset was given. Name at least one, such as 'google'.")
    datasets = list({(data.name, fingerprint(data)): data for data in loaded}.values())
    names = distinct_names([data.name for data in datasets])
    return [replace(data, name=name) for data, name in zip(datasets, names, strict=True)]


def load_semeval(folder: PathLike | None, split: str) -> list[semeval.Relation]:
    return semeval.read(catalogue.locate("semeval") if folder is None else Path(folder), split)


@cache
def _google() -> Dataset:
    dataset = columns.read_questions(catalogue.DATA / "questions-words.txt")
    names = dataset.categories
    groups = {"semantic": names[:_GOOGLE_SEMANTIC], "syntactic": names[_GOOGLE_SEMANTIC:]}
    return replace(dataset, name="google", groups=groups)


def _read(path: Path) -> Dataset:
    if path.is_dir():
        msr = sorted(path.glob("*.questions"))
        return _read(msr[0]) if len(msr) == 1 else bats.read(path, path.absolute().name)
    if _is_zip(path):
        return bats.read(path, path.stem)
    asked, answers = path.with_suffix(".questions"), path.with_suffix(".answers")
    if path in (asked, answers) and asked.exists() and answers.exists():
        return columns.read_msr_pair(asked, answers)
    dataset = columns.read_questions(path)
    # A user's own copy of Google's questions has the same two groups.
    if len(dataset.categories) == 14 and dataset.categories == _google().categories:
        return replace(dataset, groups=_google().groups)
    return dataset


def _is_zip(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(4) == b"PK\x03\x04"
    except OSError:
        return False

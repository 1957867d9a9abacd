"""From what a user names to a dataset."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from wordturn.datasets import analogy_files, catalogue, folders, semeval
from wordturn.errors import ArgumentError, FileError
from wordturn.limits import check_count
from wordturn.questions import Builder, Dataset, fingerprint, sample_of
from wordturn.support.files import PathLike
from wordturn.support.text import read_bytes
from wordturn.support.wording import distinct_names, suggestion
from wordturn.tabular.bad_lines import BadLines
from wordturn.tabular.words import path_and_choice

DatasetLike = PathLike | Dataset | Mapping[str, Iterable[Sequence[str]]]

_GOOGLE_CATEGORIES = 14
_GOOGLE_SEMANTIC = 5


def load_dataset(
    source: DatasetLike, *, sample: int | None = None, skip_bad_lines: bool = False
) -> Dataset:
    """Read analogy questions.

    Parameters
    ----------
    source : str, path, Dataset or mapping
        `google`, `google-phrases`, `msr`, `bats`, `ca8` or `german`; a file of questions or of
        pairs, or a folder or zip of such files; or a mapping from each category to its
        (a, b, c, d) tuples. `file.csv::columns=2-5,1` names the columns of words, and then that
        of the category.
    sample : int, optional
        Keep at most this many questions of each category. Every run keeps the same ones.
    skip_bad_lines : bool
        Pass over the lines that cannot be read, with a warning, instead of refusing the file.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> load_dataset("google")
    <Dataset 'google': 19,544 questions in 14 categories>
    >>> load_dataset("google", sample=100)
    <Dataset 'google': 1,400 questions in 14 categories>
    """
    check_count("sample", sample)
    if isinstance(source, Mapping):
        source = Dataset.from_questions(source)
    elif isinstance(source, str) and source in catalogue.CATALOGUE:
        source = _google() if source == "google" else _named(source, skip_bad_lines)
    if isinstance(source, Dataset):
        return sample_of(source, sample) if sample else source
    if not isinstance(source, str | os.PathLike):
        raise ArgumentError(
            "Expected a dataset's name or path, or a mapping from each category to its "
            f"(a, b, c, d) tuples; got {type(source).__name__}."
        )
    path, choice = path_and_choice(source)
    if not os.fspath(source) or not os.path.exists(path):
        known = catalogue.names("analogies")
        raise FileError(
            f"There is no file or dataset {os.fspath(source)!r}.{suggestion(str(source), known)} "
            f"Give a path, or one of {', '.join(known)}."
        )
    dataset = _read(path, choice, sample, skip_bad_lines)
    # A user's own copy of Google's questions has the same two groups.
    if len(dataset.categories) == _GOOGLE_CATEGORIES and dataset.categories == _google().categories:
        return replace(dataset, groups=_google().groups)
    return dataset


def load_datasets(
    sources: DatasetLike | Iterable[DatasetLike],
    *,
    sample: int | None = None,
    skip_bad_lines: bool = False,
) -> list[Dataset]:
    """Each distinct dataset once, under names that differ."""
    listed: Any = (
        [sources] if isinstance(sources, str | os.PathLike | Dataset | Mapping) else sources
    )
    loaded = [
        load_dataset(source, sample=sample, skip_bad_lines=skip_bad_lines) for source in listed
    ]
    if not loaded:
        raise ArgumentError("No dataset was given. Name at least one, such as 'google'.")
    datasets = list({(data.name, fingerprint(data)): data for data in loaded}.values())
    names = distinct_names([data.name for data in datasets])
    return [replace(data, name=name) for data, name in zip(datasets, names, strict=True)]


def load_semeval(folder: PathLike | None, split: str) -> list[semeval.Relation]:
    return semeval.read(catalogue.locate("semeval") if folder is None else Path(folder), split)


def _named(name: str, skip_bad_lines: bool = False) -> Dataset:
    entry = catalogue.CATALOGUE[name]
    if entry.kind != "analogies":
        raise ArgumentError(f"{name} has ratings, not analogies. Use `wordturn {entry.kind}`.")
    dataset = _read(catalogue.locate(name), "", None, skip_bad_lines)
    groups, names = dataset.groups, dataset.categories
    if name in ("google", "german"):
        # The semantic categories come first in both. The German ones are files of their own.
        cut = _GOOGLE_SEMANTIC if name == "google" else sum("semantic" in own for own in names)
        groups = {"semantic": names[:cut], "syntactic": names[cut:]}
    return replace(dataset, name=name, groups=groups, credit=entry.credit)


@cache
def _google() -> Dataset:
    return _named("google")


def _read(path: Path, choice: str, sample: int | None, skip_bad_lines: bool) -> Dataset:
    builder = Builder()
    stems = list(path.glob("*.answers")) if path.is_dir() else [path]
    msr = [stem.with_suffix(end) for stem in stems for end in (".questions", ".answers")]
    if len(msr) == 2 and stems[0] in msr and all(map(os.path.exists, msr)):
        _add(builder, analogy_files.read_msr(*msr), "", "")
        return replace(builder.build(msr[0].stem, sample), files=tuple(msr))

    if path.is_dir() or folders.is_zip(path):
        contents = {Path(member): data for member, data in folders.read_members(path).items()}
    else:
        contents = {Path(): read_bytes(path)}
    groups: dict[str, list[str]] = {}
    skipped = 0
    for member, data in contents.items():
        bad = BadLines(str(path / member), skip_bad_lines)
        entries = analogy_files.read(data, choice, bad)
        added = _add(
            builder,
            entries,
            (path / member).stem,
            member.with_suffix("").as_posix() if member.name else "",
        )
        skipped += bad.finish()
        if not added:
            raise FileError(f"{bad.name} has no questions. Write one on each line.")
        # A file with several categories is a group of them, and so is a subfolder.
        groups.setdefault(member.stem if len(added) > 1 else member.parent.name, []).extend(added)
    return replace(
        builder.build(path.absolute().name if path.is_dir() else path.stem, sample),
        groups={name: tuple(own) for name, own in groups.items() if name and len(groups) > 1},
        files=tuple(path / member for member in contents) if path.is_dir() else (path,),
        skipped_lines=skipped,
    )


def _add(
    builder: Builder, entries: Iterable[analogy_files.Entry], stem: str, member: str
) -> list[str]:
    """Add one file's entries, and return their categories. None joins another file's category."""
    names: dict[tuple[str, int], str] = {}
    for title, words in entries:
        key = title or stem, len(words)
        if (category := names.get(key)) is None:
            options = [key[0], f"{member}/{title}".strip("/") or key[0]]
            free = [name for name in options if name not in builder.sides]
            category = names[key] = (free or distinct_names([*builder.sides, key[0]])[-1:])[0]
        if len(words) == 4:
            builder.add_question(category, *words)
        else:
            builder.add_pair(category, *words)
    return list(names.values())

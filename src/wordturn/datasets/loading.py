"""From what a user names to a dataset."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePath
from typing import Any

from wordturn.datasets import analogy_files, catalogue, folders, memory, semeval
from wordturn.dialect import task
from wordturn.errors import ArgumentError, FileError, keeps_warnings
from wordturn.limits import MAX_QUESTIONS, check_count
from wordturn.questions import Builder, Dataset, Listed, sample_of, too_many_questions
from wordturn.support.files import PathLike
from wordturn.support.text import Text, read_bytes
from wordturn.support.wording import distinct_names, suggestion
from wordturn.tabular.bad_lines import BadLines
from wordturn.tabular.hints import Hints, split_hints
from wordturn.tabular.reader import Content, read_content

WordTuples = Iterable[Sequence[Any]]
DatasetLike = PathLike | Dataset | WordTuples | Mapping[str, WordTuples]
DatasetsLike = DatasetLike | Iterable[DatasetLike]

_GOOGLE_CATEGORIES = 14
_GOOGLE_SEMANTIC = 5


@keeps_warnings
def load_dataset(
    source: DatasetLike, *, sample: int | None = None, skip_bad_lines: bool = False
) -> Dataset:
    """Read analogy questions.

    Parameters
    ----------
    source : str, path, Dataset, list, mapping or data frame
        `google`, `google-phrases`, `msr`, `bats`, `ca8` or `german`; a table or workbook of
        questions or of pairs, or a folder or zip of such files; a list of (a, b, c, d) tuples, or
        of pairs; a mapping from categories to such lists; or a data frame, which may have a
        `category` column. `file.csv::columns=2-5,1` names the columns of words, and then that of
        the category. `file.csv::header=1` says that line 1 is a header, and `0` that none is.
        `::encoding=NAME` gives a text file's encoding, and `::sheet=NAME` a workbook's sheet.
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
    if not isinstance(source, str | os.PathLike | Dataset):
        source = memory.read(source)
    elif isinstance(source, str) and source in catalogue.CATALOGUE:
        source = _google() if source == "google" else _named(source, skip_bad_lines)
    if isinstance(source, Dataset):
        return sample_of(source, sample) if sample else source
    path, hints = split_hints(source)
    if not os.fspath(source) or not os.path.exists(path):
        known = catalogue.names("analogies")
        raise FileError(
            f"There is no file or dataset {os.fspath(source)!r}.{suggestion(str(source), known)} "
            f"Give a path, or one of {', '.join(known)}."
        )
    dataset = _read(path, hints, sample, skip_bad_lines)
    # A user's own copy of Google's questions has the same two groups.
    if len(dataset.categories) == _GOOGLE_CATEGORIES and dataset.categories == _google().categories:
        return replace(dataset, groups=_google().groups)
    return dataset


def load_semeval(folder: PathLike | None, split: str) -> list[semeval.RatedRelation]:
    return semeval.read(catalogue.locate("semeval") if folder is None else Path(folder), split)


def _named(name: str, skip_bad_lines: bool = False) -> Dataset:
    entry = catalogue.CATALOGUE[name]
    if entry.kind != "analogies":
        raise ArgumentError(f"{name} has ratings, not analogies. Use {task(entry.kind)}.")
    # A copy of the dataset's repository may hold other files too.
    listed = [file.removeprefix(f"{entry.path}/") for file in catalogue.checksums(entry.path)]
    dataset = _read(catalogue.locate(name), Hints(), None, skip_bad_lines, listed)
    groups = dataset.groups
    names = dataset.categories
    if name in ("google", "german"):
        # The semantic categories come first in both. The German ones are files of their own.
        cut = _GOOGLE_SEMANTIC if name == "google" else sum("semantic" in own for own in names)
        groups = {"semantic": names[:cut], "syntactic": names[cut:]}
    return replace(dataset, name=name, groups=groups, credit=entry.credit)


@cache
def _google() -> Dataset:
    return _named("google")


def _read(
    path: Path, hints: Hints, sample: int | None, skip_bad_lines: bool, listed: Sequence[str] = ()
) -> Dataset:
    builder = Builder()
    if msr := _msr_files(path):
        _add(builder, analogy_files.read_msr(*msr), Path(msr[0].name))
        return replace(builder.build(msr[0].stem, sample), files=msr)

    is_folder = path.is_dir() or folders.is_zip(path)
    if is_folder:
        members = folders.read_members(path, listed)
    else:
        members = {PurePath(path.name): read_bytes(path)}
    names = {member: str(path / member if is_folder else path) for member in members}
    contents = {member: read_content(names[member], members[member], hints) for member in members}
    # Fewer bytes than the limit cannot hold too many rows.
    if sample is None and sum(map(len, members.values())) > MAX_QUESTIONS:
        _count_first(path, contents.values())
    groups: dict[str, list[str]] = {}
    skipped = 0
    for member, content in contents.items():
        bad = BadLines(names[member], skip_bad_lines)
        added = _add(builder, analogy_files.read(content, hints, bad), member)
        skipped += bad.finish()
        if not added:
            raise FileError(f"{bad.name} has no questions. Write one on each line.")
        # A file with several categories is a group of them, and so is a subfolder.
        groups.setdefault(member.stem if len(added) > 1 else member.parent.name, []).extend(added)
    advice = (own.encoding_advice for own in contents.values() if isinstance(own, Text))
    return replace(
        builder.build(path.absolute().name if path.is_dir() else path.stem, sample),
        groups={name: tuple(own) for name, own in groups.items() if name and len(groups) > 1},
        files=tuple(path / member for member in contents) if path.is_dir() else (path,),
        skipped_lines=skipped,
        encoding_advice=next(filter(None, advice), ""),
    )


def _msr_files(path: Path) -> tuple[Path, Path] | None:
    """MSR's `.questions` and `.answers` files, if the path is either of them or their folder."""
    found = list(path.glob("*.answers")) if path.is_dir() else [path]
    if len(found) != 1 or found[0].suffix not in (".questions", ".answers"):
        return None
    files = found[0].with_suffix(".questions"), found[0].with_suffix(".answers")
    return files if all(map(os.path.exists, files)) else None


def _count_first(path: Path, contents: Iterable[Content]) -> None:
    """Refuse too many rows before any is parsed."""
    if (rows := sum(map(analogy_files.count_rows, contents))) > MAX_QUESTIONS:
        raise too_many_questions(f"{path} has {rows:,} rows")


def _add(builder: Builder, entries: Iterable[Listed], file: PurePath) -> list[str]:
    """Add one file's entries, and return their categories. None joins another file's category."""
    names: dict[tuple[str, int], str] = {}
    for title, words in entries:
        key = title or file.stem, len(words)
        if key not in names:
            options = [key[0], f"{file.with_suffix('').as_posix()}/{title}".rstrip("/")]
            free = [name for name in options if name not in builder.sides]
            names[key] = free[0] if free else distinct_names([*builder.sides, key[0]])[-1]
        if len(words) == 4:
            builder.add_question(names[key], *words)
        else:
            builder.add_pair(names[key], *words)
    return list(names.values())

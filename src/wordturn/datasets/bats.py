"""BATS: a file for each category, with `word<TAB>answer/answer/...` on each line."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np

from wordturn.errors import FileError
from wordturn.limits import MAX_QUESTIONS, MAX_TEXT_BYTES
from wordturn.questions import Dataset, Pair
from wordturn.support import archives, text
from wordturn.support.fields import read_records
from wordturn.support.wording import quoted


def read(path: Path, name: str) -> Dataset:
    """Read a folder or a zip. Questions are all ordered pairs of distinct lines in a file."""
    index: dict[Pair, int] = {}
    members: dict[str, list[int]] = {}
    groups: dict[str, list[str]] = {}
    files = dict(sorted(_files(path)))
    for member, data in files.items():
        category = member.stem if member.stem not in members else str(member.with_suffix(""))
        pairs = _read_pairs(f"{path}/{member}", data)
        members[category] = [index.setdefault(pair, len(index)) for pair in pairs]
        groups.setdefault(member.parent.name, []).append(category)
    sizes = [len(lines) * (len(lines) - 1) for lines in members.values()]
    if not 0 < sum(sizes) <= MAX_QUESTIONS:
        raise FileError(
            f"{path} gives {sum(sizes):,} questions; expected from 1 to {MAX_QUESTIONS:,}. A BATS "
            "folder has a .txt file for each category, with a word and its answers on each line."
        )
    questions = [
        np.array(lines)[np.argwhere(~np.eye(len(lines), dtype=bool))] for lines in members.values()
    ]
    return Dataset(
        name,
        tuple(members),
        tuple(index),
        np.concatenate(questions),
        np.repeat(np.arange(len(sizes)), sizes),
        {group: tuple(names) for group, names in groups.items() if group and len(groups) > 1},
        tuple(path / member for member in files) if path.is_dir() else (path,),
    )


def _files(path: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    if path.is_dir():
        for file in path.rglob("*"):
            member = PurePosixPath(file.relative_to(path).as_posix())
            if _is_category(member) and file.is_file():
                yield member, text.read_bytes(file)
        return
    try:
        with zipfile.ZipFile(path) as archive:
            names = [
                n for n in archives.members(str(path), archive) if _is_category(PurePosixPath(n))
            ]
            if sum(archive.getinfo(name).file_size for name in names) > MAX_TEXT_BYTES:
                raise FileError(
                    f"{path} unpacks to over {MAX_TEXT_BYTES >> 20} MiB. Check the file."
                )
            yield from ((PurePosixPath(name), archive.read(name)) for name in names)
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise FileError(f"{path} is a damaged zip ({error}). Download it again.") from error


def _is_category(member: PurePosixPath) -> bool:
    about = member.stem.lower() in ("readme", "license", "licence")
    return member.suffix.lower() == ".txt" and not about and not archives.is_clutter(str(member))


def _read_pairs(name: str, data: bytes) -> list[Pair]:
    pairs = []
    lines = text.split_lines(name, text.decode(name, data))
    for number, fields, _ in read_records(name, lines, lambda count: count == 2):
        answers = tuple(dict.fromkeys(filter(None, map(str.strip, fields[-1].split("/")))))
        if len(fields) != 2 or not answers:
            raise FileError(
                f"{name}, line {number:,}: expected a word, a tab, and answers separated by '/'; "
                f"got {quoted(' '.join(fields))}. Mend the line, or move the file out of the "
                "folder."
            )
        pairs.append(Pair(fields[0], answers))
    if not pairs:
        raise FileError(f"{name} has no word pairs. Fill it in, or move it out of the folder.")
    return pairs

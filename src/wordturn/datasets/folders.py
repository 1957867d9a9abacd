"""A folder or zip with a file for each category, as BATS has."""

import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePath, PurePosixPath

from wordturn.errors import FileError, warn
from wordturn.limits import MAX_TEXT_BYTES
from wordturn.support import archives
from wordturn.support.mistakes import refuse_wrong_file
from wordturn.support.text import read_bytes
from wordturn.support.wording import some
from wordturn.tabular.workbooks import is_workbook

_SUFFIXES = (".txt", ".tsv", ".csv", ".xlsx", ".json", ".jsonl", ".questions")
_ABOUT = ("readme", "license", "licence", "metadata")


def is_zip(path: Path) -> bool:
    """Whether this is a zip of files. A workbook is a zip too, but is one table."""
    try:
        with path.open("rb") as file:
            is_zipped = path.is_file() and file.read(4) == b"PK\x03\x04"
    except OSError:
        return False
    return is_zipped and not is_workbook(path.name, path)


def read_members(path: Path, listed: Sequence[str] = ()) -> dict[PurePath, bytes]:
    """The content of each file of questions, or of the `listed` ones, in the order of names."""
    if path.is_dir():
        found = (file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
        names = list(listed or found)
        return {member: read_bytes(path / member) for member in _select(path, names)}
    try:
        with zipfile.ZipFile(path) as archive:
            chosen = _select(path, archives.members(str(path), archive))
            if sum(archive.getinfo(str(member)).file_size for member in chosen) > MAX_TEXT_BYTES:
                raise FileError(f"{path} unpacks to over {MAX_TEXT_BYTES >> 20} MiB. Check it.")
            contents: dict[PurePath, bytes] = {
                member: archive.read(str(member)) for member in chosen
            }
    except (
        OSError,
        EOFError,
        LookupError,
        ValueError,
        RuntimeError,
        zlib.error,
        zipfile.BadZipFile,
    ) as error:
        raise FileError(f"{path} is a damaged zip ({error}). Download it again.") from error
    for member, data in contents.items():
        refuse_wrong_file(f"{path}/{member}", data)
    return contents


def _select(path: Path, names: list[str]) -> list[PurePosixPath]:
    members = sorted(PurePosixPath(name) for name in names if not archives.is_clutter(name))
    members = [member for member in members if member.stem.lower() not in _ABOUT]
    chosen = [member for member in members if member.suffix.lower() in _SUFFIXES]
    endings = ", ".join(_SUFFIXES)
    if not chosen:
        raise FileError(f"{path} has no file of questions or pairs. They end in {endings}.")
    if others := [str(member) for member in members if member.suffix.lower() not in _SUFFIXES]:
        warn(f"{path}: passed over {some(others, 3)}. Only files that end in {endings} are read.")
    as_json = [str(member) for member in chosen if member.suffix.lower().startswith(".json")]
    if as_json and (tables := [name for name in map(str, chosen) if name not in as_json]):
        warn(
            f"{path} has both JSON and tables, and all {len(chosen):,} were read: "
            f"{some(as_json, 3)}, besides {some(tables, 3)}. "
            "Move out any that is no part of the dataset."
        )
    return chosen

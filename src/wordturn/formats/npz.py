"""NumPy's `.npz` with an array of words and a matrix, whatever the two are called."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from wordturn.errors import FileError
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import explained

_REMEDY = "Save it with np.savez(path, words=np.array(words, str), vectors=matrix)."


def recognises(path: Path) -> bool:
    """A zip of several arrays. One alone is a bare matrix, whose words are in another file."""
    if not path.is_file() or not zipfile.is_zipfile(path):
        return False
    with explained(str(path)), zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    return len(names) > 1 and all(name.endswith(".npy") for name in names)


def read(path: Path, reading: Reading) -> Iterator[Block]:
    reading.format = "NumPy archive"
    with explained(str(path)), np.load(reading.uses(path)) as archive:
        words, matrix = words_and_matrix(archive, str(path))
    return reading.in_blocks(words, matrix)


def words_and_matrix(archive: Any, name: str) -> tuple[list[str], Any]:
    """The only list of words, and the only matrix with a row for each."""
    try:
        arrays = dict(archive)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise FileError(f"{name} holds pickled objects, which could run code. {_REMEDY}") from None
    lists = [x for x in arrays.values() if x.ndim == 1 and x.dtype.kind in "OSU"]
    matrices = [x for x in arrays.values() if x.ndim == 2 and x.dtype.kind in "fiu"]
    if len(lists) != 1 or len(matrices) != 1 or len(lists[0]) != len(matrices[0]):
        held = ", ".join(f"{key} {x.dtype}{list(x.shape)}" for key, x in list(arrays.items())[:6])
        raise FileError(
            f"{name} must hold one array of words and one matrix with a row for each; it has "
            f"{held}. {_REMEDY}"
        )
    words = lists[0].tolist()
    return Reading(name).decode(words) if lists[0].dtype.kind == "S" else words, matrices[0]
